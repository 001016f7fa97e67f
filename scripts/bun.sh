#!/bin/sh
# Runs the pinned Bun in the package's folder, away from the .env and bunfig.toml of wherever the user is.
# The bun package's install script moves the binary out of a platform package, and may not have been allowed to run.

CDPATH='' cd -P -- "$(dirname -- "$0")/.." || exit

folder=$PWD
while :; do
  package=$folder/node_modules/bun
  for bun in "$package"/bin/bun.exe "$package"/node_modules/@oven/bun-*/bin/bun "$package"/../@oven/bun-*/bin/bun; do
    # Neither the placeholder that stands in for the binary nor a build for another C library will run.
    if [ -x "$bun" ] && "$bun" --version >/dev/null 2>&1; then exec "$bun" "$@"; fi
  done
  [ -n "$folder" ] || break
  folder=${folder%/*}
done

printf 'girih: found no Bun that runs on this machine. Run "npm ci" in %s, or install girih again with its optional dependencies.\n' "$PWD" >&2
exit 1
