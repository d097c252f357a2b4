// flags: -Xmx32m --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import java.lang.invoke.*;
import java.lang.ref.WeakReference;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.Supplier;

/** Each thing that must keep a class loaded does, and no longer than it lives. Also loaders that race. */
public class Unloading {
    interface Keeper {
        Object keep(Class<?> subject) throws Throwable;
    }

    static Object kept;

    static boolean survives(WeakReference<?> reference, int collections) throws InterruptedException {
        for (int i = 0; i < collections && !reference.refersTo(null); i++) {
            System.gc();
            Thread.sleep(1);
        }
        return !reference.refersTo(null);
    }

    static WeakReference<?> keep(Keeper keeper, boolean isHidden) throws Throwable {
        byte[] file = Forge.fileOf("UnloadingSubject");
        Class<?> subject = isHidden ? MethodHandles.lookup().defineHiddenClass(file, true).lookupClass()
                                    : new Forge().add("UnloadingSubject", file).loadClass("UnloadingSubject");
        kept = keeper.keep(subject);
        return new WeakReference<>(subject);
    }

    static void check(String label, Keeper keeper, boolean isHidden) throws Throwable {
        WeakReference<?> subject = keep(keeper, isHidden);
        boolean whileKept = survives(subject, 2);
        Probe.show(label, () -> kept instanceof Throwable t ? t.getStackTrace()[0] : label.equals("lambda") ? ((Supplier<?>) kept).get() : "");
        kept = null;
        System.out.println("  loaded while kept: " + whileKept + ", and after: " + survives(subject, 100));
    }

    static Object make(Class<?> subject) throws Exception {
        var constructor = subject.getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor.newInstance();
    }

    static class Parallel extends ClassLoader {
        static { registerAsParallelCapable(); }

        Parallel() { super(null); }

        @Override protected Class<?> findClass(String name) {
            byte[] file = Forge.fileOf(name);
            return defineClass(name, file, 0, file.length);
        }
    }

    public static void main(String[] arguments) throws Throwable {
        for (boolean isHidden : new boolean[] {false, true}) {
            check("instance", Unloading::make, isHidden);
            check("array", subject -> java.lang.reflect.Array.newInstance(subject, 0, 0), isHidden);
            check("loader", Class::getClassLoader, isHidden);
        }
        check("stack trace", subject -> ((Callable<?>) make(subject)).call(), false);
        check("lambda", subject -> ((Supplier<?>) make(subject)).get(), false);

        ExecutorService pool = Executors.newFixedThreadPool(4);
        Set<Integer> counts = new HashSet<>();
        for (int round = 0; round < 30; round++) {
            ClassLoader loader = new Parallel();
            Callable<Object> load = () -> ((Supplier<?>) make(Class.forName("UnloadingSubject", true, loader))).get().getClass();
            Set<Object> classes = new HashSet<>();
            for (Future<Object> result : pool.invokeAll(Collections.nCopies(4, load)))
                classes.add(result.get());
            counts.add(classes.size());
        }
        pool.shutdown();
        System.out.println("classes that racing threads saw: " + counts);
    }
}

class UnloadingSubject implements Callable<Object>, Supplier<Object> {
    static final List<Object> cycle = List.of(UnloadingSubject.class);

    public Object call() { return new Error(); }

    public Object get() { return (Supplier<String>) () -> "size " + cycle.size(); }
}
