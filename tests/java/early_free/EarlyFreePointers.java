// flags: -Xmx32m
// modes: span
import tenure.Ptr;

/** An object that only an interior pointer leads to is not freed early. */
public class EarlyFreePointers {
    static class Counter {
        long count;
    }

    public static void main(String[] args) {
        Ptr<Long> field = null, element = null;
        long sum = 0;
        for (long i = 1; i <= 1000; i++) {
            Counter counter = new Counter();
            long[] array = {0, 2 * i};
            counter.count = i;
            if (field != null) sum += field.get() + element.get();
            field = Ptr.toField(counter, "count");
            element = Ptr.toElement(array, 1);
        }
        System.out.println(sum);
    }
}
