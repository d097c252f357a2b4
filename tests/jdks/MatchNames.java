import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Reads the rows that list-names prints, and prints each member of this JDK that one matches, with its whole
 * descriptor. A row that matches none is printed after "unmatched". A native that no row matches, in a class
 * where the VM serves some, is printed after "jni".
 */
public class MatchNames {
    record Member(String name, String descriptor, boolean isNative) {
        boolean isField() {
            return !descriptor.startsWith("(");
        }
    }

    record Row(String kind, String owner, String name, String descriptor) {
        static Row parse(String line) {
            String[] words = (line + "   ").split(" ", -1);
            return new Row(words[0], words[1], words[2], words[3]);
        }

        /** A hint for the compiler has patterns, as for the shell. */
        static boolean fits(String pattern, String text) {
            return text.matches(pattern.replaceAll("[()]", "\\\\$0").replace("*", ".*").replace('?', '.'));
        }

        boolean matches(Member member) {
            if (kind.equals("hint"))
                return !member.isField() && fits(name, member.name) && fits(descriptor, member.descriptor);
            return (name.isEmpty() || name.equals(member.name)) && member.descriptor.startsWith(descriptor)
                && member.isField() == kind.equals("field") && (member.isNative || !kind.equals("native"));
        }

        boolean isInherited() {
            return kind.equals("field") || kind.equals("method") && !name.equals("<init>");
        }

        String label() {
            return (kind + " " + owner + " " + name).strip();
        }
    }

    static Class<?> find(String name) {
        try {
            return Class.forName(name.replace('/', '.'), false, ClassLoader.getPlatformClassLoader());
        } catch (ClassNotFoundException absent) {
            return null;
        }
    }

    /** Reflection's public methods leave out the very members that a VM needs. */
    static Object[] unfiltered(Class<?> owner, String what) throws ReflectiveOperationException {
        Method getter = Class.class.getDeclaredMethod("getDeclared" + what + "0", boolean.class);
        getter.setAccessible(true);
        return (Object[]) getter.invoke(owner, false);
    }

    static String descriptor(Class<?> result, Class<?>[] parameters) {
        return MethodType.methodType(result, parameters).descriptorString();
    }

    static List<Member> members(Class<?> owner) throws ReflectiveOperationException {
        List<Member> members = new ArrayList<>();
        for (Field field : (Field[]) unfiltered(owner, "Fields"))
            members.add(new Member(field.getName(), field.getType().descriptorString(), false));
        for (Constructor<?> constructor : owner.getDeclaredConstructors())
            members.add(new Member("<init>", descriptor(void.class, constructor.getParameterTypes()), false));
        for (Method method : (Method[]) unfiltered(owner, "Methods"))
            members.add(new Member(method.getName(), descriptor(method.getReturnType(), method.getParameterTypes()),
                Modifier.isNative(method.getModifiers())));
        return members;
    }

    static List<String> match(Row row) throws ReflectiveOperationException {
        Class<?> owner = find(row.owner);
        if (owner != null && (row.name.isEmpty() || row.kind.equals("injected")))
            return List.of(row.label());
        for (; owner != null; owner = row.isInherited() ? owner.getSuperclass() : null) {
            List<Member> found = members(owner).stream().filter(row::matches).toList();
            if (!found.isEmpty() && row.kind.equals("hint"))
                return List.of(row.label() + " " + row.descriptor);
            if (!found.isEmpty())
                return found.stream().map(member -> row.label() + " " + member.descriptor).toList();
        }
        return List.of(("unmatched " + row.label() + " " + row.descriptor).strip());
    }

    static List<String> leftToJni(String name, List<Row> rows) throws ReflectiveOperationException {
        Class<?> owner = find(name);
        List<Row> own = rows.stream().filter(row -> row.owner.equals(name) && !row.kind.matches("class|hint")).toList();
        return (owner == null ? List.<Member>of() : members(owner)).stream()
            .filter(member -> member.isNative && own.stream().noneMatch(row -> row.matches(member)))
            .map(member -> "jni " + name + " " + member.name + " " + member.descriptor)
            .toList();
    }

    public static void main(String[] arguments) throws Exception {
        List<Row> rows = new BufferedReader(new InputStreamReader(System.in)).lines().distinct()
            .filter(line -> !line.contains(" tenure/")).map(Row::parse).toList();
        Set<String> lines = new TreeSet<>(), served = new TreeSet<>();
        for (Row row : rows) {
            lines.addAll(match(row));
            if (row.kind.equals("native"))
                served.add(row.owner);
        }
        for (String owner : served)
            lines.addAll(leftToJni(owner, rows));
        lines.forEach(System.out::println);
    }
}
