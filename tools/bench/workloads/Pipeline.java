// flags: -Xmx256m -Xmn64m
// smallest heap: 34m
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** Two producers hand batches to a consumer that keeps the latest order of each account. Argument: batches. */
public class Pipeline {
    record Order(int account, long amount, int[] lines) {}

    static void produce(BlockingQueue<List<Order>> queue, long seed, int batches) {
        for (int i = 0; i < batches; i++) {
            List<Order> batch = new ArrayList<>(500);
            for (int k = 0; k < 500; k++) {
                seed = seed * 6364136223846793005L + 1442695040888963407L;
                batch.add(new Order((int) (seed >>> 46), seed >>> 54, new int[(int) (seed >>> 40 & 31)]));
            }
            try {
                queue.put(batch);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        int batches = args.length > 0 ? Integer.parseInt(args[0]) : 5000;
        BlockingQueue<List<Order>> queue = new ArrayBlockingQueue<>(64);
        for (long seed : new long[] {1, 2}) new Thread(() -> produce(queue, seed, batches)).start();
        Order[] latest = new Order[1 << 18];
        long sum = 0;
        for (int i = 0; i < 2 * batches; i++) {
            for (Order order : queue.take()) {
                latest[order.account()] = order;
                sum += order.amount() + order.lines().length;
            }
        }
        System.out.println(sum);
    }
}
