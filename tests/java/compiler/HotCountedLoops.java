// flags: -Xmx32m
// tenure: -Xbatch
// modes: gen
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;

/** Loops whose checks were moved or removed still fail where they should, and nowhere else. */
public class HotCountedLoops {
    static final int LENGTH = 24, MIN = Integer.MIN_VALUE, MAX = Integer.MAX_VALUE, SHAPES = 22;

    /** From, to and offset. */
    static final int[][] EDGES = {
        {-1, 8, 0}, {0, LENGTH + 1, 0}, {0, LENGTH, 1}, {0, LENGTH, -1}, {0, LENGTH, 0}, {1, LENGTH - 1, 0},
        {0, 13, 0}, {30, 30, 0}, {MAX, MIN, 0}, {MAX - 4, MAX, 8 - MAX}, {MIN, MIN + 4, MIN + 8}, {0, 8, MAX},
    };

    interface Loops {
        void run(int shape, int[] a, int from, int to, int offset);
    }

    public static class Shapes implements Loops {
        public void run(int shape, int[] a, int from, int to, int offset) {
            switch (shape) {
                case 0 -> { for (int i = from; i < to; i++) a[i + offset]++; }
                case 1 -> { for (int i = from; i <= to; i++) a[i + offset]++; }
                case 2 -> { for (int i = to; i > from; i--) a[i + offset]++; }
                case 3 -> { for (int i = to; i >= from; i--) a[i + offset]++; }
                case 4 -> { for (int i = to; --i >= from;) a[i + offset]++; }
                case 5 -> { for (int i = from; i < to; i += 2) a[i + offset + 1]++; }
                case 6 -> { for (int i = from; to > i; i += 3) a[i + offset]++; }
                case 7 -> { for (int i = to; i > from; i -= 3) a[i + offset]++; }
                case 8 -> { for (int i = from; i < to; i++) a[LENGTH - 1 - i - offset]++; }
                case 9 -> { for (int i = from; i < to / 2; i++) a[2 * i + offset]++; }
                case 10 -> { for (int i = from; i < a.length; i++) a[i] += a[i - 1]; }
                case 11 -> { for (int i = 0; i < a.length - 1; i++) a[i] += a[i + 1 + (i == to ? offset : 0)]; }
                case 12 -> { for (int i = a.length - 1; i >= from; i--) a[i]++; }
                case 13 -> { for (int i = from; i < to; i++) a[i & 7] += 100 / (offset + 1) + a[to - 1]; }
                case 14 -> { for (int i = from; i < to; i++) if (offset == 0 || i % 8 == 0) a[0] += a[offset]; }
                case 15 -> { for (int i = from; i < to; i++) for (int j = from; j < i; j++) a[j + offset] += a[i]; }
                case 16 -> { for (int i = from; i++ < to;) a[i + offset]++; }
                case 17 -> { for (int i = from; i != to; i++) a[i + offset]++; }
                case 18 -> { for (int i = to; from != i; i--) a[i + offset]++; }
                case 19 -> { for (int i = from; i != a.length; i++) a[i]++; }
                case 20 -> { for (int i = from; i != to; i += 2) a[i + offset]++; }
                default -> { for (int i = 0; i < to; i++) a[i] += a[i + offset] > 0 ? from : 1; }
            }
        }
    }

    /** Code that has once failed is compiled with more caution, so each edge gets a class of its own. */
    static Loops freshLoops() throws Exception {
        try (InputStream in = HotCountedLoops.class.getResourceAsStream("HotCountedLoops$Shapes.class")) {
            Class<?> copy = MethodHandles.lookup().defineHiddenClass(in.readAllBytes(), true).lookupClass();
            return (Loops) copy.getConstructor().newInstance();
        }
    }

    public static void main(String[] args) throws Exception {
        for (int shape = 0; shape < SHAPES; shape++) {
            for (int[] edge : EDGES) {
                Loops loops = freshLoops();
                int[] a = new int[LENGTH];
                for (int i = 0; i < Hot.CALLS; i++)
                    loops.run(shape, a, 1, LENGTH - 3, 0);
                String outcome = "ends";
                try {
                    loops.run(shape, a, edge[0], edge[1], edge[2]);
                } catch (RuntimeException thrown) {
                    outcome = thrown.getMessage();
                }
                System.out.println(shape + " " + Arrays.toString(edge) + " " + outcome + " " + Arrays.hashCode(a));
            }
        }
    }
}
