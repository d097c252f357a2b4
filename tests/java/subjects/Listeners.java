import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;

/** Serves requests through a busy cache that is bounded. Its argument says where it leaks, if anywhere. */
public class Listeners {
    static final Map<Integer, Object> CACHE = new HashMap<>();
    static final List<Object> LISTENERS = new ArrayList<>();
    static final Object[] WARMED = new Object[8000];
    static final Object[] WEAKLY_HELD = new Object[3000];

    static byte[] body() {
        return new byte[1000];
    }

    static int[] listener() {
        return new int[50];
    }

    public static void main(String[] args) {
        List<Object> local = new LinkedList<>();
        for (int i = 0; i < 300_000; i++) {
            CACHE.put(i % 4000, body());
            if (i % 20 == 0) {
                WARMED[i / 20 % WARMED.length] = new long[30];
            }
            if (i % 10 != 0) {
                continue;
            }
            switch (args[0]) {
                case "static" -> LISTENERS.add(listener());
                case "local" -> local.add(listener());
                default -> WEAKLY_HELD[i / 100] = new WeakReference<>(listener());
            }
        }
        System.out.println(local.size());
    }
}
