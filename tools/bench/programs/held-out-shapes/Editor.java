// flags: -Xmx192m
// short: 20000
// smallest heap: 36m
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Random;
import java.util.WeakHashMap;

/** Edits a text whose versions share pages, with an undo list and a weak cache of layouts. Argument: edits. */
public class Editor {
    static final int LINES = 64, PAGES = 64, CHAPTERS = 16;

    static <T> T[] with(T[] parts, int index, T part) {
        T[] changed = parts.clone();
        changed[index] = part;
        return changed;
    }

    static int[] layOut(String[] page) {
        int[] widths = new int[page.length];
        for (int i = 0; i < page.length; i++) widths[i] = page[i] == null ? 0 : page[i].length();
        return widths;
    }

    public static void main(String[] args) {
        int edits = args.length > 0 ? Integer.parseInt(args[0]) : 2_500_000;
        String[][][] text = new String[CHAPTERS][PAGES][LINES];
        ArrayDeque<String[][][]> undo = new ArrayDeque<>();
        Map<String[], int[]> layouts = new WeakHashMap<>();
        Random random = new Random(8);
        long sum = 0;
        for (int i = 0, cursor = 0; i < edits; i++) {
            cursor = Math.floorMod(cursor + random.nextInt(41) - 19, LINES * PAGES * CHAPTERS);
            int line = cursor % LINES, page = cursor / LINES % PAGES, chapter = cursor / LINES / PAGES;
            String old = text[chapter][page][line];
            String edited = old == null || old.length() > 70 ? "Line " + i : old + " and " + (i & 255);
            undo.addLast(text);
            text = with(text, chapter, with(text[chapter], page, with(text[chapter][page], line, edited)));
            if (undo.size() > 25_000) undo.removeFirst();
            if (i % 50 == 0) text = undo.removeLast();
            if (i % 10 == 0) sum += layouts.computeIfAbsent(text[chapter][page], Editor::layOut)[line];
        }
        System.out.println(sum);
    }
}
