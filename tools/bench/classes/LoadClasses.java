import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.zip.ZipFile;

/**
 * Usage: LoadClasses jdk|jars COUNT. Loads and links classes of the JDK or of the class path, without running them.
 * They are drawn at random, so that a small sample is like a large one. Prints the resident memory, in KiB: first the
 * anonymous part, then the part that is mapped from files.
 */
public class LoadClasses {
    public static void main(String[] args) throws IOException {
        List<String> files = args[0].equals("jdk") ? inJdk() : inJars();
        files.removeIf(file -> !file.endsWith(".class") || file.contains("-"));
        Collections.sort(files);
        Collections.shuffle(files, new Random(1));
        for (String file : files.subList(0, Math.min(files.size(), Integer.parseInt(args[1])))) {
            link(file.substring(0, file.length() - ".class".length()).replace('/', '.'));
        }
        System.out.println(status("RssAnon:") + " " + status("RssFile:"));
    }

    static void link(String name) {
        try {
            Class.forName(name, false, ClassLoader.getSystemClassLoader()).getConstructors();
        } catch (ClassNotFoundException | LinkageError | SecurityException e) {
            // It needs a module or a jar that is not there.
        }
    }

    static List<String> inJdk() throws IOException {
        List<String> files = new ArrayList<>();
        try (var paths = Files.walk(FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules"))) {
            paths.filter(path -> path.getNameCount() > 2)
                    .forEach(path -> files.add(path.subpath(2, path.getNameCount()).toString()));
        }
        return files;
    }

    static List<String> inJars() throws IOException {
        List<String> files = new ArrayList<>();
        for (String path : System.getProperty("java.class.path").split(File.pathSeparator)) {
            if (path.endsWith(".jar")) {
                try (ZipFile jar = new ZipFile(path)) {
                    jar.stream().forEach(entry -> files.add(entry.getName()));
                }
            }
        }
        return files;
    }

    static String status(String key) throws IOException {
        for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
            if (line.startsWith(key)) {
                return line.replaceAll("\\D", "");
            }
        }
        throw new IOException("no " + key);
    }
}
