// flags: -Xmx32m -XX:-OmitStackTraceInFastThrow
// tenure: -Xbatch
// stress: auto
// stress-modes: semi
import java.util.Arrays;

/** A path that was never taken finds the frames, locks and objects that compiled code did without. */
public class HotExits {
    static class Cell {
        final int id;
        boolean flag;
        byte small;
        char letter;
        short medium;
        long wide;
        float single;
        double real;
        Object other;

        Cell(int id) {
            this.id = id;
        }

        Cell(int id, boolean escapes) {
            wide = 11;
            if (escapes)
                escaped = this;
            this.id = id;
        }

        synchronized String locked(boolean looks) {
            wide++;
            return looks ? "held " + Thread.holdsLock(this) : "";
        }

        @Override
        public String toString() {
            return id + " " + flag + " " + small + " " + (int) letter + " " + medium + " " + wide + " " + single + " " + real;
        }
    }

    static Object escaped;
    /** Not a constant, so values that come from it are in registers. */
    static int one = 1;
    static int effects;
    static int unusualCalls;

    static int collectIf(boolean collects) {
        if (!collects)
            return 0;
        // At the first exit, and again once this path is compiled.
        if (unusualCalls++ % 256 == 0)
            System.gc();
        return 1000;
    }

    static long innermost(boolean leaves, int number, double real) {
        return number * 3L + (long) (real * collectIf(leaves));
    }

    static double between(boolean leaves, long wide, float single, Cell cell) {
        return wide - (double) single * innermost(leaves, cell.id, single + 0.5) + cell.id;
    }

    static Object operands(boolean leaves) {
        long wide = (long) one << 40;
        return wide + (one * 0.25 + between(leaves, wide + 1, one * 1.5f, new Cell(one + 6)));
    }

    static Object crowded(boolean leaves) {
        int a = one + 1, b = a * 3, c = b - 9, d = c ^ a, e = d << 9, f = e + b, g = f * f, h = g >> 2;
        long i = h * 77777L, j = i + a, k = j * j, l = k >>> 7, m = l - c, n = m ^ i, o = n + 5, p = o * 3;
        double q = a / 3.0, r = q * q, s = r - b, t = -s, u = t / 7, v = u + q;
        String w = one > 0 ? "w" : "", x = w.trim();
        int y = collectIf(leaves);
        return Arrays.asList(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y);
    }

    static Object fields(boolean leaves) {
        Cell cell = new Cell(one);
        cell.flag = one > 0;
        cell.small = (byte) (one + 200);
        cell.letter = (char) -one;
        cell.medium = (short) (one << 15);
        cell.wide = Long.MIN_VALUE + one;
        cell.single = -0f * one;
        cell.real = one / 3.0;
        String seen = leaves ? cell.toString() : "";
        cell.small++;
        return seen + cell.small;
    }

    static Object cycle(boolean leaves) {
        Cell first = new Cell(one);
        Cell second = new Cell(one + 1);
        Object[] both = {first, second, null};
        Cell alias = first;
        first.other = second;
        second.other = both;
        both[2] = both;
        if (collectIf(leaves) == 0)
            return first.id + second.id;
        escaped = first;
        alias.wide = 5;
        Object[] found = (Object[]) ((Cell) ((Cell) escaped).other).other;
        return (found == both) + " " + (found[0] == alias) + " " + (found[2] == found) + " " + found[0] + ", " + found[1];
    }

    static Object arrays(boolean leaves) {
        byte[] bytes = {(byte) -one, 2};
        char[] chars = {(char) -one};
        long[] longs = new long[3];
        float[] floats = {one, Float.NaN};
        longs[1] = -one;
        return leaves ? Arrays.deepToString(new Object[] {bytes, chars[0] + 0, longs, floats}) : bytes[0] + longs[1];
    }

    static void change(Cell cell, boolean leaves) {
        cell.wide += 1 + collectIf(leaves);
    }

    static Object sharedByFrames(boolean leaves) {
        Cell cell = new Cell(one);
        change(cell, leaves);
        change(cell, false);
        return cell.wide;
    }

    static Object inLoop(boolean leaves) {
        Cell previous = new Cell(0);
        for (int i = 1; i < 6; i++) {
            Cell next = new Cell(i);
            next.wide = previous.wide * 10 + i;
            if (leaves && i == 3)
                next.other = escaped = previous;
            previous = next;
        }
        return previous.wide + (leaves ? " " + escaped : "");
    }

    static Object locks(boolean leaves) {
        Cell local = new Cell(one);
        String seen;
        synchronized (local) {
            synchronized (HotExits.class) {
                synchronized (local) {
                    seen = local.locked(leaves);
                }
            }
            if (leaves) {
                local.notifyAll();
                seen += " " + Thread.holdsLock(local) + " " + Thread.holdsLock(HotExits.class);
            }
        }
        return leaves ? seen + " " + Thread.holdsLock(local) : seen;
    }

    static Object thrownUnderLock(boolean leaves) {
        Cell local = new Cell(one);
        try {
            synchronized (local) {
                local.wide = 4;
                local.wide /= leaves ? 0 : one;
            }
            return local.wide;
        } catch (ArithmeticException e) {
            return local + " " + Thread.holdsLock(local);
        }
    }

    static Object effectsHappenOnce(boolean leaves) {
        int[] counts = new int[2];
        int before = effects;
        Object value = leaves ? (Object) 1L : (Object) 1;
        counts[0]++;
        effects++;
        counts[1] += ((Number) value).intValue() + counts[0]++;
        return counts[0] + " " + counts[1] + " " + (effects - before);
    }

    static Object boxes(boolean leaves) {
        Integer small = one;
        Long large = 1000L * one;
        Object alias = large;
        return leaves ? (small == Integer.valueOf(1)) + " " + (alias == large) + " " + large : small + large;
    }

    static void check(String label, Hot.Behaviour behaviour) {
        unusualCalls = 0;
        Hot.change(label, behaviour);
    }

    public static void main(String[] arguments) {
        check("operands", HotExits::operands);
        check("crowded", HotExits::crowded);
        check("fields", HotExits::fields);
        check("cycle", HotExits::cycle);
        check("arrays", HotExits::arrays);
        check("shared by frames", HotExits::sharedByFrames);
        check("in a loop", HotExits::inLoop);
        check("in a constructor", leaves -> new Cell(one, leaves).id + (leaves ? " " + escaped : ""));
        check("locks", HotExits::locks);
        check("thrown under a lock", HotExits::thrownUnderLock);
        check("effects happen once", HotExits::effectsHappenOnce);
        check("boxes", HotExits::boxes);
    }
}
