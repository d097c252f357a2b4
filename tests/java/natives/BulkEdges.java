// flags: -Xmx32m
// modes: gen count
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.security.MessageDigest;
import java.util.*;
import java.util.stream.IntStream;
import java.util.zip.*;

/** The bulk operations work by words and by blocks. This tries each at the lengths and places where those meet. */
public class BulkEdges {
    static final Random RANDOM = new Random(29);
    static final Map<String, Long> DIGESTS = new TreeMap<>();
    static final int[] LENGTHS = IntStream.concat(IntStream.rangeClosed(0, 35),
            IntStream.of(64, 128, 256, 512, 520, 1024, 1536).flatMap(edge -> IntStream.of(edge - 1, edge, edge + 1)))
                    .toArray();

    static void note(String operation, long... results) {
        long digest = DIGESTS.getOrDefault(operation, 0L);
        for (long result : results) {
            digest = digest * 1_000_003 + result;
        }
        DIGESTS.put(operation, digest);
    }

    /** Every index of a short input. Of a long one, those near its ends and beside multiples of 64. */
    static int[] places(int length) {
        return IntStream.range(0, length).filter(i -> length < 40 || i < 2 || i > length - 10 || (i + 1) % 64 < 2)
                .toArray();
    }

    static char[] letters(int length, String alphabet) {
        char[] chars = new char[length];
        for (int i = 0; i < length; i++) {
            chars[i] = alphabet.charAt(RANDOM.nextInt(alphabet.length()));
        }
        return chars;
    }

    static String with(char[] chars, int place, char mark) {
        char[] marked = chars.clone();
        marked[place] = mark;
        return new String(marked);
    }

    static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    static void compare(String plain, String marked, int place) {
        note("compareTo", plain.compareTo(marked), marked.compareTo(plain), marked.compareTo(plain + '\u20ac'));
        note("equals", plain.equals(marked) ? 1 : 0, marked.equals(new String(marked.toCharArray())) ? 1 : 0);
        note("startsWith", marked.startsWith(plain.substring(0, place)) ? 1 : 0,
                marked.endsWith(plain.substring(place)) ? 1 : 0);
        note("hashCode", marked.hashCode());
    }

    static void search(String text, int place) {
        char mark = text.charAt(place);
        note("indexOf a character", text.indexOf(mark), text.indexOf(mark, place), text.indexOf(mark, place + 1),
                text.indexOf(mark + 0x100), text.indexOf(0));
        StringBuilder shortened = new StringBuilder(text);
        shortened.setLength(place);
        for (int length : new int[] {1, 2, 3, 9, 64, 65}) {
            String part = text.substring(Math.max(0, place + 1 - length), place + 1);
            String before = part.substring(0, part.length() - 1);
            note("indexOf a string", text.indexOf(part), text.indexOf(before), text.indexOf(before, place / 2),
                    text.indexOf(part + '?'), shortened.indexOf(part), shortened.indexOf(before, 1));
        }
    }

    static void recode(String text) {
        char[] padded = new char[text.length() + 3];
        text.getChars(0, text.length(), padded, 1);
        note("getChars", Arrays.hashCode(padded), new String(padded, 1, text.length()).hashCode(),
                new StringBuilder("\u20ac").append(text).append(padded, 1, text.length())
                        .insert(1, padded).toString().hashCode());
        for (Charset charset : List.of(UTF_8, ISO_8859_1, US_ASCII)) {
            ByteBuffer encoded = ByteBuffer.allocate(text.length() + 2);
            charset.newEncoder().encode(CharBuffer.wrap(padded, 1, text.length()), encoded, true);
            note("encode", encoded.position(), Arrays.hashCode(encoded.array()));
        }
        note("decode", new String(text.getBytes(ISO_8859_1), US_ASCII).hashCode());
    }

    static void strings(int length) {
        // The wide alphabet has characters whose bytes, read out of step, make the others.
        for (String alphabet : List.of("ab", "a\u6100\u0001\u0100")) {
            char[] chars = letters(length, alphabet);
            for (int place : places(length)) {
                for (char mark : "`\u0080\u00ff\u0161\uffff".toCharArray()) {
                    String marked = with(chars, place, mark);
                    compare(new String(chars), marked, place);
                    search(marked, place);
                    if (length < 300) {
                        recode(marked);
                    }
                }
            }
        }
    }

    static void arrays(int length) {
        byte[] bytes = bytes(length);
        int[] ints = RANDOM.ints(length).toArray();
        long[] longs = RANDOM.longs(length).toArray();
        char[] chars = letters(length, "a\uffff\u8000");
        short[] shorts = new short[length];
        ByteBuffer.wrap(bytes(2 * length)).asShortBuffer().get(shorts);
        note("array hash", Arrays.hashCode(bytes), Arrays.hashCode(shorts), Arrays.hashCode(chars),
                Arrays.hashCode(ints));
        for (int place : places(length)) {
            byte[] otherBytes = bytes.clone();
            otherBytes[place] ^= 0x80;
            long[] otherLongs = longs.clone();
            otherLongs[place] ^= Long.MIN_VALUE;
            note("mismatch", Arrays.mismatch(bytes, otherBytes), Arrays.mismatch(longs, otherLongs),
                    Arrays.mismatch(bytes, 0, place, otherBytes, 0, place), Arrays.compare(bytes, otherBytes));
            note("array equals", Arrays.equals(bytes, otherBytes) ? 1 : 0, Arrays.equals(bytes, bytes.clone()) ? 1 : 0);

            int start = place / 7;
            Arrays.fill(shorts, start, place, (short) RANDOM.nextInt());
            Arrays.fill(ints, start, place, RANDOM.nextInt());
            Arrays.fill(otherLongs, start, place, RANDOM.nextLong());
            note("fill", Arrays.hashCode(shorts), Arrays.hashCode(ints), Arrays.hashCode(otherLongs));
        }
        ByteBuffer direct = ByteBuffer.allocateDirect(length + 2).put(1, bytes).position(1).compact().clear();
        note("copyMemory", direct.hashCode());
    }

    static void sums(int length) throws Exception {
        byte[] data = bytes(length + 3);
        for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
            sum.update(data, 3, length);
            sum.update(ByteBuffer.allocateDirect(data.length).put(data).position(3));
            note(sum.getClass().getSimpleName(), sum.getValue());
        }
        for (String name : List.of("MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512", "SHA-512/256")) {
            MessageDigest digest = MessageDigest.getInstance(name);
            digest.update(data, 3, length);
            MessageDigest twin = (MessageDigest) digest.clone();
            note(name, Arrays.hashCode(digest.digest(data)), Arrays.hashCode(twin.digest()),
                    Arrays.hashCode(digest.digest(data)));
        }
    }

    /** All ones make the longest carries. */
    static List<BigInteger> numbers(int digits) {
        BigInteger ones = BigInteger.ONE.shiftLeft(32 * digits).subtract(BigInteger.ONE);
        return List.of(ones, new BigInteger(32 * digits, RANDOM).setBit(0), ones.shiftRight(31).add(BigInteger.TWO));
    }

    static void bigIntegers() {
        int[] digitCounts = {1, 2, 3, 4, 7, 8, 9, 10, 17, 21, 22, 79, 127, 511, 512, 513};
        for (int digits : digitCounts) {
            for (BigInteger x : numbers(digits)) {
                for (int otherDigits : digitCounts) {
                    for (BigInteger y : numbers(otherDigits)) {
                        note("multiply", x.multiply(y).hashCode());
                    }
                }
                note("square", x.multiply(x).hashCode(), x.pow(2).hashCode());
                for (int bits : new int[] {1, 31, 32, 33, 95}) {
                    note("shift", x.shiftLeft(bits).hashCode(), x.shiftRight(bits).hashCode(),
                            x.negate().shiftRight(bits).hashCode());
                }
                for (BigInteger base : List.of(x.subtract(BigInteger.ONE), new BigInteger(32 * digits, RANDOM))) {
                    note("modPow", base.modPow(BigInteger.valueOf(0xdeadbeefL), x).hashCode());
                }
            }
        }
    }

    static class Cell implements Cloneable {
        long number = RANDOM.nextLong();
        String name = "cell " + number;

        Cell copy() throws CloneNotSupportedException {
            return (Cell) clone();
        }
    }

    static class Single {
        Object copy() throws CloneNotSupportedException {
            return clone();
        }
    }

    static void copies() throws CloneNotSupportedException {
        Cell cell = new Cell(), copy = cell.copy();
        System.out.println((copy != cell) + " " + copy.number + " " + copy.name);
        Probe.show("not Cloneable", () -> new Single().copy());
        Object[] mixed = {"a", null, "b", 1};
        for (Class<? extends Object[]> type : Arrays.asList(Object[].class, String[].class,
                Comparable[].class, int[][].class)) {
            for (int end : new int[] {-1, 0, 3, 4, 6}) {
                Probe.show("copyOf " + end, () -> describe(Arrays.copyOf(mixed, end, type)));
                Probe.show("copyOfRange " + end, () -> describe(Arrays.copyOfRange(mixed, 1, end, type)));
            }
        }
    }

    static String describe(Object[] array) {
        return array.getClass().getSimpleName() + Arrays.toString(array);
    }

    public static void main(String[] args) throws Exception {
        for (int length : LENGTHS) {
            strings(length);
            arrays(length);
            sums(length);
        }
        bigIntegers();
        copies();
        DIGESTS.forEach((operation, digest) -> System.out.println(operation + " " + digest));
    }
}
