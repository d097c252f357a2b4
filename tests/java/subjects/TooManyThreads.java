/** Starts threads with huge stacks until the system refuses one, and carries on. */
public class TooManyThreads {
    public static void main(String[] args) {
        try {
            for (int i = 0; i < 1000; i++) {
                Thread thread = new Thread(null, TooManyThreads::waitForever, "sleeper", 512L << 20);
                thread.setDaemon(true);
                thread.start();
            }
        } catch (OutOfMemoryError error) {
            System.out.println(error.getMessage());
        }
    }

    static void waitForever() {
        while (true) java.util.concurrent.locks.LockSupport.park();
    }
}
