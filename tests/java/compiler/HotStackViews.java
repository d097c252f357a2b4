// flags: -Xmx32m -XX:-OmitStackTraceInFastThrow
// tenure: -Xbatch
import java.lang.StackWalker.Option;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** Stack traces, StackWalker and caller-sensitive methods see inlined frames, each at its own line. */
public class HotStackViews {
    static final StackWalker WALKER = StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE);
    static final MethodHandle CALLER = findCaller();

    static MethodHandle findCaller() {
        try {
            return MethodHandles.lookup().findStatic(HotStackCallee.class, "caller", MethodType.methodType(Class.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static Object inner(Supplier<Object> view) {
        return view.get();
    }

    static Object middle(boolean takesSecond, Supplier<Object> view) {
        if (!takesSecond)
            return inner(view);
        return inner(view);
    }

    static Object recursive(int depth) {
        if (depth == 0)
            return trace();
        return depth % 2 == 0 ? recursive(depth - 1)
                              : recursive(depth - 1);
    }

    static Object trace() {
        return Hot.describe(new Error());
    }

    static Object walk() {
        return WALKER.walk(frames -> frames.limit(5)
            .map(frame -> frame.getMethodName() + ":" + frame.getLineNumber() + "@" + frame.getByteCodeIndex()).toList());
    }

    static class Made {
        final Object view;

        Made(boolean looks) {
            view = looks ? trace() : "";
        }
    }

    static class Custom extends RuntimeException {
        Custom() {
            this("made");
        }

        Custom(String message) {
            super(message);
        }
    }

    static void parkIf(boolean parks, Semaphore gate) {
        if (parks || gate.availablePermits() > 0)
            gate.acquireUninterruptibly();
    }

    static void waitAt(boolean parks, Semaphore gate) {
        parkIf(parks, gate);
    }

    static void seenFromAnotherThread() throws Throwable {
        Semaphore gate = new Semaphore(Hot.CALLS);
        Thread parked = new Thread(() -> {
            for (int i = 0; i <= Hot.CALLS; i++)
                waitAt(true, gate);
        });
        parked.start();
        while (!gate.hasQueuedThreads())
            Thread.sleep(1);
        Throwable view = new Error("another thread");
        view.setStackTrace(parked.getStackTrace());
        System.out.println(Hot.describe(view));
        gate.release();
        parked.join();
    }

    public static void main(String[] arguments) throws Throwable {
        Hot.change("trace", isUnusual -> middle(isUnusual, HotStackViews::trace));
        Hot.change("walk", isUnusual -> middle(isUnusual, HotStackViews::walk));
        Hot.change("recursion", isUnusual -> recursive(isUnusual ? 6 : 3));
        Hot.change("in a constructor", isUnusual -> new Made(isUnusual).view);
        Hot.change("an exception's constructors are left out", isUnusual -> Hot.describe(new Custom()));
        Hot.change("own thread", isUnusual -> inner(() -> Thread.currentThread().getStackTrace()[isUnusual ? 2 : 1]));
        seenFromAnotherThread();

        Method caller = HotStackCallee.class.getDeclaredMethod("caller");
        Method secret = HotStackCallee.class.getDeclaredMethod("secret");
        Hot.change("caller", isUnusual -> isUnusual ? HotStackCallee.ownCaller() : HotStackCallee.caller());
        Hot.change("caller through a handle", isUnusual -> (Class<?>) CALLER.invokeExact());
        Hot.change("caller through reflection", isUnusual -> caller.invoke(null));
        Hot.change("lookup", isUnusual -> isUnusual ? MethodHandles.lookup() : HotStackCallee.lookup());
        Hot.change("access", isUnusual -> isUnusual ? secret.invoke(null) : HotStackCallee.invoke(secret));
        Hot.change("forName", isUnusual -> Class.forName(isUnusual ? "HotStackViews$Made" : "HotStackCallee"));
    }
}

class HotStackCallee {
    static Class<?> caller() {
        return HotStackViews.WALKER.getCallerClass();
    }

    static Class<?> ownCaller() {
        return caller();
    }

    static MethodHandles.Lookup lookup() {
        return MethodHandles.lookup();
    }

    static Object invoke(Method method) throws ReflectiveOperationException {
        return method.invoke(null);
    }

    private static String secret() {
        return "secret";
    }
}
