// flags:
import java.util.function.IntFunction;

/** Start-up with the first use of invokedynamic: a lambda and a string concatenation. */
public class HelloLambda {
    public static void main(String[] args) {
        IntFunction<String> greeting = count -> "Hello, " + count + " arguments";
        System.out.println(greeting.apply(args.length));
    }
}
