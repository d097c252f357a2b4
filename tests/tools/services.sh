# shellcheck shell=bash
# What the tests of services share: clients of tests/java/subjects/Server.java, and a script that starts it.
# shellcheck source=tests/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../common.sh"
use_subjects
export JAVA_HOME=$jdk

# ask [WORD...]: sends the words, and prints the answer. Without any it only connects. The port of a server that
# has gone may be anyone's, so the file counts only while its writer runs.
cat >ask <<'SCRIPT'
#!/bin/bash
set -e
read -r port pid <port
kill -0 "$pid"
exec 3<>"/dev/tcp/127.0.0.1/$port"
(($# == 0)) || { echo "$*" >&3 && cat <&3; }
SCRIPT

# A start script that leaves daemons behind, with sizes and a collector of its own.
cat >daemon <<'SCRIPT'
#!/bin/sh
"$JAVA_HOME/bin/java" -version 2>/dev/null
setsid sleep 1000 &
echo $! >>started
setsid "$JAVA_HOME/bin/java" -server -Xms32m -Xmx32m -XX:+UseParallelGC Server "$@" &
echo $! >>started
SCRIPT
chmod +x ask daemon

nothing_is_left() {
    local pid
    while read -r pid; do
        [[ ! -e /proc/$pid ]] || die "$last_command left process $pid running"
    done <started
    rm started
}
