// flags: -Xmx32m -XX:-OmitStackTraceInFastThrow
// tenure: -Xbatch
import java.util.List;
import java.util.function.DoubleBinaryOperator;

/** Math and the boxes' functions in hot code, on every pair of edge values. */
public class HotMath {
    static final long[] INTEGERS = {0, 1, -1, 2, -2, 3, -7, 31, 32, 63, 64, 0x80, 0xffff, 46341, Integer.MAX_VALUE,
        Integer.MIN_VALUE, 1L << 31, 0xffffffffL, 1L << 32, 3037000500L, 0x0123456789abcdefL, Long.MAX_VALUE,
        Long.MIN_VALUE, Long.MIN_VALUE + 1};
    static final double[] REALS = {0.0, -0.0, 0.5, -0.5, 0.49999999999999994, 0.49999997f, 1, -1, 1.5, 2, 2.5, -2.5, 0.1,
        0x1p23 + 1, 0x1p31, -0x1p31 - 1, 0x1p52 + 1, 0x1p63, -0x1p63, Float.MIN_VALUE, Float.MAX_VALUE, Double.MIN_VALUE,
        Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN};

    interface OfLongs {
        Object apply(long a, long b);
    }

    interface OfInts {
        Object apply(int a, int b);
    }

    interface OfDoubles {
        Object apply(double a, double b);
    }

    static void longs(String label, OfLongs function) {
        int count = INTEGERS.length;
        Hot.sweep(label, count * count, i -> function.apply(INTEGERS[i / count], INTEGERS[i % count]));
    }

    static void ints(String label, OfInts function) {
        longs(label, (a, b) -> function.apply((int) a, (int) b));
    }

    static void doubles(String label, OfDoubles function) {
        int count = REALS.length;
        Hot.sweep(label, count * count, i -> function.apply(REALS[i / count], REALS[i % count]));
    }

    /** These may be an ulp from the exact result, and StrictMath's as far on the other side. */
    static void nearly(String label, DoubleBinaryOperator function, DoubleBinaryOperator strict) {
        doubles(label, (a, b) -> {
            double result = function.applyAsDouble(a, b);
            double expected = strict.applyAsDouble(a, b);
            boolean isSpecial = !Double.isFinite(expected) || a == 0;
            return isSpecial ? Double.compare(result, expected) == 0 : Math.abs(result - expected) <= 2 * Math.ulp(expected);
        });
    }

    static void integers() {
        ints("int order", (a, b) -> List.of(Math.min(a, b), Math.max(a, b), Math.abs(a), Integer.signum(a),
            Integer.compare(a, b), Integer.compareUnsigned(a, b)));
        longs("long order", (a, b) -> List.of(Math.min(a, b), Math.max(a, b), Math.abs(a), Long.signum(a),
            Long.compare(a, b), Long.compareUnsigned(a, b)));
        ints("int bits", (a, b) -> List.of(Integer.bitCount(a), Integer.numberOfLeadingZeros(a), Integer.reverse(a),
            Integer.numberOfTrailingZeros(a), Integer.reverseBytes(a), Integer.rotateLeft(a, b), Integer.rotateRight(a, b),
            Integer.highestOneBit(a), Short.reverseBytes((short) a), Character.reverseBytes((char) a)));
        longs("long bits", (a, b) -> List.of(Long.bitCount(a), Long.numberOfLeadingZeros(a), Long.reverse(a),
            Long.numberOfTrailingZeros(a), Long.reverseBytes(a), Long.rotateLeft(a, (int) b), Long.rotateRight(a, (int) b),
            Long.highestOneBit(a), Math.multiplyHigh(a, b)));
        ints("int division", (a, b) -> List.of(a / b, a % b, Math.floorDiv(a, b), Math.floorMod(a, b),
            Integer.divideUnsigned(a, b), Integer.remainderUnsigned(a, b)));
        longs("long division", (a, b) -> List.of(a / b, a % b, Math.floorDiv(a, b), Math.floorMod(a, b),
            Long.divideUnsigned(a, b), Long.remainderUnsigned(a, b)));
        ints("int addExact", Math::addExact);
        ints("int subtractExact", Math::subtractExact);
        ints("int multiplyExact", Math::multiplyExact);
        ints("int steps", (a, b) -> b > 0 ? Math.incrementExact(a) : b < 0 ? Math.decrementExact(a) : Math.negateExact(a));
        longs("long addExact", Math::addExact);
        longs("long subtractExact", Math::subtractExact);
        longs("long multiplyExact", Math::multiplyExact);
        longs("long steps", (a, b) -> b > 0 ? Math.incrementExact(a) : b < 0 ? Math.toIntExact(a) : Math.negateExact(a));
        longs("to floating", (a, b) -> List.of((float) (a + b), (double) (a + b), (float) (int) (a + b)));
    }

    static void reals() {
        doubles("double order", (a, b) -> List.of(Math.min(a, b), Math.max(a, b), Math.abs(a), Math.signum(a),
            Double.compare(a, b), a < b, a >= b, a == b, Double.isNaN(a), Double.isInfinite(a), Double.isFinite(a)));
        doubles("float order", (a, b) -> List.of(Math.min((float) a, (float) b), Math.max((float) a, (float) b),
            Math.abs((float) a), Math.signum((float) a), Float.compare((float) a, (float) b)));
        doubles("rounding", (a, b) -> List.of(Math.floor(a), Math.ceil(a), Math.rint(a), Math.round(a),
            Math.round((float) a), (int) a, (long) a, (int) (float) a, (long) (float) a, (char) a, (byte) a));
        doubles("exact", (a, b) -> List.of(Math.sqrt(a), (float) Math.sqrt((float) a), a % b, (float) a % (float) b,
            Math.copySign(a, b), a * b + 0.1, Double.doubleToLongBits(a / b), Float.floatToIntBits((float) (a - b))));
        doubles("fma", (a, b) -> Math.abs(a) > 3 || Math.abs(b) > 3 || a == Double.MIN_VALUE || b == Double.MIN_VALUE
            ? null : List.of(Math.fma(a, b, -0.01), Math.fma((float) a, (float) b, -0.01f)));
        nearly("sin", (a, b) -> Math.sin(a), (a, b) -> StrictMath.sin(a));
        nearly("cos", (a, b) -> Math.cos(a), (a, b) -> StrictMath.cos(a));
        nearly("tan", (a, b) -> Math.tan(a), (a, b) -> StrictMath.tan(a));
        nearly("exp", (a, b) -> Math.exp(a), (a, b) -> StrictMath.exp(a));
        nearly("log", (a, b) -> Math.log(a), (a, b) -> StrictMath.log(a));
        nearly("pow", Math::pow, StrictMath::pow);
        nearly("square", (a, b) -> Math.pow(a, 2), (a, b) -> StrictMath.pow(a, 2));
        nearly("root", (a, b) -> Math.pow(a, 0.5), (a, b) -> StrictMath.pow(a, 0.5));
    }

    public static void main(String[] arguments) {
        integers();
        reals();
    }
}
