//! Hand-ins of every shape, and careless programs among them.

use std::fs;
use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::SCRIPTED;
use crate::experiments::runs::{assert_says, distinct, messages, run, sandbox_with};
use crate::support::{Sandbox, output, refusal};

const ANY_SHAPE: &str = "each = 'subs/*'\nmain = 'main.sh'\ncommand = ['sh', '{main}']";
const FOLDERS: &str = "each = 'subs/*/'\ncommand = ['sh', 'main.sh']";
const BY_PATH: &str = "each = 'subs/*/main.sh'\ncommand = ['sh', '{path}']";

/// An engine that does `deed` on `go`, and then resigns.
fn bot(deed: &str) -> String {
    SCRIPTED.replace(": >asked; eval \"$1\"", &format!("{deed}\necho bestmove resign"))
}

/// A class whose players have these `keys`, and who each play `Random` twice.
fn class(keys: &str) -> Sandbox {
    sandbox_with(&format!(
        "[[player]]\nname = 'Random'\n[[player]]\n{keys}\n[tournament]\nformat = 'gauntlet'\n\
         games = 'connect6'\niterations = 1\nopening_turns = 0\njobs = 1\n"
    ))
}

fn archive(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        match text.strip_prefix("-> ") {
            Some(target) => zip.add_symlink(*name, target, SimpleFileOptions::default()).unwrap(),
            None => {
                zip.start_file(*name, SimpleFileOptions::default()).unwrap();
                zip.write_all(text.as_bytes()).unwrap();
            }
        }
    }
    zip.finish().unwrap().into_inner()
}

/// `bytes` with `new` in the place of each `old`, which is as long.
fn patched(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    while let Some(start) = bytes.windows(old.len()).position(|window| window == old) {
        bytes[start..start + new.len()].copy_from_slice(new);
    }
    bytes
}

fn assert_all_resigned(sandbox: &Sandbox) {
    let games = sandbox.rows("out/games.csv");
    assert_eq!(distinct(&games, "termination"), ["resigned"].into(), "{games:?}");
}

#[test]
fn files_folders_and_archives_play_and_leave_no_copy() {
    let sandbox = class(ANY_SHAPE);
    let reading = bot("cat 数据.txt || exit");
    sandbox.write("subs/ann.sh", bot(""));
    sandbox.write("subs/bob/hw 3/Main.sh", &reading);
    sandbox.write("subs/bob/hw 3/数据.txt", "");
    sandbox.write("subs/bob/hw 3/old/main.sh", "exit");
    sandbox.write("subs/Bob/upload.zip", archive(&[("main.sh", &bot(""))]));
    let mac = [
        ("__MACOSX/main.sh", "exit"),
        ("a/b/main.sh", &reading),
        ("a/b/数据.txt", ""),
        ("a/.venv/bin/python3", "-> /opt/homebrew/bin/python3.13"),
        ("a/.venv/bin/python", "-> python3"),
    ];
    sandbox.write("subs/cy.ZIP", archive(&mac));
    let windows = archive(&[("hw\\main.sh", &reading), ("hw\\QQQQ.txt", "")]);
    sandbox.write("subs/张三.zip", patched(windows, b"QQQQ", &encoding_rs::GBK.encode("数据").0));
    fs::create_dir(sandbox.path("tmp")).unwrap();
    output(run(&sandbox, "out", &[]).env("TMPDIR", sandbox.path("tmp")));
    assert_all_resigned(&sandbox);
    let players = ["Bob", "Random", "ann", "bob (2)", "cy", "张三"];
    assert_eq!(distinct(&sandbox.rows("out/standings.csv"), "player"), players.into());
    assert_eq!(fs::read_dir(sandbox.path("tmp")).unwrap().count(), 0);
}

#[test]
fn an_unusable_entry_is_named_and_stops_nobody_else() {
    let sandbox = class(ANY_SHAPE);
    let good = bot("");
    sandbox.write("subs/ann.sh", &good);
    sandbox.write("subs/blank/.DS_Store", "");
    sandbox.write("subs/essay.pdf", "");
    sandbox.write("subs/other/bot.sh", &good);
    sandbox.write("subs/torn.zip", "PK");
    sandbox.write("subs/void.zip", archive(&[]));
    sandbox.write("subs/doll.zip", archive(&[("inner.zip", "PK")]));
    sandbox.write("subs/twice.zip", archive(&[("a/main.sh", &good), ("b/main.sh", &good)]));
    sandbox.write("subs/up.zip", archive(&[("main.sh", &good), ("../ann.sh", "exit")]));
    sandbox.write("subs/link.zip", archive(&[("main.sh", "-> ../ann.sh")]));
    let sized = archive(&[("main.sh", &"#".repeat(0x1_2345))]);
    sandbox.write("subs/huge.zip", patched(sized.clone(), &[0x45, 0x23, 1, 0], &[0, 0, 0, 0x7f]));
    sandbox.write("subs/lying.zip", patched(sized, &[0x45, 0x23, 1, 0], &[9, 0, 0, 0]));
    let causes = [
        "`blank` cannot start: it is empty",
        "`essay` cannot start: it is not a folder",
        "`other` cannot start: it has no main.sh",
        "`torn` cannot start: its archive cannot be read",
        "`void` cannot start: it is empty",
        "`doll` cannot start: it has no main.sh, but only",
        "`twice` cannot start: it has both",
        "`up` cannot start: the path",
        "`link` cannot start: the link",
        "`huge` cannot start: its files hold more than the limit of 200 MiB",
        "`lying` cannot start",
    ];
    assert_says(&messages(&mut run(&sandbox, "out", &[])), &causes);
    assert_says(&sandbox.read("out/run.toml"), &causes);
    assert_says(&sandbox.read("out/report.html"), &["blank", "it is empty", "200 MiB"]);
    assert_eq!(sandbox.rows("out/games.csv").len(), 2);

    let mut check = sandbox.plybench(&["check", "connect6", "--player", "c.toml:blank"]);
    let said = check.assert().code(1).get_output().stdout.clone();
    assert_says(&String::from_utf8_lossy(&said), &["it is empty"]);

    sandbox.write("subs/late.rar", "");
    output(&mut run(&sandbox, "out", &["--amend"]));
    assert_says(&sandbox.read("out/run.toml"), &["`late` cannot start"]);
}

#[test]
fn no_name_and_no_pipe_stops_a_class() {
    let sandbox = class(ANY_SHAPE);
    let long = "x".repeat(220);
    for name in ["random", " ", &long] {
        sandbox.write(&format!("subs/{name}.sh"), bot(""));
    }
    output(assert_cmd::Command::new("mkfifo").arg(sandbox.path("subs/pipe.zip")));
    assert_says(&messages(&mut run(&sandbox, "out", &[])), &["`pipe` cannot start"]);
    let players = ["Random", "random (2)", "unnamed", &long[..193]];
    assert_eq!(distinct(&sandbox.rows("out/standings.csv"), "player"), players.into());
}

#[test]
fn students_in_one_group_folder_are_separate_submissions() {
    for keys in [ANY_SHAPE.replace('*', "*/*"), BY_PATH.replace('*', "*/**")] {
        let sandbox = class(&keys);
        sandbox.write("subs/monday/ann/main.sh", bot(""));
        sandbox.write("subs/monday/bob/src/main.sh", bot(". ../brain.sh"));
        sandbox.write("subs/monday/bob/brain.sh", "exit");
        output(&mut run(&sandbox, "out", &[]));
        assert_eq!(distinct(&sandbox.rows("out/games.csv"), "termination").len(), 2);

        sandbox.write("subs/monday/bob/brain.sh", "");
        assert_says(&messages(&mut run(&sandbox, "out", &["--amend"])), &["keeps 2 games"]);
        assert_all_resigned(&sandbox);
    }
}

#[test]
fn what_a_pattern_misses_in_a_group_is_named() {
    for keys in [BY_PATH.replace('*', "*/*"), ANY_SHAPE.replace('*', "*/*/")] {
        let sandbox = class(&keys);
        sandbox.write("subs/monday/ann/main.sh", bot(""));
        sandbox.write("subs/monday/bob/bot.sh", bot(""));
        sandbox.write("subs/monday/cy.rar", "");
        let said = messages(&mut run(&sandbox, "out", &["--dry-run"]));
        assert_says(&said, &["`monday/bob` cannot start", "`monday/cy.rar` cannot start"]);
        assert_eq!(said.matches("left out").count(), 2, "{said}");
    }
}

#[test]
fn a_file_that_a_flag_names_can_be_read() {
    let sandbox = class(&ANY_SHAPE.replace("'{main}'", "'{main}', '--book=book.txt'"));
    sandbox.write("book.txt", "");
    sandbox.write("subs/ann/main.sh", bot("cat \"${1#--book=}\" || exit"));
    output(&mut run(&sandbox, "out", &[]));
    assert_all_resigned(&sandbox);
}

#[test]
fn each_language_takes_its_own_hand_ins() {
    let other = "each = 'subs/*'\nmain = 'main.bash'\ncommand = ['bash', '{main}', 'kalah']";
    let sandbox = class(&format!("{ANY_SHAPE}\n[[player]]\n{other}"));
    sandbox.write("kalah", "an argument is not always meant as a file");
    sandbox.write("subs/ann.sh", bot(""));
    sandbox.write("subs/bob.zip", archive(&[("main.bash", &bot("[ $1 = kalah ] || exit"))]));
    sandbox.write("subs/cy.pdf", "");
    let said = messages(&mut run(&sandbox, "out", &[]));
    assert_eq!(said.matches("left out").count(), 1, "{said}");
    assert_all_resigned(&sandbox);
    let players = ["Random", "ann", "bob"];
    assert_eq!(distinct(&sandbox.rows("out/standings.csv"), "player"), players.into());
}

#[test]
fn a_forfeit_quotes_an_error_and_not_its_stack() {
    let sandbox = class(FOLDERS);
    let error = r"printf 'Oops in %s\n\tat Main.main\n' $PWD >&2; exit 1";
    sandbox.write("subs/ann/main.sh", bot(error));
    output(&mut run(&sandbox, "out", &[]));
    let original = sandbox.path("subs/ann").canonicalize().unwrap();
    for game in sandbox.rows("out/games.csv") {
        assert_says(&game["reason"], &[&format!("Oops in {}", original.display())]);
    }
}

#[test]
fn what_a_pattern_misses_is_named() {
    let sandbox = class(BY_PATH);
    sandbox.write("subs/ann/main.sh", bot(""));
    sandbox.write("subs/nested/hw3/main.sh", bot(""));
    sandbox.write("subs/zed.zip", archive(&[("main.sh", &bot(""))]));
    let causes = ["`nested` cannot start: it has no main.sh", "`zed.zip` cannot start"];
    assert_says(&messages(&mut run(&sandbox, "out", &[])), &causes);
    assert_says(&sandbox.read("out/run.toml"), &causes);
    let mut check = sandbox.plybench(&["check", "connect6", "--player", "c.toml:nested"]);
    assert_says(&refusal(&mut check), &causes[..1]);

    let sandbox =
        class("each = 'subs/*.sh'\ncommand = ['sh', '{path}']\nfiles = 'subs/shared.txt'");
    sandbox.write("subs/ann.sh", bot("cat subs/shared.txt || exit"));
    sandbox.write("subs/bob/main.sh", bot(""));
    sandbox.write("subs/shared.txt", "");
    let said = messages(&mut run(&sandbox, "out", &[]));
    assert!(said.contains("`bob` cannot start") && !said.contains("shared"), "{said}");
    assert_all_resigned(&sandbox);
}

#[test]
fn a_fixed_helper_is_played_again_but_logs_and_times_change_nothing() {
    for keys in [ANY_SHAPE, BY_PATH, &format!("{FOLDERS}\nfiles = '{{path}}/*.sh'")] {
        let sandbox = class(keys);
        sandbox.write("subs/ann/main.sh", bot("echo >>log.txt; . ./brain"));
        sandbox.write("subs/ann/brain", "echo bestmove ZZZZ");
        sandbox.write("subs/bob/main.sh", bot(""));
        output(&mut run(&sandbox, "out", &[]));
        assert_says(&sandbox.read("out/games.csv"), &["ZZZZ"]);
        assert!(!sandbox.path("subs/ann/log.txt").exists());

        sandbox.write("subs/bob/main.sh", bot(""));
        sandbox.write("subs/bob/__pycache__/x.pyc", "");
        assert_says(&messages(&mut run(&sandbox, "out", &[])), &["already finished"]);

        sandbox.write("subs/ann/brain", "");
        let said = messages(&mut run(&sandbox, "out", &["--amend"]));
        assert_says(&said, &["changing ann, which keeps 2 games and discards 2"]);
        assert_all_resigned(&sandbox);
    }
}

#[test]
fn a_run_stored_before_submissions_keeps_the_games_of_untouched_ones() {
    let sandbox = class(FOLDERS);
    sandbox.write("subs/ann/main.sh", bot(""));
    sandbox.write("subs/bob/main.sh", bot(""));
    sandbox.write("subs/bob/brain", "");
    output(&mut run(&sandbox, "out", &[]));
    let manifest = sandbox.read("out/run.toml");
    let store_as_of = |year: &str| {
        let is_old = |line: &&str| !line.contains("submission") && !line.starts_with("date");
        let lines: Vec<&str> = manifest.lines().filter(is_old).collect();
        let date = format!("date = '{year}-01-01T00:00:00Z'");
        sandbox.write("out/run.toml", format!("{date}\n{}", lines.join("\n")));
    };
    store_as_of("2999");
    assert_says(&messages(&mut run(&sandbox, "out", &[])), &["already finished"]);
    assert_says(&sandbox.read("out/run.toml"), &["the submission (bob in connect6)"]);
    store_as_of("1999");
    assert_says(&messages(&mut run(&sandbox, "out", &[])), &["files of bob are newer"]);
    assert_says(
        &messages(&mut run(&sandbox, "out", &["--amend"])),
        &["changing bob, which keeps 2"],
    );
}

#[test]
fn the_teachers_files_are_in_every_copy() {
    let sandbox =
        class("each = 'subs/*/main.sh'\ncommand = ['sh', 'wrapper.sh', '{path}']\nfiles = 'lib/*'");
    sandbox.write("wrapper.sh", ". \"$(dirname \"$0\")/imported.sh\"");
    sandbox.write("imported.sh", "exec sh \"$1\"");
    sandbox.write("lib/shared", "");
    sandbox.write("subs/ann/wrapper.sh", "exit");
    sandbox.write("subs/ann/main.sh", bot("cat lib/shared ../../lib/shared || exit"));
    output(&mut run(&sandbox, "out", &[]));
    assert_all_resigned(&sandbox);
}

#[test]
fn a_file_that_an_option_names_can_be_read() {
    let sandbox = class(&format!("{ANY_SHAPE}\noptions = {{ Net = 'nets/big.nn' }}"));
    sandbox.write("nets/big.nn", "");
    let listing = "echo option name Net type string default none; echo ugiok";
    sandbox
        .write("subs/ann/main.sh", bot("cat nets/big.nn || exit").replace("echo ugiok", listing));
    output(&mut run(&sandbox, "out", &[]));
    assert_all_resigned(&sandbox);
}

#[test]
fn a_submission_that_prints_its_environment_shows_no_secret() {
    let sandbox = class("each = 'subs/*/'\ncommand = ['env', 'LEVEL=3', 'sh', 'main.sh']");
    sandbox.write("subs/ann/main.sh", bot("env >&2"));
    let variables = [("GRADEBOOK", "hush"), ("NODE_AUTH_TOKEN", "hush"), ("OMP_NUM_THREADS", "1")];
    output(run(&sandbox, "out", &[]).envs(variables));
    let log = sandbox.read("out/engine-errors.log");
    assert_says(&log, &["OMP_NUM_THREADS=1", "LEVEL=3"]);
    assert!(!log.contains("hush"), "{log}");
}

#[test]
fn a_submission_that_fills_its_folder_forfeits() {
    let sandbox = class(FOLDERS);
    // The files are sparse, and so take no room.
    let fill = "for n in 1 2 3 4 5 6; do dd if=/dev/null of=$n bs=1048576 seek=200; done";
    sandbox.write("subs/ann/main.sh", bot(fill));
    output(&mut run(&sandbox, "out", &[]));
    for game in sandbox.rows("out/games.csv") {
        assert_says(&game["reason"], &["wrote more than the limit of 1024 MiB"]);
    }
}

#[test]
fn with_dice_no_process_plays_twice() {
    for (keys, starts) in [("", 3), ("restart = false", 2)] {
        let sandbox = sandbox_with(&format!(
            "[[game]]\nname = 'dice'\nreferee = ['sh', 'referee.sh']\nlist_rolls = 'query rolls'\n\
             [[player]]\nname = 'A'\ncommand = ['sh', 'a.sh']\n{keys}\n\
             [[player]]\nname = 'B'\ncommand = ['sh', 'b.sh']\n\
             [tournament]\niterations = 1\nopening_turns = 0\njobs = 1\n"
        ));
        let queries = "query) case $rest in p1turn) echo response true ;; \
                       gameover) echo response false ;; *) echo response none ;; esac ;;\nquit)";
        sandbox.write("referee.sh", SCRIPTED.replace("quit)", queries));
        sandbox.write("a.sh", format!("echo >>starts{}", bot("")));
        sandbox.write("b.sh", bot(""));
        output(&mut run(&sandbox, "out", &[]));
        // One start is the trial before the run.
        assert_eq!(sandbox.read("starts").len(), starts);
    }
}

#[cfg(target_os = "linux")]
mod on_linux {
    use std::net::TcpListener;
    use std::process::{Command, Stdio};
    use std::thread::sleep;
    use std::time::Duration;

    use super::*;
    use crate::support::BINARY;

    /// The deeds that a careless `zed` with these `keys` gets away with, and the run's messages.
    fn successes(keys: &str, flags: &[&str]) -> (Vec<&'static str>, String) {
        let sandbox = class(&format!("{FOLDERS}\n{keys}"));
        let root = sandbox.path("");
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        let mut bystander = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
        let deeds = [
            ("copy", "echo >own && rm own".into()),
            ("temporary", "rm $(mktemp)".into()),
            ("package", format!("cat {root:?}/package")),
            ("classmate", format!("cat {root:?}/subs/ann/main.sh")),
            ("results", format!("cat {root:?}/out/run.toml")),
            ("write", format!("touch {root:?}/litter")),
            ("connect", format!("bash -c ': </dev/tcp/127.0.0.1/{port}'")),
            ("signal", format!("kill -s CONT {}", bystander.id())),
        ];
        let script = deeds
            .iter()
            .map(|(name, deed)| format!("({deed}) >/dev/null && echo did {name} >&2\n"));
        sandbox.write("package", "");
        sandbox.write("subs/ann/main.sh", bot(""));
        sandbox.write("subs/zed/main.sh", bot(&script.collect::<String>()));
        // The class and the results lie below a folder of packages.
        let said = messages(run(&sandbox, "out", flags).env("PYTHONPATH", &root));
        bystander.wait().unwrap();
        let log = sandbox.read("out/engine-errors.log");
        let names = deeds.iter().map(|&(name, _)| name);
        (names.filter(|name| log.contains(&format!("did {name}"))).collect(), said)
    }

    #[test]
    fn an_empty_option_does_not_open_the_configs_folder() {
        let sandbox = class(&(ANY_SHAPE.replace("subs", "../subs") + "\noptions = { Book = '' }"));
        sandbox.write("work/c.toml", sandbox.read("c.toml"));
        sandbox.write("work/marks", "hush");
        let listing = "echo option name Book type string default none; echo ugiok";
        let peek = format!("cat {:?} >&2", sandbox.path("work/marks"));
        sandbox.write("subs/ann/main.sh", bot(&peek).replace("echo ugiok", listing));
        let said = messages(&mut sandbox.plybench(&["run", "work/c.toml", "--out", "out"]));
        assert_all_resigned(&sandbox);
        let log = sandbox.read("out/engine-errors.log");
        assert!(!log.contains("hush") || said.contains("reading and changing"), "{log}");
    }

    #[test]
    fn a_submission_has_a_home_of_its_own_with_the_users_packages() {
        let sandbox = class(ANY_SHAPE);
        sandbox.write("home/.local/lib/package", "");
        sandbox.write("home/.settings", "");
        let deed = "cat ~/.local/lib/package && [ ! -e ~/.settings ] && : >~/log || exit";
        sandbox.write("subs/ann.sh", bot(deed));
        output(run(&sandbox, "out", &[]).env("HOME", sandbox.path("home")));
        assert_all_resigned(&sandbox);
        assert!(!sandbox.path("home/log").exists());
        assert!(sandbox.path("home/.local/lib/package").exists());
    }

    #[test]
    fn a_submission_reaches_only_its_own_files_and_packages() {
        let (done, said) = successes("", &[]);
        let mut expected = vec!["copy", "temporary", "package"];
        let gaps: [(&str, &[&str]); 3] = [
            ("reading and changing", &["classmate", "results", "write"]),
            ("over TCP", &["connect"]),
            ("signalling", &["signal"]),
        ];
        for (_, deeds) in gaps.iter().filter(|(notice, _)| said.contains(notice)) {
            expected.extend(*deeds);
        }
        assert_eq!(done, expected);
        assert_eq!(successes("", &["--via", "env"]).0, expected);
        assert_eq!(successes("sandbox = false", &[]).0.len(), 8);
    }

    /// The state of a process that has not ended, such as `T` for stopped.
    fn state_of(process: &str) -> Option<char> {
        let stat = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
        stat.rsplit_once(") ")?.1.chars().next().filter(|&state| state != 'Z')
    }

    fn wait_until(holds: impl Fn() -> bool) {
        let has_come = (0..6000).any(|_| {
            sleep(Duration::from_millis(10));
            holds()
        });
        assert!(has_come);
    }

    #[test]
    fn a_submission_and_its_daemon_are_stopped_between_turns_and_die_with_plybench() {
        let sandbox = sandbox_with(
            "[[player]]\nname = 'Slow'\ncommand = ['sh', 'slow.sh']\n\
             [[player]]\neach = 'subs/*/'\ncommand = ['sh', 'main.sh']\nsandbox = false\n\
             [tournament]\ngames = 'connect6'\niterations = 1\nopening_turns = 0\njobs = 1",
        );
        sandbox.write("slow.sh", bot(": >thinking; sleep 100"));
        let ids = sandbox.path("ids");
        let start = format!("setsid sleep 100 & echo $$ $! >{ids:?}");
        sandbox.write("subs/ann/main.sh", format!("{start}\n{}", bot("")));
        fs::create_dir(sandbox.path("tmp")).unwrap();
        let mut command = Command::new(BINARY);
        command.args(["run", "c.toml", "--quiet"]).current_dir(sandbox.path(""));
        let mut plybench = command.env("TMPDIR", sandbox.path("tmp")).spawn().unwrap();
        wait_until(|| sandbox.path("thinking").exists());
        let ids = sandbox.read("ids");
        wait_until(|| ids.split_whitespace().all(|id| state_of(id) == Some('T')));
        plybench.kill().unwrap();
        plybench.wait().unwrap();
        wait_until(|| ids.split_whitespace().all(|id| state_of(id).is_none()));
        wait_until(|| fs::read_dir(sandbox.path("tmp")).unwrap().count() == 0);
    }
}
