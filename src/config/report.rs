//! The `[report]` table.

use super::entry::{Entry, config_table};
use crate::error::Result;

const MAX_TITLE_LENGTH: usize = 200;

config_table! {
    /// How a report looks. None of it changes a run's rows.
    pub struct ReportSettings {
        /// The page's title.
        title: Option<String> = None, title;
        /// Whether published claims are shown. By default, only those that the run tests are.
        papers: Option<bool> = None, Entry::boolean;
        /// Whether the charts' files have no title, so that a caption can replace it.
        bare: bool = false, Entry::boolean;
        /// Whether charts tell series apart without colour.
        greyscale: bool = false, Entry::boolean;
        /// Whether the machine's description, text options and engines' messages are left out.
        private: bool = false, Entry::boolean;
    }
}

impl ReportSettings {
    pub(super) fn read(entry: &Entry) -> Result<Self> {
        Self::from_table(&entry.table(Self::KEYS)?)
    }

    /// These settings, with those that `flags` sets in their place.
    pub fn with(self, flags: &Self) -> Self {
        Self {
            title: flags.title.clone().or(self.title),
            papers: flags.papers.or(self.papers),
            bare: flags.bare || self.bare,
            greyscale: flags.greyscale || self.greyscale,
            private: flags.private || self.private,
            ..self
        }
    }
}

fn title(entry: &Entry) -> Result<String> {
    match entry.name()? {
        title if (1..=MAX_TITLE_LENGTH).contains(&title.chars().count()) => Ok(title.into()),
        _ => Err(entry.must_be(format!("a text of 1 to {MAX_TITLE_LENGTH} characters"))),
    }
}
