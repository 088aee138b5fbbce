//! The commands that only Connect6 has.

mod book;
mod import;

use crate::plugin::{Command, Group};

pub fn all() -> Vec<Command> {
    vec![
        Command::new::<book::Args>("book", Group::OneGame),
        Command::new::<import::Args>("import", Group::OneGame),
    ]
}
