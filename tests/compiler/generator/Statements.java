import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Statements, one or more lines each. Every jump is under an `if`, so javac finds nothing unreachable. */
final class Statements {
    final Loops loops;
    private final Context context;
    private final Dice dice;
    private final Expressions expressions;

    Statements(Context context, Expressions expressions) {
        this.context = context;
        this.expressions = expressions;
        dice = context.dice;
        loops = new Loops(context, expressions, this);
    }

    /** At most `count` statements, fewer if they spend `budget`. Then some of their variables are observed. */
    String sequence(int count, double budget, int nesting) {
        int visible = context.variables.size();
        double limit = context.spent + budget;
        StringBuilder text = new StringBuilder();
        do
            text.append(statement(limit - context.spent, nesting));
        while (--count > 0 && context.spent < limit);
        return text + observe(visible);
    }

    String block(double times, double budget, int nesting) {
        return "{\n" + context.nested(times, () -> sequence(dice.between(1, 3), budget, nesting - 1)) + "}\n";
    }

    /** Adds to the checksum most of the variables from the given one on. The rest may be dead. */
    String observe(int first) {
        StringBuilder text = new StringBuilder();
        StringBuilder integers = new StringBuilder();
        for (Context.Variable variable : context.variables.subList(first, context.variables.size())) {
            if (dice.oneIn(5))
                continue;
            String value = observable(variable);
            context.spend(2);
            if (variable.type().isNumeric() && !variable.type().isFloating())
                integers.append(integers.isEmpty() ? "" : " + ").append(value);
            else
                text.append(mix(value));
        }
        return integers.isEmpty() ? text.toString() : text + mix(integers.toString());
    }

    private String observable(Context.Variable variable) {
        if (variable.type().isArray())
            return variable.name() + "[" + dice.between(0, variable.length() - 1) + "]";
        if (variable.access() == Context.Access.CONFINED)
            return "%1$s.intField + %1$s.longField".formatted(variable.name());
        return variable.name();
    }

    private String mix(String value) {
        context.spend(8);
        return "mix(" + value + ");\n";
    }

    private String statement(double budget, int nesting) {
        int compound = nesting > 0 ? 1 : 0;
        return dice.choose(
            Dice.option(8, () -> declaration(Type.any(dice), 2)),
            Dice.option(14, () -> terminated(expressions.assignment(Type.any(dice), dice.between(1, 3)))),
            Dice.option(2, () -> mix(expressions.of(Type.primitive(dice), 3))),
            Dice.option(6, this::call),
            Dice.option(3, this::confinedNodes),
            Dice.option(2, this::confinedArray),
            Dice.option(2, this::aliasedAccesses),
            Dice.option(1, this::rotation),
            Dice.option(1, this::bulkArrayOperation),
            Dice.option(3, this::jump),
            Dice.option(compound * 5, () -> conditional(budget, nesting)),
            Dice.option(compound * 4, () -> rarePath(nesting)),
            Dice.option(compound * 2, () -> switchStatement(budget, nesting)),
            Dice.option(compound * 10,
                () -> context.frequency <= 8 && budget > 10 * context.frequency ? loops.any(budget, nesting) : null),
            Dice.option(compound * 4, () -> tryStatement(budget, nesting)),
            Dice.option(compound * 2, () -> "synchronized (%s) %s".formatted(expressions.holder(Type.NODE, 1).name(),
                block(1, budget, nesting))));
    }

    private static String terminated(String expression) {
        return expression == null ? null : expression + ";\n";
    }

    String declaration(Type type, int depth) {
        String value = expressions.of(type, depth);
        boolean isFinal = dice.oneIn(4);
        String name = context.declare(context.newName("v"), type, isFinal ? Context.Access.FINAL : Context.Access.MUTABLE);
        return "%s %s = %s;\n".formatted(type, name, value);
    }

    private String call() {
        Context.Method method = dice.among(context.methods);
        if (method == null || dice.oneIn(2)) {
            String call = expressions.dynamicCall(1);
            return call == null ? null : mix(call);
        }
        return context.affords(method.cost()) ? mix(expressions.invocation(method, 1)) : null;
    }

    /** One node, or two that are linked, perhaps in a cycle. */
    private String confinedNodes() {
        String first = context.newName("n");
        String text = "Node %s = %s;\n".formatted(first, expressions.references.newNode(1));
        context.declare(first, Type.NODE, Context.Access.CONFINED);
        if (dice.oneIn(4))
            text += "if (%s)\n%s = %s;\n".formatted(expressions.condition(0), first, expressions.references.newNode(0));
        if (dice.oneIn(2))
            return text;
        text += "%s.next = %s;\n".formatted(first, dice.oneIn(4) ? first : expressions.references.newNode(0));
        context.declare(first + ".next", Type.NODE, Context.Access.CONFINED);
        return dice.oneIn(2) ? text : text + "%1$s.next.next = %1$s;\n".formatted(first);
    }

    private String confinedArray() {
        Type type = Type.array(dice);
        int length = dice.between(1, 4);
        String elements = expressions.arguments(Collections.nCopies(length, type.element), 1);
        String name = context.newName("a");
        context.variables.add(new Context.Variable(name, type, Context.Access.CONFINED, length));
        return "%s %s = {%s};\n".formatted(type, name, elements);
    }

    /** A load, a store that may or may not reach the same place, and the load again. */
    private String aliasedAccesses() {
        Type type = Type.numeric(dice);
        boolean isField = dice.oneIn(2);
        Type holder = isField ? Type.NODE : type.arrayType();
        String member = isField ? "." + type + "Field" : "[" + expressions.variable(Type.INT) + " & 1]";
        String loaded = expressions.variable(holder) + member;
        String stored = expressions.variable(holder) + (isField || dice.oneIn(2) ? member : "[1]");
        String before = context.newName("v");
        return "%s %s = %s;\n%s = %s;\n".formatted(type, before, loaded, stored, expressions.of(type, 1))
            + mix(loaded + " - " + before);
    }

    /** In a loop, this makes a cycle of moves between phis. */
    private String rotation() {
        Type type = Type.any(dice);
        List<Context.Variable> locals = context.variables.stream()
            .filter(variable -> variable.type() == type && variable.access() == Context.Access.MUTABLE).limit(4).toList();
        if (locals.size() < 2)
            return null;
        context.spend(locals.size());
        String saved = context.newName("v");
        StringBuilder text = new StringBuilder(type + " " + saved);
        for (Context.Variable local : locals)
            text.append(" = ").append(local.name()).append(";\n").append(local.name());
        return text + " = " + saved + ";\n";
    }

    private String bulkArrayOperation() {
        Type type = Type.array(dice);
        context.spend(20);
        String target = expressions.of(type, 0);
        if (dice.oneIn(3))
            return "java.util.Arrays.fill(%s, 1, %d, %s);\n".formatted(target, dice.between(1, 5),
                expressions.of(type.element, 1));
        return "System.arraycopy(%s, %s & 3, %s, %d, %s ? %s : %d);\n".formatted(expressions.of(type, 1),
            expressions.of(Type.INT, 0), target, dice.between(0, 3), context.surprise(), expressions.of(Type.BYTE, 0),
            dice.between(0, 5));
    }

    private String jump() {
        String label = dice.among(context.loopLabels);
        boolean isCommon = context.longCounter == null && dice.oneIn(2);
        if (label != null && !dice.oneIn(4))
            return "if (%s)\n%s %s;\n".formatted(isCommon ? expressions.condition(1) : context.surprise(),
                dice.oneOf("break", "continue"), label);
        String condition = isCommon && context.isGuarded ? expressions.condition(1) : context.surprise();
        return "if (%s)\n%s;\n".formatted(condition, context.rarely(() -> dice.choose(
            Dice.option(3, () -> "return " + expressions.of(context.result, 1)),
            Dice.option(3, () -> "throw new Failure(" + expressions.of(Type.INT, 1) + ")"),
            Dice.option(1, () -> "throw Failure.SHARED"))));
    }

    private String conditional(double budget, int nesting) {
        String text = "if (" + expressions.condition(dice.between(0, 2)) + ") " + block(0.6, budget / 2, nesting);
        return dice.oneIn(2) ? text : text + "else " + block(0.6, budget / 2, nesting);
    }

    /** Here compiled code is left, so the path looks at what had to be rebuilt, and may let it escape. */
    private String rarePath(int nesting) {
        Context.Variable confined = context.find(variable -> variable.access() == Context.Access.CONFINED);
        return "if (" + context.surprise() + ") {\n" + context.rarely(() -> {
            String text = observe(Math.max(0, context.variables.size() - 6));
            if (confined != null && confined.type() == Type.NODE)
                text += "mix(Thread.holdsLock(%1$s));\nnodeStatic = %1$s;\n".formatted(confined.name());
            else if (confined != null)
                text += "objectStatic = " + confined.name() + ";\n";
            return text + sequence(2, 8, nesting - 1);
        }) + "}\n";
    }

    private String switchStatement(double budget, int nesting) {
        boolean isDense = !dice.oneIn(3);
        int count = dice.between(2, 6);
        int base = dice.oneOf(0, 0, 1, -3, Integer.MAX_VALUE - 6, Integer.MIN_VALUE);
        Set<Integer> keys = new LinkedHashSet<>();
        while (keys.size() < count) {
            int sparse = RandomProgram.INTS[dice.between(0, RandomProgram.INTS.length - 1)];
            keys.add(isDense ? base + dice.between(0, 6) : sparse);
        }
        String value = expressions.of(Type.INT, 1);
        String selector = dice.choose(
            Dice.option(1, () -> value),
            Dice.option(4, () -> isDense ? "(%s & 7) + %d".formatted(value, base)
                                         : "INTS[(%s >>> 1) %% INTS.length]".formatted(value)),
            Dice.option(2, () -> "%s ? %s : %d".formatted(context.surprise(), value, keys.iterator().next())));
        StringBuilder text = new StringBuilder("switch (" + selector + ") {\n");
        for (int key : keys)
            text.append("case " + key + ": " + block(0.3, budget / 8, Math.min(nesting, 1)))
                .append(dice.oneIn(4) ? "" : "break;\n");
        if (dice.oneIn(2))
            text.append("default: " + block(0.3, budget / 8, 1));
        return text + "}\n";
    }

    private String tryStatement(double budget, int nesting) {
        boolean wasGuarded = context.isGuarded;
        // An exception that the VM throws costs as much as a hundred operations.
        context.isGuarded = context.frequency <= 1 && dice.oneIn(3);
        String text = "try {\n" + context.nested(1, () -> sequence(2, budget / 2, nesting - 1) + hazard()
            + sequence(2, budget / 4, nesting - 1)) + "}\n";
        context.isGuarded = wasGuarded;
        boolean hasFinally = dice.oneIn(3);
        if (!hasFinally || dice.oneIn(2)) {
            boolean isSelective = dice.oneIn(2);
            if (isSelective)
                text += handler(dice.oneOf("Failure", "NullPointerException", "ArithmeticException | ClassCastException",
                    "IndexOutOfBoundsException", "ArrayStoreException | NegativeArraySizeException"));
            if (!isSelective || !dice.oneIn(3))
                text += handler("RuntimeException");
        }
        return hasFinally ? text + "finally " + block(1, budget / 4, 1) : text;
    }

    /** A statement that throws now and then: from the start if it is guarded, or else by surprise. */
    private String hazard() {
        String fails = context.isGuarded ? "(%s & 15) == 1".formatted(expressions.of(Type.INT, 0)) : context.surprise();
        String target = expressions.place(Type.INT, 0);
        return dice.choose(
            Dice.option(2, () -> "if (%s)\nthrow new Failure(%s);\n".formatted(fails, expressions.of(Type.INT, 0))),
            Dice.option(1, () -> "%s /= %s ? 0 : -1;\n".formatted(target, fails)),
            Dice.option(1, () -> "%s += intsStatic[%s ? -1 : 1];\n".formatted(target, fails)),
            Dice.option(1, () -> "%s += (%s ? (Node) null : ROOT).add(1);\n".formatted(target, fails)),
            Dice.option(2, () -> "%s += Failure.unless(!(%s), %s);\n".formatted(target, fails, expressions.of(Type.INT, 0))),
            Dice.option(3, this::call));
    }

    private String handler(String types) {
        String name = context.newName("e");
        return "catch (%s %s) {\n%s}\n".formatted(types, name, context.nested(0.2, () ->
            (dice.oneIn(3) ? "" : mix(name)) + observe(Math.max(0, context.variables.size() - 3)) + sequence(1, 5, 0)
                + (dice.oneIn(8) ? "if (%s)\nthrow %s;\n".formatted(context.surprise(), name) : "")));
    }
}
