// flags: -Xmx32m
import java.math.BigDecimal;
import java.util.Random;
import java.util.function.DoublePredicate;

/** Results of Math that its specification leaves open, but that programs compare with another way to them. */
public class ExactMath {
    static final double[] EDGES = {0, -0.0, 1, -1, 2, -2, 0.5, -0.5, 1024, -1024, 1e300, Double.MIN_VALUE,
            Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};

    static void count(String claim, DoublePredicate holds) {
        long failures = new Random(1).doubles(20_000, 0, 100).filter(holds.negate()).count();
        System.out.println(claim + " fails " + failures + " times");
    }

    /** Also beside each multiple, where a rounded quotient is one too large. */
    static long remainders(int leastExponent, int mostExponent) {
        Random random = new Random(2);
        long digest = 0;
        for (int i = 0; i < 20_000; i++) {
            double y = Math.scalb(random.nextDouble() - 0.5, random.nextInt(leastExponent, mostExponent));
            double multiple = y * (random.nextLong() >> random.nextInt(64));
            for (double x : new double[] {multiple, Math.nextUp(multiple), Math.nextDown(multiple), multiple / 0.7})
                digest = 31 * digest + Double.hashCode(x % y) + Float.hashCode((float) x % (float) y);
        }
        return digest;
    }

    public static void main(String[] args) {
        System.out.println(remainders(-20, 20) + " " + remainders(-1080, -1000) + " " + remainders(950, 1025));
        count("pow(x, 2) == x * x", x -> Math.pow(x, 2) == x * x && Math.pow(-x, 2) == x * x);
        count("pow(x, 1) == x", x -> Math.pow(x, 1) == x);
        count("pow(x, 0.5) == sqrt(x)", x -> Math.pow(x, 0.5) == Math.sqrt(x));
        for (int n = 0; n <= 308; n++) {
            double power = Math.pow(10, n), literal = BigDecimal.TEN.pow(n).doubleValue();
            System.out.println(n + " " + (power == literal) + " " + Math.log10(literal));
        }
        for (int base = -20; base <= 20; base++) {
            for (int n = 0; n <= 20; n++) {
                System.out.println(base + "^" + n + " " + Math.pow(base, n));
            }
        }
        for (double x : EDGES) {
            System.out.println(x + ": " + (float) Math.log10(x) + " " + Math.pow(x, 2) + " " + Math.pow(x, 0.5) + " "
                    + Math.pow(x, -1) + " " + Math.pow(x, 0) + " " + Math.pow(x, 1023) + " " + Math.pow(x, 1024));
        }
    }
}
