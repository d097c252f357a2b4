// flags: -Xmx128m
// jars: commons-compress.jar xz.jar (libcommons-compress-java libxz-java)
// short: 2 1
// smallest heap: 52m
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import org.apache.commons.compress.archivers.tar.*;
import org.apache.commons.compress.compressors.bzip2.*;
import org.apache.commons.compress.compressors.xz.*;

/** Packs generated logs into tar archives, with bzip2 and xz in turn, and unpacks them. Held out: tune nothing to it. */
public class Archive {
    static final String[] VERBS = {"GET", "PUT", "POST", "DELETE"};

    static byte[] log(Random random) {
        StringBuilder text = new StringBuilder();
        for (int line = 0; line < 300; line++) {
            text.append("host-").append(random.nextInt(20)).append(' ').append(VERBS[random.nextInt(VERBS.length)]);
            text.append(" /shelf/").append(Integer.toHexString(random.nextInt(3000)));
            text.append(" took ").append(random.nextInt(900)).append(" ms\n");
        }
        return text.toString().getBytes(StandardCharsets.UTF_8);
    }

    static void pack(OutputStream sink, int files, Random random) throws IOException {
        try (var tar = new TarArchiveOutputStream(sink)) {
            for (int i = 0; i < files; i++) {
                byte[] contents = log(random);
                var entry = new TarArchiveEntry("logs/day-" + i + ".txt");
                entry.setSize(contents.length);
                entry.setModTime(0);
                tar.putArchiveEntry(entry);
                tar.write(contents);
                tar.closeArchiveEntry();
            }
        }
    }

    static long unpack(InputStream source) throws IOException {
        long sum = 0;
        try (var tar = new TarArchiveInputStream(source)) {
            while (tar.getNextTarEntry() != null) sum += Arrays.hashCode(tar.readAllBytes());
        }
        return sum;
    }

    public static void main(String[] args) throws IOException {
        int archives = args.length > 0 ? Integer.parseInt(args[0]) : 24;
        int files = args.length > 1 ? Integer.parseInt(args[1]) : 50;
        Random random = new Random(1);
        long packedBytes = 0, sum = 0;
        Warm warm = new Warm(archives);
        for (int i = 0; warm.continues(i); i++) {
            boolean isXz = i % 2 == 1;
            var packed = new ByteArrayOutputStream();
            pack(isXz ? new XZCompressorOutputStream(packed, 4) : new BZip2CompressorOutputStream(packed), files, random);
            var source = new ByteArrayInputStream(packed.toByteArray());
            sum += unpack(isXz ? new XZCompressorInputStream(source) : new BZip2CompressorInputStream(source));
            packedBytes += packed.size();
        }
        System.out.println(packedBytes + " " + sum);
    }
}
