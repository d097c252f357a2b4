// flags: -Xmx32m -XX:-OmitStackTraceInFastThrow
// tenure: -Xbatch
import java.util.concurrent.Semaphore;

/** A class that loads while hot code runs takes effect at once. Each case has a hierarchy of its own. */
public class HotOverriding {
    /** By name, so that no verifier loads the class early. */
    @SuppressWarnings("unchecked")
    static <T> T load(String name) {
        try {
            return (T) Class.forName("HotOverriding$" + name).getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static class Base {
        int value() { return 1; }
    }

    static class Derived extends Base {
        int value() { return 1000; }
    }

    static long loadedByCallee() {
        long sum = 0;
        String[] names = {"Base", "Derived"};
        Base receiver = new Base();
        for (int i = 0; i < 2 * Hot.TRIPS; i++) {
            if (i % 64 == 0)
                receiver = load(names[i / Hot.TRIPS]);
            sum += receiver.value();
        }
        return sum;
    }

    interface Sole {
        default int value() { return 1; }
    }

    static class First implements Sole {}

    static class Second implements Sole {
        public int value() { return 1000; }
    }

    /** Every frame of the recursion is invalid when the innermost returns. */
    static int underManyFrames(int depth, Sole[] receiver, String name) {
        if (depth == 0) {
            receiver[0] = load(name);
            return 0;
        }
        synchronized (receiver) {
            return receiver[0].value() + underManyFrames(depth - 1, receiver, name) + receiver[0].value();
        }
    }

    abstract static class Abstract {
        abstract int value();
    }

    static class Concrete extends Abstract {
        int value() { return 1; }
    }

    static class Sibling extends Abstract {
        int value() { return 1000; }
    }

    static void loadAndThrow(Abstract[] receiver, String name) {
        receiver[0] = load(name);
        throw new IllegalStateException();
    }

    static int inHandler(String name) {
        Abstract[] receiver = {null};
        try {
            loadAndThrow(receiver, name);
            return -1;
        } catch (IllegalStateException expected) {
            return receiver[0].value();
        }
    }

    static class Leaf {}

    static class BelowLeaf extends Leaf {}

    static String typeTests(String name) {
        Object object = load(name);
        Leaf[] array = (Leaf[]) java.lang.reflect.Array.newInstance(object.getClass(), 1);
        try {
            array[0] = new Leaf();
            return (object instanceof Leaf) + " " + (((Leaf) object).getClass() == Leaf.class);
        } catch (ArrayStoreException refused) {
            return (object instanceof Leaf) + " " + refused;
        }
    }

    interface Function {
        int value();
    }

    static class OnlyFunction implements Function {
        public int value() { return 1; }
    }

    static int call(Function function) {
        return function.value();
    }

    static class Running {
        boolean goesOn() { return true; }
    }

    static class Stopping extends Running {
        boolean goesOn() { return false; }
    }

    static volatile Running running = new Running();
    static volatile int trips;

    static void loadedByAnotherThread() throws Throwable {
        Hot.together(() -> {
            while (running.goesOn())
                trips++;
        }, () -> {
            while (trips < 4 * Hot.TRIPS)
                Thread.sleep(1);
            running = load("Stopping");
        });
        System.out.println("another thread: the loop ended");
    }

    static class Asleep {
        int value() { return 1; }
    }

    static class Awake extends Asleep {
        int value() { return 1000; }
    }

    static Asleep sleeper = new Asleep();

    static int afterWaiting(Semaphore gate) {
        gate.acquireUninterruptibly();
        return sleeper.value();
    }

    static void loadedWhileBlocked() throws Throwable {
        Semaphore gate = new Semaphore(Hot.CALLS);
        Hot.together(() -> {
            int sum = 0;
            for (int i = 0; i <= Hot.CALLS; i++)
                sum += afterWaiting(gate);
            System.out.println("while blocked: " + sum);
        }, () -> {
            while (!gate.hasQueuedThreads())
                Thread.sleep(1);
            sleeper = load("Awake");
            gate.release();
        });
    }

    public static void main(String[] arguments) throws Throwable {
        System.out.println("by a callee: " + loadedByCallee());
        Hot.change("under many frames", isLate -> underManyFrames(5, new Sole[] {new First()}, isLate ? "Second" : "First"));
        Hot.change("in a handler", isLate -> inHandler(isLate ? "Sibling" : "Concrete"));
        Hot.change("type tests", isLate -> typeTests(isLate ? "BelowLeaf" : "Leaf"));
        Hot.change("by a lambda", isLate -> call(isLate ? () -> 1000 : new OnlyFunction()));
        loadedByAnotherThread();
        loadedWhileBlocked();
    }
}
