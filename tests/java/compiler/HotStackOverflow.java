// flags: -Xmx32m -XX:-OmitStackTraceInFastThrow -Xss512k
// tenure: -Xbatch
import java.util.function.IntUnaryOperator;

/** Hot recursion overflows the stack, unwinds whole, releases its locks, and can do so again. */
public class HotStackOverflow {
    static final Object LOCK = new Object();
    static final IntUnaryOperator LAMBDA = depth -> depth == 0 ? 0 : HotStackOverflow.LAMBDA.applyAsInt(depth - 1) + 1;
    static int entered;
    static int left;

    record Pair(int first, long second) {}

    static int plain(int depth) {
        return depth == 0 ? 0 : plain(depth - 1) + 1;
    }

    static int even(int depth) {
        return depth == 0 ? 0 : odd(depth - 1) + 1;
    }

    static int odd(int depth) {
        return depth == 0 ? 0 : even(depth - 1) + 1;
    }

    static int wide(int depth, long a, double b, long c, double d, long e, float f, long g, long h, Object i) {
        return depth == 0 ? 0 : wide(depth - 1, c, d, e, b, g, f, h, a, i) + (int) (a + b + c + d + e + f + g + h);
    }

    static synchronized int locking(int depth) {
        synchronized (LOCK) {
            return depth == 0 ? 0 : locking(depth - 1) + 1;
        }
    }

    static int counting(int depth) {
        entered++;
        try {
            return depth == 0 ? 0 : counting(depth - 1) + 1;
        } finally {
            left++;
        }
    }

    /** The handler first runs with hardly any stack left, and needs an object that was never allocated. */
    static int catching(int depth) {
        Pair pair = new Pair(depth, -depth);
        try {
            return depth == 0 ? 0 : catching(depth - 1);
        } catch (StackOverflowError overflow) {
            return pair.first == depth && pair.second == -depth ? -1 : -2;
        }
    }

    static void overflow(String label, IntUnaryOperator recursion) {
        for (int round = 0; round < 3; round++) {
            int sum = 0;
            for (int i = 0; i < Hot.CALLS; i++)
                sum += recursion.applyAsInt(i % 8);
            String outcome;
            try {
                outcome = "gives " + recursion.applyAsInt(Integer.MAX_VALUE);
            } catch (StackOverflowError overflow) {
                outcome = "overflows, with frames: " + overflow.getStackTrace().length;
            }
            boolean holdsLocks = Thread.holdsLock(LOCK) || Thread.holdsLock(HotStackOverflow.class);
            System.out.println(label + ": " + sum + ", " + outcome + ", locked " + holdsLocks + ", open " + (entered - left));
        }
    }

    static void all() {
        overflow("plain", HotStackOverflow::plain);
        overflow("mutual", HotStackOverflow::even);
        overflow("wide", depth -> wide(depth, 1, 2, 3, 4, 5, 6, 7, 8, LOCK));
        overflow("lambda", LAMBDA);
        overflow("locks", HotStackOverflow::locking);
        overflow("finally", HotStackOverflow::counting);
        overflow("caught at the bottom", HotStackOverflow::catching);
    }

    public static void main(String[] arguments) throws Throwable {
        all();
        Hot.together(HotStackOverflow::all);
    }
}
