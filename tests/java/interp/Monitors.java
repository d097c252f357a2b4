// flags: -Xmx32m -Xmn2m
// Contended, recursive and waited-on monitors of objects that keep moving.
import java.util.ArrayDeque;

public class Monitors {
    static volatile Object garbage;
    int count;

    synchronized void add(int depth) {
        if (depth > 0) add(depth - 1);
        else count++;
    }

    synchronized void fail() {
        throw new IllegalStateException();
    }

    static void inParallel(int threads, Runnable body) throws InterruptedException {
        Thread[] all = new Thread[threads];
        for (int i = 0; i < threads; i++) (all[i] = new Thread(body)).start();
        for (Thread thread : all) thread.join();
    }

    static final class Channel {
        final ArrayDeque<Integer> items = new ArrayDeque<>();
        long sum;

        synchronized void pass(int item) throws InterruptedException {
            while (items.size() == 2) wait();
            items.add(item);
            notifyAll();
        }

        synchronized void take() throws InterruptedException {
            synchronized (this) {
                while (items.isEmpty()) wait(1);
            }
            sum += items.remove();
            notifyAll();
        }
    }

    public static void main(String[] args) throws Exception {
        Monitors counter = new Monitors();
        inParallel(6, () -> {
            for (int i = 0; i < 20_000; i++) {
                counter.add(i & 3);
                garbage = new byte[100];
            }
        });
        System.out.println(counter.count);

        Channel channel = new Channel();
        int[] next = {0};
        inParallel(6, () -> {
            boolean sends;
            synchronized (next) {
                sends = next[0]++ % 2 == 0;
            }
            try {
                for (int i = 0; i < 1000; i++) {
                    if (sends) channel.pass(i);
                    else channel.take();
                    garbage = new byte[1000];
                }
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        });
        System.out.println(channel.sum);

        try {
            counter.fail();
        } catch (IllegalStateException e) {
            System.out.println(Thread.holdsLock(counter));
        }
        try {
            counter.notify();
        } catch (IllegalMonitorStateException e) {
            System.out.println(e);
        }

        Thread waiter = new Thread(() -> {
            synchronized (counter) {
                try {
                    counter.wait();
                } catch (InterruptedException e) {
                    System.out.println(Thread.holdsLock(counter) + " " + Thread.interrupted());
                }
            }
        });
        waiter.start();
        while (waiter.getState() != Thread.State.WAITING) Thread.yield();
        synchronized (counter) {
            waiter.interrupt();
            while (waiter.getState() != Thread.State.BLOCKED) Thread.yield();
        }
        waiter.join();
        System.out.println(waiter.getState());
    }
}
