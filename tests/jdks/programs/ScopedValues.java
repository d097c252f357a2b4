// flags: -Xmx32m --enable-preview
// stress: auto
// stress-modes: gen span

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

    /** Counts the levels at which a binding is wrong after an overflow, which may strike as one is undone. */
    static int descendCatching(int depth) {
        int[] wrong = {0};
        try {
            ScopedValue.where(DEPTH, depth + 1).run(() -> wrong[0] = descendCatching(depth + 1));
        } catch (StackOverflowError expected) {
            // The check below may overflow too, and then the level above makes it.
        }
        return wrong[0] + (DEPTH.get() == depth ? 0 : 1);
    }

    static void nested() {
        show("outer");
        ScopedValue.where(USER, "inner").run(() -> {
            show("inner");
            System.gc();
            show("collected");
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
            System.out.println("wrong bindings: " + descendCatching(1));
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        Probe.show("unbound", USER::isBound);
        Runnable bound = () -> ScopedValue.where(USER, "root").where(DEPTH, 1).run(ScopedValues::nested);
        Thread.ofPlatform().stackSize(200_000).start(bound).join();
        show("afterwards");
    }
}
