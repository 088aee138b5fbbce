//! Tests of the real binary. They are one crate so that they link once.

mod experiments;
mod learning;
mod reports;
mod searching;
mod solution;
mod support;
