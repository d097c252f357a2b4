#!/usr/bin/env bash
# What users see of early free: the statistics, -XX:+PrintEscapeAnalysis and `tenure dis --frees`.
# shellcheck source=tests/common.sh
source "$(dirname "$0")/../common.sh"

classes=${TENURE_TEST_CLASSES:-$scratch}
[[ -v TENURE_TEST_CLASSES ]] || compile_java "$classes" "$root/tests/java/early_free/EarlyFreePatterns.java"
cd "$scratch"

# run PATTERN OPTION...
run() {
    record run "$tenure" run -Xmx64m -Xgcstats:stats.json "${@:2}" -cp "$classes" EarlyFreePatterns "$1"
    [[ $(<run.status) == 0 ]] || die "$*: $(<run.err)"
    freed=$(statistic stats.json freed_early_bytes)
}

run loop -Xgc:span -XX:-EarlyFree -XX:+PrintEscapeAnalysis
grep -q 'PrintEscapeAnalysis.*EarlyFree' run.err || die "no warning that there is nothing to print"
((freed == 0)) || die "-XX:-EarlyFree freed $freed bytes"
run loop -Xgc:gen
((freed == 0)) || die "gen freed $freed bytes"
run loop -Xgc:span -XX:EarlyFreeMinSize=2k
((freed < 100000)) || die "-XX:EarlyFreeMinSize=2k freed $freed bytes of smaller arrays"

for pattern in loop large last-use overwritten returned several objects thrown late; do
    run "$pattern" -Xgc:span -XX:-DoEscapeAnalysis # or some objects would not be made at all
    allocated=$(statistic stats.json allocated_bytes)
    ((freed * 10 >= allocated * 9)) || die "$pattern freed only $freed of $allocated bytes"
done

# has FILE TEXT
has() {
    grep -qF -- "$2" "$1" || die "no '$2' in: $(grep -F -e EarlyFree -e free "$1" | head -n 20)"
}
run loop -Xgc:span -XX:+PrintEscapeAnalysis
has run.err '[escape] EarlyFreePatterns.loop (EarlyFreePatterns.java:11): new byte[] is freed each time round (line 11) and at exit (line 14)'
has run.err 'EarlyFreePatterns.<clinit> (EarlyFreePatterns.java:70): new java.lang.RuntimeException escapes at line 70: it is '

"$tenure" dis --frees "$classes"/EarlyFreePatterns*.class >listing
has listing 'newarray byte  ; @12  ; is freed each time round (line 11) and at exit (line 14)  ; frees @12'
has listing 'is freed each time round (line 36) and at exit (line 37), unless it escapes at line 37: it is returned'
[[ $(grep -c 'new EarlyFreePatterns.Vector.*is freed' listing) == 2 ]] || die "dis does not look into Vector"
