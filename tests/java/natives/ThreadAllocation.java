// flags: -Xmx32m
// modes: all none
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.CountDownLatch;

/** The bytes that each thread has allocated are exact, across buffers and collections. */
public class ThreadAllocation {
    static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    static volatile Object kept;

    /** Each array takes 64 bytes. */
    static long measure(int arrays, boolean collects) {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < arrays; i++) {
            kept = new long[6];
            if (collects && i % 1000 == 999) {
                System.gc();
            }
        }
        return THREADS.getCurrentThreadAllocatedBytes() - before;
    }

    static void watchAnother() throws InterruptedException {
        CountDownLatch allocated = new CountDownLatch(1);
        Object gate = new Object();
        Thread worker = new Thread(() -> {
            measure(100_000, false);
            allocated.countDown();
            synchronized (gate) {
                kept = null;
            }
        });
        long[] ids = {worker.getId(), Long.MAX_VALUE};
        synchronized (gate) {
            worker.start();
            allocated.await();
            long[] bytes = THREADS.getThreadAllocatedBytes(ids);
            System.out.println("worker, in 100 kB: " + bytes[0] / 100_000 + ", no such thread: " + bytes[1]);
            System.out.println("asked alone: " + THREADS.getThreadAllocatedBytes(ids[0]) / 100_000);
        }
        worker.join();
    }

    public static void main(String[] args) throws InterruptedException {
        System.out.println(THREADS.isThreadAllocatedMemorySupported() + " " +
                           THREADS.isThreadAllocatedMemoryEnabled());
        measure(1000, true);
        for (int arrays : new int[] {0, 1, 7, 3000}) {
            System.out.println(arrays + ": " + measure(arrays, false) + " " + measure(arrays, true));
        }
        watchAnother();
        THREADS.setThreadAllocatedMemoryEnabled(false);
        System.out.println("disabled: " + THREADS.getCurrentThreadAllocatedBytes());
    }
}
