//! Linja's solution. Only the ignored tests need the whole of it; the others stay in endgames,
//! whose small table goes through the same solver and the same cache.

mod cache;
mod grading;
mod values;
mod whole;

use crate::support::Row;

/// Positions with their branches, exact value and optimal branches, from an independent solver.
const ENDGAMES: [(&str, usize, i32, usize); 8] = [
    ("30110106/61000005/r", 37, 5, 9),
    ("02001009/70000113/b", 19, -5, 18),
    ("22010007/60001032/b", 20, 0, 1),
    ("40100007/60011202/b", 53, 5, 5),
    ("00200406/62110011/b", 43, 12, 1),
    ("21010017/70010004/b", 14, -2, 6),
    ("01010226/64110000/r", 27, 0, 1),
    ("21101007/91000020/r", 34, -3, 7),
];

/// Seven on the home row is one more than red starts with.
const UNREACHABLE: &str = "70111110/01111116/r";

fn endgames_file() -> String {
    ENDGAMES.map(|(position, ..)| position).join("\n")
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap_or_else(|_| panic!("no {column} in {row:?}"))
}

/// Asserts that in each game, what the two sides gave away explains the final margin exactly.
fn assert_regrets_add_up(games: &[Row], turns: &[Row]) {
    for game in games {
        let own: Vec<&Row> = turns.iter().filter(|it| it["game_id"] == game["game_id"]).collect();
        let for_first = |turn: &Row| if turn["player"] == game["first"] { 1.0 } else { -1.0 };
        let opening = for_first(own[0]) * number(own[0], "exact_value");
        let given: f64 = own.iter().map(|turn| for_first(turn) * number(turn, "regret")).sum();
        assert_eq!(number(game, "first_score") - number(game, "second_score"), opening - given);
    }
    assert!(turns.iter().all(|turn| number(turn, "regret") >= 0.0));
    assert!(turns.iter().any(|turn| number(turn, "regret") > 0.0));
}
