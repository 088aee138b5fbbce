//! The solver has the rules in a form of its own. These tests hold it to the referee's.

use rand::seq::IndexedRandom;

use super::arrangements::{Arrangements, Scope, fit_together};
use super::cache::{Cache, Check};
use super::table::Table;
use crate::games::linja::rows::{self, Counts, Rows};
use crate::games::linja::turns::all_turns;
use crate::random::generator;
use crate::search::Stop;

/// Asserts that the table gives each board its margin if the game is over, and else its best
/// turn's value. Games end, so only the true values can pass everywhere.
fn assert_consistent(table: &Table, boards: impl Iterator<Item = Rows>) {
    let mut passes = 0;
    let mut deadlocks = 0;
    let mut extra_turns = 0;
    for board in boards {
        let expected = if board.is_over() {
            deadlocks += u32::from(board.own & board.contested() != 0);
            board.margin()
        } else {
            let turns = all_turns(board);
            passes += u32::from(turns[0].0 == board.own);
            extra_turns += u32::from(turns.iter().any(|(_, steps)| steps.iter().count() > 2));
            turns.iter().map(|&(own, _)| -table.value(board.after(own)).unwrap()).max().unwrap()
        };
        assert_eq!(table.value(board), Ok(expected), "{board:x?}");
    }
    assert!(passes > 0 && deadlocks > 0 && extra_turns > 0, "the boards miss a rule");
}

/// Random boards of a scope, then those with all pieces in heaps, where sides block each other.
fn sample(scope: Scope, count: usize) -> impl Iterator<Item = Rows> {
    let all = Arrangements::new(scope).levels().concat();
    let is_heaped = |&counts: &Counts| rows::occupied(counts).count_ones() <= 2;
    let heaped: Vec<Counts> = all.iter().copied().filter(is_heaped).collect();
    let heaps: Vec<_> =
        heaped.iter().flat_map(|&own| heaped.iter().map(move |&other| [own, other])).collect();
    let mut generator = generator(&[1]);
    let random =
        std::iter::repeat_with(move || [(); 2].map(|()| *all.choose(&mut generator).unwrap()));
    let fits = |&[own, other]: &[Counts; 2]| fit_together(own, other);
    let pairs = random.filter(fits).take(count).chain(heaps.into_iter().filter(fits));
    pairs.map(|[own, other]| Rows { own, other: other.swap_bytes() })
}

#[test]
fn every_value_of_an_endgame_is_that_of_its_best_turn() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::at(folder.path().into());
    let table = cache.load(Scope::Endgames, Check::Thorough, &Stop::default()).unwrap();
    assert_consistent(&table, sample(Scope::Endgames, 10_000));
}

#[test]
#[ignore = "solves the whole game"]
fn every_value_of_the_whole_solution_is_that_of_its_best_turn() {
    let table = Cache::locate().unwrap().load(Scope::Whole, Check::Thorough, &Stop::default());
    assert_consistent(&table.unwrap(), sample(Scope::Whole, 200_000));
}

#[test]
fn the_whole_game_has_the_known_number_of_positions() {
    let arrangements = Arrangements::new(Scope::Whole);
    assert_eq!(arrangements.levels().concat().len(), 36_380);
    assert_eq!(arrangements.pair_count(), 846_369_406);
}
