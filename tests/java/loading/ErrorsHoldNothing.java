// flags: -Xmx16m --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import java.lang.ref.WeakReference;

/** The errors that the VM makes ahead of time, or must throw again, keep no class of a stack trace loaded. */
public class ErrorsHoldNothing
{
    public static class Hog implements Runnable
    {
        static Object[] chain;

        @Override public void run()
        {
            while (true)
                chain = new Object[] {chain, new byte[100_000]};
        }
    }

    public static class Caller implements Runnable
    {
        @Override public void run()
        {
            try {
                lasting.call("Broken");
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }

        public static Callee lasting;
    }

    public interface Callee
    {
        Object call(String name) throws Exception;
    }

    static WeakReference<Object> runAndDrop(String name, Callee callee) throws Exception
    {
        Forge loader = new Forge().add(name, Forge.fileOf(name));
        Class<?> plugin = loader.loadClass(name);
        if (callee != null)
            plugin.getField("lasting").set(null, callee);
        Runnable task = (Runnable)plugin.getConstructor().newInstance();
        WeakReference<Object> watcher = new WeakReference<>(loader);
        try {
            task.run();
        } catch (Throwable expected) {
            return watcher;
        }
        throw new AssertionError(name + " did not fail");
    }

    static boolean dies(WeakReference<Object> watcher)
    {
        System.gc();
        return watcher.refersTo(null);
    }

    public static void main(String[] args) throws Exception
    {
        System.out.println("after a full heap " + dies(runAndDrop("ErrorsHoldNothing$Hog", null)));

        Forge lasting = new Forge().addCallable(
            "Broken", code -> code.visitFieldInsn(Forge.GETSTATIC, "Absent", "field", "Ljava/lang/Object;"));
        System.out.println("after a failed link " +
                           dies(runAndDrop("ErrorsHoldNothing$Caller", lasting::call)));
        Probe.show("again", () -> lasting.call("Broken"));
    }
}
