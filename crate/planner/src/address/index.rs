//! An index of many addresses, which quickly finds those that lie in or around a given one.

use std::{cmp::Reverse, rc::Rc};

use index_vec::{IndexVec, define_index_type, index_vec};
use rustc_hash::FxHashMap;

use super::{Address, Key, ResourceName, Target};

/// An address in which some keys may be wildcards. Its parts are names and keys in turn.
#[derive(Clone)]
pub(crate) struct Pattern(Vec<Part>);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Part {
    Module(Rc<str>),
    Resource(Rc<ResourceName>),
    Key(Key),
    AnyKey,
}

impl Pattern {
    /// `is_wildcard` is asked about each key, with the number of names that come before the key's
    /// own.
    pub fn new(target: &Target, is_wildcard: &dyn Fn(usize, &Key) -> bool) -> Pattern {
        let steps = target.module.steps();
        let modules = steps
            .iter()
            .map(|step| (Part::Module(step.name.clone()), &step.key));
        let resource = target
            .resource
            .clone()
            .map(|name| (Part::Resource(name), &target.key));

        let mut parts = Vec::with_capacity(2 * (steps.len() + 1));
        for (depth, (name, key)) in modules.chain(resource).enumerate() {
            parts.push(name);
            parts.push(if is_wildcard(depth, key) {
                Part::AnyKey
            } else {
                Part::Key(key.clone())
            });
        }
        Pattern(parts)
    }

    /// A pattern without wildcards.
    pub fn exactly(address: &Address) -> Pattern {
        Pattern::new(&address.into(), &|_, _| false)
    }

    /// A pattern with a wildcard wherever the address has no key.
    fn loosely(target: &Target) -> Pattern {
        Pattern::new(target, &|_, key| *key == Key::None)
    }

    /// Whether some instance could match both patterns.
    pub fn overlaps(&self, other: &Pattern) -> bool {
        let mut pairs = self.0.iter().zip(&other.0);
        pairs.all(|(a, b)| a == b || *a == Part::AnyKey || *b == Part::AnyKey)
    }

    /// Of two patterns that overlap, the one with the smaller breadth matches fewer instances: it
    /// is longer, or it has fewer wildcards.
    pub fn breadth(&self) -> impl Ord + use<> {
        let wildcards = self.0.iter().filter(|part| **part == Part::AnyKey).count();
        (Reverse(self.0.len()), wildcards)
    }
}

define_index_type! { struct BranchId = u32; }

const TRUNK: BranchId = BranchId::from_raw_unchecked(0);

#[derive(Default)]
struct Branch {
    children: Vec<BranchId>,
    /// The positions of the patterns that end at this branch.
    positions: Vec<usize>,
}

/// A trie over the parts of a list of addresses. Searches give positions in that list.
pub struct AddressIndex {
    branches: IndexVec<BranchId, Branch>,
    child_by_part: FxHashMap<(BranchId, Part), BranchId>,
}

/// The result of a search in an [`AddressIndex`].
#[derive(Default)]
pub(crate) struct Overlaps {
    /// The positions that were found, in order.
    pub positions: Vec<usize>,
    /// How many branches and entries the search had to look at, which is what it cost.
    pub visited: usize,
}

impl AddressIndex {
    /// Indexes the addresses. Where one has no key, it stands for any key.
    pub fn of(addresses: &mut dyn Iterator<Item = &Target>) -> AddressIndex {
        AddressIndex::of_patterns(&mut addresses.map(Pattern::loosely))
    }

    /// The positions, in order, of the addresses that have an instance in common with this one.
    /// Here too, a missing key stands for any key.
    pub fn near(&self, address: &Target) -> Vec<usize> {
        self.overlapping(&Pattern::loosely(address)).positions
    }

    /// The positions, in order, of the addresses that cover this instance.
    pub fn covering(&self, instance: &Address) -> Vec<usize> {
        if self.child_by_part.is_empty() {
            return Vec::new();
        }
        self.overlapping(&Pattern::exactly(instance)).positions
    }

    pub(crate) fn of_patterns(patterns: &mut dyn Iterator<Item = Pattern>) -> AddressIndex {
        let mut index = AddressIndex {
            branches: index_vec![Branch::default()],
            child_by_part: FxHashMap::default(),
        };
        for (position, pattern) in patterns.enumerate() {
            index.add(position, pattern);
        }
        index
    }

    /// Lists a position under a pattern, in addition to any patterns that it has already.
    pub(crate) fn add(&mut self, position: usize, pattern: Pattern) {
        let mut branch = TRUNK;
        for part in pattern.0 {
            branch = *self.child_by_part.entry((branch, part)).or_insert_with(|| {
                let child = self.branches.push(Branch::default());
                self.branches[branch].children.push(child);
                child
            });
        }
        self.branches[branch].positions.push(position);
    }

    pub(crate) fn overlapping(&self, pattern: &Pattern) -> Overlaps {
        let mut found = Overlaps::default();
        let mut unvisited = vec![(TRUNK, 0)];
        while let Some((id, depth)) = unvisited.pop() {
            let branch = &self.branches[id];
            found.positions.extend(&branch.positions);
            found.visited += 1 + branch.positions.len();

            match pattern.0.get(depth) {
                // Past its end, a pattern matches everything inside what it names.
                None | Some(Part::AnyKey) => {
                    unvisited.extend(branch.children.iter().map(|child| (*child, depth + 1)))
                }
                Some(part) => {
                    for matching in [part.clone(), Part::AnyKey] {
                        if let Some(child) = self.child_by_part.get(&(id, matching)) {
                            unvisited.push((*child, depth + 1));
                        }
                    }
                }
            }
        }

        found.positions.sort();
        found.positions.dedup();
        found
    }
}
