// flags: -Xmx900m
// short: 2000 400 400
import java.nio.charset.StandardCharsets;
import java.util.*;

/**
 * A shop's sessions, about 270 MiB of them. A page dies with its request, a visit after a few more, a cart at
 * checkout, and a session when its user leaves. A fifth of the users make most of the requests.
 * Arguments: sessions, requests to warm up with, requests to time.
 */
public class Shop implements OpenLoop.Client {
    static final int REQUESTS_PER_SECOND = 20_000, VISITS_KEPT = 6, ROWS = 24;

    record Visit(String path, long number) {}

    record Item(String name, int cents) {}

    static final class Session {
        final Map<String, String> attributes = new HashMap<>();
        final Deque<Visit> visits = new ArrayDeque<>();
        final List<Item> cart = new ArrayList<>();
        byte[] token = new byte[256];
    }

    final Map<String, Session> sessions = new HashMap<>();
    final SplittableRandom random;
    final int users;
    long requests;

    Shop(int index, int users) {
        random = new SplittableRandom(index);
        this.users = users;
        for (int user = 0; user < users; user++) logIn("user" + user);
    }

    void logIn(String name) {
        Session session = new Session();
        for (String key : List.of("locale", "theme", "region", "referrer")) session.attributes.put(key, key + random.nextInt(1000));
        for (int i = 0; i < VISITS_KEPT; i++) session.visits.add(newVisit());
        for (int i = random.nextInt(6); i > 0; i--) session.cart.add(newItem());
        sessions.put(name, session);
    }

    Visit newVisit() {
        return new Visit("/shelf/" + random.nextInt(10_000), requests);
    }

    Item newItem() {
        return new Item("Item " + random.nextInt(100_000), random.nextInt(10_000));
    }

    byte[] render(Session session) {
        List<Item> offers = new ArrayList<>(session.cart);
        while (offers.size() < ROWS) offers.add(newItem());
        offers.sort(Comparator.comparingInt(Item::cents));
        StringBuilder page = new StringBuilder("<h1>" + session.attributes.get("region") + "</h1>");
        for (Item item : offers) page.append("<tr><td>" + item.name() + "</td><td>" + item.cents() + "</td></tr>");
        for (Visit visit : session.visits) page.append("<a href=\"" + visit.path() + "\">" + visit.number() + "</a>");
        return page.toString().getBytes(StandardCharsets.UTF_8);
    }

    public long request() {
        requests++;
        String name = "user" + random.nextInt(random.nextInt(5) == 0 ? users : users / 5 + 1);
        Session session = sessions.get(name);
        session.visits.remove();
        session.visits.add(newVisit());
        int action = random.nextInt(100);
        if (action < 20) session.cart.add(newItem());
        else if (action < 25) session.cart.clear();
        else if (action < 35) session.token = session.token.clone();
        else if (action < 40) logIn(name);
        byte[] page = render(session);
        return page.length + page[page.length / 2];
    }

    public static void main(String[] args) throws Exception {
        if (args.length == 0) args = new String[] {"160000", "200000", "100000"};
        int users = Integer.parseInt(args[0]) / OpenLoop.CLIENTS;
        var loop = new OpenLoop(REQUESTS_PER_SECOND, Integer.parseInt(args[1]), Integer.parseInt(args[2]));
        System.out.println(loop.run(index -> new Shop(index, users)));
    }
}
