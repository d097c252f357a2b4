// flags: -Xmx32m
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** However an object was made, and whatever its class overrides, it is finalized once at most. */
@SuppressWarnings("deprecation") public class Finalizable
{
    static final AtomicInteger finalized = new AtomicInteger();

    static class Plain implements Cloneable, Serializable
    {
        Plain()
        {
        }

        Plain(int divisor)
        {
            this();
            finalized.addAndGet(0 / divisor);
        }

        @Override protected void finalize()
        {
            finalized.incrementAndGet();
        }

        Object copy() throws CloneNotSupportedException
        {
            return clone();
        }
    }

    static class Silenced extends Plain
    {
        @Override protected void finalize()
        {
        }
    }

    static class Revived extends Silenced
    {
        @Override protected void finalize()
        {
            finalized.incrementAndGet();
        }
    }

    static class Listed extends ArrayList<Object>
    {
        Listed()
        {
            super(new ArrayList<>());
        }

        @Override protected void finalize()
        {
            finalized.incrementAndGet();
        }
    }

    static void roundTrip(Object object) throws Exception
    {
        var bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(object);
        new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    /** Finalizers run in no set order, so those that are due get a few rounds. */
    static void count(String label, Probe.Action action)
    {
        Probe.showKind(label, () -> {
            finalized.set(0);
            try {
                action.run();
            } catch (Throwable expected) {
                System.out.println(expected.getClass());
            }
            for (int round = 0; round < 3; round++) {
                System.gc();
                System.runFinalization();
                Thread.sleep(10);
            }
            return finalized.get();
        });
    }

    public static void main(String[] args)
    {
        count("reflection refuses", () -> Plain.class.getDeclaredConstructor().newInstance("text"));
        count("overridden with nothing", () -> new Silenced());
        count("overridden again", () -> new Revived());
        count("makes its superclass", () -> new Listed());
        count("clone", () -> new Plain().copy());
        count("deserialized", () -> roundTrip(new Plain()));
    }
}
