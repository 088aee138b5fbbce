//! Reads a person's turn, and answers their commands meanwhile.

use std::time::Instant;

use super::screen::{Screen, leaving, resigning};
use crate::error::{Error, Result};
use crate::game::{Entered, Position};
use crate::player::{Choice, Reply, Source};
use crate::program::own_command;

const COMMANDS: &str = "\
hint    suggests a turn         undo    takes back your last step or turn
grade   explains the grades     resign  gives the game up
board   draws the board again   quit    saves the game and leaves";

/// Takes a person's last turn off the screen, or says why not.
pub type TakeBack<'a> = &'a mut dyn FnMut(&mut Screen) -> std::result::Result<(), String>;

/// Asks a person for a turn in `position`. Once they have taken one back instead, the answer is
/// [`Error::Interrupted`].
pub fn ask_person(
    screen: &mut Screen,
    position: &dyn Position,
    take_back: TakeBack<'_>,
) -> Result<Reply> {
    let prompt = format!("{}> ", screen.game.colours()[position.side().index()]);
    let start = Instant::now();
    // The lines that make up the part of the turn that has been entered.
    let mut typed: Vec<String> = Vec::new();
    let mut is_drawn = false;
    loop {
        let (diagram, request) = match position.enter(&typed.join(" ")).map_err(Error::Failure)? {
            Entered::Partly { diagram, request } => (diagram, request),
            Entered::Whole(turn) => {
                return Ok(Reply::Turn(Choice::unmeasured(turn, start.elapsed(), Source::Human)));
            }
        };
        if !is_drawn {
            screen.draw(position, diagram.as_ref());
            let is_first_prompt =
                screen.played.iter().filter(|played| played.mover().is_some()).count() < 2
                    && typed.is_empty();
            let pointer = if is_first_prompt { "  (help: the rules)" } else { "" };
            screen.say(&format!("{request}{pointer}"));
            is_drawn = true;
        }
        let Some(line) = screen.terminal.ask(&prompt) else { return Ok(leaving()) };
        match line.to_lowercase().as_str() {
            "" => screen.say(&request),
            "board" => is_drawn = false,
            "help" | "?" => {
                let rules = screen.game.rules()?.help().map(|rules| format!("{rules}\n\n"));
                screen.say(&format!("\n{}{COMMANDS}\n\n{request}", rules.unwrap_or_default()));
            }
            "grade" | "hint" if !screen.is_coached => {
                screen.say("Hints and grades are off until the game ends.");
            }
            "grade" => screen.say(&explain_grades(screen, position)),
            "hint" => {
                let hint = screen.coach.hint(position)?;
                let advice = if typed.is_empty() { "" } else { " It is a whole turn: undo first." };
                screen.say(&format!("Hint, {}: {hint}.{advice}", screen.coach.basis()));
            }
            "undo" if !typed.is_empty() => {
                typed.pop();
                is_drawn = false;
            }
            "undo" => match take_back(screen) {
                Ok(()) => return Err(Error::Interrupted),
                Err(cause) => screen.say(&cause),
            },
            "resign" => return Ok(resigning()),
            "quit" | "exit" => return Ok(leaving()),
            _ => match position.enter(&format!("{} {line}", typed.join(" "))) {
                Ok(_) => {
                    typed.push(line);
                    is_drawn = false;
                }
                Err(rule) => screen.say(&format!("Illegal: {rule}.")),
            },
        }
    }
}

/// The grade of the last turn of a person, and what grades rest on.
fn explain_grades(screen: &Screen, position: &dyn Position) -> String {
    let mut text = String::new();
    if let Some(last) = screen.played.iter().rfind(|played| played.choice.source == Source::Human)
        && let Some(grade) = last.grade
    {
        text += &format!("{} was {grade}. ", last.choice.turn);
    }
    text += &format!(
        "Turns are graded {}:\noptimal if none is better, worst if none is worse, and else valid.",
        screen.coach.basis()
    );
    let unused_solution = screen.game.solution().filter(|_| screen.coach.solution.is_none());
    if unused_solution.is_some_and(|solution| solution.check_holds(position).is_ok()) {
        text += &format!("\nAfter `{}`, grades and hints are exact.", own_command("solve"));
    }
    text
}
