// flags: -Xmx32m -XX:-OmitStackTraceInFastThrow
// tenure: -Xbatch
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/** Constant method handles, var handles and reflection keep their checks and conversions when they are inlined. */
public class HotHandles {
    static class Box {
        static long total;
        final int fixed;
        byte small;
        int number;
        double real;
        String text;

        Box(int fixed) {
            this.fixed = fixed;
        }

        int divide(int divisor) {
            return fixed / divisor;
        }
    }

    static class OtherBox extends Box {
        OtherBox() {
            super(0);
        }

        @Override
        int divide(int divisor) {
            return -1;
        }
    }

    static String many(byte a, long b, float c, Object d, double e, char f, int g, long h, boolean i, short j) {
        return List.of(a, b, c, d, e, f, g, h, i, j).toString();
    }

    static final MethodHandle DIVIDE, NEW_BOX, SIZE, MANY, CAUGHT, GUARDED, SPREAD, GET_NUMBER;
    static final VarHandle SMALL, NUMBER, REAL, TEXT, TOTAL;
    static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(Object[].class);
    static final VarHandle VIEW = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    static final Method DIVIDE_METHOD;
    static final Constructor<Box> CONSTRUCTOR;
    static final Field FIXED;

    static {
        try {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            DIVIDE_METHOD = Box.class.getDeclaredMethod("divide", int.class);
            CONSTRUCTOR = Box.class.getDeclaredConstructor(int.class);
            FIXED = Box.class.getDeclaredField("fixed");
            FIXED.setAccessible(true);
            DIVIDE = lookup.unreflect(DIVIDE_METHOD);
            NEW_BOX = lookup.unreflectConstructor(CONSTRUCTOR);
            SIZE = lookup.findVirtual(List.class, "size", methodType(int.class));
            GET_NUMBER = lookup.findGetter(Box.class, "number", int.class);
            MANY = MethodHandles.insertArguments(lookup.findStatic(HotHandles.class, "many", methodType(String.class,
                byte.class, long.class, float.class, Object.class, double.class, char.class, int.class, long.class,
                boolean.class, short.class)), 3, "bound", -0.0);
            CAUGHT = MethodHandles.catchException(DIVIDE, ArithmeticException.class,
                MethodHandles.dropArguments(MethodHandles.constant(int.class, -7), 0, ArithmeticException.class));
            GUARDED = MethodHandles.guardWithTest(MethodHandles.identity(boolean.class),
                MethodHandles.dropArguments(MethodHandles.constant(String.class, "yes"), 0, boolean.class),
                MethodHandles.dropArguments(MethodHandles.constant(String.class, "no"), 0, boolean.class));
            SPREAD = DIVIDE.asSpreader(Object[].class, 2);
            SMALL = lookup.findVarHandle(Box.class, "small", byte.class);
            NUMBER = lookup.findVarHandle(Box.class, "number", int.class);
            REAL = lookup.findVarHandle(Box.class, "real", double.class);
            TEXT = lookup.findVarHandle(Box.class, "text", String.class);
            TOTAL = lookup.findStaticVarHandle(Box.class, "total", long.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static final Box BOX = new Box(12);

    static void methodHandles() {
        Hot.change("throws", odd -> (int) DIVIDE.invokeExact(BOX, odd ? 0 : 4));
        Hot.change("receiver", odd -> (int) DIVIDE.invokeExact((Box) (odd ? new OtherBox() : BOX), 4));
        Hot.change("null receiver", odd -> (int) CAUGHT.invokeExact((Box) (odd ? null : BOX), 4));
        Hot.change("interface", odd -> (int) SIZE.invokeExact((List<?>) (odd ? List.of(1, 2, 3) : List.of(1))));
        Hot.change("conversion", odd -> (long) DIVIDE.invoke(BOX, odd ? (Object) "4" : (Object) (short) 4));
        Hot.change("wrong type", odd -> (int) (odd ? SIZE : GET_NUMBER).invokeExact(BOX));
        Hot.change("constructor", odd -> ((Box) NEW_BOX.invokeExact(odd ? 5 : 6)).fixed);
        Hot.change("many", odd -> (String) MANY.invokeExact((byte) -1, 1L << 40, 0.5f, 'x', 7, -8L, odd, (short) -9));
        Hot.change("caught", odd -> (int) CAUGHT.invokeExact(BOX, odd ? 0 : 4));
        Hot.change("guarded", odd -> (String) GUARDED.invokeExact(odd));
        Hot.change("spread", odd -> (int) SPREAD.invokeExact(Arrays.copyOf(new Object[] {BOX, 3}, odd ? 1 : 2)));
    }

    static void varHandles() {
        Hot.change("aliases a field", odd -> {
            Box box = new Box(0);
            box.number = 1;
            boolean swapped = NUMBER.compareAndSet(box, odd ? 0 : 1, 2);
            int seen = box.number;
            box.number += 10;
            return swapped + " " + seen + " " + (int) NUMBER.getAndAdd(box, 5) + " " + box.number;
        });
        Hot.change("byte", odd -> {
            BOX.small = 127;
            return (byte) SMALL.getAndAdd(BOX, (byte) (odd ? 1 : 0)) + " " + BOX.small;
        });
        Hot.change("compares bits", odd -> {
            BOX.real = odd ? -0.0 : 0.0;
            return (double) REAL.compareAndExchange(BOX, 0.0, 1.5) + " " + BOX.real;
        });
        Hot.change("reference", odd -> {
            TEXT.setRelease(BOX, odd ? (Object) 1 : new String("young"));
            return (String) TEXT.getAndSet(BOX, (String) null) + " " + BOX.text;
        });
        Hot.change("static", odd -> {
            Box.total = 1L << 40;
            return (long) TOTAL.getAndBitwiseOr(odd ? 1L : 2L) + " " + Box.total;
        });
        Hot.change("null holder", odd -> (int) NUMBER.getVolatile((Box) (odd ? null : BOX)));
        Hot.change("store check", odd -> ELEMENT.compareAndSet(odd ? new Integer[1] : new Object[1], 0, null, "text"));
        Hot.change("bounds", odd -> (Object) ELEMENT.getAcquire(new Object[2], odd ? 2 : 1));
        Hot.change("view", odd -> {
            byte[] bytes = new byte[11];
            bytes[3] = -1;
            VIEW.set(bytes, odd ? 4 : 3, 0x0102030405060708L);
            return bytes[3] + " " + bytes[10];
        });
    }

    static void reflection() {
        Hot.change("invoke", odd -> DIVIDE_METHOD.invoke(BOX, odd ? 0 : 4));
        Hot.change("invoke widens", odd -> DIVIDE_METHOD.invoke(odd ? new OtherBox() : BOX, (byte) 4));
        Hot.sweep("invoke refuses", 50, i -> DIVIDE_METHOD.invoke(i == 48 ? null : BOX, i == 49 ? (Object) 4L : (Object) 4));
        Hot.change("newInstance", odd -> CONSTRUCTOR.newInstance(odd ? 5 : 6).fixed);
        Hot.change("a final field changes", odd -> {
            FIXED.setInt(BOX, odd ? 24 : 12);
            return FIXED.get(BOX);
        });
        Hot.change("Array", odd -> Array.getLength(Array.newInstance(odd ? long.class : Box.class, odd ? 3 : 2)));
        Hot.change("Class", odd -> {
            Class<?> type = odd ? int[].class : OtherBox.class;
            return List.of(type.isInstance(BOX), Box.class.isAssignableFrom(type), type.isArray(), type.getSuperclass(),
                type.isInterface(), type.isPrimitive(), type.getModifiers());
        });
    }

    public static void main(String[] arguments) {
        methodHandles();
        varHandles();
        reflection();
    }
}
