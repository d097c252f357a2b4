/** Empties the young generation, then keeps one array of the given KiB through many young collections. */
public class AgingArray {
    static Object kept, garbage;

    public static void main(String[] args) {
        int bytes = Integer.parseInt(args[0]) * 1024;
        System.gc();
        kept = new byte[bytes];
        for (int i = 0; i < 20_000; i++) garbage = new byte[8000];
    }
}
