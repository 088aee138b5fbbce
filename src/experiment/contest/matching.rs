//! Pairing players so that as many as possible get an opponent whom they accept, by Edmonds's
//! blossom algorithm. The time grows at worst with the cube of the players.

use std::collections::VecDeque;
use std::iter;

/// Players, numbered from 0, of whom some have a partner.
pub struct Matching {
    /// The partners that each player accepts, its favourite first. Acceptance is mutual.
    options: Vec<Vec<usize>>,
    partners: Vec<Option<usize>>,
    /// Whether a player's partner is final.
    is_settled: Vec<bool>,
}

impl Matching {
    /// Pairs as many players as their `options` allow. Player 0 gets a partner if it accepts any.
    pub fn new(options: Vec<Vec<usize>>) -> Self {
        let count = options.len();
        let mut matching =
            Self { options, partners: vec![None; count], is_settled: vec![false; count] };
        matching.enlarge();
        matching
    }

    /// Whether everybody has a partner.
    pub fn is_complete(&self) -> bool {
        !self.partners.contains(&None)
    }

    /// The pairs, by their lower number, if everybody has a partner.
    pub fn pairs(&self) -> Option<Vec<[usize; 2]>> {
        let both_ways =
            self.partners.iter().enumerate().map(|(player, &partner)| Some([player, partner?]));
        both_ways.filter(|pair| pair.is_none_or(|[player, partner]| player < partner)).collect()
    }

    /// Has players who are still alone accept each other, as a last choice, where `accepts` says so.
    pub fn widen(&mut self, accepts: impl Fn(usize, usize) -> bool) {
        let players = 0..self.partners.len();
        let alone: Vec<usize> = players.filter(|&player| self.partners[player].is_none()).collect();
        for &player in &alone {
            let others = alone.iter().filter(|&&other| other != player && accepts(player, other));
            self.options[player].extend(others);
        }
        self.enlarge();
    }

    /// The pairs of a complete matching, once each player in turn has taken its favourite among
    /// those who leave a partner for everybody else.
    pub fn into_favourite_pairs(mut self) -> Vec<[usize; 2]> {
        let mut pairs = Vec::new();
        for player in 0..self.partners.len() {
            let Some(left) = self.partners[player].filter(|_| !self.is_settled[player]) else {
                continue;
            };
            self.is_settled[player] = true;
            self.partners[left] = None;
            let open =
                || self.options[player].iter().copied().filter(|&other| !self.is_settled[other]);
            let mut tree = self.grow_tree(left, open().next());
            let choice = open().find(|&other| tree.is_spare[other]).unwrap_or(left);
            tree.parents[player] = Some(choice);
            self.shift_partners(player, &tree);
            self.is_settled[choice] = true;
            pairs.push([player, choice]);
        }
        pairs
    }

    fn enlarge(&mut self) {
        for player in 0..self.partners.len() {
            if self.partners[player].is_some() {
                continue;
            }
            let tree = self.grow_tree(player, None);
            if let Some(end) = tree.end {
                self.shift_partners(end, &tree);
            }
        }
    }

    /// Searches from `root`, who is alone, until it meets another who is or finds `goal` spare.
    fn grow_tree(&self, root: usize, goal: Option<usize>) -> Tree {
        let mut tree = Tree::new(self.partners.len(), root);
        while let Some(player) = tree.queue.pop_front() {
            for &other in self.options[player].iter().filter(|&&other| !self.is_settled[other]) {
                if goal.is_some_and(|goal| tree.is_spare[goal]) {
                    return tree;
                } else if tree.is_spare[other] {
                    tree.close_blossom([player, other], &self.partners);
                } else if tree.parents[other].is_none() {
                    tree.parents[other] = Some(player);
                    let Some(partner) = self.partners[other] else {
                        return Tree { end: Some(other), ..tree };
                    };
                    tree.add_spare(partner);
                }
            }
        }
        tree
    }

    /// Gives `end` its parent as a partner, then does the same for whomever that leaves alone.
    fn shift_partners(&mut self, end: usize, tree: &Tree) {
        let mut alone = Some(end);
        while let Some(player) = alone
            && let Some(parent) = tree.parents[player]
        {
            alone = self.partners[parent].replace(player);
            self.partners[player] = Some(parent);
        }
    }
}

/// The ways in which partners can shift so that one player, the root, gets a partner.
struct Tree {
    /// Whether a shift can leave the player alone in the root's place. Edmonds calls it outer.
    is_spare: Vec<bool>,
    /// Whom a player takes when its partner is taken from it.
    parents: Vec<Option<usize>>,
    /// A blossom is a cycle of odd length, all of whose players are spare. These links lead to its
    /// base, which is its player nearest to the root.
    toward_base: Vec<usize>,
    /// Spare players whose options have not been tried.
    queue: VecDeque<usize>,
    /// A player besides the root who is alone, if one was reached.
    end: Option<usize>,
}

impl Tree {
    fn new(players: usize, root: usize) -> Self {
        let mut tree = Self {
            is_spare: vec![false; players],
            parents: vec![None; players],
            toward_base: (0..players).collect(),
            queue: VecDeque::new(),
            end: None,
        };
        tree.add_spare(root);
        tree
    }

    fn add_spare(&mut self, player: usize) {
        if !self.is_spare[player] {
            self.is_spare[player] = true;
            self.queue.push_back(player);
        }
    }

    fn base(&mut self, mut player: usize) -> usize {
        while self.toward_base[player] != player {
            self.toward_base[player] = self.toward_base[self.toward_base[player]];
            player = self.toward_base[player];
        }
        player
    }

    /// Takes in that two spare players accept each other, which closes a cycle of odd length.
    fn close_blossom(&mut self, [one, other]: [usize; 2], partners: &[Option<usize>]) {
        let bases = [self.base(one), self.base(other)];
        if bases[0] == bases[1] {
            return;
        }
        let [path, other_path] = bases.map(|base| -> Vec<usize> {
            let up = |&base: &usize| Some(self.base(self.parents[partners[base]?]?));
            iter::successors(Some(base), up).collect()
        });
        let from_root = path.into_iter().rev().zip(other_path.into_iter().rev());
        let shared = from_root.take_while(|(own, theirs)| own == theirs);
        let (base, _) = shared.last().expect("both paths end at the root");

        for [mut player, mut across] in [[one, other], [other, one]] {
            while self.base(player) != base
                && let Some(partner) = partners[player]
                && let Some(next) = self.parents[partner]
            {
                self.parents[player] = Some(across);
                self.add_spare(partner);
                for member in [player, partner] {
                    if self.toward_base[member] == member {
                        self.toward_base[member] = base;
                    }
                }
                across = partner;
                player = next;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand::seq::SliceRandom;

    use super::*;
    use crate::random::generator;

    /// The most pairs among the players who are `left`, and the favourite ones among as many.
    fn by_trying_all(options: &[Vec<usize>], left: u32) -> Vec<[usize; 2]> {
        if left == 0 {
            return Vec::new();
        }
        let player = left.trailing_zeros() as usize;
        let rest = left & !(1 << player);
        let partners = options[player].iter().filter(|&&other| rest & 1 << other != 0);
        let with = |&other: &usize| {
            [vec![[player, other]], by_trying_all(options, rest & !(1 << other))].concat()
        };
        let all = partners.map(with).chain([by_trying_all(options, rest)]);
        all.rev().max_by_key(Vec::len).unwrap()
    }

    #[test]
    fn the_pairs_are_those_that_trying_all_finds() {
        for seed in 0..1500 {
            let mut random = generator(&[seed]);
            let players = 2 * random.random_range(2..=6);
            let mut options = vec![Vec::new(); players];
            for (one, other) in (0..players).flat_map(|one| (0..one).map(move |other| (one, other)))
            {
                if random.random_bool(3.0 / players as f64) {
                    options[one].push(other);
                    options[other].push(one);
                }
            }
            for others in &mut options {
                others.shuffle(&mut random);
            }
            let expected = by_trying_all(&options, (1 << players) - 1);
            let matching = Matching::new(options);
            assert_eq!(matching.partners.iter().flatten().count(), 2 * expected.len(), "{seed}");
            assert!(
                !matching.is_complete() || matching.into_favourite_pairs() == expected,
                "{seed}"
            );
        }
    }
}
