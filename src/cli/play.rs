//! `plybench play`.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use super::arguments::{check_engines, position};
use crate::config::parse_spec;
use crate::console::{print, stop_on_signal, tell};
use crate::error::{Error, Result};
use crate::game::{GameId, Position, Side};
use crate::play::network::{Host, Invitation};
use crate::play::{GameSettings, InteractiveGame, Participant, Rows, check_folder, save};
use crate::player::Termination;
use crate::plugin::Run;
use crate::random::hash_text;
use crate::report;
use crate::search::Stop;

const DEFAULT_SEED: u64 = 1;
const HUMAN: &str = "human";
const REMOTE: &str = "remote";
/// Long enough to follow a game that two AIs play.
const WATCHING_DELAY: Duration = Duration::from_millis(600);

/// Play a game in the terminal or over a network, or watch one
///
/// Type `help` during the game for its rules and commands. The game is added to a results folder,
/// even if you leave it.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  plybench play linja --second drake,depth=3\n  \
    plybench play connect6 --first alex --second kira\n  plybench play linja --host 4000")]
pub struct Args {
    /// The game, such as linja or connect6
    #[arg(required_unless_present = "join")]
    game: Option<GameId>,
    /// The first side: `human`, a player's keys such as `drake,depth=4`, `CONFIG.toml:NAME`, or
    /// with --host `remote`
    #[arg(long, value_name = "SPEC", default_value = HUMAN)]
    first: String,
    /// The second side [default: `neutral` against a person, and else `human`; with --host, the guest]
    #[arg(long, value_name = "SPEC")]
    second: Option<String>,
    /// The position to start from
    #[arg(long, default_value = "start")]
    position: String,
    /// The results folder that collects your games
    #[arg(long, value_name = "DIR", default_value = "results/play")]
    out: PathBuf,
    /// The wait between two AIs' turns [default: 600ms in a terminal]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    delay: Option<Duration>,
    /// Seeds the `random` style, the `uct` search and the dice [default: 1, and new dice each game]
    #[arg(long)]
    seed: Option<u64>,
    /// Wait for a guest on this port, on the loopback address unless another is given
    #[arg(long, value_name = "[ADDRESS:]PORT", help_heading = "Over a network")]
    host: Option<String>,
    /// How long a guest whose connection has dropped has to join again
    #[arg(long, value_name = "TIME", default_value = "5m", value_parser = humantime::parse_duration)]
    #[arg(requires = "host", help_heading = "Over a network")]
    rejoin_time: Duration,
    /// Join the game of a host
    #[arg(long, value_name = "ADDRESS:PORT", requires = "code", help_heading = "Over a network")]
    #[arg(conflicts_with_all = ["game", "first", "second", "position", "host"])]
    join: Option<String>,
    /// The code that the host has printed
    #[arg(long, requires = "join", conflicts_with = "game", help_heading = "Over a network")]
    code: Option<String>,
    /// With --join: who plays, as for --first [default: human]
    #[arg(long, value_name = "SPEC", requires = "join", conflicts_with = "game")]
    #[arg(help_heading = "Over a network")]
    player: Option<String>,
}

impl Run for Args {
    fn run(&self) -> Result<()> {
        let stop = stop_on_signal()?;
        match self.game {
            Some(game) => self.referee(game, &stop)?,
            None => self.join(&stop)?,
        }
        if stop.is_requested() { Err(Error::Interrupted) } else { Ok(()) }
    }
}

impl Args {
    fn referee(&self, game: GameId, stop: &Stop) -> Result<()> {
        let opening = position(game, &self.position)?;
        let participants = self.participants(game)?;
        check_opening(game, &*opening, participants.iter().flatten())?;
        let mut host = None;
        if let Some((address, own)) = self.host.as_ref().zip(participants.iter().flatten().next()) {
            let guest = if participants[0].is_none() { Side::First } else { Side::Second };
            check_folder(&self.out)?;
            let listening =
                Host::listen(address, game, &*opening, &own.name, guest, self.rejoin_time, stop)?;
            tell(&format!("Waiting for a guest, who joins with: {}", listening.join_command()));
            host = Some(listening);
        }
        check_players(participants.iter().flatten(), stop)?;
        let delay = self.delay.or(io::stdout().is_terminal().then_some(WATCHING_DELAY));
        let delay = delay.unwrap_or_default();
        let seed = self.seed.unwrap_or(DEFAULT_SEED);
        // A person who plays again must not know the rolls to come.
        let dice_seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()));
        let settings = GameSettings { game, opening, participants, seed, dice_seed, delay };
        let mut interactive = InteractiveGame::new(settings, host, stop)?;
        check_folder(&self.out)?;
        self.save(interactive.play()?)?;
        interactive.close()
    }

    fn join(&self, stop: &Stop) -> Result<()> {
        let [address, code] =
            [&self.join, &self.code].map(|word| word.as_deref().unwrap_or_default());
        let invitation = Invitation::fetch(address, code, stop)?;
        let own = participant(invitation.game, self.player.as_deref().unwrap_or(HUMAN))?;
        check_opening(invitation.game, &*invitation.opening, [&own])?;
        check_players([&own], stop)?;
        check_folder(&self.out)?;
        let mut guest = invitation.accept(own, self.seed.unwrap_or(DEFAULT_SEED))?;
        self.save(guest.play()?)?;
        guest.close()
    }

    /// The first and the second side; `None` for a guest.
    fn participants(&self, game: GameId) -> Result<[Option<Participant>; 2]> {
        let read = |spec: &str| {
            let is_remote = spec.trim().eq_ignore_ascii_case(REMOTE);
            (!is_remote).then(|| participant(game, spec)).transpose()
        };
        let first = read(&self.first)?;
        let opponent = match &first {
            Some(_) if self.host.is_some() => REMOTE,
            Some(first) if first.is_person() => "neutral",
            _ => HUMAN,
        };
        let both = [first, read(self.second.as_deref().unwrap_or(opponent))?];
        match (both.iter().flatten().count(), &self.host) {
            (2, None) | (1, Some(_)) => Ok(both),
            (_, None) => Err(Error::Input("a `remote` side needs --host".into())),
            _ => Err(Error::Input(
                "with --host, one of --first and --second must be `remote`".into(),
            )),
        }
    }

    fn save(&self, (game, turns): Rows) -> Result<()> {
        if game.turns == 0 && game.termination == Termination::Abandoned {
            return print("No turn was played, so there is nothing to save.\n");
        }
        let record = game.record.clone();
        let number = save(&self.out, game, turns)
            .map_err(|cause| Error::Failure(format!("{cause}\nThe game's turns were: {record}")))?;
        let page = self.out.join(report::PAGE);
        print(&format!("Saved as game {number}. Report: {}\n", page.display()))
    }
}

fn participant(game: GameId, spec: &str) -> Result<Participant> {
    if spec.trim().eq_ignore_ascii_case(HUMAN) {
        return Ok(Participant { name: HUMAN.into(), config: None });
    }
    let (name, config) = parse_spec(game, spec)?;
    let name = if spec.contains('=') { name_with_keys(&name, spec.trim()) } else { name };
    Ok(Participant { name, config: Some(config) })
}

/// Keys are part of a name, so that the report never pools two different players. A name goes into
/// the report and over the network, so a hash stands for keys that have a command or a path.
fn name_with_keys(name: &str, spec: &str) -> String {
    let is_private = |word: &str| match word.split('=').next().unwrap_or_default().trim() {
        "command" | "dir" | "files" => true,
        "clock" => false,
        _ => word.contains(['/', '\\']),
    };
    let name = if spec.to_lowercase().split(',').any(is_private) {
        format!("{name} #{:06x}", hash_text(spec) & 0xff_ffff)
    } else {
        spec.into()
    };
    name.replace(char::is_control, " ")
}

fn check_opening<'a>(
    game: GameId,
    opening: &dyn Position,
    participants: impl IntoIterator<Item = &'a Participant>,
) -> Result<()> {
    if opening.is_over() {
        return Err(Error::Input("bad --position: the game is already over".into()));
    }
    let is_start = opening.text() == game.rules()?.start().text();
    if !is_start && !participants.into_iter().all(Participant::takes_positions) {
        return Err(Error::Input("the engine's protocol cannot carry a --position".into()));
    }
    Ok(())
}

fn check_players<'a>(all: impl IntoIterator<Item = &'a Participant>, stop: &Stop) -> Result<()> {
    check_engines(
        all.into_iter().filter_map(|player| Some((&*player.name, player.config.as_ref()?))),
        stop,
    )
}
