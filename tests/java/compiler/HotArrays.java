// flags: -Xmx32m -XX:-OmitStackTraceInFastThrow
// tenure: -Xbatch
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;

/** Bulk array operations in hot code: every small length and offset, overlaps, and arguments that are refused. */
public class HotArrays {
    static final int SIZE = 72;
    static final int CASES = 1500;
    static final byte[] BYTES = new byte[SIZE];
    static final char[] CHARS = new char[SIZE];
    static final int[] INTS = new int[SIZE];
    static final long[] LONGS = new long[SIZE];
    static final double[] DOUBLES = new double[SIZE];
    static final Object[] OBJECTS = new Object[SIZE];

    static int from(int i) {
        return i % 97 == 96 ? -1 : i % 5;
    }

    static int to(int i) {
        return i % 89 == 88 ? Integer.MAX_VALUE : i % 7;
    }

    static int length(int i) {
        return i % 71 - 1;
    }

    static void overlappingCopies() {
        Hot.sweep("copy bytes", CASES, i -> {
            byte[] array = BYTES.clone();
            System.arraycopy(array, from(i), array, to(i), length(i));
            return Arrays.hashCode(array);
        });
        Hot.sweep("copy chars", CASES, i -> {
            char[] array = CHARS.clone();
            System.arraycopy(array, from(i), array, to(i), length(i));
            return Arrays.hashCode(array);
        });
        Hot.sweep("copy ints", CASES, i -> {
            int[] array = INTS.clone();
            int before = array[3];
            System.arraycopy(array, from(i), array, to(i), length(i));
            return List.of(before, array[3], Arrays.hashCode(array));
        });
        Hot.sweep("copy longs", CASES, i -> {
            long[] array = LONGS.clone();
            System.arraycopy(array, from(i), array, to(i), length(i));
            return Arrays.hashCode(array);
        });
        Hot.sweep("copy objects", CASES, i -> {
            Object[] array = OBJECTS.clone();
            System.arraycopy(array, from(i), array, to(i), length(i));
            return Arrays.hashCode(array);
        });
    }

    static void checkedCopies() {
        Object[] kinds = {BYTES, new boolean[SIZE], INTS, new float[SIZE], OBJECTS, new String[SIZE], "no array", null};
        Hot.sweep("between types", 128, i -> {
            Object target = kinds[i % 8] instanceof String || i % 8 == 7 ? kinds[i % 8]
                : Array.newInstance(kinds[i % 8].getClass().getComponentType(), 4);
            System.arraycopy(kinds[i / 8 % 8], 1, target, 0, i / 64 * 4);
            return Array.get(target, 3);
        });
        Hot.sweep("stops at the wrong element", CASES, i -> {
            String[] strings = new String[SIZE];
            try {
                System.arraycopy(OBJECTS, from(i), strings, to(i), length(i));
            } catch (ArrayStoreException refused) {
                strings[0] = "refused";
            }
            return Arrays.hashCode(strings);
        });
        Hot.sweep("copyOf", CASES, i -> List.of(Arrays.hashCode(Arrays.copyOf(BYTES, 2 * length(i))),
            Arrays.hashCode(Arrays.copyOfRange(LONGS, from(i) * 20, 2 * length(i)))));
        Hot.sweep("copyOf objects", CASES, i -> {
            Object[] copy = Arrays.copyOf(OBJECTS, 2 * length(i), i % 3 == 0 ? String[].class : Object[].class);
            return List.of(copy.getClass().getName(), Arrays.hashCode(copy.clone()));
        });
    }

    static void fills() {
        Hot.sweep("fill", CASES, i -> {
            byte[] bytes = new byte[SIZE];
            char[] chars = new char[SIZE];
            int[] ints = new int[SIZE];
            double[] doubles = new double[SIZE];
            Arrays.fill(bytes, from(i), length(i), (byte) -i);
            Arrays.fill(chars, from(i), length(i), (char) -i);
            Arrays.fill(ints, from(i), length(i), -i);
            Arrays.fill(doubles, from(i), length(i), -0.0);
            return List.of(Arrays.hashCode(bytes), Arrays.hashCode(chars), Arrays.hashCode(ints), Arrays.hashCode(doubles));
        });
        Hot.sweep("fill objects", CASES, i -> {
            Object[] array = i % 20 == 19 ? new Integer[SIZE] : new String[SIZE];
            Arrays.fill(array, from(i), length(i), "text");
            return Arrays.hashCode(array);
        });
        Hot.sweep("new arrays are zero", CASES, i -> {
            byte[] bytes = new byte[length(i)];
            int hash = Arrays.hashCode(bytes);
            Arrays.fill(bytes, (byte) -1);
            return hash;
        });
    }

    static void comparisons() {
        Hot.sweep("compare bytes", CASES, i -> {
            byte[] left = Arrays.copyOf(BYTES, length(i) + 1);
            byte[] right = Arrays.copyOf(BYTES, length(i) + 1 + i % 11 / 10);
            if (i % 73 < right.length)
                right[i % 73] ^= 0x80;
            return List.of(Arrays.equals(left, right), Arrays.mismatch(left, right), Arrays.compare(left, right),
                Arrays.compareUnsigned(left, right), Arrays.equals(left, null));
        });
        Hot.sweep("compare ranges", CASES, i -> {
            char[] chars = CHARS.clone();
            long[] longs = LONGS.clone();
            chars[i % 67] ^= 0x100;
            longs[i % 67] ^= Long.MIN_VALUE;
            int end = length(i);
            return List.of(Arrays.equals(CHARS, chars), Arrays.mismatch(CHARS, from(i), end, chars, from(i), end),
                Arrays.compare(LONGS, from(i), end, longs, from(i), end));
        });
        Hot.sweep("compare doubles", CASES, i -> {
            double[] doubles = DOUBLES.clone();
            doubles[i % SIZE] = i % 5 < 2 ? Double.longBitsToDouble(-1L) : -doubles[i % SIZE];
            return List.of(Arrays.equals(DOUBLES, doubles), Arrays.compare(DOUBLES, doubles));
        });
    }

    static void matrices() {
        Hot.sweep("few rows", CASES, i -> {
            int[][] numbers = new int[3][length(i)];
            String[][][] deep = new String[8][i % 3][];
            double[][] unshared = new double[2][2];
            unshared[i & 1][1] = i;
            numbers[i % 3][0] = i;
            return List.of(Arrays.deepToString(numbers), Arrays.deepToString(deep), deep[7].getClass().getName(),
                deep[0] == deep[1], unshared[0][1] - unshared[1][0]);
        });
        Hot.change("no rows", unusual -> new long[0][unusual ? -1 : 1].length);
        Hot.change("negative rows", unusual -> (new byte[1][unusual ? -2 : 2])[0].length);
    }

    public static void main(String[] arguments) {
        for (int i = 0; i < SIZE; i++) {
            LONGS[i] = (i + 1) * 0x9e3779b97f4a7c15L;
            INTS[i] = (int) LONGS[i];
            CHARS[i] = (char) LONGS[i];
            BYTES[i] = (byte) LONGS[i];
            DOUBLES[i] = i % 3 == 0 ? Double.NaN : i % 3 - 1;
            OBJECTS[i] = i == 40 ? (Object) i : i % 9 == 0 ? null : "element " + i;
        }
        overlappingCopies();
        checkedCopies();
        fills();
        comparisons();
        matrices();
    }
}
