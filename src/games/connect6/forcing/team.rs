//! A prover on each of a player's threads. They share out the first turns of an attack, or the
//! defender's turns, and nothing below those.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;

use super::proof::{Notes, Scope, Win};
use super::prover::{Prover, Taken};
use crate::game::Side;
use crate::games::connect6::board::Board;
use crate::games::connect6::turn::Turn;
use crate::search::{Candidate, NodeBudget};

/// What one thread keeps from proof to proof.
type Workspace = (Board, Vec<Candidate>, Notes);

/// Searches one board for one side.
pub struct Team<'a> {
    pub board: &'a Board,
    pub attacker: Side,
    /// Each thread makes and locks only its own.
    workspaces: Vec<Mutex<Option<Workspace>>>,
}

impl<'a> Team<'a> {
    pub fn new(board: &'a Board, attacker: Side, budget: &NodeBudget) -> Self {
        let workspaces = (0..budget.threads()).map(|_| Mutex::new(None)).collect();
        Self { board, attacker, workspaces }
    }

    fn on_each_thread<R: Send>(
        &self,
        budget: &mut NodeBudget,
        work: impl Fn(&mut Prover) -> R + Sync,
    ) -> Vec<R> {
        budget.on_each_thread(|thread, budget| {
            let mut own = self.workspaces[thread].lock();
            let (board, stack, notes) =
                own.get_or_insert_with(|| (self.board.clone(), Vec::new(), Notes::new()));
            work(&mut Prover { board, attacker: self.attacker, budget, stack, notes })
        })
    }

    /// A win within one of `scopes`, which are begun in order. The first that is found ends the search.
    pub fn first_win(&self, budget: &mut NodeBudget, scopes: &[Scope]) -> Option<Win> {
        let taken: Vec<Taken> = scopes.iter().map(|_| Taken::default()).collect();
        let is_shared = self.workspaces.len() > 1;
        let wins = self.on_each_thread(budget, |prover| {
            for (&scope, taken) in scopes.iter().zip(&taken) {
                if let Some(win) = prover.prove_among(scope, is_shared.then_some(taken)) {
                    prover.budget.end_other_threads();
                    return Some(win);
                }
                if prover.budget.is_spent() {
                    break;
                }
            }
            None
        });
        wins.into_iter().flatten().min_by_key(|win| win.turns)
    }

    /// The defender's `turns` after which no win is found, with a fair share of the budget each.
    pub fn survivors(&self, budget: &mut NodeBudget, turns: &[Turn], scope: Scope) -> Vec<Turn> {
        let taken = AtomicUsize::new(0);
        let defender = self.attacker.other();
        let lost = self.on_each_thread(budget, |prover| {
            let mut lost = Vec::new();
            loop {
                let index = taken.fetch_add(1, Relaxed);
                let Some(&turn) = turns.get(index) else { return lost };
                let parts = (turns.len() - index).div_ceil(self.workspaces.len()) as u32;
                let win = prover.within(parts, |prover| {
                    prover.after(turn, defender, |prover| prover.prove(scope))
                });
                if win.is_some() {
                    lost.push(turn);
                }
            }
        });
        let lost = lost.concat();
        turns.iter().copied().filter(|turn| !lost.contains(turn)).collect()
    }
}
