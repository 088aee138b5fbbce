//! Tournaments and serial-against-parallel search benchmarks for Linja and Connect6.
//!
//! The supported interface is the `plybench` program: its commands, config keys and CSV columns.
//! This library exposes only [`main`], which runs it.

// Each module uses only those declared above it.
mod clock;
mod error;
mod named;
mod random;

mod stats;

mod search;

mod games;

mod records;

mod player;

mod config;

mod results;

mod experiment;

mod report;

mod play;

mod cli;

pub use cli::main;
