import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;

/** Calls each public static method of the named classes twice, and prints its result or its exception. */
public class CallEach {
    static String outcome(Method method) throws IllegalAccessException {
        try {
            return String.valueOf(method.invoke(null));
        } catch (InvocationTargetException thrown) {
            return "throws " + thrown.getCause().getClass().getName();
        }
    }

    public static void main(String[] names) throws Exception {
        for (String name : names) {
            Method[] methods = Class.forName(name).getDeclaredMethods();
            Arrays.sort(methods, Comparator.comparing(Method::getName));
            for (Method method : methods)
                if (Modifier.isPublic(method.getModifiers()) && Modifier.isStatic(method.getModifiers()))
                    System.out.println(name + "." + method.getName() + ": " + outcome(method) + ", " + outcome(method));
        }
    }
}
