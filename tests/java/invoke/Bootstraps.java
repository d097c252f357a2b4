// flags: -Xmx32m --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
// stress: 35
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import jdk.internal.org.objectweb.asm.*;

/** invokedynamic with other bootstrap methods, dynamic constants and hidden classes. */
public class Bootstraps {
    static final String LEAD = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;", OBJECT = "Ljava/lang/Object;";
    static final String SITE_LEAD = LEAD + "Ljava/lang/invoke/MethodType;", SITE = ")Ljava/lang/invoke/CallSite;";
    static final Handle LINK = handle("Bootstraps", "link", SITE_LEAD + "[" + OBJECT + SITE);
    static final Handle MAKE = handle("Bootstraps", "make", LEAD + "Ljava/lang/Class;[" + OBJECT + ")" + OBJECT);
    static final Handle CONCAT = handle("java/lang/invoke/StringConcatFactory", "makeConcatWithConstants",
        SITE_LEAD + "Ljava/lang/String;[" + OBJECT + SITE);
    static final Handle LAMBDA = handle("java/lang/invoke/LambdaMetafactory", "metafactory",
        SITE_LEAD + "Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;Ljava/lang/invoke/MethodType;" + SITE);
    static int calls;

    static Handle handle(String owner, String name, String descriptor) {
        return new Handle(H_INVOKESTATIC, owner, name, descriptor, false);
    }

    public static CallSite link(MethodHandles.Lookup lookup, String name, MethodType type, Object... given) {
        return new ConstantCallSite(MethodHandles.constant(Object.class, make(lookup, name, null, given)));
    }

    public static Object make(MethodHandles.Lookup lookup, String name, Class<?> type, Object... given) {
        calls++;
        if (name.equals("fail"))
            throw new IllegalStateException("refused");
        return name.equals("first") ? given[0] : name.equals("none") ? null : lookup + Arrays.toString(given);
    }

    /** Runs the code twice: the second run must reuse the link, or its failure. */
    static void check(String label, Consumer<MethodVisitor> body) {
        Forge forge = new Forge().addCallable("Subject", body);
        calls = 0;
        Probe.show(label, () -> forge.call("Subject"));
        Probe.showKind("  again, after " + calls, () -> forge.call("Subject") + " " + calls);
    }

    static void concatenate(String recipe, Object... constants) {
        List<Object> given = new ArrayList<>(List.of(constants));
        given.add(0, recipe);
        check("concatenation", code -> {
            code.visitInsn(ICONST_3);
            code.visitInvokeDynamicInsn("c", "(I)Ljava/lang/String;", CONCAT, given.toArray());
        });
    }

    static void lambda(String result, String real, Handle body) {
        check("lambda", code -> {
            code.visitInvokeDynamicInsn("call", "()L" + result + ";", LAMBDA, Type.getType("()" + OBJECT), body, Type.getType(real));
            code.visitMethodInsn(INVOKEINTERFACE, "java/util/concurrent/Callable", "call", "()" + OBJECT, true);
        });
    }

    public static void main(String[] arguments) throws Throwable {
        Object[] everyKind = {1, 2L, 3f, 4.0, "s", Type.getType("[I"), Type.getType("(J)V"), MAKE,
            new Handle(H_GETSTATIC, "java/lang/System", "out", "Ljava/io/PrintStream;", false), new ConstantDynamic("none", OBJECT, MAKE)};
        check("site", code -> code.visitInvokeDynamicInsn("all", "()" + OBJECT, LINK, everyKind));
        check("no arguments", code -> code.visitInvokeDynamicInsn("all", "()" + OBJECT, LINK));
        check("failing site", code -> code.visitInvokeDynamicInsn("fail", "()" + OBJECT, LINK));
        check("wrong target", code -> code.visitInvokeDynamicInsn("all", "()Ljava/lang/String;", LINK));
        check("one link each", code -> {
            for (int i = 0; i < 2; i++)
                code.visitInvokeDynamicInsn("all", "()" + OBJECT, LINK);
        });
        check("constant", code -> code.visitLdcInsn(new ConstantDynamic("all", OBJECT, MAKE, everyKind)));
        check("null constant", code -> code.visitLdcInsn(new ConstantDynamic("none", OBJECT, MAKE)));
        check("failing constant", code -> code.visitLdcInsn(new ConstantDynamic("fail", OBJECT, MAKE)));
        check("long constant", code -> {
            code.visitLdcInsn(new ConstantDynamic("first", "J", MAKE, -5));
            code.visitMethodInsn(INVOKESTATIC, "java/lang/Long", "valueOf", "(J)Ljava/lang/Long;", false);
        });
        check("missing method", code -> code.visitLdcInsn(handle("Bootstraps", "absent", "()V")));
        check("missing type", code -> code.visitLdcInsn(Type.getType("(LAbsent;)V")));
        check("closed type", code -> code.visitLdcInsn(Type.getType("(LProbe;)V")));

        concatenate("\2<\1>\2", "a", "\1");
        concatenate("\2\1", 1.5);
        concatenate("\1\1");
        concatenate("\1\2");
        concatenate("none");
        Handle separator = handle("java/lang/System", "lineSeparator", "()Ljava/lang/String;");
        lambda("java/util/concurrent/Callable", "()Ljava/lang/Integer;", handle("java/lang/Thread", "interrupted", "()Z"));
        lambda("java/util/concurrent/Callable", "()" + OBJECT, handle("java/lang/Math", "abs", "(I)I"));
        lambda("java/util/concurrent/Callable", "()" + OBJECT, handle("java/lang/System", "gc", "()V"));
        lambda("java/lang/String", "()" + OBJECT, separator);

        MethodHandles.Lookup hidden = MethodHandles.lookup().defineHiddenClassWithClassData(
            Forge.fileOf("BootstrapsHidden"), "class data", true, MethodHandles.Lookup.ClassOption.NESTMATE);
        Class<?> made = hidden.lookupClass();
        Probe.show("hidden", () -> new Object[] {made, made.arrayType(), made.isHidden(), made.getNestHost(), made.getCanonicalName(),
            ((Callable<?>) made.getDeclaredConstructor().newInstance()).call()});
        Probe.show("hidden by name", () -> Class.forName(made.getName()));
    }
}

class BootstrapsHidden implements Callable<Object> {
    static final Object self = BootstrapsHidden.class;

    public Object call() throws Exception {
        return self + " " + MethodHandles.classData(MethodHandles.lookup(), "_", String.class) + " " + new Error().getStackTrace()[0];
    }
}
