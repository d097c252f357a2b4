// flags: -Xmx32m --add-opens java.base/java.lang=ALL-UNNAMED --add-opens java.base/jdk.internal.util=ALL-UNNAMED
import java.lang.reflect.Method;
import java.util.Random;

/** The intrinsics for methods that JDK 17 lacks, called directly: every type, and lengths beyond one step. */
public class NewShortcuts {
    static final int UNSIGNED_BYTE = 4, CHAR = 5, BYTE = 8, SHORT = 9, INT = 10;
    static final int[] LENGTHS = {0, 1, 7, 33, 1000, 300_000};

    static Method open(String owner, String name, Class<?>... parameters) throws ReflectiveOperationException {
        Method method = Class.forName(owner).getDeclaredMethod(name, parameters);
        method.setAccessible(true);
        return method;
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Random random = new Random(21);
        int[] ints = random.ints(300_003).toArray();
        char[] chars = new char[ints.length];
        short[] shorts = new short[ints.length];
        byte[] bytes = new byte[2 * ints.length];
        random.nextBytes(bytes);
        for (int i = 0; i < ints.length; i++)
            chars[i] = (char) (shorts[i] = (short) ints[i]);

        Method hash = open("jdk.internal.util.ArraysSupport", "vectorizedHashCode",
            Object.class, int.class, int.class, int.class, int.class);
        Object[][] inputs = {{bytes, UNSIGNED_BYTE}, {bytes, BYTE}, {bytes, CHAR}, {chars, CHAR}, {shorts, SHORT}, {ints, INT}};
        for (Object[] input : inputs)
            for (int length : LENGTHS)
                System.out.println(hash.invoke(null, input[0], 3, length, 17, input[1]));

        // HotSpot may answer with less than the count, but only once it has compiled the caller.
        Method countPositives = open("java.lang.StringCoding", "countPositives", byte[].class, int.class, int.class);
        for (int length : LENGTHS) {
            byte[] text = new byte[length + 9];
            text[length + 2] = -1;
            System.out.println(countPositives.invoke(null, text, 2, length) + " " + countPositives.invoke(null, text, 2, length + 7));
        }
    }
}
