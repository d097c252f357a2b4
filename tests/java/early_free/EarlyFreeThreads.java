// flags: -Xmx24m
// modes: span span-objects
import java.util.stream.IntStream;

/** Threads race to prove the same sites, then free their temporaries while collections mark. */
public class EarlyFreeThreads {
    static class Holder {
        final int[] contents;
        int uses;

        Holder(int[] contents) {
            this.contents = contents;
        }
    }

    static long work(int seed) {
        int[][] window = new int[256][];
        long sum = 0;
        for (int i = 0; i < 60000; i++) {
            int slot = i % window.length;
            Holder holder = new Holder(window[slot]);
            window[slot] = new int[16];
            int[] scratch = new int[i % 500 == 0 ? 30000 : 1 + i % 40];
            sum += scratch[scratch.length - 1] + holder.uses++;
            scratch[scratch.length - 1] = window[slot][0] = seed + i;
            if (holder.contents != null) sum = sum * 31 + holder.contents[0] + scratch[0];
        }
        return sum;
    }

    public static void main(String[] args) throws InterruptedException {
        long[] sums = new long[4];
        Thread[] threads = IntStream.range(0, sums.length)
                .mapToObj(i -> new Thread(() -> sums[i] = work(i)))
                .toArray(Thread[]::new);
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        for (long sum : sums) System.out.println(sum);
    }
}
