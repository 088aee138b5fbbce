//! Tests of the real binary. They are one crate so that they link once.

mod experiments;
mod reports;
mod searching;
mod solution;
mod support;
