import java.util.Arrays;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;

/**
 * Makes requests at a fixed rate, and prints the percentiles of their latency on standard error.
 * Each is timed from when it was due, so one that holds up those behind it is charged for them too.
 */
final class OpenLoop {
    static final int CLIENTS = 4;

    /** Has a thread of its own, and shares no data that changes, so that the sum of its answers is fixed. */
    interface Client {
        long request() throws Exception;
    }

    interface ClientFactory {
        Client create(int index) throws Exception;
    }

    private final int rushed, settling, timed; // requests of each client
    private final long intervalNanos;
    private final long[] latencies;
    private long startNanos;
    private final CyclicBarrier start = new CyclicBarrier(CLIENTS, () -> startNanos = System.nanoTime());

    /**
     * Two warm-ups come first: `rushed` requests as fast as they will go, for the compiler, and then a quarter as many
     * as are `timed` at the real rate, for the collector's pacing.
     */
    OpenLoop(int requestsPerSecond, int rushed, int timed) {
        this.rushed = rushed / CLIENTS;
        this.timed = timed / CLIENTS;
        settling = this.timed / 4;
        intervalNanos = TimeUnit.SECONDS.toNanos(CLIENTS) / requestsPerSecond;
        latencies = new long[this.timed * CLIENTS];
    }

    /** The warm-ups run the same code, so that none is compiled anew once timing has begun. */
    private long send(Client client, int index, int count, long intervalNanos) throws Exception {
        start.await();
        long sum = 0, dueNanos = startNanos + index * intervalNanos / CLIENTS;
        for (int i = 0; i < count; i++, dueNanos += intervalNanos) sum += sendOne(client, dueNanos, index * timed + i % timed);
        return sum;
    }

    private long sendOne(Client client, long dueNanos, int slot) throws Exception {
        for (long early; (early = dueNanos - System.nanoTime()) > 0; ) LockSupport.parkNanos(early);
        long answer = client.request();
        latencies[slot] = System.nanoTime() - dueNanos; // the timed requests come last, and overwrite the others
        return answer;
    }

    /** Returns the sum of all answers. */
    long run(ClientFactory factory) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
        var sums = new ExecutorCompletionService<Long>(threads);
        long sum = 0;
        try {
            for (int i = 0; i < CLIENTS; i++) {
                int index = i;
                Client client = factory.create(index);
                sums.submit(() -> send(client, index, rushed, 0) + send(client, index, settling + timed, intervalNanos));
            }
            for (int i = 0; i < CLIENTS; i++) sum += sums.take().get();
        } finally {
            threads.shutdownNow();
        }
        Arrays.sort(latencies);
        report("p50_ns=", 0.5);
        report("p99_ns=", 0.99);
        report("p999_ns=", 0.999);
        report("max_ns=", 1);
        return sum;
    }

    private void report(String label, double share) {
        Warm.report(label, latencies[(int) Math.ceil(share * latencies.length) - 1]);
    }
}
