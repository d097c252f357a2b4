// flags: -Xmx32m -Djava.library.path={build}/tests/lib
// stress: 10
import java.util.Arrays;
import java.util.stream.IntStream;

/** How native methods are found and called. The C half is tests/jni/calls.c. */
public class JniCalls {
    static class In_ner {
        static native int caf\u00e9();
        static native int absent();
        static int plain() { return 0; }
    }

    native Object mixed(boolean z1, double d1, byte b1, float f1, char c1, Object l1, short s1, float g1, int i1, long j1,
            boolean z2, double d2, byte b2, float f2, char c2, Object l2, short s2, float g2, int i2, long j2,
            boolean z3, double d3, byte b3, float f3, char c3, Object l3, short s3, float g3, int i3, long j3);

    Object list(boolean z1, double d1, byte b1, float f1, char c1, Object l1, short s1, float g1, int i1, long j1,
            boolean z2, double d2, byte b2, float f2, char c2, Object l2, short s2, float g2, int i2, long j2,
            boolean z3, double d3, byte b3, float f3, char c3, Object l3, short s3, float g3, int i3, long j3) {
        return Arrays.asList(z1, d1, b1, f1, +c1, l1, s1, g1, i1, j1, z2, d2, b2, f2, +c2, l2, s2, g2, i2, j2,
                z3, d3, b3, f3, +c3, l3, s3, g3, i3, j3);
    }

    static native long integers(byte b, char c, short s, int i, long j, boolean z);
    static native boolean asBoolean(long bits);
    static native byte asByte(long bits);
    static native char asChar(long bits);
    static native short asShort(long bits);
    static native int asInt(long bits);
    static native float half(float value);
    static native double half(String[] unused, double value);
    static native void register(Class<?> target, String name);
    static native void run(Runnable task);
    static synchronized native void runLocked(Runnable task);
    static native void runOnNewThread(Runnable task, boolean isDaemon);
    static native void fill(byte[] array, int first, int stride);
    static native int copiesOfSteps(byte[] array, int steps);
    static native long growthOfChurn(int rounds);

    static void attempt(Runnable task) {
        try {
            task.run();
        } catch (UnsatisfiedLinkError | ArithmeticException e) {
            System.out.println(e);
        } catch (NoSuchMethodError | StackOverflowError e) {
            System.out.println(e.getClass());
        }
    }

    static void recurse() {
        run(JniCalls::recurse);
    }

    static void values() {
        System.out.println(new JniCalls().mixed(true, 1.5, (byte) -2, 3.5f, '\uffff', new StringBuilder("one"),
                (short) -4, 5.5f, -6, -7L << 40, false, -8.5, (byte) 9, 10.5f, 'a', null, (short) 11, Float.NaN, 12, 13,
                true, 1e300, Byte.MIN_VALUE, -0f, '\0', new StringBuilder("three"), Short.MIN_VALUE, 1e-40f,
                Integer.MIN_VALUE, Long.MIN_VALUE));
        System.out.println(integers((byte) -1, '\uffff', (short) -2, -3, 1L << 40, true));
        for (long bits : new long[] {0x1234_5678_9abc_de00L, -2, 0x7777_7777_0000_0002L}) {
            System.out.println(Arrays.asList(asBoolean(bits) == true, +asByte(bits), +asChar(bits), +asShort(bits),
                    (long) asInt(bits)));
        }
        System.out.println(half(3f) + " " + half(null, 5));
    }

    static void binding() {
        System.out.println(In_ner.caf\u00e9());
        attempt(In_ner::absent);
        register(In_ner.class, "absent");
        register(In_ner.class, "caf\u00e9");
        System.out.println(In_ner.absent() + " " + In_ner.caf\u00e9());
        register(In_ner.class, null);
        System.out.println(In_ner.caf\u00e9());
        attempt(In_ner::absent);
        attempt(() -> register(In_ner.class, "plain"));
        attempt(() -> register(In_ner.class, "unknown"));
    }

    static void threads() throws InterruptedException {
        attempt(() -> runLocked(() -> {
            System.out.println(Thread.holdsLock(JniCalls.class));
            throw new ArithmeticException("through C");
        }));
        System.out.println(Thread.holdsLock(JniCalls.class));
        Thread[] attached = new Thread[1];
        for (boolean isDaemon : new boolean[] {false, true}) {
            runOnNewThread(() -> {
                attached[0] = Thread.currentThread();
                System.out.println(attached[0].toString().replaceFirst("#\\d+,", "")); // ids are the VM's choice
            }, isDaemon);
            System.out.println(attached[0].isDaemon() + " " + attached[0].getState());
        }

        byte[] shared = new byte[4000];
        Thread[] fillers = new Thread[4];
        Arrays.setAll(fillers, i -> new Thread(() -> fill(shared, i, fillers.length)));
        Arrays.stream(fillers).forEach(Thread::start);
        Thread.sleep(5);
        System.gc();
        for (Thread filler : fillers) {
            filler.join();
        }
        System.out.println(IntStream.range(0, shared.length).allMatch(i -> shared[i] == i % 4 + 1));
    }

    public static void main(String[] args) throws InterruptedException {
        System.loadLibrary("jnitest");
        System.out.println("deleted references are reused: " + (growthOfChurn(40_000) < 16_000));
        byte[] large = new byte[1 << 20];
        System.out.println("copying ends: " + (copiesOfSteps(large, 2000) < 500) + " " + Arrays.hashCode(large));
        values();
        binding();
        threads();
        attempt(JniCalls::recurse);
    }
}
