# A GTP engine for tests, in which whoever has more stones wins: gtp_engine.sh NAME [TRAIT=VALUE...]
#
# It notes each command in NAME.log. It places two stones and then passes, unless its traits say:
#   says=X     its answer to `genmove`
#   lacks=X,Y  commands that it does not have
#   refuses=1  it takes no move
#   no_pass=1  as in Hex, there is no pass, and no score before the end, which is the third stone
#   crlf=1     its lines end as on Windows
name=$1
shift
eval "$*"
a1=. a2=. a3=. b1=. b2=. b3=. c1=. c2=. c3=.

say() {
    printf "%s${crlf:+\\r}\n" "$@" ""
}

# Sets `free` to the empty points, and `b` and `w` to the number of each colour's stones.
count() {
    free= b=0 w=0
    for point in a1 a2 a3 b1 b2 b3 c1 c2 c3; do
        eval "stone=\$$point"
        case $stone in
        .) free="$free$point " ;;
        *) : $(($stone += 1)) ;;
        esac
    done
}

play() {
    case "$refuses $free" in
    " "*"$2 "*) eval "$2=$1" && say = ;;
    *) [ "$2$no_pass" = pass ] && say = || say "? illegal move" ;;
    esac
}

genmove() {
    if [ -n "$says" ] || [ $(($1)) -ge 2 ]; then
        say "= ${says:-PASS}"
    else
        eval "${free%% *}=$1"
        say "==== thinking" "= ${free%% *}"
    fi
}

final_score() {
    if [ -n "$no_pass" ] && [ $((b + w)) -lt 3 ]; then
        say "? cannot score"
    elif [ $b -gt $w ]; then
        say "= B+$((b - w - 1)).5"
    else
        say "= W+$((w - b)).5"
    fi
}

known="all_legal showboard time_settings time_left set_random_seed"
while read -r command first rest; do
    echo $command $first $rest >>"$name.log"
    count
    case ,$lacks, in *,$command,*) command=unknown ;; *,$first,*) first=unknown ;; esac
    case $command in
    known_command) case " $known " in *" $first "*) say "= true" ;; *) say "= false" ;; esac ;;
    boardsize) [ "$first" = 3 ] && say = || say "? unacceptable size" ;;
    clear_board) a1=. a2=. a3=. b1=. b2=. b3=. c1=. c2=. c3=. && say = ;;
    play | genmove | final_score) $command "$first" "$rest" ;;
    all_legal) say "= $free" ;;
    showboard) say "= " "$a3 $b3 $c3" "$a2 $b2 $c2" "$a1 $b1 $c1" ;;
    protocol_version | name | komi | level | time_* | set_random_seed) say = ;;
    *) say "? unknown command" ;;
    esac
done
