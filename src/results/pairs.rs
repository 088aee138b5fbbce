#[path = "evidence.rs"]
mod evidence;
#[path = "sequential.rs"]
mod sequential;

pub use evidence::{Evidence, Played};
pub use sequential::Sequential;
