// flags: -Xmx64m --enable-preview -Djdk.trackAllThreads=false
// flags: -Djdk.virtualThreadScheduler.parallelism=2
// tenure: -Xbatch
// stress: auto
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;

/** Virtual threads park and go on with all that their frames held, whether those were interpreted or compiled. */
public class ParkedFrames {
    record Point(long x, double y) {}

    static final ScopedValue<String> NAME = ScopedValue.newInstance();

    static long sumOf(int threads, IntFunction<Callable<Long>> task) throws Exception {
        List<Future<Long>> results = new ArrayList<>();
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < threads; i++)
                results.add(executor.submit(task.apply(i)));
        }
        long sum = 0;
        for (Future<Long> result : results)
            sum = sum * 31 + result.get();
        return sum;
    }

    /** Each frame has values of every type, and an object that the compiler need not make. */
    static long descend(int depth, long seed) {
        Point point = new Point(seed * 0x9e3779b97f4a7c15L, -seed / 3.0);
        float fraction = seed / 7f;
        int[] cells = {depth, (int) -seed};
        String text = "d" + depth;
        long below;
        if (depth == 0) {
            Thread.yield();
            below = 1;
        } else {
            below = seed + descend(depth - 1, seed + 1);
        }
        return below * 31 + point.x() + (long) point.y() + (long) (fraction * 7) + cells[1] + text.hashCode();
    }

    static long catches(int seed) {
        try {
            Thread.yield();
            return 100 / (seed % 3);
        } catch (ArithmeticException e) {
            Thread.yield();
            return -1;
        } finally {
            Thread.yield();
        }
    }

    static long loops(int seed) {
        long sum = seed;
        for (int i = 0; i < 20_000; i++) {
            sum = sum * 3 + i;
            if (i % 5000 == 4999)
                LockSupport.parkNanos(1000);
        }
        return sum;
    }

    static long keepsItsIdentity(int seed) {
        Thread self = Thread.currentThread();
        long[] same = {0};
        ScopedValue.where(NAME, "t" + seed).run(() -> {
            for (int i = 0; i < 20; i++) {
                Thread.yield();
                same[0] += Thread.currentThread() == self && NAME.get().equals("t" + seed) ? 1 : 0;
            }
        });
        return same[0];
    }

    /** Only C code can be below these, so the thread sleeps with its carrier. */
    static class Slow {
        static final long VALUE;

        static {
            LockSupport.parkNanos(1_000_000);
            VALUE = 7;
        }
    }

    static int counter;

    static long countsUnder(Object lock) {
        for (int i = 0; i < 20; i++) {
            synchronized (lock) {
                int before = counter;
                synchronized (lock) {
                    Thread.yield();
                }
                counter = before + (Thread.holdsLock(lock) ? 1 : 0);
            }
        }
        return Thread.holdsLock(lock) ? 1 : 0;
    }

    static void await(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state)
            Thread.sleep(1);
    }

    static void waitOn(Object lock, long timeoutMs) {
        synchronized (lock) {
            Probe.run("wait(" + timeoutMs + ")", () -> lock.wait(timeoutMs));
            System.out.println("holds it again: " + Thread.holdsLock(lock) + ", " + Thread.interrupted());
        }
    }

    static void waits() throws Exception {
        Object lock = new Object();
        Thread notified = Thread.startVirtualThread(() -> waitOn(lock, 0));
        await(notified, Thread.State.WAITING);
        System.out.println(Arrays.stream(notified.getStackTrace()).map(StackTraceElement::getMethodName).limit(2).toList());
        synchronized (lock) {
            lock.notify();
            await(notified, Thread.State.BLOCKED);
        }
        notified.join();
        Thread.startVirtualThread(() -> waitOn(lock, 5)).join();
        Thread interrupted = Thread.startVirtualThread(() -> waitOn(lock, 600_000));
        await(interrupted, Thread.State.TIMED_WAITING);
        interrupted.interrupt();
        interrupted.join();
    }

    /** More threads wait at once than there can be carriers, which only works where they leave theirs. */
    static void crowds() throws Exception {
        int count = Runtime.version().feature() >= 24 ? 600 : 1;
        ArrayDeque<Integer> queue = new ArrayDeque<>();
        CountDownLatch arrived = new CountDownLatch(count);
        AtomicInteger sum = new AtomicInteger();
        ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor();
        for (int i = 0; i < count; i++) {
            executor.submit(() -> {
                synchronized (queue) {
                    arrived.countDown();
                    while (queue.isEmpty())
                        queue.wait();
                    sum.addAndGet(queue.remove());
                }
                return null;
            });
        }
        arrived.await();
        for (int i = 0; i < count; i++) {
            synchronized (queue) {
                queue.add(i);
                queue.notify();
            }
        }
        executor.close();
        System.out.println("taken: " + sum);
    }

    /** A walk of the stack calls its function from native code, which pins the thread. */
    static void pinned(Runnable action) {
        StackWalker.getInstance().walk(frames -> {
            action.run();
            return null;
        });
    }

    /** The first in a monitor's queue has left its carrier, and those behind it hold both carriers. */
    static void queuesWithNoCarrierFree() throws InterruptedException {
        Object lock = new Object();
        AtomicInteger entered = new AtomicInteger();
        Runnable enter = () -> {
            synchronized (lock) {
                entered.incrementAndGet();
            }
        };
        int pinnedCount = Runtime.version().feature() >= 24 ? 2 : 1;
        List<Thread> threads = new ArrayList<>();
        synchronized (lock) {
            for (int i = 0; i <= pinnedCount; i++) {
                threads.add(Thread.startVirtualThread(i == 0 ? enter : () -> pinned(enter)));
                await(threads.get(i), Thread.State.BLOCKED);
            }
        }
        for (Thread thread : threads)
            thread.join();
        System.out.println("entered with no carrier free: " + entered);
    }

    static WeakReference<Object> abandon() throws InterruptedException {
        Object held = new Object();
        await(Thread.startVirtualThread(() -> {
            while (held.hashCode() != 0)
                LockSupport.park();
        }), Thread.State.WAITING);
        return new WeakReference<>(held);
    }

    public static void main(String[] arguments) throws Exception {
        System.out.println("values: " + sumOf(1500, i -> () -> descend(i % 9, i)));
        System.out.println("deep: " + sumOf(4, i -> () -> descend(1000, i)));
        System.out.println("handlers: " + sumOf(1000, i -> () -> catches(i)));
        System.out.println("loops: " + sumOf(20, i -> () -> loops(i)));
        System.out.println("identity: " + sumOf(100, i -> () -> keepsItsIdentity(i)));
        System.out.println("pinned: " + sumOf(4, i -> () -> Slow.VALUE));
        Object lock = new Object();
        System.out.println("locks: " + sumOf(100, i -> () -> countsUnder(lock)) + " " + counter);
        waits();
        crowds();
        queuesWithNoCarrierFree();
        WeakReference<Object> weak = abandon();
        for (int i = 0; i < 100 && !weak.refersTo(null); i++) {
            System.gc();
            Thread.sleep(1);
        }
        System.out.println("a thread that nothing refers to dies: " + weak.refersTo(null));
    }
}
