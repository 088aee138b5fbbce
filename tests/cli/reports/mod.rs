//! `stats` and `report`. Most folders here are written by hand, so that the right figures are known.

mod answers;
mod comparisons;
mod evidence;
mod exports;
mod feedback;
mod figures;
mod ladder;
pub mod made;
mod names;
mod privacy;
mod replay;
mod scaling;
mod stats;
mod sweeps;
mod tournaments;
mod unfinished;

use crate::support::Row;

/// Checks the numbers in these columns, to within a unit of the last decimal that each is given to.
#[track_caller]
fn assert_figures(row: &Row, expected: &[(&str, &str)]) {
    for &(column, expected) in expected {
        let (Ok(found), Ok(number)) = (row[column].parse::<f64>(), expected.parse::<f64>()) else {
            assert_eq!(row[column], expected, "{column} in {row:?}");
            continue;
        };
        let decimals = expected.split_once('.').map_or(6, |(_, decimals)| decimals.len());
        let tolerance = 1.001 * 0.1_f64.powi(decimals as i32);
        assert!((found - number).abs() <= tolerance, "{column} is not {expected} in {row:?}");
    }
}

/// Checks that `text` has `phrase`, wherever its lines were broken.
#[track_caller]
fn assert_says(text: &str, phrase: &str) {
    let flat = text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(flat.contains(phrase), "no `{phrase}` in:\n{:.6000}", text);
}
