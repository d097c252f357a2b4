// flags: -Xmx32m -XX:MaxDirectMemorySize=8m
import java.lang.ref.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** What the VM holds weakly, and what it cleans up after. */
public class WeakThings {
    static void collectUntil(CountDownLatch done) throws InterruptedException {
        do {
            System.gc();
        } while (!done.await(20, TimeUnit.MILLISECONDS));
    }

    static void internedStrings() {
        String kept = new String(new char[] {'k', '\u20ac'}).intern();
        Reference<String> dropped = new WeakReference<>(new String(new char[] {'d', 'd'}).intern());
        String padding = "x".repeat(1000);
        for (int i = 0; i < 100_000; i++) { // three times the heap
            padding.concat(Integer.toString(i)).intern();
        }
        System.gc();
        System.out.println((kept == "k\u20ac") + " " + dropped.get());
    }

    static void directBuffers() {
        for (int i = 0; i < 40; i++) { // five times the limit
            ByteBuffer.allocateDirect(1 << 20).put(i, (byte) 1);
        }
        List<ByteBuffer> kept = new ArrayList<>();
        try {
            while (true) {
                kept.add(ByteBuffer.allocateDirect(1 << 20));
            }
        } catch (OutOfMemoryError e) {
            System.out.println(kept.size() + " direct buffers fit");
        }
    }

    static class Finalizable implements Cloneable {
        static final CountDownLatch FINALIZED = new CountDownLatch(2);

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            FINALIZED.countDown();
        }
    }

    static void cleaning() throws Exception {
        CountDownLatch cleaned = new CountDownLatch(100);
        Cleaner cleaner = Cleaner.create();
        for (int i = 0; i < 100; i++) {
            cleaner.register(new Object(), cleaned::countDown);
        }
        collectUntil(cleaned);
        new Finalizable() {
            Object twin = clone();
        };
        collectUntil(Finalizable.FINALIZED);
        System.out.println("cleaned, and finalized with its clone");
    }

    static void clearing() {
        Object object = new Object();
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        for (Reference<Object> reference : List.of(new SoftReference<>(object, queue),
                new WeakReference<>(object, queue), new PhantomReference<>(object, queue))) {
            System.gc();
            System.out.print(reference.refersTo(object) + " " + reference.refersTo(null) + " ");
            reference.clear();
            System.out.println(reference.refersTo(null) + " " + queue.poll());
        }
    }

    public static void main(String[] args) throws Exception {
        internedStrings();
        directBuffers();
        cleaning();
        clearing();
    }
}
