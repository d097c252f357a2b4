// flags: -Xmx256m
// args: 50000 200 400
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Usage: THREADS SLEEP_MS CONNECTIONS. Far more of them than there could be OS threads, asleep or on sockets. */
public class ManyVirtualThreads {
    static void sleepers(int count, int sleepMs) {
        List<Future<Integer>> results = new ArrayList<>();
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < count; i++) {
                int number = i;
                results.add(executor.submit(() -> {
                    Thread.sleep(sleepMs);
                    return number;
                }));
            }
        }
        System.out.println("slept: " + results.stream().mapToLong(Future::resultNow).sum());
    }

    static Void echo(Socket accepted) throws IOException {
        try (accepted) {
            for (int next; (next = accepted.getInputStream().read()) >= 0; )
                accepted.getOutputStream().write(next + 1);
        }
        return null;
    }

    /** All the connections are open at once, each with a thread that is parked in a read. */
    static void server(int count) throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1000, InetAddress.getLoopbackAddress());
             ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Socket> clients = new ArrayList<>();
            for (int i = 0; i < count; i++) {
                clients.add(new Socket(server.getInetAddress(), server.getLocalPort()));
                Socket accepted = server.accept();
                executor.submit(() -> echo(accepted));
            }
            long sum = 0;
            for (int round = 0; round < 5; round++) {
                for (Socket client : clients)
                    client.getOutputStream().write(round);
                for (Socket client : clients)
                    sum += client.getInputStream().read();
            }
            System.out.println("echoed: " + sum + ", on few threads: " + (Thread.activeCount() < 100));
            for (Socket client : clients)
                client.close();
        }
    }

    public static void main(String[] arguments) throws IOException {
        sleepers(Integer.parseInt(arguments[0]), Integer.parseInt(arguments[1]));
        server(Integer.parseInt(arguments[2]));
    }
}
