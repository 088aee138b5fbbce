//! The search for a win by threats alone.
//!
//! The attacker tries likely turns, and the defender tries every turn that stops the threats, so a
//! win that is found is certain. After a single threat the defender has a stone to spare. The
//! prover first lets it go unplayed, and then tries it at each point of that proof's zone: anywhere
//! else, the same proof still holds.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use arrayvec::ArrayVec;

use super::attacks::Material;
use super::proof::{Notes, Scope, Win, Zone};
use crate::game::Side;
use crate::games::connect6::board::{Board, pure};
use crate::games::connect6::geometry::Point;
use crate::games::connect6::threats::{Blockers, Threats, winning_turn};
use crate::games::connect6::turn::Turn;
use crate::search::{Candidate, NodeBudget};

/// How many single threats are tried in one position.
const SINGLE_WIDTH: usize = 10;

/// How many first turns of one search the threads have taken, by the threats that they make.
#[derive(Default)]
pub struct Taken {
    doubles: AtomicUsize,
    singles: AtomicUsize,
}

/// Searches one board for one side. It leaves the board as it found it.
pub struct Prover<'a, 'b> {
    pub board: &'a mut Board,
    pub attacker: Side,
    pub budget: &'a mut NodeBudget<'b>,
    /// Room for the attacks of every position on the current path.
    pub stack: &'a mut Vec<Candidate>,
    pub notes: &'a mut Notes,
}

impl Prover<'_, '_> {
    /// A win for the attacker if it is to move, whoever's turn it really is.
    pub fn prove(&mut self, scope: Scope) -> Option<Win> {
        self.prove_among(scope, None)
    }

    /// Does [`Prover::prove`] with only the first turns that no other thread has `taken`.
    pub fn prove_among(&mut self, scope: Scope, taken: Option<&Taken>) -> Option<Win> {
        if self.board.threats(self.attacker) > 0 {
            let turn = winning_turn(self.board, self.attacker)?;
            let mut zone = Zone::default();
            zone.add(turn.stones());
            return Some(Win { turn, turns: 1, zone });
        }
        self.attack(scope, None, taken)
    }

    /// Tries the follow-up that last won, then double threats, and then single ones.
    fn attack(&mut self, scope: Scope, last: Option<Turn>, taken: Option<&Taken>) -> Option<Win> {
        if scope.reach == 0
            || self.budget.is_spent()
            || self.notes.has_failed(self.board.hash(), scope)
        {
            return None;
        }
        let doubles_taken = taken.map(|taken| &taken.doubles);
        let singles_taken = taken.map(|taken| &taken.singles);
        let known = *self.notes.follow_up(last);
        let win = known
            .and_then(|turn| self.try_again(turn, scope))
            .or_else(|| {
                self.try_threats(Blockers::Two, Scope { singles: 0, ..scope }, last, doubles_taken)
            })
            .or_else(|| {
                let singles = scope.singles.checked_sub(1)?;
                self.try_threats(Blockers::One, Scope { singles, ..scope }, None, singles_taken)
            });
        match win {
            Some(win) => *self.notes.follow_up(last) = Some(win.turn),
            None if self.budget.is_spent() || taken.is_some() => {}
            None => self.notes.note_failure(self.board.hash(), scope),
        }
        win
    }

    /// Tries a turn that won in a like position.
    fn try_again(&mut self, turn: Turn, scope: Scope) -> Option<Win> {
        if !turn.stones().all(|point| self.board.is_free(point)) {
            return None;
        }
        self.after(turn, self.attacker, |prover| {
            let threats = prover.threats_made_by(turn)?;
            let singles = match threats.blockers() {
                Blockers::None => return None,
                Blockers::One => scope.singles.checked_sub(1)?,
                Blockers::Two | Blockers::TooMany => 0,
            };
            prover.defend(turn, &threats, Scope { reach: scope.reach - 1, singles, ..scope })
        })
    }

    /// The threats of `turn`, just played, unless the defender can win first.
    #[inline]
    fn threats_made_by(&self, turn: Turn) -> Option<Threats> {
        let is_safe = self.board.threats(self.attacker.other()) == 0;
        is_safe.then(|| Threats::made_by(self.board, self.attacker, turn))
    }

    /// Tries the turns whose threats take `wanted` blockers.
    fn try_threats(
        &mut self,
        wanted: Blockers,
        scope: Scope,
        last: Option<Turn>,
        taken: Option<&AtomicUsize>,
    ) -> Option<Win> {
        let reach = scope.reach - 1;
        // The defender's threats choose the attacker's turn, so it need not build on the last.
        let last = last.filter(|_| self.board.threats(self.attacker.other()) == 0);
        let start = self.stack.len();
        self.list(wanted, last.filter(|_| scope.jumps == 0));
        let mut win = self.sift(start, wanted, scope);
        if wanted == Blockers::One {
            self.stack.truncate(start + SINGLE_WIDTH);
        }
        let take = |own: usize| taken.map_or(own, |taken| start + taken.fetch_add(1, Relaxed));
        let mut next = take(start);
        while win.is_none() && reach > 0 && next < self.stack.len() && !self.budget.is_spent() {
            let turn = Turn::from_branch(self.stack[next].branch());
            let is_jump =
                last.is_some_and(|last| !builds_on(self.board, self.attacker, turn, last));
            let scope = Scope { reach, jumps: scope.jumps - u8::from(is_jump), ..scope };
            win = self.after(turn, self.attacker, |prover| {
                prover.defend(turn, &prover.threats_made_by(turn)?, scope)
            });
            next = take(next + 1);
        }
        self.stack.truncate(start);
        win
    }

    /// Puts likely turns on the stack: only those that build on `base`, if there is one.
    fn list(&mut self, wanted: Blockers, base: Option<Turn>) {
        let board = &*self.board;
        let side = self.attacker;
        let start = self.stack.len();
        let add = |turn: Turn| {
            let candidate = Candidate::new(turn.branch(), 0);
            if turn.points().1.is_some()
                && base.is_none_or(|base| builds_on(board, side, turn, base))
                && self.stack[start..].iter().all(|&listed| listed != candidate)
            {
                self.stack.push(candidate);
            }
        };
        let material = Material::of(board, side);
        match wanted {
            _ if board.threats(side.other()) > 0 => material.blocks(add),
            Blockers::One => material.singles(add),
            _ => material.doubles(add),
        }
    }

    /// Keeps the turns from `start` whose threats take `wanted` blockers, the most promising first.
    /// Returns one that cannot be stopped, if there is one.
    fn sift(&mut self, start: usize, wanted: Blockers, scope: Scope) -> Option<Win> {
        let side = self.attacker;
        let mut kept = start;
        for index in start..self.stack.len() {
            let turn = Turn::from_branch(self.stack[index].branch());
            let win = self.after(turn, side, |prover| {
                if prover.board.threats(side) < wanted as u32 {
                    return None;
                }
                let threats = prover.threats_made_by(turn)?;
                let blockers = threats.blockers();
                if blockers == wanted {
                    prover.stack[kept] =
                        Candidate::new(turn.branch(), material_at(prover.board, side, turn));
                    kept += 1;
                }
                if blockers == Blockers::TooMany {
                    prover.defend(turn, &threats, scope)
                } else {
                    None
                }
            });
            if win.is_some() {
                return win;
            }
        }
        self.stack.truncate(kept);
        self.stack[start..].sort_unstable_by(|left, right| right.cmp(left));
        None
    }

    /// The win that `turn`, just played, leads to against every reply.
    fn defend(&mut self, turn: Turn, threats: &Threats, scope: Scope) -> Option<Win> {
        let mut win = Win { turn, turns: 2, zone: Zone::default() };
        let mut meet = |prover: &mut Self, reply: Turn, scope: Scope| {
            let next = prover.after(reply, prover.attacker.other(), |prover| {
                prover.attack(scope, Some(turn), None)
            })?;
            win.turns = win.turns.max(next.turns + 1);
            win.zone.unite(&next.zone);
            Some(next.zone)
        };
        let mut blocks = threats.double_blocks();
        blocks.sort_unstable_by_key(|&block| weakness(self.board, block));
        for block in blocks {
            meet(self, block, scope)?;
        }
        let mut zones: ArrayVec<(Point, Zone), 2> = ArrayVec::new();
        for block in threats.single_blocks() {
            let scope = Scope { unplayed: scope.unplayed + 1, ..scope };
            zones.push((block, meet(self, Turn::single(block), scope)?));
        }
        let mut replies: Vec<Turn> = Vec::new();
        for (block, zone) in zones {
            let spares = zone.points().filter(|&point| point != block && self.board.is_free(point));
            replies.extend(spares.map(|spare| Turn::new(block, spare)));
        }
        replies.sort_by_cached_key(|&reply| weakness(self.board, reply));
        for reply in replies {
            // The spare stone may have blocked the line that the last turn prepared.
            meet(self, reply, Scope { jumps: scope.jumps + 1, ..scope })?;
        }
        win.zone.unite(&self.zone(turn, threats, scope.unplayed));
        Some(win)
    }

    /// Where `unplayed` stones of the defender's could spoil the `threats` that `turn` just made:
    /// by being in the way, or by making a threat of their own.
    fn zone(&self, turn: Turn, threats: &Threats, unplayed: u8) -> Zone {
        let mut zone = Zone::default();
        if unplayed > 0 {
            zone.add(turn.stones());
            zone.add(threats.points());
        }
        for stones in 4 - unplayed..4 {
            let window = pure(self.attacker.other(), stones);
            for window in memchr::memchr_iter(window, self.board.windows()) {
                zone.add(self.board.free_points_in(window));
            }
        }
        zone
    }

    /// Runs `work` on one part in `parts` of what is left of the budget.
    pub fn within<R>(&mut self, parts: u32, work: impl FnOnce(&mut Prover) -> R) -> R {
        let Self { board, attacker, budget, stack, notes } = self;
        budget.with_share(parts, |budget| {
            work(&mut Prover { board, attacker: *attacker, budget, stack, notes })
        })
    }

    /// Runs `work` with the stones of `turn` on the board.
    #[inline]
    pub fn after<R>(&mut self, turn: Turn, side: Side, work: impl FnOnce(&mut Self) -> R) -> R {
        self.budget.spend();
        let (first, second) = turn.points();
        let before = self.board.place(first, side);
        let between = second.map(|second| (second, self.board.place(second, side)));
        let result = work(self);
        if let Some((second, between)) = between {
            self.board.lift(second, side, between);
        }
        self.board.lift(first, side, before);
        result
    }
}

/// A key that is low for the defender's replies that are most likely to hold.
pub fn weakness(board: &Board, reply: Turn) -> (i32, Turn) {
    (-material_at(board, Side::First, reply) - material_at(board, Side::Second, reply), reply)
}

/// How much `side` has to make threats from in the windows through the points of `turn`.
#[inline]
fn material_at(board: &Board, side: Side, turn: Turn) -> i32 {
    let mut material = 0;
    for point in turn.stones() {
        material += 3 * board.count_through(point, pure(side, 3));
        material += board.count_through(point, pure(side, 2));
    }
    material as i32
}

/// Whether a stone of `turn` would join a stone of `base` in a window that could be a threat.
#[inline]
fn builds_on(board: &Board, side: Side, turn: Turn, base: Turn) -> bool {
    let is_material = |&window: &u8| window == pure(side, 2) || window == pure(side, 3);
    let joins = |new, old| board.shared_windows(new, old).iter().any(is_material);
    turn.stones().any(|new| base.stones().any(|old| joins(new, old)))
}
