//! Parameters, repetition, noisy turns, mirror images and chance.

use std::collections::{HashMap, HashSet};

use plybench::{App, Game, Outcome, Param, Params, Side};

use crate::connect_four::ConnectFour;
use crate::einstein::Einstein;
use crate::faulty::has_fault;
use crate::playing::exact_searches;
use crate::support::{Row, Sandbox, output, refusal, rows};
use crate::{assert_has, failure, own};

crate::tests!(
    a_variant_has_its_own_board_and_never_mixes_with_another,
    bad_parameters_are_refused_with_their_cause,
    the_library_reads_each_variant_with_its_own_parameters,
    mirror_images_are_one_opening,
    a_game_with_no_images_gets_longer_openings,
    every_search_follows_rolls_repetitions_and_noisy_turns,
    a_third_repetition_is_a_draw,
    a_pair_shares_its_dice_and_the_record_has_them,
    a_roll_is_analysed_served_and_played,
    a_referee_engine_lists_the_rolls,
    broken_optional_rules_are_named,
);

/// Each side walks round a ring of seven squares, by one or two forward or one back. Landing on the
/// other side scores a point and sends it three squares on, and the third point wins.
///
/// With `DICE`, each step is followed by a roll of unequal outcomes that may move the side on.
#[derive(Clone, Copy, PartialEq)]
pub struct Ring<const DICE: bool> {
    squares: [u8; 2],
    hits: [u8; 2],
    side: Side,
    is_roll: bool,
}

impl<const DICE: bool> Game for Ring<DICE> {
    const NAME: &'static str = if DICE { "dice-ring" } else { "ring" };
    const HAS_CHANCE: bool = DICE;
    const REPETITION_LIMIT: Option<u8> = Some(if DICE { 2 } else { 3 });
    const QUIESCENCE_DEPTH: u8 = 2;
    /// The file holds the second side's first square.
    const PARAMS: &'static [Param] = &[Param::file("square")];

    /// The squares to go forward.
    type Turn = u8;

    fn start() -> Self {
        Self { squares: [0, 3], hits: [0; 2], side: Side::First, is_roll: false }
    }

    fn start_with(params: &Params) -> Result<Self, String> {
        let Some(file) = params.file("square") else { return Ok(Self::start()) };
        let square = std::fs::read_to_string(file).unwrap().parse().unwrap();
        Ok(Self { squares: [0, square], ..Self::start() })
    }

    fn to_move(&self) -> Side {
        self.side
    }

    fn turns(&self) -> impl IntoIterator<Item = u8> {
        if self.is_roll { [0, 1, 3] } else { [1, 2, 6] }
    }

    fn play(&mut self, step: u8) {
        let own = self.side.index();
        self.squares[own] = (self.squares[own] + step) % 7;
        if self.squares[0] == self.squares[1] {
            self.hits[own] += 1;
            self.squares[1 - own] = (self.squares[own] + 3) % 7;
        }
        self.is_roll = DICE && (!self.is_roll || step == 0 && has_fault("endless rolls"));
        if !self.is_roll {
            self.side = self.side.other();
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        self.hits.contains(&3).then(|| Outcome::by_points(self.hits.map(i32::from)))
    }

    fn evaluate(&self, _weights: &[i32]) -> i32 {
        let worth = |side: Side| {
            100 * i32::from(self.hits[side.index()]) + 7 * i32::from(self.squares[side.index()])
        };
        worth(self.side) - worth(self.side.other()) + 3
    }

    fn turn_text(&self, step: u8) -> String {
        format!("{}{step}", if self.is_roll { "r" } else { "s" })
    }

    fn key(&self) -> Option<u64> {
        let [first, second] = self.squares;
        let bytes = [first, second, self.hits[0], self.hits[1], self.is_roll.into(), 0, 0, 0];
        Some(u64::from_le_bytes(bytes))
    }

    fn is_noisy(&self, step: u8) -> bool {
        (self.squares[self.side.index()] + step) % 7 == self.squares[self.side.other().index()]
    }

    fn is_irreversible(&self, step: u8) -> bool {
        self.is_noisy(step) || has_fault("irreversible")
    }

    fn is_roll(&self) -> bool {
        self.is_roll
    }

    fn roll_weight(&self, step: u8) -> u16 {
        match step {
            0 if has_fault("no weight") => 0,
            0 if has_fault("other weight") => 4,
            _ => 5 - u16::from(step),
        }
    }

    fn mirror_images(&self) -> impl IntoIterator<Item = Self> {
        let turned = Self { squares: self.squares.map(|square| (square + 1) % 7), ..*self };
        has_fault("one image").then_some(turned)
    }
}

/// The positions of a game of `G`, from its start.
struct Line<G>(Vec<G>);

impl<G: Game> Line<G> {
    fn of(text: &str) -> Self {
        let mut line = Self(vec![G::start()]);
        for word in text.split_whitespace().filter(|&word| word != "start") {
            line.push(line.last().parse_turn(word).unwrap());
        }
        line
    }

    fn last(&self) -> G {
        self.0.last().unwrap().clone()
    }

    fn push(&mut self, turn: G::Turn) {
        let mut next = self.last();
        next.play(turn);
        self.0.push(next);
    }

    fn outcome(&self) -> Option<Outcome> {
        let last = self.last();
        let is_same = |other: &&G| (other.key(), other.to_move()) == (last.key(), last.to_move());
        let is_repeated = G::REPETITION_LIMIT == Some(self.0.iter().filter(is_same).count() as u8);
        last.outcome().or(is_repeated.then_some(Outcome::Draw))
    }

    /// Plain expectiminimax, as the manual describes it. Below zero, `depth` counts noisy turns.
    fn value(&mut self, depth: i32) -> i32 {
        let last = self.last();
        let win = if G::HAS_CHANCE { 25_001 } else { 30_001 } - self.0.len() as i32;
        match self.outcome() {
            Some(Outcome::Win(side)) => return if side == last.to_move() { win } else { -win },
            Some(Outcome::Draw) => return 0,
            None => {}
        }
        let weights: Vec<i32> = G::WEIGHTS.iter().map(|&(_, weight)| weight).collect();
        let turns: Vec<G::Turn> = last.turns().into_iter().collect();
        if depth <= 0 {
            let goes_on = !last.is_roll() && -depth < G::QUIESCENCE_DEPTH.into();
            let noisy = turns.into_iter().filter(|&turn| goes_on && last.is_noisy(turn));
            return noisy
                .map(|turn| self.value_after(turn, depth - 1))
                .fold(last.evaluate(&weights), i32::max);
        } else if !last.is_roll() {
            return turns.into_iter().map(|turn| self.value_after(turn, depth - 1)).max().unwrap();
        }
        let weight = |turn| i32::from(last.roll_weight(turn));
        let sum: i32 = turns.iter().map(|&turn| weight(turn) * self.value_after(turn, depth)).sum();
        sum / turns.into_iter().map(weight).sum::<i32>()
    }

    fn value_after(&mut self, turn: G::Turn, depth: i32) -> i32 {
        let side = self.last().to_move();
        self.push(turn);
        let value = self.value(depth);
        if self.0.pop().unwrap().to_move() == side { value } else { -value }
    }
}

/// A sandbox whose `c.toml` has `text` and two players.
fn with_config(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    write_config(&sandbox, text);
    sandbox
}

fn write_config(sandbox: &Sandbox, text: &str) {
    let players = "player = [{ name = 'Deep', depth = 2 }, { name = 'Random' }]";
    sandbox.write("c.toml", format!("{players}\n{text}"));
}

/// Runs `c.toml` into the folder `out`, and returns its games.
fn run(sandbox: &Sandbox) -> Vec<Row> {
    output(&mut own(sandbox, "run c.toml --quiet --out out"));
    sandbox.rows("out/games.csv")
}

fn a_variant_has_its_own_board_and_never_mixes_with_another() {
    let config = |columns| {
        format!(
            "tournament.iterations = 4\n\
             [[game]]\nname = 'wide'\nrules = 'connect4'\nparams = {{ columns = {columns} }}"
        )
    };
    let sandbox = with_config(&config(8));
    let games = run(&sandbox);
    assert!(games.iter().all(|row| row["game"] == "wide" && row["termination"] == "normal"));
    assert!(games.iter().any(|row| row["record"].contains('8')));
    assert_has(&output(&mut own(&sandbox, "show out 1")), "1 2 3 4 5 6 7 8\n");
    output(&mut sandbox.plybench(&["report", "out"]));
    let all = output(&mut own(&sandbox, "analyse wide --all --csv --player c.toml:Deep"));
    assert_eq!(rows(&all).len(), 8);
    assert_eq!(output(&mut own(&sandbox, "perft connect4,columns=5,rows=4 --depth 5")), "3120\n");

    write_config(&sandbox, &config(6));
    assert_has(&refusal(&mut own(&sandbox, "run c.toml --out out")), "columns");
    assert_eq!(sandbox.rows("out/games.csv"), games);
}

fn bad_parameters_are_refused_with_their_cause() {
    for (keys, cause) in [
        ("name = 'v', rules = 'connect4', params.columns = 99", "from 4 to 8, not `99`"),
        ("name = 'v', rules = 'connect4', params.colums = 5", "did you mean `columns`"),
        ("name = 'v', rules = 'conect4'", "did you mean `connect4`"),
        ("name = 'v', rules = 'linja', params.rows = 5", "linja has no parameters"),
        ("name = 'v', params.rows = 5", "only to a game with `rules`"),
        ("name = 'v', rules = 'connect4', referee = 'x'", "`referee` does not apply"),
        ("name = 'connect4', rules = 'connect4'", "already another game `connect4`"),
    ] {
        let sandbox = with_config(&format!("game = [{{ {keys} }}]\n[tournament]"));
        assert_has(&refusal(&mut own(&sandbox, "run c.toml")), cause);
    }
}

fn the_library_reads_each_variant_with_its_own_parameters() {
    let sandbox = Sandbox::new();
    let play = |game: &str, folder: &str| {
        let config = format!(
            "game = [{{ {game} }}]\nplayer = [{{ name = 'Random' }}]\n\
             tournament = {{ self_play = true, iterations = 1, opening_turns = 0 }}"
        );
        sandbox.write("c.toml", config);
        output(&mut own(&sandbox, &format!("run c.toml --quiet --out {folder}")));
        sandbox.path(folder)
    };
    let app = App::new().game::<ConnectFour>().game::<Ring<false>>();
    for columns in [6, 8] {
        let game = format!("name = 'other', rules = 'connect4', params.columns = {columns}");
        let folder = play(&game, &columns.to_string());
        let first = app.read_games::<ConnectFour>(folder).unwrap().next().unwrap().unwrap();
        assert_eq!(first.turns[0].0.turns().into_iter().count(), columns);
    }

    sandbox.write("square.txt", "5");
    let file = sandbox.path("square.txt");
    let game = format!("name = 'far', rules = 'ring', params.square = '{}'", file.display());
    let folder = play(&game, "far");
    let first = app.read_games::<Ring<false>>(&folder).unwrap().next().unwrap().unwrap();
    assert_eq!(first.turns[0].0.squares, [0, 5]);
    sandbox.write("square.txt", "4");
    let refusal = app.read_games::<Ring<false>>(&folder).err().unwrap();
    assert_has(&refusal.to_string(), "square.txt or the rules have changed");
}

fn mirror_images_are_one_opening() {
    let sandbox =
        with_config("tournament = { games = ['connect4'], iterations = 7, opening_turns = 1 }");
    let column = |row: &Row| row["opening"].parse::<i32>().unwrap();
    let columns: HashSet<i32> = run(&sandbox).iter().map(column).collect();
    let from_centre: HashSet<i32> = columns.iter().map(|column| (column - 4).abs()).collect();
    assert_eq!((columns.len(), from_centre.len()), (4, 4));
}

fn a_game_with_no_images_gets_longer_openings() {
    let sandbox = with_config("tournament.games = ['connect4', 'ring']");
    let plan: toml::Table = output(&mut own(&sandbox, "run c.toml --dry-run")).parse().unwrap();
    let turns = |game| plan["tournament"]["opening_turns"][game].as_integer().unwrap();
    assert_eq!(turns("connect4"), 4);
    assert!(turns("ring") > 6, "{}", turns("ring"));
}

fn every_search_follows_rolls_repetitions_and_noisy_turns() {
    fn check<G: Game>(depth: i32, positions: &[&str]) {
        let sandbox = Sandbox::new();
        sandbox.write("p.txt", positions.join("\n"));
        let value = |position: &&str| Line::<G>::of(position).value(depth).to_string();
        let expected: Vec<String> = positions.iter().map(value).collect();
        let mut all_turns = HashSet::new();
        for search in exact_searches().chain(["threads=4,simulate=true".into()]) {
            let game = G::NAME;
            let line =
                format!("analyse {game} --csv --positions p.txt --player {search},depth={depth}");
            let rows = rows(&output(&mut own(&sandbox, &line)));
            let column = |name| rows.iter().map(|row| row[name].clone()).collect::<Vec<_>>();
            assert_eq!(column("value"), expected, "{game} {search}");
            all_turns.insert(column("turn"));
        }
        assert_eq!(all_turns.len(), 1);
    }
    check::<Ring<false>>(8, &["start", "s1 s1 s6 s6", "s1 s1 s6 s6 s1 s1 s6", "s1 s6 s1 s6 s2"]);
    check::<Ring<true>>(4, &["start", "s1 r0 s1 r0", "s2 r1 s6 r1 s2 r3 s1 r0"]);
    check::<Einstein>(3, &["d1", "d2 b4c3 d2 d2c3 d6", "d2 b4c3 d1 e1d2 d2 c3d2 d5"]);
}

fn a_third_repetition_is_a_draw() {
    let sandbox = with_config(
        "tournament = { games = ['ring'], iterations = 8, openings = 'p.txt', self_play = true }",
    );
    sandbox.write("p.txt", "s1 s1 s6 s6 s1 s1 s6\nstart\ns2 s2");
    let mut draws = 0;
    for row in run(&sandbox) {
        let mut line = Line::<Ring<false>>::of(&row["opening"]);
        for word in row["record"].split(' ') {
            assert_eq!(line.outcome(), None);
            line.push(line.last().parse_turn(word).unwrap());
        }
        assert_eq!(line.outcome().unwrap() == Outcome::Draw, row["result"] == "draw");
        assert_eq!(row["termination"], "normal");
        draws += usize::from(row["result"] == "draw");
    }
    assert!(draws > 0);
    assert_has(&output(&mut own(&sandbox, "check-game ring")), "ring passes");
}

fn a_pair_shares_its_dice_and_the_record_has_them() {
    let config = |iterations| {
        format!(
            "tournament = {{ games = ['einstein', 'dice-ring'], iterations = {iterations}, \
             opening_turns = 0 }}\n\
             scaling = {{ games = ['einstein'], player = 'Deep', depth = 2, threads = [1, 2], \
             repeats = 1, positions = 2 }}"
        )
    };
    let sandbox = with_config(&config(2));
    run(&sandbox);
    write_config(&sandbox, &config(4));
    let error = refusal(own(&sandbox, "run c.toml --out out").env("FAULT", "other weight"));
    assert_has(&error, "`the code of dice-ring` has changed");
    let resumed = run(&sandbox);
    let records = |games: &[Row]| games.iter().map(|row| row["record"].clone()).collect::<Vec<_>>();
    assert_eq!(records(&resumed), records(&run(&with_config(&config(4)))));

    let turns = sandbox.rows("out/turns.csv");
    let mut dice: HashMap<&str, Vec<Vec<&str>>> = HashMap::new();
    for row in resumed.iter().filter(|row| row["game"] == "einstein") {
        let words: Vec<&str> = row["record"].split(' ').collect();
        assert!(Line::<Einstein>::of(&row["record"]).outcome().is_some());
        let own_turns: Vec<_> =
            turns.iter().filter(|turn| turn["game_id"] == row["game_id"]).collect();
        assert_eq!([own_turns.len(), row["turns"].parse().unwrap()], [words.len() / 2; 2]);
        for turn in own_turns {
            assert_eq!(words[turn["number"].parse::<usize>().unwrap() - 1], turn["turn"]);
        }
        // No game is over in fewer than five turns.
        let first_rolls = words.into_iter().step_by(2).take(5).collect();
        dice.entry(&row["iteration"]).or_default().push(first_rolls);
    }
    assert!(dice.values().all(|pair| pair.len() == 2 && pair[0] == pair[1]));
    assert_eq!(dice.values().collect::<HashSet<_>>().len(), 4);

    let id = &resumed.iter().find(|row| row["game"] == "einstein").unwrap()["game_id"];
    let shown = output(&mut own(&sandbox, &format!("show out {id} --turn 0")));
    assert_has(&shown, "5  x1 x5 x3  .  .\n");
    assert_has(&shown, "1  (roll)");
    // The plain program lacks the rules, and knows a roll by its having no row.
    assert_has(&output(&mut sandbox.plybench(&["show", "out", id])), "3  (roll)");
}

fn a_roll_is_analysed_served_and_played() {
    let sandbox = Sandbox::new();
    let analyses = rows(&output(&mut own(&sandbox, "analyse einstein --csv --player depth=2")));
    let positions: Vec<&str> = analyses.iter().map(|row| row["position"].as_str()).collect();
    assert_eq!(positions, ["d1", "d2", "d3", "d4", "d5", "d6"]);
    assert_eq!(output(&mut own(&sandbox, "perft einstein --depth 2")), "18\n");

    let input = "query rolls\nposition startpos moves s1\nquery rolls\ngo depth 1\n";
    let text = output(own(&sandbox, "engine dice-ring").write_stdin(input));
    assert_has(&text, "response none\nresponse r0 5 r1 4 r3 2\n");
    assert_has(&text, "bestmove none");

    let input = format!("hint\ns1\nundo\n{}", "s2\n".repeat(100));
    let text = output(own(&sandbox, "play dice-ring --seed 1 --out out").write_stdin(input));
    assert_has(&text, "rolled");
    let game = &sandbox.rows("out/games.csv")[0];
    assert!(Line::<Ring<true>>::of(&game["record"]).outcome().is_some());
    assert_eq!(game["turns"], game["record"].matches('s').count().to_string());
}

fn a_referee_engine_lists_the_rolls() {
    let sandbox = Sandbox::new();
    let program = std::env::current_exe().unwrap();
    let command = format!("['{}', 'engine', 'einstein']", program.display());
    sandbox.write(
        "c.toml",
        format!(
            "game = [{{ name = 'dice', referee = {command}, list_rolls = 'query rolls' }}]\n\
             player = [{{ name = 'A', command = {command}, depth = 1 }}, \
             {{ name = 'B', command = {command}, depth = 2 }}]\ntournament.iterations = 2"
        ),
    );
    let games = run(&sandbox);
    for row in &games {
        assert!(Line::<Einstein>::of(&row["record"]).outcome().is_some());
        assert_eq!(row["turns"], (row["record"].split(' ').count() / 2).to_string());
    }
    let dice = |row: &Row| row["record"].split(' ').step_by(2).take(5).collect::<String>();
    assert_eq!(dice(&games[0]), dice(&games[1]));
    assert_ne!(dice(&games[0]), dice(&games[2]));
    assert_has(&output(&mut own(&sandbox, "show out 1")), "3  (roll)");

    // A loaded machine may fail the timed checks, so the exit status says nothing.
    let checks = own(&sandbox, "check dice --player c.toml:A").output().unwrap().stdout;
    assert_has(&String::from_utf8(checks).unwrap(), "ok    plays from a position that is set up");
}

fn broken_optional_rules_are_named() {
    let sandbox = Sandbox::new();
    for game in ["dice-ring", "einstein"] {
        assert_has(&output(&mut own(&sandbox, &format!("check-game {game}"))), "passes");
    }
    for (fault, rule) in [
        ("no weight", "`roll_weight` gives 0 for `r0`"),
        ("endless rolls", "more than 16 rolls"),
        ("irreversible", "comes again after a turn that `is_irreversible`"),
        ("one image", "must give every image"),
    ] {
        assert_has(&failure(own(&sandbox, "check-game dice-ring").env("FAULT", fault)), rule);
    }
}
