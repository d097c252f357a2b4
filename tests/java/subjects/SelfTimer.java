import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.Random;

/**
 * Allocates beside a long shuffled list, which is slow to mark, and times its own loop.
 * Prints the milliseconds that it lost in gaps between steps, and those that it spent in the queue for a CPU.
 * A third argument has it `intern` strings or `define` classes instead, which the VM must sweep away; or
 * `keep` megabytes of new lists alive, which a young collection must mark.
 * A System.gc() marks each end of the loop.
 */
public class SelfTimer {
    static final long GAP_NS = 50_000;

    static final class Link {
        Link next;
    }

    static Link shuffledList(int length) {
        Link[] links = new Link[length];
        Arrays.setAll(links, i -> new Link());
        Collections.shuffle(Arrays.asList(links), new Random(1));
        for (int i = 1; i < length; i++) links[i - 1].next = links[i];
        return links[0];
    }

    static Link shortList() {
        Link head = null;
        for (int i = 0; i < 250; i++) {
            Link link = new Link();
            link.next = head;
            head = link;
        }
        return head;
    }

    static long queuedNs() throws IOException {
        Path statistics = Path.of("/proc/thread-self/schedstat");
        return Files.exists(statistics) ? Long.parseLong(Files.readString(statistics).split(" ")[1]) : 0;
    }

    static final class OneClassLoader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    static Link list;
    static Object[] recent;

    public static void main(String[] args) throws IOException {
        long lostNs = 0, queuedBeforeNs = queuedNs();
        list = shuffledList(Integer.parseInt(args[0]));
        String work = args.length > 2 ? args[2] : "allocate";
        recent = new Object[work.equals("keep") ? 2000 : 64];
        byte[] classFile = SelfTimer.class.getResourceAsStream("SelfTimer$Link.class").readAllBytes();
        System.gc();
        long last = System.nanoTime();
        for (int step = 0, steps = Integer.parseInt(args[1]); step < steps; step++) {
            recent[step % recent.length] = switch (work) {
                case "intern" -> Integer.toString(step).intern();
                case "define" -> new OneClassLoader().define(classFile);
                case "keep" -> shortList();
                default -> new byte[4000];
            };
            long now = System.nanoTime();
            if (now - last > GAP_NS) lostNs += now - last;
            last = now;
        }
        System.gc();
        System.out.println(lostNs / 1e6 + " " + (queuedNs() - queuedBeforeNs) / 1e6);
    }
}
