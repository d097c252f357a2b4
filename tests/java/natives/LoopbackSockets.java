// flags: -Xmx32m
import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.concurrent.*;

/** Sockets to servers of its own. A thread that is blocked in one must not hold up a collection. */
public class LoopbackSockets {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    static final ExecutorService POOL = Executors.newCachedThreadPool();

    static void echo() throws Exception {
        try (ServerSocket server = new ServerSocket(); Socket client = new Socket()) {
            server.bind(ANY_PORT);
            Future<Long> echoed = POOL.submit(() -> {
                try (Socket peer = server.accept()) {
                    return peer.getInputStream().transferTo(peer.getOutputStream());
                }
            });
            System.gc();
            client.connect(server.getLocalSocketAddress());
            for (int i = 0; i < 3; i++) {
                System.gc();
                new DataOutputStream(client.getOutputStream()).writeUTF("message " + i);
                System.out.println(new DataInputStream(client.getInputStream()).readUTF());
            }
            client.setSoTimeout(20);
            try {
                client.getInputStream().read();
            } catch (SocketTimeoutException e) {
                System.out.println(e);
            }
            client.shutdownOutput();
            System.out.println(echoed.get());
            try {
                for (client.close(); ; ) {
                    client.getOutputStream().write(0);
                }
            } catch (SocketException e) {
                System.out.println(e);
            }
        }
    }

    static void datagrams() throws IOException {
        try (DatagramChannel channel = DatagramChannel.open().bind(ANY_PORT); Selector selector = Selector.open()) {
            channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            channel.send(ByteBuffer.wrap("ping".getBytes()), channel.getLocalAddress());
            System.out.println(selector.select());
            ByteBuffer received = ByteBuffer.allocateDirect(16);
            channel.receive(received);
            System.out.println(received.flip().remaining());
        }
    }

    static void interruption() throws Exception {
        ServerSocketChannel server = ServerSocketChannel.open().bind(ANY_PORT);
        FutureTask<SocketChannel> accepting = new FutureTask<>(server::accept);
        Thread thread = new Thread(accepting);
        thread.start();
        Thread.sleep(50);
        thread.interrupt();
        try {
            accepting.get();
        } catch (ExecutionException e) {
            System.out.println(e.getCause() + " " + server.isOpen());
        }
    }

    static void brokenPipe() throws IOException {
        Pipe pipe = Pipe.open();
        pipe.source().close();
        try {
            pipe.sink().write(ByteBuffer.allocate(1));
        } catch (IOException e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) throws Exception {
        echo();
        datagrams();
        interruption();
        brokenPipe();
        POOL.shutdown();
    }
}
