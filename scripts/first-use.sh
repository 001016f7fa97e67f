# The slow path of bin/girih, which sources this file once it has found the package's folder, $_girih_root.

_girih_fail() {
  printf 'girih: %s\n' "$1" >&2
  exit 1
}

_girih_entry=$_girih_cache/$(printf %s "$_girih_root" | cksum | tr ' ' -)

# Notes the package in the cache, where bin/girih finds it next time without forking.
_girih_remember() {
  (umask 077 && mkdir -p -- "$_girih_entry" && ln -sn -- "$_girih_root" "$_girih_entry/package") 2>/dev/null
  [ "$_girih_entry/package" -ef "$_girih_root" ]
}

_girih_executable=$_girih_root/dist/girih
if _girih_is_current "$_girih_executable" "$_girih_root"; then
  _girih_remember
  exec "$_girih_executable" "$@"
fi

if ! { mkdir -p -- "$_girih_root/dist" 2>/dev/null && [ -w "$_girih_root/dist" ]; }; then
  { _girih_remember && [ -w "$_girih_entry" ]; } ||
    _girih_fail "cannot compile itself: neither $_girih_root nor $_girih_cache can be written to.
Set XDG_CACHE_HOME to a folder of yours."
  _girih_read_version "$_girih_root"
  _girih_executable=$_girih_entry/$_girih_version/girih
  # Each executable is as large as Bun itself, so delete those of other versions.
  for _girih_other in "$_girih_entry"/[0-9]*; do
    [ "${_girih_other##*/}" = "$_girih_version" ] || rm -rf -- "$_girih_other"
  done
fi

# The command that the user asked for is waiting, and standard input and output belong to it.
sh "$_girih_root/scripts/bun.sh" scripts/compile.ts --if-stale "$_girih_executable" </dev/null >&2 || {
  [ -x "$_girih_executable" ] || _girih_fail "could not compile itself in $_girih_root."
  _girih_fail "could not compile itself in $_girih_root.
The last build still reaches your sessions: $_girih_executable"
}
exec "$_girih_executable" "$@"
