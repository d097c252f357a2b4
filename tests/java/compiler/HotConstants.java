// flags: -Xmx32m --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
// tenure: -Xbatch
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.function.IntUnaryOperator;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.Opcodes;
import sun.misc.Unsafe;

/** What compiled code takes for constant may change, die, or belong to a class that is not ready yet. */
public class HotConstants implements Opcodes {
    static final MethodHandle IDENTITY = MethodHandles.identity(int.class);
    static final MutableCallSite SITE = new MutableCallSite(IDENTITY);
    static final MethodHandle INVOKER = SITE.dynamicInvoker();
    static final int[] REPLACED = {1};
    static Object garbage;

    static IntUnaryOperator newPlugin() throws ReflectiveOperationException {
        Class<?> plugin = new Forge().add("HotPlugin", Forge.fileOf("HotPlugin")).loadClass("HotPlugin");
        var constructor = plugin.getDeclaredConstructor();
        constructor.setAccessible(true);
        return (IntUnaryOperator) constructor.newInstance();
    }

    static int applyAll(IntUnaryOperator[] operators) {
        int value = 0;
        for (IntUnaryOperator operator : operators)
            value = operator.applyAsInt(value);
        return value;
    }

    static void heatWithPlugin() throws ReflectiveOperationException {
        IntUnaryOperator[] operators = new IntUnaryOperator[50];
        Arrays.fill(operators, newPlugin());
        for (int i = 0; i < Hot.CALLS; i++)
            applyAll(operators);
    }

    /** The code is entered before it has been discarded, and must not read the plugin's constant. */
    static void entersAfterPluginDies() throws ReflectiveOperationException {
        IntUnaryOperator[] own = {value -> value + 1};
        heatWithPlugin();
        System.gc();
        System.out.println("after a plugin: " + applyAll(own));
    }

    static int throughSite(int value) throws Throwable {
        return (int) INVOKER.invokeExact(value);
    }

    static WeakReference<?> targetPlugin() throws Throwable {
        IntUnaryOperator plugin = newPlugin();
        MethodHandle handle = MethodHandles.lookup()
            .findVirtual(IntUnaryOperator.class, "applyAsInt", MethodType.methodType(int.class, int.class))
            .bindTo(plugin);
        int sum = 0;
        for (int i = 0; i < Hot.CALLS; i++) // gives the handle a form of its own
            sum += (int) handle.invokeExact(i);
        SITE.setTarget(handle);
        for (int i = 0; i < Hot.CALLS; i++)
            sum += throughSite(i);
        SITE.setTarget(IDENTITY);
        System.out.println("through a call site: " + sum);
        return new WeakReference<>(plugin.getClass().getClassLoader());
    }

    static void clearSoftReferences() {
        try {
            for (Object[] chain = null; ; )
                chain = new Object[] {chain, new byte[1 << 20]};
        } catch (OutOfMemoryError expected) {
            return;
        }
    }

    static int readReplaced() {
        return SITE.getTarget() == null ? 0 : REPLACED[0];
    }

    /** Mocking libraries do this. Code may go on seeing the old object, so that must stay alive. */
    static void replacesStaticFinal(Unsafe unsafe) throws ReflectiveOperationException {
        for (int i = 0; i < Hot.CALLS; i++)
            readReplaced();
        Field field = HotConstants.class.getDeclaredField("REPLACED");
        unsafe.putObject(unsafe.staticFieldBase(field), unsafe.staticFieldOffset(field), new int[] {2});
        System.gc();
        garbage = new long[1000];
        System.out.println("old or new: " + (readReplaced() == 1 || readReplaced() == 2));
    }

    /** Before Java 9, any method of a class may set its final fields. */
    static void setsOldFinal() throws Exception {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V1_8, ACC_PUBLIC, "Old", null, "java/lang/Object", null);
        writer.visitField(ACC_STATIC | ACC_FINAL, "count", "I", null, null);
        Forge.method(writer, ACC_PUBLIC | ACC_STATIC, "get", "()I", code -> {
            code.visitFieldInsn(GETSTATIC, "Old", "count", "I");
            code.visitInsn(IRETURN);
        });
        Forge.method(writer, ACC_PUBLIC | ACC_STATIC, "set", "(I)V", code -> {
            code.visitVarInsn(ILOAD, 0);
            code.visitFieldInsn(PUTSTATIC, "Old", "count", "I");
            code.visitInsn(RETURN);
        });
        Class<?> old = new Forge().add("Old", writer.toByteArray()).loadClass("Old");
        Callable<Object> get = () -> old.getMethod("get").invoke(null);
        for (int i = 0; i < Hot.CALLS; i++)
            get.call();
        old.getMethod("set", int.class).invoke(null, 7);
        System.out.println("an old final: " + get.call());
    }

    static class Table {
        static final long BEFORE = sum();
        static final Long SEED = 5L;
        static final long AFTER = sum();

        static long sum() {
            long sum = 0;
            for (int i = 0; i < Hot.TRIPS; i++)
                sum = Hot.mix(sum, SEED == null ? i : SEED);
            return sum;
        }
    }

    public static void main(String[] arguments) throws Throwable {
        Field theUnsafe = Unsafe.class.getDeclaredField("theUnsafe");
        theUnsafe.setAccessible(true);
        entersAfterPluginDies();
        WeakReference<?> loader = targetPlugin();
        clearSoftReferences();
        System.out.println("the old target's loader is unloaded: " + HotReachability.clears(loader));
        replacesStaticFinal((Unsafe) theUnsafe.get(null));
        setsOldFinal();
        System.out.println("while initialising: " + Table.BEFORE + " " + Table.AFTER + " " + Table.sum());
    }
}

class HotPlugin implements IntUnaryOperator {
    static final int[] STEP = {3};

    @Override
    public int applyAsInt(int value) {
        return value + STEP[0];
    }
}
