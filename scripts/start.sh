#!/bin/sh
# `npm start`. Every pane would inherit what npm adds to the environment, where it misleads npm and nvm themselves.

sh scripts/bun.sh scripts/compile.ts --if-stale || exit
set -- "$PWD/bin/girih" "$@"

cd -- "${INIT_CWD:-.}" || exit
# The last of the folders that npm puts in front of the user's own.
PATH=${PATH#*/node-gyp-bin:}
unset INIT_CWD $(env | sed -n 's/^\(npm_[A-Za-z0-9_]*\)=.*/\1/p')
exec "$@"
