// flags: -Xmx320m
// short: 1 30000
// smallest heap: 102m
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A batch job that loads, groups, queries and then drops everything. Arguments: rounds, and rows in each. */
public class Phases {
    record Row(int customer, String region, double[] amounts) {}

    static List<Row> load(int count, Random random) {
        List<Row> rows = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            double[] amounts = new double[2 + random.nextInt(6)];
            amounts[0] = random.nextInt(1000);
            rows.add(new Row(random.nextInt(count / 8), "region-" + random.nextInt(200), amounts));
        }
        return rows;
    }

    static long query(TreeMap<Integer, List<Row>> byCustomer, int first) {
        Map<String, Double> totals = byCustomer.subMap(first, first + 10).values().stream().flatMap(List::stream)
                .collect(Collectors.groupingBy(Row::region, Collectors.summingDouble(row -> row.amounts()[0])));
        return totals.values().stream().max(Comparator.naturalOrder()).orElse(0.0).longValue();
    }

    public static void main(String[] args) {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 6;
        int count = args.length > 1 ? Integer.parseInt(args[1]) : 600_000;
        Random random = new Random(4);
        long sum = 0;
        for (int round = 0; round < rounds; round++) {
            TreeMap<Integer, List<Row>> byCustomer = load(count, random).stream()
                    .collect(Collectors.groupingBy(Row::customer, TreeMap::new, Collectors.toList()));
            for (int i = 0; i < count / 50; i++) sum += query(byCustomer, random.nextInt(count / 8));
        }
        System.out.println(sum);
    }
}
