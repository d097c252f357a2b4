import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** For tools/soak. Arguments: minutes, a folder of classes, and the programs to repeat in one VM. */
public class Soak {
    static final int QUARTERS = 4;

    public static void main(String[] args) throws Exception {
        PrintStream report = System.out;
        long start = System.nanoTime(), length = Long.parseLong(args[0]) * 60_000_000_000L;
        URL[] path = {Path.of(args[1]).toUri().toURL()};
        Map<String, String> firstOutput = new HashMap<>();
        long[] peakKib = new long[QUARTERS];
        int rounds = 0;
        for (long elapsed = 0; elapsed < length; elapsed = System.nanoTime() - start, rounds++) {
            for (int i = 2; i < args.length; i++) {
                String output = outputOf(args[i], path);
                if (!firstOutput.computeIfAbsent(args[i], name -> output).equals(output))
                    throw new AssertionError(args[i] + " changed its answer:\n" + output);
            }
            int quarter = (int) (elapsed * QUARTERS / length);
            peakKib[quarter] = Math.max(peakKib[quarter], residentKib());
        }
        report.printf("%d rounds; peak resident MiB by quarter: %d %d %d %d%n", rounds, peakKib[0] >> 10,
                      peakKib[1] >> 10, peakKib[2] >> 10, peakKib[3] >> 10);
        System.exit(peakKib[3] <= Math.max(peakKib[0], peakKib[1]) * 1.1 ? 0 : 1);
    }

    static String outputOf(String program, URL[] path) throws Exception {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        System.setOut(new PrintStream(output));
        try (URLClassLoader loader = new URLClassLoader(path)) {
            loader.loadClass(program).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
        }
        return output.toString();
    }

    static long residentKib() throws Exception {
        for (String line : Files.readAllLines(Path.of("/proc/self/status")))
            if (line.startsWith("VmRSS:")) return Long.parseLong(line.replaceAll("\\D", ""));
        throw new IllegalStateException("no VmRSS");
    }
}
