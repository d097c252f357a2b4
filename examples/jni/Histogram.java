import java.nio.charset.StandardCharsets;

/** Calls C, which calls back into Java while the collector moves what it is holding. */
public class Histogram {
    /** Counts the bytes of the text and reports each whose share is at least {@code minShare}. */
    native int count(byte[] text, double minShare);

    void report(char letter, long times, float share) {
        System.gc();
        System.out.printf("'%c' %3d  %s%n", letter, times, "#".repeat(Math.round(share * 100)));
    }

    public static void main(String[] args) {
        System.loadLibrary("histogram");
        String text = args.length > 0 ? args[0] : "most objects die young, and the rest get tenure";
        int reported = new Histogram().count(text.getBytes(StandardCharsets.US_ASCII), 0.06);
        System.out.println(reported + " common characters");
    }
}
