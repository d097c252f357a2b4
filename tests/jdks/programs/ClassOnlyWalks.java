// flags: -Xmx32m
// releases: 25
import static java.lang.StackWalker.Option.DROP_METHOD_INFO;
import static java.lang.StackWalker.Option.RETAIN_CLASS_REFERENCE;

import java.util.Set;
import java.util.stream.Collectors;

/** Walks that keep only each frame's class, and that need many batches. */
public class ClassOnlyWalks {
    static Object descend(int depth, StackWalker walker) {
        if (depth > 0)
            return descend(depth - 1, walker);
        Probe.show("method", () -> walker.walk(frames -> frames.findFirst().get().getDescriptor()));
        Probe.show("class", () -> walker.walk(frames -> frames.skip(1).findFirst().get().getDeclaringClass()));
        return walker.walk(frames -> frames.map(frame -> frame.getClassName()).sorted()
            .collect(Collectors.groupingBy(name -> name, Collectors.counting())));
    }

    public static void main(String[] arguments) {
        System.out.println(descend(300, StackWalker.getInstance(DROP_METHOD_INFO)));
        System.out.println(descend(7, StackWalker.getInstance(Set.of(DROP_METHOD_INFO, RETAIN_CLASS_REFERENCE), 1)));
        System.out.println(descend(40, StackWalker.getInstance(RETAIN_CLASS_REFERENCE)));
    }
}
