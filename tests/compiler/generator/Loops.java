import java.util.function.Supplier;

/** Loops. Each ends after a few trips whatever its body does, since no body assigns to a counter. */
final class Loops {
    /** Enough for the loop to be entered by compiled code before its surprises, in the last quarter. */
    static final int LONG_TRIPS = 8000;

    private final Context context;
    private final Dice dice;
    private final Expressions expressions;
    private final Statements statements;

    Loops(Context context, Expressions expressions, Statements statements) {
        this.context = context;
        this.expressions = expressions;
        this.statements = statements;
        dice = context.dice;
    }

    String any(double budget, int nesting) {
        return context.nested(1, () -> dice.choose(
            Dice.option(3, () -> counted(budget, nesting)),
            Dice.option(5, () -> overArray(budget, nesting)),
            Dice.option(2, this::overLanes),
            Dice.option(2, () -> nearOverflow(budget, nesting)),
            Dice.option(2, () -> uncounted(budget, nesting))));
    }

    /** The loop that a method is compiled in the middle of, perhaps inside another loop, a lock or a try. */
    String longLoop() {
        String counter = context.newName("i");
        String text = context.nested(1, () -> {
            context.longCounter = context.declare(counter, Type.INT, Context.Access.READ_ONLY);
            String head = "for (int %1$s = 0; %1$s <= %2$d; %1$s++)".formatted(counter, LONG_TRIPS);
            String first = statements.sequence(3, 15, 1);
            return loop(head, first, "", 1, 30, 2);
        });
        context.longCounter = null;
        if (dice.oneIn(3))
            text = "synchronized (%s) {\n%s}\n".formatted(expressions.holder(Type.NODE, 0).name(), text);
        if (dice.oneIn(2))
            text = "try {\n%s}\ncatch (RuntimeException thrown) {\nmix(thrown);\n}\n".formatted(text);
        if (dice.oneIn(4))
            text = "for (int outer = 0; outer < 2; outer++) {\n%s}\n".formatted(text);
        return text;
    }

    /** `first` opens the body, and `tail` follows it. */
    private String loop(String head, String first, String tail, int trips, double budget, int nesting) {
        String label = context.newName("loop");
        context.spend(3 * trips);
        context.loopLabels.add(label);
        String body = context.nested(trips, () -> statements.sequence(dice.between(1, 4), budget, nesting - 1));
        context.loopLabels.remove(label);
        return "%s: %s {\n%s%s}\n%s".formatted(label, head, first, body, tail);
    }

    private String counter(Type type) {
        return context.declare(context.newName("i"), type, Context.Access.READ_ONLY);
    }

    private String counted(double budget, int nesting) {
        Type type = dice.oneOf(Type.INT, Type.INT, Type.INT, Type.LONG);
        int stride = dice.oneOf(1, 1, 1, 2, 3);
        String end = dice.oneIn(2) ? "" + dice.between(0, 5) : "(" + expressions.variable(Type.INT) + " & 7)";
        String form = dice.oneOf("for (%s %s = 0; %2$s < %s; %2$s += %d)", "for (%s %s = -1; %2$s <= %s; %2$s += %d)",
            "for (%s %s = %s; %2$s > 0; %2$s -= %d)", "for (%s %s = %s; %2$s >= 0; %2$s -= %d)");
        return loop(form.formatted(type, counter(type), end, stride), "", "", 4, budget, nesting);
    }

    /** Indexes one or two arrays by the counter. By surprise, a bound passes either end. */
    private String overArray(double budget, int nesting) {
        Type type = Type.array(dice);
        String array = context.newName("a");
        String low = context.newName("low");
        String high = context.newName("high");
        int offset = dice.oneOf(0, 0, 0, 1, -1, 2);
        boolean isWhole = dice.oneIn(2);
        String text = "%s %s = %s;\n".formatted(type, array, expressions.of(type, 1))
            + "int %s = %s;\n".formatted(low, bound("" + Math.max(0, -offset), "-1", "Integer.MIN_VALUE"))
            + "int %s = %s - %d;\n".formatted(high, bound(isWhole ? array + ".length" : "" + dice.between(3, 8),
                array + ".length + 1", "Integer.MAX_VALUE"), Math.max(0, offset));

        String index = counter(Type.INT);
        String element = "%s[%s + %d]".formatted(array, index, offset);
        context.declare(element, type.element, Context.Access.MUTABLE);
        Type other = Type.array(dice);
        if (!isWhole)
            context.declare(expressions.variable(other) + "[" + index + "]", other.element, Context.Access.MUTABLE);
        String form = dice.oneOf("for (int %s = %s; %1$s < %s; %1$s += %d)", "for (int %s = %s; %1$s <= %s - 1; %1$s += %d)",
            "for (int %1$s = %3$s - 1; %1$s >= %2$s; %1$s -= %4$d)", "for (int %s = %s; %1$s != %s; %1$s++)");
        // Each trip begins with an access, so a bound far outside the array ends the loop at once.
        String access = dice.oneIn(2) ? element + " = " + expressions.of(type.element, 1)
                                      : expressions.place(type.element, 0) + " = " + element;
        String head = form.formatted(index, low, high, dice.oneOf(1, 1, 1, 2, 3));
        return text + loop(head, access + ";\n", "", isWhole ? 8 : 5, budget, nesting);
    }

    /** Long and plain enough for vectors. Its arrays may be one and the same, and its indexes may differ. */
    private String overLanes() {
        String type = dice.oneOf("byte", "short", "char", "int", "int", "long", "float", "double");
        boolean isIntegral = !type.equals("float") && !type.equals("double");
        String a = context.newName("a"), b = context.newName("b"), k = context.newName("k");
        String total = context.newName("total"), i = context.newName("i");
        int length = dice.between(40, 110);
        context.spend(6 * length);
        String text = "%s[] %s = new %1$s[%d], %s = %s ? %2$s : new %1$s[%3$d];\n"
                .formatted(type, a, length, b, dice.oneIn(2) ? context.surprise() : "false")
            + "int %s = %s;\n%s %s = %1$s;\n".formatted(k, expressions.variable(Type.INT), dice.oneOf("int", "long"), total)
            + "for (int %s = 0; %1$s < %d; %1$s++)\n%s[%1$s] = (%s) (%s[%1$s / 2] + %1$s * 0x9e3779b9 + %s);\n"
                .formatted(i, length, b, type, a, k);
        String[] operators = isIntegral ? new String[] {"+", "-", "*", "&", "|", "^"} : new String[] {"+", "-", "*"};
        Supplier<String> element =
            () -> "%s[%s]".formatted(dice.oneOf(a, b, b), dice.oneOf(i, i, i, i + " + 1", i + " - 1", "3"));
        String value = "(%s %s %s)".formatted(element.get(), dice.oneOf(operators), dice.oneOf(k, "77", element.get()));
        if (isIntegral && dice.oneIn(3))
            value = "(%s %s %d)".formatted(value, dice.oneOf("<<", ">>", ">>>"), dice.between(0, 40));
        String body = "%s[%s] %s= %s;\n".formatted(a, i, dice.oneOf(operators), value);
        if (isIntegral && dice.oneIn(2))
            body = dice.oneOf("", body) + "%s %s= %s;\n".formatted(total, dice.oneOf(operators), dice.oneOf(value, element.get()));
        return text + "for (int %s = %d; %1$s %s %s.length - 2; %1$s++) {\n%s}\n"
                .formatted(i, dice.between(1, 4), dice.oneOf("<", "<=", "!="), a, body)
            + "mix(%s + java.util.Arrays.hashCode(%s));\n".formatted(total, a);
    }

    private String bound(String usual, String... unusual) {
        return dice.oneIn(3) ? "(%s ? %s : %s)".formatted(context.surprise(), dice.oneOf(unusual), usual) : usual;
    }

    /** Looks counted, but its counter may wrap around. A second counter ends it. */
    private String nearOverflow(double budget, int nesting) {
        Type type = Type.integral(dice);
        boolean rises = dice.oneIn(2);
        String limit = context.newName("limit");
        String fuel = context.newName("fuel");
        String edge = dice.oneIn(2) ? expressions.of(type, 0) : type.box() + (rises ? ".MAX_VALUE" : ".MIN_VALUE");
        String index = counter(type);
        String head = "for (%s %s = (%1$s) (%s %s %d); %2$s %s %3$s; %2$s %s %d)".formatted(type, index, limit,
            rises ? "-" : "+", dice.between(0, 5), rises ? dice.oneOf("<", "<=", "!=") : dice.oneOf(">", ">=", "!="),
            rises ? "+=" : "-=", dice.oneOf(1, 1, 2, 3, 1 << 30));
        return "%s %s = %s;\nint %s = 6;\n".formatted(type, limit, edge, fuel)
            + loop(head, "if (--%s < 0)\nbreak;\n".formatted(fuel), "", 5, budget, nesting);
    }

    private String uncounted(double budget, int nesting) {
        String fuel = context.newName("fuel");
        String text = "int %s = %d;\n".formatted(fuel, dice.between(2, 15));
        String hasFuel = "(%s >>= 1) > 0".formatted(fuel);
        return text + dice.choose(
            Dice.option(1, () -> loop("while (%s && %s)".formatted(hasFuel, expressions.condition(1)), "", "", 3, budget,
                nesting)),
            Dice.option(1, () -> loop("do", "", "while (" + hasFuel + ");\n", 4, budget, nesting)),
            Dice.option(1, () -> {
                String start = expressions.of(Type.NODE, 1);
                String node = context.declare(context.newName("n"), Type.NODE, Context.Access.CONFINED);
                String head = "for (Node %s = %s; %1$s != null && %s; %1$s = %1$s.next)".formatted(node, start, hasFuel);
                return loop(head, "", "", 2, budget, nesting);
            }));
    }
}
