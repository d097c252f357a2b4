import java.util.ArrayList;
import java.util.List;

/** Expressions that make objects, arrays, strings and lambdas, or ask about them. None shows an address. */
final class References {
    private final Context context;
    private final Dice dice;
    private final Expressions expressions;

    References(Context context, Expressions expressions) {
        this.context = context;
        this.expressions = expressions;
        dice = context.dice;
    }

    String of(Type type, int depth) {
        return switch (type) {
            case NODE -> node(depth);
            case OBJECT -> object(depth);
            case STRING -> string(depth);
            case SHAPE -> shape(depth);
            case OPERATION -> dice.oneIn(2) ? lambda() : operand(Type.SHAPE, depth);
            default -> array(type, depth);
        };
    }

    private String operand(Type type, int depth) {
        return expressions.of(type, depth);
    }

    String newNode(int depth) {
        context.spend(8);
        return "new %s(%s, %s)".formatted(dice.oneOf("Node", "Node", "Node.Leaf"), operand(Type.INT, depth),
            operand(Type.LONG, 0));
    }

    private String node(int depth) {
        String node = expressions.variable(Type.NODE);
        return dice.choose(
            Dice.option(3, () -> newNode(depth)),
            Dice.option(2, () -> "(%1$s.next != null ? %1$s.next : %1$s)".formatted(node)),
            Dice.option(1, () -> "(%1$s instanceof Node ? (Node) %1$s : %2$s)"
                .formatted(expressions.variable(Type.OBJECT), node)),
            Dice.option(1, () -> downcast(Type.NODE, depth)));
    }

    private String downcast(Type type, int depth) {
        return "((%s) (%s ? %s : (Object) %s))".formatted(type, context.surprise(), operand(Type.OBJECT, 0),
            operand(type, depth));
    }

    private String object(int depth) {
        context.spend(4);
        return "((Object) " + operand(dice.oneIn(2) ? Type.NODE : Type.any(dice), depth) + ")";
    }

    private String shape(int depth) {
        context.spend(6);
        return dice.choose(
            Dice.option(1, () -> "new Shape()"),
            Dice.option(2, () -> "(%s ? (Shape) %s.create() : %s)".formatted(context.surprise(), subclass(),
                operand(Type.SHAPE, depth))),
            Dice.option(1, () -> downcast(Type.SHAPE, depth)));
    }

    private String subclass() {
        return "Shape" + dice.between(1, Context.SHAPE_CLASSES);
    }

    private String lambda() {
        if (!context.allowsDynamicCalls)
            return operand(Type.OPERATION, 0);
        context.spend(6);
        List<Context.Variable> outer = context.variables;
        context.variables = new ArrayList<>(outer);
        context.variables.removeIf(variable -> variable.access() != Context.Access.FINAL);
        String longCounter = context.longCounter;
        context.longCounter = null;
        context.allowsDynamicCalls = false;
        List<Context.Method> methods = List.copyOf(context.methods);
        context.methods.clear();

        List<String> parameters = new ArrayList<>();
        for (Type type : context.interfaceMethod.parameters())
            parameters.add(context.declare(context.newName("p"), type, Context.Access.MUTABLE));
        String body = operand(context.interfaceMethod.result(), 2);

        context.methods.addAll(methods);
        context.allowsDynamicCalls = true;
        context.longCounter = longCounter;
        context.variables = outer;
        return "((Operation) (%s) -> %s)".formatted(String.join(", ", parameters), body);
    }

    private String array(Type type, int depth) {
        context.spend(8);
        String length = dice.choose(
            Dice.option(2, () -> "" + dice.between(RandomProgram.SAFE_LENGTH, 12)),
            Dice.option(2, () -> "%d + (%s & 3)".formatted(RandomProgram.SAFE_LENGTH, operand(Type.INT, depth))),
            Dice.option(1, () -> "%s ? %s %% 8 : 9".formatted(context.surprise(), operand(Type.INT, 0))));
        if (type == Type.NODES) {
            context.spend(50);
            return "Node.fill(%s ? new Node.Leaf[8] : new Node[%s], %s)".formatted(context.surprise(), length,
                operand(Type.NODE, depth));
        }
        return dice.choose(
            Dice.option(3, () -> "(new %s[%s])".formatted(type.element, length)),
            Dice.option(1, () -> operand(type, depth) + ".clone()"),
            Dice.option(1, () -> "java.util.Arrays.copyOf(%s, %s)".formatted(type.staticField(), length)),
            Dice.option(type == Type.OBJECTS ? 3 : 0, () -> "(%s ? new %s[8] : %s)".formatted(context.surprise(),
                dice.oneOf("Node", "Number", "Operation", "String"), operand(type, depth))));
    }

    /** No string is made from two others, so none grows without bound. */
    private String string(int depth) {
        String word = "word(" + operand(Type.INT, depth) + ")";
        if (!context.affords(60))
            return word;
        context.spend(40);
        Type appended = dice.oneOf(Type.INT, Type.LONG, Type.CHAR, Type.BOOLEAN);
        return dice.choose(
            Dice.option(2, () -> word),
            Dice.option(1, () -> "(%s + %s)".formatted(word, operand(appended, 0))),
            Dice.option(2, () -> "new StringBuilder(%s).append(%s)%s.toString()".formatted(word, operand(appended, depth),
                dice.oneOf("", "", ".reverse()", ".append(\"\\u00e9\")", ".insert(1, '-')"))),
            Dice.option(1, () -> "String.valueOf(%s)".formatted(operand(appended, depth))),
            Dice.option(1, () -> "%s.substring(%s ? 3 : 0)".formatted(operand(Type.STRING, depth), context.surprise())));
    }

    /** An int that comes from an object. */
    String measure(int depth) {
        context.spend(6);
        return dice.choose(
            Dice.option(3, () -> expressions.holder(Type.array(dice), depth).name() + ".length"),
            Dice.option(1, () -> expressions.holder(Type.NODE, depth).name() + ".finalInt"),
            Dice.option(2, () -> "%s.add(%s)".formatted(expressions.holder(Type.NODE, depth).name(), operand(Type.INT, 0))),
            Dice.option(2, () -> operand(Type.STRING, depth) + dice.oneOf(".length()", ".hashCode()", ".indexOf('e')")),
            Dice.option(2, () -> "%s.charAt(%s ? %s : 0)".formatted(operand(Type.STRING, depth), context.surprise(),
                operand(Type.BYTE, 0))),
            Dice.option(1, () -> "%s.%s(%s)".formatted(operand(Type.STRING, depth), dice.oneOf("compareTo", "indexOf"),
                operand(Type.STRING, 0))));
    }

    /** A boolean that comes from an object. Only nodes are compared by identity: boxes may be shared or not. */
    String test(int depth) {
        return dice.choose(
            Dice.option(3, () -> "(%s instanceof %s)".formatted(operand(Type.OBJECT, depth), dice.oneOf("Node", "Node.Leaf",
                "Number", "Integer", "Comparable", "Operation", "Shape", "int[]", "Object[]", "Node[]", "Cloneable"))),
            Dice.option(1, () -> "((Shape) %s instanceof %s)".formatted(operand(Type.SHAPE, depth), subclass())),
            Dice.option(1, () -> "((Object) %s.getClass() == Node.class)".formatted(operand(Type.NODE, depth))),
            Dice.option(2, () -> "((Node) %s == %s)".formatted(expressions.holder(Type.NODE, depth).name(),
                expressions.holder(Type.NODE, 0).name())),
            Dice.option(2, () -> "(%s %s null)".formatted(operand(dice.oneOf(Type.OBJECT, Type.NODE), depth),
                dice.oneOf("==", "!="))),
            Dice.option(1, () -> "%s.equals(%s)".formatted(operand(Type.STRING, depth),
                operand(dice.oneOf(Type.STRING, Type.OBJECT), 0))));
    }
}
