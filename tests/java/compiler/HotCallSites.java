// flags: -Xmx32m -XX:-OmitStackTraceInFastThrow --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
// tenure: -Xbatch
import java.lang.invoke.*;
import java.util.concurrent.Callable;
import jdk.internal.org.objectweb.asm.Handle;
import jdk.internal.org.objectweb.asm.Opcodes;

/** Hot code follows a call site to its new target, also in a frame that is running. */
public class HotCallSites {
    static final MutableCallSite MUTABLE = new MutableCallSite(constant(1));
    static final MethodHandle CALL_MUTABLE = MUTABLE.dynamicInvoker();
    static final VolatileCallSite VOLATILE = new VolatileCallSite(constant(1));
    static final MethodHandle CALL_VOLATILE = VOLATILE.dynamicInvoker();
    static final MutableCallSite SYNCED = new MutableCallSite(constant(1));
    static final MethodHandle CALL_SYNCED = SYNCED.dynamicInvoker();
    static final SwitchPoint SWITCH = new SwitchPoint();
    static final MethodHandle CALL_GUARDED = SWITCH.guardWithTest(constant(1), constant(1000));
    static final MutableCallSite LINKED = new MutableCallSite(constant(1).asType(MethodType.methodType(Object.class)));
    static volatile int trips;

    static MethodHandle constant(int value) {
        return MethodHandles.constant(int.class, value);
    }

    public static CallSite bootstrap(MethodHandles.Lookup lookup, String name, MethodType type) {
        return LINKED;
    }

    static long retargetedInLoop() throws Throwable {
        long sum = 0;
        for (int i = 1; i <= 3 * Hot.TRIPS; i++) {
            sum += (int) CALL_MUTABLE.invokeExact();
            if (i % Hot.TRIPS == 0)
                MUTABLE.setTarget(constant(i));
        }
        return sum;
    }

    /** The call that retargets is itself hot, so no untaken branch leaves the compiled code first. */
    static int aroundRetargeting(MutableCallSite site, MethodHandle target) throws Throwable {
        int before = (int) CALL_MUTABLE.invokeExact();
        site.setTarget(target);
        return 10 * before + (int) CALL_MUTABLE.invokeExact();
    }

    static void retargetedByCallee() throws Throwable {
        MutableCallSite decoy = new MutableCallSite(constant(0));
        MethodHandle[] targets = {constant(1), constant(2)};
        MUTABLE.setTarget(targets[0]);
        long sum = 0;
        for (int i = 0; i < Hot.CALLS; i++)
            sum += aroundRetargeting(decoy, targets[1]);
        System.out.println("by a callee: " + sum + ", then " + aroundRetargeting(MUTABLE, targets[1]));
        Hot.sweep("on every call", Hot.CALLS, i -> aroundRetargeting(MUTABLE, targets[i & 1]));
    }

    static void stoppedByAnotherThread(String label, Probe.Action loop, Probe.Action change) throws Throwable {
        trips = 0;
        Hot.together(loop, () -> {
            while (trips < 2 * Hot.TRIPS)
                Thread.sleep(1);
            change.run();
        });
        System.out.println(label + ": the loop ended");
    }

    static void invokedynamic() throws Throwable {
        Handle bootstrap = new Handle(Opcodes.H_INVOKESTATIC, "HotCallSites", "bootstrap",
            MethodType.methodType(CallSite.class, MethodHandles.Lookup.class, String.class, MethodType.class)
                .toMethodDescriptorString(), false);
        Forge forge = new Forge().addCallable("Site",
            code -> code.visitInvokeDynamicInsn("value", "()Ljava/lang/Object;", bootstrap));
        Callable<?> site = (Callable<?>) forge.loadClass("Site").getConstructor().newInstance();
        for (int round = 0; round < 4; round++) {
            Hot.sweep("invokedynamic " + round, 1, i -> site.call());
            LINKED.setTarget(MethodHandles.constant(Object.class, "target " + round));
            System.gc();
        }
    }

    public static void main(String[] arguments) throws Throwable {
        System.out.println("in a loop: " + retargetedInLoop());
        retargetedByCallee();
        invokedynamic();
        stoppedByAnotherThread("volatile site", () -> {
            while ((int) CALL_VOLATILE.invokeExact() == 1)
                trips++;
        }, () -> VOLATILE.setTarget(constant(2)));
        stoppedByAnotherThread("syncAll", () -> {
            while ((int) CALL_SYNCED.invokeExact() == 1)
                trips++;
        }, () -> {
            SYNCED.setTarget(constant(2));
            MutableCallSite.syncAll(new MutableCallSite[] {SYNCED});
        });
        stoppedByAnotherThread("switch point", () -> {
            while ((int) CALL_GUARDED.invokeExact() == 1)
                trips++;
        }, () -> SwitchPoint.invalidateAll(new SwitchPoint[] {SWITCH}));
        Hot.sweep("after the switch", 1, i -> (int) CALL_GUARDED.invokeExact());
    }
}
