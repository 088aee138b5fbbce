//! Reads the stages of a run from the copies that `--amend` has kept, and puts them on one Elo scale.
//!
//! A rating is measured from the field, so it moves when others come, go or improve. Each stage is
//! therefore shifted until the players who did not change keep their mean rating into the next.

use super::stages::{Ladder, Ladders, Place, Stage, Status};
use crate::game::GameId;
use crate::report::shared_players::SharedPlayer;
use crate::report::summary::Summary;
use crate::report::tournament::{Standing, TournamentSummary};
use crate::results::{Backup, Folder};
use crate::stats::Estimate;

/// The ladders of the `current` run. No more than two of its earlier stages are in memory at once.
pub fn read(current: &Summary) -> Ladders {
    // A sequential test stops at an extreme score, so two tests of equals can show a clear gain.
    if !current.manifest.is_amended() || current.is_sequential_test() {
        return Ladders::default();
    }
    let games = current.tournaments.iter().map(|tournament| tournament.game);
    let mut by_game: Vec<_> = games.map(|game| Ladder { game, stages: Vec::new() }).collect();
    let mut unreadable = Vec::new();
    let mut previous: Option<Summary> = None;
    for path in Backup::kept_in(&current.folder.path) {
        match Folder::open(&path).and_then(|folder| Summary::read(folder, &current.settings)) {
            // `--fresh` leaves the copies of the run that it replaces.
            Ok(earlier) if !earlier.manifest.is_earlier_stage_of(&current.manifest) => {}
            Ok(earlier) => {
                add_stage(&mut by_game, previous.as_ref(), &earlier);
                previous = Some(earlier);
            }
            Err(_) => unreadable.extend(path.file_name().map(|name| name.display().to_string())),
        }
    }
    add_stage(&mut by_game, previous.as_ref(), current);
    by_game.retain(|ladder| ladder.stages.len() > 1);
    for ladder in &mut by_game {
        put_on_last_scale(&mut ladder.stages);
    }
    Ladders { by_game, unreadable }
}

fn add_stage(ladders: &mut [Ladder], previous: Option<&Summary>, run: &Summary) {
    for Ladder { game, stages } in ladders {
        let mut stage = stage_of(run, *game, stages.len() + 1);
        if let Some((last, previous)) = stages.last_mut().zip(previous) {
            last.step = link(&mut stage, &SharedPlayer::all([previous, run], *game));
        }
        stages.push(stage);
    }
}

/// The stage of `run`, in which every player is new.
fn stage_of(run: &Summary, game: GameId, number: usize) -> Stage {
    let tournament = run.tournament(game).filter(|tournament| tournament.has_standings());
    let standings = tournament.map_or(&[][..], |tournament| &tournament.standings);
    let has_scale = tournament.is_some_and(TournamentSummary::has_common_scale);
    let name = |standing: &Standing| run.players.name(standing.id).to_owned();
    let place = |standing: &Standing| Place {
        name: run.privacy.text(&name(standing)),
        rank: standing.rank,
        rating: if has_scale { standing.rating } else { Estimate::default() },
        status: Status::New,
        gain: Estimate::default(),
    };
    let manifest = &run.manifest;
    let began = if manifest.is_amended() { &manifest.amended } else { &manifest.date };
    Stage {
        number,
        date: began.as_ref().and_then(|time| time.split('T').next()).map(String::from),
        is_finished: manifest.finished,
        games: tournament.map_or(0, |tournament| tournament.games),
        places: standings.iter().map(place).collect(),
        by_name: standings.iter().map(name).zip(0..).collect(),
        step: None,
        shift: None,
    }
}

/// Marks which of the players that `stage` has `shared` with the one before have changed, and by how
/// much. Returns what turns the earlier ratings into its own, if a rated player is unchanged.
fn link(stage: &mut Stage, shared: &[SharedPlayer]) -> Option<f64> {
    let unaltered = shared.iter().filter(|player| !player.is_altered);
    let steady: Vec<_> = unaltered.filter(|player| player.change().value.is_some()).collect();
    for player in shared {
        let Some(&index) = stage.by_name.get(player.name) else { continue };
        let place = &mut stage.places[index];
        if player.is_altered {
            place.status = Status::Changed;
            place.gain = player.gain_against(&steady);
        } else {
            place.status = Status::Unchanged;
        }
    }
    let total: f64 = steady.iter().filter_map(|player| player.change().value).sum();
    (!steady.is_empty()).then(|| total / steady.len() as f64)
}

fn put_on_last_scale(stages: &mut [Stage]) {
    let Some((last, earlier)) = stages.split_last_mut() else { return };
    let mut shift = Some(0.0);
    last.shift = shift;
    for stage in earlier.iter_mut().rev() {
        shift = shift.zip(stage.step).map(|(shift, step)| shift + step);
        stage.shift = shift;
    }
}
