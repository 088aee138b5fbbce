#!/usr/bin/env bash
# A launcher for cluster-cost.sh that plays nothing, so that one machine can be a thousand hosts. It
# repeats what a real batch has said. Each game ends at once, or never.
#   cluster-stand-in.sh RECORDING instant|never
set -euo pipefail

while read -r _ message; do
    case $message in
    '{"Hello"'*) hello=$message ;;
    '{"Ready"'*) ready=${message/\"host\":\"/\"host\":\"$$.} ;;
    '{"Played"'*) after_id=${message#*,} ;;
    esac
done <"$1"

count=0
say() { printf '<plybench>%d %s\n' $((count++)) "$1"; }

say "$hello"
while read -r _ order; do
    case $2$order in
    *'"Alive"') say '"Alive"' ;;
    *'{"Prepare"'*) say "$ready" ;;
    'instant{"Play"'*)
        id=${order#*game_id\":}
        say '{"Played":[{"row":"'"${id%%,*},$after_id"
        ;;
    esac
done
