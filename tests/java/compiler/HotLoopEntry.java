// flags: -Xmx32m -XX:-OmitStackTraceInFastThrow --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
// tenure: -Xbatch
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;

/** Methods that are called once, so compiled code takes over in the middle of a loop. */
public class HotLoopEntry implements Opcodes {
    static final int TRIPS = Hot.TRIPS;

    long total;

    static String everyType(byte small, long wide, float single, Object object) {
        char letter = 'a';
        double real = -0.0;
        boolean flag = false;
        int[] array = null;
        for (int i = 0; i < TRIPS; i++) {
            small += 3;
            letter -= 7;
            wide = wide * 31 + small;
            single += 0.5f;
            flag ^= i % 3 == 0;
            if (i == TRIPS - 5)
                array = new int[] {i};
        }
        return small + " " + (int) letter + " " + wide + " " + single + " " + real + " " + flag + " " + array[0] + object;
    }

    static long nested(int outerTrips, int middleTrips, int innerTrips) {
        long digest = 0;
        outer:
        for (int i = 0; i < outerTrips; i++) {
            long row = i;
            for (int j = middleTrips; j > 0; j--) {
                for (int k = 0; k < innerTrips; k++) {
                    row = row * 3 + (j ^ k);
                    if (i == 2 && k == innerTrips - 1)
                        continue outer;
                }
                digest = Hot.mix(digest, row);
            }
            digest += i;
        }
        return digest;
    }

    synchronized String underLocks(Object shared) {
        Object local = new Object();
        String held = "";
        for (int round = 0; round < 2; round++) {
            synchronized (local) {
                synchronized (shared) {
                    synchronized (local) {
                        for (int i = 0; i < TRIPS; i++)
                            total += i;
                    }
                    local.notify();
                }
                held += Thread.holdsLock(local) + " " + Thread.holdsLock(shared) + " ";
            }
        }
        return held + Thread.holdsLock(local) + " " + Thread.holdsLock(this) + " " + total;
    }

    synchronized void throwsUnderLocks(Object shared, int[] array) {
        synchronized (shared) {
            for (int i = 0;; i++)
                total += array[i];
        }
    }

    static long inHandlers() {
        long sum = 0;
        try {
            try {
                throw new IllegalStateException("pending");
            } finally {
                for (int i = 0; i < TRIPS; i++)
                    sum += i;
            }
        } catch (IllegalStateException caught) {
            for (int i = 0; i < TRIPS; i++)
                sum += caught.getMessage().length();
        }
        return sum;
    }

    /** javac leaves the pending operands, and an object not yet constructed, on the stack. */
    static Object onOperands(long wide, double real, int way) {
        return new StringBuilder(wide + real * switch (way) {
            case 0 -> 0;
            default -> {
                int sum = 0;
                for (int i = 0; i < TRIPS; i++)
                    sum += i % 7;
                yield sum;
            }
        } + " on the stack");
    }

    static String aliases() {
        HotLoopEntry first = new HotLoopEntry();
        HotLoopEntry second = first;
        for (int i = 0; i < TRIPS; i++) {
            first.total++;
            second.total += first.total & 3;
        }
        return first.total + " " + (first == second);
    }

    static long slotsReused() {
        long digest = 0;
        for (int round = 0; round < 2; round++) {
            {
                Object object = "object";
                for (int i = 0; i < TRIPS; i++)
                    digest += object.hashCode();
            }
            for (double real = 0; real < TRIPS; real++)
                digest += (long) real;
            System.gc();
        }
        return digest;
    }

    /** A loop with two entries, which keeps its sum on the stack. */
    static void irreducible(MethodVisitor code) {
        Label first = new Label();
        Label second = new Label();
        code.visitLdcInsn(TRIPS);
        code.visitVarInsn(ISTORE, 1);
        code.visitInsn(LCONST_1);
        code.visitVarInsn(ILOAD, 1);
        code.visitJumpInsn(IFGT, second);
        loopHead(code, first);
        code.visitLdcInsn(3L);
        code.visitInsn(LMUL);
        loopHead(code, second);
        code.visitVarInsn(ILOAD, 1);
        code.visitInsn(I2L);
        code.visitInsn(LADD);
        code.visitIincInsn(1, -1);
        code.visitVarInsn(ILOAD, 1);
        code.visitJumpInsn(IFGT, first);
        code.visitMethodInsn(INVOKESTATIC, "java/lang/Long", "valueOf", "(J)Ljava/lang/Long;", false);
    }

    static void loopHead(MethodVisitor code, Label label) {
        code.visitLabel(label);
        code.visitFrame(F_FULL, 2, new Object[] {TOP, INTEGER}, 1, new Object[] {LONG});
    }

    public static void main(String[] arguments) {
        Object shared = new Object();
        HotLoopEntry entry = new HotLoopEntry();
        Probe.show("every type", () -> everyType((byte) 1, 1L << 40, 0.25f, " kept"));
        Probe.show("long inner loop", () -> nested(4, 2, TRIPS));
        Probe.show("short inner loops", () -> nested(TRIPS, 2, 2));
        Probe.show("locks", () -> entry.underLocks(shared));
        Probe.run("throws", () -> entry.throwsUnderLocks(shared, new int[TRIPS]));
        Probe.show("still locked", () -> Thread.holdsLock(shared) || Thread.holdsLock(entry));
        Probe.show("in handlers", HotLoopEntry::inHandlers);
        Probe.show("operands", () -> onOperands(1L << 40, 0.5, 1));
        Probe.show("aliases", HotLoopEntry::aliases);
        Probe.show("slots", HotLoopEntry::slotsReused);
        Probe.show("irreducible", () -> new Forge().addCallable("Irreducible", HotLoopEntry::irreducible).call("Irreducible"));
    }
}
