// flags: -Xmx32m --enable-native-access=ALL-UNNAMED -Djava.library.path={build}/tests/lib
// releases: 25
// stress: auto
// stress-modes: gen
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/** A critical function works on arrays in place, while another thread's garbage keeps them moving. */
public class ForeignArrays {
    static volatile Object garbage;

    static native long utfLength(String text);

    public static void main(String[] arguments) throws Throwable {
        MethodHandle doubleEach = ForeignCalls.function("double_each", FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT),
            Linker.Option.critical(true), Linker.Option.captureCallState("errno"));
        Thread littering = Thread.ofPlatform().start(() -> {
            for (int i = 0; i < 20_000; i++)
                garbage = new byte[4000];
        });
        long total = 0;
        int[] state = new int[2];
        for (int round = 0; round < 500; round++) {
            int[] numbers = new int[1000];
            Arrays.fill(numbers, round);
            doubleEach.invoke(MemorySegment.ofArray(state).asSlice(4), MemorySegment.ofArray(numbers).asSlice(40), 900);
            for (int number : numbers)
                total += number;
        }
        littering.join();
        System.out.println(total + " " + Arrays.toString(state));
        System.out.println(utfLength("a\0\u20ac"));
    }
}
