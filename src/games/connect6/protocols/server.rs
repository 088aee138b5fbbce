//! The engine's side of the SAU and Cloudict protocols, which differ in a few words.

use super::stones::{NO_STONE, single_if_doubled};
use crate::console::tell;
use crate::engine::served::{Served, commands, respond};
use crate::error::Result;
use crate::game::Position;
use crate::games::connect6::position::{COLOURS, Connect6};
use crate::player::{Budget, Choice};

/// Both protocols have black open here.
const CENTRE: &str = "JJ";
/// The deepest search that Cloudict accepts. It ignores a deeper one.
pub const MAX_CLOUDICT_DEPTH: u8 = 9;

/// Which of the two protocols is served.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variant {
    Sau,
    Cloudict,
}

pub fn serve(variant: Variant, player: Served) -> Result<()> {
    let mut server = Server { variant, player, position: Some(Connect6::empty()), depth: None };
    for (word, rest) in commands().take_while(|(word, _)| word != "quit" && word != "exit") {
        server.execute(&word, &rest)?;
    }
    Ok(())
}

struct Server {
    variant: Variant,
    player: Served,
    /// `None` after an illegal turn, since the referee's board is then not this one.
    position: Option<Connect6>,
    depth: Option<u8>,
}

impl Server {
    fn execute(&mut self, word: &str, rest: &str) -> Result<()> {
        match (self.variant, word) {
            (_, "name" | "name?") => respond(&format!("name {}", self.player.name)),
            (_, "new") => {
                self.position = Some(Connect6::empty());
                self.player.new_game()?;
                if rest.eq_ignore_ascii_case("black") {
                    self.answer()?;
                }
            }
            (_, "move") => {
                self.place(None, rest);
                self.answer()?;
            }
            (Variant::Cloudict, "black" | "white") => self.place(Some(word), rest),
            (Variant::Cloudict, "next") => self.answer()?,
            (Variant::Cloudict, "depth") => match rest.parse() {
                Ok(depth @ 1..=MAX_CLOUDICT_DEPTH) => self.depth = Some(depth),
                _ => report_error(&format!("`depth` runs from 1 to {MAX_CLOUDICT_DEPTH}")),
            },
            (Variant::Cloudict, "vcf" | "unvcf") => self.player.settings.threats = word == "vcf",
            (_, "" | "end" | "error") => {}
            _ => report_error(&format!("unknown command `{}`", word.escape_debug())),
        }
        Ok(())
    }

    fn place(&mut self, colour: Option<&str>, stones: &str) {
        let Some(position) = &mut self.position else { return };
        let due = COLOURS[position.side().index()];
        // The SAU platform passes on whatever black wrote as the first turn's second point.
        let is_first = self.variant == Variant::Sau && position.text() == Connect6::empty().text();
        let stones = stones.get(..2).filter(|_| is_first).unwrap_or(stones);
        let played = match colour {
            Some(colour) if colour != due => Err(format!("it is {due}'s turn")),
            _ => position.try_play(single_if_doubled(stones.trim_end_matches(NO_STONE))),
        };
        if let Err(rule) = played {
            report_error(&format!("cannot play `{}`: {rule}", stones.escape_debug()));
            self.position = None;
        }
    }

    fn answer(&mut self) -> Result<()> {
        let Some(position) = self.position.as_mut().filter(|position| !position.is_over()) else {
            report_error("there is no turn to play; `new` starts a game");
            return Ok(());
        };
        let turn = if position.text() == Connect6::empty().text() {
            CENTRE.into()
        } else {
            let budget = Budget { depth: self.depth, ..Budget::default() };
            let Choice { turn, nodes, value, .. } = self.player.choose(position, Some(budget))?;
            if let (Variant::Cloudict, Some(nodes), Some(value)) = (self.variant, nodes, value) {
                respond(&format!("Node :\t{nodes}\nScore :\t{value}"));
            }
            turn
        };
        self.place(None, &turn);
        respond(&match (self.variant, turn.as_bytes()) {
            (Variant::Sau, [_, _]) => format!("move {turn}{NO_STONE}"),
            // Cloudict and its GUI disagree on the axes of one stone, but not of one written twice.
            (_, [column, row]) if column != row => format!("move {turn}{turn}"),
            _ => format!("move {turn}"),
        });
        Ok(())
    }
}

/// These protocols have no line for an error, and a referee may take any line for a turn.
fn report_error(cause: &str) {
    tell(&format!("error: {cause}"));
}
