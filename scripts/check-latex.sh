#!/usr/bin/env bash
# Compiles every LaTeX table of some reports with the manual's snippet, and fails if one does not fit
# an A4 article at 11 pt. It installs Debian's pdfLaTeX and booktabs if they are missing.
#   scripts/check-latex.sh [DIR...]  checks these results folders, and not its own
#   PLYBENCH                         the program to test; by default a debug build of this tree
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")

if ! kpsewhich booktabs.sty >/dev/null 2>&1; then
    as_root=()
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq \
        --no-install-recommends texlive-latex-base texlive-latex-recommended >/dev/null
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Plays a round robin into the folder that is named first, between the players that are named next.
play() {
    local out=$scratch/$1
    shift
    {
        printf '[[player]]\nname = "%s"\nstyle = "random"\n' "$@"
        printf '[tournament]\ngames = "linja"\niterations = 2\n'
    } >"$out.toml"
    "$PLYBENCH" run "$out.toml" --out "$out" --quiet >/dev/null
}

folders=("$@")
if ((${#folders[@]} == 0)); then
    if [[ -z ${PLYBENCH:-} ]]; then
        (cd "$root" && cargo build --locked)
        PLYBENCH=${CARGO_TARGET_DIR:-$root/target}/debug/plybench
    fi
    cp -r "$root/results/sample" "$scratch/sample"
    "$PLYBENCH" report "$scratch/sample" >/dev/null
    play long assignment3_maria_garcia_connect6_final "$(printf 'WM%.0s' {1..30})" \
        'María de los Ángeles Núñez-Müller, second try' '50%_&#$ {x} ~^<>|' Al
    play many student_{1..24}_final_version
    "$PLYBENCH" compare "$scratch"/{sample,long,many} --out "$scratch/compared" >/dev/null
    folders=("$scratch"/{sample,long,many,compared})
fi

count=0
{
    printf '%s\n' '\documentclass[a4paper,11pt]{article}' '\usepackage{booktabs}' '\begin{document}'
    for folder in "${folders[@]}"; do
        for table in "$folder"/tables/*.tex; do
            count=$((count + 1))
            cp "$table" "$scratch/$count-${table##*/}"
            printf '%s\n' '\begin{table}' '\centering\small' '\caption{A caption.}' \
                "\\input{$count-${table##*/}}" '\end{table}' '\clearpage'
        done
    done
    printf '%s\n' '\end{document}'
} >"$scratch/paper.tex"

cd "$scratch"
pdflatex -interaction=batchmode -halt-on-error paper.tex >/dev/null 2>&1 || true
if grep -E -B 3 -A 3 '^!|Overfull|too large' paper.log || [[ ! -s paper.pdf ]]; then
    echo "A table does not compile, or does not fit." >&2
    exit 1
fi
echo "All $count tables fit."
