// flags: -Xmx32m
// Every arithmetic operation, conversion and comparison on edge values, with each operand in a local and as a
// constant, since the translator has a form for each.
public class Arithmetic {
    static final int[] INTS = {0, 1, -1, 2, 7, -7, 31, 32, 33, 64, 32767, 32768, -32768, -32769, 65536,
        Integer.MAX_VALUE, Integer.MIN_VALUE};
    static final long[] LONGS = {0, 1, -1, 5, 63, 64, 32767, 32768, -32769, 1L << 32, (1L << 32) + 5, -(1L << 40),
        Long.MAX_VALUE, Long.MIN_VALUE};
    static final double[] DOUBLES = {0.0, -0.0, 1, -1, 0.5, 2.5, -2.5, 1e10, -1e10, 1e30, -1e30, 2147483647.5,
        -2147483648.5, 0x1p63, -0x1p63, Double.MIN_VALUE, Double.MAX_VALUE, Double.NaN,
        Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};

    static long hash;

    static void mix(long... values) {
        for (long value : values) hash = (hash ^ value) * 0x100000001b3L + 1;
    }

    static void mix(double... values) {
        for (double value : values) mix(Double.doubleToLongBits(value));
    }

    static void mix(boolean... values) {
        for (boolean value : values) mix(value ? 1L : 2L);
    }

    static void report(String name) {
        System.out.print(name);
        System.out.println(hash);
        hash = 0;
    }

    static void ints(int x, int y) {
        mix(x + y, x - y, x * y, x & y, x | y, x ^ y, x << y, x >> y, x >>> y, -x, (byte) x, (char) x, (short) x);
        mix(x + 70000, 3 - x, x - 3, 5 * x, 255 & x, x | -256, x << 33, 1 << x, x >> 31, x >>> 1, x / -1, x % -1, x / 7);
        mix(x == y, x != y, x < y, x >= y, x > y, x <= y, x < 0, x >= 0, 7 < x, 7 <= x, -7 > x, -7 >= x, x < 32768,
            x == -32768, x > 32767);
        mix((float) x, (double) x);
        try {
            mix(x / y, x % y, 100 / y);
        } catch (ArithmeticException e) {
            mix(e.getMessage().length());
        }
    }

    static void longs(long x, long y) {
        int low = (int) y;
        mix(x + y, x - y, x * y, x & y, x | y, x ^ y, x << low, x >> low, x >>> low, -x, low, (long) low >>> 1);
        mix(x + (1L << 40), 3 - x, 5 * x, x << 65, 1L << low, x >>> 63, x / -1, x % -1, x / 7, Long.compare(x, y));
        mix(x == y, x != y, x < y, x >= y, x > y, x <= y, x < 0, 5 < x, 5 >= x, x == 5, x < 32768, x == 1L << 32,
            low == 5, low < 0);
        mix((float) x, (double) x);
        try {
            mix(x / y, x % y);
        } catch (ArithmeticException e) {
            mix(e.getMessage().length());
        }
    }

    static void doubles(double x, double y) {
        mix(x + y, x - y, x * y, x / y, x % y, -x, x + 1, 2 * x, 1 / x, x % 2, (float) x);
        mix((long) (int) x, (long) x);
        mix(x == y, x != y, x < y, x >= y, x > y, x <= y, !(x < y), !(x >= y), !(x > y), !(x <= y), x < 0, 1 < x);
        int turns = 0;
        for (double at = x; at < y && turns < 3; at += 1) turns++;
        for (double at = x; !(at >= y); at += 1) if (++turns > 5) break;
        mix(turns);
    }

    static void floats(float x, float y) {
        mix(x + y, x - y, x * y, x / y, x % y, -x, x + 1, 2 * x, 1 / x, x % 2);
        mix((long) (int) x, (long) x);
        mix(x == y, x != y, x < y, x >= y, x > y, x <= y, !(x < y), !(x >= y), !(x > y), !(x <= y), x < 0, 1 < x);
    }

    public static void main(String[] args) {
        for (int x : INTS) for (int y : INTS) ints(x, y);
        report("int ");
        for (long x : LONGS) for (long y : LONGS) longs(x, y);
        report("long ");
        for (double x : DOUBLES) for (double y : DOUBLES) doubles(x, y);
        report("double ");
        for (double x : DOUBLES) for (double y : DOUBLES) floats((float) x, (float) y);
        report("float ");
    }
}
