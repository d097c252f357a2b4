import java.io.File;
import java.io.FileOutputStream;

/** For the tools' tests. Churns the heap; on its Nth run in this folder, interrupts the command that ran it. */
public class Interrupter {
    public static void main(String[] args) throws Exception {
        try (FileOutputStream runs = new FileOutputStream("runs", true)) {
            runs.write(0);
        }
        if (new File("runs").length() == Integer.parseInt(args[0])) {
            long parent = ProcessHandle.current().parent().orElseThrow().pid();
            new ProcessBuilder("sh", "-c", "kill -INT " + parent).start().waitFor();
            Thread.sleep(Long.MAX_VALUE);
        }
        byte[][] ring = new byte[1500][];
        for (int i = 0; i < 100_000; i++) ring[i % ring.length] = new byte[1000];
    }
}
