/**
 * One temporary per operation, beside a live list. Arguments: its size in bytes with its header, and the
 * number of operations. Prints the nanoseconds that they took.
 */
public class Temporaries {
    static final int ARRAY_HEADER_BYTES = 12;

    static final class Cell {
        Cell next;
    }

    static Cell live;

    static long objects(int operations) {
        long sum = 0;
        for (int i = 0; i < operations; i++) if (new Object() != live) sum++;
        return sum;
    }

    static long arrays(int length, int operations) {
        long sum = 0;
        for (int i = 0; i < operations; i++) {
            byte[] buffer = new byte[length];
            sum += ++buffer[i & 3];
        }
        return sum;
    }

    public static void main(String[] args) {
        int bytes = Integer.parseInt(args[0]), operations = Integer.parseInt(args[1]);
        for (int i = 0; i < 1_000_000; i++) {
            Cell cell = new Cell();
            cell.next = live;
            live = cell;
        }
        long start = System.nanoTime();
        long sum = bytes < ARRAY_HEADER_BYTES ? objects(operations) : arrays(bytes - ARRAY_HEADER_BYTES, operations);
        System.out.println(System.nanoTime() - start);
        if (sum != operations) throw new AssertionError("a new object was not zeroed");
    }
}
