//! The built-in games. Each plugs into the harness as any other game could.

mod chess;
mod connect6;
pub mod export;
mod gtp;
mod instructions;
mod linja;
mod sgf;
#[cfg(test)]
mod tests;

pub use chess::Chess;
pub use connect6::{Connect6, Connect6Tree, training};
pub use gtp::GTP;
pub use linja::{Linja, LinjaTree};

use crate::game::Provenance;
use crate::plugin::Plugin;

/// The games of every plybench program. Seeds depend on their order.
pub fn built_in() -> Vec<Plugin> {
    vec![
        Plugin { provenance: Provenance::Default, ..linja::plugin() },
        Plugin { provenance: Provenance::Default, ..connect6::plugin() },
        Plugin { provenance: Provenance::BuiltIn, ..chess::plugin() },
    ]
}

/// Registers the built-in games for a unit test, and returns the one called `name`.
#[cfg(test)]
pub fn for_test(name: &str) -> crate::game::GameId {
    for plugin in built_in() {
        let _ = plugin.install();
    }
    name.parse().unwrap()
}
