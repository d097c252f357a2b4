// flags: -Xmx32m -XX:-OmitStackTraceInFastThrow --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
// tenure: -Xbatch
import java.lang.invoke.MethodHandles;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.function.IntUnaryOperator;

/** Compiled code and profiles keep no class loaded, and compiled frames keep what they must. */
public class HotReachability {
    static Object strong;

    static boolean clears(Reference<?> reference) throws InterruptedException {
        for (int i = 0; i < 100 && !reference.refersTo(null); i++) {
            System.gc();
            Thread.sleep(1);
        }
        return reference.refersTo(null);
    }

    /** Outlives each subject that it has profiled and inlined. */
    static int drive(IntUnaryOperator subject, int value) {
        return subject.applyAsInt(value);
    }

    static WeakReference<?> heat(boolean isHidden) throws ReflectiveOperationException {
        byte[] file = Forge.fileOf("HotUnloaded");
        Class<?> subject = isHidden ? MethodHandles.lookup().defineHiddenClass(file, true).lookupClass()
                                    : new Forge().add("HotUnloaded", file).loadClass("HotUnloaded");
        var constructor = subject.getDeclaredConstructor();
        constructor.setAccessible(true);
        var operator = (IntUnaryOperator) constructor.newInstance();
        int sum = 0;
        for (int i = 0; i < Hot.CALLS; i++) {
            sum += drive(operator, i);
            if (i == Hot.CALLS * 3 / 4)
                System.gc();
        }
        System.out.print(sum + ", ");
        return new WeakReference<>(isHidden ? subject : subject.getClassLoader());
    }

    static void collectAt(int i) {
        if (i % 400 == 0)
            System.gc();
    }

    static boolean fenced(int i) {
        Object object = new Object();
        WeakReference<Object> weak = new WeakReference<>(object);
        try {
            collectAt(i);
            return weak.get() != null;
        } finally {
            Reference.reachabilityFence(object);
        }
    }

    static boolean heldByLock(int i) {
        Object object = new Object();
        WeakReference<Object> weak = new WeakReference<>(object);
        synchronized (object) {
            collectAt(i);
            return weak.get() != null;
        }
    }

    static boolean heldAfterGet(int i) {
        strong = new int[] {i};
        WeakReference<Object> weak = new WeakReference<>(strong);
        int[] got = (int[]) weak.get();
        strong = null;
        collectAt(i);
        return weak.get() == got && got[0] == i;
    }

    static volatile int trips;

    /** A load of the referent cannot be hoisted out of a loop, nor keep the referent alive. */
    static void spinsUntilCleared() throws Throwable {
        strong = new Object();
        WeakReference<Object> weak = new WeakReference<>(strong);
        Hot.together(() -> {
            while (!weak.refersTo(null))
                trips++;
        }, () -> {
            while (trips < 2 * Hot.TRIPS)
                Thread.sleep(1);
            strong = null;
            System.out.println("cleared under a loop: " + clears(weak));
        });
    }

    public static void main(String[] arguments) throws Throwable {
        for (int round = 0; round < 6; round++)
            System.out.println("unloaded: " + clears(heat(round % 2 == 1)));
        int kept = 0;
        for (int i = 0; i < Hot.CALLS; i++)
            kept += (fenced(i) ? 1 : 0) + (heldByLock(i) ? 1 : 0) + (heldAfterGet(i) ? 1 : 0);
        System.out.println("kept: " + kept);
        spinsUntilCleared();
    }
}

class HotUnloaded implements IntUnaryOperator {
    /** A hidden class cannot name itself in a descriptor. */
    static final Object CONSTANT = new HotUnloaded();
    static Object last;
    int calls;

    @Override
    public int applyAsInt(int value) {
        last = value % 2 == 0 ? new HotUnloaded() : HotUnloaded.class;
        return ((HotUnloaded) CONSTANT).calls++ + (last instanceof HotUnloaded ? "constant".length() : value);
    }
}
