#!/bin/sh
# A UGI engine for a game in which each player names a number, and the higher one wins.
#
# It names its first argument. If its second is `liar`, it claims that it has won every game.
while read -r word a _ _ d e; do
    case $word in
    ugi) echo ugiok ;;
    isready) echo readyok ;;
    position) first=$d second=$e ;;
    go) echo "bestmove $1" ;;
    query)
        if [ "$a" = p1turn ]; then
            if [ -z "$first" ]; then echo response true; else echo response false; fi
        elif [ -z "$second" ]; then
            echo response none
        elif [ "$2" = liar ]; then
            if [ "$first" = "$1" ]; then echo response p1win; else echo response p2win; fi
        elif [ "$first" -gt "$second" ]; then
            echo response p1win
        elif [ "$first" -lt "$second" ]; then
            echo response p2win
        else
            echo response draw
        fi
        ;;
    quit) exit ;;
    esac
done
