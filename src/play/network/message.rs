//! What a host and its guest send each other: a greeting each, and then a line of JSON a message.

use std::num::NonZeroU32;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::experiment::TimeControl;
use crate::game::Side;
use crate::player::{Choice, Clock, Source, Termination};
use crate::results::GameResult;

/// The protocol's version, which rises whenever an older end could not read a message. The
/// greetings never change.
pub const VERSION: u32 = 1;
const GREETING: &str = "plybench play";
/// The most characters that are kept of a name, a turn or a reason.
const MAX_TEXT: usize = 200;

/// The word after the version in the host's greeting.
pub const WELCOME: &str = "welcome";
pub const WRONG_CODE: &str = "wrong-code";
pub const WRONG_VERSION: &str = "wrong-version";
pub const TAKEN: &str = "taken";

/// The first line from either end. The guest's `word` is its code.
pub fn greeting(word: &str) -> String {
    format!("{GREETING} {VERSION} {word}")
}

/// The version and the word in a greeting.
pub fn read_greeting(line: &str) -> Option<(u32, &str)> {
    let (version, word) = line.strip_prefix(GREETING)?.trim().split_once(' ')?;
    Some((version.parse().ok()?, word))
}

/// A game that waits for its guest.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Offer {
    pub game: String,
    pub opening: String,
    pub host_name: String,
    pub guest_is_first: bool,
}

impl Offer {
    pub fn guest_side(&self) -> Side {
        if self.guest_is_first { Side::First } else { Side::Second }
    }

    /// The first and the second player's names. They show which end is which, so that a player
    /// on another machine is never pooled with one of the same name here.
    pub fn names(&self, guest_name: &str) -> [String; 2] {
        let mut names = [(&*self.host_name, "host"), (guest_name, "guest")]
            .map(|(name, end)| format!("{}@{end}", printable(name)));
        names.rotate_left(usize::from(self.guest_is_first));
        names
    }
}

/// Who the guest is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct GuestInfo {
    pub name: String,
    pub is_person: bool,
    /// The guest's clock: its base time and increment, and its margin.
    pub clock_us: Option<[u64; 3]>,
    /// The turns in each period of that clock, if it has periods.
    pub clock_period: Option<NonZeroU32>,
}

impl GuestInfo {
    pub fn new(
        name: &str,
        is_person: bool,
        TimeControl { clock, margin, .. }: TimeControl,
    ) -> Self {
        let clock_us = clock.map(|clock| [clock.base, clock.increment, margin].map(micros));
        let clock_period = clock.and_then(|clock| NonZeroU32::new(clock.period?));
        Self { name: name.into(), is_person, clock_us, clock_period }
    }

    pub fn time_control(&self) -> TimeControl {
        let control = |[base, increment, margin]: [Duration; 3]| TimeControl {
            clock: Some(Clock { base, increment, period: self.clock_period.map(u32::from) }),
            movetime: None,
            margin,
        };
        self.clock_us.map(|times| control(times.map(Duration::from_micros))).unwrap_or_default()
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Message {
    /// From either end, every two seconds.
    Ping,
    /// From either end, when its person wants their last turn back.
    AskTakeBack,
    /// From either end, in answer to [`Message::AskTakeBack`].
    AnswerTakeBack(bool),

    /// From the host, first.
    Offer(Offer),
    /// From the host, to a guest that is not the one that the game began with.
    OtherGuestExpected,
    /// From the host, for each turn that it has accepted.
    Played { turn: String, wall_us: u64, by_person: bool },
    /// From the host, with both sides' time left and increments, and the guest's turns to go.
    YourTurn { clocks_us: [Option<u64>; 2], increments_us: [u64; 2], turns_to_go: Option<u32> },
    /// From the host, last.
    End { result: GameResult, termination: Termination, reason: String },

    /// From the guest, once it is ready to play.
    Join(GuestInfo),
    /// From the guest, with the number of turns that came before.
    Play { after: usize, turn: String },
    /// From the guest, at any time.
    Forfeit { termination: Termination, reason: String },
    /// From the guest, last.
    Received,
}

pub fn micros(time: Duration) -> u64 {
    time.as_micros().try_into().unwrap_or(u64::MAX)
}

/// A turn from the other machine. Only its time is known, as the host has measured it.
pub fn remote_choice(turn: &str, wall: Duration, by_person: bool) -> Choice {
    let source = if by_person { Source::Human } else { Source::Engine };
    Choice::unmeasured(printable(turn), wall, source)
}

/// The start of a text from the other end, with nothing that a terminal would act on.
pub fn printable(text: &str) -> String {
    let is_unsafe = |letter: char| {
        let reorders = matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        letter.is_control() || reorders || matches!(letter, '\u{fffe}' | '\u{ffff}')
    };
    text.chars().take(MAX_TEXT).collect::<String>().replace(is_unsafe, " ").trim().into()
}
