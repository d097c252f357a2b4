// flags: -Xmx64m
// modes: span
// args: loop large last-use overwritten returned several objects thrown late
/** Each argument names a way to make garbage that is all freed early. tests/escape/effects.sh counts it. */
public class EarlyFreePatterns {
    static final int ROUNDS = 20000, BYTES = 1000;

    static long loop(int bytes, int rounds) {
        long sum = 0;
        for (int i = 0; i < rounds; i++) {
            byte[] buffer = new byte[bytes];
            sum += ++buffer[i % bytes];
        }
        return sum;
    }

    static int lastUse(int i) {
        byte[] buffer = new byte[BYTES];
        java.util.Arrays.fill(buffer, 0, 3, (byte) i);
        return Integer.bitCount(buffer[2]);
    }

    static long overwritten() {
        byte[] buffer = new byte[BYTES];
        for (int i = 0; i < ROUNDS; i++) {
            byte[] larger = new byte[BYTES + i / 100];
            System.arraycopy(buffer, 0, larger, 0, buffer.length);
            buffer = larger;
            buffer[0]++;
        }
        return buffer[0];
    }

    static byte[] returned() {
        byte[] buffer = null;
        for (int i = 0; i < ROUNDS; i++) buffer = new byte[BYTES];
        return buffer;
    }

    static int several(int count) {
        byte[] odd = null, even = null;
        for (int i = 0; i < count; i++) {
            byte[] fresh = new byte[BYTES];
            if (i % 2 == 0) even = fresh;
            else odd = fresh;
        }
        return (odd == null ? 0 : odd.length) + even.length;
    }

    static class Vector {
        long x, y;
        Object label;

        Vector(long x, long y) {
            this.x = x;
            this.y = y;
        }

        Vector add(Vector other) {
            x += other.x();
            y += other.y;
            return this;
        }

        long x() {
            return x;
        }
    }

    static final RuntimeException FAILURE = new RuntimeException();

    static int thrown() {
        if ((new byte[BYTES])[0] == 0) throw FAILURE;
        return 0;
    }

    static class Late {
        static int lengthOf(byte[] buffer) {
            return buffer.length;
        }
    }

    static long run(String pattern, int i) {
        switch (pattern) {
            case "loop":
                return i == 0 ? loop(BYTES, ROUNDS) : 0;
            case "large":
                return i == 0 ? loop(1 << 20, 100) : 0;
            case "last-use":
                return lastUse(i);
            case "overwritten":
                return i == 0 ? overwritten() : 0;
            case "returned":
                return i == 0 ? returned().length : 0;
            case "several":
                return several(1 + i % 3);
            case "objects":
                long sum = 0;
                for (int k = 0; k < 20; k++) sum += new Vector(i, k).add(new Vector(k, 1)).x();
                return sum;
            case "thrown":
                try {
                    return thrown();
                } catch (RuntimeException e) {
                    return 1;
                }
            default:
                byte[] buffer = new byte[BYTES];
                return i < 100 ? 0 : Late.lengthOf(buffer);
        }
    }

    public static void main(String[] args) {
        for (String pattern : args) {
            long sum = 0;
            for (int i = 0; i < ROUNDS; i++) sum += run(pattern, i);
            System.out.println(sum);
        }
    }
}
