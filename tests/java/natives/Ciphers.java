// flags: -Xmx32m
// modes: gen semi
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.CRC32;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** AES in each mode that has an intrinsic: in uneven pieces, in place, overlapping, and past one step's length. */
public class Ciphers {
    static final Random RANDOM = new Random(31);
    static final int[] LENGTHS = {0, 1, 15, 16, 17, 31, 32, 33, 100, 1000, 8191, 8192, 32768, 32769, 100_003};

    record Setting(String name, byte[] key, byte[] iv) {
        Cipher start(int direction) throws GeneralSecurityException {
            Cipher cipher = Cipher.getInstance(name);
            cipher.init(direction, new SecretKeySpec(key, name.substring(0, name.indexOf('/'))),
                        name.contains("ECB") ? null
                        : name.contains("GCM") ? new GCMParameterSpec(128, iv) : new IvParameterSpec(iv));
            if (name.contains("GCM")) cipher.updateAAD(key, 0, 13);
            return cipher;
        }
    }

    static byte[] random(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    static byte[] inPieces(Cipher cipher, byte[] input) throws GeneralSecurityException {
        ByteBuffer output = ByteBuffer.allocateDirect(input.length + 32);
        for (int at = 0, piece; at < input.length; at += piece) {
            piece = Math.min(input.length - at, RANDOM.nextInt(RANDOM.nextBoolean() ? 40 : 40_000));
            cipher.update(ByteBuffer.wrap(input, at, piece), output);
        }
        cipher.doFinal(ByteBuffer.allocate(0), output);
        byte[] result = new byte[output.flip().remaining()];
        output.get(result);
        return result;
    }

    static byte[] inOneArray(Cipher cipher, byte[] input, int shift) throws GeneralSecurityException {
        byte[] both = new byte[input.length + 100];
        System.arraycopy(input, 0, both, 33, input.length);
        int length = cipher.doFinal(both, 33, input.length, both, 33 + shift);
        return Arrays.copyOfRange(both, 33 + shift, 33 + shift + length);
    }

    static void check(Setting setting, int direction, byte[] input, byte[] expected) throws GeneralSecurityException {
        boolean agrees = Arrays.equals(setting.start(direction).doFinal(input), expected)
            && Arrays.equals(inPieces(setting.start(direction), input), expected);
        for (int shift : new int[] {0, -5, -32, 7})
            agrees &= Arrays.equals(inOneArray(setting.start(direction), input, shift), expected);
        if (!agrees) System.out.println(setting.name + " disagrees with itself on " + input.length + " bytes");
    }

    static long roundTrips(String name, int keyLength, int ivLength) throws GeneralSecurityException {
        CRC32 sum = new CRC32();
        for (int length : LENGTHS) {
            Setting setting = new Setting(name, random(keyLength), random(ivLength));
            if (length % 2 == 1) Arrays.fill(setting.iv, RANDOM.nextInt(ivLength), ivLength, (byte) -1); // a carry
            byte[] plain = random(length), secret = setting.start(Cipher.ENCRYPT_MODE).doFinal(plain);
            sum.update(secret);
            check(setting, Cipher.ENCRYPT_MODE, plain, secret);
            check(setting, Cipher.DECRYPT_MODE, secret, plain);
        }
        return sum.getValue();
    }

    public static void main(String[] args) throws Exception {
        for (String mode : new String[] {"ECB/PKCS5Padding", "CBC/PKCS5Padding", "CTR/NoPadding", "GCM/NoPadding"})
            for (int keyLength : new int[] {16, 24, 32})
                System.out.println(mode + " " + keyLength + ": " + roundTrips("AES/" + mode, keyLength, 16));
        System.out.println("GCM's usual nonce: " + roundTrips("AES/GCM/NoPadding", 16, 12));
        System.out.println("another cipher: " + roundTrips("Blowfish/CBC/PKCS5Padding", 16, 8) + " "
                           + roundTrips("Blowfish/CTR/NoPadding", 16, 8));

        Setting setting = new Setting("AES/GCM/NoPadding", random(16), random(12));
        byte[] forged = setting.start(Cipher.ENCRYPT_MODE).doFinal(random(5000));
        forged[4000] ^= 1;
        try {
            System.out.println("accepted " + setting.start(Cipher.DECRYPT_MODE).doFinal(forged).length);
        } catch (AEADBadTagException refused) {
            System.out.println("a forgery is refused");
        }
    }
}
