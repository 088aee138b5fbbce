//! A chart of any kind, before it is laid out.

use super::bars::Bars;
use super::bracket::Bracket;
use super::canvas::{Canvas, Options};
use super::grid::{Grid, Grids};
use super::lines::{Lines, Series};

/// What a chart shows.
#[derive(Clone)]
pub enum Figure {
    Bars(Bars),
    Bracket(Bracket),
    Grids(Grids),
    Lines(Lines),
}

impl Figure {
    /// The title and the subtitle.
    pub fn heading(&self) -> [&str; 2] {
        let (Self::Bars(Bars { title, subtitle, .. })
        | Self::Bracket(Bracket { title, subtitle, .. })
        | Self::Grids(Grids { title, subtitle, .. })
        | Self::Lines(Lines { title, subtitle, .. })) = self;
        [title, subtitle]
    }

    /// Every text that the chart shows.
    pub fn texts_mut(&mut self) -> Vec<&mut String> {
        let mut texts = Vec::new();
        match self {
            Self::Bars(Bars { title, subtitle, rows, panels, legend }) => {
                texts.extend([title, subtitle].into_iter().chain(rows));
                texts.extend(panels.iter_mut().map(|panel| &mut panel.measure));
                texts.extend(legend.iter_mut().map(|(_, label)| label));
            }
            Self::Bracket(Bracket { title, subtitle, lines, rounds: _ }) => {
                texts.extend([title, subtitle]);
                texts.extend(lines.iter_mut().flatten().map(|(_, name)| name));
            }
            Self::Grids(Grids { title, subtitle, labels, roles, grids, legend }) => {
                texts.extend([title, subtitle].into_iter().chain(labels).chain(roles));
                texts.extend(legend.iter_mut().map(|(_, label)| label));
                for Grid { heading, cells } in grids {
                    let links = cells.iter_mut().flatten().filter_map(|cell| cell.link.as_mut());
                    texts.push(heading);
                    texts.extend(links.map(|link| &mut link.title));
                }
            }
            Self::Lines(Lines { title, subtitle, x, y, series }) => {
                texts.extend([title, subtitle]);
                for Series { label, point_labels, .. } in series {
                    texts.extend([label].into_iter().chain(point_labels));
                }
                for axis in [x, y] {
                    texts.push(&mut axis.title);
                    texts.extend(axis.ticks.iter_mut().map(|(_, text)| text));
                }
            }
        }
        texts
    }

    /// The chart at that `width`, or wider if it cannot be read otherwise.
    pub fn lay_out(&self, options: Options, width: f64) -> Canvas {
        match self {
            Self::Bars(bars) => bars.lay_out(options, width),
            Self::Bracket(bracket) => bracket.lay_out(options, width),
            Self::Grids(grids) => grids.lay_out(options, width),
            Self::Lines(lines) => lines.lay_out(options, width),
        }
    }
}

impl Bars {
    pub fn figure(self) -> Figure {
        Figure::Bars(self)
    }
}

impl Grids {
    pub fn figure(self) -> Figure {
        Figure::Grids(self)
    }
}

impl Lines {
    pub fn figure(self) -> Figure {
        Figure::Lines(self)
    }
}
