//! `plybench init`.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use crate::console::print;
use crate::error::{Error, Result};
use crate::named::named_enum;
use crate::os::shell_word;
use crate::plugin::Run;
use crate::program::own_command;

named_enum! {
    /// The configs that are built into the program.
    pub enum Template as "template" {
        /// Both round robins and the scaling experiment.
        Papers = "papers",
        /// Both round robins and the scaling experiment, in a few seconds.
        Quick = "quick",
        /// The Linja paper's experiment.
        LinjaPaper = "linja-paper",
        /// The Connect6 paper's experiment.
        Connect6Paper = "connect6-paper",
    }
}

impl Template {
    fn text(self) -> &'static str {
        match self {
            Self::Papers => include_str!("../../configs/papers.toml"),
            Self::Quick => include_str!("../../configs/quick.toml"),
            Self::LinjaPaper => include_str!("../../configs/linja-paper.toml"),
            Self::Connect6Paper => include_str!("../../configs/connect6-paper.toml"),
        }
    }
}

/// Write a commented starter config
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plybench init quick.toml --template quick")]
pub struct Args {
    /// The file to write; one that exists is never replaced
    #[arg(default_value = "plybench.toml")]
    file: PathBuf,
    /// Which config: papers, quick, linja-paper or connect6-paper
    #[arg(long, default_value = "papers", value_name = "NAME")]
    template: Template,
}

impl Run for Args {
    fn run(&self) -> Result<()> {
        let Args { file, template } = self;
        let name = file.display().to_string();
        let created =
            file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| File::create_new(file));
        let mut config = created.map_err(|cause| match cause.kind() {
            ErrorKind::AlreadyExists => Error::Input(format!(
                "{name} already exists; name another file: {}",
                own_command("init FILE")
            )),
            _ => Error::io("create", file, &cause),
        })?;
        config.write_all(template.text().as_bytes()).map_err(|cause| {
            // Half a config may still be a valid one.
            let _ = fs::remove_file(file);
            Error::io("write", file, &cause)
        })?;
        let command = own_command(&format!("run {}", shell_word(&name)));
        print(&format!("Wrote {name}. Run it with:\n  {command}\n"))
    }
}
