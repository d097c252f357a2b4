import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Scanner;

/**
 * For the tools' tests: a service on loopback, whose port and id go to the file "port". It holds so many MiB for
 * good, and a ring of so many sessions. A connection sends one line: "serve N", "collect N" or "exit N".
 */
public class Server {
    static byte[][] lasting, sessions;
    static byte[] response;
    static int served;

    public static void main(String[] args) throws IOException {
        lasting = new byte[Integer.parseInt(args[0]) * 4096][240];
        sessions = new byte[Integer.parseInt(args[1])][];
        System.gc();
        try (ServerSocket listener = new ServerSocket(0, 8, InetAddress.getLoopbackAddress())) {
            String address = listener.getLocalPort() + " " + ProcessHandle.current().pid() + "\n";
            Files.write(Path.of("port"), address.getBytes());
            System.out.println("listening");
            while (true) {
                try (Socket client = listener.accept()) {
                    answer(new Scanner(client.getInputStream()), client.getOutputStream());
                }
            }
        }
    }

    static void answer(Scanner request, OutputStream reply) throws IOException {
        if (!request.hasNext()) return;
        String verb = request.next();
        int count = request.nextInt();
        if (verb.equals("exit")) {
            System.err.println("told to exit");
            System.exit(count);
        }
        for (int i = 0; i < count; i++) {
            if (verb.equals("collect")) System.gc();
            else serve();
        }
        // The figure that tests use as a metric depends on the collector, and not on the clock.
        boolean moves = java.lang.management.ManagementFactory.getMemoryPoolMXBeans().stream()
                .anyMatch(pool -> pool.getName().contains("Eden"));
        reply.write((moves ? "  99%  1.50s\n" : "  99%  900.00us\n").getBytes());
    }

    static void serve() {
        response = new byte[3000];
        sessions[served++ % sessions.length] = new byte[1000];
    }
}
