// flags: -Xmx32m
// modes: gen
import java.awt.Color;
import java.awt.Frame;
import java.awt.Graphics2D;
import java.awt.GraphicsEnvironment;
import java.awt.HeadlessException;
import java.awt.image.BufferedImage;

/** Images can be drawn, and a window says why it cannot be opened. HotSpot would open one. */
public class DesktopLeftOut {
    public static void main(String[] args) {
        System.out.println("headless: " + GraphicsEnvironment.isHeadless());
        BufferedImage image = new BufferedImage(8, 8, BufferedImage.TYPE_INT_RGB);
        Graphics2D graphics = image.createGraphics();
        graphics.setColor(Color.RED);
        graphics.fillRect(2, 2, 4, 4);
        System.out.printf("%x %x%n", image.getRGB(0, 0), image.getRGB(4, 4));
        try {
            new Frame();
        } catch (HeadlessException e) {
            System.out.println(e);
        }
    }
}
