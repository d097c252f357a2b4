import java.util.Random;

/**
 * Prints a class of random methods as assembler text. Arguments: a seed, and the number of methods.
 *
 * <p>Each method is {@code static Object mN(Object, Object)}. It makes objects, copies them between four
 * locals and the stack, passes them on and reads them, among branches, loops, handlers and subroutines. Every
 * read goes into a checksum, and every object has a number of its own, so a wrong free changes the output.
 */
public class Generator {
    static final String OBJECT = "Ljava/lang/Object;";
    static final String METHOD = "(" + OBJECT + OBJECT + ")" + OBJECT;
    static final int LOCALS = 4;

    static final StringBuilder text = new StringBuilder();
    static Random random;
    static int method, labels, escapesLeft;

    static void emit(String... lines) {
        for (String line : lines) text.append(line).append('\n');
    }

    static void support(String signature) {
        emit("invokestatic Support/" + signature);
    }

    static String label() {
        return "L" + labels++;
    }

    static void load() {
        emit("aload " + random.nextInt(LOCALS));
    }

    static void store() {
        emit("astore " + random.nextInt(LOCALS));
    }

    static void box(int oddsOfLeaking) {
        String type = random.nextInt(oddsOfLeaking) == 0 ? "Support$Leaky" : "Support$Box";
        emit("new " + type, "dup", "invokespecial " + type + "/<init>()V");
    }

    static void allocate() {
        switch (random.nextInt(8)) {
            case 0 -> {
                emit("sipush " + (random.nextInt(8) == 0 ? 12000 : 1 + random.nextInt(3)), "newarray int", "dup");
                support("number([I)V");
            }
            case 1 -> {
                emit("iconst_2", "anewarray java/lang/Object", "dup");
                support("number([" + OBJECT + ")V");
            }
            default -> box(8);
        }
    }

    static void branch(Runnable one, Runnable other) {
        String otherwise = label(), end = label();
        support("toss()Z");
        emit("ifeq " + otherwise);
        one.run();
        emit("goto " + end, otherwise + ":");
        other.run();
        emit(end + ":");
    }

    /** Pushes one reference. */
    static void expression(int depth) {
        Runnable operand = () -> expression(depth - 1);
        switch (random.nextInt(depth > 0 ? 13 : 6)) {
            case 0, 1, 2 -> load();
            case 3, 4, 5 -> allocate();
            case 6 -> branch(operand, operand);
            case 7 -> {
                operand.run();
                emit("dup");
                store();
            }
            case 8 -> {
                operand.run();
                operand.run();
                emit(random.nextBoolean() ? "swap" : "dup_x1\npop");
                support("read(" + OBJECT + ")V");
            }
            case 9 -> {
                operand.run();
                operand.run();
                support("either" + METHOD);
            }
            case 10 -> {
                operand.run();
                operand.run();
                emit("invokestatic Generated/m" + (method - random.nextInt(Math.min(method + 1, 6))) + METHOD);
            }
            case 11 -> {
                operand.run();
                emit("checkcast java/lang/Object");
            }
            default -> {
                allocate();
                emit("pop");
                operand.run();
            }
        }
    }

    /** Only the exception's path leads on from the escape. */
    static void escapeIntoHandler() {
        String start = label(), end = label(), handler = label();
        emit(start + ":");
        support("keepAndThrow(" + OBJECT + ")V");
        emit(end + ":", "aconst_null", "athrow", handler + ":", "pop");
        emit(".catch all from " + start + " to " + end + " using " + handler);
    }

    static void escape() {
        expression(0);
        switch (random.nextInt(8)) {
            case 0 -> emit("putstatic Support/kept " + OBJECT);
            case 1 -> emit("getstatic Support/shelf [" + OBJECT, "swap", "iconst_0", "swap", "aastore");
            case 2 -> branch(() -> support("keepAndThrow(" + OBJECT + ")V"), () -> emit("pop"));
            case 3 -> branch(() -> emit("areturn"), () -> emit("pop"));
            case 4 -> {
                load();
                support("link(" + OBJECT + OBJECT + ")V");
            }
            case 5 -> escapeIntoHandler();
            case 6 -> {
                branch(() -> box(2), () -> box(2));
                emit("swap", "invokevirtual Support$Box/meet(" + OBJECT + ")V");
            }
            default -> {
                load();
                support("introduce(" + OBJECT + OBJECT + ")V");
            }
        }
    }

    static void loop(int depth) {
        String top = label(), end = label();
        boolean testsFirst = random.nextBoolean();
        emit(top + ":");
        if (!testsFirst) block(depth);
        support("again()Z");
        emit("ifeq " + end);
        if (testsFirst) block(depth);
        emit("goto " + top, end + ":");
    }

    static void attempt(int depth) {
        String start = label(), end = label(), handler = label(), after = label();
        emit(start + ":");
        block(depth);
        support("mayThrow()V");
        emit(end + ":", "goto " + after, handler + ":", "pop");
        block(depth);
        emit(after + ":", ".catch all from " + start + " to " + end + " using " + handler);
    }

    static void subroutine() {
        String body = label(), after = label();
        emit("jsr " + body);
        block(0);
        emit("jsr " + body, "goto " + after, body + ":", "astore " + LOCALS);
        expression(1);
        store();
        emit("ret " + LOCALS, after + ":");
    }

    static void statement(int depth) {
        switch (random.nextInt(depth > 0 ? 16 : 10)) {
            case 0, 1, 2, 3 -> {
                expression(2);
                store();
            }
            case 4, 5, 6 -> {
                expression(1);
                support("read(" + OBJECT + ")V");
            }
            case 7 -> support("mayThrow()V");
            case 8 -> support("readEscaped()V");
            case 9 -> {
                if (escapesLeft-- > 0) escape();
            }
            case 10 -> branch(() -> block(depth - 1), () -> block(depth - 1));
            case 11, 12 -> loop(depth - 1);
            case 13, 14 -> attempt(depth - 1);
            default -> subroutine();
        }
    }

    static void block(int depth) {
        for (int count = 1 + random.nextInt(3); count > 0; count--) statement(depth);
    }

    static void method() {
        escapesLeft = random.nextInt(3);
        emit(".method public static m" + method + METHOD, ".limit stack 16", ".limit locals " + (LOCALS + 1));
        support("enter()V");
        emit("aconst_null", "astore_2", "aconst_null", "astore_3");
        block(3);
        block(2);
        if (random.nextInt(3) == 0) load();
        else emit("aconst_null");
        emit("areturn", ".end method");
    }

    public static void main(String[] args) {
        random = new Random(Long.parseLong(args[0]));
        emit(".bytecode 49", ".class public Generated", ".super java/lang/Object");
        for (method = 0; method < Integer.parseInt(args[1]); method++) method();
        System.out.print(text);
    }
}
