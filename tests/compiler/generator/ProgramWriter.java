import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Writes the source of the RandomProgram that a seed stands for: static fields of every type, a hierarchy
 * of shapes, and methods that each call only earlier ones, or themselves to a given depth.
 */
final class ProgramWriter {
    private final int seed;
    private final Dice dice;
    private final Context context;
    private final Expressions expressions;
    private final Statements statements;

    ProgramWriter(int seed) {
        this.seed = seed;
        dice = new Dice(seed);
        context = new Context(dice);
        expressions = new Expressions(context);
        statements = new Statements(context, expressions);
    }

    String source() {
        context.virtualMethod = dynamicSignature("measure");
        context.interfaceMethod = dynamicSignature("apply");
        StringBuilder text = new StringBuilder("class Program" + seed + " extends RandomProgram {\n" + staticFields());
        for (int i = 0; i < 2; i++)
            text.append(staticMethod("leaf" + i, () -> statements.sequence(2, 10, 1)));
        text.append(shapes());

        context.allowsDynamicCalls = true;
        text.append(staticMethod("helper", () -> statements.sequence(4, 35, 2)));
        if (dice.oneIn(3))
            text.append(recursiveMethod());
        StringBuilder round = new StringBuilder();
        for (int i = 0; i < 2; i++) {
            text.append(staticMethod("hot" + i, this::hotBody));
            round.append(topCall(context.methods.get(context.methods.size() - 1)));
        }
        Context.Method looping = signature("looping", Type.primitive(dice), dice.between(1, 4), 0);
        text.append(method("static", looping, () -> locals() + statements.sequence(3, 40, 0)
            + statements.loops.longLoop() + statements.observe(looping.parameters().size())));
        text.append("void round() {\n" + round + "}\n\nvoid longRun() {\n" + topCall(looping) + "}\n\n");
        return indent(text + renewal() + audit() + "}\n");
    }

    private String staticFields() {
        StringBuilder text = new StringBuilder("static final Node ROOT = new Node(1, 2);\n");
        for (Type type : Type.values()) {
            String name = type + " " + type.staticField();
            if (type.isArray())
                text.append("static %s%s = new %s[%d];\n".formatted(dice.oneOf("", "final "), name, type.element,
                    RandomProgram.SAFE_LENGTH + dice.between(0, 3)));
            else
                text.append("static %s%s;\n".formatted(dice.oneIn(10) ? "volatile " : "", name));
        }
        return text + "\n";
    }

    private Context.Method signature(String name, Type result, int parameterCount, double cost) {
        List<Type> parameters = new ArrayList<>();
        while (parameters.size() < parameterCount)
            parameters.add(parameterCount > 8 && dice.oneIn(3) ? dice.oneOf(Type.FLOAT, Type.DOUBLE) : Type.any(dice));
        return new Context.Method(name, result, parameters, cost);
    }

    private Context.Method dynamicSignature(String name) {
        return signature(name, Type.numeric(dice), dice.oneIn(8) ? 10 : dice.between(0, 3), Context.DYNAMIC_CALL_COST);
    }

    /** Opens the method's scope. */
    private String header(Context.Method method) {
        context.beginMethod(method.result());
        List<String> parameters = new ArrayList<>();
        for (Type type : method.parameters()) {
            Context.Access access = dice.oneIn(4) ? Context.Access.FINAL : Context.Access.MUTABLE;
            parameters.add(type + " " + context.declare(context.newName("p"), type, access));
        }
        return "%s %s(%s)".formatted(method.result(), method.name(), String.join(", ", parameters));
    }

    private String method(String modifiers, Context.Method method, Supplier<String> body) {
        String head = modifiers + (dice.oneIn(8) ? " synchronized " : " ") + header(method);
        String code = context.nested(1, body);
        return "%s {\n%s%sreturn %s;\n}\n\n".formatted(head, code, statements.observe(0),
            expressions.of(method.result(), 2));
    }

    private String staticMethod(String name, Supplier<String> body) {
        int parameterCount = dice.oneIn(6) ? dice.between(9, 20) : dice.between(1, 4);
        Context.Method method = signature(name, Type.any(dice), parameterCount, 0);
        String text = method("static", method, body);
        context.methods.add(new Context.Method(name, method.result(), method.parameters(), context.spent));
        return text;
    }

    private String hotBody() {
        int visible = context.variables.size();
        String locals = locals();
        String code = context.nested(1, () -> statements.sequence(6, 120, 3)
            + (dice.oneIn(4) ? "" : statements.loops.any(200, 3)) + statements.sequence(4, 80, 2));
        return locals + code + statements.observe(visible);
    }

    /** Values that live through the method: at times, more than there are registers. */
    private String locals() {
        StringBuilder text = new StringBuilder();
        boolean isCrowded = dice.oneIn(4);
        boolean isFloating = isCrowded && dice.oneIn(3);
        for (int count = isCrowded ? dice.between(12, 20) : dice.between(2, 4); count > 0; count--)
            text.append(statements.declaration(isFloating ? dice.oneOf(Type.FLOAT, Type.DOUBLE) : Type.primitive(dice), 1));
        return text.toString();
    }

    /** Its callers give it any depth, and it takes the two low bits. */
    private String recursiveMethod() {
        Context.Method method = signature("recurse", Type.numeric(dice), dice.between(1, 3), 0);
        String head = header(method).replace("(", "(int depth, ");
        String before = statements.sequence(2, 10, 1);
        String call = "%s inner = (depth & 3) == 0 ? 0 : recurse(depth - 1, %s);\n".formatted(method.result(),
            expressions.arguments(method.parameters(), 1));
        String after = statements.observe(0) + "return (%s) (inner + %s);\n".formatted(method.result(),
            expressions.of(method.result(), 1));
        List<Type> parameters = new ArrayList<>(method.parameters());
        parameters.add(0, Type.INT);
        context.methods.add(new Context.Method(method.name(), method.result(), parameters, 2.5 * context.spent));
        return "static " + head + " {\n" + before + call + after + "}\n\n";
    }

    private String shapeMethod(Context.Method method, boolean overrides) {
        return method("public", method, () -> {
            context.declare("this.size", Type.INT, Context.Access.MUTABLE);
            String inherited = "";
            if (overrides && dice.oneIn(4))
                inherited = "mix(super." + expressions.invocation(method, 0) + ");\n";
            return inherited + (dice.oneIn(2) ? statements.sequence(1, 8, 0) : "");
        });
    }

    /** create() gives an Object, so that verifying its callers does not load the subclass early. */
    private String shapes() {
        StringBuilder text = new StringBuilder("interface Operation {\n" + header(context.interfaceMethod) + ";\n}\n\n");
        text.append("static class Shape implements Operation {\nint size;\n\n")
            .append(shapeMethod(context.virtualMethod, false) + shapeMethod(context.interfaceMethod, false) + "}\n\n");
        for (int i = 1; i <= Context.SHAPE_CLASSES; i++) {
            String parent = i == 1 || dice.oneIn(2) ? "" : "" + dice.between(1, i - 1);
            text.append("static class Shape%d extends Shape%s {\nstatic {\nmix(intStatic++);\n}\n\n".formatted(i, parent));
            for (Context.Method method : List.of(context.virtualMethod, context.interfaceMethod)) {
                if (dice.oneIn(2))
                    text.append(shapeMethod(method, true));
            }
            text.append("static Object create() {\nreturn new Shape%d();\n}\n}\n\n".formatted(i));
        }
        return text + shapeFactory();
    }

    /** The number of classes in use grows with the phase. */
    private String shapeFactory() {
        String classes = dice.oneOf("1 + phase", "1 + phase", "1 + phase / 2", "2 + phase", "2 + phase / 3", "5");
        StringBuilder text = new StringBuilder("static Shape nextShape() {\nswitch (below(" + classes + ")) {\n");
        for (int i = 1; i <= Context.SHAPE_CLASSES; i++)
            text.append("case %1$d: return (Shape) Shape%1$d.create();\n".formatted(i));
        return text + "default: return new Shape();\n}\n}\n\n";
    }

    private String topCall(Context.Method method) {
        List<String> arguments = new ArrayList<>();
        for (Type type : method.parameters()) {
            boolean mayBeNull = !type.isPrimitive() && dice.oneIn(4);
            arguments.add((mayBeNull ? "surprises == " + (1 << dice.between(0, 3)) + " ? null : " : "") + input(type));
        }
        return "try {\nmix(%s(%s));\n}\ncatch (RuntimeException thrown) {\nmix(thrown);\n}\nreturned(\"%1$s\");\n"
            .formatted(method.name(), String.join(", ", arguments));
    }

    private String input(Type type) {
        return switch (type) {
            case BOOLEAN -> "nextInt() > 0";
            case BYTE, CHAR, SHORT, INT -> "(" + type + ") nextInt()";
            case LONG -> "nextLong()";
            case FLOAT, DOUBLE -> "(" + type + ") nextDouble()";
            case NODE -> dice.oneOf("ROOT", "nodeStatic", "nodesStatic[below(8)]");
            case STRING -> "word(below(8))";
            case SHAPE, OPERATION -> "nextShape()";
            default -> type.staticField();
        };
    }

    private String refill(String place, Type type) {
        return "mix(%1$s);\n%1$s = %2$s;\n".formatted(place, input(type));
    }

    private String renewal() {
        StringBuilder text = new StringBuilder("void renew() {\n");
        for (Type type : Type.PRIMITIVES)
            text.append(refill(type.staticField(), type));
        return text + """
            mix(nodeStatic);
            mix(objectStatic);
            nodeStatic = below(2) == 0 ? ROOT : new Node(nextInt(), nextLong());
            for (int i = 0; i < nodesStatic.length; i++) {
            if (nodesStatic[i] == null)
            nodesStatic[i] = new Node.Leaf(i, i);
            }
            objectStatic = phase < 2 ? nodeStatic : objectsStatic[below(8)];
            stringStatic = word(below(8));
            shapeStatic = nextShape();
            operationStatic = nextShape();
            }

            """;
    }

    private String audit() {
        StringBuilder text = new StringBuilder("void audit() {\nROOT.audit();\nnodeStatic.audit();\n");
        text.append("for (int i = 0; i < SAFE_LENGTH; i++) {\n");
        for (Type type : Type.PRIMITIVES)
            text.append(refill(type.arrayType().staticField() + "[i]", type));
        return text + "mix(nodesStatic[i]);\nmix(objectsStatic[i]);\n}\n}\n";
    }

    /** By braces, and for the one statement under an `if` without them. */
    private static String indent(String source) {
        StringBuilder text = new StringBuilder();
        int level = 0;
        boolean isUnderIf = false;
        for (String line : source.split("\n")) {
            if (line.startsWith("}"))
                level--;
            text.append(line.isEmpty() ? "" : "    ".repeat(level + (isUnderIf ? 1 : 0))).append(line).append('\n');
            isUnderIf = line.startsWith("if (") && line.endsWith(")");
            if (line.endsWith("{"))
                level++;
        }
        return text.toString();
    }
}
