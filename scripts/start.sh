#!/bin/sh
# `npm start`. Removes npm's variables, which every pane would inherit and which mislead npm and nvm there.

sh scripts/bun.sh scripts/compile.ts --if-stale || exit
set -- "$PWD/bin/girih" "$@"

cd -- "${INIT_CWD:-.}" || exit
# node-gyp-bin is the last of the folders that npm puts at the front of PATH.
PATH=${PATH#*/node-gyp-bin:}
unset INIT_CWD $(env | sed -n 's/^\(npm_[A-Za-z0-9_]*\)=.*/\1/p')
exec "$@"
