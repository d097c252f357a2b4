/**
 * Messages wait in a ring until a newer one takes their place. They outlive a small Eden and overflow
 * a small survivor space, so the generation sizes matter. Arguments: ring size, messages.
 */
public class Ring {
    record Message(Long id, byte[] body) {}

    public static void main(String[] args) {
        Message[] ring = new Message[args.length > 0 ? Integer.parseInt(args[0]) : 20_000];
        long messages = args.length > 1 ? Long.parseLong(args[1]) : 2_000_000, sum = 0;
        for (long id = 0; id < messages; id++) {
            byte[] packet = new byte[600];
            byte[] body = java.util.Arrays.copyOf(packet, 200);
            int slot = (int) (id % ring.length);
            if (ring[slot] != null) sum += ring[slot].id();
            ring[slot] = new Message(id, body);
        }
        System.out.println(sum);
    }
}
