// flags: -Xmx32m -XX:-OmitStackTraceInFastThrow -XX:+UseCountedLoopSafepoints
// tenure: -Xbatch
/** Loops without calls stop for another thread's collection, and find their objects where it moved them. */
public class HotSafepoints {
    static class Ring {
        Ring next = this;
        int value;
    }

    static volatile boolean stops;
    static volatile boolean isHot;

    interface Loop {
        boolean keepsItsData();
    }

    static boolean counted() {
        int[] numbers = new int[64];
        long trips = 0;
        while (!stops) {
            for (int i = 0; i < Integer.MAX_VALUE && !stops; i++) {
                numbers[i & 63]++;
                if ((++trips & 0xffff) == 0)
                    isHot = true;
            }
        }
        long sum = 0;
        for (int number : numbers)
            sum += number;
        return sum == trips;
    }

    static boolean overArrays() {
        long[] from = new long[5000];
        long[] to = new long[5000];
        int passes = 0;
        for (; !stops; passes++) {
            for (int i = 0; i < from.length; i++)
                to[i] = from[i] + i;
            long[] swapped = from;
            from = to;
            to = swapped;
            isHot = passes > 20;
        }
        for (int i = 0; i < from.length; i++) {
            if (from[i] != (long) passes * i)
                return false;
        }
        return true;
    }

    static boolean chasingPointers() {
        Ring first = new Ring();
        Ring second = first.next = new Ring();
        second.next = first;
        int trips = 0;
        double real = 0;
        for (Ring ring = first; !stops; ring = ring.next) {
            ring.value++;
            real += 0.5;
            isHot = ++trips > 2 * Hot.TRIPS || isHot;
        }
        return first.value + second.value == trips && (int) (long) (2 * real) == trips && second.next == first;
    }

    static void collectDuring(String label, Loop loop) throws Throwable {
        stops = isHot = false;
        Hot.together(() -> System.out.println(label + ": " + loop.keepsItsData()), () -> {
            while (!isHot)
                Thread.sleep(1);
            for (int i = 0; i < 4; i++) {
                System.gc();
                Thread.sleep(1);
            }
            stops = true;
        });
    }

    /** These never end and touch no memory. Neither a collection nor the VM's exit may wait for them. */
    static void endless() throws InterruptedException {
        Runnable empty = () -> {
            for (;;) {}
        };
        Runnable counting = () -> {
            for (long i = 0; i < Long.MAX_VALUE; i++) {
                for (int j = 1; j != 0; j += 2) {}
            }
        };
        for (Runnable loop : new Runnable[] {empty, counting}) {
            Thread thread = new Thread(loop);
            thread.setDaemon(true);
            thread.start();
            Thread.sleep(20);
            System.gc();
            System.out.println("endless: " + thread.isAlive());
        }
    }

    public static void main(String[] arguments) throws Throwable {
        collectDuring("counted", HotSafepoints::counted);
        collectDuring("over arrays", HotSafepoints::overArrays);
        collectDuring("chasing pointers", HotSafepoints::chasingPointers);
        endless();
    }
}
