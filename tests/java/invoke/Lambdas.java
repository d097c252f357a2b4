// flags: -Xmx32m
// stress: 15
import java.util.*;
import java.util.function.*;

/** Lambdas, method references with each conversion, and string concatenation. */
public class Lambdas extends ArrayList<String> {
    interface Named {
        private String secret() { return "private in interface"; }
        static String stat() { return "static in interface"; }
        default Supplier<String> inner() { return this::secret; }
    }

    interface Mixed { double apply(byte b, long j, char c, float f); }

    interface Marker {}

    interface Narrower extends Supplier<String> { String get(); }

    private final int base = Integer.parseInt("40");

    private Lambdas() {}

    private int plus(int n) { return base + n; }

    static long sum(long a, double b, int c, double d) { return (long) (a + b + c + d); }

    static String caf\u00e9() { return "accented"; }

    @SuppressWarnings("unchecked")
    static <T> T loose(Object value) { return (T) value; }

    Object inherited() {
        IntSupplier size = super::size;
        BiConsumer<Integer, Integer> remove = this::removeRange;
        remove.accept(0, 0);
        return size.getAsInt();
    }

    static Runnable constant() { return () -> {}; }

    @SuppressWarnings({"unchecked", "rawtypes"})
    static void lambdas() {
        long wide = System.nanoTime() * 0 + (1L << 40);
        double half = 0.5 + wide * 0;
        byte small = (byte) wide;
        int[] cell = {7};
        Probe.show("captures", () -> wide + " " + half + " " + small + " " + cell[0]);
        Probe.show("bound", () -> ((IntUnaryOperator) new Lambdas()::plus).applyAsInt(2));
        Probe.show("unbound", () -> ((BiFunction<Lambdas, Integer, Object>) Lambdas::plus).apply(new Lambdas(), 3));
        Probe.show("widening", () -> ((Mixed) Lambdas::sum).apply((byte) -1, 1L << 33, '\uffff', 0.5f));
        Probe.show("unbox and widen", () -> ((Function<Character, Double>) Math::sqrt).apply('\u0100'));
        Probe.show("box", () -> ((IntFunction<String>) Objects::toString).apply(5));
        Probe.show("unbox result", () -> ((ToLongFunction<String>) Integer::valueOf).applyAsLong("-6"));
        Probe.show("generic result", () -> ((ToIntFunction<Object>) Lambdas::<Integer>loose).applyAsInt(8));
        Probe.run("dropped result", () -> ((LongConsumer) Math::abs).accept(1));
        Probe.show("constructor", () -> ((Function<String, StringBuilder>) StringBuilder::new).apply("new"));
        Probe.show("private constructor", () -> ((Supplier<Lambdas>) Lambdas::new).get().inherited());
        Probe.show("array", () -> ((UnaryOperator<int[]>) int[]::clone).apply(((IntFunction<int[]>) int[]::new).apply(2)));
        Probe.show("interface", () -> ((Function<List<?>, Object>) List::size).apply(List.of(1)));
        Probe.show("Object's method", () -> ((Function<List<?>, Object>) List::toString).apply(List.of(1)));
        Probe.show("interface bodies", () -> new Named() {}.inner().get() + ((Supplier<String>) Named::stat).get());
        Probe.show("not ASCII", Lambdas::caf\u00e9);
        Probe.show("wrong argument", () -> ((Function) (Function<String, Integer>) String::length).apply(1));
        Probe.show("null box", () -> ((Function<Integer, Integer>) Math::abs).apply(null));
        Probe.show("marker", () -> ((Runnable & Marker) () -> {}).getClass().getInterfaces());
        Probe.show("bridge", () -> ((Supplier<String>) (Narrower) () -> "bridged").get());
        Probe.show("one instance", () -> constant() == constant());
        Class<?> made = ((IntSupplier) () -> cell[0]).getClass();
        Probe.show("class", () -> new Object[] {made, made.isHidden(), made.isSynthetic(), made.getNestHost(), made.getInterfaces(),
            made.getDeclaredFields(), made.getDeclaredMethods(), made.getProtectionDomain() == Lambdas.class.getProtectionDomain()});
    }

    static void show(String text) {
        System.out.println(Arrays.toString(text.chars().toArray()) + text.equals(new String(text.toCharArray())));
    }

    static void concatenations(boolean z, byte b, char c, short s, int i, long j, float f, double d, String t, Object o) {
        show(z + "|" + b + c + s + "\u00ff" + i + j + f + d + t + o);
        show("\1" + t + "\2\0" + c);
        show("" + c);
        show(i + "\u4e16\ud83d\ude00" + t);
        show(t + t);
        System.out.println(t + "" == t);
    }

    public static void main(String[] arguments) {
        lambdas();
        concatenations(true, Byte.MIN_VALUE, '\u00e9', Short.MIN_VALUE, Integer.MIN_VALUE, Long.MIN_VALUE, -0f, Double.NaN, null, null);
        concatenations(false, (byte) 0, '\u0100', (short) 9, 10, Long.MAX_VALUE, 1e10f, 1e-5, "", List.of(1));
        concatenations(false, (byte) 1, '\0', (short) -1, 0, 0, 0.1f, 0.1, "\u03a9", new Object() {
            @Override public String toString() { System.gc(); return null; }
        });
        Probe.show("toString throws", () -> "a" + new Object() {
            @Override public String toString() { throw new IllegalStateException(); }
        } + "b");
    }
}
