import java.util.ArrayList;
import java.util.List;

/**
 * Expressions of any type: variables, places in the heap, choices and calls. Arithmetic and References
 * supply the rest. Each is a primary or is in parentheses, and a primitive has exactly the type asked for.
 */
final class Expressions {
    final Arithmetic arithmetic;
    final References references;
    private final Context context;
    private final Dice dice;

    Expressions(Context context) {
        this.context = context;
        dice = context.dice;
        arithmetic = new Arithmetic(context, this);
        references = new References(context, this);
    }

    String of(Type type, int depth) {
        context.spend(1);
        if (depth <= 0)
            return leaf(type);
        int below = depth - 1;
        return dice.choose(
            Dice.option(4, () -> leaf(type)),
            Dice.option(16, () -> type.isPrimitive() ? arithmetic.of(type, below) : references.of(type, below)),
            Dice.option(4, () -> heapPlace(type, below)),
            Dice.option(2, () -> "(%s ? %s : %s)".formatted(condition(below), of(type, below), of(type, below))),
            Dice.option(1, () -> surprising(type, below)),
            Dice.option(3, () -> call(type, below)),
            Dice.option(1, () -> type.isPrimitive() ? "(" + assignment(type, below) + ")" : null));
    }

    String condition(int depth) {
        return arithmetic.of(Type.BOOLEAN, depth);
    }

    /** A variable if there is one, since javac folds constants. */
    String variable(Type type) {
        Context.Variable variable = context.find(
            candidate -> candidate.type() == type && (context.isRare || candidate.access() != Context.Access.CONFINED));
        return variable == null || dice.oneIn(10) ? type.staticField() : variable.name();
    }

    private String leaf(Type type) {
        if (!type.isPrimitive())
            return variable(type);
        if (dice.oneIn(6))
            return Literals.of(type, dice);
        // A local of another type varies more than a static field does.
        String value = variable(type);
        Context.Variable other = context.find(candidate -> candidate.type().isNumeric());
        if (other == null || !value.equals(type.staticField()) || dice.oneIn(4))
            return value;
        return type == Type.BOOLEAN ? "(" + other.name() + " > 0)" : "((" + type + ") " + other.name() + ")";
    }

    private String surprising(Type type, int depth) {
        String unusual = !type.isPrimitive() && dice.oneIn(3) ? "null" : context.rarely(() -> of(type, depth));
        return "(%s ? %s : %s)".formatted(context.surprise(), unusual, of(type, depth));
    }

    /** An object whose field, element or lock is about to be used. */
    Context.Variable holder(Type type, int depth) {
        Context.Variable confined =
            context.find(candidate -> candidate.type() == type && candidate.access() == Context.Access.CONFINED);
        if (confined != null && !dice.oneIn(4))
            return confined;
        String value = of(type, dice.oneIn(6) ? depth : 0);
        return new Context.Variable(value, type, Context.Access.FINAL, RandomProgram.SAFE_LENGTH);
    }

    /** A field or an element, or null if none has the type. */
    private String heapPlace(Type type, int depth) {
        if (type.arrayType() == null)
            return null;
        if (type == Type.NODE || dice.oneIn(2)) {
            Context.Variable array = holder(type.arrayType(), depth);
            return array.name() + "[" + index(array.length(), depth) + "]";
        }
        String node = holder(Type.NODE, depth).name();
        if (type == Type.OBJECT)
            return node + ".payload";
        boolean isVolatile = List.of(Type.INT, Type.LONG, Type.DOUBLE).contains(type) && dice.oneIn(8);
        return node + "." + type + (isVolatile ? "Volatile" : "Field");
    }

    private String index(int length, int depth) {
        int mask = Integer.highestOneBit(length) - 1;
        return dice.choose(
            Dice.option(length < RandomProgram.SAFE_LENGTH ? 60 : 6, () -> "" + dice.between(0, length - 1)),
            Dice.option(6, () -> of(Type.INT, depth) + " & " + mask),
            Dice.option(1, () -> "(%s >>> 1) %% %d".formatted(of(Type.INT, depth), length)),
            Dice.option(1, () -> "%s ? %s : 0".formatted(context.surprise(), of(Type.INT, 0))),
            Dice.option(1, () -> context.isGuarded ? of(Type.INT, depth) + " % " + (length + 2) : null));
    }

    /** Something to assign to. The static arrays are never replaced, so this is null if no local will do. */
    String place(Type type, int depth) {
        Context.Variable local =
            context.find(candidate -> candidate.type() == type && candidate.access() == Context.Access.MUTABLE);
        if (type.isArray())
            return local == null ? null : local.name();
        return dice.choose(
            Dice.option(5, () -> local == null ? null : local.name()),
            Dice.option(3, () -> heapPlace(type, depth)),
            Dice.option(1, type::staticField));
    }

    /** Without parentheses. Null if there is no place of the type. */
    String assignment(Type type, int depth) {
        String place = place(type, Math.min(depth, 1));
        if (place == null)
            return null;
        if (!type.isPrimitive() || dice.oneIn(3))
            return place + " = " + of(type, depth);
        if (type == Type.BOOLEAN)
            return place + dice.oneOf(" ^= ", " |= ", " &= ") + of(type, depth);
        if (dice.oneIn(5))
            return dice.oneOf(place + "++", place + "--", "++" + place, "--" + place);
        if (type.isFloating())
            return place + dice.oneOf(" += ", " -= ", " *= ") + of(Type.numeric(dice), depth);
        return place + dice.oneOf(" += ", " += ", " -= ", " *= ", " ^= ", " |= ", " >>= ", " >>>= ", " <<= ")
            + of(Type.integral(dice), depth);
    }

    /** A call whose result has the type or can be cast to it, or null. */
    private String call(Type type, int depth) {
        if (type.isNumeric() && dice.oneIn(2)) {
            String call = dynamicCall(depth);
            return call == null ? null : "((%s) %s)".formatted(type, call);
        }
        Context.Method method = dice.among(context.methods.stream()
            .filter(candidate -> candidate.result() == type && context.affords(candidate.cost())).toList());
        return method == null ? null : invocation(method, depth);
    }

    /** Both kinds give a number. Null where they are not allowed. */
    String dynamicCall(int depth) {
        if (!context.allowsDynamicCalls || !context.affords(Context.DYNAMIC_CALL_COST))
            return null;
        if (dice.oneIn(2))
            return of(Type.SHAPE, depth) + "." + invocation(context.virtualMethod, depth);
        return "((Operation) %s).%s".formatted(of(Type.OPERATION, depth), invocation(context.interfaceMethod, depth));
    }

    String invocation(Context.Method method, int depth) {
        context.spend(method.cost());
        return method.name() + "(" + arguments(method.parameters(), Math.min(depth, 1)) + ")";
    }

    String arguments(List<Type> types, int depth) {
        List<String> values = new ArrayList<>();
        for (Type type : types) {
            boolean lendsNode = type == Type.NODE && dice.oneIn(2);
            values.add(lendsNode ? holder(type, 0).name() : of(type, dice.oneIn(3) ? depth : 0));
        }
        return String.join(", ", values);
    }
}
