// flags: -Xmx32m -Xmn2m
// Loads and dups only name a slot. These expressions overwrite that slot while the old value is still wanted.
import java.util.Arrays;

public class OperandAliases {
    int count;
    long total;
    Object link;
    static long shared;

    static int seven(int a, long b, int c, double d, Object e, int f, long g) {
        System.gc();
        return (int) (a + 2 * b + 3 * c + 4 * d + 5 * e.toString().length() + 6 * f + 7 * g);
    }

    static Object fail() {
        System.gc();
        throw new IllegalStateException();
    }

    static String pair(Object first, Object second) {
        return first + "/" + second;
    }

    static void show(Object... values) {
        System.out.println(Arrays.deepToString(values));
    }

    static void locals(int x, long y) {
        show(x + (x = 5) + x, x++ + x++ - --x, x = x++, x, y + (y = 9) * y, y++ + ++y, y = y--, y);
        int z = x;
        x = z + (z = x + 1) + (x += z);
        show(x, z, x > 3 ? x++ : z--, x, z, z + (x < z ? (z = 1) : (z = 2)) + z);
        show(seven(x, y, x = 2, y = 3, "abc", x, y));
    }

    static void fields(OperandAliases o, int[] ints, long[] longs, int i) {
        show(ints[o.count++] = o.count, o.total++ + ++o.total, o.total = shared = i, shared++, longs[i]++, ++longs[i],
             ints[i] = i = 0, ints[i++] += i++, longs[i] = longs[--i] <<= 3, ints, longs, o.count, o.total, i);
        OperandAliases first = o;
        o.link = o = new OperandAliases();
        show(first.link == o, o.link);
    }

    static void references() {
        Object held = new StringBuilder("old");
        show(pair(held, held = String.valueOf(seven(0, 0, 0, 0, "", 0, 1))), held);
        Object kept = new StringBuilder("kept");
        try {
            kept = fail();
        } catch (IllegalStateException e) {
            System.gc();
        }
        try {
            kept = (String) kept;
        } catch (ClassCastException e) {
            show(kept);
        }
    }

    static int switches(int key) {
        int dense = switch (key) { case -1 -> 1; case 0 -> 2; case 1 -> 3; case 2 -> 4; default -> 5; };
        return key * 0 + 10 * dense + switch (key) {
            case Integer.MIN_VALUE -> 1;
            case -1000 -> 2;
            case 1 -> 3;
            case 1000 -> 4;
            case Integer.MAX_VALUE -> 5;
            default -> 6;
        };
    }

    static int loops(int[] cells) {
        int sum = 0, i = 0;
        try {
            while (cells[i] != 0) sum += cells[i++];
        } catch (ArrayIndexOutOfBoundsException e) {
            sum += 1000 * i;
        }
        outer:
        for (int a = 0; a < 5; a++) {
            for (int b = a; b < 5; b++) {
                if (b == 3) continue outer;
                if (a == 4) break outer;
                sum += a * b;
            }
        }
        do sum++; while (--i > 0);
        return sum;
    }

    public static void main(String[] args) {
        locals(1, 2);
        fields(new OperandAliases(), new int[4], new long[] {1, 2, 3, 4}, 1);
        references();
        for (int key : new int[] {Integer.MIN_VALUE, -1001, -1000, -2, -1, 0, 1, 2, 3, 1000, Integer.MAX_VALUE})
            show(switches(key));
        show(loops(new int[] {1, 2, 0}), loops(new int[] {1, 2, 3}));
    }
}
