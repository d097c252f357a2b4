// flags: -Xmx32m
// stress: auto
// stress-modes: gen span
import java.lang.reflect.AccessFlag;
import java.util.List;
import java.util.function.Supplier;

/** Switches on types, records and enums, and what reflection has gained beside them. */
public class PatternSwitches {
    sealed interface Shape permits Circle, Box, Corner {}

    record Circle(double radius) implements Shape {}

    record Box(Shape content, int padding) implements Shape {}

    enum Corner implements Shape { SHARP, ROUND }

    record Faulty(int value) {
        @Override
        public int value() {
            throw new IllegalStateException("accessor");
        }
    }

    static String describe(Object value) {
        return switch (value) {
            case null -> "nothing";
            case Integer number when number > 9 -> "large " + number;
            case Integer number -> "small " + number;
            case String text when text.isEmpty() -> "empty";
            case int[] numbers -> numbers.length + " numbers";
            case Box(Box(Shape inner, int a), int b) -> "nested " + describe(inner) + " " + (a + b);
            case Box(Circle(double radius), int padding) -> "boxed " + (radius + padding);
            case Corner corner when corner == Corner.SHARP -> "sharp";
            case Faulty(int number) -> "unreachable " + number;
            default -> "other " + value;
        };
    }

    static int weigh(Shape shape) {
        return switch (shape) {
            case Corner.SHARP -> 1;
            case Corner.ROUND -> 2;
            case Circle circle -> 3;
            case Box box -> 4 + weigh(box.content());
        };
    }

    static String name(Corner corner) {
        return switch (corner) {
            case SHARP -> "constant";
            case Corner other -> "pattern " + other;
        };
    }

    public static void main(String[] arguments) {
        Object[] values = {null, 3, 30, "", "text", new int[2], new Box(new Box(Corner.SHARP, 1), 2),
            new Box(new Circle(1.5), 2), new Box(null, 0), Corner.ROUND, new Faulty(1)};
        for (Object value : values)
            Probe.show("describe", () -> describe(value));
        for (Shape shape : new Shape[] {Corner.SHARP, new Box(Corner.ROUND, 0), new Circle(1), null})
            Probe.show("weigh", () -> weigh(shape));
        System.out.println(name(Corner.SHARP) + ", " + name(Corner.ROUND));

        Supplier<String> lambda = () -> "";
        Probe.show("lambda", () -> lambda.getClass().getName());
        for (Class<?> type : List.of(Shape.class, Corner.class, Box[].class, int.class, int[][].class, Object.class,
                 lambda.getClass())) {
            List<AccessFlag> flags = type.accessFlags().stream().sorted().toList();
            System.out.println(flags + " " + type.getModifiers() + " " + type.isPrimitive() + " " + type.isArray());
        }
    }
}
