/** Constants: small ones, powers of two and their neighbours, the edges of each type, and any bits. */
final class Literals {
    private Literals() {}

    static String of(Type type, Dice dice) {
        return switch (type) {
            case BOOLEAN -> dice.oneOf("true", "false");
            case INT -> "(" + (int) integer(dice, 32) + ")";
            case LONG -> "(" + integer(dice, 64) + "L)";
            case DOUBLE -> floating(dice);
            case FLOAT -> "((float) " + floating(dice) + ")";
            default -> "((" + type + ") " + (int) integer(dice, 16) + ")";
        };
    }

    static String divisor(Type type, Dice dice) {
        long value = integer(dice, type == Type.LONG ? 64 : 32);
        if (type == Type.LONG)
            return "(" + (value == 0 ? -1 : value) + "L)";
        return "(" + ((int) value == 0 ? -1 : (int) value) + ")";
    }

    private static long integer(Dice dice, int bits) {
        return switch (dice.between(0, 6)) {
            case 0, 1 -> dice.between(-2, 10);
            case 2 -> dice.between(-1000, 1000);
            case 3 -> dice.oneOf(1, 1, -1) * (1L << dice.between(1, bits - 1)) + dice.oneOf(0, 0, -1, 1);
            case 4 -> dice.bits();
            default -> bits == 64 ? RandomProgram.LONGS[dice.between(0, RandomProgram.LONGS.length - 1)]
                                  : RandomProgram.INTS[dice.between(0, RandomProgram.INTS.length - 1)];
        };
    }

    private static String floating(Dice dice) {
        if (dice.oneIn(2))
            return "(" + dice.between(-80, 80) / 8.0 + ")";
        double edge = RandomProgram.DOUBLES[dice.between(0, RandomProgram.DOUBLES.length - 1)];
        if (Double.isFinite(edge))
            return "(" + Double.toHexString(edge) + ")";
        return Double.isNaN(edge) ? "Double.NaN" : edge > 0 ? "Double.POSITIVE_INFINITY" : "Double.NEGATIVE_INFINITY";
    }
}
