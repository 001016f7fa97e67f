# Runs just before the executable, in bin/girih and in the `girih` and `zellij` that panes have on PATH.
# It keeps the user's settings for Bun from girih's own runtime. For a command that may start a session, it first
# records what that session's panes should get and would otherwise lose: see src/os/process/caller-defaults.ts.

if [ "${0##*/}" = girih ]; then
  unset GIRIH_CALLED_AS
else
  export GIRIH_CALLED_AS="${0##*/}"
fi

# The runtime refuses to start in a directory that has been deleted. girih is told, and runs no command elsewhere.
if [ ! -d "$PWD" ] && [ "${0#/}" != "$0" ]; then
  export GIRIH_LOST_FOLDER="$PWD"
  cd / || exit
fi

# Of tmux's commands, those that may be new-session, attach-session or start-server. So is a line with no command.
_girih_tmux_may_start() {
  while :; do
    case ${1-} in
      -[LSfT]) [ $# -gt 1 ] && shift ;;
      -V | -h) return 1 ;;
      -*) ;;
      *) break ;;
    esac
    shift
  done
  while [ $# -gt 0 ]; do
    case $1 in new | new\; | new-s* | a | at* | start*) return 0 ;; esac
    [ $# -gt 1 ] || return 1
    shift
  done
}

_girih_may_start() {
  if [ "${0##*/}" = tmux ]; then
    _girih_tmux_may_start "$@"
    return
  fi
  while :; do
    case ${1-} in
      -s | --session | -c | --config | --config-dir) [ $# -gt 1 ] && shift ;;
      --session=*) ;;
      -V | --version | -h | --help) return 1 ;;
      tmux) shift; _girih_tmux_may_start "$@"; return ;;
      setup) [ "${2-}" = --clean ]; return ;;
      '' | -* | attach | a | options | web | tmux-env) return 0 ;;
      *) return 1 ;;
    esac
    shift
  done
}

# Prints the soft limit on open files, which Bun raises, and the environment as this shell was given it, since dash
# drops names such as a.b and BASH_FUNC_f%%. Linux limits the length of a variable, so that comes in parts.
_girih_print_start() {
  ulimit -Sn
  if [ -n "$_girih_environ" ]; then PATH=/usr/bin:/bin:${PATH-} LC_ALL=C exec base64 -w 100000 "$_girih_environ"; fi
  /usr/bin/env -0 | /usr/bin/base64
}

if _girih_may_start "$@"; then
  _girih_part=0 _girih_environ=
  if [ "/proc/$$" -ef /proc/self ]; then _girih_environ=/proc/$$/environ; fi
  for _girih_text in $(_girih_print_start 2>/dev/null) ''; do
    export "GIRIH_START_$_girih_part=$_girih_text"
    _girih_part=$((_girih_part + 1))
  done
  case $(export -p) in
    *BUN_*) unset _girih_text $(export -p | LC_ALL=C sed -n 's/^export \(BUN_[A-Za-z0-9_]*\)=.*/\1/p') ;;
  esac
fi

# Listing the variables takes a fork, so other commands drop only those that stop the runtime or make it print.
unset BUN_BE_BUN BUN_OPTIONS BUN_INSPECT BUN_INSPECT_CONNECT_TO BUN_INSPECT_NOTIFY BUN_INSPECT_PRELOAD \
  BUN_AOT_VERBOSE BUN_FEATURE_FLAG_NO_ORPHANS BUN_JSC_dumpOptions BUN_JSC_useAOT BUN_JSC_useJIT BUN_JSC_useWasm
