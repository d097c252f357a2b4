/** What tests/jni/host.c calls. */
public class JniEmbedded {
    static void work() {
        System.gc();
        String thread = Thread.currentThread().toString().replaceFirst("#\\d+,", ""); // ids are the VM's choice
        System.out.println(thread + " " + System.getProperty("greeting"));
        throw new IllegalStateException();
    }

    static void finish() {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("shutdown hook")));
        Integer status = Integer.getInteger("status");
        if (status != null) {
            System.exit(status);
        }
    }
}
