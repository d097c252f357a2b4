import java.util.List;

/** Operators, conversions and library functions that give a primitive. No result shows the bits of a NaN. */
final class Arithmetic {
    private final Context context;
    private final Dice dice;
    private final Expressions expressions;

    Arithmetic(Context context, Expressions expressions) {
        this.context = context;
        this.expressions = expressions;
        dice = context.dice;
    }

    String of(Type type, int depth) {
        return switch (type) {
            case BOOLEAN -> condition(depth);
            case INT, LONG -> integer(type, depth);
            case FLOAT, DOUBLE -> floating(type, depth);
            default -> conversion(type, depth + 1);
        };
    }

    private String operand(Type type, int depth) {
        return expressions.of(type, depth);
    }

    private String binary(Type type, int depth, String... operators) {
        String left = operand(type, depth);
        String right = dice.oneIn(3) ? Literals.of(type, dice) : operand(type, depth);
        if (dice.oneIn(16))
            right = left = expressions.variable(type);
        String operator = " " + dice.oneOf(operators) + " ";
        return "(" + (dice.oneIn(4) ? right + operator + left : left + operator + right) + ")";
    }

    private String function(String name, int depth, Type... parameters) {
        context.spend(3);
        return name + "(" + expressions.arguments(List.of(parameters), depth) + ")";
    }

    private String cast(Type type, String value) {
        return "((" + type + ") " + value + ")";
    }

    private String conversion(Type type, int depth) {
        Type source = Type.numeric(dice);
        return cast(type, operand(source == type ? Type.INT : source, depth));
    }

    private String integer(Type type, int depth) {
        return dice.choose(
            Dice.option(12, () -> binary(type, depth, "+", "+", "-", "-", "*", "&", "|", "^", "^")),
            Dice.option(1, () -> "(" + dice.oneOf("-", "~") + operand(type, depth) + ")"),
            Dice.option(3, () -> shift(type, depth)),
            Dice.option(3, () -> "(" + operand(type, depth) + dice.oneOf(" / ", " % ") + divisor(type, depth) + ")"),
            Dice.option(4, () -> conversion(type, depth)),
            Dice.option(2, () -> minMaxOrAbs(type, depth)),
            Dice.option(2, () -> cast(type, bitFunction(depth))),
            Dice.option(1, () -> cast(type, otherIntegerFunction(type, depth))),
            Dice.option(1, () -> cast(type, expressions.references.measure(depth))),
            Dice.option(1, () -> unboxing(type, depth)));
    }

    private String shift(Type type, int depth) {
        String distance = dice.oneIn(2) ? "" + dice.between(-1, 65) : operand(Type.integral(dice), depth);
        return "(" + operand(type, depth) + dice.oneOf(" << ", " >> ", " >>> ") + distance + ")";
    }

    private String divisor(Type type, int depth) {
        return dice.choose(
            Dice.option(5, () -> Literals.divisor(type, dice)),
            Dice.option(2, () -> "(" + operand(type, depth) + " | 1)"),
            Dice.option(1, () -> "(%s ? %d : %s | 1)".formatted(context.surprise(), dice.between(-1, 0),
                operand(type, 0))),
            Dice.option(3, () -> context.isGuarded ? expressions.variable(type) : null));
    }

    private String minMaxOrAbs(Type type, int depth) {
        if (dice.oneIn(3))
            return function("Math.abs", depth, type);
        return function(dice.oneOf("Math.min", "Math.max"), depth, type, type);
    }

    private String bitFunction(int depth) {
        Type type = dice.oneOf(Type.INT, Type.LONG);
        String owner = type.box() + ".";
        return dice.choose(
            Dice.option(6, () -> function(owner + dice.oneOf("bitCount", "numberOfLeadingZeros", "numberOfTrailingZeros",
                "reverse", "reverseBytes", "highestOneBit", "lowestOneBit", "signum"), depth, type)),
            Dice.option(2, () -> function(owner + dice.oneOf("rotateLeft", "rotateRight"), depth, type, Type.INT)),
            Dice.option(2, () -> function(owner + dice.oneOf("compare", "compareUnsigned"), depth, type, type)),
            Dice.option(1, () -> function("Short.reverseBytes", depth, Type.SHORT)),
            Dice.option(1, () -> function("Character.reverseBytes", depth, Type.CHAR)));
    }

    private String otherIntegerFunction(Type type, int depth) {
        Type floating = dice.oneOf(Type.FLOAT, Type.DOUBLE);
        String division = dice.oneOf("Math.floorDiv", "Math.floorMod",
            "Integer.divideUnsigned", "Integer.remainderUnsigned");
        Type divided = division.startsWith("Math") ? type : Type.INT;
        String exact = dice.oneOf("Math.addExact", "Math.subtractExact", "Math.multiplyExact");
        return dice.choose(
            Dice.option(2, () -> "%s(%s, %s)".formatted(division, operand(divided, depth), divisor(divided, depth))),
            Dice.option(4, () -> context.isGuarded || context.isRare ? function(exact, depth, type, type) : null),
            Dice.option(1, () -> function("Math.multiplyHigh", depth, Type.LONG, Type.LONG)),
            Dice.option(1, () -> function("Math.round", depth, floating)),
            Dice.option(1, () -> function(floating.box() + ".compare", depth, floating, floating)),
            Dice.option(1, () -> function("Float.floatToIntBits", depth, Type.FLOAT)),
            Dice.option(1, () -> function("Double.doubleToLongBits", depth, Type.DOUBLE)));
    }

    private String unboxing(Type type, int depth) {
        context.spend(8);
        String box = "%s.valueOf(%s)".formatted(type.box(), operand(type, depth));
        if (dice.oneIn(2))
            box = "((%s) (%s ? objectStatic : (Object) %s))".formatted(type.box(), context.surprise(), box);
        return box + "." + type + "Value()";
    }

    private String floating(Type type, int depth) {
        return dice.choose(
            Dice.option(24, () -> binary(type, depth, "+", "-", "*", "/")),
            Dice.option(1, () -> binary(type, depth, "%")),
            Dice.option(2, () -> "(-" + operand(type, depth) + ")"),
            Dice.option(10, () -> conversion(type, depth)),
            Dice.option(6, () -> minMaxOrAbs(type, depth)),
            Dice.option(4, () -> cast(type,
                function("Math." + dice.oneOf("sqrt", "floor", "ceil", "rint", "signum"), depth, type))),
            Dice.option(1, () -> cast(type, function("Float.intBitsToFloat", depth, Type.INT))),
            Dice.option(1, () -> cast(type, function("Double.longBitsToDouble", depth, Type.LONG))),
            Dice.option(1, () -> unboxing(type, depth)));
    }

    private String condition(int depth) {
        return dice.choose(
            Dice.option(10, () -> binary(Type.numeric(dice), depth, "<", "<=", ">", ">=", "<", ">", "==", "!=")),
            Dice.option(3, () -> "((%s & %d) == 0)".formatted(operand(Type.integral(dice), depth), dice.between(1, 8))),
            Dice.option(3, () -> "(%s %s %s)".formatted(operand(Type.BOOLEAN, depth),
                dice.oneOf("&&", "||", "&&", "||", "^", "&", "|", "=="), operand(Type.BOOLEAN, depth))),
            Dice.option(1, () -> "(!" + operand(Type.BOOLEAN, depth) + ")"),
            Dice.option(3, () -> expressions.references.test(depth)));
    }
}
