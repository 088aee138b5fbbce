//! How a guest joins a game.

use std::io;
use std::net::{TcpStream, ToSocketAddrs};
use std::time::Instant;

use super::connection::{Connection, POLL, SILENCE_LIMIT};
use super::guest::Guest;
use super::host_link::HostLink;
use super::message::{
    GuestInfo, Message, Offer, TAKEN, VERSION, WELCOME, WRONG_CODE, greeting, printable,
    read_greeting,
};
use crate::error::{Error, Result};
use crate::game::{GameId, Position};
use crate::play::local::{LocalPlayer, Participant};
use crate::play::screen::Screen;
use crate::search::Stop;

/// A host's game, which has admitted this machine and waits for its player.
pub struct Invitation {
    /// The game.
    pub game: GameId,
    /// The position that the game starts from.
    pub opening: Box<dyn Position>,
    offer: Offer,
    link: HostLink,
    stop: Stop,
}

impl Invitation {
    /// Connects to the host at `address`, and shows it `code`.
    pub fn fetch(address: &str, code: &str, stop: &Stop) -> Result<Self> {
        let mut connection = connect(address, stop)?;
        connection.output.send_line(&greeting(&printable(code)));
        check_greeting(address, &next_line(&mut connection, stop)?)?;
        let Ok(Message::Offer(offer)) = serde_json::from_str(&next_line(&mut connection, stop)?)
        else {
            return Err(Error::Failure(format!("{address} offered no game")));
        };
        let game: GameId = offer.game.parse().map_err(|_| {
            let name = printable(&offer.game);
            Error::Input(format!("the host plays `{name}`, a game that this program does not have"))
        })?;
        let refuse = |cause: String| {
            Error::Failure(format!("the host's opening is bad: {}", printable(&cause)))
        };
        let opening = game.parse(&offer.opening).map_err(refuse)?;
        let link = HostLink::open(connection, stop.clone())?;
        Ok(Self { game, opening, offer, link, stop: stop.clone() })
    }

    /// Joins the game with `participant`, or joins it again.
    pub fn accept(self, participant: Participant, seed: u64) -> Result<Guest> {
        let Self { game, opening, offer, link, stop } = self;
        let side = offer.guest_side();
        let names = offer.names(&participant.name);
        let mut screen = Screen::new(game, opening, names, &stop)?;
        screen.is_coached = false;
        let info =
            GuestInfo::new(&participant.name, participant.is_person(), participant.time_control());
        let player = LocalPlayer::new(participant, side, seed, &screen)?;
        link.output.send(&Message::Join(info));
        Ok(Guest::new(screen, player, side, link))
    }
}

fn connect(address: &str, stop: &Stop) -> Result<Connection> {
    let addresses = address.to_socket_addrs().map_err(|cause| {
        Error::Input(format!("bad --join `{address}`, which must be ADDRESS:PORT: {cause}"))
    })?;
    let mut outcome = Err(io::Error::other("it has no address"));
    for candidate in addresses.take_while(|_| !stop.is_requested()) {
        outcome = outcome.or_else(|_| TcpStream::connect_timeout(&candidate, SILENCE_LIMIT));
    }
    if stop.is_requested() {
        return Err(Error::Interrupted);
    }
    (outcome.and_then(Connection::new))
        .map_err(|cause| Error::Failure(format!("cannot reach a host at {address}: {cause}")))
}

/// The host's next line, which is empty if the host is silent or has closed the connection.
fn next_line(connection: &mut Connection, stop: &Stop) -> Result<String> {
    let start = Instant::now();
    while start.elapsed() < SILENCE_LIMIT {
        if stop.is_requested() {
            return Err(Error::Interrupted);
        }
        match connection.read_line(Instant::now() + POLL) {
            Ok(None) => {}
            Ok(Some(line)) => return Ok(line),
            Err(_) => break,
        }
    }
    Ok(String::new())
}

fn check_greeting(address: &str, line: &str) -> Result<()> {
    Err(match read_greeting(line) {
        Some((VERSION, WELCOME)) => return Ok(()),
        Some((VERSION, WRONG_CODE)) => Error::Input("the host refused the code".into()),
        Some((VERSION, TAKEN)) => Error::Input(format!(
            "the game already has its guest; if that was you, try again in {} s",
            SILENCE_LIMIT.as_secs()
        )),
        Some((version, _)) if version != VERSION => Error::Input(format!(
            "the host has version {version} of the network protocol, and this plybench has version \
             {VERSION}; use the same release at both ends"
        )),
        _ => Error::Failure(format!("what answers at {address} is not a plybench host")),
    })
}
