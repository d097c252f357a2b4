/**
 * What every generated program stands on: its inputs, its checksum and the schedule of its rounds.
 *
 * The first phase is calm: inputs are small and no bit of `surprises` is set. Each later phase sets more
 * bits now and then, and so opens branches, nulls, types and indices that a profile has not seen.
 */
abstract class RandomProgram {
    static final int PHASES = 4;
    static final int SURPRISE_BITS = 12;
    /** Any array is at least so long, unless by surprise. */
    static final int SAFE_LENGTH = 8;

    static final int[] INTS = {0, 1, -1, 2, -2, 31, 32, 33, 63, 64, 127, 128, -128, -129, 255, 256, 32767, 32768,
        -32768, 65535, 65536, 1 << 30, Integer.MAX_VALUE, Integer.MAX_VALUE - 1, Integer.MIN_VALUE,
        Integer.MIN_VALUE + 1};
    static final long[] LONGS = {0, 1, -1, 63, 64, Integer.MAX_VALUE, Integer.MIN_VALUE, 1L << 31, -(1L << 31) - 1,
        0xffffffffL, 1L << 32, -(1L << 32), (1L << 53) + 1, 1L << 62, Long.MAX_VALUE, Long.MAX_VALUE - 1,
        Long.MIN_VALUE, Long.MIN_VALUE + 1};
    static final double[] DOUBLES = {0.0, -0.0, 1, -1, 2, 0.5, -0.5, 2.5, 0.1, 0.49999999999999994, 0x1p31, -0x1p31,
        0x1p63, -0x1p63, 0x1p24 + 1, Float.MIN_VALUE, Float.MAX_VALUE, Double.MIN_VALUE, Double.MAX_VALUE,
        Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
    /** The first half is Latin-1. */
    static final String[] WORDS = {"a", "tenure", "caf\u00e9\u00ff", "a sentence of more than thirty-two bytes",
        "\u0100", "ten\u20acure", "\ud83d\ude00 pair", "sixteen or more \u4e2d\u6587 characters"};

    private static final int ROUNDS_IN_PHASE = 640;
    private static final int ROUNDS_BETWEEN_AUDITS = 128;
    private static final boolean TRACES = Boolean.getBoolean("trace");

    static int phase;
    static int surprises;
    private static boolean hasWildInputs;
    private static long inputState;
    private static long checksum;

    /** Calls the methods that get hot by being called. */
    abstract void round();

    /** Calls the method that gets hot in its loop. */
    abstract void longRun();

    /** Adds the static fields to the checksum and refills them: a surprise may have left null there. */
    abstract void renew();

    /** The same for the static arrays, whose elements would all decay to zero or NaN. */
    abstract void audit();

    static long run(int seed) throws ReflectiveOperationException {
        inputState = seed;
        checksum = phase = surprises = 0;
        hasWildInputs = false;
        var program = (RandomProgram) Class.forName("Program" + seed).getDeclaredConstructor().newInstance();
        for (; phase < PHASES; phase++)
            program.runPhase();
        return checksum;
    }

    private void runPhase() {
        int allowed = (1 << SURPRISE_BITS * phase / (PHASES - 1)) - 1;
        renew();
        for (int round = 1; round <= ROUNDS_IN_PHASE; round++) {
            boolean isCalm = phase == 0 || (random() & 3) != 0;
            surprises = isCalm ? 0 : (int) (random() & random()) & allowed;
            hasWildInputs = !isCalm;
            round();
            if (!isCalm || round % 16 == 0)
                renew();
            if (round % ROUNDS_BETWEEN_AUDITS == 0)
                audit();
        }
        if (phase % 2 == 0) {
            surprises = (int) (random() & random()) & allowed;
            longRun();
        }
    }

    /** With -Dtrace=true, the first line that differs from HotSpot's names the call that went wrong. */
    static void returned(String method) {
        if (TRACES)
            System.out.println(method + " phase " + phase + " surprises " + surprises + " checksum " + checksum);
    }

    private static long random() {
        inputState = inputState * 6364136223846793005L + 1442695040888963407L;
        return inputState ^ inputState >>> 32;
    }

    static int below(int bound) {
        return ((int) random() >>> 1) % bound;
    }

    static int nextInt() {
        if (!hasWildInputs)
            return (int) random() >> 24;
        return below(4) == 0 ? (int) random() : INTS[below(INTS.length)];
    }

    static long nextLong() {
        if (!hasWildInputs)
            return random() >> 28;
        return below(4) == 0 ? random() : LONGS[below(LONGS.length)];
    }

    static double nextDouble() {
        return hasWildInputs ? DOUBLES[below(DOUBLES.length)] : (random() >> 48) / 10.0;
    }

    static String word(int number) {
        return WORDS[number & (phase < 2 ? 3 : 7)];
    }

    static void mix(long value) {
        checksum = (checksum ^ checksum >>> 29) * 0x9e3779b97f4a7c15L + value;
    }

    static void mix(boolean value) {
        mix(value ? 1 : 0);
    }

    static void mix(double value) {
        mix(Double.doubleToLongBits(value));
    }

    static void mix(Object value) {
        if (value instanceof Node node) {
            mix(node.intField + node.longField);
            mix(node.doubleField);
            mix(node.next == node);
        } else if (value instanceof Failure failure) {
            mix(failure.code);
        } else if (value instanceof String || value instanceof Number || value instanceof Character) {
            mix(value.hashCode());
        } else if (value instanceof Throwable) {
            mix(value.getClass().getName().hashCode());
        } else {
            mix(value == null);
        }
    }
}
