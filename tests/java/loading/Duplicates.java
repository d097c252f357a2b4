// flags: -Xmx64m
// tenure: -XX:MaxMetaspaceSize=4m
import java.io.InputStream;

/** A loader that lives on does not keep the classes that it was refused. */
public class Duplicates extends ClassLoader
{
    static class Sample
    {
    }

    public static void main(String[] args) throws Exception
    {
        try (InputStream in = Duplicates.class.getResourceAsStream("Duplicates$Sample.class")) {
            byte[] file = in.readAllBytes();
            Duplicates loader = new Duplicates();
            int refused = 0;
            for (int i = 0; i < 5000; i++) {
                try {
                    loader.defineClass(null, file, 0, file.length);
                } catch (LinkageError expected) {
                    refused++;
                }
            }
            System.out.println("refused " + refused);
        }
    }
}
