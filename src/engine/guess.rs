//! Which protocol an engine speaks, when it does not answer in the one that it was given.

use std::time::Duration;

use super::client::{ClientSettings, EnginePipes};
use super::command::EngineSettings;
use super::protocol::Protocol;

/// How long an engine that has loaded has to answer each greeting.
const GREETING_TIMEOUT: Duration = Duration::from_millis(400);

/// Greets the engine in each other protocol, and says which it answers, as a clause to end a
/// message with. The process is of no further use.
pub fn protocol_hint(pipes: &mut EnginePipes, settings: &EngineSettings) -> Option<String> {
    let EngineSettings { engine, game, .. } = settings;
    let mut others = Protocol::all();
    others.retain(|&other| other != engine.protocol);
    // The likelier come first, since an unknown command may end an engine.
    others.sort_by_key(|other| (other.check_game(*game).is_err(), !other.carries("clock")));
    let bare = ClientSettings {
        options: &[],
        threads: 1,
        threads_option: None,
        timeout: GREETING_TIMEOUT,
        ..settings.for_client()
    };
    let spoken = others.into_iter().find(|other| {
        pipes.discard_output();
        (other.client)().handshake(pipes, &bare).is_ok()
    })?;
    Some(match spoken.check_game(*game) {
        Ok(()) => format!("; it answers `{spoken}`, so try `protocol = \"{spoken}\"`"),
        Err(cause) => format!("; it answers `{spoken}`, but {cause}"),
    })
}
