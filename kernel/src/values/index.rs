//! Finds the few lines that could be said, in a tree that the compiler has made of them all.
//!
//! A node is a record of its own lines, in order, and its branches. A branch is a record of the position of a key, that
//! key's values in ascending order, and a node for each.

use alloc::collections::BinaryHeap;

use tagalong_abi::layout::{Word, high};

use crate::memory::items;

/// The lines of every node that these keys lead to, in order.
pub fn candidates(root: Word, keys: &[Word]) -> Word {
    let mut found = Found { only: 0, merged: BinaryHeap::new() };
    found.visit(root, keys);
    if found.merged.is_empty() {
        return found.only;
    }
    found.merge();
    core::iter::from_fn(|| found.merged.pop()).fold(0, |list, (negated, _)| super::push(list, -negated))
}

struct Found {
    /// The latest node's lines. If no other has any, they need no copying.
    only: Word,
    /// Negated, so that the first comes out first.
    merged: BinaryHeap<(Word, Word)>,
}

impl Found {
    fn merge(&mut self) {
        items(self.only).iter().for_each(|&line| self.merged.push((-line, 0)));
    }

    fn visit(&mut self, node: Word, keys: &[Word]) {
        let &[lines, branches] = items(node) else { return };
        if high(lines) > 0 {
            self.merge();
            self.only = lines;
        }
        for &branch in items(branches) {
            if let &[key, values, nodes] = items(branch)
                && let Ok(position) = items(values).binary_search(&keys[key as usize])
            {
                self.visit(items(nodes)[position], keys);
            }
        }
    }
}

/// Where a word stands in an ascending list, or -1.
pub fn position(list: Word, wanted: Word) -> Word {
    items(list).binary_search(&wanted).map_or(-1, |position| position as Word)
}
