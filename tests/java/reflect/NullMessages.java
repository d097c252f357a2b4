// flags: -Xmx32m
import java.util.List;

/** The message of each kind of NullPointerException. */
public class NullMessages {
    static NullMessages shared;
    static int[][][][][][][] deep = new int[1][1][1][1][1][1][];
    NullMessages next;
    NullMessages[] links;
    long wide;
    int index;

    static NullMessages none(String a, Object[] b, StringBuilder c, List<?> d, int e) { return null; }

    int zero() { return 0; }

    long parameters(long skipped, NullMessages given) { return given.wide; }

    static long overwritten(NullMessages given, boolean really) {
        if (really)
            given = null;
        return given.wide;
    }

    static long inLoop(NullMessages given) {
        for (;;)
            given = given.next;
    }

    static long inHandler(NullMessages given) {
        try {
            throw new Error();
        } catch (Error e) {
            return given.wide;
        }
    }

    void ownFields() { links[index].next = null; }

    static <T> T nothing() { return null; }

    public static void main(String[] arguments) {
        NullMessages ring = new NullMessages(), lone = new NullMessages();
        ring.next = ring;
        lone.links = new NullMessages[300];
        Probe.run("static", () -> shared.wide = 1);
        Probe.run("chain", () -> lone.next.next.zero());
        Probe.run("long chain", () -> ring.next.next.next.next.next.next.links.clone());
        Probe.run("result", () -> none("", null, null, null, 0).parameters(1, null));
        Probe.run("parameter", () -> lone.parameters(1, null));
        Probe.run("overwritten", () -> overwritten(lone, true));
        Probe.run("not overwritten", () -> overwritten(null, false));
        Probe.run("loop", () -> inLoop(lone));
        Probe.run("handler", () -> inHandler(null));
        Probe.run("this", lone::ownFields);
        Probe.run("constant index", () -> lone.links[299].index++);
        Probe.run("computed index", () -> lone.links[lone.index + 1].wide += 2);
        Probe.run("call as index", () -> lone.links[lone.zero()].zero());
        Probe.run("deep index", () -> lone.links[ring.next.next.next.next.next.index].zero());
        Probe.run("deep array", () -> deep[0][0][0][0][0][0][0] = 1);
        Probe.run("either", () -> (lone.index == 0 ? lone.next : shared).zero());
        Probe.run("literal", () -> ((String) null).length());
        Probe.run("fresh array", () -> (new String[1])[0].isEmpty());
        Probe.show("length", () -> NullMessages.<int[]>nothing().length);
        Probe.show("bytes", () -> NullMessages.<boolean[]>nothing()[0]);
        Probe.show("doubles", () -> NullMessages.<double[]>nothing()[0] = 1);
        Probe.show("chars", () -> NullMessages.<char[]>nothing()[0]);
        Probe.show("interface", () -> NullMessages.<List<?>>nothing().size());
        Probe.show("unboxing", () -> NullMessages.<Integer>nothing() + 1);
        Probe.run("throw", () -> { throw NullMessages.<Error>nothing(); });
        Probe.run("lock", () -> { synchronized (shared) { lone.index++; } });
        Probe.run("local", () -> { Object local = nothing(); local.hashCode(); });
        Probe.run("in the JDK", () -> new String((char[]) null));
        Probe.run("explicit", () -> { throw new NullPointerException(); });
        Probe.run("native", () -> System.arraycopy(null, 0, null, 0, 0));
        Probe.run("hidden frame", () -> ((java.util.function.ToIntFunction<String>) String::length).applyAsInt(null));
    }
}
