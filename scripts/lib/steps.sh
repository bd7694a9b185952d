# shellcheck shell=bash
# Sourced after setup.sh: names the steps of a long job with their times, and runs some of them beside the others.

declare -A running=()
logs=$(mktemp -d)

step() { say "$(printf '[%d:%02d]' $((SECONDS / 60)) $((SECONDS % 60))) $*"; }

# begin COMMAND: starts a command that takes no arguments. Its output is kept until `finish`.
begin() {
  # Job control gives it a process group, so that all that it starts can be ended with it.
  set -m
  "$1" < /dev/null &> "$logs/${1##*/}" &
  running[$1]=$!
  set +m
}

# finish COMMAND: waits for it, shows its output, and fails if it did.
finish() {
  local status=0
  wait "${running[$1]}" || status=$?
  unset 'running[$1]'
  cat "$logs/${1##*/}"
  ((status == 0)) || fail "$1 failed"
}

end_the_rest() {
  for process in "${running[@]}"; do kill -- "-$process" 2> /dev/null || true; done
  rm -r "$logs"
}
trap end_the_rest EXIT
