//! Moved to `game::State`.
