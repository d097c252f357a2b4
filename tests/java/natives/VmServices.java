import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;

/** Uses the service that its argument names, for tests/natives/services. */
public class VmServices {
    static synchronized void awaitDump() throws Exception {
        new ProcessBuilder("sh", "-c", "sleep 0.2; kill -QUIT $PPID").start();
        System.in.read();
    }

    @SuppressWarnings("removal")
    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "dump" -> awaitDump();
            case "security" -> System.setSecurityManager(new SecurityManager());
            case "heap-dump" -> ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap("x.hprof", true);
            default -> System.out.println("loaded by " + VmServices.class.getClassLoader());
        }
    }
}
