// flags: -Xmx32m -Xint
// modes: gen span
// tenure: -Xmixed -Xbatch
import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.lang.management.ThreadInfo;
import java.util.concurrent.locks.ReentrantLock;

/** Each monitor is charged to the frame that entered it, also once those frames are compiled into one. */
public class LocksByFrame {
    static final class Outer {
    }

    static final class Inner {
        synchronized void run(Runnable action) {
            action.run();
        }
    }

    /** Never escapes, so a compiler may leave out its locking. */
    static final class Scratch {
    }

    static final Outer OUTER = new Outer();
    static final Inner INNER = new Inner();
    static final ReentrantLock UNCONTENDED = new ReentrantLock();
    static boolean reports;
    static int entries;

    static void report() {
        if (!reports) {
            return;
        }
        long[] ids = {Thread.currentThread().getId()};
        ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(ids, true, true)[0];
        for (MonitorInfo monitor : info.getLockedMonitors()) {
            if (!monitor.getClassName().endsWith("Scratch")) {
                System.out.println(monitor.getClassName() + " in " +
                                   monitor.getLockedStackFrame().getMethodName());
            }
        }
        System.out.println("synchronizers " + info.getLockedSynchronizers().length);
    }

    static void between() {
        synchronized (OUTER) {
            entries++;
        }
        INNER.run(LocksByFrame::again);
    }

    static void again() {
        synchronized (OUTER) {
            synchronized (new Scratch()) {
                report();
            }
        }
    }

    static synchronized void first() {
        synchronized (OUTER) {
            between();
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i <= 60_000; i++) {
            reports = i % 20_000 == 0;
            if (i == 40_000) {
                UNCONTENDED.lock();
            }
            first();
        }
    }
}
