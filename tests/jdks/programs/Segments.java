// flags: -Xmx32m --enable-preview
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Memory segments, and arenas that close while other threads use them. */
public class Segments {
    static void confined() throws Exception {
        MemorySegment numbers;
        ByteBuffer view;
        try (Arena arena = Arena.ofConfined()) {
            numbers = arena.allocate(64, 8);
            for (int i = 0; i < 16; i++)
                numbers.setAtIndex(JAVA_INT, i, i * i);
            view = numbers.asByteBuffer();
            Probe.show("as longs", () -> numbers.asSlice(8, 16).toArray(JAVA_LONG));
            Probe.show("through a buffer", () -> view.getInt(12));
            int[] array = new int[16];
            MemorySegment heap = MemorySegment.ofArray(array).copyFrom(numbers);
            array[9]++;
            Probe.show("mismatch", () -> heap.mismatch(numbers));
            Probe.showKind("past the end", () -> kindOf(() -> numbers.get(JAVA_INT, 64)));
            Probe.showKind("misaligned", () -> kindOf(() -> numbers.get(JAVA_LONG, 4)));
            Thread.ofPlatform().start(() -> Probe.show("other thread", () -> numbers.get(JAVA_INT, 0))).join();
        }
        Probe.show("closed", () -> numbers.get(JAVA_INT, 0));
        Probe.show("closed buffer", () -> view.getInt(0));
    }

    static Class<?> kindOf(Runnable access) {
        try {
            access.run();
            return null;
        } catch (RuntimeException refused) {
            return refused.getClass();
        }
    }

    static void mapped() throws Exception {
        Path file = Files.createTempFile(Path.of(""), "segment", null);
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE);
             Arena arena = Arena.ofShared()) {
            MemorySegment bytes = channel.map(FileChannel.MapMode.READ_WRITE, 0, 4, arena);
            bytes.fill((byte) 'x').force();
        }
        System.out.println(Files.readString(file));
    }

    /** HotSpot 21 may refuse while another thread is in an access. */
    static void close(Arena arena) {
        while (kindOf(arena::close) != null)
            Thread.yield();
    }

    /** The segment is so large that freeing it unmaps it, so a late access would crash. */
    static int closeUnder(Consumer<MemorySegment> access) throws InterruptedException {
        Arena arena = Arena.ofShared();
        MemorySegment segment = arena.allocate(40 << 20, 8);
        CountDownLatch running = new CountDownLatch(2);
        AtomicInteger refusals = new AtomicInteger();
        Runnable user = () -> {
            access.accept(segment);
            running.countDown();
            while (kindOf(() -> access.accept(segment)) != IllegalStateException.class)
                continue;
            refusals.incrementAndGet();
        };
        List<Thread> users = List.of(Thread.ofPlatform().start(user), Thread.ofPlatform().start(user));
        running.await();
        Thread.sleep(20);
        close(arena);
        for (Thread thread : users)
            thread.join();
        return refusals.get();
    }

    /** Compiled code may not check the arena once and for all before this loop. */
    static void readUntilClosed(MemorySegment segment, long most) {
        long total = 0;
        for (long i = 0; i < most; i++)
            total += segment.get(JAVA_BYTE, i & 0xFFFFF);
        segment.set(JAVA_LONG, 0, total & 1);
    }

    public static void main(String[] arguments) throws Exception {
        confined();
        mapped();
        System.out.println(closeUnder(segment -> segment.fill((byte) 1)));
        System.out.println(closeUnder(segment -> MemorySegment.copy(segment, 0, segment, 20 << 20, 20 << 20)));
        ThreadLocal<Long> length = ThreadLocal.withInitial(() -> 1_000_000L);
        System.out.println(closeUnder(segment -> {
            readUntilClosed(segment, length.get());
            length.set(Long.MAX_VALUE);
        }));
    }
}
