//! `plybench report`.

use crate::error::{Error, Result};

/// Not built yet.
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: &Args) -> Result<()> {
    Err(Error::Failure("`report` is not built yet".into()))
}
