#!/usr/bin/env bash
# What Debian's jasmin accepts must behave the same when we assemble it.
# shellcheck source=tests/common.sh
source "$(dirname "$0")/../common.sh"

cd "$root/tests/bytecode"
compile_java "$scratch" CallEach.java
LC_ALL=C.UTF-8 jasmin -d "$scratch/theirs" jasmin/*.j
"$tenure" asm -d "$scratch/ours" jasmin/*.j

for side in theirs ours; do
    record "$side" "$jdk/bin/java" -Dfile.encoding=UTF-8 -cp "$scratch:$scratch/$side" CallEach Classic Soot
    # Jasmin picks other versions, but must declare the same things.
    "$tenure" dis "$scratch/$side"/{Note,Soot}.class | grep -v '^\.bytecode' | sort >"$scratch/$side.text"
done
[[ $(<"$scratch/theirs.status") == 0 ]] || die "jasmin's classes fail: $(<"$scratch/theirs.err")"
same theirs ours out status text || die "our classes differ from jasmin's"
echo "ok: $(wc -l <"$scratch/ours.out") methods"
