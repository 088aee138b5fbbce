//! `import`, `export`, and records as openings.

mod broken;
mod encodings;
mod results;
mod sgf;

use std::fs;

use encoding_rs::GB18030;

use crate::experiments::runs::{assert_says, column, messages, run, sandbox_with};
use crate::support::{Row, Sandbox, output, refusal, repository, rows};

/// Black wins along row J with one last stone.
const RECORD: &str = "JJ HIIH KJLJ AAAB MJNJ BABB OJ";
const C6: &str = "B(J,10);W(H,11);W(I,12)MARK[1];B(K,10);B(L,10);W(A,19);W(A,18);B(M,10);B(N,10);\
                  W(B,19);W(B,18);B(O,10)";
const SGF: &str = ";B[jj];W[hi][ih];B[kj][lj];W[aa][ab];B[mj][nj];W[ba][bb];B[oj]";
const STONES: &str = "j10,h9,i8,k10,l10,a1,a2,m10,n10,b1,b2,o10";

/// The games that these files give, and the messages.
fn import(files: &[(&str, Vec<u8>)]) -> (Vec<Row>, String) {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(name, bytes)| sandbox.write(name, bytes));
    let said =
        messages(sandbox.plybench(&["import", "--out", "out"]).args(files.iter().map(|it| it.0)));
    assert!(sandbox.path("out/report.html").exists());
    (sandbox.rows("out/games.csv"), said)
}

/// [`import`] of one file in UTF-8.
fn import_text(text: &str) -> (Vec<Row>, String) {
    import(&[("games.txt", text.into())])
}

#[test]
fn every_form_of_one_game_reads_alike() {
    let championship =
        format!("{{[C6][重庆 B][云 W][先手胜][2017.07.29 14:00 重庆][2017 CCGC];{C6}}}");
    let by_stone = SGF.replace("hi][", "hi];W[").replace("kj][", "kj];\nB[").to_uppercase();
    let files = [
        ("gb.txt", GB18030.encode(&championship).0.into()),
        ("utf8.txt", format!("\u{feff}{championship}").into()),
        ("loose.txt", format!("{{[C6][][][先手胜][][]\r\n{};\r\n}}", C6.replace(',', ", ")).into()),
        ("short.txt", format!("{{[C6][先手胜][2017.07.29];{C6}}}\n{{[C6];{C6}}}").into()),
        ("turns.sgf", format!("(;GM[511]SZ[19]PB[a \\] b]C[(;W[ss\\])]RE[B+]{SGF})").into()),
        ("stones.sgf", format!("({by_stone})").into()),
        (
            "forks.sgf",
            "(;B[jj](;W[hiih];B[k10l10](;W[aaab];B[mjnj];W[babb];B[oj])(;W[ss]))(;W[aa]))".into(),
        ),
        ("plain.csv", format!("game_id,moves,winner\n1,\"{STONES}\",black\n").into()),
        (
            "sheet.csv",
            format!("My games;\r\n\r\nWinner;Moves\r\nBlack;{}\r\n;\r\n", STONES.to_uppercase())
                .into(),
        ),
    ];
    let (games, said) = import(&files);
    assert!(!said.contains("warning"), "{said}");
    assert_eq!(column(&games, "record"), [RECORD; 10]);
    assert_eq!(column(&games, "result"), ["first"; 10]);
    assert_eq!(column(&games, "first")[..6], ["重庆", "重庆", "black", "black", "black", "a ] b"]);
    assert_eq!(games[0]["first_wall_ms"], "");
}

#[test]
fn a_bad_record_is_named_and_its_neighbours_are_kept() {
    let sgf = format!(
        "(;B[jj];W[jj][kk])(;B[jj];W[aa]\n({SGF})(;SZ[15];B[hh])(;RE[W+]{SGF})({SGF};W[ss][sq])"
    );
    let c6 = format!("{{[C6];B(J,10);W(T,1)}}{{[C6];B(J,10);W(A,1)\n{{[C6];{C6}}}{{[C6];B(J,10)}}");
    let csv =
        format!("game_id,moves,winner\n7,\"j10,k11,k20\",white\n8,\"{STONES}\",\n9,j10,k11,x\n");
    let files = [("a.sgf", sgf), ("b.txt", c6), ("c.csv", csv), ("d.txt", "notes".into())];
    let (games, said) = import(&files.map(|(name, text)| (name, text.into())));
    assert_eq!(column(&games, "record"), [RECORD; 3]);
    let causes = [
        "a.sgf: game 1: turn 2 (`JJKK`): JJ is taken",
        "a.sgf: game 2: it is cut short",
        "a.sgf: game 4: its board has size 15",
        "a.sgf: game 5: turn 7: the game ends in a win for black, but the record says a win for white",
        "a.sgf: game 6: turn 8 (`SSSQ`): the game is over",
        "b.txt: game 1: turn 2: `W(T,1)` is not a point",
        "b.txt: game 2: it is cut short",
        "b.txt: game 4: turn 1: it stops here undecided",
        "c.csv: game 1 (game_id 7): turn 2: `k20` is not a point",
        "c.csv: game 3 (game_id 9): it has more cells",
        "d.txt holds no game record",
        "imported: 3. Left out: 11.",
    ];
    assert_says(&said, &causes);
}

#[test]
fn a_stated_result_decides_a_game_that_stops_early() {
    let sgf = "(;RE[W+R];B[jj])(;RE[B+Time];B[jj])(;RE[0];B[jj])(;B[jj];W[resign])";
    let (games, _) =
        import(&[("a.sgf", sgf.into()), ("b.txt", "{[C6][a][b][和棋];B(J,10)}".into())]);
    assert_eq!(column(&games, "result"), ["second", "first", "draw", "first", "draw"]);
    assert_eq!(column(&games, "termination"), ["resigned", "time", "normal", "resigned", "normal"]);
}

#[test]
fn a_player_has_one_name_whatever_its_colour_or_letter_case() {
    let cases = [
        ("[Oak B][Elm W]", ["Oak", "Elm"]),
        ("[elm b ][ OAK w]", ["Elm", "Oak"]),
        ("[先手参赛队 Oak][后手参赛队 Elm]", ["Oak", "Elm"]),
        ("[重庆B][云W]", ["重庆", "云"]),
        ("[Oak B][]", ["Oak", "white"]),
        ("[ B][ W]", ["black", "white"]),
        ("[Team B][Team A]", ["Team B", "Team A"]),
        ("[BOB][team  a]", ["BOB", "Team A"]),
    ];
    let records = cases.map(|(teams, _)| format!("{{[C6]{teams}[先手胜][][];B(J,10)}}"));
    let (games, said) = import_text(&records.concat());
    assert_eq!(column(&games, "first"), cases.map(|(_, names)| names[0]));
    assert_eq!(column(&games, "second"), cases.map(|(_, names)| names[1]));
    assert_says(&said, &["`OAK` is taken to be `Oak`"]);
}

#[test]
fn exported_names_that_look_like_labels_or_records_import_back() {
    let names = [["Plan B", "Plan W"], ["a (;B[jj", "b {[C6"], ["c {;", "d {B("]];
    let rows = names.map(|[black, white]| format!("\"{STONES}\",{black},{white}\n"));
    let sandbox = Sandbox::new();
    sandbox.write("games.csv", format!("moves,black,white\n{}", rows.concat()));
    output(&mut sandbox.plybench(&["import", "games.csv", "--out", "out"]));
    for format in ["sgf", "c6"] {
        output(&mut sandbox.plybench(&["export", "out", "--format", format, "--out", format]));
        let files = [1, 2, 3].map(|id| format!("{format}/game-00000{id}.{format}"));
        output(sandbox.plybench(&["import", "--out", "back", "--fresh"]).args(files));
        let back = sandbox.rows("back/games.csv");
        assert_eq!(column(&back, "first"), names.map(|it| it[0]));
        assert_eq!(column(&back, "second"), names.map(|it| it[1]));
    }
}

#[test]
fn nothing_is_written_or_replaced_when_the_input_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("good.sgf", format!("({SGF})"));
    sandbox.write("deep.sgf", "(;".repeat(100_000) + &")".repeat(100_000));
    for files in [["good.sgf", "absent.sgf"], ["deep.sgf", "deep.sgf"]] {
        assert_says(
            &refusal(sandbox.plybench(&["import", "--out", "out"]).args(files)),
            &[files[1]],
        );
        assert!(!sandbox.path("out").exists());
    }
    output(&mut sandbox.plybench(&["import", "good.sgf", "--out", "out"]));
    assert_says(
        &refusal(&mut sandbox.plybench(&["import", "good.sgf", "--out", "out"])),
        &["--fresh"],
    );
    sandbox.write("records/game-000001.sgf", "mine");
    let mut export = sandbox.plybench(&["export", "out", "--format", "sgf", "--out", "records"]);
    assert_says(&refusal(&mut export), &["holds another game"]);
    assert_eq!(sandbox.read("records/game-000001.sgf"), "mine");
}

#[test]
fn an_exported_sgf_move_has_one_value() {
    let sandbox = sandbox_with("");
    sandbox.write("a.sgf", "(;RE[W+R];B[jj];W[hi][ih])");
    output(&mut sandbox.plybench(&["import", "a.sgf", "--out", "out"]));
    output(&mut sandbox.plybench(&["export", "out", "--format", "sgf", "--out", "records"]));
    assert_says(&sandbox.read("records/game-000001.sgf"), &["\n;B[jj];W[hi];W[ih])"]);
}

#[test]
fn exported_games_import_back_whatever_their_players_are_called() {
    let sandbox = sandbox_with(
        "defaults = { depth = 1 }\nplayer = [{ name = 'a]b\\[{[C6]}(;' }, { name = '=平局 é🙂' }]\n\
         [tournament]\niterations = 2\n",
    );
    output(&mut run(&sandbox, "out", &[]));
    let mut played = sandbox.rows("out/games.csv");
    played.retain(|game| game["game"] == "connect6");
    for format in ["sgf", "c6"] {
        output(&mut sandbox.plybench(&["export", "out", "--format", format, "--out", format]));
        let files = fs::read_dir(sandbox.path(format)).unwrap().map(|file| file.unwrap().path());
        let mut files: Vec<_> = files.collect();
        files.sort();
        output(sandbox.plybench(&["import", "--out", "back", "--fresh"]).args(files));
        let back = sandbox.rows("back/games.csv");
        assert_eq!(back.len(), 4);
        for (game, back) in played.iter().zip(&back) {
            assert_eq!(back["record"], format!("{} {}", game["opening"], game["record"]));
            ["first", "second", "result"].iter().for_each(|&it| assert_eq!(back[it], game[it]));
        }
    }
}

#[test]
fn records_serve_as_openings() {
    let config = "player = [{ name = 'Random' }]\n[tournament]\nself_play = true\n\
                  games = 'connect6'\niterations = 2\nopenings = 'o.sgf'\n";
    let sandbox = sandbox_with(config);
    sandbox.write(
        "o.sgf",
        format!("({SGF})(;SO[littlegolem.net];B[jj];W[ii][kk];B[aa][ss];W[as][sa];B[cc][qq])"),
    );
    for (keys, openings) in [
        ("", ["JJ HIIH KJLJ AAAB", "JJ IIKK AASS ASSA CCQQ"]),
        ("opening_turns = 2", ["JJ HIIH", "JJ IIKK"]),
    ] {
        sandbox.write("c.toml", format!("{config}{keys}"));
        output(&mut run(&sandbox, "out", &["--fresh"]));
        assert_eq!(column(&sandbox.rows("out/games.csv"), "opening"), openings);
    }
    sandbox.write("o.sgf", "(;B[jj];W[jj][kk])");
    assert_says(&refusal(&mut run(&sandbox, "new", &[])), &["o.sgf: game 1: turn 2"]);
    sandbox.write("o.sgf", "JJ # (;B[jj])");
    assert_says(&refusal(&mut run(&sandbox, "new", &[])), &["`opening_turns` does not apply"]);
}

#[test]
#[ignore = "needs the human games beside the repository"]
fn shared_data_every_human_game_replays_to_its_recorded_winner() {
    let file = fs::read_to_string(repository("../shared/data/connect6-games.csv")).unwrap();
    let winners: Vec<_> = (rows(&file).iter())
        .map(|game| if game["winner"] == "black" { "first" } else { "second" })
        .collect();
    // Without the column, each result can only come from the board.
    let (games, _) = import(&[("games.csv", file.replacen("winner", "unread", 1).into())]);
    assert_eq!(games.len(), 6000);
    assert_eq!(column(&games, "result"), winners);
}
