//! Tests of the real binary. They are one crate so that they link once.
//! They need a Unix, for its signals and for engines that are shell scripts.
#![cfg(unix)]

mod chess;
mod clusters;
mod engines;
mod experiments;
mod file_systems;
mod help;
mod interruptions;
mod learning;
mod manual;
mod playing;
mod records;
mod reports;
mod searching;
mod solution;
mod storing;
mod support;
