// flags: -Xmx256m -Xmn64m
// smallest heap: 98m
import java.util.Arrays;

/** Buffers from 64 bytes to 1 MiB that grow by copying and are dropped at random. Argument: steps. */
public class Buffers {
    public static void main(String[] args) {
        int steps = args.length > 0 ? Integer.parseInt(args[0]) : 100_000;
        long[][] buffers = new long[1000][];
        long seed = 6, sum = 0;
        for (int i = 0; i < steps; i++) {
            seed = seed * 6364136223846793005L + 1442695040888963407L;
            int slot = (int) ((seed >>> 33) % buffers.length);
            long[] old = buffers[slot];
            boolean restarts = old == null || old.length > 70_000 || (seed >>> 60) == 0;
            long[] grown = restarts ? new long[8 + (slot & 7)] : Arrays.copyOf(old, old.length * 9 / 5);
            grown[grown.length - 1] = i;
            if (!restarts) sum += grown[old.length - 1];
            buffers[slot] = grown;
        }
        System.out.println(sum);
    }
}
