//! A page for each player that can be sent to them: their results, games, forfeits and error output.

mod dossier;
mod file_names;
mod incidents;

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::column::Columns;
use super::document::{Answer, Block, Document, Section};
use super::players::{PlayerId, PlayerList};
use super::privacy::Privacy;
use super::summary::Summary;
use super::table::Table;
use super::tournament::{self, Standing, TournamentSummary};
use super::words::{count, decimal, percent, results};
use super::{cautions, ladder, output, replay};
use crate::error::Result;
use crate::results::{ErrorOutput, PLAYER_PAGES, Shard};
use dossier::{Dossier, ErrorIndex};

/// The rows are read once for each batch of players, so that only that batch's games are in memory.
const MAX_BATCHES: usize = 8;
const LEAST_BATCH: usize = 32;

/// The words before a player's name in a stored warning about it.
const SUBJECT_STARTS: [&str; 2] = ["the engine `", "the submission `"];

/// What all the pages are made from.
struct Pages<'a> {
    summary: &'a Summary,
    privacy: Privacy,
    /// The run's warnings about each player, including those who were left out of it.
    warnings: BTreeMap<&'a str, Vec<&'a str>>,
}

/// The path in the results folder and the contents of each player's page.
pub fn pages(summary: &Summary) -> Result<Vec<(String, Vec<u8>)>> {
    let pages = Pages::new(summary);
    let names = pages.names();
    let shown: Vec<String> = names.iter().map(|name| pages.privacy.text(name)).collect();
    let outputs = ErrorOutput::read_all(&summary.folder.path)?;
    let errors = ErrorIndex::new(&outputs);
    let mut contents = Vec::new();
    for batch in names.chunks(names.len().div_ceil(MAX_BATCHES).max(LEAST_BATCH)) {
        let dossiers = dossier::read(&summary.folder, batch, &errors)?;
        let page = |(name, dossier): (&String, Dossier)| pages.page(name, &dossier).into_bytes();
        contents.par_extend(batch.par_iter().zip(dossiers).map(page));
    }
    let path = |stem| format!("{PLAYER_PAGES}/{stem}.html");
    Ok(file_names::stems(&shown).into_iter().map(path).zip(contents).collect())
}

impl<'a> Pages<'a> {
    fn new(summary: &'a Summary) -> Self {
        let mut warnings: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for warning in &summary.manifest.warnings {
            if let Some(name) = subject_of(warning, &summary.players) {
                warnings.entry(name).or_default().push(warning.as_str());
            }
        }
        Self { summary, privacy: summary.privacy.for_own_output(&summary.manifest), warnings }
    }

    /// The players of the games, and then those who were left out.
    fn names(&self) -> Vec<String> {
        let players = &self.summary.players;
        let entered = self.summary.manifest.plan.tournament.as_ref();
        let entered = players.ids().take(entered.map_or(usize::MAX, |config| config.players.len()));
        let left_out = self.warnings.keys().copied().filter(|name| players.id(name).is_none());
        entered.map(|id| players.name(id)).chain(left_out).map(String::from).collect()
    }

    fn page(&self, name: &str, dossier: &Dossier<'_>) -> String {
        let Self { summary, privacy, .. } = self;
        let mut document = Document {
            title: privacy.text(name),
            subtitle: summary.settings.title.clone().unwrap_or_default(),
            cautions: self.cautions(),
            ..Document::default()
        };
        let id = summary.players.id(name);
        for tournament in &summary.tournaments {
            let own = tournament.standings.iter().find(|standing| Some(standing.id) == id);
            if let Some(standing) = own.filter(|_| tournament.has_standings()) {
                document.add(results_section(summary, tournament, standing));
            }
        }
        let warnings = self.warnings.get(name).into_iter().flatten();
        let warnings = warnings.map(|warning| cautions::sentence(&privacy.warning(warning)));
        if document.sections.is_empty() {
            let headline = match id {
                Some(_) => "No game against another player has a result.",
                None => "This entry was left out, and played no game.",
            };
            let details = warnings.collect();
            let answer = Answer { headline: headline.into(), details, ..Answer::default() };
            document.add(Section::new("result", "Result").answer(answer));
        } else {
            document.cautions.extend(warnings);
        }
        for section in incidents::sections(dossier, privacy) {
            document.add(section);
        }
        document.add(replay::section(
            &dossier.samples,
            privacy,
            "Choose a row to replay that game.",
        ));
        output::lone_page(document, privacy)
    }

    /// The run's other cautions are about other players, or for whoever runs it.
    fn cautions(&self) -> Vec<String> {
        let manifest = &self.summary.manifest;
        let is_whole = manifest.finished && manifest.shard == Shard::WHOLE;
        let caution = "Only a part of the games is here, so ranks and ratings may still change.";
        Vec::from_iter((!is_whole).then(|| caution.into()))
    }
}

/// The player whom a stored warning is about. Only its first quotation can tell, since the rest
/// may be an engine's own words.
fn subject_of<'a>(warning: &'a str, players: &PlayerList) -> Option<&'a str> {
    let (start, rest) = warning.split_at(warning.find('`')? + 1);
    if !SUBJECT_STARTS.iter().any(|words| start.ends_with(words)) {
        return None;
    }
    if start.starts_with("left out") {
        return rest.split_once("` cannot start: ").map(|(name, _)| name);
    }
    // A name may itself have a backtick.
    let mut names = rest.rmatch_indices("` ").map(|(end, _)| &rest[..end]);
    names.find(|name| players.id(name).is_some())
}

fn results_section(summary: &Summary, tournament: &TournamentSummary, own: &Standing) -> Section {
    let standings = &tournament.standings;
    let sharing = standings.iter().filter(|standing| standing.rank == own.rank).count() - 1;
    let shared = match sharing {
        0 => String::new(),
        _ => format!(", shared with {}", count(sharing, "other")),
    };
    let mut details = Vec::new();
    if let games @ 1.. = own.played() + own.disputed {
        let [points, share] = [decimal(own.points()), percent(own.percent())];
        details
            .push(format!("Points: {points} from {}, a share of {share}.", count(games, "game")));
    }
    if let Some(causes) = tournament.forfeits.get(&own.id) {
        details.push(format!("Forfeits: {}.", tournament::causes_in_words(causes)));
    }
    let headline = format!("Rank {} of {}{shared}.", own.rank, standings.len());

    let title = tournament.game.title();
    let headings = [
        "Player",
        "Swiss score",
        "Buchholz",
        "Byes",
        "Out in round",
        "Elo",
        "W-D-L",
        "Forfeits",
        "Resigned",
        "Disputed",
        "Time/turn",
    ];
    let totals = tournament::columns(summary).table_of(
        format!("{title} totals"),
        &headings,
        [(tournament, own)],
    );
    let totals = Block::default()
        .findings(tournament.contest.as_ref().map(tournament::ranking_note).map(String::from))
        .table(totals)
        .note("W-D-L is the games won, drawn and lost. A forfeit counts as a loss.")
        .note(tournament.scale_note());
    let opponents =
        Block::new("Against each opponent").table(opponents_table(summary, tournament, own.id));
    Section::of_game(tournament.game, "results")
        .answer(Answer { headline, details, ..Answer::default() })
        .block(totals)
        .block(ladder::block_of_player(summary, tournament.game, summary.players.name(own.id)))
        .block(opponents.folded())
}

/// The opponents stand in the config's order, since their ranks are their own business.
fn opponents_table(summary: &Summary, tournament: &TournamentSummary, player: PlayerId) -> Table {
    let row = |opponent: PlayerId| {
        let pairing = tournament.pairing(player, opponent)?;
        Some((opponent, pairing.results, pairing.disputed))
    };
    let mut columns = Columns::<(PlayerId, [u64; 3], u64)>::default();
    columns.label("Opponent", |&(opponent, ..)| summary.players.shown(opponent));
    columns.figure("W-D-L", |&(_, counts, _)| results(counts));
    columns.count("disputed", |&(.., disputed)| disputed).heading("Disputed").unless_all_zero();
    let title = format!("{} against each opponent", tournament.game.title());
    columns.table(title, summary.players.ids().filter_map(row))
}
