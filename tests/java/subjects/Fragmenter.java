/**
 * Leaves one live object in every few across the heap, then fills what remains with arrays of args[0] bytes.
 */
public class Fragmenter
{
    public static void main(String[] args)
    {
        int size = Integer.parseInt(args[0]);
        byte[][] sparse = new byte[(int)(Runtime.getRuntime().maxMemory() * 0.7 / 512)][];
        for (int i = 0; i < sparse.length; i++)
            sparse[i] = new byte[500];
        for (int i = 0; i < sparse.length; i++)
            sparse[i] = i % 8 == 0 ? sparse[i] : null;
        Object[] filler = new Object[sparse.length * 4];
        try {
            for (int i = 0; i < filler.length; i++)
                filler[i] = new byte[size];
        } catch (OutOfMemoryError error) {
            filler = null;
            System.out.println(error.getMessage() + " beside " + sparse.length);
        }
    }
}
