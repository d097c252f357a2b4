import java.nio.file.Files;
import java.nio.file.Path;

/** Links each class that write-cases listed, and prints those whose outcome is not the expected one. */
public class LinkEach extends ClassLoader {
    static LinkageError link(byte[] file) throws ClassNotFoundException {
        try {
            LinkEach loader = new LinkEach();
            loader.defineClass("T", file, 0, file.length);
            Class.forName("T", true, loader);
            return null;
        } catch (LinkageError error) {
            return error;
        }
    }

    public static void main(String[] arguments) throws Exception {
        Path folder = Path.of(arguments[0]);
        boolean onHotSpot = arguments[1].equals("hotspot");
        int count = 0;
        for (String line : Files.readAllLines(folder.resolve("cases.tsv"))) {
            String[] fields = line.split("\t");
            String expected = fields[onHotSpot ? 2 : 1];
            LinkageError error = link(Files.readAllBytes(folder.resolve(fields[0] + ".class")));
            String outcome = error == null ? "ok" : error.getClass().getSimpleName();
            boolean saysWhy = onHotSpot || error == null || error.getMessage().contains(fields[3]);
            if (expected.equals("any") || (outcome.equals(expected) && saysWhy))
                count++;
            else
                System.err.println(fields[4] + ": expected " + expected + ", not " + error);
        }
        System.out.println(count);
    }
}
