// flags: -Xmx128m
// jars: js.jar (rhino)
// short: 1
// smallest heap: 6m
import org.mozilla.javascript.*;

/** A scripting engine that generates classes as it goes: sorting, regular expressions, closures and objects. */
public class Script {
    static final String SOURCE = """
        function round(seed) {
            var rows = [], groups = {};
            for (var i = 0; i < 2000; i++) {
                seed = (seed * 1103 + 12345) % 65521;
                rows.push({key: 'k' + seed % 300, text: 'row ' + i + ' of ' + seed, value: seed / 7});
            }
            rows.sort(function (a, b) { return a.value - b.value; });
            rows.forEach(function (row) {
                (groups[row.key] = groups[row.key] || []).push(row.text.replace(/(\\d+) of (\\d+)/, '$2/$1'));
            });
            return JSON.stringify(groups).length;
        }
        """;

    public static void main(String[] args) {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 700;
        Context context = Context.enter();
        Scriptable scope = context.initStandardObjects();
        context.evaluateString(scope, SOURCE, "round.js", 1, null);
        long sum = 0;
        Warm warm = new Warm(rounds);
        for (int i = 0; warm.continues(i); i++)
            sum += (long) Context.toNumber(context.evaluateString(scope, "round(" + i + ")", "call", 1, null));
        System.out.println(sum);
    }
}
