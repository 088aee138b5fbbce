//! All that one player may be told of its games. What its opponents wrote is dropped here, before
//! anything is made of the rows.

use std::collections::{BTreeMap, HashMap};

use crate::error::Result;
use crate::named::Named;
use crate::player::Termination;
use crate::report::replay::Samples;
use crate::results::{ErrorOutput, Folder, GameRow};

/// One player's games.
#[derive(Default)]
pub struct Dossier<'a> {
    pub samples: Samples,
    /// The games that the player forfeited or wrote error output in, in the schedule's order.
    pub incidents: BTreeMap<u64, Incident<'a>>,
    /// The player's error output, if it was left out because it did not start.
    pub start_errors: &'a [u8],
}

pub struct Incident<'a> {
    pub opponent: String,
    /// The cause and the reason, if the player forfeited the game.
    pub forfeit: Option<(Termination, String)>,
    pub error_output: &'a [u8],
}

/// The error output of a run, by game and player.
pub struct ErrorIndex<'a>(HashMap<(u64, &'a str), &'a ErrorOutput>);

impl<'a> ErrorIndex<'a> {
    /// If a game was interrupted and played again, only its last output is kept.
    pub fn new(outputs: &'a [ErrorOutput]) -> Self {
        Self(outputs.iter().map(|output| ((output.game_id, &*output.player), output)).collect())
    }

    fn of_start(&self, player: &'a str) -> &'a [u8] {
        self.0.get(&(ErrorOutput::START, player)).map_or(&[], |output| &output.bytes)
    }

    fn of(&self, game: &GameRow, player: &'a str) -> &'a [u8] {
        let output = self.0.get(&(game.game_id, player));
        let output = output.filter(|output| output.termination == game.termination.name());
        output.map_or(&[], |output| &output.bytes)
    }
}

/// The dossier of each of the players with these `names`, from one pass over each file.
pub fn read<'a>(
    folder: &Folder,
    names: &'a [String],
    errors: &ErrorIndex<'a>,
) -> Result<Vec<Dossier<'a>>> {
    let places: HashMap<&str, usize> = names.iter().map(String::as_str).zip(0..).collect();
    let mut dossiers: Vec<Dossier> = names
        .iter()
        .map(|name| Dossier { start_errors: errors.of_start(name), ..Dossier::default() })
        .collect();
    // By `game_id`: the places of the dossiers that hold the game.
    let mut holders: HashMap<u64, Vec<usize>> = HashMap::new();
    for row in folder.games()? {
        let row = row?;
        let mut players = vec![&row.first, &row.second];
        players.dedup();
        for &place in players.into_iter().filter_map(|name| places.get(name.as_str())) {
            dossiers[place].add_game(&row, &names[place], errors.of(&row, &names[place]));
            holders.entry(row.game_id).or_default().push(place);
        }
    }
    for dossier in &mut dossiers {
        dossier.samples.limit_turns();
    }
    for row in folder.turns()? {
        let row = row?;
        for &place in holders.get(&row.game_id).into_iter().flatten() {
            dossiers[place].samples.add_turn(&row);
        }
    }
    Ok(dossiers)
}

impl<'a> Dossier<'a> {
    fn add_game(&mut self, row: &GameRow, player: &str, error_output: &'a [u8]) {
        let players = [&row.first, &row.second];
        let has_lost = row.loser().is_some_and(|side| players[side] == player);
        let reason = String::from(match row.termination {
            Termination::Normal | Termination::Adjudicated => &row.reason,
            // After a colon, it quotes the player who failed on the other's turn.
            Termination::Disputed => row.reason.split(": ").next().unwrap_or_default(),
            // The reason for a forfeit or a resignation quotes the loser's output.
            _ if has_lost => &row.reason,
            _ => "",
        });

        let has_forfeited = has_lost && row.termination.is_forfeit();
        if has_forfeited || !error_output.is_empty() {
            let opponent = players[usize::from(row.first == player)].clone();
            let forfeit = has_forfeited.then(|| (row.termination, reason.clone()));
            self.incidents.insert(row.game_id, Incident { opponent, forfeit, error_output });
        }
        self.samples.add_game(&GameRow { reason, ..row.clone() });
    }
}
