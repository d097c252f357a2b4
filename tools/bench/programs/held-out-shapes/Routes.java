// flags: -Xmx256m
// short: 3 60
// smallest heap: 26m
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;

/** Shortest paths over a lasting road map, with tables that last for one search. Arguments: searches, map width. */
public class Routes {
    record Place(int x, int y) {}

    record Road(Place to, int minutes) {}

    record Step(Place at, int minutes, Step from) implements Comparable<Step> {
        @Override
        public int compareTo(Step other) {
            return Integer.compare(minutes, other.minutes);
        }
    }

    static int search(Map<Place, List<Road>> roads, Place start, Place goal) {
        Map<Place, Step> settled = new HashMap<>();
        PriorityQueue<Step> frontier = new PriorityQueue<>(List.of(new Step(start, 0, null)));
        while (!settled.containsKey(goal)) {
            Step step = frontier.remove();
            if (settled.putIfAbsent(step.at(), step) != null) continue;
            for (Road road : roads.get(step.at())) frontier.add(new Step(road.to(), step.minutes() + road.minutes(), step));
        }
        return settled.get(goal).minutes();
    }

    public static void main(String[] args) {
        int searches = args.length > 0 ? Integer.parseInt(args[0]) : 60;
        int width = args.length > 1 ? Integer.parseInt(args[1]) : 3000;
        int depth = 24;
        Random random = new Random(7);
        Map<Place, List<Road>> roads = new HashMap<>();
        for (int x = 0; x < width; x++) {
            for (int y = 0; y < depth; y++) {
                Place[] neighbours = {new Place((x + 1) % width, y), new Place((x + width - 1) % width, y),
                    new Place(x, (y + 1) % depth), new Place(x, (y + depth - 1) % depth)};
                List<Road> out = new ArrayList<>();
                for (Place neighbour : neighbours) out.add(new Road(neighbour, 1 + random.nextInt(20)));
                roads.put(new Place(x, y), out);
            }
        }
        long sum = 0;
        for (int i = 0; i < searches; i++) {
            sum += search(roads, new Place(random.nextInt(width), 0), new Place(random.nextInt(width), depth / 2));
        }
        System.out.println(sum);
    }
}
