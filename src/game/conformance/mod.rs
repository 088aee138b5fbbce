//! Checks that a game keeps to what [`Game`] asks of it, in a seeded sample of its positions.

mod keys;
mod optional;
mod players;
mod position;
mod sample;

use super::api::Game;
use super::declaration::check_declaration;
use super::rules::Rules;
use super::style::Style;
use sample::Sample;

/// The number of positions in which `G` and its `styles` passed, or else the first rule that is
/// broken, and where. `rules` are those of `G`.
pub fn check<G: Game>(rules: &dyn Rules, styles: &[Style]) -> Result<usize, String> {
    check_declaration::<G>()?;
    let sample = Sample::<G>::collect(rules, styles)?;
    keys::check(&sample)?;
    optional::check_default_params::<G>()?;
    players::check_searches(&sample, rules)?;
    players::check_players(&sample, styles)?;
    Ok(sample.positions.len())
}
