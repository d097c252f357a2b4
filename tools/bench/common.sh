# shellcheck shell=bash
# What the benchmark's scripts share.

# java_arguments BUILD SOURCE: prints java's arguments for a program of programs/, at its full length.
java_arguments() {
    local jars
    jars=$(sed -n 's|^// jars:||p' "$2" | sed -E 's/ \(.*//; s| |:/usr/share/java/|g')
    echo "$(sed -n 's|^// flags: ||p' "$2") -cp $1/programs$jars $(basename "$2" .java)"
}

# long_jobs BUILD: prints "NAME: java's arguments" for each long job that was built, at its full length.
long_jobs() {
    local source name
    for source in "$(dirname "${BASH_SOURCE[0]}")"/programs/long/*.java; do
        name=$(basename "$source" .java)
        [[ -e $1/programs/$name.class ]] || continue
        echo "$name: $(java_arguments "$1" "$source")"
    done
}

cpu_seconds() {
    local TIMEFORMAT='%U %S'
    { time "$@" >/dev/null 2>&1 </dev/null; } 2>&1 | awk '{ print $1 + $2 }'
}
