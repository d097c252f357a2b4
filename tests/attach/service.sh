# shellcheck shell=bash
# Starts the subject Watched, talks to it, and points the JDK's tools at it.
# shellcheck source=tests/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../common.sh"
use_subjects

# start OPTION...: sets $pid once it is ready. It ends with its input, so it never outlives the test.
start() {
    rm -f orders answers
    mkfifo orders answers
    "$tenure" run -Xmx64m "$@" Watched one two <orders >answers 2>service.err &
    pid=$!
    exec {orders}>orders {answers}<answers
    await ready
}

# await LINE: what it printed up to that line is left in service.out.
await() {
    local line
    : >service.out
    while IFS= read -r -t 120 -u "$answers" line; do
        [[ $line != "$1" ]] || return 0
        echo "$line" >>service.out
    done
    die "the service never said '$1': $(cat service.out service.err)"
}

order() {
    echo "$1" >&"$orders"
    await "done $1"
}

stop() {
    exec {orders}>&-
    wait "$pid" || die "the service failed: $(cat service.err)"
    exec {answers}<&-
}

# tool NAME ARGUMENT...: one of the JDK's, which must succeed.
tool() {
    local options=(-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Duser.language=en)
    [[ $1 == java ]] || options=("${options[@]/#/-J}")
    expect 0 "$jdk/bin/$1" "${options[@]}" "${@:2}"
}

lacks() {
    ! grep -aEq -- "$1" last.out || die "$last_command printed /$1/: $(head -n 40 last.out)"
}
