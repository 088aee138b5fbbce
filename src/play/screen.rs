//! What a game in the terminal has come to, and how it is shown.

use std::time::Duration;

use super::board::BoardPrinter;
use super::coach::Coach;
use super::terminal::Terminal;
use crate::error::Result;
use crate::game::{Diagram, GameId, Position, Side};
use crate::player::{Choice, Grade, Reply, Termination};
use crate::results::{GameResult, GameRow};
use crate::search::{Branch, Stop};

/// How many of the last turns the panel lists.
const LISTED_TURNS: usize = 4;

/// The answer of a player whose person has quit.
pub fn leaving() -> Reply {
    Reply::Forfeit { termination: Termination::Abandoned, reason: "left the game".into() }
}

/// The answer of a person who gives up.
pub fn resigning() -> Reply {
    Reply::Forfeit { termination: Termination::Resigned, reason: "resigned".into() }
}

/// A turn or a roll that has been played and not taken back.
pub struct Played {
    /// The position in which the turn was played.
    pub before: Box<dyn Position>,
    pub choice: Choice,
    branch: Branch,
    pub grade: Option<Grade>,
}

impl Played {
    /// The side that chose it, unless it is a roll.
    pub fn mover(&self) -> Option<Side> {
        (!self.before.is_roll()).then(|| self.before.side())
    }
}

/// A game's turns so far, on a terminal.
pub struct Screen {
    pub game: GameId,
    pub opening: Box<dyn Position>,
    /// The first and the second player's names.
    pub names: [String; 2],
    pub played: Vec<Played>,
    pub terminal: Terminal,
    pub coach: Coach,
    /// Whether hints and grades are given while the game goes on.
    pub is_coached: bool,
    pub stop: Stop,
}

impl Screen {
    pub fn new(
        game: GameId,
        opening: Box<dyn Position>,
        names: [String; 2],
        stop: &Stop,
    ) -> Result<Self> {
        Ok(Self {
            game,
            coach: Coach::new(game, &*opening, stop)?,
            opening,
            names,
            played: Vec::new(),
            terminal: Terminal::new(stop.clone()),
            is_coached: true,
            stop: stop.clone(),
        })
    }

    /// The position after the turns so far.
    pub fn position(&self) -> Box<dyn Position> {
        self.played.last().map_or(self.opening.clone(), |last| last.before.after(last.branch))
    }

    /// The turns so far.
    pub fn turns(&self) -> Vec<String> {
        self.played.iter().map(|played| played.choice.turn.clone()).collect()
    }

    /// Adds a turn, or says which rule it breaks.
    pub fn add(&mut self, mut choice: Choice) -> std::result::Result<(), String> {
        let before = self.position();
        choice.turn = before.canonical_text(&choice.turn)?;
        let branch = before.parse_turn(&choice.turn)?;
        // There is no grade if Ctrl-C comes first.
        let is_graded = self.is_coached && !before.is_roll();
        let grade = if is_graded { self.coach.grade(&*before, branch).ok() } else { None };
        self.played.push(Played { before, choice, branch, grade });
        Ok(())
    }

    /// How many turns are left once the last turn of `side` is taken back, with those after it.
    pub fn turns_before_last_of(&self, side: Side) -> Option<usize> {
        self.played.iter().rposition(|played| played.mover() == Some(side))
    }

    pub fn say(&self, text: &str) {
        self.terminal.show(&format!("{text}\n"));
    }

    /// Asks a question to be answered with yes or no. With no answer it is no.
    pub fn confirm(&mut self, question: &str) -> bool {
        self.say(question);
        loop {
            match self.terminal.ask("yes or no> ").map(|line| line.to_lowercase()).as_deref() {
                Some("y" | "yes") => return true,
                Some("n" | "no") | None => return false,
                Some(_) => {}
            }
        }
    }

    /// How the user has left the game while it was another machine's turn, if they have.
    pub fn exit_out_of_turn(&mut self, is_person: bool) -> Option<Reply> {
        if self.stop.is_requested() {
            return Some(leaving());
        }
        if !is_person {
            return None;
        }
        match self.terminal.typed_ahead()?.to_lowercase().as_str() {
            "resign" => Some(resigning()),
            "quit" | "exit" => Some(leaving()),
            _ => {
                self.say("It is not your turn. Until it is, you can only `resign` or `quit`.");
                None
            }
        }
    }

    /// Shows the board, waits for `delay`, and says that the side to move is thinking.
    pub fn draw_waiting(&self, delay: Duration) {
        let position = self.position();
        self.draw(&*position, position.diagram().as_ref());
        self.terminal.pause(delay);
        self.say(&format!("{} is thinking...", self.names[position.side().index()]));
    }

    /// Shows `position` as `diagram` has it, with the players and the last turns beside it.
    pub fn draw(&self, position: &dyn Position, diagram: Option<&Diagram>) {
        let printer = BoardPrinter { game: self.game, is_coloured: self.terminal.is_coloured };
        let panel = self.panel(position, printer);
        let last_turn = self.played.iter().rfind(|played| played.mover().is_some());
        let earlier = last_turn.map_or(position, |last| &*last.before).diagram();
        self.terminal.show(&match diagram.zip(earlier) {
            Some((diagram, earlier)) => printer.frame(diagram, &earlier, &panel),
            None => format!("\n{}\n\n{}\n", position.text(), panel.join("\n")),
        });
    }

    /// The lines beside the board: the two players, and the last turns with their grades.
    fn panel(&self, position: &dyn Position, printer: BoardPrinter) -> Vec<String> {
        let mut lines = Vec::new();
        for side in [Side::First, Side::Second] {
            let mut label = self.game.colours()[side.index()].to_owned();
            if let Some(points) = position.points() {
                label += &format!(", {} points", points[side.index()]);
            }
            lines.push(printer.label(side, &format!("{label}: {}", self.names[side.index()])));
        }
        lines.push(String::new());
        for (number, played) in (1..).zip(&self.played).skip(self.first_listed()) {
            let grade = played.grade.map(|grade| grade.to_string()).unwrap_or_default();
            let remark = if played.before.is_roll() { "rolled".into() } else { grade };
            let text = format!("{number:>3}. {:11} {remark}", played.choice.turn);
            lines.push(printer.label(played.before.side(), &text));
        }
        lines
    }

    /// Drops a turn that was listed, but came too late to count in `game`.
    pub fn keep_record_of(&mut self, game: &GameRow) {
        self.played.truncate(game.record.split_whitespace().count());
    }

    /// Shows the final board and the result of `game`.
    pub fn announce(&mut self, game: &GameRow) {
        self.keep_record_of(game);
        if !self.is_coached {
            let first_listed = self.first_listed();
            let listed = self.played[first_listed..].iter_mut();
            for played in listed.filter(|played| played.mover().is_some()) {
                played.grade = self.coach.grade(&*played.before, played.branch).ok();
            }
        }
        if game.termination == Termination::Normal {
            let end = self.position();
            self.draw(&*end, end.diagram().as_ref());
        }
        if game.turns > 0 || game.termination != Termination::Abandoned {
            self.say(&self.result_in_words(game));
        }
    }

    fn result_in_words(&self, game: &GameRow) -> String {
        if !game.counts() {
            return "The game was stopped, and does not count.".into();
        }
        let [first, second] =
            [0, 1].map(|side| format!("{} ({})", self.names[side], self.game.colours()[side]));
        let (winner, loser) =
            if game.result == GameResult::First { (first, second) } else { (second, first) };
        let most = game.first_score.max(game.second_score);
        let least = game.first_score.min(game.second_score);
        let points =
            if self.game.has_points() { format!(", {most} to {least}") } else { String::new() };
        match (game.result, game.termination) {
            (GameResult::Draw, _) => format!("The game is a draw{points}."),
            (_, Termination::Normal) => format!("{winner} wins{points}."),
            _ => format!("{winner} wins: {loser} {}.", game.reason),
        }
    }

    fn first_listed(&self) -> usize {
        self.played.len().saturating_sub(LISTED_TURNS)
    }
}
