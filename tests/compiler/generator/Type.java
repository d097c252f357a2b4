import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The types that generated programs use. SHAPE and OPERATION are declared anew by each program. */
enum Type {
    BOOLEAN("boolean"),
    BYTE("byte"),
    CHAR("char"),
    SHORT("short"),
    INT("int"),
    LONG("long"),
    FLOAT("float"),
    DOUBLE("double"),
    NODE("Node"),
    OBJECT("Object"),
    STRING("String"),
    SHAPE("Shape"),
    OPERATION("Operation"),
    BOOLEANS(BOOLEAN),
    BYTES(BYTE),
    CHARS(CHAR),
    SHORTS(SHORT),
    INTS(INT),
    LONGS(LONG),
    FLOATS(FLOAT),
    DOUBLES(DOUBLE),
    NODES(NODE),
    OBJECTS(OBJECT);

    static final List<Type> PRIMITIVES = Arrays.stream(values()).filter(Type::isPrimitive).toList();
    static final List<Type> ARRAYS = Arrays.stream(values()).filter(Type::isArray).toList();

    final Type element;
    private final String source;

    Type(String source) {
        this.source = source;
        this.element = null;
    }

    Type(Type element) {
        this.source = element + "[]";
        this.element = element;
    }

    static Type integral(Dice dice) {
        return dice.oneOf(INT, INT, INT, INT, LONG, LONG, BYTE, CHAR, SHORT);
    }

    static Type numeric(Dice dice) {
        return dice.oneIn(4) ? dice.oneOf(FLOAT, DOUBLE) : integral(dice);
    }

    static Type primitive(Dice dice) {
        return dice.oneIn(12) ? BOOLEAN : numeric(dice);
    }

    static Type array(Dice dice) {
        return dice.oneIn(3) ? INTS : dice.among(ARRAYS);
    }

    static Type any(Dice dice) {
        if (!dice.oneIn(3))
            return primitive(dice);
        return dice.oneIn(4) ? array(dice) : dice.oneOf(NODE, NODE, NODE, OBJECT, STRING, SHAPE, OPERATION);
    }

    boolean isPrimitive() {
        return compareTo(DOUBLE) <= 0;
    }

    boolean isNumeric() {
        return isPrimitive() && this != BOOLEAN;
    }

    boolean isFloating() {
        return this == FLOAT || this == DOUBLE;
    }

    boolean isArray() {
        return element != null;
    }

    /** Null if programs have no such array. */
    Type arrayType() {
        return ARRAYS.stream().filter(array -> array.element == this).findFirst().orElse(null);
    }

    String box() {
        return switch (this) {
            case INT -> "Integer";
            case CHAR -> "Character";
            default -> Character.toUpperCase(source.charAt(0)) + source.substring(1);
        };
    }

    /** The program's static field of this type. */
    String staticField() {
        return name().toLowerCase(Locale.ROOT) + "Static";
    }

    @Override
    public String toString() {
        return source;
    }
}
