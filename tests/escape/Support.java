import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** What generated methods call, and the program that runs them. Its argument is their number. */
public class Support {
    public static class Box {
        int number = ++numbers;
        Object next;

        public void meet(Object other) {
            read(other);
        }
    }

    public static class Leaky extends Box {
        @Override
        public void meet(Object other) {
            kept = other;
        }
    }

    static final RuntimeException FAILURE = new RuntimeException();
    public static Object kept;
    public static Object[] shelf = new Object[1];
    static int numbers, fuel;
    static long dice = 1, checksum;

    static int roll(int sides) {
        dice = dice * 6364136223846793005L + 1442695040888963407L;
        return (int) (dice >>> 33) % sides;
    }

    public static boolean toss() {
        return roll(2) == 0;
    }

    public static boolean again() {
        return fuel-- > 0 && roll(4) != 0;
    }

    public static void enter() {
        if ((fuel -= 4) < 0) throw FAILURE;
    }

    public static void mayThrow() {
        if (roll(8) == 0) throw FAILURE;
    }

    public static void number(int[] array) {
        checksum += array[0];
        array[0] = ++numbers;
    }

    public static void number(Object[] array) {
        read(array[0]);
        array[0] = new Box();
    }

    static int numberOf(Object object) {
        if (object instanceof Box box) return box.number;
        if (object instanceof int[] array) return array[0];
        return object == null ? 0 : ((Box) ((Object[]) object)[0]).number;
    }

    public static void read(Object object) {
        checksum = checksum * 31 + numberOf(object);
        if (object instanceof Box box) checksum += numberOf(box.next);
    }

    public static void readEscaped() {
        read(kept);
        read(shelf[0]);
    }

    public static Object either(Object one, Object other) {
        return toss() ? one : other;
    }

    public static void keepAndThrow(Object object) {
        kept = object;
        throw FAILURE;
    }

    public static void link(Object from, Object to) {
        if (from instanceof Box box) box.next = to;
    }

    public static void introduce(Object host, Object guest) {
        if (host instanceof Box box) box.meet(guest);
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Class<?> generated = Class.forName("Generated");
        for (int i = 0; i < Integer.parseInt(args[0]); i++) {
            Method method = generated.getMethod("m" + i, Object.class, Object.class);
            Object result = null;
            for (int run = 0; run < 12; run++) {
                Object previous = result;
                fuel = 60;
                try {
                    result = method.invoke(null, new Box(), null);
                } catch (InvocationTargetException e) {
                    if (e.getCause() != FAILURE) throw e;
                }
                read(previous);
                read(result);
                readEscaped();
            }
            System.out.println("m" + i + " " + checksum);
        }
    }
}
