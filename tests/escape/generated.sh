#!/usr/bin/env bash
# Usage: tests/escape/generated.sh [SEED...]
#
# Random methods must print what they do on HotSpot: with early free off, with freed memory reused at once
# (-XX:+PrintEscapeAnalysis makes every site count as hot), and with it poisoned, also in compiled code.
# shellcheck source=tests/common.sh
source "$(dirname "$0")/../common.sh"

methods=400
(($# > 0)) || set -- 1 2
compile_java "$scratch" "$root"/tests/escape/{Generator,Support}.java
cd "$scratch"

for seed; do
    "$jdk/bin/java" -XX:TieredStopAtLevel=1 -cp . Generator "$seed" "$methods" >Generated.j
    "$tenure" asm Generated.j -d .
    record expected "$jdk/bin/java" -Xint -cp . Support "$methods"
    [[ $(<expected.status) == 0 ]] || die "seed $seed fails on HotSpot: $(<expected.err)"
    for options in -XX:-EarlyFree -XX:+VerifyHeap "-XX:+VerifyHeap -Xcomp" -XX:+PrintEscapeAnalysis; do
        read -ra flags <<<"$options"
        record actual "$tenure" run -Xgc:span -Xmx64m "${flags[@]}" -Xgcstats:stats.json -cp . Support "$methods"
        same expected actual out status || die "seed $seed with $options"
    done

    freed=$(statistic stats.json freed_early_bytes)
    ((freed > 1000000)) || die "seed $seed freed only $freed bytes"
    for verdict in 'after its last use' 'each time round' 'once overwritten' 'at exit' 'unless it escapes' ' escapes at'; do
        grep -q "Generated.*$verdict" actual.err || die "seed $seed has no verdict with '$verdict'"
    done
    echo "ok: seed $seed, $(grep -c 'Generated.*is freed' actual.err) sites freed $freed bytes"
done
