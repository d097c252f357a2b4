/** The object that generated programs allocate, link, lock and alias. */
class Node {
    /** A subclass that a Leaf[] accepts, for casts and array store checks. */
    static final class Leaf extends Node {
        Leaf(int number, long wide) {
            super(number, wide);
        }
    }

    final int finalInt;
    boolean booleanField;
    byte byteField;
    char charField;
    short shortField;
    int intField;
    long longField;
    float floatField;
    double doubleField;
    volatile int intVolatile;
    volatile long longVolatile;
    volatile double doubleVolatile;
    Object payload;
    Node next;

    Node(int number, long wide) {
        finalInt = number;
        intField = number;
        longField = wide;
    }

    static Node[] fill(Node[] array, Node element) {
        for (int i = 0; i < array.length; i++)
            array[i] = element;
        return array;
    }

    synchronized int add(int amount) {
        return intField += amount;
    }

    void audit() {
        RandomProgram.mix(this);
        RandomProgram.mix(booleanField);
        RandomProgram.mix(byteField + charField + shortField + intVolatile + longVolatile);
        RandomProgram.mix(floatField);
        RandomProgram.mix(doubleVolatile);
        RandomProgram.mix(payload);
        RandomProgram.mix(next);
        RandomProgram.mix(Thread.holdsLock(this));
    }
}
