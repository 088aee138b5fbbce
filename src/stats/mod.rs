//! Elo, SPRT and intervals, as pure functions.
