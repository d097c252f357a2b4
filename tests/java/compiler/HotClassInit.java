// flags: -Xmx32m -XX:-OmitStackTraceInFastThrow
// tenure: -Xbatch
import java.util.concurrent.CountDownLatch;

/** Hot code starts a class's initialiser at the right moment, waits for it, and sees it fail. */
public class HotClassInit {
    static int counter;

    static class Late {
        static int value = counter += 1000;
    }

    static long initialisedInLoop() {
        long sum = 0;
        for (int i = 0; i < Hot.TRIPS; i++) {
            counter++;
            sum += counter + (i > Hot.TRIPS - 10 ? Late.value : 0) + counter;
        }
        return sum;
    }

    static class Unfinished {
        static final long BEFORE = readOften();
        static final int NUMBER = Integer.parseInt("7");
        static final int[] ARRAY = {5};
        static final long AFTER = readOften();

        static int read() {
            return NUMBER + (ARRAY == null ? 0 : ARRAY[0]);
        }

        static long readOften() {
            long sum = 0;
            for (int i = 0; i < Hot.TRIPS; i++)
                sum += read();
            return sum;
        }
    }

    /** Each way to need a class. They get hot inside its initialiser, where they need not wait or fail. */
    static int useSlow(int way) {
        return way == 0 ? Slow.value : way == 1 ? Slow.get() : new Slow().copy;
    }

    static final CountDownLatch SLOW_IS_HOT = new CountDownLatch(1);
    static final CountDownLatch OTHERS_ARRIVE = new CountDownLatch(3);

    static class Slow {
        static int value = 1;
        final int copy = value;

        static {
            for (int i = 0; i < 3 * Hot.CALLS; i++)
                useSlow(i % 3);
            SLOW_IS_HOT.countDown();
            try {
                OTHERS_ARRIVE.await();
                Thread.sleep(20);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            value = 2;
        }

        static int get() {
            return value;
        }
    }

    static void race() throws Throwable {
        int[] seen = new int[3];
        Probe.Action[] actions = {null, null, null, () -> useSlow(0)};
        for (int i = 0; i < seen.length; i++) {
            int way = i;
            actions[way] = () -> {
                SLOW_IS_HOT.await();
                OTHERS_ARRIVE.countDown();
                seen[way] = useSlow(way);
            };
        }
        Hot.together(actions);
        Probe.show("other threads wait", () -> seen);
    }

    static int useBroken(int way) {
        switch (way) {
            case 0:
                return Broken.value;
            case 1:
                return Broken.value = 1;
            case 2:
                return Broken.constant();
            default:
                new Broken();
                return 1;
        }
    }

    static class Broken {
        static int value;

        static {
            for (int i = 0; i < 4 * Hot.CALLS; i++)
                counter += useBroken(i % 4);
            if (counter != 0)
                throw new IllegalStateException("broken");
        }

        static int constant() {
            return 1;
        }
    }

    public static void main(String[] arguments) throws Throwable {
        System.out.println("in a loop: " + initialisedInLoop());
        System.out.println("final fields: " + Unfinished.BEFORE + " " + Unfinished.AFTER + " " + Unfinished.readOften());
        race();
        Probe.show("fails", () -> useBroken(0));
        for (int i = 0; i < 4; i++) {
            int way = i;
            Probe.showKind("failed, way " + way, () -> useBroken(way));
        }
        Hot.sweep("keeps failing", 4, HotClassInit::useBroken);
    }
}
