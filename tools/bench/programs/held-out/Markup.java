// flags: -Xmx128m
// jars: jsoup.jar (libjsoup-java)
// short: 3
// smallest heap: 4m
import java.util.Random;
import org.jsoup.Jsoup;
import org.jsoup.nodes.*;
import org.jsoup.safety.*;

/** Parses untidy generated HTML, queries and edits it, and cleans it. Held out: tune nothing to it. */
public class Markup {
    static final String[] PIECES = {
        "<p class='note k#'>Paragraph # with <b>bold <i>and crossed</b> tags</i> &amp; an entity",
        "<ul><li>one #<li><a href='/page/#' onclick='go(#)'>two</a><li>three &eacute;</ul>",
        "<table><tr><td>#<td class=price>#.50<tr><td colspan=2>total</table>",
        "<div id=part#><h2>Heading #</h2><img src='picture#.png' alt=picture>",
        "</div><!-- comment # --><script>count(#)</script>",
    };

    static String page(Random random) {
        StringBuilder text = new StringBuilder("<!doctype html><title>Page</title>");
        for (int i = 0; i < 150; i++)
            text.append(PIECES[random.nextInt(PIECES.length)].replace("#", Integer.toString(random.nextInt(500))));
        return text.toString();
    }

    public static void main(String[] args) {
        int pages = args.length > 0 ? Integer.parseInt(args[0]) : 1800;
        Random random = new Random(1);
        Cleaner cleaner = new Cleaner(Safelist.relaxed());
        long sum = 0;
        Warm warm = new Warm(pages);
        for (int i = 0; warm.continues(i); i++) {
            Document document = Jsoup.parse(page(random));
            for (Element link : document.select("ul > li a[href^=/page]")) link.attr("title", link.text()).wrap("<em>");
            sum += document.select("div:has(h2) td.price, p.note:contains(7)").text().hashCode();
            sum += cleaner.clean(document).outerHtml().hashCode();
        }
        System.out.println(sum);
    }
}
