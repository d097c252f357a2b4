import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

/** What the VM does in C on arrays and strings of any length. Each operation works on new, young copies. */
public class LongOperations {
    /** `method` is where the time goes. The result has a meaningful toString. */
    public record Operation(String name, String method, Callable<Object> body) {}

    static {
        System.loadLibrary("longtest");
    }

    static native void shiftByRegions(int[] array);
    static native void mixInIndices(int[] array, boolean isCritical);
    static native Object[] repeat(Object element, int count);
    static native String throughUtf8(String text);
    static native String throughUtf16(String text);

    public final List<Operation> all = new ArrayList<>();
    private final int length, marked;
    private final byte[] letters;
    private final int[] numbers;
    private final Object[] words;

    /** The letters are a to p, but for "XYZ" at `marked`. Inputs that differ do so there. */
    public LongOperations(int length, int marked) {
        this.length = length;
        this.marked = marked;
        letters = new byte[length];
        numbers = new Random(length).ints(length).toArray();
        words = new Object[length];
        String[] few = {"one", "two", "three", null};
        for (int i = 0; i < length; i++) {
            letters[i] = (byte) ('a' + (numbers[i] & 15));
            words[i] = few[numbers[i] & 3];
        }
        System.arraycopy("XYZ".getBytes(US_ASCII), 0, letters, marked, 3);
        addCopies();
        addArrays();
        addStrings();
        addEncodings();
        addZip();
        addCiphers();
        addJni();
    }

    private void add(String name, String method, Callable<Object> body) {
        all.add(new Operation(name, method, body));
    }

    private String text() {
        return new String(letters, ISO_8859_1);
    }

    private String textWith(char mark) {
        char[] chars = text().toCharArray();
        chars[marked] = mark;
        return new String(chars);
    }

    private int[] otherNumbers() {
        int[] other = numbers.clone();
        other[marked]++;
        return other;
    }

    private static int digest(Object[] array) {
        int digest = 0;
        for (int i = array.length - 1; i >= 0; i -= 1021) {
            digest = 31 * digest + String.valueOf(array[i]).hashCode();
        }
        return digest;
    }

    private void addCopies() {
        for (int from : new int[] {0, 5}) {
            add("overlapping ints from " + from, "arraycopy", () -> {
                int[] array = numbers.clone();
                System.arraycopy(array, from, array, 5 - from, length - 5);
                return Arrays.hashCode(array);
            });
            add("overlapping references from " + from, "arraycopy", () -> {
                Object[] array = words.clone();
                System.arraycopy(array, from, array, 5 - from, length - 5);
                return digest(array);
            });
        }
        add("a reference that does not fit", "arraycopy", () -> {
            Object[] source = words.clone();
            source[marked] = 1;
            String[] target = new String[length];
            try {
                System.arraycopy(source, 0, target, 0, length);
                return "copied";
            } catch (ArrayStoreException e) {
                return e.getMessage() + digest(target) + target[marked - 1] + target[marked + 1];
            }
        });
        add("clone", "clone", () -> Arrays.hashCode(numbers.clone().clone()) + " " + digest(words.clone().clone()));
        add("copyOfRange", "arraycopy", () -> Arrays.hashCode(Arrays.copyOfRange(numbers.clone(), 1, length + 9)));
        add("swapped copy", "copySwapMemory0", () -> {
            ByteBuffer buffer = ByteBuffer.allocate(4 * length);
            buffer.asIntBuffer().put(numbers.clone());
            return Arrays.hashCode(buffer.array());
        });
    }

    private void addArrays() {
        add("fill with numbers", "fill", () -> {
            int[] array = numbers.clone();
            Arrays.fill(array, 2, length - 1, 7);
            return Arrays.hashCode(array);
        });
        add("fill with an object", "fill", () -> {
            Object[] array = words.clone();
            Arrays.fill(array, new StringBuilder("young"));
            return digest(array);
        });
        add("equal arrays", "equals", () -> Arrays.equals(numbers.clone(), numbers.clone()) + " "
                + Arrays.equals(numbers.clone(), otherNumbers()));
        add("mismatch", "vectorizedMismatch", () -> Arrays.mismatch(numbers.clone(), numbers.clone()) + " "
                + Arrays.mismatch(numbers.clone(), otherNumbers()));
        add("hash of an array", "hashCode", () -> Arrays.hashCode(letters.clone()));
    }

    /** A concatenation shows no frame of its own. */
    private String join(String first, String second) {
        return first + length + '\u20ac' + second;
    }

    private void addStrings() {
        add("hash of a string", "hashCode", () -> text().hashCode() + " " + textWith('\u20ac').hashCode());
        add("equal strings", "equals", () -> text().equals(text()) + " " + text().equals(textWith('!')));
        add("compareTo", "compareTo", () -> text().compareTo(textWith('\u20ac')) + " " + text().compareTo(text() + "ab"));
        add("startsWith", "startsWith", () -> ("." + text()).startsWith(text(), 1) + " " + text().startsWith(textWith('!')));
        add("endsWith", "endsWith", () -> ("." + text()).endsWith(text()) + " " + text().endsWith(textWith('!')));
        add("indexOf a character", "indexOf", () -> text().indexOf('Y') + " " + text().indexOf('X', marked + 1));
        add("indexOf a string", "indexOf", () -> text().indexOf(new String("XYZ".toCharArray())) + " "
                + text().indexOf("XYZ", 1) + " " + text().indexOf("XYZ?") + " " + text().indexOf("", 3));
        add("indexOf in UTF-16", "indexOf", () -> textWith('\u20ac').indexOf('\u20ac') + " " + textWith('\u20ac').indexOf("YZ")
                + " " + textWith('\u20ac').indexOf("\u20acYZ") + " " + new StringBuilder(text()).indexOf("XYZ"));
        add("lastIndexOf", "lastIndexOf", () -> text().lastIndexOf('Y') + " " + text().lastIndexOf('?'));
        add("replace nothing", "replace", () -> text().replace('?', '!').hashCode());
        add("intern", "intern", () -> {
            String first = text().intern();
            return (text().intern() == first) + " " + (textWith('!').intern() == first) + " " + first.hashCode();
        });
        add("concatenation", "join", () -> join(text(), text()).hashCode());
        add("append", "inflate", () -> new StringBuilder("\u20ac").append(text()).toString().hashCode());
    }

    private void addEncodings() {
        add("inflate", "inflate", () -> Arrays.hashCode(text().toCharArray()));
        add("getChars", "getChars", () -> Arrays.hashCode((text() + '\u20ac').toCharArray()));
        add("compress", "compress", () -> textWith('\u00e9').hashCode());
        add("hasNegatives", "hasNegatives", () -> text().getBytes(UTF_8).length + " " + new String(letters.clone(), UTF_8).hashCode());
        add("to Base64", "encodeBlock", () -> Arrays.hashCode(Base64.getEncoder().encode(letters.clone())));
        add("from Base64", "decodeBlock", () -> Arrays.hashCode(Base64.getDecoder().decode(Arrays.copyOf(letters, length & ~3))));
        add("encode", "implEncodeISOArray", () -> {
            CharBuffer chars = CharBuffer.wrap(textWith('\u20ac').toCharArray());
            ByteBuffer bytes = ByteBuffer.allocate(length);
            return ISO_8859_1.newEncoder().encode(chars, bytes, true) + " " + bytes + Arrays.hashCode(bytes.array());
        });
    }

    private long sum(Checksum checksum) {
        checksum.update(letters.clone(), 1, length - 2);
        return checksum.getValue();
    }

    private void addCiphers() {
        SecretKeySpec key = new SecretKeySpec(new byte[16], "AES");
        add("AES in counter mode", "implCrypt", () -> {
            Cipher cipher = Cipher.getInstance("AES/CTR/NoPadding");
            cipher.init(Cipher.ENCRYPT_MODE, key, new IvParameterSpec(new byte[16]));
            return Arrays.hashCode(cipher.doFinal(letters.clone()));
        });
        add("GHASH", "processBlocks", () -> {
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            cipher.init(Cipher.ENCRYPT_MODE, key, new GCMParameterSpec(128, new byte[12]));
            cipher.updateAAD(letters.clone());
            return Arrays.toString(cipher.doFinal());
        });
    }

    private void addZip() {
        add("CRC32", "updateBytes0", () -> sum(new CRC32()));
        add("CRC32C", "updateBytes", () -> sum(new CRC32C()));
        add("Adler32", "updateBytes", () -> sum(new Adler32()));
        add("deflate and inflate", "inflateBytesBytes", () -> {
            byte[] packed = new byte[length], unpacked = new byte[length];
            Deflater deflater = new Deflater(Deflater.BEST_SPEED);
            deflater.setInput(letters.clone());
            deflater.finish();
            Inflater inflater = new Inflater();
            inflater.setInput(packed, 0, deflater.deflate(packed));
            String result = inflater.inflate(unpacked) + " " + inflater.finished() + " " + Arrays.hashCode(unpacked);
            deflater.end();
            inflater.end();
            return result;
        });
    }

    private void addJni() {
        add("JNI regions", "shiftByRegions", () -> {
            int[] array = numbers.clone();
            shiftByRegions(array);
            return Arrays.hashCode(array);
        });
        for (boolean isCritical : new boolean[] {false, true}) {
            add(isCritical ? "JNI critical access" : "JNI elements", "mixInIndices", () -> {
                int[] array = numbers.clone();
                mixInIndices(array, isCritical);
                return Arrays.hashCode(array);
            });
        }
        add("JNI new array", "repeat", () -> digest(repeat(new StringBuilder("young"), length)));
        add("JNI UTF-8", "throughUtf8", () -> throughUtf8(text()).hashCode() + " " + throughUtf8(textWith('\u20ac')).hashCode());
        add("JNI UTF-16", "throughUtf16", () -> throughUtf16(text()).equals(text().substring(1)) + " "
                + throughUtf16(textWith('\u20ac')).hashCode());
    }
}
