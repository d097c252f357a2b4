// flags: -Xmx32m
import java.util.Arrays;

/** System.arraycopy between every pair of kinds of array, in and out of range. */
public class ArrayCopies {
    static Object[] samples() {
        return new Object[] {null, "not an array", new int[] {1, 2, 3, 4}, new long[] {5, 6, 7}, new boolean[2],
                new String[] {"a", null, "c", "d"}, new Object[] {"x", "y", 3, "z"}, new Integer[] {null, 8, 9},
                new int[][] {{1}, {2}, {3}}};
    }

    public static void main(String[] args) {
        int[][] ranges = {{0, 0, 0}, {0, 1, 2}, {1, 0, 2}, {0, 0, 4}, {-1, 0, 1}, {0, -1, 1}, {0, 0, -1}, {5, 0, 0},
                {1, 1, Integer.MAX_VALUE}, {0, 3, 2}};
        for (int from = 0; from < samples().length; from++) {
            for (int to = 0; to < samples().length; to++) {
                for (int[] range : ranges) {
                    Object[] arrays = samples();
                    try {
                        System.arraycopy(arrays[from], range[0], arrays[to], range[1], range[2]);
                    } catch (RuntimeException e) {
                        System.out.print(e + " ");
                    }
                    System.out.println(Arrays.deepToString(new Object[] {arrays[to]}));
                }
            }
        }
    }
}
