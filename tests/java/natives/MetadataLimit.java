// flags: -Xmx64m -XX:MaxMetaspaceSize=12m
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;

/** Class metadata has a limit of its own, and dropped loaders give theirs back. */
public class MetadataLimit extends ClassLoader {
    static class Sample {}

    static Class<?> define(byte[] file) {
        return new MetadataLimit().defineClass(null, file, 0, file.length);
    }

    public static void main(String[] args) throws Exception {
        byte[] file = MetadataLimit.class.getResourceAsStream("MetadataLimit$Sample.class").readAllBytes();
        List<Class<?>> kept = new ArrayList<>();
        String failure;
        try {
            while (true) {
                kept.add(define(file));
            }
        } catch (OutOfMemoryError e) {
            failure = e.getMessage();
        }
        int fitted = kept.size();
        kept.clear();
        for (int i = 0; i < 3 * fitted; i++) {
            define(file);
        }
        System.out.println(failure);
        System.out.println(ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount() >= 2 * fitted);
    }
}
