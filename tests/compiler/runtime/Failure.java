/** What generated programs throw. It has no stack trace, so it is cheap and need not escape. */
class Failure extends RuntimeException {
    static final Failure SHARED = new Failure(-1);

    final int code;

    Failure(int code) {
        super(null, null, false, false);
        this.code = code;
    }

    static int unless(boolean isWell, int code) {
        if (!isWell)
            throw new Failure(code);
        return code;
    }
}
