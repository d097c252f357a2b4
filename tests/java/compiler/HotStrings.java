// flags: -Xmx32m -XX:-OmitStackTraceInFastThrow
// tenure: -Xbatch
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** String's bulk operations in hot code, at lengths around each vector width, in Latin-1 and UTF-16. */
public class HotStrings {
    static final int[] LENGTHS = {0, 1, 2, 3, 4, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 130};
    /** The last three share a byte with 'a', which a search by bytes would find. */
    static final char[] MARKS = {'z', '\0', '\u0080', '\u00ff', '\ud83d', '\uffff', '\u0161', '\u6100', '\u6161'};
    static final Charset[] CHARSETS = {StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1, StandardCharsets.US_ASCII};
    static final List<String> TEXTS = new ArrayList<>();

    interface Operation {
        Object apply(String text, int index) throws Exception;
    }

    /** Plain letters, and the same with one mark at the start, in the middle or at the end. Latin-1 comes first. */
    static void makeTexts() {
        for (char mark : MARKS) {
            for (int length : LENGTHS) {
                char[] letters = "abcab".repeat(26).substring(0, length).toCharArray();
                TEXTS.add(new String(letters));
                for (int place = 0; place < 3 && length > 0; place++) {
                    char[] marked = letters.clone();
                    marked[(length - 1) * place / 2] = mark;
                    TEXTS.add(new String(marked));
                }
            }
        }
    }

    static void each(String label, Operation operation) {
        Hot.sweep(label, 3 * TEXTS.size(), i -> operation.apply(TEXTS.get(i / 3), i));
    }

    /** A copy of the text, one that is much like it, or one with another mark. */
    static String partner(int i) {
        int distance = i % 3 == 0 ? 0 : i % 3 == 1 ? 1 : TEXTS.size() / MARKS.length * (i % 7);
        return new String(TEXTS.get((i / 3 + distance) % TEXTS.size()).toCharArray());
    }

    /** From before the start to past the end. */
    static int position(String text, int i) {
        return i % 50 == 0 ? Integer.MIN_VALUE : i % 51 == 0 ? Integer.MAX_VALUE : i * 7 % (text.length() + 3) - 1;
    }

    static String tail(String text, int i) {
        return text.substring(Math.max(0, text.length() - 1 - i % 19));
    }

    static void searches() {
        each("equals", (text, i) -> text.equals(i % 100 == 99 ? null : i % 100 == 98 ? (Object) 1 : partner(i)));
        each("compareTo", (text, i) -> text.compareTo(partner(i)));
        each("ignoring case", (text, i) -> text.compareToIgnoreCase(partner(i)));
        each("hashCode", (text, i) -> partner(i).hashCode());
        each("charAt", (text, i) -> text.charAt(position(text, i)));
        each("codePointAt", (text, i) -> (text + '\ude00').codePointAt(position(text, i)));
        each("indexOf char", (text, i) -> text.indexOf(MARKS[i % MARKS.length]) * 1000 + text.indexOf('a', position(text, i)));
        each("indexOf no char", (text, i) -> text.indexOf(i % 3 == 0 ? -1 : i % 3 == 1 ? 0x10061 : 0x161));
        each("lastIndexOf", (text, i) -> text.lastIndexOf('a', position(text, i)) * 1000 + text.lastIndexOf(tail(text, i)));
        each("indexOf text", (text, i) -> text.indexOf(tail(partner(i), i)) * 1000 + text.indexOf("ab", position(text, i)));
        each("indexOf nothing", (text, i) -> text.indexOf("", position(text, i)));
        each("startsWith", (text, i) -> text.startsWith(partner(i)) + " " + text.endsWith(tail(partner(i), i)));
    }

    static void copies() {
        each("substring", (text, i) -> text.substring(position(text, i)).equals(tail(text, i)) + text.substring(i % 2));
        each("concat", (text, i) -> text.concat(partner(i)) + i + MARKS[i % MARKS.length] + (long) i * Integer.MIN_VALUE);
        each("replace", (text, i) -> text.replace('a', MARKS[i % MARKS.length]).trim());
        each("from chars", (text, i) -> new String(text.toCharArray(), i % 3, position(text, i)));
        each("getChars", (text, i) -> {
            char[] chars = new char[text.length() + 2];
            Arrays.fill(chars, '#');
            text.getChars(i % 2, text.length(), chars, i % 4);
            return Arrays.hashCode(chars);
        });
        each("encode", (text, i) -> Arrays.hashCode(text.getBytes(CHARSETS[i % 3])));
        each("decode", (text, i) -> new String(text.getBytes(CHARSETS[i / 5 % 2]), CHARSETS[i % 3]));
    }

    static void builders() {
        each("append", (text, i) -> new StringBuilder(i % 5).append(i % 2 == 0).append(text).append(MARKS[i % MARKS.length])
            .append(i % 4 == 0 ? Integer.MIN_VALUE : -i).append(i % 4 == 1 ? Long.MIN_VALUE : (long) i << i)
            .append(i % 9 == 0 ? null : partner(i)).toString());
        each("edit", (text, i) -> {
            StringBuilder builder = new StringBuilder(text).insert(position(text, i), MARKS[i % MARKS.length]);
            String before = builder.toString();
            builder.reverse().setCharAt(0, 'x');
            builder.setLength(i % 40);
            return before + builder;
        });
        each("a character at a time", (text, i) -> {
            StringBuilder copy = new StringBuilder(i % 7);
            for (int at = 0; at < text.length(); at++)
                copy.append(text.charAt(at)).append(at == i % 11 ? '\u20ac' : '\u00e9');
            return copy.toString();
        });
        each("narrows again", (text, i) -> new StringBuffer("\u20ac").append(text).deleteCharAt(0).toString().equals(text));
    }

    public static void main(String[] arguments) {
        makeTexts();
        searches();
        copies();
        builders();
    }
}
