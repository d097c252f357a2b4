// flags: -Xmx32m -XX:-OmitStackTraceInFastThrow
// tenure: -Xbatch
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;

/**
 * Litmus tests (JLS 17.4 and 17.5). Each prints how often it saw an outcome that the model forbids. The
 * threads count upwards, so that any two of their steps that overlap make a trial.
 */
public class MemoryModel {
    static final int LAPS = 20;
    static final int STEPS_IN_LAP = 5000;
    static final int STEPS = LAPS * STEPS_IN_LAP;
    static final VarHandle PLAIN_X = handle("plainX");
    static final VarHandle PLAIN_Y = handle("plainY");

    volatile int x;
    volatile int y;
    volatile long wide;
    int plainX;
    int plainY;
    Frozen racy = new Frozen(0);
    volatile int[] published = {0, ~0};

    static final class Frozen {
        final int number;
        final int[] copies;
        int plain;

        Frozen(int number) {
            this.number = number;
            copies = new int[] {number, ~number};
            plain = number;
        }
    }

    static VarHandle handle(String field) {
        try {
            return MethodHandles.lookup().findVarHandle(MemoryModel.class, field, int.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static void race(IntConsumer left, IntConsumer right) throws Throwable {
        AtomicInteger arrivals = new AtomicInteger();
        Hot.together(() -> repeat(left, arrivals), () -> repeat(right, arrivals));
    }

    /** The two threads meet before each lap. Otherwise one could finish before the other wakes. */
    static void repeat(IntConsumer step, AtomicInteger arrivals) {
        for (int lap = 0; lap < LAPS; lap++) {
            arrivals.incrementAndGet();
            while (arrivals.get() < 2 * (lap + 1))
                Thread.yield();
            for (int i = 1; i <= STEPS_IN_LAP; i++)
                step.accept(lap * STEPS_IN_LAP + i);
        }
    }

    static void observe(String label, IntConsumer writer, BooleanSupplier isForbidden) throws Throwable {
        int[] forbidden = {0};
        race(writer, i -> forbidden[0] += isForbidden.getAsBoolean() ? 1 : 0);
        System.out.println(label + ": " + forbidden[0]);
    }

    /** The first read of the data tempts a compiler to use it again after the flag is read. */
    static void messagePassing() throws Throwable {
        MemoryModel a = new MemoryModel();
        observe("volatile message", i -> {
            a.plainX = i;
            a.y = i;
        }, () -> a.plainX < 0 | a.y > a.plainX);
        MemoryModel b = new MemoryModel();
        observe("release and acquire", i -> {
            b.plainX = i;
            PLAIN_Y.setRelease(b, i);
        }, () -> b.plainX < 0 | (int) PLAIN_Y.getAcquire(b) > b.plainX);
        MemoryModel c = new MemoryModel();
        observe("message under a lock", i -> {
            c.plainX = i;
            synchronized (c) {
                c.plainY = i;
            }
        }, () -> {
            int early = c.plainX;
            int flag;
            synchronized (c) {
                flag = c.plainY;
            }
            return early < 0 | flag > c.plainX;
        });
        MemoryModel d = new MemoryModel();
        observe("reads go back in time", i -> d.x = i, () -> d.x > d.x);
        observe("torn long", i -> d.wide = -(i & 1), () -> d.wide + 1 >>> 1 != 0);
    }

    static void publication() throws Throwable {
        MemoryModel shared = new MemoryModel();
        observe("final fields", i -> shared.racy = new Frozen(i), () -> {
            Frozen seen = shared.racy;
            int plain = seen.plain;
            return seen.copies.length != 2 || seen.copies[0] != seen.number || seen.copies[1] != ~seen.number
                || plain != 0 && plain != seen.number;
        });
        observe("safe publication", i -> {
            int[] pair = new int[2];
            pair[0] = i;
            pair[1] = ~i;
            shared.published = pair;
        }, () -> {
            int[] pair = shared.published;
            return pair[0] != ~pair[1];
        });
    }

    /** Each side stores its step and loads the other's. It is forbidden that two steps each miss the other. */
    static void storeBuffering(String label, IntUnaryOperator left, IntUnaryOperator right) throws Throwable {
        int[] leftSaw = new int[STEPS + 1];
        int[] rightSaw = new int[STEPS + 1];
        race(i -> leftSaw[i] = left.applyAsInt(i), i -> rightSaw[i] = right.applyAsInt(i));
        int forbidden = 0;
        for (int step = 1; step <= STEPS; step++) {
            int firstMissed = leftSaw[step] + 1;
            if (firstMissed <= STEPS && rightSaw[firstMissed] < step)
                forbidden++;
        }
        System.out.println(label + ": " + forbidden);
    }

    int fenced(VarHandle own, int step, VarHandle other) {
        own.setOpaque(this, step);
        VarHandle.fullFence();
        return (int) other.getOpaque(this);
    }

    static void dekker() throws Throwable {
        MemoryModel a = new MemoryModel();
        storeBuffering("Dekker, volatile", i -> {
            a.x = i;
            return a.y;
        }, i -> {
            a.y = i;
            return a.x;
        });
        MemoryModel b = new MemoryModel();
        storeBuffering("Dekker, fences", i -> b.fenced(PLAIN_X, i, PLAIN_Y), i -> b.fenced(PLAIN_Y, i, PLAIN_X));
        AtomicIntegerArray cells = new AtomicIntegerArray(64);
        storeBuffering("Dekker, elements", i -> {
            cells.set(0, i);
            return cells.get(63);
        }, i -> {
            cells.set(63, i);
            return cells.get(0);
        });
    }

    /** The pause lets the loop be compiled. The test holds however long that takes. */
    static void spin(String label, IntSupplier loop, Runnable release) throws Throwable {
        Hot.together(() -> System.out.println(label + " ends, and sees " + loop.getAsInt()), () -> {
            Thread.sleep(15);
            release.run();
        });
    }

    static void spins() throws Throwable {
        MemoryModel a = new MemoryModel();
        spin("volatile spin", () -> {
            int data = a.plainX;
            while (a.y == 0)
                data |= a.plainX;
            return data | a.plainX;
        }, () -> a.y = a.plainX = 7);
        MemoryModel b = new MemoryModel();
        spin("opaque spin", () -> {
            while ((int) PLAIN_Y.getOpaque(b) == 0) {}
            return b.plainY;
        }, () -> PLAIN_Y.setOpaque(b, 7));
        MemoryModel c = new MemoryModel();
        spin("locking spin", () -> {
            for (;;) {
                synchronized (c) {
                    if (c.plainX != 0)
                        return c.plainX;
                }
                Thread.onSpinWait();
            }
        }, () -> {
            synchronized (c) {
                c.plainX = 7;
            }
        });
    }

    static void atomics() throws Throwable {
        AtomicInteger added = new AtomicInteger();
        AtomicLong swapped = new AtomicLong();
        AtomicReference<Integer> boxed = new AtomicReference<>(0);
        ReentrantLock lock = new ReentrantLock();
        MemoryModel guarded = new MemoryModel();
        Probe.Action worker = () -> {
            for (int i = 0; i < Hot.TRIPS; i++) {
                added.incrementAndGet();
                swapped.updateAndGet(value -> value + (1L << 32) + 1);
                boxed.updateAndGet(value -> value + 1);
                lock.lock();
                guarded.plainX++;
                lock.unlock();
            }
        };
        Hot.together(worker, worker, worker);
        System.out.println("atomics: " + added + " " + swapped + " " + boxed + " " + guarded.plainX);
    }

    public static void main(String[] arguments) throws Throwable {
        messagePassing();
        publication();
        dekker();
        spins();
        atomics();
    }
}
