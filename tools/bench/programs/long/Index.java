// flags: -Xmx256m
// jars: lucene-core-8.7.0.jar (liblucene8-java)
// short: 200
// smallest heap: 92m
import java.util.Random;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.search.*;
import org.apache.lucene.store.ByteBuffersDirectory;

/** Builds a full-text index of generated documents, then searches it. */
public class Index {
    static final Random random = new Random(1);

    static String word() {
        return "w" + Integer.toString((int) Math.pow(50_000, random.nextDouble()), 36);
    }

    public static void main(String[] args) throws Exception {
        int documents = args.length > 0 ? Integer.parseInt(args[0]) : 80_000;
        var directory = new ByteBuffersDirectory();
        var config = new IndexWriterConfig(new StandardAnalyzer()).setMergeScheduler(new SerialMergeScheduler());
        try (IndexWriter writer = new IndexWriter(directory, config)) {
            Warm indexing = new Warm(documents);
            for (int i = 0; indexing.continues(i); i++) {
                StringBuilder text = new StringBuilder();
                for (int j = 0; j < 100; j++) text.append(word()).append(j % 12 == 11 ? ". " : " ");
                Document document = new Document();
                document.add(new TextField("body", text.toString(), Field.Store.YES));
                writer.addDocument(document);
            }
        }
        IndexSearcher searcher = new IndexSearcher(DirectoryReader.open(directory));
        long sum = 0;
        Warm searching = new Warm(documents / 16);
        for (int i = 0; searching.continues(i); i++) {
            var query = new BooleanQuery.Builder().add(new PhraseQuery("body", word(), word()), BooleanClause.Occur.SHOULD)
                .add(new TermQuery(new Term("body", word())), BooleanClause.Occur.SHOULD);
            for (ScoreDoc hit : searcher.search(query.build(), 5).scoreDocs) sum += searcher.doc(hit.doc).get("body").length();
        }
        System.out.println(sum);
    }
}
