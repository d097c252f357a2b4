// flags: -Xmx32m
import java.util.function.Supplier;

/** The code that only an initialiser ran is freed. Nothing that it left behind may notice. */
public class InitializerCode {
    /** Each method with one of these tables is long enough to be freed. */
    static Throwable traced() {
        long[] table = {2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26,
            27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37};
        try {
            return new Error(table.length == 0 ? null : ((String) null).trim());
        } catch (NullPointerException e) {
            return e;
        }
    }

    static Supplier<String> linked() {
        long[] table = {2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26,
            27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37};
        return table.length == 0 ? null : () -> "linked once";
    }

    static long sum(int rounds, Runnable meanwhile) {
        long[] table = {2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26,
            27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37};
        meanwhile.run();
        long sum = 0;
        for (int i = 0; i < rounds; i++) {
            sum += table[i % table.length] + new int[i & 7].length;
        }
        return sum;
    }

    static class Guest extends Thread {
        final java.util.concurrent.Semaphore inside = new java.util.concurrent.Semaphore(0);
        final java.util.concurrent.Semaphore leave = new java.util.concurrent.Semaphore(0);

        @Override
        public void run() {
            System.out.println("guest " + sum(40, () -> {
                inside.release();
                leave.acquireUninterruptibly();
            }));
        }
    }

    static class Table {
        static final Throwable OWN = new Throwable(), CALLED = traced();
        static final Supplier<String> LAMBDA = linked();
        static final Guest GUEST = new Guest();
        static final long SUM = sum(3, () -> {});

        static { // leaves another thread in a method that was first called here
            GUEST.start();
            GUEST.inside.acquireUninterruptibly();
        }
    }

    static class Hot {
        static long sum;

        static {
            for (int i = 0; i < 3_000_000; i++) {
                sum += new int[i & 7].length;
            }
        }
    }

    public static void main(String[] args) throws Exception {
        System.out.println(Table.SUM + " " + Hot.sum + " " + String.format("%08x", 7)); // reuses what was freed
        System.gc();
        System.out.println(Table.OWN.getStackTrace()[0]);
        System.out.println(Table.CALLED.getStackTrace()[0] + " " + Table.CALLED.getMessage());
        System.out.println(traced().getStackTrace()[0]);
        System.out.println(Table.LAMBDA == linked());
        Table.GUEST.leave.release();
        Table.GUEST.join();
        System.out.println(sum(1_000_000, () -> {}));
    }
}
