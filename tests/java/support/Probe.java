import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;

/** Prints what an action gives or throws, without the addresses that differ from run to run. */
final class Probe {
    interface Action {
        void run() throws Throwable;
    }

    interface Query {
        Object get() throws Throwable;
    }

    static void show(String label, Query query) {
        String text;
        try {
            text = describe(query.get());
        } catch (Throwable thrown) {
            text = "throws " + thrown;
            for (Throwable cause = thrown.getCause(); cause != null; cause = cause.getCause())
                text += " <- " + cause;
        }
        System.out.println(label + ": " + text.replaceAll("(\\$\\$Lambda\\$\\d+)?/0x\\p{XDigit}+|@(0x)?\\p{XDigit}{4,}", "#"));
    }

    static void run(String label, Action action) {
        show(label, () -> {
            action.run();
            return "done";
        });
    }

    /** For errors whose wording is the VM's own. */
    static void showKind(String label, Callable<?> action) {
        show(label, () -> {
            try {
                return action.call();
            } catch (LinkageError error) {
                return error.getClass();
            }
        });
    }

    static Object[] sorted(Object[] items) {
        return Arrays.stream(items).map(String::valueOf).sorted().toArray();
    }

    private static String describe(Object value) {
        if (value == null || !value.getClass().isArray())
            return String.valueOf(value);
        return IntStream.range(0, Array.getLength(value)).mapToObj(i -> describe(Array.get(value, i))).toList().toString();
    }
}
