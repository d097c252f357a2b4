// flags: -Xmx32m -XX:-OmitStackTraceInFastThrow
// tenure: -Xbatch
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import sun.misc.Unsafe;

/** Unsafe and byte buffers in hot code. A raw access may alias any ordinary one, at any width. */
public class HotRawMemory {
    static final Unsafe UNSAFE;
    static final long NUMBER, WIDE, OTHER;
    static final long BYTES = Unsafe.ARRAY_BYTE_BASE_OFFSET;

    int number;
    long wide;
    Object other;

    static {
        try {
            Field field = Unsafe.class.getDeclaredField("theUnsafe");
            field.setAccessible(true);
            UNSAFE = (Unsafe) field.get(null);
            NUMBER = UNSAFE.objectFieldOffset(HotRawMemory.class.getDeclaredField("number"));
            WIDE = UNSAFE.objectFieldOffset(HotRawMemory.class.getDeclaredField("wide"));
            OTHER = UNSAFE.objectFieldOffset(HotRawMemory.class.getDeclaredField("other"));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static Object fields(int i) {
        HotRawMemory local = new HotRawMemory();
        local.number = i;
        UNSAFE.putInt(local, NUMBER, UNSAFE.getInt(local, NUMBER) + 1);
        int seen = local.number;
        local.wide = -i;
        boolean swapped = UNSAFE.compareAndSwapLong(local, WIDE, -(i & ~1), 1L << 40);
        return List.of(seen, swapped, UNSAFE.getAndAddInt(local, NUMBER, 3), local.number, local.wide);
    }

    /** `base` is an array, or null for native memory. */
    static Object widths(Object base, long offset, int i) {
        UNSAFE.putLong(base, offset, 0x8182838485868788L * i);
        long before = UNSAFE.getLong(base, offset);
        UNSAFE.putByte(base, offset + 1, (byte) i);
        UNSAFE.putShort(base, offset + 6, (short) -i);
        return List.of(before, UNSAFE.getLong(base, offset), UNSAFE.getByte(base, offset), UNSAFE.getChar(base, offset + 6),
            UNSAFE.getShort(base, offset + 6), UNSAFE.getInt(base, offset + 3), UNSAFE.getFloat(base, offset + 4),
            UNSAFE.getDouble(base, offset));
    }

    static Object elements(int i) {
        byte[] bytes = new byte[16];
        bytes[2] = 5;
        UNSAFE.putInt(bytes, BYTES + i % 4, -i);
        byte seen = bytes[2];
        bytes[3] = 9;
        UNSAFE.copyMemory(bytes, BYTES, bytes, BYTES + 8, i % 8);
        UNSAFE.setMemory(bytes, BYTES + 4, i % 3, (byte) i);
        return List.of(seen, UNSAFE.getLong(bytes, BYTES), Arrays.hashCode(bytes));
    }

    /** Young objects that only a raw store put into old ones must survive, so each store needs its barrier. */
    static void references() {
        HotRawMemory[] holders = new HotRawMemory[3 * Hot.CALLS];
        Arrays.setAll(holders, i -> new HotRawMemory());
        System.gc();
        for (int i = 0; i < holders.length; i++)
            store(holders[i], i, new int[] {i});
        for (int i = 0; i < 4000; i++)
            holders[0].other = new int[2500];
        long sum = 0;
        for (HotRawMemory holder : holders)
            sum += ((int[]) UNSAFE.getObject(holder, OTHER))[0];
        System.out.println("references: " + sum);
    }

    static void store(HotRawMemory holder, int way, Object value) {
        switch (way % 5) {
            case 0 -> UNSAFE.putObject(holder, OTHER, value);
            case 1 -> UNSAFE.putObjectVolatile(holder, OTHER, value);
            case 2 -> UNSAFE.putOrderedObject(holder, OTHER, value);
            case 3 -> UNSAFE.compareAndSwapObject(holder, OTHER, null, value);
            default -> UNSAFE.getAndSetObject(holder, OTHER, value);
        }
    }

    /** The last indices are out of bounds. */
    static Object buffer(ByteBuffer buffer, int i) {
        int index = i % 27;
        buffer.order(i % 2 == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        buffer.putLong(index, 0x8182838485868788L * i).put(index + 2, (byte) i).putChar(index + 5, (char) -i);
        buffer.clear().position(index);
        return List.of(buffer.getLong(index), buffer.getDouble(index), buffer.get(), buffer.getShort(), buffer.getInt());
    }

    public static void main(String[] arguments) {
        long address = UNSAFE.allocateMemory(16);
        byte[] bytes = new byte[16];
        ByteBuffer heap = ByteBuffer.allocate(40).slice(3, 32);
        ByteBuffer direct = ByteBuffer.allocateDirect(32);
        Hot.sweep("fields", 100, HotRawMemory::fields);
        Hot.sweep("elements", 100, HotRawMemory::elements);
        Hot.sweep("on the heap", 100, i -> widths(bytes, BYTES + i % 8, i));
        Hot.sweep("off the heap", 100, i -> widths(null, address + i % 8, i));
        Hot.sweep("both", 100, i -> widths(i % 3 == 0 ? null : bytes, i % 3 == 0 ? address : BYTES, i));
        Hot.sweep("by address", 100, i -> {
            UNSAFE.putLong(address, -i);
            UNSAFE.putByte(null, address + 1, (byte) i);
            return UNSAFE.getLong(address) + UNSAFE.getShort(address);
        });
        references();
        Hot.sweep("heap buffer", 108, i -> buffer(heap, i));
        Hot.sweep("direct buffer", 108, i -> buffer(direct, i));
        Hot.sweep("any buffer", 108, i -> buffer(i % 5 == 0 ? heap.asReadOnlyBuffer() : i % 5 < 3 ? heap : direct, i));
        UNSAFE.freeMemory(address);
    }
}
