//! `plybench batch`.

use crate::console::stop_on_signal;
use crate::error::Result;
use crate::experiment::play_batch;
use crate::plugin;

/// Play games for `run --via`, which starts this itself
#[derive(clap::Args)]
#[command(hide = true)]
pub struct Args {}

impl plugin::Run for Args {
    fn run(&self) -> Result<()> {
        play_batch(&stop_on_signal()?)
    }
}
