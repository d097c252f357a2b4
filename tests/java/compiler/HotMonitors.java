// flags: -Xmx32m -XX:-OmitStackTraceInFastThrow
// tenure: -Xbatch
/** Locks in hot code: contended, inflated or hashed while held, and waited on. */
public class HotMonitors {
    static final int TURNS = 1500;

    long count;
    long negated;
    int slot;

    synchronized void add() {
        count++;
        synchronized (this) {
            negated--;
        }
    }

    void addOrThrow(int i) {
        synchronized (this) {
            add();
            if (count + negated != 0)
                throw new AssertionError("two threads hold the lock");
            if (i % 5000 == 0)
                Thread.yield();
            if (i % 100 == 0)
                throw new IllegalStateException();
        }
    }

    static void contended() throws Throwable {
        HotMonitors shared = new HotMonitors();
        Probe.Action adder = () -> {
            for (int i = 0; i < Hot.TRIPS; i++) {
                try {
                    shared.addOrThrow(i);
                } catch (IllegalStateException expected) {
                    shared.add();
                }
            }
        };
        Hot.together(adder, adder, adder);
        System.out.println("contended: " + shared.count + " " + shared.negated);
    }

    /** Waits while it holds the lock twice, and must read the slot again each time that it wakes. */
    synchronized int exchange(boolean wantsFull, int value) throws InterruptedException {
        synchronized (this) {
            while ((slot != 0) != wantsFull)
                wait();
        }
        int taken = slot;
        slot = value;
        notifyAll();
        return taken;
    }

    static void handOver() throws Throwable {
        HotMonitors box = new HotMonitors();
        Hot.together(() -> {
            for (int i = 1; i <= TURNS; i++)
                box.exchange(false, i);
        }, () -> {
            long digest = 0;
            for (int i = 1; i <= TURNS; i++)
                digest = Hot.mix(digest, box.exchange(true, 0));
            System.out.println("handed over: " + digest);
        });
    }

    static Object hashedWhileHeld(boolean hashes) {
        Object lock = new Object();
        int hash;
        synchronized (lock) {
            hash = hashes ? lock.hashCode() : 0;
        }
        synchronized (lock) {
            return !hashes || hash == System.identityHashCode(lock);
        }
    }

    static int reentered(Object lock, int depth) {
        synchronized (lock) {
            return (depth == 0 ? 0 : reentered(lock, depth - 1)) + (Thread.holdsLock(lock) ? 1 : 0);
        }
    }

    static Object interruptedWait(boolean waits) {
        Object lock = new Object();
        synchronized (lock) {
            try {
                if (waits) {
                    Thread.currentThread().interrupt();
                    lock.wait();
                }
                return "no wait";
            } catch (InterruptedException e) {
                return "interrupted, holding " + Thread.holdsLock(lock);
            }
        }
    }

    static Object notifies(boolean isStranger) {
        Object lock = new Object();
        synchronized (lock) {
            (isStranger ? new Object() : lock).notify();
        }
        return "notified";
    }

    public static void main(String[] arguments) throws Throwable {
        contended();
        handOver();
        Hot.change("hashed", HotMonitors::hashedWhileHeld);
        Hot.change("reentered", isDeep -> {
            Object lock = new Object();
            return reentered(lock, isDeep ? 300 : 2) + " " + Thread.holdsLock(lock);
        });
        Hot.change("interrupted", HotMonitors::interruptedWait);
        Hot.change("not the owner", HotMonitors::notifies);
    }
}
