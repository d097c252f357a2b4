// flags: -Xmx64m
// stress: auto
// stress-modes: gen span
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** What a program can see of virtual threads, short of how many there may be. */
public class VirtualThreads {
    static List<String> own(Stream<StackTraceElement> frames) {
        return frames.filter(frame -> frame.getClassName().equals("VirtualThreads"))
            .map(StackTraceElement::getMethodName).filter(name -> !name.startsWith("lambda")).toList();
    }

    static void tasks() throws Exception {
        List<Future<Integer>> results = new ArrayList<>();
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 200; i++) {
                int number = i;
                results.add(executor.submit(() -> {
                    Thread.sleep(Duration.ofMillis(5));
                    Thread.yield();
                    return number;
                }));
            }
        }
        System.out.println(results.stream().mapToInt(Future::resultNow).sum());
    }

    static void awaitRelease(CountDownLatch release) {
        Thread self = Thread.currentThread();
        System.out.println(List.of(self.isVirtual(), self.isDaemon(), self.getName(), self.getThreadGroup().getName()));
        List<String> walked = StackWalker.getInstance().walk(frames -> own(frames.map(f -> f.toStackTraceElement())));
        System.out.println(walked);
        Probe.run("await", () -> {
            inside.countDown();
            release.await();
        });
    }

    static final CountDownLatch inside = new CountDownLatch(1);

    static boolean isInDump(String text) throws Exception {
        Path folder = Files.createTempDirectory(Path.of("").toAbsolutePath(), "dump"), file = folder.resolve("threads");
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
            .dumpThreads(file.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
        return Files.readString(file).contains(text);
    }

    static void parked() throws Exception {
        Thread waiter = Thread.ofVirtual().name("waiter").start(() -> awaitRelease(new CountDownLatch(1)));
        inside.await();
        while (waiter.getState() != Thread.State.WAITING)
            Thread.sleep(1);
        System.out.println(own(Arrays.stream(waiter.getStackTrace())));
        System.out.println("listed: " + Thread.getAllStackTraces().containsKey(waiter));
        System.out.println("in the bean: " + ManagementFactory.getThreadMXBean().getThreadInfo(waiter.threadId()));
        System.out.println("dumped: " + isInDump("VirtualThreads.awaitRelease"));
        waiter.interrupt();
        System.out.println(waiter.join(Duration.ofMinutes(1)) + " " + waiter.getState() + " " + waiter.getStackTrace().length);
    }

    static void echo() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            Thread.startVirtualThread(() -> {
                try (Socket accepted = server.accept()) {
                    accepted.getOutputStream().write(accepted.getInputStream().read() + 1);
                    accepted.getInputStream().read();
                } catch (java.io.IOException failure) {
                    throw new AssertionError(failure);
                }
            });
            try (Socket client = new Socket(server.getInetAddress(), server.getLocalPort())) {
                client.getOutputStream().write(41);
                System.out.println(client.getInputStream().read());
                Thread reader = Thread.startVirtualThread(() -> Probe.show("read", () -> client.getInputStream().read()));
                while (reader.getState() != Thread.State.WAITING)
                    Thread.sleep(1);
                reader.interrupt();
                reader.join();
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        tasks();
        parked();
        echo();
        long start = System.nanoTime();
        Thread.sleep(20, 500_000);
        System.out.println("slept long enough: " + (System.nanoTime() - start >= 20_500_000));
        Thread.startVirtualThread(() -> Probe.run("the VM does not wait for this", () -> Thread.sleep(Long.MAX_VALUE)));
    }
}
