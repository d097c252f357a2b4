// flags: -Xms24m -Xmx48m -Xmn10m -XX:SurvivorRatio=3
// modes: gen
import com.sun.management.GarbageCollectorMXBean;
import java.lang.management.*;
import java.util.Arrays;

/** The pools and collectors of `gen` have the names and sizes of HotSpot Serial's. */
public class SerialBeans {
    static Object sink;

    static String sizes(MemoryUsage usage) {
        return usage.getInit() + " " + usage.getCommitted() + " " + usage.getMax();
    }

    public static void main(String[] args) {
        System.out.println(sizes(ManagementFactory.getMemoryMXBean().getHeapMemoryUsage()));
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getType() == MemoryType.HEAP) {
                System.out.println(pool.getName() + " " + sizes(pool.getUsage()) + " "
                        + Arrays.stream(pool.getMemoryManagerNames()).sorted().toList());
            }
        }
        for (var collector : ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class)) {
            while (collector.getCollectionCount() == 0) {
                sink = new byte[1000];
                if (collector.getMemoryPoolNames().length > 2) {
                    System.gc();
                }
            }
            var info = collector.getLastGcInfo();
            System.out.println(collector.getName() + " " + (info.getId() > 0) + " "
                    + (info.getMemoryUsageBeforeGc().get("Eden Space").getUsed() > 0) + " "
                    + info.getMemoryUsageAfterGc().get("Eden Space").getUsed());
        }
    }
}
