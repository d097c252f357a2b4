import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicReference;

/** Runs code until it is compiled. The tests give Tenure -Xbatch, so that they do not outrun its compiler. */
final class Hot {
    /** Well past the counts at which a method, or a loop, is compiled. */
    static final int CALLS = 2000;
    static final int TRIPS = 30_000;

    interface Behaviour {
        Object run(boolean isUnusual) throws Throwable;
    }

    interface Step {
        Object run(int index) throws Throwable;
    }

    /**
     * Makes the usual behaviour hot, and then mixes in the unusual one until that is compiled too. Prints
     * each distinct outcome, so a single call that goes wrong adds a line.
     */
    static void change(String label, Behaviour behaviour) {
        Set<String> outcomes = new LinkedHashSet<>();
        for (int i = 0; i < 2 * CALLS; i++) {
            boolean isUnusual = i >= CALLS && i % 3 == 0;
            String outcome;
            try {
                outcome = String.valueOf(behaviour.run(isUnusual));
            } catch (Throwable thrown) {
                outcome = describe(thrown);
            }
            outcomes.add((isUnusual ? ", unusual: " : ": ").concat(outcome));
        }
        for (String outcome : outcomes)
            System.out.println(label + outcome);
    }

    /** Prints a digest of what the step gives or throws for each index, pass after pass until one ran hot. */
    static void sweep(String label, int count, Step step) {
        Set<Long> digests = new LinkedHashSet<>();
        for (int calls = 0; calls < CALLS + count; calls += count) {
            long digest = 0;
            for (int i = 0; i < count; i++) {
                Object outcome;
                try {
                    outcome = step.run(i);
                } catch (Throwable thrown) {
                    outcome = thrown.getClass().getName();
                }
                digest = mix(digest, outcome instanceof Long wide ? wide : outcome == null ? -1 : outcome.hashCode());
            }
            digests.add(digest);
        }
        System.out.println(label + ": " + digests);
    }

    static long mix(long digest, long value) {
        return (digest ^ digest >>> 29) * 0x9e3779b97f4a7c15L + value;
    }

    /** With the frames of the test's own code. Those of the JDK depend on which methods are intrinsics. */
    static String describe(Throwable thrown) {
        StringBuilder text = new StringBuilder(thrown.toString());
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (frame.getClassName().equals("Hot"))
                break;
            if (frame.getModuleName() == null && frame.getLineNumber() > 0)
                text.append(" < ").append(frame.getMethodName()).append(':').append(frame.getLineNumber());
        }
        return thrown.getCause() == null ? text.toString() : text + " from " + describe(thrown.getCause());
    }

    /** Runs the actions at once, each on its own thread, and throws what any of them threw. */
    static void together(Probe.Action... actions) throws Throwable {
        CyclicBarrier start = new CyclicBarrier(actions.length);
        AtomicReference<Throwable> failure = new AtomicReference<>();
        List<Thread> threads = new ArrayList<>();
        for (Probe.Action action : actions) {
            threads.add(new Thread(() -> {
                try {
                    start.await();
                    action.run();
                } catch (Throwable thrown) {
                    failure.set(thrown);
                }
            }));
        }
        threads.forEach(Thread::start);
        for (Thread thread : threads)
            thread.join();
        if (failure.get() != null)
            throw failure.get();
    }
}
