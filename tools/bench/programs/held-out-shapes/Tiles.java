// flags: -Xmx256m
// short: 2000
// smallest heap: 42m
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;

/** Serves map tiles of a few KiB, blended and shrunk from those in a cache of the latest used. Argument: tiles. */
public class Tiles {
    static final int CACHED = 6000;
    static final Map<Long, float[]> CACHE = new LinkedHashMap<>(16, 0.75f, true) {
        @Override
        protected boolean removeEldestEntry(Map.Entry<Long, float[]> eldest) {
            return size() > CACHED;
        }
    };

    static float[] render(long key) {
        float[] pixels = new float[1024 << key % 2];
        for (int i = 0; i < pixels.length; i++) pixels[i] = (i ^ key) & 255;
        return pixels;
    }

    static float[] blend(float[] below, float[] above) {
        float[] pixels = new float[Math.min(below.length, above.length)];
        for (int i = 0; i < pixels.length; i++) pixels[i] = 0.75f * below[i] + 0.25f * above[i];
        return pixels;
    }

    static byte[] shrink(float[] pixels) {
        byte[] shades = new byte[pixels.length / 4];
        for (int i = 0; i < shades.length; i++) shades[i] = (byte) Math.max(pixels[4 * i], pixels[4 * i + 2]);
        return shades;
    }

    public static void main(String[] args) {
        int tiles = args.length > 0 ? Integer.parseInt(args[0]) : 400_000;
        Random random = new Random(9);
        long sum = 0;
        for (int i = 0; i < tiles; i++) {
            long key = i / 40 + (long) Math.abs(2500 * random.nextGaussian());
            byte[] shades = shrink(blend(CACHE.computeIfAbsent(key, Tiles::render), CACHE.computeIfAbsent(key / 4, Tiles::render)));
            sum += shades[i % shades.length];
        }
        System.out.println(sum);
    }
}
