// flags: -Xmx32m --add-exports java.base/jdk.internal.misc=ALL-UNNAMED
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import sun.misc.Unsafe;

/** Unsafe on fields, arrays and native memory. */
public class UnsafeAccess {
    static class Lazy {
        static int value = say();

        static int say() {
            System.out.println("initialised");
            return 5;
        }
    }

    static Unsafe unsafe;
    boolean z; byte b; char c; short s; int i = 1; long j; float f; double d; Object l;

    static long offset(String name) throws NoSuchFieldException {
        return unsafe.objectFieldOffset(UnsafeAccess.class.getDeclaredField(name));
    }

    static void fields() throws Exception {
        UnsafeAccess o = (UnsafeAccess) unsafe.allocateInstance(UnsafeAccess.class);
        System.gc();
        unsafe.putBoolean(o, offset("z"), true);
        unsafe.putByteVolatile(o, offset("b"), (byte) -2);
        unsafe.putChar(o, offset("c"), '\uffff');
        unsafe.putShort(o, offset("s"), (short) -3);
        unsafe.putFloatVolatile(o, offset("f"), -1.5f);
        unsafe.putDouble(o, offset("d"), 2.5);
        unsafe.putOrderedObject(o, offset("l"), new StringBuilder("young"));
        System.out.println(List.of(unsafe.getAndAddInt(o, offset("i"), -7), unsafe.getAndSetLong(o, offset("j"), 1L << 40),
                unsafe.compareAndSwapInt(o, offset("i"), 0, 1), unsafe.compareAndSwapLong(o, offset("j"), 1L << 40, -1),
                unsafe.compareAndSwapObject(o, offset("l"), null, "no")));
        System.out.println(List.of(o.z, o.b, +o.c, o.s, o.i, o.j, o.f, o.d, o.l));
        System.out.println(List.of(unsafe.getByte(o, offset("b")), +unsafe.getCharVolatile(o, offset("c")),
                unsafe.getShort(o, offset("s")), unsafe.getFloat(o, offset("f")), unsafe.getAndSetObject(o, offset("l"), 1)));

        Field value = Lazy.class.getDeclaredField("value");
        // Newer releases have these two only in the internal Unsafe.
        Class<?> internal = Class.forName("jdk.internal.misc.Unsafe");
        Object instance = internal.getMethod("getUnsafe").invoke(null);
        System.out.println(internal.getMethod("shouldBeInitialized", Class.class).invoke(instance, Lazy.class));
        internal.getMethod("ensureClassInitialized", Class.class).invoke(instance, Lazy.class);
        System.out.println(unsafe.getInt(unsafe.staticFieldBase(value), unsafe.staticFieldOffset(value)));
    }

    /** Copies that overlap, and are long enough to be done in steps. */
    static void bulk() {
        int count = 300_000;
        long[] array = new long[count];
        Arrays.setAll(array, k -> k * 0x0101_0101_0103L);
        long base = Unsafe.ARRAY_LONG_BASE_OFFSET, size = 8L * count, memory = unsafe.allocateMemory(8);
        unsafe.copyMemory(array, base, array, base + 24, size - 24);
        unsafe.copyMemory(array, base + 9, array, base, size - 9);
        System.out.println(Arrays.hashCode(array));
        memory = unsafe.reallocateMemory(memory, size);
        unsafe.copyMemory(array, base, null, memory, size);
        unsafe.setMemory(memory + 3, size / 2, (byte) -5);
        System.out.println(unsafe.getLong(memory + 1) + " " + unsafe.getLong(memory + size / 2));
        unsafe.freeMemory(memory);

        ByteBuffer swapped = ByteBuffer.allocateDirect(8 * count).order(ByteOrder.BIG_ENDIAN);
        swapped.asLongBuffer().put(array);
        int[] ints = new int[2 * count];
        char[] chars = new char[4 * count];
        swapped.asIntBuffer().get(ints);
        swapped.asCharBuffer().get(chars);
        System.out.println(Arrays.hashCode(ints) + " " + Arrays.hashCode(chars));
    }

    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        unsafe = (Unsafe) field.get(null);
        fields();
        bulk();
        try {
            unsafe.allocateMemory(Long.MAX_VALUE / 2);
        } catch (OutOfMemoryError e) {
            System.out.println(e);
        }
    }
}
