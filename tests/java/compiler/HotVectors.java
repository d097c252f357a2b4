// flags: -Xmx32m
// tenure: -Xbatch
import java.util.Arrays;
import java.util.List;

/** Loops that run several trips at a time, and those that only look as if they could. */
public class HotVectors {
    static final int LENGTH = 200, CASES = 420;
    static final byte[] BYTES = new byte[LENGTH];
    static final boolean[] FLAGS = new boolean[LENGTH];
    static final char[] CHARS = new char[LENGTH];
    static final short[] SHORTS = new short[LENGTH];
    static final int[] INTS = new int[LENGTH];
    static final long[] LONGS = new long[LENGTH];
    static final float[] FLOATS = new float[LENGTH];
    static final double[] DOUBLES = new double[LENGTH];

    /** `a` starts as a copy of the constant, and is sometimes the same array as `b`. */
    interface Loop<T> {
        long run(T a, T b, int from, int to, int k);
    }

    static <T> T copy(T array) {
        @SuppressWarnings("unchecked")
        T made = (T) java.lang.reflect.Array.newInstance(array.getClass().getComponentType(), LENGTH);
        System.arraycopy(array, 0, made, 0, LENGTH);
        return made;
    }

    /** The ranges have every length, a few are empty or backward, and none leaves the arrays. */
    static <T> void each(String label, T values, Loop<T> loop) {
        Hot.sweep(label, CASES, i -> {
            T a = copy(values);
            long result = loop.run(a, i % 7 == 0 ? a : copy(values), 2 + i % 5, LENGTH - 2 - i % 197, i * 0x9e3779b9);
            return List.of(result, Arrays.deepHashCode(new Object[] {a}));
        });
    }

    static void maps() {
        each("bytes", BYTES, (a, b, from, to, k) -> { for (int i = from; i < to; i++) a[i] += b[i + 1] ^ k; return 0; });
        each("bytes shifted", BYTES, (a, b, from, to, k) -> { for (int i = from; i < to; i++) a[i] >>>= 3; return 0; });
        each("flags", FLAGS, (a, b, from, to, k) -> { for (int i = from; i < to; i++) a[i] ^= b[i - 1]; return 0; });
        each("chars", CHARS, (a, b, from, to, k) -> { for (int i = from; i <= to; i++) a[i] *= b[i] - k; return 0; });
        each("widened", CHARS, (a, b, from, to, k) -> {
            byte[] bytes = BYTES;
            for (int i = from; i < to; i++) a[i] = (char) (bytes[i] & 0xff | bytes[i + 1] * 256);
            return 0;
        });
        each("narrowed", SHORTS, (a, b, from, to, k) -> { for (int i = from; i < to; i++) a[i] = (byte) b[i]; return 0; });
        each("ints", INTS, (a, b, from, to, k) -> {
            for (int i = from; i < to; i++) a[i] = Math.max(a[i] >> 35, b[i] << 7) * k - (b[i + 2] >>> 9);
            return 0;
        });
        each("fill", LONGS, (a, b, from, to, k) -> { for (int i = from; i < to; i++) a[i] = k; return 0; });
        each("longs", LONGS, (a, b, from, to, k) -> {
            for (int i = from; i < to; i++) a[i] = (a[i] >>> 40 | b[i] << 33) + INTS[i];
            return 0;
        });
        each("floats", FLOATS, (a, b, from, to, k) -> { for (int i = from; i < to; i++) a[i] = a[i] * k / b[i + 1] - 1; return 0; });
        each("doubles", DOUBLES, (a, b, from, to, k) -> {
            double live = k / 3.0, factor = k;
            for (int i = from; i < to; i++) a[i] += factor * b[i];
            return (long) live;
        });
        each("test last", INTS, (a, b, from, to, k) -> {
            int i = from;
            do a[i] -= k; while (++i < to);
            return i;
        });
    }

    static void dependences() {
        each("from behind", INTS, (a, b, from, to, k) -> { for (int i = from; i < to; i++) a[i] += b[i - 1]; return 0; });
        each("itself", INTS, (a, b, from, to, k) -> { for (int i = from; i < to; i++) a[i + 1] += a[i]; return 0; });
        each("one element", DOUBLES, (a, b, from, to, k) -> { for (int i = from; i < to; i++) a[i] += b[from + 9]; return 0; });
        each("fixed element", INTS, (a, b, from, to, k) -> { for (int i = from; i < to; i++) a[i] += b[20]; return 0; });
        each("into one", INTS, (a, b, from, to, k) -> { for (int i = from; i < to; i++) a[20] += b[i]; return 0; });
        each("two stores", INTS, (a, b, from, to, k) -> { for (int i = from; i < to; i++) { a[i] = k; b[i + 1] = 1; } return 0; });
        each("swap", INTS, (a, b, from, to, k) -> {
            for (int i = from; i < to; i++) { int held = a[i]; a[i] = b[i] + 1; b[i] = held * 3; }
            return Arrays.hashCode(b);
        });
        each("backward", INTS, (a, b, from, to, k) -> { for (int i = from; i < to; i++) a[i] = b[to - i]; return 0; });
        each("counter", INTS, (a, b, from, to, k) -> { for (int i = from; i < to; i++) a[i] += i; return 0; });
    }

    static void folds() {
        each("sum", INTS, (a, b, from, to, k) -> { for (int i = from; i < to; i++) k += a[i] * b[i + 1]; return k; });
        each("sum of bytes", BYTES, (a, b, from, to, k) -> { for (int i = from; i < to; i++) k += a[i]; return k; });
        each("xor", SHORTS, (a, b, from, to, k) -> { for (int i = from; i < to; i++) k ^= a[i]; return k; });
        each("and", INTS, (a, b, from, to, k) -> { for (int i = from; i < to; i++) k &= a[i] | 0x7f0f; return k; });
        each("least", INTS, (a, b, from, to, k) -> { for (int i = from; i < to; i++) k = Math.min(a[i], k); return k; });
        each("most", CHARS, (a, b, from, to, k) -> { for (int i = from; i < to; i++) k = Math.max(k, a[i]); return k; });
        each("long sum", INTS, (a, b, from, to, k) -> { long s = k; for (int i = from; i < to; i++) s += a[i]; return s; });
        each("wraps first", INTS, (a, b, from, to, k) -> { long s = k; for (int i = from; i < to; i++) s += a[i] + b[i]; return s; });
        each("adds an int", INTS, (a, b, from, to, k) -> { long s = 0; for (int i = from; i < to; i++) s += k; return s; });
        each("running sum", INTS, (a, b, from, to, k) -> { for (int i = from; i < to; i++) a[i] = k += b[i]; return k; });
        each("doubles itself", INTS, (a, b, from, to, k) -> { for (int i = from; i < to; i++) k += k ^ a[i]; return k; });
        each("in order", FLOATS, (a, b, from, to, k) -> { float s = 0; for (int i = 30; i < to; i++) s += a[i]; return Float.floatToIntBits(s); });
    }

    /** A collection makes the vectors stop part of the way. */
    static void interrupted() throws Throwable {
        int[] counts = new int[500_001];
        long[] total = {0};
        Hot.together(() -> {
            for (int round = 0; round < 200; round++) {
                int sum = 0;
                for (int i = 0; i < counts.length; i++) sum += ++counts[i];
                total[0] += sum;
            }
        }, () -> {
            for (int i = 0; i < 20; i++) System.gc();
        });
        System.out.println(total[0] + " " + Arrays.hashCode(counts));
    }

    public static void main(String[] arguments) throws Throwable {
        for (int i = 0; i < LENGTH; i++) {
            LONGS[i] = Hot.mix(i * 0x9e3779b97f4a7c15L, i);
            INTS[i] = (int) LONGS[i];
            CHARS[i] = (char) LONGS[i];
            SHORTS[i] = (short) LONGS[i];
            BYTES[i] = (byte) LONGS[i];
            FLAGS[i] = LONGS[i] < 0;
            DOUBLES[i] = i == 12 ? Double.NaN : i == 13 ? -0.0 : i == 14 ? Double.MIN_VALUE : LONGS[i] / 1e9;
            FLOATS[i] = (float) DOUBLES[i];
        }
        maps();
        dependences();
        folds();
        interrupted();
    }
}
