//! Publications about a game, whose claims a report compares with the run.

use parking_lot::RwLock;

use super::document::{Block, Document, Section};
use super::summary::Summary;
use crate::error::Result;
use crate::game::GameId;

static PAPERS: RwLock<Vec<(GameId, Paper)>> = RwLock::new(Vec::new());

/// A publication, which a game's plugin registers.
#[derive(Clone, Copy)]
pub struct Paper {
    /// The paper's name in a heading.
    pub title: &'static str,
    pub citation: &'static str,
    /// The paper's result in a sentence, for `papers = true` in a run that does not test it.
    pub claim: &'static str,
    /// Adds to the block the findings and tables that compare the run with it, if the run tests any
    /// of its claims. The terminal prints the first finding.
    pub compare: fn(Block, &Summary, GameId) -> Block,
    /// The paper's speed-up beside this run's, for the answer of the game's scaling experiment.
    pub beside_speedup: fn(&Summary, GameId) -> Option<String>,
    pub points: &'static [ReferencePoint],
}

/// What a point is a measurement of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quantity {
    /// Cores, and the speed-up on them.
    Speedup,
    /// A depth, and the nodes searched to it.
    Nodes,
}

/// A published figure that a chart shows among the measured ones.
#[derive(Debug, Clone, Copy)]
pub struct ReferencePoint {
    pub quantity: Quantity,
    pub at: (f64, f64),
    /// The entry in the legend.
    pub label: &'static str,
    /// A sentence on how the paper's conditions differ.
    pub remark: &'static str,
}

/// Adds the section that sets published claims beside this run.
pub fn add(document: &mut Document, summary: &Summary) -> Result<()> {
    let mut section = Section::new("papers", "Papers");
    for (game, paper) in Paper::of_run(summary) {
        let mut block = (paper.compare)(Block::new(paper.title), summary, game);
        if block.findings.is_empty() && summary.settings.papers == Some(true) {
            block.findings.push(format!("{} This run does not test that.", paper.claim));
        }
        let search = Section::of_game(game, "search");
        let answer = document.sections.iter_mut().find(|section| section.id == search.id);
        let answer = answer.and_then(|section| section.answer.as_mut());
        match answer.zip((paper.beside_speedup)(summary, game)) {
            Some((answer, sentence)) => answer.details.insert(0, sentence),
            None => document.remarks.extend(block.findings.first().cloned()),
        }
        if !block.findings.is_empty() {
            section = section.block(block.findings([format!("Source: {}", paper.citation)]));
        }
    }
    document.add(section);
    Ok(())
}

impl Paper {
    /// Makes the paper known to every report on `game`.
    pub fn register(self, game: GameId) {
        let mut papers = PAPERS.write();
        if !papers.iter().any(|(known, paper)| (*known, paper.title) == (game, self.title)) {
            papers.push((game, self));
        }
    }

    /// The papers on the games of this run, unless its report is to have none.
    fn of_run(summary: &Summary) -> Vec<(GameId, Self)> {
        let mut papers = PAPERS.read().clone();
        papers.retain(|&(game, _)| {
            summary.settings.papers != Some(false)
                && (summary.tournament(game).is_some() || summary.scaling(game).is_some())
        });
        papers
    }

    /// The published points for a chart of `quantity` in `game`.
    pub fn points(summary: &Summary, game: GameId, quantity: Quantity) -> Vec<ReferencePoint> {
        let papers = Self::of_run(summary).into_iter().filter(|&(own, _)| own == game);
        let points = papers.flat_map(|(_, paper)| paper.points);
        points.filter(|point| point.quantity == quantity).copied().collect()
    }
}
