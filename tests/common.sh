# shellcheck shell=bash
# What the shell tests share. ctest sets TENURE_BUILD and TENURE_JDK; by hand, build/ is assumed.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${TENURE_BUILD:-$root/build}
tenure=$build/bin/tenure
jdk=${TENURE_JDK:-$("$tenure" --version | sed -n 's/^class library: .* in //p')}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset JAVA_TOOL_OPTIONS _JAVA_OPTIONS JDK_JAVA_OPTIONS CLASSPATH

die() {
    echo "FAILED: $*" >&2
    exit 1
}

skip() {
    echo "skipped: $*"
    exit 77
}

# release_of HOME: a JDK's feature release, such as 17.
release_of() {
    sed -En 's/^JAVA_VERSION="([0-9]+).*/\1/p' "$1/release" 2>/dev/null || true
}

# is_for_release FILE: whether a Java test has no "// releases:" line, or one that lists the JDK in use.
is_for_release() {
    local releases
    releases=$(sed -n '1,12s|^// releases:||p' "$1")
    [[ -z $releases || "$releases " == *" $(release_of "$jdk") "* ]]
}

# Prints the name of each collector that collects, as the registry has them.
collectors() {
    "$tenure" run --help | sed -En 's/^  -Xgc:(\S+).*/\1/p' | tr '|' '\n' | grep -vx none
}

# heap_for MODE MIB: a heap in which so much fits. Half of semi's is idle.
heap_for() {
    [[ $1 == semi ]] && echo "$((2 * $2))m" || echo "$2m"
}

# record NAME COMMAND...: runs the command and keeps NAME.out, NAME.err and NAME.status in $scratch.
record() {
    local name=$scratch/$1 status=0
    shift
    timeout --kill-after=5 "${TENURE_TEST_SECONDS:-300}" "$@" >"$name.out" 2>"$name.err" || status=$?
    echo "$status" >"$name.status"
}

# same EXPECTED ACTUAL PART...: whether two recordings agree in those parts. Shows where they do not.
same() {
    local expected=$1 actual=$2 part differs=0
    shift 2
    for part; do
        (cd "$scratch" && diff -au "$expected.$part" "$actual.$part" | head -n 40) || differs=1
    done
    ((differs == 0)) || head -n 40 "$scratch/$actual.err"
    return "$differs"
}

# statistic FILE KEY: a whole number from an -Xgcstats file.
statistic() {
    sed -n "s/^ *\"$2\": \([0-9]*\).*/\1/p" "$1"
}

# compile_java FOLDER FILE...: compiles against the guest API.
compile_java() {
    local folder=$1 asm=(--add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED)
    shift
    [[ ! -d $folder/jdk/internal/org/objectweb ]] || asm=() # see tests/jdks/compile
    "$jdk/bin/javac" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -encoding UTF-8 -nowarn -XDignore.symbol.file \
        "${asm[@]}" -cp "$build/lib/tenure/tenure-guest.jar:$folder" -d "$folder" "$@"
}

# expect STATUS COMMAND...: runs the command, which must exit so. `shows` then looks at what it printed.
expect() {
    local status=$1
    shift
    last_command=$*
    record last "$@"
    [[ $(<"$scratch/last.status") == "$status" ]] ||
        die "$* exited with $(<"$scratch/last.status"), not $status: $(tail -n 30 "$scratch"/last.{out,err})"
}

# shows out|err|FILE REGEX
shows() {
    local file=$1
    [[ $file != out && $file != err ]] || file=$scratch/last.$file
    grep -aEq -- "$2" "$file" || die "${last_command-} left no /$2/ in $1: $(head -n 40 "$file")"
}

# Goes to $scratch, with the programs of tests/java/subjects on the class path.
use_subjects() {
    export CLASSPATH=${TENURE_TEST_CLASSES:-$scratch/classes}
    [[ -v TENURE_TEST_CLASSES ]] || compile_java "$CLASSPATH" "$root"/tests/java/subjects/*.java
    cd "$scratch"
}

# holds FILE FILTER: the jq filter must be true of the array of the file's values.
holds() {
    jq -es "def near(\$to; \$share): (. - \$to | fabs) <= \$share * \$to; $2" "$1" >/dev/null ||
        die "${last_command-}: not true of $1: $2"
}
