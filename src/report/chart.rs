//! A chart with a name and three files, and the limits, sentences and panels that charts share.

use std::fmt::Display;

use super::draw::{Colour, Figure, Mark, Options, Panel, StandIns, WIDTH};
use super::players::PlayerId;
use super::summary::Summary;
use super::words::{self, NOTHING};
use crate::config::ReportSettings;
use crate::error::Result;
use crate::game::GameId;

/// More rows than this fit no page.
pub const MAX_ROWS: usize = 40;
/// More lines than this cannot be told apart.
pub const MAX_SERIES: usize = 12;

/// A figure, which is laid out and drawn when the report is written.
pub struct Chart {
    /// The name of the chart's files, such as `GAME-ratings`.
    pub name: String,
    pub figure: Figure,
    pub options: Options,
    /// What each number stands for that the PNG and the PDF have in place of a name.
    pub key: Vec<String>,
    /// The figure with those numbers, if it needs any.
    drawable: Option<Figure>,
}

impl Chart {
    pub fn new(name: String, figure: Figure, settings: &ReportSettings) -> Self {
        let options = Options { bare: settings.bare, greyscale: settings.greyscale };
        Self { name, figure, options, key: Vec::new(), drawable: None }
    }

    /// The chart `GAME-NAME` of a run, if there is a `figure` for it.
    pub fn of(summary: &Summary, game: GameId, name: &str, figure: Option<Figure>) -> Option<Self> {
        Some(Self::new(format!("{game}-{name}"), figure?, &summary.settings))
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

/// A player has one colour in every chart.
pub fn player_colour(player: PlayerId) -> Colour {
    Colour::of_player(player as usize)
}

/// A sentence that says how many rows or lines a chart leaves out, if it leaves out any.
pub fn cut_note(total: usize, most: usize) -> String {
    if total > most {
        format!(" Only the first {most} of {total} are shown.")
    } else {
        String::new()
    }
}

/// A further sentence of a subtitle, if there is one.
pub fn appended(sentence: Option<impl Display>) -> String {
    sentence.map(|sentence| format!(" {sentence}")).unwrap_or_default()
}

/// A plain bar for each value; `None` if nothing was measured.
pub fn panel(
    measure: &str,
    values: &[(Option<f64>, Colour)],
    text: impl Fn(f64) -> String,
) -> Option<Panel> {
    let mark = |&(value, colour): &(Option<f64>, Colour)| match value {
        Some(value) => (Mark::Bar(vec![(value, colour)]), text(value)),
        None => (Mark::Bar(Vec::new()), NOTHING.into()),
    };
    let panel =
        Panel { measure: measure.into(), marks: values.iter().map(mark).collect(), reach: 0.0 };
    values.iter().any(|(value, _)| value.is_some()).then_some(panel)
}

/// Bars of times given in milliseconds, in the unit that suits the longest.
pub fn time_panel(measure: &str, values: &[(Option<f64>, Colour)]) -> Option<Panel> {
    let (size, unit) =
        words::time_unit(values.iter().filter_map(|&(ms, _)| ms).fold(0.0, f64::max));
    let scaled: Vec<_> =
        values.iter().map(|&(ms, colour)| (ms.map(|ms| ms / size), colour)).collect();
    panel(&format!("{measure} ({unit})"), &scaled, |value| words::time(value * size))
}

pub fn cpu_panel(summary: &Summary, values: &[(Option<f64>, Colour)]) -> Option<Panel> {
    let cores = summary.cores().map_or("the cores".into(), |cores| words::count(cores, "core"));
    let panel = panel(&format!("CPU utilisation (% of {cores})"), values, words::percent)?;
    Some(Panel { reach: 100.0, ..panel })
}
