//! A chart with a name: its three files, and its SVG for a page.

use super::names::Names;
use crate::error::Result;
use crate::game::GameId;
use crate::report::draw::{Figure, Options};
use crate::report::summary::Summary;

/// A figure, which is laid out and drawn when the report is written.
pub struct Chart {
    /// The name of its files, such as `GAME-ratings`.
    pub name: String,
    figure: Figure,
    /// For the PNG and the PDF, if a name cannot be drawn.
    substitute: Option<Figure>,
    options: Options,
}

impl Chart {
    pub fn new(name: String, figure: &Figure, options: Options) -> Self {
        Self { name, figure: figure.clone(), substitute: None, options }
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
        Some(Self {
            name: format!("{game}-{name}"),
            figure: figure(&Names::of(summary))?,
            substitute: Names::substitutes(summary).and_then(|names| figure(&names)),
            options,
        })
    }

    /// Every text that the chart shows.
    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        [&mut self.figure].into_iter().chain(&mut self.substitute).flat_map(Figure::texts_mut)
    }

    /// What the chart shows, for those who cannot see it.
    pub fn description(&self) -> String {
        self.figure.heading().join(". ")
    }

    /// The SVG for a page. It has the links that would lead nowhere from a file of its own, and it
    /// keeps its title and subtitle when the files are bare, as a source for their captions.
    pub fn linked_svg(&self) -> String {
        let canvas = self.figure.lay_out(Options { bare: false, ..self.options });
        canvas.with_links(&canvas.svg())
    }

    /// The path in a results folder and the content of each of its files.
    pub fn files(&self) -> Result<[(String, Vec<u8>); 3]> {
        let svg = self.figure.lay_out(self.options).svg();
        let canvas = self.substitute.as_ref().unwrap_or(&self.figure).lay_out(self.options);
        let files = [("svg", svg.into_bytes()), ("png", canvas.png()?), ("pdf", canvas.pdf()?)];
        Ok(files.map(|(extension, bytes)| (format!("charts/{}.{extension}", self.name), bytes)))
    }
}
