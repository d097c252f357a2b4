// flags: -Xmx32m --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.util.Arrays;
import java.util.function.Consumer;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.MethodVisitor;

/** Classes that do not fit together, and the error that each misfit gives. */
public class LinkageErrors {
    static final String OBJECT = "java/lang/Object", GET = "()Ljava/lang/Object;";
    static final int INTERFACE = ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT;
    static final Consumer<ClassWriter> EMPTY = writer -> {};

    static Consumer<ClassWriter> method(int access, String name, String descriptor) {
        return writer -> Forge.method(writer, access, name, descriptor, (access & (ACC_ABSTRACT | ACC_NATIVE)) != 0 ? null : code -> {
            code.visitLdcInsn(name + " ran");
            code.visitInsn(ARETURN);
        });
    }

    static Forge library() {
        return new Forge()
            .add(ACC_PUBLIC, "lib/Thing", OBJECT, method(ACC_PUBLIC, "get", GET)
                .andThen(method(ACC_PUBLIC | ACC_STATIC, "stat", GET)).andThen(method(ACC_PRIVATE, "secret", GET))
                .andThen(method(ACC_PROTECTED | ACC_STATIC, "guarded", GET)).andThen(method(ACC_PUBLIC | ACC_FINAL, "last", GET))
                .andThen(method(ACC_PUBLIC | ACC_NATIVE, "foreign", GET))
                .andThen(writer -> writer.visitField(ACC_PUBLIC | ACC_FINAL, "field", "Ljava/lang/Object;", null, null))
                .andThen(writer -> writer.visitField(ACC_STATIC, "local", "Ljava/lang/Object;", null, null)))
            .add(0, "lib/Closed", OBJECT, EMPTY)
            .add(INTERFACE, "lib/Wanted", OBJECT, method(ACC_PUBLIC | ACC_ABSTRACT, "get", GET))
            .add(INTERFACE, "lib/Left", OBJECT, method(ACC_PUBLIC, "get", GET))
            .add(INTERFACE, "lib/Right", OBJECT, method(ACC_PUBLIC, "get", GET))
            .add(ACC_PUBLIC, "lib/Lacking", OBJECT, EMPTY, "lib/Wanted")
            .add(ACC_PUBLIC, "lib/Shy", OBJECT, method(0, "get", GET), "lib/Wanted")
            .add(ACC_PUBLIC, "lib/Torn", OBJECT, EMPTY, "lib/Left", "lib/Right");
    }

    static void create(MethodVisitor code, String name) {
        code.visitTypeInsn(NEW, name);
        code.visitInsn(DUP);
        code.visitMethodInsn(INVOKESPECIAL, name, "<init>", "()V", false);
    }

    static void check(String label, Consumer<MethodVisitor> body) {
        Forge forge = library().addCallable("User", body);
        Probe.show(label, () -> forge.call("User"));
        Probe.showKind("  again", () -> forge.call("User"));
    }

    static void call(int opcode, String receiver, String owner, String name) {
        check(opcode + " " + receiver + " " + owner + "." + name, code -> {
            create(code, receiver);
            code.visitMethodInsn(opcode, owner, name, GET, opcode == INVOKEINTERFACE);
        });
    }

    static void field(int opcode, String name) {
        check(opcode + " " + name, code -> {
            create(code, "lib/Thing");
            code.visitInsn(DUP);
            code.visitInsn(DUP);
            code.visitFieldInsn(opcode, "lib/Thing", name, "Ljava/lang/Object;");
        });
    }

    static void define(String superName, Consumer<ClassWriter> members, String... interfaces) {
        Probe.show("extends " + superName + Arrays.toString(interfaces),
            () -> Class.forName("User", true, library().add(ACC_PUBLIC, "User", superName, members, interfaces)));
    }

    static class Definer extends ClassLoader {
        Object define(String name, byte[] file) {
            return defineClass(name, file, 0, file.length);
        }
    }

    /** Two loaders that each have a class Shared, and meet in a method that takes one. */
    static void constraints(String label, boolean loadsEarly, boolean overrides) {
        String descriptor = "(LShared;)Ljava/lang/Object;";
        Forge parent = new Forge().add(ACC_PUBLIC, "Shared", OBJECT, EMPTY).add(ACC_PUBLIC, "Host", OBJECT, method(ACC_PUBLIC, "take", descriptor));
        Forge child = new Forge(parent).add(ACC_PUBLIC, "Shared", OBJECT, EMPTY)
            .add(ACC_PUBLIC, "Heir", "Host", method(ACC_PUBLIC, "take", descriptor))
            .addCallable("User", code -> {
                create(code, overrides ? "Heir" : "Host");
                code.visitInsn(ACONST_NULL);
                code.visitMethodInsn(INVOKEVIRTUAL, overrides ? "Heir" : "Host", "take", descriptor, false);
            });
        Probe.showKind(label + " parent", () -> Class.forName("Shared", false, parent));
        if (loadsEarly)
            Probe.showKind(label + " child", () -> Class.forName("Shared", false, child));
        Probe.showKind(label + " call", () -> child.call("User"));
        Probe.showKind(label + " child", () -> Class.forName("Shared", false, child));
    }

    public static void main(String[] arguments) {
        for (String name : new String[] {"get", "absent", "stat", "secret", "foreign"})
            call(INVOKEVIRTUAL, "lib/Thing", "lib/Thing", name);
        call(INVOKESTATIC, "lib/Thing", "lib/Thing", "get");
        call(INVOKESTATIC, "lib/Thing", "lib/Thing", "guarded");
        call(INVOKEINTERFACE, "lib/Thing", "lib/Thing", "get");
        call(INVOKEVIRTUAL, "lib/Lacking", "lib/Wanted", "get");
        for (String receiver : new String[] {"lib/Thing", "lib/Lacking", "lib/Shy"})
            call(INVOKEINTERFACE, receiver, "lib/Wanted", "get");
        call(INVOKEVIRTUAL, "lib/Torn", "lib/Torn", "get");
        field(GETFIELD, "absent");
        field(GETSTATIC, "field");
        field(GETSTATIC, "local");
        field(PUTFIELD, "field");
        for (String name : new String[] {"lib/Absent", "lib/Closed", "lib/Wanted", "jdk/internal/misc/VM"})
            check("new " + name, code -> create(code, name));

        for (String superName : new String[] {"lib/Absent", "lib/Closed", "lib/Wanted", "java/lang/String", "User", "sun/nio/ch/Util"})
            define(superName, EMPTY);
        define(OBJECT, EMPTY, "lib/Thing");
        define(OBJECT, EMPTY, "java/lang/constant/ConstantDesc");
        define("lib/Thing", method(ACC_PUBLIC, "last", GET));

        byte[] file = Forge.fileOf("Probe");
        Definer definer = new Definer();
        Probe.show("wrong name", () -> definer.define("Other", file));
        Probe.show("no name", () -> definer.define(null, file));
        Probe.show("twice", () -> definer.define("Probe", file));
        Probe.showKind("truncated", () -> new Definer().define("Probe", Arrays.copyOf(file, 100)));
        Probe.show("reserved package", () -> new Forge().add(ACC_PUBLIC, "java/lang/Mine", OBJECT, EMPTY).loadClass("java.lang.Mine"));

        constraints("early", true, false);
        constraints("late", false, false);
        constraints("early override", true, true);
        constraints("late override", false, true);
    }
}
