// flags: -Xmx32m -Xmn16m -XX:MaxTenuringThreshold=2
// modes: gen
import tenure.Gc;

/** An object's way from Eden to the old generation, as the guest API shows it. */
public class GuestAges {
    public static void main(String[] args) {
        Gc.spaceOf(Gc.Space.EDEN);
        Gc.collect();
        Object object = new Object();
        for (int i = 0; i < 4; i++) {
            System.out.print(Gc.spaceOf(object));
            System.out.print(' ');
            System.out.println(Gc.ageOf(object));
            Gc.collectYoung();
        }
    }
}
