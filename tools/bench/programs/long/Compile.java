// flags: -Xmx256m
// jars:
// short: 1 2
// smallest heap: 20m
import java.io.*;
import java.net.URI;
import java.util.*;
import javax.tools.*;

/** javac, again and again in one process, on generated sources: much code, and none of it very hot. */
public class Compile {
    static final String TEMPLATE = """
        import java.util.*;
        import java.util.function.*;
        import java.util.stream.*;
        public class C@<T extends Comparable<T>> extends AbstractList<T> {
            enum Kind { SMALL, LARGE }
            record Pair<A, B>(A first, B second) {}
            private final List<T> items = new ArrayList<>();
            public T get(int i) { return items.get(i); }
            public int size() { return items.size(); }
            <K> Map<K, List<Pair<T, String>>> group(Function<? super T, K> key, C#<T> other) {
                return Stream.concat(stream(), other.stream()).sorted(Comparator.reverseOrder())
                    .map(item -> new Pair<>(item, "item " + item))
                    .collect(Collectors.groupingBy(pair -> key.apply(pair.first()), LinkedHashMap::new, Collectors.toList()));
            }
            int weigh(Kind kind, Object value) throws Exception {
                try (AutoCloseable lock = () -> items.clear()) {
                    for (T item : items) if (value instanceof String text && text.length() > @) return item.hashCode();
                    return switch (kind) { case SMALL -> @; case LARGE -> size() * @; };
                }
            }
        }
        """;

    static JavaFileObject file(String name, JavaFileObject.Kind kind, String text, OutputStream sink) {
        return new SimpleJavaFileObject(URI.create("memory:///" + name + kind.extension), kind) {
            public CharSequence getCharContent(boolean lenient) { return text; }
            public OutputStream openOutputStream() { return sink; }
        };
    }

    public static void main(String[] args) {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 12;
        int classes = args.length > 1 ? Integer.parseInt(args[1]) : 150;
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        List<JavaFileObject> sources = new ArrayList<>();
        for (int i = 0; i < classes; i++)
            sources.add(file("C" + i, JavaFileObject.Kind.SOURCE, TEMPLATE.replace("@", "" + i).replace("#", "" + i / 2), null));
        int[] written = {0};
        var files = new ForwardingJavaFileManager<>(compiler.getStandardFileManager(null, null, null)) {
            public JavaFileObject getJavaFileForOutput(Location at, String name, JavaFileObject.Kind kind, FileObject sibling) {
                if (!name.contains("$")) written[0]++;
                return file(name, kind, null, OutputStream.nullOutputStream());
            }
        };
        Warm warm = new Warm(rounds);
        for (int i = 0; warm.continues(i); i++)
            if (!compiler.getTask(null, files, null, List.of("-proc:none"), null, sources).call()) System.exit(1);
        System.out.println(written[0]);
    }
}
