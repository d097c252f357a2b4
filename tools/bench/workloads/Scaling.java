/**
 * The same churn beside any amount of live data. Argument: the live MiB. A full collection comes before the
 * churn and after it.
 */
public class Scaling {
    static final int NODE_BYTES = 64;

    static final class Node {
        Node left, right;
        long a, b, c, d, e, f;
    }

    static Node live;

    static Node build(long count) {
        if (count == 0) return null;
        Node node = new Node();
        node.left = build(count / 2);
        node.right = build(count - 1 - count / 2);
        return node;
    }

    public static void main(String[] args) {
        Node[] recent = new Node[1000];
        live = build((Long.parseLong(args[0]) << 20) / NODE_BYTES);
        System.gc();
        for (int i = 0; i < 500_000; i++) recent[i % recent.length] = build(30);
        System.gc();
    }
}
