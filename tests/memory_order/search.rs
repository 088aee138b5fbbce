//! The search's own files for what threads share, on loom's types.

pub use loom::sync;

#[path = "../../src/search/table/bucket.rs"]
pub mod bucket;
#[path = "../../src/search/control.rs"]
pub mod control;
#[path = "../../src/search/node.rs"]
pub mod node;
#[path = "../../src/search/parallel/risk.rs"]
pub mod risk;
#[path = "../../src/search/root.rs"]
pub mod root;
#[path = "../../src/search/parallel/split_point.rs"]
pub mod split_point;
#[path = "../../src/search/parallel/split_queue.rs"]
pub mod split_queue;

pub mod limits {
    pub use plybench::internals::{Limits, Stop};
}

pub mod tree {
    pub use plybench::internals::Tree;
}

pub mod value {
    pub use plybench::internals::{Branch, Candidate, DECISIVE, INFINITE, Score, Value};
}

/// Real threads are charged for nothing.
pub mod simulation {
    #[derive(Default)]
    pub struct CacheLine {}
}

pub mod cores {
    use std::time::Duration;

    use loom::sync::{Mutex, MutexGuard};

    use super::simulation::CacheLine;

    pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
        mutex.lock().unwrap()
    }

    pub struct Core;

    impl Core {
        pub fn charge_read(&self, _: &CacheLine) {}

        pub fn charge_write(&self, _: &CacheLine) {}

        pub fn is_simulated(&self) -> bool {
            false
        }

        pub fn clock_in_nodes(&self) -> Option<u64> {
            None
        }

        pub fn now(&self) -> Duration {
            Duration::ZERO
        }
    }
}
