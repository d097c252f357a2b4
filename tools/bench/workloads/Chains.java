// flags: -Xmx256m -Xmn64m
// smallest heap: 52m
/** Long linked lists, which a collector can only follow one link at a time. Argument: lists. */
public class Chains {
    static final class Link {
        final Link next;
        final long value;

        Link(Link next, long value) {
            this.next = next;
            this.value = value;
        }
    }

    public static void main(String[] args) {
        int lists = args.length > 0 ? Integer.parseInt(args[0]) : 100;
        Link[] kept = new Link[4];
        long sum = 0;
        for (int round = 0; round < lists; round++) {
            Link head = null;
            for (int i = 0; i < 400_000; i++) head = new Link(head, i ^ round);
            for (Link link = kept[round % kept.length]; link != null; link = link.next) sum += link.value;
            kept[round % kept.length] = head;
        }
        System.out.println(sum);
    }
}
