//! What configs mean, and what results folders hold.

mod defaults;
mod identities;
mod own_files;
mod released;
mod shapes;
