// flags: -Xmx32m -XX:-OmitStackTraceInFastThrow
// tenure: -Xbatch
import java.util.List;
import java.util.Objects;

/** Exceptions that the VM throws have the same message and line in hot code, the first time and every time. */
public class HotFaultMessages {
    static class Link {
        Link next;
        int number;
        long wide;
        volatile Object shared;
        int[] numbers = {1, 2, 3};

        Link next() {
            return next;
        }

        int unused() {
            return 7;
        }

        private int hidden() {
            return 8;
        }
    }

    static final Link FULL = new Link();
    static final Link EMPTY = new Link();
    static final RuntimeException THROWN = new IllegalStateException();

    static Link link(boolean isEmpty) {
        return isEmpty ? EMPTY : FULL;
    }

    static <T> T nullIf(boolean isNull, T value) {
        return isNull ? null : value;
    }

    static int locked(Object lock) {
        synchronized (lock) {
            return 1;
        }
    }

    static int caught(RuntimeException exception) {
        try {
            throw exception;
        } catch (IllegalStateException expected) {
            return 1;
        }
    }

    static int sum(int[] numbers, int from, int to) {
        int sum = 0;
        for (int i = from; i < to; i++)
            sum += numbers[i];
        return sum;
    }

    static void nulls() {
        Hot.change("read", fails -> link(fails).next.number);
        Hot.change("write", fails -> link(fails).next.wide = 5);
        Hot.change("volatile", fails -> link(fails).next.shared = "");
        Hot.change("call", fails -> link(fails).next().next().number);
        Hot.change("call that ignores this", fails -> link(fails).next.unused());
        Hot.change("private call", fails -> link(fails).next.hidden());
        Hot.change("interface call", fails -> nullIf(fails, List.of()).size());
        Hot.change("intrinsic", fails -> nullIf(fails, "").getClass());
        Hot.change("length", fails -> link(fails).numbers.length);
        Hot.change("element", fails -> link(fails).numbers[1]);
        Hot.change("null before bounds", fails -> link(fails).numbers[fails ? 9 : 0] = 1);
        Hot.change("loop", fails -> sum(link(fails).numbers, 0, 3));
        Hot.change("loop of no trips", fails -> sum(link(fails).numbers, 0, fails ? 0 : 3));
        Hot.change("unboxing", fails -> nullIf(fails, Integer.valueOf(3)) + 1);
        Hot.change("lock", fails -> locked(link(fails).next));
        Hot.change("throw", fails -> caught(nullIf(fails, THROWN)));
        Hot.change("explicit", fails -> Objects.requireNonNull(link(fails).next).number);
    }

    static void others() {
        Object[] strings = new String[1];
        Object[][] rows = new Integer[1][];
        Hot.change("above", fails -> FULL.numbers[fails ? 3 : 2]);
        Hot.change("below", fails -> (new byte[4])[fails ? Integer.MIN_VALUE : 0] = 1);
        Hot.change("loop past the end", fails -> sum(FULL.numbers, 0, fails ? 100 : 3));
        Hot.change("loop before the start", fails -> sum(FULL.numbers, fails ? -2 : 0, 3));
        Hot.change("int division", fails -> 7 / (fails ? 0 : 2));
        Hot.change("long remainder", fails -> 7L % (fails ? 0 : 2));
        Hot.change("overflow", fails -> Math.addExact(Integer.MAX_VALUE, fails ? 1 : 0));
        Hot.change("cast", fails -> (String) (fails ? (Object) FULL : "text"));
        Hot.change("cast to an interface", fails -> (Comparable<?>) (fails ? (Object) new int[0] : "text"));
        Hot.change("Class.cast", fails -> String.class.cast(fails ? (Object) 1 : "text"));
        Hot.change("store", fails -> strings[0] = fails ? (Object) 1 : "text");
        Hot.change("bounds before store", fails -> strings[fails ? 1 : 0] = fails ? (Object) 1 : "text");
        Hot.change("store of an array", fails -> (rows[0] = fails ? new Number[0] : new Integer[0]).length);
        Hot.change("size", fails -> new long[fails ? -3 : 3].length);
        Hot.change("inner size", fails -> new long[fails ? 0 : 1][fails ? -3 : 3].length);
        Hot.change("charAt", fails -> "text".charAt(fails ? 4 : 3));
        Hot.change("arraycopy", fails -> {
            System.arraycopy(FULL.numbers, fails ? 2 : 0, new int[3], 0, 2);
            return "copied";
        });
    }

    public static void main(String[] arguments) {
        FULL.next = FULL;
        EMPTY.numbers = null;
        nulls();
        others();
    }
}
