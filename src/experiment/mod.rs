//! The tournament and the scaling experiment.
