// flags: -Xmx32m
// modes: gen semi
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.CRC32;

/** Base64 in each alphabet: every short length, some long ones, and every wrong byte at every place in a block. */
public class Base64Texts {
    static final Random RANDOM = new Random(64);

    static void roundTrip(Base64.Encoder encoder, Base64.Decoder decoder, int length, CRC32 sum) throws IOException {
        byte[] plain = new byte[length];
        RANDOM.nextBytes(plain);
        byte[] text = encoder.encode(plain), roomy = new byte[text.length + 40];
        sum.update(text);
        if (!Arrays.equals(decoder.decode(text), plain)) System.out.println("lost some of " + length + " bytes");

        Arrays.fill(roomy, (byte) '#');
        encoder.encode(plain, roomy);
        sum.update(roomy);
        decoder.decode(text, roomy);
        sum.update(roomy);
        sum.update(encoder.encode(ByteBuffer.wrap(plain, length / 3, length / 2)));
        ByteArrayOutputStream sink = new ByteArrayOutputStream();
        try (OutputStream stream = encoder.wrap(sink)) {
            stream.write(plain);
        }
        sum.update(sink.toByteArray());
        sum.update(text, 0, decoder.decode(text, text));
    }

    static String withWrongBytes(Base64.Encoder encoder, Base64.Decoder decoder) {
        byte[] plain = new byte[60];
        RANDOM.nextBytes(plain);
        CRC32 sum = new CRC32();
        int refusals = 0;
        for (int at = 0; at < 80; at++) {
            for (int wrong = 0; wrong < 256; wrong++) {
                byte[] text = encoder.encode(plain);
                text[at] = (byte) wrong;
                try {
                    sum.update(decoder.decode(text));
                } catch (IllegalArgumentException refused) {
                    sum.update(refused.getMessage().getBytes());
                    refusals++;
                }
            }
        }
        return refusals + " refused, " + sum.getValue();
    }

    static void check(String name, Base64.Encoder encoder, Base64.Decoder decoder) throws IOException {
        CRC32 sum = new CRC32();
        for (int length : IntStream.concat(IntStream.range(0, 200), IntStream.of(98_303, 98_304, 98_307, 300_001)).toArray())
            roundTrip(encoder, decoder, length, sum);
        System.out.println(name + ": " + sum.getValue() + ", " + withWrongBytes(encoder, decoder));
    }

    public static void main(String[] args) throws IOException {
        check("basic", Base64.getEncoder(), Base64.getDecoder());
        check("URL", Base64.getUrlEncoder().withoutPadding(), Base64.getUrlDecoder());
        check("MIME", Base64.getMimeEncoder(), Base64.getMimeDecoder());
        check("short lines", Base64.getMimeEncoder(8, new byte[] {'\n'}), Base64.getMimeDecoder());
    }
}
