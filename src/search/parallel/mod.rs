//! The parallel schemes, and what their threads share.

pub mod in_progress;
mod risk;
mod schemes;
mod sharing;
pub mod split_point;
pub mod split_queue;
mod stealing;
#[cfg(test)]
mod tests;
pub mod tree;
