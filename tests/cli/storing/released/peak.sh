#!/bin/sh
# A UGI engine whose strength peaks where its option Aim is 70, and is about 100 Elo lower at 20.
#
# A position is a number. Each player names how far its Aim is from 70, squared. The first player
# wins if its luck, a number from -9000 to 9000 that follows from the position and both turns, is
# at least its own number less the other's.
aim=50
while read -r word a b _ d e; do
    case $word in
    ugi) printf 'option name Aim type spin default 50 min 0 max 100\nugiok\n' ;;
    isready) echo readyok ;;
    setoption) aim=$d ;;
    position) number=$b first=$d second=$e ;;
    go) echo "bestmove $(((aim - 70) * (aim - 70)))" ;;
    query)
        if [ "$a" = p1turn ]; then
            if [ -z "$first" ]; then echo response true; else echo response false; fi
        elif [ -z "$second" ]; then
            echo response none
        else
            luck=$(((number * 7919 + first * 104729 + second * 1299709) % 2147483647))
            luck=$((luck * luck % 2147483647 * 48271 % 2147483647 % 18000 - 9000))
            if [ "$luck" -ge $((first - second)) ]; then echo response p1win; else echo response p2win; fi
        fi
        ;;
    quit) exit ;;
    esac
done
