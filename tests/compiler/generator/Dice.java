import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/**
 * The seeded source of every choice. Each program favours some options and neglects others, which finds
 * more faults than one even mixture does (Groce et al., "Swarm Testing", ISSTA 2012).
 */
final class Dice {
    /** `text` gives null where the option does not apply. */
    record Option(int weight, Supplier<String> text) {}

    private final SplittableRandom random;
    /** An option is known by the class of its lambda. */
    private final Map<Class<?>, Integer> favour = new HashMap<>();

    Dice(int seed) {
        random = new SplittableRandom(seed);
    }

    static Option option(int weight, Supplier<String> text) {
        return new Option(weight, text);
    }

    /** Both bounds are included. */
    int between(int low, int high) {
        return random.nextInt(low, high + 1);
    }

    long bits() {
        return random.nextLong();
    }

    boolean oneIn(int count) {
        return random.nextInt(count) == 0;
    }

    @SafeVarargs
    final <T> T oneOf(T... items) {
        return items[random.nextInt(items.length)];
    }

    /** Null if there is none. */
    <T> T among(List<T> items) {
        return items.isEmpty() ? null : items.get(random.nextInt(items.size()));
    }

    /** At least one option must apply. */
    String choose(Option... options) {
        int total = 0;
        for (Option option : options)
            total += weight(option);
        for (;;) {
            int ticket = random.nextInt(total);
            int index = 0;
            while ((ticket -= weight(options[index])) >= 0)
                index++;
            String text = options[index].text.get();
            if (text != null)
                return text;
        }
    }

    private int weight(Option option) {
        return option.weight * favour.computeIfAbsent(option.text.getClass(), key -> oneOf(1, 4, 4, 12));
    }
}
