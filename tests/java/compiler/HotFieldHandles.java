// flags: -Xmx32m -XX:-OmitStackTraceInFastThrow
// tenure: -Xbatch
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.util.List;
import sun.misc.Unsafe;

/** An access at a constant offset is compiled as one of the field there. It must mix with every other kind. */
public class HotFieldHandles {
    static class Base {
        byte small;
        boolean flag;
        float ratio;
        Object other;
        final int fixed = Integer.parseInt("7");
    }

    static class Derived extends Base {
        char letter;
        volatile long shared;
        String name;
    }

    record Point(int x, String name, double weight, Point next) {}

    static final Unsafe UNSAFE;
    static final VarHandle SMALL, FLAG, OTHER, LETTER, SHARED;
    static final MethodHandle GET_NAME, SET_NAME;
    static final long RATIO, FIXED;
    static final Derived KEPT = new Derived();

    static {
        try {
            Field field = Unsafe.class.getDeclaredField("theUnsafe");
            field.setAccessible(true);
            UNSAFE = (Unsafe) field.get(null);
            RATIO = UNSAFE.objectFieldOffset(Base.class.getDeclaredField("ratio"));
            FIXED = UNSAFE.objectFieldOffset(Base.class.getDeclaredField("fixed"));
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            SMALL = lookup.findVarHandle(Base.class, "small", byte.class);
            FLAG = lookup.findVarHandle(Base.class, "flag", boolean.class);
            OTHER = lookup.findVarHandle(Base.class, "other", Object.class);
            LETTER = lookup.findVarHandle(Derived.class, "letter", char.class);
            SHARED = lookup.findVarHandle(Derived.class, "shared", long.class);
            GET_NAME = lookup.findGetter(Derived.class, "name", String.class);
            SET_NAME = lookup.findSetter(Derived.class, "name", String.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    /** The two may be one object. */
    static Object mixed(Derived one, Derived two, int i) throws Throwable {
        one.small = (byte) i;
        SMALL.set(two, (byte) ((byte) SMALL.get(one) + 100));
        FLAG.set(two, !one.flag);
        LETTER.set(one, (char) -i);
        SHARED.set(one, (long) SHARED.getAndAdd(two, 3L) & 0 | i);
        one.name = "one";
        SET_NAME.invokeExact(two, i % 3 == 0 ? null : "two");
        OTHER.set(one, i);
        boolean swapped = OTHER.compareAndSet(two, one.other, "swapped");
        return List.of(one.small, two.small, (boolean) FLAG.get(one) == two.flag, (int) one.letter, one.shared, swapped,
                       String.valueOf((String) GET_NAME.invokeExact(one)), OTHER.get(one));
    }

    static Object otherTypesAndFinals(Base object, int i) {
        object.ratio = i;
        int bits = UNSAFE.getInt(object, RATIO), before = UNSAFE.getInt(object, FIXED);
        UNSAFE.putInt(object, RATIO, bits ^ 1 << 31);
        UNSAFE.putInt(object, FIXED, before + i);
        int change = UNSAFE.getInt(object, FIXED) - before;
        return List.of(bits, UNSAFE.getFloat(object, RATIO), object.ratio, change);
    }

    static Object records(int i) {
        Point tail = i % 4 == 0 ? null : new Point(1, null, -0.0, null);
        Point point = new Point(i % 3, "p" + i % 2, i % 5 == 0 ? Double.NaN : 1, tail);
        return List.of(point.hashCode(), point.toString(), point.equals(new Point(1, "p1", 1, tail)));
    }

    public static void main(String[] arguments) {
        Hot.sweep("one new object", 60, i -> {
            Derived object = new Derived();
            return mixed(object, object, i);
        });
        Hot.sweep("two objects", 60, i -> mixed(KEPT, new Derived(), i));
        Hot.sweep("either, or null", 60, i -> mixed(KEPT, i % 7 == 0 ? null : i % 2 == 0 ? KEPT : new Derived(), i));
        Hot.sweep("other types and finals", 60, i -> otherTypesAndFinals(i % 2 == 0 ? KEPT : new Base(), i));
        Hot.sweep("records", 60, HotFieldHandles::records);
    }
}
