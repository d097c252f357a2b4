/**
 * A heap small enough to watch object by object. It keeps the last few dozen of its parcels, and an old
 * array keeps some for good. docs/report.md shows how to record it.
 */
public class Story {
    record Parcel(Parcel inner, byte[] contents) {}

    static final Parcel[] KEPT = new Parcel[24];

    public static void main(String[] args) {
        Parcel[] recent = new Parcel[20];
        System.gc(); // moves what the JDK made at start-up out of the way
        for (int i = 0; i < 4000; i++) {
            Parcel parcel = new Parcel(null, new byte[400 + i * 37 % 1600]);
            if (i % 3 == 0) parcel = new Parcel(parcel, new byte[600]);
            if (i % 7 == 0) recent[i / 7 % recent.length] = parcel;
            if (i % 40 == 0) KEPT[i / 40 % KEPT.length] = parcel;
        }
        System.out.println(recent.length + KEPT.length);
    }
}
