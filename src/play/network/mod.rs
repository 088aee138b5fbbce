//! A game between two machines: a host that referees, and one guest.

mod connection;
mod guest;
mod guest_timer;
mod host;
mod host_link;
mod invitation;
mod listener;
mod message;

pub use host::Host;
pub use invitation::Invitation;
