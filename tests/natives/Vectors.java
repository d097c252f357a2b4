import java.util.Arrays;
import jdk.incubator.vector.*;

/** Prints nothing that depends on the preferred width. It is apart from the suite, which is compiled without the module. */
public class Vectors {
    static int sumOfOddSquares(VectorSpecies<Integer> species, int[] values) {
        IntVector sum = IntVector.zero(species);
        for (int i = 0; i < values.length; i += species.length()) {
            IntVector next = IntVector.fromArray(species, values, i, species.indexInRange(i, values.length));
            sum = sum.add(next.mul(next), next.and(1).eq(1));
        }
        return sum.reduceLanes(VectorOperators.ADD);
    }

    public static void main(String[] args) {
        int[] values = new int[10_007];
        Arrays.setAll(values, i -> i * 7919 % 1013);
        System.out.println(sumOfOddSquares(IntVector.SPECIES_PREFERRED, values));
        System.out.println(sumOfOddSquares(IntVector.SPECIES_512, values));

        FloatVector ramp = FloatVector.zero(FloatVector.SPECIES_256).addIndex(1);
        System.out.println(ramp.fma(ramp, ramp).sqrt().rearrange(VectorShuffle.fromOp(FloatVector.SPECIES_256, i -> 7 - i)));
        System.out.println(ramp.pow(2).add(0.5f).convert(VectorOperators.F2I, 0));
        System.out.println(ramp.reinterpretAsBytes().lt((byte) 0).toLong());
    }
}
