// flags: -Xmx32m -ea:ClassQueries$Inner -da:ClassQueries$Shape -ea:java.sql...
// stress: 22
import java.io.Serializable;
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

/** What Class and its members say about themselves. */
public class ClassQueries {
    @Retention(RetentionPolicy.RUNTIME)
    @Inherited
    @interface Note {
        String text() default "n\u00e9ant \u4e16";
        int count() default -7;
        long big() default 1L << 40;
        float part() default 0.5f;
        double[] ratios() default {1.5, 2.5};
        Class<?> type() default int[].class;
        ElementType where() default ElementType.FIELD;
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    @interface Typed {
        int value();
    }

    sealed interface Shape permits Circle, Square {}

    record Circle(@Note(count = 1) double radius, List<@Typed(1) String> tags) implements Shape {}

    @Note(count = 2)
    static non-sealed class Square implements Shape, @Typed(2) Serializable {}

    protected class Inner<T extends Comparable<T>> extends Square {
        @Note(count = 3) private transient volatile @Typed(3) T item;
        public static final int LIMIT = 4;

        public Inner(@Note(count = 4) T item) throws java.io.IOException {}

        private Inner() {}

        protected synchronized <U> @Typed(4) U[] map(Map<T, ? super U> table, long... rest) throws Error, Exception {
            return null;
        }

        public native void elsewhere();
    }

    enum Colour { RED {}, GREEN }

    static final Object anonymous = new Object() {};

    static void describe(Class<?> c) {
        Probe.show(c.toGenericString(), () -> new Object[] {
            c.getName(), c.getSimpleName(), c.getCanonicalName(), c.getModifiers(), c.getModule().getName(),
            c.getPackage(), c.getGenericSuperclass(), c.getGenericInterfaces(), c.getComponentType(),
            c.isInterface(), c.isArray(), c.isPrimitive(), c.isRecord(), c.isSealed(), c.isEnum(), c.isHidden(),
            c.isAnonymousClass(), c.isLocalClass(), c.isMemberClass(), c.getDeclaringClass(), c.getEnclosingClass(),
            c.getEnclosingMethod(), c.getNestHost(), c.getPermittedSubclasses(), c.getSigners(),
            c.desiredAssertionStatus(), c.getAnnotatedInterfaces(), count(c)});
    }

    static Object count(AnnotatedElement element) {
        Note note = element.getAnnotation(Note.class);
        return note == null ? null : note.count();
    }

    public static void main(String[] arguments) throws Exception {
        class Local {}
        for (Class<?> c : new Class<?>[] {ClassQueries.class, Note.class, Shape.class, Circle.class, Square.class,
                 Inner.class, Inner[][].class, Colour.class, Colour.RED.getClass(), anonymous.getClass(), Local.class,
                 int.class, void.class, int[].class, Object.class, Map.Entry.class, java.sql.Date.class})
            describe(c);
        Probe.show("nest", () -> Probe.sorted(Local.class.getNestMembers()));
        Probe.show("members", () -> Probe.sorted(ClassQueries.class.getDeclaredClasses()));
        Probe.show("fields", () -> Probe.sorted(Inner.class.getDeclaredFields()));
        Probe.show("public", () -> Probe.sorted(Inner.class.getMethods()));
        Probe.show("constructors", () -> Probe.sorted(Inner.class.getDeclaredConstructors()));
        Probe.show("none", () -> new Object[] {int[].class.getDeclaredMethods(), int.class.getFields(), int[].class.getNestMembers()});

        Method map = Inner.class.getDeclaredMethod("map", Map.class, long[].class);
        Probe.show("method", () -> new Object[] {map.toGenericString(), map.isVarArgs(), map.getAnnotatedReturnType(), map.getParameters()});
        Field item = Inner.class.getDeclaredField("item");
        Probe.show("field", () -> new Object[] {item.toGenericString(), count(item), item.getAnnotatedType()});
        Probe.show("parameter", () -> count(Inner.class.getConstructors()[0].getParameters()[1]));
        for (RecordComponent part : Circle.class.getRecordComponents())
            Probe.show("component", () -> new Object[] {part, part.getGenericType(), part.getAccessor(), part.getAnnotatedType(), count(part)});
        Probe.show("names", () -> Circle.class.getDeclaredConstructors()[0].getParameters());
        Note note = Inner.class.getAnnotation(Note.class);
        Probe.show("defaults", () -> new Object[] {note.text().chars().sum(), note.big(), note.part(), note.ratios(), note.type(), note.where()});

        Probe.show("assignable", () -> new Object[] {Object[].class.isAssignableFrom(Shape[][].class), Shape.class.isInstance(null),
            Cloneable.class.isInstance(new int[0]), long.class.isAssignableFrom(int.class), Object.class.isAssignableFrom(int.class),
            Object.class.isAssignableFrom(Shape.class), int.class.isAssignableFrom(int.class)});
        Probe.show("null", () -> Shape.class.isAssignableFrom(null));
        for (String name : new String[] {"[[I", "[LClassQueries;", "[V", "int", "java/lang/String", "[Lmissing.Type;", "missing.Type", "", "["})
            Probe.show("forName " + name, () -> Class.forName(name));
        Probe.show("boot package", () -> Arrays.stream(Package.getPackages()).map(Package::getName).filter(name -> name.matches("java.util|.*proxy.*")).toList());
    }
}
