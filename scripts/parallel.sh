#!/usr/bin/env bash
# Runs a config's shards through GNU parallel, and merges them. Hosts given with --sshlogin need
# this folder and plybench at the same paths. The same command again finishes an interrupted run.
set -euo pipefail

if (($# < 3)); then
    echo "usage: [PLYBENCH=PROGRAM] $0 CONFIG SHARDS OUT [PARALLEL OPTION]..." >&2
    exit 2
fi
# Passed in the environment, where neither parallel nor a remote shell can misread them.
export CONFIG=$1 SHARDS=$2 OUT=$3 PLYBENCH=${PLYBENCH:-plybench}
shift 3

"$PLYBENCH" run "$CONFIG" --dry-run --shard "1/$SHARDS" --out "$OUT/shards/1" >/dev/null

# One shard at a time on each host, because a shard uses all of its host's cores.
# shellcheck disable=SC2016
seq "$SHARDS" | parallel --jobs 1 --tag --line-buffer --workdir . \
    --env CONFIG --env SHARDS --env OUT --env PLYBENCH "$@" \
    '"$PLYBENCH" run "$CONFIG" --shard {}/"$SHARDS" --out "$OUT"/shards/{} >/dev/null'
"$PLYBENCH" merge "$OUT"/shards/*/ --out "$OUT"
