// flags: -Xms64m -Xmx64m -Xmn40m
import java.util.Arrays;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** One long step of the compressor lets collections move its arrays, and still gives the right bytes. */
public class LongDeflate {
    static final int SIZE = 2 << 20;

    public static void main(String[] args) throws Exception {
        byte[] text = new byte[SIZE], packed = new byte[2 * SIZE], unpacked = new byte[SIZE];
        for (int i = 0, noise = 1; i < SIZE; i++, noise = noise * 1103515245 + 12345) {
            text[i] = (byte) (noise >>> 28);
        }
        Deflater deflater = new Deflater();
        deflater.setInput(text);
        deflater.finish();
        Thread compressor = new Thread(() -> deflater.deflate(packed));
        compressor.start();
        while (compressor.isAlive() && !isDeflating(compressor)) {
            Thread.yield();
        }
        System.gc();
        compressor.join();
        Inflater inflater = new Inflater();
        inflater.setInput(packed, 0, deflater.getTotalOut());
        System.out.println(deflater.finished() + " " + inflater.inflate(unpacked) + " " + Arrays.equals(text, unpacked));
    }

    static boolean isDeflating(Thread thread) {
        StackTraceElement[] stack = thread.getStackTrace();
        return stack.length > 0 && stack[0].getMethodName().equals("deflateBytesBytes");
    }
}
