// flags: -Xmx32m -XX:-OmitStackTraceInFastThrow
// tenure: -Xbatch
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** Library calls that are compiled for their usual arguments, and then given others. */
public class HotGuessedCalls {
    static final int MIN = Integer.MIN_VALUE, MAX = Integer.MAX_VALUE;
    static final int[] EDGES = {0, 1, 9, 10, 11, -1, MIN, MAX, MAX - 5, 40_000};
    static final String LONG = "ab".repeat(20_000);
    static final String[] TEXTS = {"0123456789", "", "01", "\u3130", "012345678\u0100", LONG, LONG + "c", null};
    static final Class<?>[] CLASSES = {Object.class, String.class, Comparable.class, int.class, void.class, int[].class,
        Object[].class, String[].class, Comparable[].class, Number.class, Integer.class, Cloneable.class, null};

    static int[] ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
    static Object[] objects = {1, "2", 3, null, 5, 6, 7, 8, 9, 10};

    /** The first case alone, until that is compiled, and then all of them. */
    static void widen(String label, int count, Hot.Step step) throws Throwable {
        for (int i = 0; i < Hot.CALLS; i++)
            step.run(-1);
        Hot.sweep(label, count, step);
    }

    static int edge(int i, int digit, int usual) {
        return i < 0 ? usual : EDGES[i / (int) Math.pow(10, digit) % 10];
    }

    static String text(int i) {
        return TEXTS[Math.max(0, i) % TEXTS.length];
    }

    static void arrays() throws Throwable {
        widen("arraycopy", 1000, i -> {
            int[] to = new int[i % 97 == 96 ? 50_000 : 10];
            int before = to[2];
            System.arraycopy(i % 89 == 88 ? null : ints, edge(i, 0, 1), to, edge(i, 1, 2), edge(i, 2, 3));
            return List.of(before, to[2], Arrays.hashCode(to));
        });
        widen("to other types", 6, i -> {
            Object[] targets = {new int[10], new float[10], new Object[10], "no array", null, new long[10]};
            System.arraycopy(ints, 1, targets[Math.max(0, i)], 0, 3);
            return Arrays.deepHashCode(targets);
        });
        widen("references", 6, i -> {
            Object[] from = i % 2 == 1 ? new String[] {"a", "b", "c"} : objects;
            Object[] to = i < 2 ? new Object[10] : i < 4 ? new String[10] : new Integer[10];
            System.arraycopy(from, 0, to, 1, 3);
            return Arrays.hashCode(to);
        });
        Object[] old = new Object[600];
        System.gc();
        widen("young into old", 600, i -> {
            System.arraycopy(new Object[] {new int[] {i}}, 0, old, Math.max(0, i), 1);
            return i == 599 ? Arrays.deepHashCode(old) : 0;
        });
        widen("copyOfRange", 100, i -> Arrays.hashCode(Arrays.copyOfRange(ints, edge(i, 0, 1), Math.min(edge(i, 1, 5), 99_999))));
        widen("copyOf", 7, i -> Arrays.hashCode(Arrays.copyOf(ints, edge(i, 0, 5))));
        widen("keeps its class", 3, i -> {
            Object[] from = i <= 0 ? objects : i == 1 ? TEXTS : null;
            return from.clone().getClass().getName() + Arrays.copyOf(from, 3).getClass().getName();
        });
        widen("reflected", 26, i -> {
            Object made = Array.newInstance(CLASSES[Math.max(0, i) % 13], i < 13 || i % 13 == 4 ? 3 : -1);
            return made.getClass().getName() + Array.getLength(i == 1 ? "" : i == 2 ? null : made);
        });
    }

    @SuppressWarnings("unchecked")
    static void strings() throws Throwable {
        widen("equals", 64, i -> text(i).equals(i == 9 ? objects : text(i / 8) == null ? null : new String(text(i / 8).toCharArray())));
        widen("substring", 800, i -> {
            String part = text(i / 100).substring(edge(i, 0, 1), edge(i, 1, 4));
            return List.of(part, part == text(i / 100), part.equals("01"));
        });
        widen("append", 64, i -> new StringBuilder(i < 0 ? 30 : i).append(text(i)).append(text(i / 8)).toString());
        widen("compareTo", 65, i -> ((Comparable<Object>) (Object) text(i)).compareTo(i == 64 ? objects : text(i / 8)));
        widen("concatenate", 80, i -> "<" + text(i) + (char) (i * 4 + 70) + ", " + edge(i / 8, 0, 3) + (byte) i + text(i + 1));
        widen("long recipe", 3, i -> "\1" + i + "\u00e9\0" + i + "\2");
        widen("numbers", 60, i -> {
            long near = i == 59 ? Long.MIN_VALUE : i == 58 ? Long.MAX_VALUE : (long) Math.pow(10, i / 3) + i % 3 - 1;
            return List.of(Long.toString(near), Integer.toString((int) -near), "" + -near,
                new StringBuilder(Math.max(0, i)).append(near).append((int) near).toString());
        });
        widen("from chars", 7, i -> new String(text(i).toCharArray()).equals(text(i)));
    }

    static void classes() throws Throwable {
        widen("isAssignableFrom", 169, i -> CLASSES[Math.max(0, i) % 13].isAssignableFrom(CLASSES[Math.max(0, i) / 13]));
        Object[] values = {"", null, 1, ints, TEXTS, objects};
        widen("isInstance", 78, i -> CLASSES[Math.max(0, i) % 13].isInstance(values[Math.max(0, i) / 13]));
        Object[] keys = {new Object(), "", 1, ints, Thread.State.NEW, List.of(), new Thread(), 2L, String.class};
        widen("hashCode", 9, i -> keys[Math.max(0, i)].hashCode() == System.identityHashCode(keys[Math.max(0, i)]));
        widen("getSuperclass", 13, i -> String.valueOf(CLASSES[i < 0 ? 1 : i].getSuperclass()));
    }

    static void comparisons() throws Throwable {
        widen("compare", 100, i -> {
            int x = edge(i, 0, 1), y = edge(i, 1, 2), order = Integer.compare(x, y);
            int wide = Long.compare(x, (long) y << i % 3 * 16), beyond = Long.compare(x, 1L << 32);
            return List.of(order, order < 0, 0 >= order, order == 1, Integer.compare(9, y) != 0, wide, wide > 0, beyond < 0);
        });
    }

    /** The cast tests for the one class that the call has seen. */
    static void casts() throws Throwable {
        Object[] values = {"text", new StringBuilder("other"), null, 1};
        for (int unusual = 0; unusual < values.length; unusual++) {
            Object other = values[unusual];
            Hot.change("cast", unusual == 1 ? isUnusual -> ((CharSequence) (isUnusual ? other : "usual")).length()
                : unusual == 2 ? isUnusual -> ((CharSequence) (isUnusual ? other : "usual")).length()
                : isUnusual -> ((CharSequence) (isUnusual ? other : "usual")).length());
        }
        Hot.change("cast that is not followed", isUnusual -> {
            CharSequence text = (CharSequence) values[isUnusual ? 1 : 0];
            return isUnusual ? text == null : text.length();
        });
    }

    /** The array is old and its elements young, so each update needs its barrier. */
    static void updates() throws Throwable {
        AtomicReferenceArray<int[]> cells = new AtomicReferenceArray<>(512);
        System.gc();
        long digest = 0;
        for (int i = 0; i < 300_000; i++) {
            int at = i * 33 % 512;
            int[] fresh = i % 11 == 0 ? null : new int[40], expected = i % 5 == 0 ? fresh : cells.get(at);
            if (fresh != null)
                fresh[0] = i;
            int[] found = i % 3 == 0 ? cells.getAndSet(at, fresh)
                : i % 3 == 1 ? cells.compareAndExchange(at, expected, fresh)
                : cells.compareAndSet(at, expected, fresh) ? expected : null;
            digest = Hot.mix(digest, found == null ? -1 : found[0]);
        }
        System.out.println("updates: " + digest);
    }

    public static void main(String[] arguments) throws Throwable {
        arrays();
        strings();
        classes();
        comparisons();
        casts();
        updates();
    }
}
