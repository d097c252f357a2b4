// flags: -Xmx256m
// short: 20 2000
// smallest heap: 52m
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Many threads, each with a working set of its own, that post to a shared board. Arguments: threads, steps. */
public class Crowd {
    record Note(int author, int[] words, Note reply) {}

    static final ConcurrentHashMap<Integer, Note> BOARD = new ConcurrentHashMap<>();

    static long work(int author, int steps, CyclicBarrier start) throws Exception {
        start.await();
        SplittableRandom random = new SplittableRandom(author);
        Note[] drafts = new Note[1000];
        long sum = 0;
        for (int i = 0; i < steps; i++) {
            Note note = new Note(author, new int[random.nextInt(24)], new Note(i, new int[2], null));
            int slot = random.nextInt(20 * drafts.length);
            if (slot < drafts.length) {
                sum += drafts[slot] != null ? drafts[slot].words().length + drafts[slot].reply().author() : 0;
                drafts[slot] = note;
            } else if (slot % 64 == 0) {
                BOARD.put(random.nextInt(50_000), note);
            }
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        int threads = args.length > 0 ? Integer.parseInt(args[0]) : 300;
        int steps = args.length > 1 ? Integer.parseInt(args[1]) : 150_000;
        var pool = Executors.newFixedThreadPool(threads);
        CyclicBarrier start = new CyclicBarrier(threads);
        List<Future<Long>> results = new ArrayList<>();
        for (int i = 0; i < threads; i++) {
            int author = i;
            results.add(pool.submit(() -> work(author, steps, start)));
        }
        long sum = 0;
        for (Future<Long> result : results) sum += result.get();
        pool.shutdown();
        System.out.println(sum + " " + BOARD.size());
    }
}
