import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Runs into the limit that its argument names, for tests/natives/limits. */
public class Limits {
    static void threads() throws InterruptedException {
        CountDownLatch end = new CountDownLatch(1);
        List<Thread> started = new ArrayList<>();
        try {
            while (started.size() < 200) {
                Thread thread = new Thread(null, () -> {
                    try {
                        end.await();
                    } catch (InterruptedException e) {
                        throw new AssertionError(e);
                    }
                }, "greedy", 256 << 20);
                thread.start();
                started.add(thread);
            }
        } catch (OutOfMemoryError e) {
            System.out.println(e.getMessage());
        }
        end.countDown();
        for (Thread thread : started) {
            thread.join();
        }
        new Thread(() -> System.out.println("recovered")).start();
    }

    static synchronized void awaitDump() throws Exception {
        new ProcessBuilder("sh", "-c", "sleep 0.2; kill -QUIT $PPID").start();
        System.in.read();
    }

    @SuppressWarnings("removal")
    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "heap" -> {
                try {
                    for (List<byte[]> hoard = new ArrayList<>(); ; ) {
                        hoard.add(new byte[10_000]);
                    }
                } catch (OutOfMemoryError e) {
                    System.out.println("caught");
                }
            }
            case "gc" -> System.gc();
            case "threads" -> threads();
            case "dump" -> awaitDump();
            case "security" -> System.setSecurityManager(new SecurityManager());
            case "heap-dump" -> ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap("x.hprof", true);
            default -> System.out.println("loaded by " + Limits.class.getClassLoader());
        }
    }
}
