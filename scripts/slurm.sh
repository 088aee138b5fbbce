#!/usr/bin/env bash
# Submits a run as a Slurm job array, and a merge that starts when the array has ended.
# The same command again finishes the shards that failed or ran out of time.
set -euo pipefail

if (($# < 3)); then
    echo "usage: [PLYBENCH=PROGRAM] $0 CONFIG SHARDS OUT [SBATCH OPTION]..." >&2
    exit 2
fi
config=$1 shards=$2 out=$3
shift 3
plybench=${PLYBENCH:-plybench}
job=$(dirname "$0")/slurm-job.sh

# A bad config should fail now, and not after an hour in the queue.
plan=$("$plybench" run "$config" --dry-run --shard "1/$shards" --out "$out/shards/1")
# Timed searches need a node to themselves.
exclusive=()
if grep -q '^\[scaling\]' <<<"$plan"; then exclusive=(--exclusive); fi

mkdir -p "$out/logs"
logs=${out//%/%%}/logs
array=$(sbatch --parsable --job-name plybench --array "1-$shards" --output "$logs/shard-%a.log" \
    "${exclusive[@]}" "$@" "$job" shard "$plybench" "$config" "$shards" "$out")
array=${array%%;*}
# After any outcome, because the merge's log then names the shards that are unfinished.
merge=$(sbatch --parsable --job-name plybench-merge --output "$logs/merge.log" \
    "$@" --dependency "afterany:$array" "$job" merge "$plybench" "$config" "$shards" "$out")
echo "Submitted the shards as job $array and the merge as job ${merge%%;*}."
echo "The report will be $out/report.html; the logs are in $out/logs."
