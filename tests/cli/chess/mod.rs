//! Chess: its rules, its books, UCI and PGN.

mod books;
mod pgn;
mod rules;
mod uci;

use crate::experiments::runs::sandbox_with;
use crate::support::Sandbox;

/// A UCI engine that keeps what it hears in `heard`. The lines of `script` are its answers to the
/// first and later `go` of a game, for both sides together; after the last it resigns.
const SCRIPTED: &str = r#"
while read -r line; do
    echo "$line" >>heard
    case $line in
    uci) printf 'option name Threads type spin min 1 max 8\nuciok\n' ;;
    isready) echo readyok ;;
    ucinewgame) cp script left ;;
    go*) answer=$(head -n 1 left); sed -i.old 1d left; printf "${answer:-bestmove resign}\n" ;;
    quit) exit ;;
    esac
done
"#;

/// Games of the scripted engines `A` and `B`, with more keys for them and for the tournament.
fn scripted(script: &[&str], player_keys: &str, tournament_keys: &str) -> Sandbox {
    let sandbox = sandbox_with(&format!(
        "player = [{{ name = 'A' }}, {{ name = 'B' }}]\n\
         [defaults]\ncommand = ['sh', 'scripted.sh']\n{player_keys}\n\
         [tournament]\ngames = 'chess'\njobs = 1\n{tournament_keys}"
    ));
    sandbox.write("scripted.sh", SCRIPTED);
    sandbox.write("script", script.iter().map(|line| format!("{line}\n")).collect::<String>());
    sandbox
}

/// One pair of games from the `opening` line of a book, in which the engines play these `moves`.
fn recited(opening: &str, moves: &str) -> Sandbox {
    let script: Vec<String> = moves.split(' ').map(|turn| format!("bestmove {turn}")).collect();
    let script: Vec<&str> = script.iter().map(String::as_str).collect();
    let sandbox = scripted(&script, "", "iterations = 1\nopenings = 'book'");
    sandbox.write("book", opening);
    sandbox
}
