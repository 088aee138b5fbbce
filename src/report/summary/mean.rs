pub use crate::stats::Mean;
