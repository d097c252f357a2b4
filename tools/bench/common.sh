# shellcheck shell=bash
# What the scripts that check the tuner share.

# long_jobs BUILD: prints "NAME: java's arguments" for each long job that was built, at its full length.
long_jobs() {
    local source name jars
    for source in "$(dirname "${BASH_SOURCE[0]}")"/programs/long/*.java; do
        name=$(basename "$source" .java)
        [[ -e $1/programs/$name.class ]] || continue
        jars=$(sed -n 's|^// jars:||p' "$source" | sed -E 's/ \(.*//; s| |:/usr/share/java/|g')
        echo "$name: $(sed -n 's|^// flags: ||p' "$source") -cp $1/programs$jars $name"
    done
}

cpu_seconds() {
    local TIMEFORMAT='%U %S'
    { time "$@" >/dev/null 2>&1 </dev/null; } 2>&1 | awk '{ print $1 + $2 }'
}
