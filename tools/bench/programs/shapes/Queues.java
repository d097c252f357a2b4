// flags: -Xmx192m
// short: 200000
// smallest heap: 34m
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.LinkedList;
import java.util.PriorityQueue;
import java.util.Random;

/** Jobs wait in a linked queue, a timer heap and a ring, whose backlogs rise and fall. Argument: jobs. */
public class Queues {
    record Job(long due, int id, String owner, long[] costs) {}

    public static void main(String[] args) {
        int jobs = args.length > 0 ? Integer.parseInt(args[0]) : 8_000_000;
        LinkedList<Job> arrivals = new LinkedList<>();
        PriorityQueue<Job> timers = new PriorityQueue<>(Comparator.comparingLong(Job::due).thenComparingInt(Job::id));
        ArrayDeque<Job> finished = new ArrayDeque<>();
        Random random = new Random(1);
        long sum = 0;
        for (int now = 0; now < jobs; now++) {
            int backlog = 20_000 + Math.abs(now % 1_000_000 - 500_000) / 3;
            arrivals.add(new Job(now + random.nextInt(400_000), now, "u" + (now & 4095), new long[1 + (now & 3)]));
            while (arrivals.size() > backlog) {
                Job job = arrivals.remove();
                (job.id() % 8 == 0 ? timers : finished).add(job);
            }
            while (!timers.isEmpty() && timers.peek().due() <= now) finished.add(timers.remove());
            while (finished.size() > 30_000) {
                Job job = finished.remove();
                sum += job.id() + job.owner().length() + job.costs().length;
            }
        }
        System.out.println(sum);
    }
}
