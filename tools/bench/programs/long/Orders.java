// flags: -Xmx128m
// jars: jackson-databind.jar jackson-core.jar jackson-annotations.jar (libjackson2-databind-java)
// short: 300
// smallest heap: 18m
import com.fasterxml.jackson.databind.ObjectMapper;
import java.math.BigDecimal;
import java.util.*;
import java.util.stream.*;

/** A service's inner loop: JSON in, streams and decimals, JSON out, with recent requests cached. */
public class Orders {
    public record Line(String product, int count, BigDecimal price) {}
    public record Order(long id, String customer, List<Line> lines, Map<String, String> tags) {}

    public static void main(String[] args) throws Exception {
        int requests = args.length > 0 ? Integer.parseInt(args[0]) : 500_000;
        ObjectMapper mapper = new ObjectMapper();
        Random random = new Random(1);
        Order[] recent = new Order[10_000];
        long sum = 0;
        Warm warm = new Warm(requests);
        for (int i = 0; warm.continues(i); i++) {
            List<Line> lines = IntStream.range(0, 1 + random.nextInt(12))
                .mapToObj(n -> new Line("item-" + random.nextInt(40), 1 + n, BigDecimal.valueOf(random.nextInt(9999), 2))).toList();
            byte[] request = mapper.writeValueAsBytes(new Order(i, "customer " + i % 5000, lines, Map.of("channel", "web")));
            Order order = recent[i % recent.length] = mapper.readValue(request, Order.class);
            Map<String, BigDecimal> totals = order.lines().stream().collect(Collectors.toMap(Line::product,
                line -> line.price().multiply(BigDecimal.valueOf(line.count())), BigDecimal::add, TreeMap::new));
            sum += mapper.writeValueAsString(totals).hashCode();
        }
        System.out.println(sum);
    }
}
