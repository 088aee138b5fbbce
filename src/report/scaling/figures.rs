//! The scaling experiment in one game, read from its rows.

use std::collections::{BTreeMap, HashMap};

use super::configuration::{Configuration, ConfigurationKey};
use crate::config::OrEngine;
use crate::error::{Error, Result};
use crate::game::GameId;
use crate::report::players::PlayerList;
use crate::report::words::count;
use crate::results::{Folder, Row, ScalingRow, SimulatedRow};
use crate::search::Scheme;
use crate::stats::geometric_mean;

pub struct ScalingSummary {
    pub game: GameId,
    /// By player and search in the config's order, then by depth, scheme and threads.
    pub configurations: Vec<Configuration>,
    /// The text of each position that was timed, by its number.
    pub positions: Vec<String>,
    /// Whether more than one depth was timed.
    pub has_several_depths: bool,
    /// The player and the search, as far as all configurations have the same.
    shared: Vec<String>,
}

/// How the serial search of one player and algorithm grows with depth.
pub struct NodeGrowth<'a> {
    pub deepest: &'a Configuration,
    /// Each depth, with the geometric mean of the nodes over the positions that all depths have.
    pub nodes: Vec<(f64, f64)>,
}

/// The searches that were timed, game by game.
pub fn read_timed(folder: &Folder, names: &mut PlayerList) -> Result<Vec<ScalingSummary>> {
    let fault = (ScalingRow::FILE, "a row has a negative `wall_ms`, or no `threads`");
    read(folder, folder.scaling()?, fault, names)
}

/// The searches on simulated cores, as if their simulated times had been measured.
pub fn read_simulated(folder: &Folder, names: &mut PlayerList) -> Result<Vec<ScalingSummary>> {
    let fault = (SimulatedRow::FILE, "a row has a negative `simulated_ms`, or no `cores`");
    read(folder, folder.simulated()?.map(|row| Ok(row?.as_timing())), fault, names)
}

/// An impossible row is refused with the name of its `file` and the `cause`.
fn read(
    folder: &Folder,
    rows: impl Iterator<Item = Result<ScalingRow>>,
    (file, cause): (&str, &str),
    names: &mut PlayerList,
) -> Result<Vec<ScalingSummary>> {
    let mut games = BTreeMap::<GameId, (HashMap<String, usize>, BTreeMap<_, Vec<_>>)>::new();
    for row in rows {
        let mut row = row?;
        if row.wall_ms < 0.0 || row.threads == 0 {
            return Err(Error::Input(format!("{}: {cause}", folder.path.join(file).display())));
        }
        let ScalingRow { search, depth, parallel: scheme, threads, .. } = row;
        let key =
            ConfigurationKey { player: names.enter(&row.player), search, depth, scheme, threads };
        let (positions, by_key) = games.entry(row.game).or_default();
        let next = positions.len();
        let position = *positions.entry(std::mem::take(&mut row.position)).or_insert(next);
        by_key.entry(key).or_default().push((position, row));
    }

    let config = folder.manifest.plan.scaling.as_ref();
    let listed = |key: &ConfigurationKey| {
        let config = config?;
        let player = config.players.iter().position(|name| name == names.name(key.player));
        Some((player, config.searches.iter().position(|&search| key.search == search)))
    };
    let mut scalings = Vec::new();
    for (game, (positions, by_key)) in games {
        let mut rows = Vec::from_iter(by_key);
        rows.sort_by_cached_key(|(key, _)| listed(key));
        let mut texts = vec![String::new(); positions.len()];
        for (text, number) in positions {
            texts[number] = text;
        }
        scalings.push(ScalingSummary::new(game, texts, rows, names));
    }
    scalings.sort_by_key(|scaling| config?.games.iter().position(|&game| game == scaling.game));
    Ok(scalings)
}

impl ScalingSummary {
    fn new(
        game: GameId,
        positions: Vec<String>,
        rows: Vec<(ConfigurationKey, Vec<(usize, ScalingRow)>)>,
        names: &PlayerList,
    ) -> Self {
        let keys: Vec<ConfigurationKey> = rows.iter().map(|(key, _)| *key).collect();
        let first = keys[0];
        let players_differ = keys.iter().any(|key| key.player != first.player);
        let searches_differ = keys.iter().any(|key| key.search != first.search);
        let parts = |key: ConfigurationKey, differing: bool| -> Vec<String> {
            let player = (players_differ == differing).then(|| names.shown(key.player));
            let search = (searches_differ == differing).then(|| key.search.to_string());
            player.into_iter().chain(search).collect()
        };
        let new = |(key, rows)| Configuration::new(key, parts(key, true).join(" "), rows);
        let mut configurations: Vec<Configuration> = rows.into_iter().map(new).collect();

        let places: BTreeMap<_, usize> = keys.iter().copied().zip(0..).collect();
        for (place, &key) in keys.iter().enumerate() {
            let find = |key: ConfigurationKey| Some(&configurations[*places.get(&key)?]);
            let own = &configurations[place];
            let serial =
                ConfigurationKey { scheme: OrEngine::Own(Scheme::Serial), threads: 1, ..key };
            let leading = ConfigurationKey { player: first.player, search: first.search, ..key };
            let versus_serial = find(serial).map(|serial| own.against_serial(serial));
            let versus_first = find(leading).map(|leading| own.speedup_over(leading));
            configurations[place].versus_serial = versus_serial.unwrap_or_default();
            configurations[place].versus_first = versus_first.unwrap_or_default();
        }
        let depths = || keys.iter().filter_map(|key| key.depth);
        let has_several_depths = depths().min() != depths().max();
        Self { game, configurations, positions, has_several_depths, shared: parts(first, false) }
    }

    /// The configurations of each player and search.
    pub fn searchers(&self) -> impl Iterator<Item = &[Configuration]> {
        self.configurations
            .chunk_by(|a, b| (a.key.player, a.key.search) == (b.key.player, b.key.search))
    }

    /// The configurations of each player and search at its greatest depth, the serial one first.
    pub fn deepest(&self) -> impl Iterator<Item = &[Configuration]> {
        self.searchers()
            .filter_map(|all| all.chunk_by(|a, b| a.key.depth == b.key.depth).next_back())
    }

    /// The [`ScalingSummary::deepest`] configurations of each parallel scheme, by threads, after
    /// the place of their player and search.
    pub fn parallel_schemes(&self) -> impl Iterator<Item = (usize, &[Configuration])> {
        self.deepest().enumerate().flat_map(|(searcher, all)| {
            let schemes = all.chunk_by(|a, b| a.key.scheme == b.key.scheme);
            schemes.filter(|scheme| !scheme[0].is_serial()).map(move |scheme| (searcher, scheme))
        })
    }

    /// What all the configurations share, such as `Drake, pvs, depth 6, 8 positions`.
    pub fn setting(&self, with_depth: bool) -> String {
        let mut parts = self.shared.clone();
        let mut depths = self.deepest().filter_map(|all| all[0].key.depth);
        if let Some(depth) = depths.next().filter(|_| with_depth) {
            let is_shared = depths.all(|other| other == depth);
            parts.push(if is_shared {
                format!("depth {depth}")
            } else {
                "each at its greatest depth".into()
            });
        }
        parts.push(count(self.positions.len(), "position"));
        parts.join(", ")
    }

    /// How many searches were timed.
    pub fn searches(&self) -> usize {
        self.configurations.iter().map(|configuration| configuration.timed).sum()
    }

    /// The growth of each player and algorithm that was timed at several depths.
    pub fn growths(&self) -> Vec<NodeGrowth<'_>> {
        self.searchers().filter_map(NodeGrowth::of).collect()
    }
}

impl<'a> NodeGrowth<'a> {
    fn of(searcher: &'a [Configuration]) -> Option<Self> {
        let serial: Vec<_> = searcher.iter().filter(|each| each.is_serial()).collect();
        let is_everywhere = |place| serial.iter().all(|each| each.first_nodes.contains_key(place));
        let point = |each: &&'a Configuration| {
            let positions = each.first_nodes.iter().filter(|(place, _)| is_everywhere(*place));
            let nodes = geometric_mean(positions.filter_map(|(_, nodes)| *nodes))?;
            Some((f64::from(each.key.depth?), nodes))
        };
        let nodes: Vec<_> = serial.iter().filter_map(point).collect();
        (nodes.len() > 1).then_some(Self { deepest: serial.last()?, nodes })
    }

    /// The factor by which one more turn of depth multiplies the nodes, by least squares.
    pub fn branching_factor(&self) -> f64 {
        let middle = self.nodes.iter().map(|point| point.0).sum::<f64>() / self.nodes.len() as f64;
        let rise: f64 = self.nodes.iter().map(|(depth, nodes)| (depth - middle) * nodes.ln()).sum();
        let run: f64 = self.nodes.iter().map(|(depth, _)| (depth - middle).powi(2)).sum();
        (rise / run).exp()
    }
}
