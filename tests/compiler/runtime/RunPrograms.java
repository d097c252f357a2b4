/** Usage: RunPrograms FIRST_SEED LAST_SEED. Prints each program's seed and checksum. */
public class RunPrograms {
    public static void main(String[] arguments) throws ReflectiveOperationException {
        int last = Integer.parseInt(arguments[1]);
        for (int seed = Integer.parseInt(arguments[0]); seed <= last; seed++)
            System.out.println(seed + " " + Long.toHexString(RandomProgram.run(seed)));
    }
}
