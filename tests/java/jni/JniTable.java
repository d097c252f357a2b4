// flags: -Xmx32m -Djava.library.path={build}/tests/lib
// stress: 15
import java.util.function.Supplier;

/** Every function of JNI's table, with collections in between. The C half is tests/jni/table.c. */
public class JniTable extends JniTableBase implements Supplier<String> {
    static class Defined {}

    @Override boolean echo(boolean v) { return !v; }
    @Override byte echo(byte v) { return (byte) (v + 1); }
    @Override char echo(char v) { return (char) (v + 1); }
    @Override short echo(short v) { return (short) (v + 1); }
    @Override int echo(int v) { return v + 1; }
    @Override long echo(long v) { return v + 1; }
    @Override float echo(float v) { return v * 2; }
    @Override double echo(double v) { return v * 2; }
    @Override String echo(String v) { return v + "!"; }
    @Override void print(int v) { System.out.println("override " + v); }
    @Override public String get() { return "through an interface"; }

    native void members(Class<?> base);
    static native void classes(byte[] classFile);
    static native void strings(String string);
    static native void references();
    static native void exceptions();

    public static void main(String[] args) throws Exception {
        System.loadLibrary("jnitest");
        JniTable table = new JniTable();
        table.members(JniTableBase.class);
        System.out.println(java.util.List.of(table.z, table.b, (int) table.c, table.s, table.i, table.j, table.f,
                table.d, table.l, sz, sb, (int) sc, ss, si, sj, sf, sd, sl));
        classes(JniTable.class.getResourceAsStream("JniTable$Defined.class").readAllBytes());
        for (String string : new String[] {"", "plain", "caf\u00e9\0", "a\u20ac\u07ff\ud83d\ude00\ud800"}) {
            strings(string);
        }
        references();
        try {
            exceptions();
        } catch (IllegalStateException e) {
            System.out.println(e + " at " + e.getStackTrace()[0]);
        }
    }
}

class JniTableBase {
    boolean z; byte b; char c; short s; int i; volatile long j; float f; double d; String l;
    static boolean sz; static byte sb; static char sc; static short ss; static int si; static long sj;
    static float sf; static double sd; static String sl;

    JniTableBase() {}
    JniTableBase(int notInherited) {}

    boolean echo(boolean v) { return v; }
    byte echo(byte v) { return v; }
    char echo(char v) { return v; }
    short echo(short v) { return v; }
    int echo(int v) { return v; }
    long echo(long v) { return v; }
    float echo(float v) { return v; }
    double echo(double v) { return v; }
    String echo(String v) { return v; }
    void print(int v) { System.out.println("base " + v); }

    static boolean same(boolean v) { return v; }
    static byte same(byte v) { return v; }
    static char same(char v) { return v; }
    static short same(short v) { return v; }
    static int same(int v) { return v; }
    static long same(long v) { return v; }
    static float same(float v) { return v; }
    static double same(double v) { return v; }
    static String same(String v) { return v; }
    static void printStatic(int v) { System.out.println("static " + v); }
}
