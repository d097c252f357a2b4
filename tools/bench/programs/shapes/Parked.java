// flags: -Xmx512m
// short: 100 5000
// smallest heap: 72m
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;

/** A virtual thread for each connection, nearly all of them parked. Arguments: connections, messages. */
public class Parked {
    static final Semaphore IN_FLIGHT = new Semaphore(256);

    static long converse(BlockingQueue<String> inbox) throws InterruptedException {
        String[] recent = new String[3];
        long sum = 0;
        for (String message; !(message = inbox.take()).isEmpty(); IN_FLIGHT.release()) {
            for (String word : message.split(" ")) sum += word.toUpperCase().hashCode();
            recent[(int) Math.floorMod(sum, (long) recent.length)] = message;
        }
        return sum + (recent[0] != null ? recent[0].length() : 0);
    }

    /** By reflection, since the programs are compiled for JDK 17. There, only the short form has few enough threads. */
    static ExecutorService threadForEachTask() throws ReflectiveOperationException {
        if (Runtime.version().feature() < 21) return Executors.newCachedThreadPool();
        return (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    }

    public static void main(String[] args) throws Exception {
        int connections = args.length > 0 ? Integer.parseInt(args[0]) : 50_000;
        int messages = args.length > 1 ? Integer.parseInt(args[1]) : 800_000;
        ExecutorService threads = threadForEachTask();
        List<BlockingQueue<String>> inboxes = new ArrayList<>();
        List<Future<Long>> results = new ArrayList<>();
        for (int i = 0; i < connections; i++) {
            BlockingQueue<String> inbox = new LinkedBlockingQueue<>();
            inboxes.add(inbox);
            results.add(threads.submit(() -> converse(inbox)));
        }
        Random random = new Random(5);
        for (int i = 0; i < messages; i++) {
            IN_FLIGHT.acquire();
            inboxes.get(random.nextInt(connections)).add("say " + i + " to room " + random.nextInt(100));
        }
        inboxes.forEach(inbox -> inbox.add(""));
        long sum = 0;
        for (Future<Long> result : results) sum += result.get();
        threads.shutdown();
        System.out.println(sum);
    }
}
