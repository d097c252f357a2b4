// flags: -Xmx128m
// jars: Saxon-HE.jar (libsaxonhe-java)
// short: 1
// smallest heap: 6m
import java.io.*;
import java.util.Random;
import javax.xml.transform.stream.StreamSource;
import net.sf.saxon.s9api.*;

/** XSLT that groups, sorts and formats generated loans of a library. Held out: tune nothing to it. */
public class Transform {
    static final String STYLESHEET = """
        <xsl:stylesheet version="3.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
          <xsl:key name="by-reader" match="loan" use="@reader"/>
          <xsl:template match="/loans">
            <report>
              <xsl:for-each-group select="loan" group-by="@shelf">
                <xsl:sort select="sum(current-group()/fine)" order="descending"/>
                <shelf name="{current-grouping-key()}" days="{format-number(avg(current-group()/days), '0.00')}">
                  <xsl:apply-templates select="current-group()[days > 10]">
                    <xsl:sort select="title"/>
                  </xsl:apply-templates>
                </shelf>
              </xsl:for-each-group>
            </report>
          </xsl:template>
          <xsl:template match="loan[fine > 5]">
            <late others="{count(key('by-reader', @reader)) - 1}">
              <xsl:value-of select="replace(title, '(\\d+) of (\\w+)', '$2, $1')"/>
            </late>
          </xsl:template>
          <xsl:template match="loan">
            <due><xsl:value-of select="reverse(tokenize(title, ' ')) ! upper-case(.)" separator="-"/></due>
          </xsl:template>
        </xsl:stylesheet>
        """;

    static String loans(Random random) {
        StringBuilder text = new StringBuilder("<loans>");
        for (int i = 0; i < 400; i++) {
            text.append("<loan reader='r").append(random.nextInt(90)).append("' shelf='s").append(random.nextInt(25));
            text.append("'><title>Part ").append(random.nextInt(30)).append(" of ");
            text.append(Integer.toString(random.nextInt(1 << 24), 36)).append("</title><days>").append(random.nextInt(40));
            text.append("</days><fine>").append(random.nextInt(40) / 4.0).append("</fine></loan>");
        }
        return text.append("</loans>").toString();
    }

    public static void main(String[] args) throws SaxonApiException {
        int documents = args.length > 0 ? Integer.parseInt(args[0]) : 700;
        Processor processor = new Processor(false);
        XsltExecutable stylesheet = processor.newXsltCompiler().compile(new StreamSource(new StringReader(STYLESHEET)));
        Random random = new Random(1);
        long sum = 0;
        Warm warm = new Warm(documents);
        for (int i = 0; warm.continues(i); i++) {
            StringWriter report = new StringWriter();
            stylesheet.load30().transform(new StreamSource(new StringReader(loans(random))), processor.newSerializer(report));
            sum += report.toString().hashCode();
        }
        System.out.println(sum);
    }
}
