// flags: -Xmx128m
// jars: guava.jar (libguava-java)
// short: 1
// smallest heap: 4m
import com.google.common.base.*;
import com.google.common.cache.*;
import com.google.common.collect.*;
import com.google.common.graph.*;
import com.google.common.hash.*;
import java.util.List;
import java.util.Random;

/** Sums up a site's visits with Guava's caches, collections, graphs and hashes. Held out: tune nothing to it. */
public class Visits {
    record Visit(int user, String from, String to, int second) {}

    static final Splitter FIELDS = Splitter.on(';').trimResults();
    static final LoadingCache<String, String> titles = CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(300)
        .recordStats().build(CacheLoader.from(path -> CaseFormat.LOWER_HYPHEN.to(CaseFormat.UPPER_CAMEL, path)));

    static Visit parse(String line) {
        List<String> fields = FIELDS.splitToList(line);
        return new Visit(Integer.parseInt(fields.get(0)), titles.getUnchecked(fields.get(1)),
            titles.getUnchecked(fields.get(2)), Integer.parseInt(fields.get(3)));
    }

    static long summarise(List<Visit> visits) {
        Multiset<String> views = TreeMultiset.create();
        RangeSet<Integer> busy = TreeRangeSet.create();
        MutableGraph<String> links = GraphBuilder.directed().allowsSelfLoops(true).build();
        BloomFilter<CharSequence> seen = BloomFilter.create(Funnels.unencodedCharsFunnel(), 1000);
        long sum = 0;
        for (Visit visit : visits) {
            views.add(visit.to());
            busy.add(Range.closedOpen(visit.second(), visit.second() + 30));
            links.putEdge(visit.from(), visit.to());
            if (seen.put(visit.to())) sum++;
        }
        for (List<Visit> ofUser : Multimaps.asMap(Multimaps.index(visits, Visit::user)).values())
            sum += ImmutableSortedSet.copyOf(Lists.transform(ofUser, Visit::to)).first().length();
        String favourites = Joiner.on(',').join(Iterables.limit(Multisets.copyHighestCountFirst(views).entrySet(), 20));
        return sum + busy.asRanges().size() + Graphs.reachableNodes(links, visits.get(0).from()).size()
            + Hashing.murmur3_128().hashUnencodedChars(favourites).asInt();
    }

    public static void main(String[] args) {
        int days = args.length > 0 ? Integer.parseInt(args[0]) : 500;
        Random random = new Random(1);
        long sum = 0;
        Warm warm = new Warm(days);
        for (int day = 0; warm.continues(day); day++) {
            ImmutableList.Builder<Visit> visits = ImmutableList.builder();
            for (int i = 0; i < 2000; i++)
                visits.add(parse(Joiner.on("; ").join(random.nextInt(200), "some-page-" + random.nextInt(400),
                    "some-page-" + random.nextInt(400), random.nextInt(86_400))));
            sum += summarise(visits.build());
        }
        System.out.println(sum + " " + titles.stats().hitCount());
    }
}
