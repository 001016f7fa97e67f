#!/bin/sh
# Runs main.ts in a network namespace that has only loopback, with an emptied environment, so that no agent can reach
# its maker or see a real credential.

cd -- "$(dirname -- "$0")/../.." || exit
exec env -i PATH="$PATH" unshare --map-root-user --net \
  sh -c 'ip link set lo up && exec sh scripts/bun.sh test/agents/main.ts "$@"' sh "$@"
