// flags: -Xmx64m
// modes: span span-stw
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntSupplier;

/** Objects that look like temporaries and are not. Each is read after its site has allocated again. */
public class EarlyFreeTraps {
    static final int ROUNDS = 2000;
    static final List<int[]> kept = new ArrayList<>();

    static void report(String trap) {
        long sum = 0;
        for (int[] array : kept) sum = sum * 31 + array[0];
        System.out.println(trap + " " + kept.size() + " " + sum);
        kept.clear();
    }

    static void keep(int[] array) {
        kept.add(array);
    }

    static class Reader {
        void take(int[] array) {
            array[1] = array[0];
        }
    }

    static class LateReader extends Reader {
        @Override
        void take(int[] array) {
            keep(array);
        }
    }

    static class LateHelper {
        static void take(int[] array) {
            keep(array);
        }
    }

    static void feed(Reader reader) {
        for (int i = 0; i < ROUNDS; i++) reader.take(new int[] {i, 0});
    }

    static void classesLoadedLater() throws ReflectiveOperationException {
        feed(new Reader());
        feed((Reader) Class.forName("EarlyFreeTraps$LateReader").getDeclaredConstructor().newInstance());
        for (int i = 0; i < ROUNDS; i++) {
            int[] array = {i};
            if (i > ROUNDS - 10) LateHelper.take(array);
        }
    }

    static int[] lastOf(int count, int number) {
        int[] array = null;
        for (int i = 0; i < count; i++) array = new int[] {number + i};
        return array;
    }

    /** The frame goes by an exception, and the next call's frame takes its place. */
    static void keepLastAndThrow(int number) {
        int[] array = null;
        for (int i = 0; i < 3; i++) array = new int[] {number + i};
        keep(array);
        throw new IllegalStateException();
    }

    static void onlyTheLastEscapes() {
        for (int i = 0; i < ROUNDS; i++) {
            keep(lastOf(1 + i % 3, i));
            try {
                keepLastAndThrow(i);
            } catch (IllegalStateException expected) {
                kept.get(i)[0]++;
            }
        }
    }

    static long readInHandler() {
        long sum = 0;
        for (int i = 0; i < ROUNDS; i++) {
            int[] array = {i};
            try {
                sum += new int[] {-i}[i & 1];
            } catch (ArrayIndexOutOfBoundsException e) {
                sum += new int[] {7}[0] * array[0];
            }
        }
        return sum;
    }

    static long olderGenerations() {
        long sum = 0;
        int[] a = {0}, b = a, c = a;
        for (int i = 0; i < ROUNDS; i++) {
            int[] fresh = {i};
            sum = sum * 3 + a[0] + b[0] + c[0];
            if (i % 7 == 0) c = b;
            b = a;
            a = fresh;
        }
        return sum;
    }

    /** Goes deeper than a thread tracks objects. */
    static long recurse(int depth, int[] outer) {
        int[] own = {depth};
        long below = depth == 0 ? 0 : recurse(depth - 1, own) + (depth % 50 == 0 ? recurse(3, own) : 0);
        return below * 3 + own[0] + outer[0];
    }

    static void throughTheLibrary() throws Throwable {
        MethodHandle handle = MethodHandles.lookup()
                .findStatic(EarlyFreeTraps.class, "keep", MethodType.methodType(void.class, int[].class));
        AtomicReference<int[]> atomic = new AtomicReference<>();
        Object[] shelf = new Object[1];
        List<IntSupplier> lambdas = new ArrayList<>();
        for (int i = 0; i < ROUNDS; i++) {
            handle.invokeExact(new int[] {i});
            atomic.compareAndSet(atomic.get(), new int[] {i + 1});
            keep(atomic.get());
            Array.set(shelf, 0, new int[] {i + 2});
            keep((int[]) shelf[0]);
            System.arraycopy(new Object[] {new int[] {i + 3}}, 0, shelf, 0, 1);
            keep((int[]) shelf[0]);
            int[] referent = new WeakReference<>(new int[] {i + 4}).get();
            keep(referent != null ? referent : new int[] {i + 4});
            int[] captured = {i + 5};
            lambdas.add(() -> captured[0]);
        }
        for (IntSupplier lambda : lambdas) keep(new int[] {lambda.getAsInt()});
    }

    static final CountDownLatch finalized = new CountDownLatch(ROUNDS);

    static class Mortal {
        int number = 42;

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            if (number == 42) finalized.countDown();
        }
    }

    static void finalizers() throws InterruptedException {
        for (int i = 0; i < ROUNDS; i++) new Mortal();
        System.gc();
        finalized.await();
    }

    static long acrossCollections() {
        long sum = 0;
        for (int i = 0; i < 20; i++) {
            Object[] holder = {new int[] {i}};
            System.gc();
            sum += ((int[]) holder[0])[0] + (new long[20000])[i];
            System.gc();
        }
        return sum;
    }

    public static void main(String[] args) throws Throwable {
        classesLoadedLater();
        report("later classes");
        onlyTheLastEscapes();
        report("last escapes");
        throughTheLibrary();
        report("library");
        System.out.println(readInHandler() + " " + olderGenerations() + " " + acrossCollections());
        for (int i = 0; i < 3; i++) System.out.println(recurse(300, new int[1]));
        finalizers();
    }
}
