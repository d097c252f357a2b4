// flags: -Xmx32m
// An object is finalized if, and only if, the constructor of Object ran on it.
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

@SuppressWarnings("deprecation")
public class FinalizerRegistration {
    static final Set<String> finalized = new ConcurrentSkipListSet<>();

    static class Root {}

    static class Plain extends Root {
        Plain() {}

        Plain(int unused) {}

        @Override
        protected void finalize() {
            finalized.add(getClass().getSimpleName());
        }
    }

    static class ArgumentThrows extends Plain {
        ArgumentThrows(int unused) {}
    }

    static class GuardThrows extends Plain {
        GuardThrows() {
            super(fail());
        }
    }

    static class BodyThrows extends Plain {
        BodyThrows() {
            fail();
        }
    }

    static class Reflected extends Plain {}

    static int fail() {
        throw new IllegalStateException();
    }

    public static void main(String[] args) throws Exception {
        new Root(); // links the constructor before any subclass is loaded
        for (Runnable attempt : new Runnable[] {() -> new ArgumentThrows(fail()), () -> new GuardThrows(),
                                                () -> new BodyThrows(), () -> new Plain()}) {
            try {
                attempt.run();
            } catch (IllegalStateException expected) {
                System.out.println("threw");
            }
        }
        Reflected.class.getDeclaredConstructor().newInstance();
        for (int round = 0; round < 3 || finalized.size() < 3; round++) {
            System.gc();
            System.runFinalization();
        }
        System.out.println(finalized);
    }
}
