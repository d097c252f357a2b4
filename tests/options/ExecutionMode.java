import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;

/** What a program learns of the compiler. Its name goes to standard error, as the VMs differ in it. */
public class ExecutionMode {
    public static void main(String[] args) {
        System.out.println(System.getProperty("java.vm.info").split(",")[0]);
        var options = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        for (String name : new String[] {"UseCompiler", "BackgroundCompilation"})
            System.out.println(name + " " + options.getVMOption(name).getValue());
        CompilationMXBean bean = ManagementFactory.getCompilationMXBean();
        if (bean == null)
            return;
        System.out.println(bean.isCompilationTimeMonitoringSupported() + " " + (bean.getTotalCompilationTime() >= 0));
        System.err.println(bean.getName());
    }
}
