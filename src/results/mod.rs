//! The rows of a run, and the folder that holds them.
