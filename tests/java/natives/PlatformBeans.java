// flags: -Xms32m -Xmx32m -Xmn10m
import com.sun.management.GarbageCollectionNotificationInfo;
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.ReentrantLock;
import javax.management.NotificationEmitter;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;

/** What the MXBeans must say under any collector. SerialBeans has the names and sizes of `gen`. */
public class PlatformBeans {
    static final int BLOCK = 4 << 20;
    static byte[] kept;

    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(b -> b.getCollectionCount()).sum();
    }

    static void memory() {
        MemoryMXBean bean = ManagementFactory.getMemoryMXBean();
        long count = collections();
        bean.getHeapMemoryUsage();
        bean.gc();
        long before = bean.getHeapMemoryUsage().getUsed();
        kept = new byte[BLOCK];
        bean.gc();
        System.out.println("blocks: " + Math.round((bean.getHeapMemoryUsage().getUsed() - before) / (double) BLOCK));
        System.out.println("counted: " + (collections() >= count + 2));
        System.out.println("limit: " + (bean.getHeapMemoryUsage().getMax() == Runtime.getRuntime().maxMemory()));
        System.out.println("metadata: " + (bean.getNonHeapMemoryUsage().getUsed() > 0));
    }

    static void notifications() throws InterruptedException {
        BlockingQueue<String> heard = new LinkedBlockingQueue<>();
        for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
            ((NotificationEmitter) bean).addNotificationListener((notification, unused) -> {
                var info = GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData());
                if (info.getGcCause().equals("System.gc()")) {
                    heard.add(info.getGcAction() + " " + (info.getGcInfo().getDuration() >= 0));
                }
            }, null, null);
        }
        System.gc();
        System.out.println(heard.take());

        MemoryPoolMXBean old = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported()).findAny().get();
        BlockingQueue<String> passed = new LinkedBlockingQueue<>();
        ((NotificationEmitter) ManagementFactory.getMemoryMXBean())
                .addNotificationListener((notification, unused) -> passed.add(notification.getType()), null, null);
        old.setCollectionUsageThreshold(BLOCK);
        System.gc();
        System.out.println(passed.take() + " " + old.isCollectionUsageThresholdExceeded());
        old.setUsageThreshold(BLOCK);
        System.gc();
        while (!passed.take().equals(MemoryNotificationInfo.MEMORY_THRESHOLD_EXCEEDED)) {
            continue;
        }
        System.out.println(old.getUsageThresholdCount() + " " + (old.getPeakUsage().getUsed() >= BLOCK));
    }

    static Thread daemon(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void deadlock() throws InterruptedException {
        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        System.out.println(bean.findDeadlockedThreads());
        Object monitor = new Object();
        ReentrantLock lock = new ReentrantLock();
        Phaser both = new Phaser(2);
        Thread first = daemon("first", () -> {
            synchronized (monitor) {
                both.arriveAndAwaitAdvance();
                lock.lock();
            }
        });
        Thread second = daemon("second", () -> {
            lock.lock();
            both.arriveAndAwaitAdvance();
            synchronized (monitor) {
                lock.unlock();
            }
        });
        while (bean.findDeadlockedThreads() == null) {
            Thread.sleep(5);
        }
        System.out.println(bean.findDeadlockedThreads().length + " " + bean.findMonitorDeadlockedThreads());
        for (ThreadInfo info : bean.getThreadInfo(new long[] {first.getId(), second.getId()}, true, true)) {
            System.out.println(Arrays.asList(info.getThreadName(), info.getThreadState(), info.getLockOwnerName(),
                    info.getLockInfo().getClassName(), info.getLockedMonitors().length,
                    info.getLockedSynchronizers().length, info.getStackTrace()[0].getClassName()));
        }
        System.out.println(bean.getThreadInfo(first.getId(), 2).getStackTrace().length + " " + bean.getThreadInfo(1 << 30));
        System.out.println(bean.dumpAllThreads(false, false).length == bean.getThreadCount());
        System.out.println((bean.getThreadCpuTime(first.getId()) > 0) + " " + bean.getThreadCpuTime(1 << 30) + " "
                + (bean.getCurrentThreadUserTime() > 0));
    }

    static void runtime() throws Exception {
        RuntimeMXBean bean = ManagementFactory.getRuntimeMXBean();
        System.out.println(bean.getInputArguments().contains("-Xmn10m") + " " + (bean.getPid() == ProcessHandle.current().pid()));
        System.out.println(Math.abs(bean.getStartTime() + bean.getUptime() - System.currentTimeMillis()) < 5000);
        ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
        long before = classes.getTotalLoadedClassCount();
        new Object() {};
        System.out.println(classes.getTotalLoadedClassCount() > before);
        var system = ManagementFactory.getPlatformMXBean(com.sun.management.UnixOperatingSystemMXBean.class);
        System.out.println(system.getAvailableProcessors() + " " + system.getTotalMemorySize() + " "
                + (system.getProcessCpuTime() > 0 && system.getOpenFileDescriptorCount() > 0 && system.getSystemLoadAverage() >= 0));
        System.out.println(ManagementFactory.getPlatformMBeanServer()
                .getAttribute(new ObjectName("java.lang:type=Memory"), "HeapMemoryUsage") instanceof CompositeData);
    }

    public static void main(String[] args) throws Exception {
        memory();
        notifications();
        deadlock();
        runtime();
    }
}
