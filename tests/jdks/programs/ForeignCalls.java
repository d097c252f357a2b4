// flags: -Xmx32m --enable-preview --enable-native-access=ALL-UNNAMED -Djava.library.path={build}/tests/lib
// stress: auto
// stress-modes: gen span
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/** Calls to C and back: scalars, structures, variadic functions, errno and native threads. */
public class ForeignCalls {
    static final Linker LINKER = Linker.nativeLinker();
    static final Arena ARENA = Arena.ofAuto();
    static final MemoryLayout SUMMARY = MemoryLayout.structLayout(JAVA_INT, MemoryLayout.paddingLayout(4), JAVA_DOUBLE);
    static final MemoryLayout WIDE = MemoryLayout.structLayout(MemoryLayout.sequenceLayout(5, JAVA_LONG));
    static final MemoryLayout TINY = MemoryLayout.structLayout(JAVA_BYTE, JAVA_BYTE);
    static final FunctionDescriptor STEP = FunctionDescriptor.of(SUMMARY, SUMMARY, JAVA_DOUBLE);
    static Thread nativeThread;

    static {
        System.loadLibrary("foreigntest");
    }

    static native int jniVersion();

    static native boolean isVirtual(Object thread);

    static MethodHandle function(String name, FunctionDescriptor type, Linker.Option... options) {
        MemorySegment address = SymbolLookup.loaderLookup().find(name).or(() -> LINKER.defaultLookup().find(name)).get();
        return LINKER.downcallHandle(address, type, options);
    }

    static MemorySegment callback(String name, FunctionDescriptor type) throws ReflectiveOperationException {
        return LINKER.upcallStub(MethodHandles.lookup().findStatic(ForeignCalls.class, name, type.toMethodType()), type, ARENA);
    }

    static MemorySegment offHeap(MemorySegment heap) {
        return ARENA.allocate(heap.byteSize(), 8).copyFrom(heap);
    }

    static void scalars() throws Throwable {
        MethodHandle length = function("strlen", FunctionDescriptor.of(JAVA_LONG, ADDRESS));
        System.out.println(length.invoke(offHeap(MemorySegment.ofArray("tenure\0".getBytes()))));
        MethodHandle mix = function("mix", FunctionDescriptor.of(JAVA_DOUBLE, JAVA_BYTE, JAVA_SHORT, JAVA_CHAR, JAVA_INT,
            JAVA_LONG, JAVA_FLOAT, JAVA_DOUBLE, JAVA_BOOLEAN, JAVA_INT, JAVA_INT));
        System.out.println(mix.invoke((byte) -1, (short) -20, '\uffff', -300, 1L << 40, 0.5f, 0.25, true, 7, 8));
        System.out.println(function("negate", FunctionDescriptor.of(JAVA_BYTE, JAVA_BYTE)).invoke((byte) 5));
        MethodHandle addPairs = function("add_pairs",
            FunctionDescriptor.of(JAVA_DOUBLE, JAVA_INT, JAVA_INT, JAVA_DOUBLE, JAVA_INT, JAVA_DOUBLE),
            Linker.Option.firstVariadicArg(1));
        System.out.println(addPairs.invoke(2, 1, 0.5, 10, 0.25));

        MemorySegment state = ARENA.allocate(Linker.Option.captureStateLayout());
        MethodHandle fail = function("fail_with", FunctionDescriptor.of(JAVA_INT, JAVA_INT), Linker.Option.captureCallState("errno"));
        System.out.println(fail.invoke(state, 42) + " " + state.get(JAVA_INT, 0));
    }

    static void structures() throws Throwable {
        MemorySegment summary = (MemorySegment) function("add_sample", STEP).invoke(ARENA, ARENA.allocate(SUMMARY), 3.0);
        System.out.println(summary.get(JAVA_INT, 0) + " " + summary.get(JAVA_DOUBLE, 8));
        MemorySegment wide = offHeap(MemorySegment.ofArray(new long[] {1, 2, 3, 4, 5}));
        MethodHandle reverse = function("reverse", FunctionDescriptor.of(WIDE, WIDE));
        Probe.show("reversed", () -> ((MemorySegment) reverse.invoke(ARENA, wide)).toArray(JAVA_LONG));

        // The bytes after a small result are not the call's to write.
        MemorySegment room = ARENA.allocate(8, 8).fill((byte) 9);
        function("swap", FunctionDescriptor.of(TINY, TINY)).invoke(
            java.lang.foreign.SegmentAllocator.prefixAllocator(room), offHeap(MemorySegment.ofArray(new byte[] {1, 2})));
        Probe.show("swapped", () -> room.toArray(JAVA_BYTE));
    }

    static int compare(MemorySegment left, MemorySegment right) {
        return Integer.compare(left.reinterpret(4).get(JAVA_INT, 0), right.reinterpret(4).get(JAVA_INT, 0));
    }

    static byte produce() {
        System.gc();
        return -7;
    }

    static MemorySegment step(MemorySegment before, double sample) {
        MemorySegment after = ARENA.allocate(SUMMARY);
        after.set(JAVA_INT, 0, before.get(JAVA_INT, 0) + 1);
        after.set(JAVA_DOUBLE, 8, before.get(JAVA_DOUBLE, 8) * 10 + sample);
        return after;
    }

    static void visit(int number) {
        System.out.println(number + ": daemon " + Thread.currentThread().isDaemon() + ", seen before "
            + (nativeThread == Thread.currentThread()));
        nativeThread = Thread.currentThread();
    }

    static void upcalls() throws Throwable {
        MemorySegment numbers = offHeap(MemorySegment.ofArray(new int[] {5, -3, 9, 0, 7, 1}));
        function("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS))
            .invoke(numbers, 6L, 4L, callback("compare", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS)));
        Probe.show("sorted", () -> numbers.toArray(JAVA_INT));
        System.out.println(function("widen", FunctionDescriptor.of(JAVA_LONG, ADDRESS))
            .invoke(callback("produce", FunctionDescriptor.of(JAVA_BYTE))));
        System.out.println(function("fold", FunctionDescriptor.of(JAVA_DOUBLE, ADDRESS)).invoke(callback("step", STEP)));
        System.out.println(function("run_on_new_thread", FunctionDescriptor.of(JAVA_INT, ADDRESS))
            .invoke(callback("visit", FunctionDescriptor.ofVoid(JAVA_INT))));
        System.out.println(nativeThread.getState());
    }

    public static void main(String[] arguments) throws Throwable {
        scalars();
        structures();
        upcalls();
        System.out.println(Integer.toHexString(jniVersion()));
        for (Object thread : new Object[] {Thread.currentThread(), Thread.ofVirtual().unstarted(() -> {}), "text", null})
            System.out.println(isVirtual(thread));
    }
}
