// flags: -Xmx48m
// stress: 20
import java.io.*;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.*;
import java.util.zip.*;

/** Files, channels and compression: the JDK's libjava, libnio and libzip. */
public class FilesAndZip {
    static byte[] sample(int size) {
        byte[] data = new byte[size];
        Random random = new Random(size);
        for (int i = 0; i < size; i += 1 + random.nextInt(400)) {
            data[i] = (byte) random.nextInt();
        }
        return data;
    }

    static void streams(Path folder) throws IOException {
        File file = folder.resolve("plain").toFile();
        try (OutputStream out = new FileOutputStream(file)) {
            out.write(sample(100_000));
            out.write(7);
        }
        try (RandomAccessFile in = new RandomAccessFile(file, "r")) {
            in.seek(100_000);
            System.out.println(in.length() + " " + in.read() + " " + in.read());
        }
        try (InputStream in = new FileInputStream(file)) {
            System.out.println(Arrays.equals(in.readNBytes(100_000), sample(100_000)));
        }
        try (InputStream in = new FileInputStream(folder.resolve("absent").toFile())) {
            System.out.println(in.read());
        } catch (FileNotFoundException e) {
            System.out.println(e.getMessage().replace(folder.toString(), ""));
        }
    }

    static void channels(Path folder) throws IOException {
        Path path = folder.resolve("mapped");
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.READ,
                StandardOpenOption.WRITE); var lock = channel.lock()) {
            channel.map(FileChannel.MapMode.READ_WRITE, 0, 4096).asLongBuffer().put(new long[] {1, -2, 3});
            ByteBuffer read = ByteBuffer.allocate(24).order(ByteOrder.LITTLE_ENDIAN);
            channel.read(read, 0);
            System.out.println(read.getLong(0) + " " + read.getInt(13) + " " + lock.isValid());
        }
        Files.createSymbolicLink(folder.resolve("link"), Files.move(path, folder.resolve("moved")));
        System.out.println(Files.size(folder.resolve("link")));
        try {
            Files.delete(folder);
        } catch (DirectoryNotEmptyException e) {
            System.out.println(e.getClass());
        }
    }

    static void archive(Path folder) throws IOException {
        File file = folder.resolve("archive.zip").toFile();
        try (ZipOutputStream out = new ZipOutputStream(new FileOutputStream(file))) {
            for (int size = 1; size < 1_000_000; size *= 30) {
                out.putNextEntry(new ZipEntry("entry" + size));
                out.write(sample(size));
            }
        }
        try (ZipFile zip = new ZipFile(file)) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                byte[] data = zip.getInputStream(entry).readAllBytes();
                System.out.println(entry + " " + entry.getCrc() + " " + Arrays.equals(data, sample(data.length)));
            }
        }
        try (var zip = FileSystems.newFileSystem(file.toPath())) {
            System.out.println(Files.size(zip.getPath("entry900")));
        }
    }

    /** Threads inflate into different parts of one array, a little at a time, while it moves. */
    static void sharedOutput() throws InterruptedException {
        byte[] part = sample(1 << 20), packed = new byte[part.length], whole = new byte[4 * part.length];
        Deflater deflater = new Deflater();
        deflater.setInput(part);
        deflater.finish();
        int size = deflater.deflate(packed);
        Thread[] threads = new Thread[4];
        Arrays.setAll(threads, i -> new Thread(() -> {
            Inflater inflater = new Inflater();
            inflater.setInput(packed, 0, size);
            try {
                for (int at = i * part.length; !inflater.finished(); ) {
                    at += inflater.inflate(whole, at, Math.min(64, (i + 1) * part.length - at));
                }
            } catch (DataFormatException e) {
                throw new AssertionError(e);
            }
        }));
        Arrays.stream(threads).forEach(Thread::start);
        System.gc();
        for (Thread thread : threads) {
            thread.join();
        }
        for (Checksum sum : List.of(new CRC32(), new Adler32(), new CRC32C())) {
            sum.update(whole);
            System.out.println(sum.getValue());
        }
    }

    public static void main(String[] args) throws Exception {
        Path folder = Files.createTempDirectory(Path.of("."), "files");
        streams(folder);
        channels(folder);
        archive(folder);
        sharedOutput();
        try (var listing = Files.list(folder)) {
            System.out.println(listing.map(Path::getFileName).sorted().toList());
        }
    }
}
