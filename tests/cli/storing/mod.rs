//! What configs mean, and what results folders hold.

mod defaults;
mod shapes;
