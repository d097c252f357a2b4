// flags: -Xmx256m -Xmn64m
// smallest heap: 30m
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Parses nested lists from text and keeps the latest; bad texts throw. Argument: documents. */
public class Parser {
    final String text;
    int at;

    Parser(String text) {
        this.text = text;
    }

    Object value() {
        if (text.charAt(at) != '(') {
            int start = at;
            while (Character.isLetterOrDigit(text.charAt(at))) at++;
            String word = text.substring(start, at);
            return word.charAt(0) == 'w' ? word : Integer.valueOf(word);
        }
        List<Object> items = new ArrayList<>();
        for (at++; text.charAt(at) != ')'; at++) items.add(value());
        at++;
        return items;
    }

    static void write(StringBuilder out, Random random, int depth) {
        if (depth == 0) {
            out.append(random.nextInt(4000) == 0 ? "x" : random.nextBoolean() ? "w" : "").append(random.nextInt(9999));
            return;
        }
        out.append('(');
        for (int i = 1 + random.nextInt(5); i > 0; i--) {
            write(out, random, depth - 1);
            out.append(' ');
        }
        out.append(')');
    }

    public static void main(String[] args) {
        int documents = args.length > 0 ? Integer.parseInt(args[0]) : 16_000;
        Random random = new Random(5);
        String[] texts = new String[100];
        for (int i = 0; i < texts.length; i++) {
            StringBuilder out = new StringBuilder();
            write(out, random, 5);
            texts[i] = out.toString();
        }
        ArrayDeque<List<?>> latest = new ArrayDeque<>();
        long sum = 0;
        for (int i = 0; i < documents; i++) {
            try {
                latest.add((List<?>) new Parser(texts[i % texts.length]).value());
            } catch (NumberFormatException e) {
                sum += 1000;
            }
            if (latest.size() > 1500) sum += latest.remove().size();
        }
        System.out.println(sum);
    }
}
