#!/usr/bin/env bash
# Every case in rules/ must link, or fail to, as it says: on HotSpot, which shows that the case is right, and
# then on Tenure.
# shellcheck source=tests/common.sh
source "$(dirname "$0")/../common.sh"

"$build/tests/bin/write-cases" "$scratch" >"$scratch/cases.tsv"
compile_java "$scratch" "$root/tests/bytecode/LinkEach.java"
total=$(wc -l <"$scratch/cases.tsv")

[[ $("$jdk/bin/java" -cp "$scratch" LinkEach "$scratch" hotspot) == "$total" ]] || die "HotSpot disagrees"
echo "ok: $total cases on HotSpot"
[[ $("$tenure" run -Xmx64m -cp "$scratch" LinkEach "$scratch" tenure) == "$total" ]] || die "Tenure disagrees"
echo "ok: $total cases on Tenure"
