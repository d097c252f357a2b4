// flags: -Xmx256m
// short: 50000
// smallest heap: 64m
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Shoppers stay for a moment, a while or nearly the whole run, and change their carts. Argument: requests. */
public class Sessions {
    record Item(String product, int count) {}

    static final class Session {
        final Map<String, Object> attributes = new HashMap<>();
        final List<Item> cart = new ArrayList<>();
        final byte[] token = new byte[48];
    }

    static int serve(Session session, Random random) {
        String product = "product-" + random.nextInt(100_000);
        if (session.cart.size() > 6) session.cart.clear();
        if (random.nextInt(4) == 0) session.cart.add(new Item(product, 1 + random.nextInt(3)));
        session.attributes.put("viewed", product);
        StringBuilder page = new StringBuilder("<ul>");
        for (Item item : session.cart) page.append("<li>").append(item.product()).append(' ').append(item.count());
        return page.toString().length() + session.token.length;
    }

    public static void main(String[] args) {
        int requests = args.length > 0 ? Integer.parseInt(args[0]) : 6_000_000;
        int[] populations = {500, 20_000, 100_000}, visitsPerSession = {3, 12, 20};
        Map<Integer, Session> sessions = new HashMap<>();
        Random random = new Random(3);
        long sum = 0;
        for (int i = 0; i < requests; i++) {
            int kind = Math.max(0, random.nextInt(5) - 2);
            Integer id = 3 * random.nextInt(populations[kind]) + kind;
            sum += serve(sessions.computeIfAbsent(id, unused -> new Session()), random);
            if (random.nextInt(visitsPerSession[kind]) == 0) sessions.remove(id);
        }
        System.out.println(sum + " " + sessions.size());
    }
}
