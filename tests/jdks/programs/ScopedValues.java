// flags: -Xmx32m --enable-preview --add-opens java.base/java.lang=ALL-UNNAMED
// stress: auto
// stress-modes: gen span
import java.lang.reflect.Method;

/** Bindings nest, end, stay in their thread, and survive collections and overflows of the stack. */
public class ScopedValues {
    static final ScopedValue<String> USER = ScopedValue.newInstance();
    static final ScopedValue<Integer> DEPTH = ScopedValue.newInstance();

    static void show(String label) {
        System.out.println(label + ": " + USER.orElse("nobody") + " at " + DEPTH.orElse(0));
    }

    static void inThread(Thread.Builder builder) {
        Probe.run("thread", () -> builder.start(() -> {
            show("other thread");
            ScopedValue.where(USER, "guest").run(() -> show("its own"));
        }).join());
    }

    static void descend() {
        ScopedValue.where(DEPTH, DEPTH.get() + 1).run(ScopedValues::descend);
    }

    /** The library then asks the VM to find them on the stack. */
    static void forgetBindings() throws ReflectiveOperationException {
        Method setBindings = Thread.class.getDeclaredMethod("setScopedValueBindings", Object.class);
        Method setCache = Thread.class.getDeclaredMethod("setScopedValueCache", Object[].class);
        setBindings.setAccessible(true);
        setCache.setAccessible(true);
        setBindings.invoke(null, (Object) null);
        setCache.invoke(null, (Object) null);
    }

    static void nested() {
        show("outer");
        ScopedValue.where(USER, "inner").run(() -> {
            show("inner");
            System.gc();
            show("collected");
            Probe.run("forget", ScopedValues::forgetBindings);
            show("found again");
        });
        show("outer again");
        inThread(Thread.ofPlatform());
        inThread(Thread.ofVirtual());
        for (int round = 0; round < 3; round++) {
            try {
                descend();
            } catch (StackOverflowError expected) {
                show("overflowed");
            }
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        Probe.show("unbound", USER::isBound);
        Runnable bound = () -> ScopedValue.where(USER, "root").where(DEPTH, 1).run(ScopedValues::nested);
        Thread.ofPlatform().stackSize(200_000).start(bound).join();
        Probe.run("forget", ScopedValues::forgetBindings);
        show("afterwards");
    }
}
