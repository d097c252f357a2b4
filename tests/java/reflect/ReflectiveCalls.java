// flags: -Xmx32m
// stress: 55
// stress-modes: gen span semi
import java.io.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.IntBinaryOperator;

/** Calls, fields and arrays through reflection; proxies and serialization, which are built on them. */
public class ReflectiveCalls {
    interface Greeter {
        default String greet() { return "default"; }
    }

    static class Base implements Greeter {
        final int fixed = Integer.parseInt("1");
        static long shared;

        String who() { return "base"; }
        private String secret() { return "base's"; }
    }

    static class Derived extends Base implements Serializable {
        transient int dropped = 5;
        Object kept;

        @Override String who() { return "derived"; }
        private String secret() { return "derived's"; }
    }

    abstract static class Abstract {}

    static class Broken {
        static int value = 1 / Integer.parseInt("0");
        static void touch() {}
    }

    record Point(int x, String label) implements Serializable {}

    static String all(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o) {
        return z + " " + b + " " + (int) c + " " + s + " " + i + " " + j + " " + f + " " + d + " " + o;
    }

    static byte narrow(int value) { return (byte) value; }

    static void fail() { throw new IllegalStateException("inside"); }

    static Method method(Class<?> c, String name) {
        return Arrays.stream(c.getDeclaredMethods()).filter(m -> m.getName().equals(name)).findAny().get();
    }

    static void calls() {
        Method all = method(ReflectiveCalls.class, "all"), narrow = method(ReflectiveCalls.class, "narrow");
        Probe.show("exact", () -> all.invoke(null, true, (byte) -1, '\uffff', (short) -2, -3, -4L, 0.5f, -0.25, "o"));
        Probe.show("widened", () -> all.invoke(null, false, (byte) -1, 'c', (byte) -2, '\uffff', -4, Long.MIN_VALUE, 0.1f, null));
        for (Object[] given : new Object[][] {{200}, {1L}, {null}, {"text"}, {true}, {}, null, {1, 2}})
            Probe.show("narrow " + Arrays.toString(given), () -> narrow.invoke("ignored", given));
        Probe.show("virtual", () -> method(Base.class, "who").invoke(new Derived()));
        Probe.show("private", () -> method(Base.class, "secret").invoke(new Derived()));
        Probe.show("interface", () -> method(Greeter.class, "greet").invoke(new Derived()));
        Probe.show("wrong receiver", () -> method(Base.class, "who").invoke("text"));
        Probe.show("no receiver", () -> method(Greeter.class, "greet").invoke(null));
        Probe.show("thrown", () -> method(ReflectiveCalls.class, "fail").invoke(null));
        Probe.show("initializer", () -> method(Broken.class, "touch").invoke(null));
        Probe.show("abstract", () -> Abstract.class.getDeclaredConstructor().newInstance());
        Probe.show("constructor throws", () -> Integer.class.getConstructor(String.class).newInstance("x"));
        Probe.show("closed", () -> String.class.getDeclaredField("value").get("x"));
        Probe.show("often", () -> {
            int sum = 0;
            for (int i = 0; i < 100; i++)
                sum += (Byte) narrow.invoke(null, i * 7) + ((Point) Point.class.getDeclaredConstructors()[0].newInstance(i, "")).x();
            return sum;
        });
    }

    static Object set(Class<?> c, String name, Object target, Object value) throws Exception {
        Field field = c.getDeclaredField(name);
        field.setAccessible(true);
        field.set(target, value);
        return field.get(target);
    }

    static void arrays() {
        Object[] values = {true, (byte) -1, 'c', (short) -2, 3, 4L, 5f, 6.0, "text", null};
        for (Class<?> type : new Class<?>[] {boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class, double.class, String.class}) {
            Object array = Array.newInstance(type, 1);
            for (Object value : values)
                Probe.show(type + " = " + value, () -> { Array.set(array, 0, value); return array; });
            Probe.show(type + " setShort", () -> { Array.setShort(array, 0, (short) -9); return array; });
            Probe.show(type + " getInt", () -> Array.getInt(array, 0));
            Probe.show(type + " getFloat", () -> Array.getFloat(array, 0));
            Probe.show(type + " outside", () -> Array.get(array, 1));
        }
        Probe.show("nested", () -> Array.newInstance(int[].class, 2, 1, 0));
        Probe.show("negative", () -> Array.newInstance(int.class, 0, -3));
        Probe.show("void", () -> Array.newInstance(void.class, 1));
        Probe.show("void and negative", () -> Array.newInstance(void.class, -1));
        Probe.show("void, nested and negative", () -> Array.newInstance(void.class, 1, -2));
        Probe.show("no dimensions", () -> Array.newInstance(int.class));
        Probe.show("too deep", () -> Array.newInstance(int[].class, new int[255]));
        Probe.show("no array", () -> Array.getLength("text"));
        Probe.show("null array", () -> Array.get(null, 0));
    }

    static Object copy(Object original) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(original);
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    public static void main(String[] arguments) {
        calls();
        arrays();
        Probe.show("final field", () -> set(Base.class, "fixed", new Base(), 2));
        Probe.show("static field", () -> set(Base.class, "shared", null, 'a'));
        Probe.show("record field", () -> set(Point.class, "x", new Point(1, ""), 2));

        Object proxy = Proxy.newProxyInstance(Greeter.class.getClassLoader(), new Class<?>[] {Greeter.class, IntBinaryOperator.class},
            (self, called, given) -> called.isDefault() ? InvocationHandler.invokeDefault(self, called) + "!" : given[1]);
        Probe.show("proxy", () -> ((Greeter) proxy).greet() + ((IntBinaryOperator) proxy).applyAsInt(1, 2));
        Probe.show("public proxy", () -> ((Comparable<?>) Proxy.newProxyInstance(null, new Class<?>[] {Comparable.class}, (self, called, given) -> 9)).compareTo(null));

        Probe.show("serialized", () -> {
            Derived original = new Derived();
            original.kept = List.of(new Point(3, "p"), new TreeMap<>(Map.of(1, Thread.State.NEW)));
            Derived twin = (Derived) copy(original);
            return new Object[] {twin.kept, twin.dropped, twin.fixed};
        });
        Probe.show("serial version", () -> ObjectStreamClass.lookup(Derived.class).getSerialVersionUID());
        int offset = arguments.length + 10;
        Probe.show("serialized lambda", () -> ((IntBinaryOperator) copy((IntBinaryOperator & Serializable) (a, b) -> a * b + offset)).applyAsInt(2, 3));
    }
}
