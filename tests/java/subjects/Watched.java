import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/** A service for the JDK's tools to look at. It obeys one order for each line of its input. */
public class Watched {
    static class Base {
        final long serial;

        Base(long serial) {
            this.serial = serial;
        }
    }

    /** Has a field of each type. */
    static final class Item extends Base {
        boolean flag = true;
        byte small = -2;
        char letter = 'é';
        short medium = -300;
        int number = 70_000;
        float fraction = 1.5f;
        double precise = -0.25;
        final String label;

        Item(int serial) {
            super((1L << 40) + serial);
            label = "item " + serial;
        }
    }

    static final class Local {
    }

    static final class Garbage {
    }

    static final Item[] ITEMS = new Item[1234];
    static final long[] LARGE = new long[700_000];
    static final WeakReference<Item> WEAK;
    static int answer = 42;
    static volatile Object sink;

    static {
        for (int i = 0; i < ITEMS.length; i++) {
            ITEMS[i] = new Item(i);
        }
        LARGE[LARGE.length - 1] = 0x0102030405060708L;
        WEAK = new WeakReference<>(ITEMS[7]);
    }

    static void churn() {
        for (int i = 0; i < 100_000; i++) {
            sink = new Garbage();
            sink = new byte[500];
        }
    }

    static void startDaemon(String name, Runnable body, Thread.State goal) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        thread.start();
        while (thread.getState() != goal) {
            Thread.yield();
        }
    }

    static void holdLockThenMonitor(ReentrantLock lock, Object monitor, CountDownLatch go) {
        lock.lock();
        try {
            go.await();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        synchronized (monitor) {
            sink = null;
        }
    }

    static void holdMonitorThenLock(ReentrantLock lock, Object monitor) {
        synchronized (monitor) {
            lock.lock();
        }
    }

    static void deadlock() {
        ReentrantLock lock = new ReentrantLock();
        Object monitor = new Base(0);
        CountDownLatch go = new CountDownLatch(1);
        startDaemon("left", () -> holdLockThenMonitor(lock, monitor, go), Thread.State.WAITING);
        startDaemon("right", () -> holdMonitorThenLock(lock, monitor), Thread.State.WAITING);
        go.countDown();
        while (ManagementFactory.getThreadMXBean().findDeadlockedThreads() == null) {
            Thread.yield();
        }
    }

    static void exhaust() {
        List<Object> hoard = new ArrayList<>();
        try {
            while (true) {
                hoard.add(new int[20_000]);
            }
        } catch (OutOfMemoryError e) {
            hoard = null;
        }
    }

    static void dump() {
        try {
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap("bean.hprof", true);
        } catch (IOException e) {
            System.out.println(e);
        }
    }

    static void obey(String order) throws Exception {
        switch (order) {
            case "churn" -> churn();
            case "collect" -> System.gc();
            case "deadlock" -> deadlock();
            case "exhaust" -> exhaust();
            case "dump" -> dump();
            default -> throw new IllegalArgumentException(order);
        }
    }

    public static void main(String[] args) throws Exception {
        Local local = new Local();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        System.out.println("ready");
        for (String order; (order = input.readLine()) != null; ) {
            obey(order);
            System.out.println("done " + order);
        }
        sink = local;
    }
}
