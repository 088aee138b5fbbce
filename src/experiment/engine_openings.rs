//! Moved to `engine::rulebook`.
