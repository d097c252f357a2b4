// flags: -Xmx384m
// short: 300000
// smallest heap: 130m
import java.util.SplittableRandom;

/** Scattered stores of new objects into two huge arrays, amid short-lived garbage. Argument: stores. */
public class Sparse {
    record Reading(long time, double value, Reading previous) {}

    public static void main(String[] args) {
        int stores = args.length > 0 ? Integer.parseInt(args[0]) : 8_000_000;
        Reading[] latest = new Reading[12_000_000];
        Object[] labels = new Object[6_000_000];
        SplittableRandom random = new SplittableRandom(2);
        long sum = 0;
        for (int time = 0; time < stores; time++) {
            int sensor = random.nextInt(latest.length / 16) * 16;
            Reading last = latest[sensor];
            Reading previous = last != null && last.previous() == null ? last : null;
            latest[sensor] = new Reading(time, random.nextDouble(), previous);
            String line = sensor + "@" + time;
            sum += line.hashCode() + (last != null ? last.time() : 0);
            if (time % 8 == 0) labels[random.nextInt(labels.length / 40) * 40] = line;
        }
        System.out.println(sum);
    }
}
