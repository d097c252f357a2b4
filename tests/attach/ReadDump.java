import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeSet;
import org.graalvm.visualvm.lib.jfluid.heap.FieldValue;
import org.graalvm.visualvm.lib.jfluid.heap.GCRoot;
import org.graalvm.visualvm.lib.jfluid.heap.Heap;
import org.graalvm.visualvm.lib.jfluid.heap.HeapFactory;
import org.graalvm.visualvm.lib.jfluid.heap.Instance;
import org.graalvm.visualvm.lib.jfluid.heap.JavaClass;
import org.graalvm.visualvm.lib.jfluid.heap.JavaFrameGCRoot;
import org.graalvm.visualvm.lib.jfluid.heap.ObjectArrayInstance;
import org.graalvm.visualvm.lib.jfluid.heap.PrimitiveArrayInstance;

/** Prints what VisualVM's library finds of Watched in each heap dump, to a file beside it. */
public class ReadDump {
    static String text(Instance string) {
        StringBuilder text = new StringBuilder();
        for (String value : ((PrimitiveArrayInstance) string.getValueOfField("value")).getValues()) {
            text.append((char) Integer.parseInt(value));
        }
        return text.toString();
    }

    static void describeValues(JavaClass watched, StringBuilder out) {
        Instance item = ((ObjectArrayInstance) watched.getValueOfStaticField("ITEMS")).getValues().get(7);
        TreeSet<String> fields = new TreeSet<>();
        for (FieldValue field : item.getFieldValues()) {
            String name = field.getField().getName();
            fields.add(
                name + "=" +
                (name.equals("label") ? text((Instance) item.getValueOfField(name)) : field.getValue()));
        }
        List<String> large = ((PrimitiveArrayInstance) watched.getValueOfStaticField("LARGE")).getValues();
        Instance weak = (Instance) watched.getValueOfStaticField("WEAK");
        out.append("fields " + fields + "\n");
        out.append("answer " + watched.getValueOfStaticField("answer") + "\n");
        out.append("large " + large.size() + " ends in " + large.get(large.size() - 1) + "\n");
        out.append("weakly held " + item.equals(weak.getValueOfField("referent")) + "\n");
        out.append("loader " + watched.getClassLoader().getJavaClass().getName() + "\n");
    }

    static void describeLocal(Heap heap, StringBuilder out) {
        for (GCRoot root : heap.getGCRoots(heap.getJavaClassByName("Watched$Local").getInstances().get(0))) {
            JavaFrameGCRoot frame = (JavaFrameGCRoot) root;
            Instance thread = frame.getThreadGCRoot().getInstance();
            out.append("local in " +
                       frame.getThreadGCRoot().getStackTrace()[frame.getFrameNumber()].getMethodName());
            out.append(" of " + text((Instance) thread.getValueOfField("name")) + "\n");
        }
    }

    static boolean isRooted(Instance instance) {
        return instance.isGCRoot() || instance.getNearestGCRootPointer() != null;
    }

    public static void main(String[] args) throws Exception {
        for (String path : args) {
            Heap heap = HeapFactory.createHeap(new File(path));
            StringBuilder out = new StringBuilder();
            List<Instance> items = heap.getJavaClassByName("Watched$Item").getInstances();
            out.append("items " + items.size() + ", rooted " +
                       items.stream().filter(ReadDump::isRooted).count() + "\n");
            describeValues(heap.getJavaClassByName("Watched"), out);
            describeLocal(heap, out);
            Files.writeString(Path.of(path + ".txt"), out);
        }
    }
}
