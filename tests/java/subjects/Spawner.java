import java.lang.management.ManagementFactory;

/** For the tools' tests. Names its VM and collector, then starts a child JVM as a build tool would, to a depth. */
public class Spawner {
    public static void main(String[] args) throws Exception {
        int depth = Integer.parseInt(args[0]);
        System.out.println(depth + ": " + System.getProperty("java.vm.name") + ", word " + System.getProperty("word")
                + ", options " + ManagementFactory.getRuntimeMXBean().getInputArguments().size()
                + ", arguments " + String.join("|", args));
        if (depth > 0) {
            String java = System.getProperty("java.home") + "/bin/java";
            ProcessBuilder child = new ProcessBuilder(java, "-server", "Spawner", Integer.toString(depth - 1));
            System.exit(child.inheritIO().start().waitFor());
        }
        System.exit(7);
    }
}
