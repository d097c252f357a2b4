// flags: -Xmx32m
// releases: 25
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntUnaryOperator;

/** Sorts ints and floats of many lengths and patterns, in ranges whose surroundings must stay as they were. */
public class Sorting {
    static final float[] ODD = {Float.NaN, -0f, 0f, Float.NEGATIVE_INFINITY, Float.POSITIVE_INFINITY, Float.MIN_VALUE};

    static long sorted(int length, IntUnaryOperator pattern) {
        int[] ints = new int[length + 8];
        float[] floats = new float[ints.length];
        for (int i = 0; i < ints.length; i++) {
            ints[i] = pattern.applyAsInt(i);
            floats[i] = i % 11 == 0 ? ODD[i / 11 % ODD.length] : ints[i] / 3f;
        }
        Arrays.sort(ints, 3, 3 + length);
        Arrays.sort(floats, 5, 5 + length);
        return 31L * Arrays.hashCode(ints) + Arrays.hashCode(floats);
    }

    public static void main(String[] arguments) {
        Random random = new Random(7);
        IntUnaryOperator[] patterns = {i -> random.nextInt(), i -> random.nextInt(3), i -> -i, i -> i % 37 * (i & 5),
            i -> random.nextBoolean() ? Integer.MAX_VALUE : Integer.MIN_VALUE + random.nextInt(50)};
        for (IntUnaryOperator pattern : patterns) {
            long sum = 0;
            for (int length = 0; length < 300; length++)
                sum = 3 * sum + sorted(length, pattern);
            System.out.println(sum + " " + sorted(5000, pattern) + " " + sorted(300_000, pattern));
        }
    }
}
