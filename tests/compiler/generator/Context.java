import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Where in a program the generator is: what is in scope, and how much running time it has spent.
 *
 * Time is counted in operations for one call of the method. Each is weighted by `frequency`, the number
 * of times that the place is expected to run, so loops and callees cannot multiply without bound.
 */
final class Context {
    enum Access {
        MUTABLE,
        /** A loop's counter. */
        READ_ONLY,
        /** A lambda may capture it. */
        FINAL,
        /** Only its fields, elements and lock are used, except on rare paths: it need not be allocated. */
        CONFINED
    }

    /** `name` may be a place, such as a[i]. `length` is what an array is expected to have at least. */
    record Variable(String name, Type type, Access access, int length) {}

    record Method(String name, Type result, List<Type> parameters, double cost) {}

    static final int SHAPE_CLASSES = 4;
    /** What a lambda or a method of a Shape may spend. */
    static final int DYNAMIC_CALL_COST = 20;

    final Dice dice;
    final List<Method> methods = new ArrayList<>();
    /** Shape's own method and Operation's. */
    Method virtualMethod;
    Method interfaceMethod;
    /** False in whatever a dynamic call can reach, so that no such call recurses. */
    boolean allowsDynamicCalls;

    List<Variable> variables = new ArrayList<>();
    final List<String> loopLabels = new ArrayList<>();
    Type result;
    double spent;
    double frequency;
    boolean isRare;
    /** In a try block, where operations may fail from the first phase on. */
    boolean isGuarded;
    /** The counter of the long loop, inside it. */
    String longCounter;
    private int names;

    Context(Dice dice) {
        this.dice = dice;
    }

    void beginMethod(Type resultType) {
        variables.clear();
        result = resultType;
        spent = names = 0;
        frequency = 1;
    }

    void spend(double operations) {
        spent += operations * frequency;
    }

    boolean affords(double operations) {
        return operations * frequency <= 120;
    }

    String newName(String prefix) {
        return prefix + names++;
    }

    String declare(String name, Type type, Access access) {
        variables.add(new Variable(name, type, access, RandomProgram.SAFE_LENGTH));
        return name;
    }

    /** Null if there is none. */
    Variable find(Predicate<Variable> test) {
        return dice.among(variables.stream().filter(test).toList());
    }

    /** Generates code that runs `times` as often as this place, in a scope of its own. */
    String nested(double times, Supplier<String> code) {
        int visible = variables.size();
        double outerFrequency = frequency;
        frequency *= times;
        String text = code.get();
        frequency = outerFrequency;
        variables.subList(visible, variables.size()).clear();
        return text;
    }

    String rarely(Supplier<String> code) {
        boolean wasRare = isRare;
        isRare = true;
        String text = nested(0.1, code);
        isRare = wasRare;
        return text;
    }

    /** A condition that is false until the method is hot. */
    String surprise() {
        spend(2);
        if (longCounter != null)
            return "%s == %d".formatted(longCounter, dice.between(Loops.LONG_TRIPS * 3 / 4, Loops.LONG_TRIPS));
        String bitIsSet = "(surprises & %d) != 0".formatted(1 << dice.between(0, RandomProgram.SURPRISE_BITS - 1));
        Variable counter = find(variable -> variable.access == Access.READ_ONLY);
        if (counter == null || dice.oneIn(3))
            return bitIsSet;
        return "(%s & 3) == %d && %s".formatted(counter.name, dice.between(0, 3), bitIsSet);
    }
}
