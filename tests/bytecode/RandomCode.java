import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Usage: RandomCode SEED METHODS
 *
 * Prints a class of valid but senseless methods, which keep values on the stack across stores, branches,
 * loops, calls and subroutines. Each returns a checksum of all that it computed.
 */
public class RandomCode {
    /** A type is one of these letters. A reference is an int[1]. */
    static final String TYPES = "ilfda";
    static final int SUM = 30, FIRST_SCRATCH = 32;

    /** Operands, results, code. */
    static final List<String[]> OPERATIONS = new ArrayList<>();

    static void operations(String operands, String results, String codes) {
        for (String code : codes.split(","))
            OPERATIONS.add(new String[] {operands, results, code});
    }

    static {
        for (String t : new String[] {"i", "l", "f", "d"}) {
            operations(t + t, t, "#add,#sub,#mul".replace("#", t));
            operations(t, t, t + "neg");
            for (String to : new String[] {"i", "l", "f", "d"})
                if (!to.equals(t))
                    operations(t, to, t + "2" + to);
        }
        operations("ii", "i", "iand,ior,ixor,ishl,ishr,iushr,iconst_1|ior|idiv,iconst_1|ior|irem");
        operations("ll", "l", "land,lor,lxor,lconst_1|lor|ldiv,lconst_1|lor|lrem");
        operations("li", "l", "lshl,lshr,lushr");
        operations("i", "i", "i2b,i2c,i2s,putstatic R/shared I|getstatic R/shared I");
        operations("", "i", "getstatic R/shared I");
        operations("ll", "i", "lcmp");
        operations("ff", "i", "fcmpl,fcmpg");
        operations("dd", "i", "dcmpl,dcmpg");
        operations("ff", "f", "fdiv,frem");
        operations("dd", "d", "ddiv,drem");
        operations("i", "a", "invokestatic R/box(I)[I");
        operations("a", "i", "iconst_0|iaload,arraylength,instanceof [I");
        operations("a", "a", "checkcast [I,invokestatic R/same([I)[I");
        operations("ai", "", "iconst_0|swap|iastore");
        operations("il", "l", "invokestatic R/second(IJ)J");
        operations("ii", "i", "invokestatic java/lang/Math/max(II)I,invokestatic R/minus(II)I");
    }

    final Random random;
    final StringBuilder out = new StringBuilder();
    String stack = "";
    int labels;

    RandomCode(long seed) {
        random = new Random(seed);
    }

    void emit(String lines) {
        out.append(lines.replace('|', '\n')).append('\n');
    }

    /** Emits code that replaces the top `count` values with `results`. */
    void emit(String lines, int count, String results) {
        emit(lines);
        stack = stack.substring(0, stack.length() - count) + results;
    }

    String pick(String choices) {
        String[] all = choices.split(",");
        return all[random.nextInt(all.length)];
    }

    int local(char type) {
        return TYPES.indexOf(type) * 6 + 2 * random.nextInt(3);
    }

    char top() {
        return stack.charAt(stack.length() - 1);
    }

    String constant(char type) {
        return switch (type) {
            case 'i' -> "ldc " + pick("0,1,-1,2,31,32,-128,40000,2147483647,-2147483648," + random.nextInt());
            case 'l' -> "ldc2_w " + pick("0,1,-1,64,4294967296,-9223372036854775808," + random.nextLong());
            case 'f' -> "ldc " + pick("0.0,-0.0,1.5,+FloatNaN,3.0e10," + random.nextFloat());
            case 'd' -> "ldc2_w " + pick("0.0,-2.5,+DoubleNaN,-DoubleInfinity,1.0e19," + random.nextDouble());
            default -> constant('i') + "|invokestatic R/box(I)[I";
        };
    }

    void push(char type) {
        emit(random.nextInt(3) == 0 ? constant(type) : type + "load " + local(type), 0, "" + type);
    }

    /** Makes these the top of the stack, keeping as many as are already there. */
    void provide(String types) {
        int present = types.length();
        while (!stack.endsWith(types.substring(0, present)))
            present--;
        types.substring(present).chars().forEach(type -> push((char) type));
    }

    void addToSum() {
        String asLong = switch (top()) {
            case 'i' -> "i2l";
            case 'l' -> "nop";
            case 'f' -> "f2d|invokestatic java/lang/Double/doubleToLongBits(D)J";
            case 'd' -> "invokestatic java/lang/Double/doubleToLongBits(D)J";
            default -> "iconst_0|iaload|i2l";
        };
        emit(asLong + "|lload " + SUM + "|ldc2_w 1000003|lmul|ladd|lstore " + SUM, 1, "");
    }

    void reshape(String wanted) {
        while (!wanted.startsWith(stack))
            addToSum();
        while (!stack.equals(wanted))
            push(wanted.charAt(stack.length()));
    }

    /** How many values the `slots` slots below the top `skipped` values hold; -1 if they split one. */
    int values(int skipped, int slots) {
        int count = 0;
        while (slots > 0 && skipped + count < stack.length())
            slots -= "ld".indexOf(stack.charAt(stack.length() - 1 - skipped - count++)) >= 0 ? 2 : 1;
        return slots == 0 ? count : -1;
    }

    void shuffle() {
        int width = 1 + random.nextInt(2), depth = random.nextInt(3);
        int copied = values(0, width), passed = copied < 0 ? -1 : values(copied, depth);
        if (passed < 0)
            return;
        String upper = stack.substring(stack.length() - copied), size = width == 2 ? "2" : "";
        String lower = stack.substring(stack.length() - copied - passed, stack.length() - copied);
        if (width == 1 && depth == 1 && random.nextBoolean())
            emit("swap", 2, upper + lower);
        else if (depth == 0 && random.nextInt(4) == 0)
            emit("pop" + size, copied, "");
        else
            emit("dup" + size + (depth > 0 ? "_x" + depth : ""), copied + passed, upper + lower + upper);
    }

    /** Code that starts with the stack `from` and ends with `to`. */
    void block(String from, String to, int depth) {
        stack = from;
        for (int count = random.nextInt(depth == 0 ? 60 : 8); count > 0; count--)
            step(depth);
        reshape(to);
    }

    void branch(String l, int depth) {
        String operands = pick("i,ii,aa,a"), test = pick("eq,ne,lt,ge,gt,le");
        provide(operands);
        String jump = switch (operands) {
            case "i" -> random.nextBoolean() ? "if" + test + " #" : "iconst_3|iand|tableswitch 1|#|default: #On|#On:";
            case "ii" -> "if_icmp" + test + " #";
            case "aa" -> pick("if_acmpeq #,if_acmpne #");
            default -> pick("ifnull #,ifnonnull #");
        };
        emit(jump.replace("#", l + "Else"), operands.length(), "");
        String before = stack, after = before + pick("i,l,a,");
        block(before, after, depth);
        emit("goto " + l + "|" + l + "Else:");
        block(before, after, depth);
        emit(l + ":");
    }

    void structure(int depth) {
        String l = "L" + labels++, before = stack;
        int scratch = FIRST_SCRATCH + depth;
        switch (random.nextInt(6)) {
            case 0 -> {
                emit("iconst_3|istore " + scratch + "|" + l + ":");
                block(before, before, depth);
                emit("iinc " + scratch + " -1|iload " + scratch + "|ifgt " + l);
            }
            case 1 -> {
                emit("jsr " + l + "|jsr " + l + "|goto " + l + "End|" + l + ":|astore " + scratch);
                block(before, before, depth);
                emit("ret " + scratch + "|" + l + "End:");
            }
            case 2 -> {
                emit(l + ":");
                block(before, before + "ii", depth);
                emit("iconst_1|iand|idiv|pop|goto " + l + "End|" + l + "Catch:|pop");
                emit(".catch java/lang/ArithmeticException from " + l + " to " + l + "Catch using " + l + "Catch");
                block("", before, depth);
                emit(l + "End:");
            }
            default -> branch(l, depth);
        }
    }

    void step(int depth) {
        int choice = random.nextInt(20);
        if (choice < 4) {
            push(TYPES.charAt(random.nextInt(TYPES.length())));
        } else if (choice < 9) {
            shuffle();
        } else if (choice < 12 && !stack.isEmpty()) {
            emit(top() + "store " + local(top()), 1, "");
        } else if (choice < 13) {
            emit("iinc " + local('i') + " " + pick("1,-1,127,-3000"));
        } else if (choice < 15 && depth < 3) {
            structure(depth + 1);
        } else {
            String[] operation = OPERATIONS.get(random.nextInt(OPERATIONS.size()));
            provide(operation[0]);
            emit(operation[2], operation[0].length(), operation[1]);
        }
    }

    void method(int number) {
        emit(".method public static m" + number + "()J|lconst_0|lstore " + SUM);
        for (int local = 0; local < SUM; local += 2)
            emit(constant(TYPES.charAt(local / 6)) + "|" + TYPES.charAt(local / 6) + "store " + local);
        block("", "", 0);
        for (int local = 0; local < SUM; local += 2)
            if (random.nextBoolean())
                emit(TYPES.charAt(local / 6) + "load " + local, 0, "" + TYPES.charAt(local / 6));
        reshape("");
        emit("lload " + SUM + "|lreturn|.end method");
    }

    public static void main(String[] arguments) {
        RandomCode code = new RandomCode(Long.parseLong(arguments[0]));
        code.emit(".class public R|.field static shared I");
        code.emit(".method static box(I)[I|iconst_1|newarray int|dup|iconst_0|iload_0|iastore|areturn|.end method");
        code.emit(".method static same([I)[I|aload_0|areturn|.end method");
        code.emit(".method static second(IJ)J|lload_1|lreturn|.end method");
        code.emit(".method static minus(II)I|iload_1|iload_0|isub|ireturn|.end method");
        for (int number = Integer.parseInt(arguments[1]); number > 0; number--)
            code.method(number);
        System.out.print(code.out);
    }
}
