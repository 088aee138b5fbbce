//! One game in the terminal, between people, built-in players and outside engines, on one machine
//! or two.

mod board;
mod coach;
mod game;
mod human;
mod local;
pub mod network;
mod rows;
mod save;
mod screen;
mod terminal;

pub use game::{GameSettings, InteractiveGame};
pub use local::Participant;
pub use rows::Rows;
pub use save::{check_folder, save};
