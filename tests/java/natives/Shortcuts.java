// flags: -Xmx32m
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.math.BigInteger;
import java.nio.*;
import java.nio.charset.Charset;
import java.util.*;
import java.util.function.DoubleBinaryOperator;
import java.util.zip.*;

/** Calls the methods that the VM has intrinsics for on seeded arguments, and prints a digest for each. */
public class Shortcuts {
    static final Random RANDOM = new Random(17);
    static final String[] ALPHABETS = {"ab", "ab \t\u001c7Z\0", "ab\u00e9\u00ff", "ab\u0100\u20ac\ud83d\ude00"};
    static final long[] INTEGERS = {0, -1, 'a', 'b', 0xe9, 0x100, 0x161, 0x20ac, 0x1f600, Integer.MIN_VALUE,
            Integer.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE};
    static final double[] REALS = {0, -0.0, 1, -1, 0.5, -0.5, 2.5, -3.5, 1e300, Double.MIN_VALUE, Double.NaN,
            Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};

    static String text(int length) {
        String alphabet = ALPHABETS[RANDOM.nextInt(ALPHABETS.length)];
        char[] chars = new char[length];
        for (int i = 0; i < length; i++) {
            chars[i] = alphabet.charAt(RANDOM.nextInt(RANDOM.nextInt(4) == 0 ? alphabet.length() : 2));
        }
        return new String(chars);
    }

    static long integer() {
        return RANDOM.nextInt(4) > 0 ? RANDOM.nextInt(12) : INTEGERS[RANDOM.nextInt(INTEGERS.length)];
    }

    /** A value of the type. Ints are mostly small, so that they serve as indices. */
    static Object any(Class<?> type) {
        int length = RANDOM.nextInt(RANDOM.nextBoolean() ? 3 : 20);
        if (!type.isPrimitive() && RANDOM.nextInt(30) == 0) {
            return null;
        }
        if (type.isArray()) {
            Class<?> component = type == Object[].class && RANDOM.nextBoolean() ? String.class : type.getComponentType();
            Object array = Array.newInstance(component, length);
            for (int i = RANDOM.nextInt(20); i < length; i++) {
                Array.set(array, i, any(component));
            }
            return array;
        }
        return switch (type.getSimpleName()) {
            case "boolean" -> RANDOM.nextBoolean();
            case "byte" -> (byte) integer();
            case "char" -> (char) (RANDOM.nextBoolean() ? RANDOM.nextInt(140) : integer());
            case "short" -> (short) integer();
            case "int" -> (int) integer();
            case "long" -> integer();
            case "float" -> (float) REALS[RANDOM.nextInt(REALS.length)];
            case "double" -> REALS[RANDOM.nextInt(REALS.length)];
            case "StringBuilder" -> new StringBuilder(length + RANDOM.nextInt(8)).append(text(length));
            case "ByteBuffer" -> (RANDOM.nextBoolean() ? ByteBuffer.allocate(16) : ByteBuffer.allocateDirect(16))
                    .putLong(RANDOM.nextLong()).order(RANDOM.nextBoolean() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
            case "StringBuffer" -> new StringBuffer(text(length));
            case "Object" -> any(RANDOM.nextBoolean() ? String.class : int.class);
            default -> text(length);
        };
    }

    static String outcome(Method method, Object receiver, Object[] arguments) throws IllegalAccessException {
        try {
            Object result = method.invoke(receiver, arguments);
            boolean isCanonical = !(result instanceof String s) || s.equals(new String(s.toCharArray()));
            return Arrays.deepToString(new Object[] {result, result == receiver, isCanonical, receiver, arguments,
                    receiver instanceof ByteBuffer buffer ? buffer.duplicate().clear().hashCode() : 0});
        } catch (InvocationTargetException e) {
            return e.getCause() instanceof NullPointerException ? "null" : e.getCause().toString();
        }
    }

    static void exercise(Class<?> holder, String names) throws IllegalAccessException {
        Map<String, Method> methods = new TreeMap<>();
        for (Method method : holder.getDeclaredMethods()) {
            if (method.getName().matches(names) && java.lang.reflect.Modifier.isPublic(method.getModifiers())
                    && !method.toString().matches(".*(Class|Comparator|Locale|Charset).*")) {
                methods.put(method.toString(), method);
            }
        }
        for (Method method : methods.values()) {
            int digest = 0;
            for (int i = 0; i < 200; i++) {
                Object[] arguments = Arrays.stream(method.getParameterTypes()).map(Shortcuts::any).toArray();
                if (method.getName().startsWith("copyOf")) { // keep the copy small
                    Arrays.setAll(arguments, k -> arguments[k] instanceof Integer n ? (Object) (n % 1000) : arguments[k]);
                }
                Object receiver = any(holder);
                digest = 31 * digest + (receiver == null ? 0 : outcome(method,
                        holder.isInstance(receiver) ? receiver : null, arguments).hashCode());
            }
            System.out.println(method + " " + digest);
        }
    }

    static void encodings() {
        for (String name : List.of("UTF-8", "ISO-8859-1", "US-ASCII", "UTF-16LE")) {
            Charset charset = Charset.forName(name);
            int digest = 0;
            for (int length = 0; length < 300; length++) {
                String text = text(length % 40);
                byte[] bytes = text.getBytes(charset);
                digest = Objects.hash(digest, Arrays.hashCode(bytes), new String(bytes, charset),
                        charset.decode(charset.encode(CharBuffer.wrap(text.toCharArray()))).toString());
            }
            System.out.println(name + " " + digest);
        }
    }

    static void checksums() {
        byte[] data = new byte[300_000];
        RANDOM.nextBytes(data);
        ByteBuffer direct = ByteBuffer.allocateDirect(data.length).put(data);
        for (Checksum sum : List.of(new CRC32(), new CRC32C())) {
            for (int length : new int[] {0, 1, 7, 8, 9, 1000, 299_000}) {
                sum.update(data, length % 5, length);
                sum.update(-length);
                sum.update(direct.slice(length % 3, length + 1).position(1));
                System.out.println(sum.getValue());
            }
        }
    }

    static void bigNumbers() {
        for (int bits = 1; bits < 6000; bits = bits * 3 + 1) {
            BigInteger x = new BigInteger(bits, RANDOM), y = new BigInteger(2 * bits, RANDOM).setBit(0);
            System.out.println(x.multiply(y).hashCode() + " " + y.pow(3).hashCode() + " "
                    + x.modPow(BigInteger.valueOf(65537), y).hashCode());
        }
    }

    /** Math may be a unit in the last place from the true result, and so two from StrictMath's. */
    static void approximates(String name, DoubleBinaryOperator fast, DoubleBinaryOperator strict) {
        int wrong = 0;
        for (double x : REALS) {
            for (double y : REALS) {
                for (double shift : new double[] {-0.0, RANDOM.nextGaussian() * 10}) {
                    double got = fast.applyAsDouble(x + shift, y), wanted = strict.applyAsDouble(x + shift, y);
                    boolean isNear = got != 0 && Math.abs(got - wanted) <= 2 * Math.ulp(got) && Double.isFinite(got);
                    wrong += isNear || Double.compare(got, wanted) == 0 ? 0 : 1;
                }
            }
        }
        System.out.println(name + " is wrong " + wrong + " times");
    }

    public static void main(String[] args) throws IllegalAccessException {
        exercise(String.class, "hashCode|equals|compareTo|startsWith|endsWith|(lastI|i)ndexOf|length|charAt|substring|concat|getChars|replace");
        exercise(StringBuilder.class, "append|charAt|toString|indexOf|getChars");
        exercise(StringBuffer.class, "append|charAt");
        exercise(Arrays.class, "copyOf.*|fill|equals|hashCode|mismatch");
        exercise(Math.class, "sqrt|floor|ceil|rint|fma|multiplyHigh");
        exercise(Character.class, "is(Upper|Lower)Case|isDigit|isLetter.*|isWhitespace|to(Upper|Lower)Case");
        exercise(Integer.class, "numberOf.*|bitCount|reverseBytes|toString");
        exercise(Long.class, "numberOf.*|bitCount|reverseBytes|toString");
        exercise(ByteBuffer.class, "(get|put)(Char|Short|Int|Long)?");
        encodings();
        checksums();
        bigNumbers();
        approximates("sin", (x, y) -> Math.sin(x), (x, y) -> StrictMath.sin(x));
        approximates("cos", (x, y) -> Math.cos(x), (x, y) -> StrictMath.cos(x));
        approximates("tan", (x, y) -> Math.tan(x), (x, y) -> StrictMath.tan(x));
        approximates("exp", (x, y) -> Math.exp(x), (x, y) -> StrictMath.exp(x));
        approximates("log", (x, y) -> Math.log(x), (x, y) -> StrictMath.log(x));
        approximates("pow", Math::pow, StrictMath::pow);
    }
}
