// flags: -Xmx32m -XX:-OmitStackTraceInFastThrow
// tenure: -Xbatch
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/** Exceptions that are frequent from the start reach the right handler, with the locals of that moment. */
public class HotCatching {
    static class Signal extends RuntimeException {
        final int code;

        Signal(int code) {
            super(null, null, true, false);
            this.code = code;
        }
    }

    static class Special extends Signal {
        Special(int code) {
            super(code);
        }
    }

    static final Signal SHARED = new Signal(-1);
    static final Object LOCK = new Object();
    static final int[] NUMBERS = {1, 2, 3};

    static int fail(int way) throws IOException {
        return switch (way % 10) {
            case 0 -> throw new Signal(way);
            case 1 -> throw new Special(way);
            case 2 -> throw SHARED;
            case 3 -> throw new IOException();
            case 4 -> NUMBERS[way];
            case 5 -> way / (way % 5);
            case 6 -> (way > 0 ? null : NUMBERS).length;
            case 7 -> (Integer) (way > 0 ? LOCK : (Object) 1);
            default -> way;
        };
    }

    static Object handlers(int i) throws IOException {
        try {
            try {
                return fail(i);
            } catch (Special special) {
                return -special.code;
            } catch (ArithmeticException | NullPointerException e) {
                return fail(i + 5);
            }
        } catch (Signal signal) {
            return signal == SHARED ? "shared" : signal.code + 1000;
        }
    }

    static Object locals(int i) {
        int progress = 1;
        long wide = i;
        double real = 0.5;
        try {
            wide *= fail(i + 8);
            progress = 2;
            real += fail(i / 3 + 8);
            progress = 3;
            wide = NUMBERS[i % 4] + progress++;
        } catch (IOException | RuntimeException e) {
            progress *= 10;
        }
        return progress + wide * 100 + real;
    }

    static synchronized int deep(int depth, int way, int[] unwound) throws IOException {
        try {
            synchronized (LOCK) {
                return depth == 0 ? fail(way) : deep(depth - 1, way, unwound) + 1;
            }
        } finally {
            unwound[0] = unwound[0] * 10 + depth;
        }
    }

    static Object unwinding(int i) {
        int[] unwound = {9};
        try {
            return deep(i % 7, i, unwound) + unwound[0];
        } catch (IOException | RuntimeException e) {
            return Thread.holdsLock(LOCK) || Thread.holdsLock(HotCatching.class) ? "still locked" : -unwound[0];
        }
    }

    @SuppressWarnings("finally")
    static Object replaced(int i) throws IOException {
        for (int attempt = 0;; attempt++) {
            try {
                return fail(i + attempt);
            } finally {
                if (attempt < i % 3)
                    continue;
                if (i % 7 == 0)
                    throw new Special(attempt);
            }
        }
    }

    static Object suppressed(int i) {
        try (AutoCloseable resource = () -> fail(i / 10 * 10 + i % 2 * 8)) {
            return fail(i % 4 == 0 ? 1 : 8);
        } catch (Exception e) {
            return e.getSuppressed().length + ((Signal) e).code * 10;
        }
    }

    static Object endedByException(int i) {
        int[] numbers = new int[i % 9];
        int index = 0;
        try {
            for (;;)
                numbers[index] = ++index;
        } catch (ArrayIndexOutOfBoundsException end) {
            return index * 1000 + Arrays.hashCode(numbers);
        }
    }

    static void eachIsNew() {
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (int i = 0; i < Hot.CALLS; i++) {
            try {
                fail(4 + i % 4);
            } catch (IOException | RuntimeException e) {
                seen.add(e);
            }
        }
        System.out.println("distinct: " + seen.size());
    }

    public static void main(String[] arguments) {
        Hot.sweep("handlers", 1000, HotCatching::handlers);
        Hot.sweep("locals", 1000, HotCatching::locals);
        Hot.sweep("unwinding", 1000, HotCatching::unwinding);
        Hot.sweep("finally", 1000, HotCatching::replaced);
        Hot.sweep("suppressed", 1000, HotCatching::suppressed);
        Hot.sweep("a loop's end", 1000, HotCatching::endedByException);
        eachIsNew();
    }
}
