// flags: -Xmx64m
import java.lang.management.ManagementFactory;
import tenure.Gc;

/** The beans count a collection once, even if finding objects to finalize makes its marking go on. */
public class GuestCollectionCount {
    static class Doomed {
        final Object[] load = new Object[50_000];

        Doomed() {
            java.util.Arrays.setAll(load, i -> new int[0][]);
        }

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            load[0] = null;
        }
    }

    static long counted() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(b -> b.getCollectionCount()).sum();
    }

    public static void main(String[] args) {
        counted();
        for (int i = 0; i < 3; i++) {
            new Doomed();
            Gc.collect();
        }
        System.out.println("counted twice: " + (counted() - Gc.stats().numGC()));
    }
}
