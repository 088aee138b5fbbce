#!/usr/bin/env bash
# What slurm.sh has a node do: one shard, or the merge.
set -euo pipefail

step=$1 plybench=$2 config=$3 shards=$4 out=$5

# With exec, Slurm's SIGTERM reaches plybench, which then stops cleanly.
if [[ $step == shard ]]; then
    exec "$plybench" run "$config" --shard "$SLURM_ARRAY_TASK_ID/$shards" \
        --out "$out/shards/$SLURM_ARRAY_TASK_ID"
fi
exec "$plybench" merge "$out"/shards/*/ --out "$out"
