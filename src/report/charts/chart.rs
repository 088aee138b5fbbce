//! A chart with a name: its three files, and its SVG for a page.

use super::names::Names;
use crate::error::Result;
use crate::game::GameId;
use crate::report::draw::{Figure, Options, StandIns, WIDTH};
use crate::report::summary::Summary;

/// A figure, which is laid out and drawn when the report is written.
pub struct Chart {
    /// The name of its files, such as `GAME-ratings`.
    pub name: String,
    pub figure: Figure,
    pub options: Options,
    /// What each number stands for that the PNG and the PDF have in place of a name.
    pub key: Vec<String>,
    /// The figure with those numbers, if it needs any.
    drawable: Option<Figure>,
}

impl Chart {
    pub fn new(name: String, figure: &Figure, options: Options) -> Self {
        Self { name, figure: figure.clone(), options, key: Vec::new(), drawable: None }
    }

    /// The chart `GAME-NAME` of a run, if `figure` has data for it.
    pub fn of(
        summary: &Summary,
        game: GameId,
        name: &str,
        figure: impl Fn(&Names) -> Option<Figure>,
    ) -> Option<Self> {
        let options =
            Options { bare: summary.settings.bare, greyscale: summary.settings.greyscale };
        Some(Self::new(format!("{game}-{name}"), &figure(&Names { summary })?, options))
    }

    /// Has the PNG and the PDF use `stand_ins` for what they cannot draw.
    pub fn use_stand_ins(&mut self, stand_ins: &mut StandIns) {
        let mut figure = self.figure.clone();
        self.key = stand_ins.apply(&mut figure);
        self.drawable = (!self.key.is_empty()).then_some(figure);
    }

    /// The path in a results folder and the content of each of its files.
    pub fn files(&self) -> Result<[(String, Vec<u8>); 3]> {
        let svg = self.figure.lay_out(self.options, WIDTH).svg();
        let canvas = self.drawable.as_ref().unwrap_or(&self.figure).lay_out(self.options, WIDTH);
        let files = [("svg", svg.into_bytes()), ("png", canvas.png()?), ("pdf", canvas.pdf()?)];
        Ok(files.map(|(extension, bytes)| (self.path(extension), bytes)))
    }

    /// Where one of its files is in a results folder.
    pub fn path(&self, extension: &str) -> String {
        format!("charts/{}.{extension}", self.name)
    }
}
