#!/usr/bin/env bash
# Submits a run as a Slurm job array, and a merge that starts when the array has ended.
# SHARDS is a number, or such as 40%8 for 40 shards of which at most 8 run at once.
# The same command again finishes the shards that failed or ran out of time.
set -euo pipefail

if (($# < 3)); then
    echo "usage: [PLYBENCH=PROGRAM] $0 CONFIG SHARDS[%AT_ONCE] OUT [SBATCH OPTION]..." >&2
    exit 2
fi
refuse() {
    echo "error: $*" >&2
    exit 2
}
if [[ ! $2 =~ ^0*([1-9][0-9]{0,8})(%[1-9][0-9]{0,8})?$ ]]; then
    refuse "SHARDS must be a number from 1, or such as 40%8 to run at most 8 of 40 at once," \
        "not '$2'"
fi
config=$1 shards=${BASH_REMATCH[1]} at_once=${BASH_REMATCH[2]} out=$3
shift 3
plybench=${PLYBENCH:-plybench}
job=$(dirname "$0")/slurm-job.sh

# Refuses a folder $1 that holds a run which the config cannot carry on. Further arguments go to
# `plybench run`, whose dry run only warns of that.
check_folder() {
    local said
    said=$("$plybench" run "$config" --dry-run --out "$@" 2>&1 >/dev/null) || refuse "$said"
    said=$(grep -F -- "warning: $1" <<<"$said") || return 0
    refuse "${said#warning: }"$'\n'"Nothing was submitted. Choose another OUT, or remove that run."
}

# A bad config, or a folder that the jobs would refuse, should fail now and not after an hour in
# the queue.
plan=$("$plybench" run "$config" --dry-run --shard "1/$shards" --out "$out/shards/none")
checked=
for folder in "$out"/shards/*/; do
    folder=${folder%/}
    index=${folder##*/}
    if [[ ! -d $folder ]]; then
        continue
    elif [[ ! $index =~ ^[1-9][0-9]{0,8}$ ]] || ((index > shards)); then
        refuse "$folder is none of the $shards shards, and would spoil the merge;" \
            "choose another OUT, or move it"
    elif [[ -e $folder/run.toml ]]; then
        # A dry run starts every engine, so shards that record the same run are checked once.
        run=$(sed -n -e 's/^shard = "'"$index"'\//own shard of /p' -e '/^\[hashes\]/,/^$/p' \
            -e '/^\[config/,$p' "$folder/run.toml" | cksum)
        if [[ $checked != *"($run)"* ]]; then check_folder "$folder" --shard "$index/$shards"; fi
        checked+="($run)"
    fi
done
if [[ -e $out/run.toml ]]; then
    if ! grep -q '^merged = true' "$out/run.toml"; then
        refuse "$out holds a run that no merge made; choose another OUT, or remove that run"
    fi
    check_folder "$out"
fi

# Timed searches need a node to themselves. This is no array, since bash before 4.4 takes an empty
# one for an unset variable.
exclusive=
if grep -q '^\[scaling\]' <<<"$plan"; then exclusive=--exclusive; fi

# Past these limits sbatch says only "Invalid job array specification". If scontrol cannot tell
# them, or the job is for another cluster than the one that it describes, sbatch decides.
limits=$(scontrol show config 2>/dev/null) || true
if [[ " $*" =~ \ (-M|--clusters?[=\ ]) || -n ${SBATCH_CLUSTERS:-} ]]; then limits=; fi
if [[ $limits =~ MaxArraySize\ *=\ *([0-9]+) ]]; then
    # The highest index is one less than MaxArraySize, and the shards start at 1.
    most=$((BASH_REMATCH[1] - 1)) setting="MaxArraySize = ${BASH_REMATCH[1]}"
    if [[ $limits =~ max_array_tasks=([0-9]+) ]] && ((BASH_REMATCH[1] < most)); then
        most=${BASH_REMATCH[1]} setting=${BASH_REMATCH[0]}
    fi
    if ((most < 1)); then
        refuse "this cluster allows no job arrays ($setting); submit \`plybench run\` as one job"
    elif ((shards > most)); then
        refuse "$shards shards are more than this cluster's largest job array ($setting);" \
            "ask for $most or fewer"
    fi
fi

mkdir -p "$out/logs"
logs=${out//%/%%}/logs
# The logs are appended to, or a job that is requeued or submitted again would erase its last one.
array=$(sbatch --parsable --job-name plybench --array "1-$shards$at_once" \
    --output "$logs/shard-%a.log" --open-mode=append ${exclusive:+"$exclusive"} "$@" \
    "$job" shard "$plybench" "$config" "$shards" "$out")
array=${array%%;*}
# After any outcome, because the merge's log then names the shards that are unfinished.
merge=$(sbatch --parsable --job-name plybench-merge --output "$logs/merge.log" \
    --open-mode=append "$@" --dependency "afterany:$array" \
    "$job" merge "$plybench" "$config" "$shards" "$out")
echo "Submitted the shards as job $array and the merge as job ${merge%%;*}."
echo "The report will be $out/report.html; the logs are in $out/logs."
