// flags: -Xmx32m
// stress: 22
import java.lang.StackWalker.Option;
import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.*;

/** Stack traces, StackWalker and callers. */
public class StackViews {
    static class Custom extends RuntimeException {
        Custom() { this("made"); }
        Custom(String message) { super(message); }
        @Override public Throwable fillInStackTrace() { return super.fillInStackTrace(); }
    }

    static Object down(int depth, Callable<Object> action) throws Exception {
        return depth == 0 ? action.call() : down(depth - 1, action);
    }

    public static Object walk(Set<Option> options) {
        return StackWalker.getInstance(options).walk(frames -> frames.map(f -> f + "@" + f.getByteCodeIndex() + f.isNativeMethod()).toList());
    }

    public static Class<?> caller() {
        return StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE).getCallerClass();
    }

    public static void main(String[] arguments) throws Exception {
        Probe.show("constructors left out", () -> new Custom().getStackTrace());
        Probe.show("through the JDK", () -> Optional.of(1).map(x -> new Error().getStackTrace()).get());
        Probe.show("deepest", () -> down(2000, () -> new Error().getStackTrace().length));
        Probe.show("own thread", () -> Thread.currentThread().getStackTrace());
        Probe.show("in toString", () -> "" + new Object() {
            @Override public String toString() { return new Error().getStackTrace()[0].toString(); }
        } + 1);

        for (Set<Option> options : List.of(Set.<Option>of(), Set.of(Option.SHOW_REFLECT_FRAMES)))
            Probe.show("walk " + options, () -> StackViews.class.getMethod("walk", Set.class).invoke(null, options));
        Probe.show("hidden frames", () -> walk(Set.of(Option.SHOW_HIDDEN_FRAMES)).toString().contains("$$Lambda$"));
        Probe.show("batches", () -> down(700, () -> StackWalker.getInstance().walk(frames -> frames.count())));
        Probe.show("types", () -> StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE).walk(
            frames -> frames.map(f -> f.getDeclaringClass() + f.getDescriptor() + f.getMethodType()).toList()));

        MethodHandle caller = MethodHandles.lookup().findStatic(StackViews.class, "caller", MethodType.methodType(Class.class));
        Probe.show("caller by reference", StackViews::caller);
        Probe.show("caller by handle", () -> caller.invoke());
        Probe.show("lookup by reflection", () -> {
            Set<Object> seen = new HashSet<>();
            for (int i = 0; i < 40; i++)
                seen.add(MethodHandles.class.getMethod("lookup").invoke(null).toString());
            return seen;
        });
        Probe.show("forName by handle", () -> MethodHandles.lookup()
            .findStatic(Class.class, "forName", MethodType.methodType(Class.class, String.class)).invoke("Probe"));

        Semaphore gate = new Semaphore(0);
        Thread waiter = new Thread() {
            @Override public void run() { gate.acquireUninterruptibly(); }
        };
        Probe.show("unstarted", waiter::getStackTrace);
        waiter.start();
        while (waiter.getState() != Thread.State.WAITING)
            Thread.sleep(1);
        Probe.show("other thread", waiter::getStackTrace);
        Probe.show("all threads", () -> Thread.getAllStackTraces().get(waiter).length);
        gate.release();
        waiter.join();
        Probe.show("ended", waiter::getStackTrace);
    }
}
