// flags: -Xmx8m --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import java.util.function.BooleanSupplier;

/** Finding a handler must not ask a class loader for anything: it could not answer. */
public class CatchOnFullHeap
{
    public static class Plugin implements BooleanSupplier
    {
        static Object[] chain;

        @Override public boolean getAsBoolean()
        {
            try {
                while (true)
                    chain = new Object[] {chain};
            } catch (Throwable expected) {
                chain = null;
                return true;
            }
        }
    }

    public static void main(String[] args) throws Exception
    {
        String name = "CatchOnFullHeap$Plugin";
        Class<?> plugin = new Forge().add(name, Forge.fileOf(name)).loadClass(name);
        System.out.println("caught " +
                           ((BooleanSupplier)plugin.getConstructor().newInstance()).getAsBoolean());
    }
}
