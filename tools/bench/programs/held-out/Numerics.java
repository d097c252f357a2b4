// flags: -Xmx128m
// jars: commons-math3.jar (libcommons-math3-java)
// short: 1
// smallest heap: 2m
import java.util.*;
import org.apache.commons.math3.fitting.*;
import org.apache.commons.math3.fraction.BigFraction;
import org.apache.commons.math3.linear.*;
import org.apache.commons.math3.ml.clustering.*;
import org.apache.commons.math3.ml.distance.EuclideanDistance;
import org.apache.commons.math3.ode.FirstOrderDifferentialEquations;
import org.apache.commons.math3.ode.nonstiff.DormandPrince853Integrator;
import org.apache.commons.math3.random.*;

/** Matrices, differential equations, curve fitting, clustering and exact fractions. Held out: tune nothing to it. */
public class Numerics {
    static final RandomGenerator random = new Well19937c(1);

    static double largestSingularValue() {
        RealMatrix matrix = new Array2DRowRealMatrix(30, 30);
        for (int row = 0; row < 30; row++)
            for (int column = 0; column < 30; column++) matrix.setEntry(row, column, random.nextDouble());
        return new SingularValueDecomposition(matrix.multiply(matrix.transpose())).getNorm();
    }

    static double predatorsAndPrey() {
        var equations = new FirstOrderDifferentialEquations() {
            public int getDimension() { return 2; }

            public void computeDerivatives(double time, double[] state, double[] change) {
                change[0] = state[0] * (1.5 - state[1]);
                change[1] = state[1] * (state[0] - 3);
            }
        };
        double[] state = {1 + random.nextDouble(), 1};
        new DormandPrince853Integrator(1e-8, 1, 1e-9, 1e-9).integrate(equations, 0, state, 50, state);
        return state[0];
    }

    static double fittedSlope() {
        var points = new WeightedObservedPoints();
        for (double x = -2; x < 2; x += 0.02) points.add(x, x * x * x + 4 * x + random.nextDouble());
        return PolynomialCurveFitter.create(4).fit(points.toList())[1];
    }

    static int largestCluster() {
        List<DoublePoint> points = new ArrayList<>();
        for (int i = 0; i < 400; i++) points.add(new DoublePoint(new double[] {random.nextDouble(), random.nextDouble()}));
        var clusterer = new KMeansPlusPlusClusterer<DoublePoint>(6, 20, new EuclideanDistance(), random);
        return clusterer.cluster(points).stream().mapToInt(cluster -> cluster.getPoints().size()).max().orElseThrow();
    }

    static double sumOfFractions() {
        BigFraction sum = BigFraction.ZERO;
        for (int i = 1; i <= 60; i++) sum = sum.add(new BigFraction(random.nextInt(9), i));
        return sum.doubleValue();
    }

    public static void main(String[] args) {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 1500;
        double sum = 0;
        Warm warm = new Warm(rounds);
        for (int i = 0; warm.continues(i); i++)
            sum += largestSingularValue() + predatorsAndPrey() + fittedSlope() + largestCluster() + sumOfFractions();
        System.out.println(Math.round(sum * 1000));
    }
}
