// flags: -Xmx16m
// stress: 1 -XX:-VerifyHeap
// Checks that the class library boots with a collection at every allocation.
public class HelloUnderStress {
    public static void main(String[] args) {
        System.out.println("Hello, world");
    }
}
