//! A person at the terminal, as a player.

use std::time::Instant;

use super::ending::{leaving, resigning};
use super::screen::Screen;
use crate::error::{Error, Result};
use crate::game::{Entered, Position};
use crate::player::{Choice, Player, Reply, Request, Source};

const COMMANDS: &str = "\
hint    suggests a turn         undo    takes back your last step or turn
grade   explains the grades     resign  gives the game up
board   draws the board again   quit    saves the game and leaves";

/// Takes a person's last turn off the screen, or says why not.
pub type TakeBack<'a> = &'a mut (dyn FnMut(&mut Screen) -> std::result::Result<(), String> + Send);

/// A person who is asked for a turn. Once they have taken one back instead, the answer is
/// [`Error::Interrupted`].
pub struct HumanPlayer<'a> {
    pub screen: &'a mut Screen,
    pub take_back: TakeBack<'a>,
}

impl Player for HumanPlayer<'_> {
    fn choose(&mut self, request: &Request<'_>) -> Result<Reply> {
        let position = request.state.position()?;
        let Self { screen, take_back } = self;
        let prompt = format!("{}> ", screen.game.colours()[position.side().index()]);
        let (start, mut typed, mut redraw) = (Instant::now(), Vec::<String>::new(), true);
        loop {
            let entered = position.enter(&typed.join(" ")).map_err(Error::Failure)?;
            let (diagram, request) = match entered {
                Entered::Partly { diagram, request } => (diagram, request),
                Entered::Whole(turn) => {
                    return Ok(Reply::Turn(Choice::unmeasured(
                        turn,
                        start.elapsed(),
                        Source::Human,
                    )));
                }
            };
            if std::mem::take(&mut redraw) {
                screen.draw(position, diagram.as_ref());
                let is_new = screen.played.len() < 2 && typed.is_empty();
                screen
                    .say(&format!("{request}{}", if is_new { "  (help: the rules)" } else { "" }));
            }
            let Some(line) = screen.terminal.ask(&prompt) else { return Ok(leaving()) };
            match line.to_lowercase().as_str() {
                "" => screen.say(&request),
                "board" => redraw = true,
                "help" | "?" => {
                    let rules = screen.game.rules()?.help().map(|rules| format!("{rules}\n\n"));
                    screen.say(&format!("\n{}{COMMANDS}\n\n{request}", rules.unwrap_or_default()));
                }
                "grade" | "hint" if !screen.is_coached => {
                    screen.say("Hints and grades are off until the game ends.");
                }
                "grade" => screen.say(&grades(screen, position)),
                "hint" => {
                    let hint = screen.coach.hint(position)?;
                    let first =
                        if typed.is_empty() { "" } else { " It is a whole turn: undo first." };
                    screen.say(&format!("Hint, {}: {hint}.{first}", screen.coach.basis()));
                }
                "undo" if typed.pop().is_some() => redraw = true,
                "undo" => match take_back(screen) {
                    Ok(()) => return Err(Error::Interrupted),
                    Err(cause) => screen.say(&cause),
                },
                "resign" => return Ok(resigning()),
                "quit" | "exit" => return Ok(leaving()),
                _ => match position.enter(&format!("{} {line}", typed.join(" "))) {
                    Ok(_) => {
                        typed.push(line);
                        redraw = true;
                    }
                    Err(rule) => screen.say(&format!("Illegal: {rule}.")),
                },
            }
        }
    }
}

/// The grade of the last turn of a person, and what grades rest on.
fn grades(screen: &Screen, position: &dyn Position) -> String {
    let last = screen.played.iter().rfind(|played| played.choice.source == Source::Human);
    let last = last.and_then(|it| Some(format!("{} was {}. ", it.choice.turn, it.grade?)));
    let solution = screen.game.solution().filter(|_| screen.coach.solution.is_none());
    let can_be_exact = solution.is_some_and(|solution| solution.check_holds(position).is_ok());
    format!(
        "{}Turns are graded {}:\n\
         optimal if none is better, worst if none is worse, and else valid.{}",
        last.unwrap_or_default(),
        screen.coach.basis(),
        if can_be_exact { "\nAfter `plybench solve`, grades and hints are exact." } else { "" }
    )
}
