package tenure;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Objects;

/**
 * A pointer to one field or array element, like Go's {@code &x.f}. It holds nothing but the
 * address of that place: the collector finds the object around it, keeps all of that object alive,
 * and updates the address when the object moves.
 *
 * @param <T> the type of the place, boxed if it is primitive
 */
public final class Ptr<T> {
    // The VM adds the field that holds the address, out of reflection's sight.
    private final Class<?> type;
    private final boolean isFinal;

    private Ptr(Class<?> type, boolean isFinal) {
        this.type = type;
        this.isFinal = isFinal;
    }

    /**
     * Points at an instance field, declared or inherited, of any access.
     *
     * @throws IllegalArgumentException if the object has no such field
     * @throws java.lang.reflect.InaccessibleObjectException if its module keeps it from reflection
     */
    public static <T> Ptr<T> toField(Object object, String name) {
        Field field = findField(object.getClass(), name);
        field.setAccessible(true);
        Ptr<T> pointer = new Ptr<>(field.getType(), Modifier.isFinal(field.getModifiers()));
        pointer.aimAtField(object, field);
        return pointer;
    }

    /** Points at an element of any kind of array. */
    public static <T> Ptr<T> toElement(Object array, int index) {
        if (index < 0 || index >= Array.getLength(array)) {
            throw new ArrayIndexOutOfBoundsException(
                    "Index " + index + " out of bounds for length " + Array.getLength(array));
        }
        Ptr<T> pointer = new Ptr<>(array.getClass().getComponentType(), false);
        pointer.aimAtElement(array, index);
        return pointer;
    }

    private static Field findField(Class<?> start, String name) {
        Objects.requireNonNull(name);
        for (Class<?> holder = start; holder != null; holder = holder.getSuperclass()) {
            for (Field field : holder.getDeclaredFields()) {
                if (field.getName().equals(name) && !Modifier.isStatic(field.getModifiers())) {
                    return field;
                }
            }
        }
        throw new IllegalArgumentException(start.getName() + " has no instance field " + name);
    }

    /** Reads the place, as a volatile read does. */
    @SuppressWarnings("unchecked")
    public T get() {
        return (T) load(type);
    }

    /**
     * Writes the place, as a volatile write does. A primitive is widened as in an assignment.
     *
     * @throws IllegalArgumentException if the place cannot hold the value
     * @throws UnsupportedOperationException if it is a final field
     */
    public void set(T value) {
        if (isFinal) {
            throw new UnsupportedOperationException("the field is final");
        }
        if (!store(type, value)) {
            throw new IllegalArgumentException("cannot store "
                    + (value == null ? "null" : "a " + value.getClass().getTypeName())
                    + " through a pointer to " + type.getTypeName());
        }
    }

    /** The address of the place at this moment. The number keeps nothing alive. */
    public native long address();

    /** The object that holds the place, found from the address alone. */
    public native Object base();

    private native void aimAtField(Object object, Field field);

    private native void aimAtElement(Object array, int index);

    private native Object load(Class<?> type);

    private native boolean store(Class<?> type, Object value);
}
