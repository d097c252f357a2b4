// flags: -Xmx256m -Xmn64m
// smallest heap: 22m
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Streams that group records into sorted maps, with notes in a weak map. Argument: reports. */
public class Reports {
    record Sale(int shop, long cents, long[] history) {}

    static Sale sale(long number) {
        long mixed = number * 6364136223846793005L + 1442695040888963407L;
        return new Sale((int) (mixed >>> 56), mixed >>> 50, new long[(int) (mixed >>> 30 & 127)]);
    }

    public static void main(String[] args) {
        int reports = args.length > 0 ? Integer.parseInt(args[0]) : 30;
        Map<Object, Long> notes = new WeakHashMap<>();
        long sum = 0;
        for (long report = 0; report < reports; report++) {
            Map<Integer, List<Sale>> byShop = LongStream.range(report * 40_000, (report + 1) * 40_000)
                .mapToObj(Reports::sale)
                .filter(sale -> sale.cents() % 7 != 0)
                .collect(Collectors.groupingBy(Sale::shop, TreeMap::new, Collectors.toList()));
            for (List<Sale> sales : byShop.values()) {
                sales.stream().limit(20).forEach(sale -> notes.put(sale.history(), sale.cents()));
                sum += sales.stream().mapToLong(Sale::cents).max().orElse(0) + notes.get(sales.get(0).history());
            }
        }
        System.out.println(sum);
    }
}
