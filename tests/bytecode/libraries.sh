#!/usr/bin/env bash
# Every class of the JDK and of the real jobs' jars must verify. Every class of java.base must survive dis
# and asm: javap must show the same code, and HotSpot must verify the result and run programs on it.
# shellcheck source=tests/common.sh
source "$(dirname "$0")/../common.sh"

survey=$build/tests/bin/class-survey
cd "$scratch"
"$jdk/bin/jimage" extract --dir jdk --include 'regex:.*\.class' "$jdk/lib/modules"
find jdk -name '*.class' | "$survey" jdk/* | grep ' 0 failed, 0 others' || die "the JDK's classes"
find jdk -name '*.class' | "$survey" --infer jdk/* || die "the JDK's classes, by inference"

grep -o '/usr/share/java/[^ :]*\.jar' "$root/tools/bench/jobs/jobs.txt" | sort -u | while read -r jar; do
    folder=jars/$(basename "$jar")
    mkdir -p "$folder"
    (cd "$folder" && "$jdk/bin/jar" xf "$jar")
    find "$folder" -name '*.class' | "$survey" "$folder" jdk/* || die "$jar"
done

find jdk/java.base -name '*.class' | "$survey" --write again jdk/java.base || die "the round trip"

# listing FOLDER FILE: javap's view of it, without constant indices or the padding that follows from their width.
# Not through a pipe, whose reader javap would wake for every line.
listing() {
    mapfile -t classes < <(find "$1" -name '*.class' -printf '%P\n' | sort)
    (cd "$1" && "$jdk/bin/javap" -J-XX:+UseSerialGC -c -p -constants "${classes[@]}") >"$2"
    LC_ALL=C sed -Ei 's/#[0-9]+//; s, +//, //,' "$2"
}
listing jdk/java.base before.code &
original=$!
listing again after.code
wait "$original"
(($(wc -l <before.code) > 1000000)) || die "javap listed too little"
same before after code || die "javap shows other code after the round trip"
echo "ok: javap shows the same $(wc -l <after.code) lines"

rm again/module-info.class
find "$TENURE_TEST_CLASSES" -name '*.class' | "$survey" --write programs "$TENURE_TEST_CLASSES" jdk/* || die "the programs"
for name in CoreBytecodeEdges CoreClassInit LibTour; do
    record expected "$jdk/bin/java" -cp "$TENURE_TEST_CLASSES" "$name"
    record actual "$jdk/bin/java" -Xshare:off -XX:+UnlockDiagnosticVMOptions -XX:+BytecodeVerificationLocal \
        --patch-module java.base=again -cp programs "$name"
    same expected actual out status || die "$name after the round trip"
    echo "ok: $name after the round trip"
done
