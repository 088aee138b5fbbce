pub use crate::results::pairs::Sequential;
