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
            default -> System.out.println("loaded by " + VmServices.class.getClassLoader());
        }
    }
}
