//! Simulated cores: the real search code on any number of virtual cores, on one real one.
//!
//! Each core is a coroutine with a clock that advances with its work, and the one that is furthest
//! behind runs next. Nothing depends on real time, so the same search always gives the same result.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{io, mem};

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};
use parking_lot::Mutex;

use self::cost::{TRANSFER, WAKE};
use super::tree::WorkTimes;

/// The most cores that can be simulated.
pub const MAX_SIMULATED_CORES: usize = 256;

/// What sharing costs, in nanoseconds, as `cargo bench --bench costs` measures it.
pub mod cost {
    /// A cache line moves between cores.
    pub const TRANSFER: u64 = 150;
    /// A branch is taken from a split point and its result recorded, with no other core there.
    pub const JOB: u64 = 290;
    /// A thread merges its history with the common one.
    pub const MERGE: u64 = 1_700;
    /// A sleeping thread joins a search.
    pub const WAKE: u64 = 73_000;
    /// An idle thread spins once.
    pub const SPIN: u64 = 60;
    /// An idle thread yields its core once.
    pub const YIELD: u64 = 1_900;
    /// An idle thread sleeps once.
    pub const SLEEP: u64 = 160_000;
}

/// How many nanoseconds a core may run ahead of the others while it shares nothing but the tables.
const QUANTUM: u64 = 1_000;

/// Which simulated cores have a copy of some shared data. Real cores never touch it.
#[derive(Default)]
pub struct CacheLine {
    holders: [AtomicU64; MAX_SIMULATED_CORES / 64],
    /// When the line's last transfer for writing ends.
    free_at: AtomicU64,
}

/// The work of all cores so far.
#[derive(Default)]
struct Totals {
    nodes: Cell<u64>,
    node_time: Cell<u64>,
}

/// One simulated core. All times are nanoseconds.
pub struct VirtualCore<'a> {
    id: usize,
    times: WorkTimes,
    totals: &'a Totals,
    /// Takes this core's clock, and gives that of the next core when this one is resumed.
    yielder: &'a Yielder<u64, u64>,
    clock: Cell<u64>,
    next_clock: Cell<u64>,
    nodes: Cell<u64>,
}

impl VirtualCore<'_> {
    pub fn clock(&self) -> u64 {
        self.clock.get()
    }

    /// The nodes that one core would have visited by now, had it done nothing else.
    pub fn clock_in_nodes(&self) -> u64 {
        let Totals { nodes, node_time } = self.totals;
        let scaled = u128::from(self.clock()) * u128::from(nodes.get());
        (scaled / u128::from(node_time.get().max(1))) as u64
    }

    /// Lets `time` pass.
    pub fn spend(&self, time: u64) {
        self.clock.update(|clock| clock + time);
        self.wait_for_others(QUANTUM);
    }

    /// Charges for the nodes up to a total of `nodes`, of which `inner` are new inner nodes.
    pub fn visit(&self, nodes: u64, inner: u64) {
        let new = nodes - self.nodes.replace(nodes);
        let time = new * self.times.node + inner * self.times.inner_node;
        self.totals.nodes.update(|total| total + new);
        self.totals.node_time.update(|total| total + time);
        self.spend(time);
    }

    pub fn copy_position(&self) {
        self.spend(self.times.copy);
    }

    pub fn transfer(&self, lines: u64) {
        self.spend(lines * TRANSFER);
    }

    /// Charges a transfer unless this core has a copy. No other core runs meanwhile.
    pub fn read(&self, line: &CacheLine) {
        let word = &line.holders[self.id / 64];
        let bit = 1 << (self.id % 64);
        let holders = word.load(Relaxed);
        if holders & bit == 0 {
            word.store(holders | bit, Relaxed);
            self.clock.update(|clock| clock + TRANSFER);
        }
    }

    /// Charges a transfer unless this core has the only copy. Writers take turns.
    pub fn write(&self, line: &CacheLine) {
        let own = |word: usize| u64::from(word == self.id / 64) << (self.id % 64);
        let words = || line.holders.iter().enumerate();
        if words().any(|(word, holders)| holders.load(Relaxed) & !own(word) != 0) {
            self.wait_for_others(0);
            self.clock.update(|clock| clock.max(line.free_at.load(Relaxed)) + TRANSFER);
            line.free_at.store(self.clock(), Relaxed);
        }
        for (word, holders) in words() {
            holders.store(own(word), Relaxed);
        }
    }

    /// Lets the others run if this core is more than `lead` ahead of one.
    fn wait_for_others(&self, lead: u64) {
        if self.clock() > self.next_clock.get().saturating_add(lead) {
            self.next_clock.set(self.yielder.suspend(self.clock()));
        }
    }
}

/// A stack for each simulated core.
pub struct Simulator(Mutex<Vec<DefaultStack>>);

impl Simulator {
    pub fn new(cores: usize, stack_bytes: usize) -> io::Result<Self> {
        let stacks: io::Result<_> = (0..cores).map(|_| DefaultStack::new(stack_bytes)).collect();
        Ok(Self(Mutex::new(stacks?)))
    }

    /// Runs `work` on each core, and gives the results in their order.
    ///
    /// All cores are on the caller's thread, so while time passes `work` must hold no lock that another
    /// core may want.
    pub fn run<R>(&self, times: WorkTimes, work: impl Fn(usize, &VirtualCore) -> R) -> Vec<R> {
        let mut stacks = self.0.lock();
        let totals = &Totals::default();
        let work = &work;
        let mut coroutines = Vec::new();
        // The cores that are not running, by their clocks.
        let mut waiting = BinaryHeap::new();
        for (id, stack) in stacks.iter_mut().enumerate() {
            let start = if id == 0 { 0 } else { WAKE };
            let run = move |yielder: &Yielder<u64, u64>, next_clock: u64| {
                let [clock, next_clock, nodes] = [start, next_clock, 0].map(Cell::new);
                work(id, &VirtualCore { id, times, totals, yielder, clock, next_clock, nodes })
            };
            // SAFETY: `coroutines` is dropped before `stacks`, `totals` and `work`, which it borrows.
            // Cores change every few microseconds, and waking a thread takes longer than that.
            coroutines.push(unsafe { Coroutine::with_stack_unchecked(stack, run) });
            waiting.push(Reverse((start, id)));
        }
        let mut results: Vec<_> = coroutines.iter().map(|_| None).collect();
        let mut running = waiting.pop();
        while let Some(Reverse((_, id))) = running {
            let next_clock = waiting.peek().map_or(u64::MAX, |&Reverse((clock, _))| clock);
            running = match coroutines[id].resume(next_clock) {
                CoroutineResult::Yield(clock) => waiting
                    .peek_mut()
                    .map(|mut next| mem::replace(&mut *next, Reverse((clock, id)))),
                CoroutineResult::Return(result) => {
                    results[id] = Some(result);
                    waiting.pop()
                }
            };
        }
        results.into_iter().flatten().collect()
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    const TIMES: WorkTimes = WorkTimes { node: 10, inner_node: 100, copy: 0 };

    fn run<R>(cores: usize, work: impl Fn(usize, &VirtualCore) -> R) -> Vec<R> {
        Simulator::new(cores, 1 << 18).unwrap().run(TIMES, work)
    }

    #[test]
    fn no_core_acts_more_than_a_quantum_ahead_of_another() {
        let events = RefCell::new(Vec::new());
        run(70, |id, core| {
            for _ in 0..100 {
                core.spend(700 + 100 * id as u64);
                events.borrow_mut().push(core.clock());
            }
        });
        let mut latest = 0;
        for &clock in events.borrow().iter() {
            latest = clock.max(latest);
            assert!(latest - clock <= QUANTUM);
        }
        assert_eq!(latest, WAKE + 100 * (700 + 100 * 69));
    }

    #[test]
    fn writers_of_one_line_take_turns_and_a_copy_is_free() {
        let line = CacheLine::default();
        let mut times = run(5, |_, core| {
            core.spend(2 * WAKE - core.clock());
            core.write(&line);
            core.write(&line);
            core.read(&line);
            core.clock() - 2 * WAKE
        });
        times.sort_unstable();
        assert_eq!(times, [0, 1, 2, 3, 4].map(|turn| turn * TRANSFER));
    }

    #[test]
    fn idle_time_counts_as_the_nodes_that_would_fit_in_it() {
        let nodes = run(1, |_, core| {
            core.visit(50, 5);
            let busy = core.clock_in_nodes();
            core.spend(core.clock());
            (busy, core.clock_in_nodes())
        });
        assert_eq!(nodes, [(50, 100)]);
    }
}
