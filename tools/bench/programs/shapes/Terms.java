// flags: -Xmx256m -Xss64m
// short: 12
// smallest heap: 64m
/** Differentiates and simplifies formulas that are thousands of levels deep and share parts. Argument: formulas. */
public class Terms {
    sealed interface Term permits Constant, Variable, Sum, Product {}

    record Constant(long value) implements Term {}

    record Variable() implements Term {}

    record Sum(Term left, Term right) implements Term {}

    record Product(Term left, Term right) implements Term {}

    static Term polynomial(int degree, long seed) {
        Term term = new Constant(seed);
        for (int i = 0; i < degree; i++) {
            Term factor = new Sum(new Variable(), new Constant(i % 3));
            term = new Sum(new Product(factor, new Product(new Variable(), new Constant(seed + i))), term);
        }
        return term;
    }

    static Term derivative(Term term) {
        if (term instanceof Sum sum) return new Sum(derivative(sum.left()), derivative(sum.right()));
        if (term instanceof Product product) {
            return new Sum(new Product(derivative(product.left()), product.right()),
                    new Product(product.left(), derivative(product.right())));
        }
        return new Constant(term instanceof Variable ? 1 : 0);
    }

    static boolean is(Term term, long value) {
        return term instanceof Constant constant && constant.value() == value;
    }

    static Term simplify(Term term) {
        if (term instanceof Sum sum) {
            Term left = simplify(sum.left()), right = simplify(sum.right());
            return is(left, 0) ? right : is(right, 0) ? left : new Sum(left, right);
        }
        if (term instanceof Product product) {
            Term left = simplify(product.left()), right = simplify(product.right());
            return is(left, 0) || is(right, 1) ? left : is(right, 0) || is(left, 1) ? right : new Product(left, right);
        }
        return term;
    }

    static long evaluate(Term term, long x) {
        if (term instanceof Sum sum) return evaluate(sum.left(), x) + evaluate(sum.right(), x);
        if (term instanceof Product product) return evaluate(product.left(), x) * evaluate(product.right(), x);
        return term instanceof Constant constant ? constant.value() : x;
    }

    public static void main(String[] args) {
        int formulas = args.length > 0 ? Integer.parseInt(args[0]) : 1200;
        Term[] remembered = new Term[64];
        long sum = 0;
        for (int i = 0; i < formulas; i++) {
            int slot = i * 37 % remembered.length;
            if (remembered[slot] != null) sum += evaluate(remembered[slot], i);
            remembered[slot] = simplify(derivative(polynomial(2000 + i * 997 % 8000, i)));
            sum += evaluate(simplify(derivative(remembered[slot])), 3);
        }
        System.out.println(sum);
    }
}
