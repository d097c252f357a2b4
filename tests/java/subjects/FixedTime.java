import java.io.File;
import java.io.FileOutputStream;

/** For the tools' tests. Lasts a fixed time, and on every second run in this folder does far more in it. */
public class FixedTime {
    public static void main(String[] args) throws Exception {
        long end = System.nanoTime() + 300_000_000L;
        try (FileOutputStream runs = new FileOutputStream("timed-runs", true)) {
            runs.write(0);
        }
        int count = new File("timed-runs").length() % 2 == 0 ? 400_000 : 20_000;
        byte[][] ring = new byte[2000][];
        for (int i = 0; i < count; i++) ring[i % ring.length] = new byte[500];
        Thread.sleep(Math.max(end - System.nanoTime(), 0) / 1_000_000);
    }
}
