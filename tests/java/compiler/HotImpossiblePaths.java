// flags: -Xmx32m
// tenure: -Xbatch
/** What holds only past a test must not be used before it, or on a path that the test rules out. */
public class HotImpossiblePaths {
    static final class Leaf {
        int weight = 1;
    }

    static final class Twig {
        Leaf leaf = new Leaf();
    }

    static final class Bough {
        Twig twig = new Twig();
    }

    /** These two have their fields where a twig and a bough do. The number is no address. */
    static final class Stone {
        int number = 0x7ffffff1;
    }

    static final class Sling {
        Stone stone;

        Sling(Stone stone) {
            this.stone = stone;
        }
    }

    static final class Holder {
        Object held;
    }

    static int weigh(Object thing) {
        return thing instanceof Bough bough ? bough.twig.leaf.weight : 2;
    }

    static int weighByClass(Object thing) {
        return Bough.class.isInstance(thing) ? ((Bough) thing).twig.leaf.weight : 2;
    }

    static int weighByCast(Object thing) {
        try {
            return ((Bough) thing).twig.leaf.weight;
        } catch (ClassCastException e) {
            return 2;
        }
    }

    static int decidedByReplacement(Stone stone) {
        Holder holder = new Holder();
        holder.held = new Sling(stone);
        int sum = 0;
        for (int i = 0; i < 10; i++)
            sum += weigh(holder.held);
        return sum;
    }

    static int decidedByDeclaration(Sling sling) {
        int sum = 0;
        for (int i = 0; i < 10; i++)
            sum += (sling.stone.number & 1) + weighByClass(sling) + (i == 9 ? weighByCast(sling) : 0);
        return sum;
    }

    static int knownFromItsArray(Object[] array, Object element) {
        int sum = 0;
        for (int i = 0; i < 10; i++) {
            array[0] = element;
            if (array instanceof Twig[] twigs)
                sum += twigs[0].leaf.weight;
        }
        return sum;
    }

    static final Object NO_CLASS = new long[] {0x123456789abcL, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1};

    static boolean isArrayClass(Object thing) {
        return Class.class.isInstance(thing) && ((Class<?>) thing).isArray();
    }

    interface Base {
        default int answer() {
            return 1;
        }
    }

    interface Derived extends Base {
        @Override
        default int answer() {
            return 2;
        }

        default int inherited(boolean asks) {
            return asks ? Base.super.answer() : 0;
        }
    }

    static final Derived CONSTANT = new Derived() {};

    static boolean isDone;

    public static void main(String[] arguments) throws Throwable {
        Bough bough = new Bough();
        Stone stone = new Stone();
        Sling sling = new Sling(stone);
        Hot.sweep("mostly boughs", 50, i -> {
            Object thing = i == 0 ? sling : bough;
            return weigh(thing) + weighByClass(thing) + weighByCast(thing) + (isArrayClass(int[].class) ? 1 : 0);
        });
        Hot.change("a replaced object", isUnusual -> decidedByReplacement(stone));
        Hot.change("a declared class", isUnusual -> decidedByDeclaration(sling));
        Hot.sweep("an array's class", 50,
            i -> i == 0 ? knownFromItsArray(new Object[1], stone) : knownFromItsArray(new Twig[1], bough.twig));
        Hot.change("a constant", isUnusual -> isArrayClass(NO_CLASS));

        Base.class.getMethod("answer").invoke(CONSTANT);
        Derived other = new Derived() {};
        Hot.change("super in an interface", isUnusual -> other.inherited(true) + CONSTANT.inherited(isUnusual));

        Hot.together(() -> {
            while (!isDone)
                Thread.onSpinWait();
        }, () -> {
            Thread.sleep(50);
            isDone = true;
        });
    }
}
