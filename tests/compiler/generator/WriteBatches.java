import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/**
 * Usage: WriteBatches FOLDER SIZE FIRST_SEED...
 * For each first seed, writes the sources of SIZE programs and their programs.jar to FOLDER/FIRST_SEED, and
 * then prints the seed. One javac serves them all, since a cold one is several times slower.
 */
public class WriteBatches {
    private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();
    private static final StandardJavaFileManager FILES = JAVAC.getStandardFileManager(null, null, null);

    public static void main(String[] arguments) throws IOException {
        int size = Integer.parseInt(arguments[1]);
        for (String first : List.of(arguments).subList(2, arguments.length)) {
            Path folder = Files.createDirectories(Path.of(arguments[0], first));
            List<Path> sources = new ArrayList<>();
            for (int seed = Integer.parseInt(first); sources.size() < size; seed++)
                sources.add(Files.writeString(folder.resolve("Program" + seed + ".java"), new ProgramWriter(seed).source()));
            compile(sources, folder.resolve("programs.jar"));
            System.out.println(first);
        }
    }

    private static void compile(List<Path> sources, Path jarFile) throws IOException {
        try (var jar = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(jarFile)))) {
            jar.setLevel(1);
            var intoJar = new ForwardingJavaFileManager<>(FILES) {
                @Override
                public JavaFileObject getJavaFileForOutput(Location location, String name, JavaFileObject.Kind kind,
                    FileObject sibling) {
                    return entry(jar, name + kind.extension);
                }
            };
            List<String> options = List.of("-proc:none", "-nowarn", "-Xlint:none");
            if (!JAVAC.getTask(null, intoJar, null, options, null, FILES.getJavaFileObjectsFromPaths(sources)).call())
                throw new IllegalStateException("javac refuses a generated program");
        }
    }

    private static JavaFileObject entry(ZipOutputStream jar, String name) {
        return new SimpleJavaFileObject(URI.create("entry:/" + name), JavaFileObject.Kind.CLASS) {
            @Override
            public OutputStream openOutputStream() {
                return new ByteArrayOutputStream() {
                    @Override
                    public void close() throws IOException {
                        jar.putNextEntry(new ZipEntry(name));
                        writeTo(jar);
                    }
                };
            }
        };
    }
}
