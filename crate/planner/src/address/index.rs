//! Finds, among many addresses, those that lie in or around a given one.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Address, Key, ResourceName, Target};

/// A [`Pattern`] has a name and a key in turn.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Part {
    Module(Rc<str>),
    Resource(Rc<ResourceName>),
    Key(Key),
    AnyKey,
}

/// An address in which a key may stand for any.
#[derive(Clone)]
pub(crate) struct Pattern(Vec<Part>);

impl Pattern {
    /// `is_free` is asked of each key, with the number of names before its own.
    pub fn new(target: &Target, is_free: &dyn Fn(usize, &Key) -> bool) -> Pattern {
        let modules = target
            .module
            .steps()
            .iter()
            .map(|step| (Part::Module(step.name.clone()), &step.key));
        let resource = target
            .resource
            .clone()
            .map(|name| (Part::Resource(name), &target.key));
        let mut parts = Vec::with_capacity(2 * target.module.steps().len() + 2);
        for (depth, (name, key)) in modules.chain(resource).enumerate() {
            parts.extend([
                name,
                if is_free(depth, key) {
                    Part::AnyKey
                } else {
                    Part::Key(key.clone())
                },
            ]);
        }
        Pattern(parts)
    }

    pub fn exactly(address: &Address) -> Pattern {
        Pattern::new(&address.into(), &|_, _| false)
    }

    /// Where the address has no key, any will do.
    fn loosely(target: &Target) -> Pattern {
        Pattern::new(target, &|_, key| *key == Key::None)
    }

    /// Whether some instance could be in both.
    pub fn overlaps(&self, other: &Pattern) -> bool {
        self.0
            .iter()
            .zip(&other.0)
            .all(|(a, b)| a == b || *a == Part::AnyKey || *b == Part::AnyKey)
    }

    /// Of two that overlap, the one with less stands for fewer instances.
    pub fn breadth(&self) -> impl Ord + use<> {
        (
            std::cmp::Reverse(self.0.len()),
            self.0.iter().filter(|part| **part == Part::AnyKey).count(),
        )
    }
}

#[derive(Default)]
struct Branch {
    children: Vec<u32>,
    /// Those whose patterns end here.
    items: Vec<u32>,
}

/// Numbered items, in a tree of the parts of their patterns.
pub struct AddressIndex {
    branches: Vec<Branch>,
    children: FxHashMap<(u32, Part), u32>,
}

impl AddressIndex {
    /// The items are the positions of the addresses. Where one has no key, it stands for any.
    pub fn of(addresses: &mut dyn Iterator<Item = &Target>) -> AddressIndex {
        AddressIndex::new(&mut addresses.map(Pattern::loosely))
    }

    /// The items whose address has an instance in common with this one, in order. Here too, no key
    /// stands for any.
    pub fn near(&self, address: &Target) -> Vec<u32> {
        self.overlapping(&Pattern::loosely(address)).0
    }

    /// The items whose address covers this instance, in order.
    pub fn covering(&self, instance: &Address) -> Vec<u32> {
        if self.children.is_empty() {
            Vec::new()
        } else {
            self.overlapping(&Pattern::exactly(instance)).0
        }
    }

    /// The items are the positions of the patterns.
    pub(crate) fn new(patterns: &mut dyn Iterator<Item = Pattern>) -> AddressIndex {
        let mut index = AddressIndex {
            branches: vec![Branch::default()],
            children: FxHashMap::default(),
        };
        (0..)
            .zip(patterns)
            .for_each(|(item, pattern)| index.add(item, pattern));
        index
    }

    pub(crate) fn add(&mut self, item: u32, pattern: Pattern) {
        let mut at = 0;
        for part in pattern.0 {
            at = *self.children.entry((at, part)).or_insert_with(|| {
                let child = self.branches.len() as u32;
                self.branches[at as usize].children.push(child);
                self.branches.push(Branch::default());
                child
            });
        }
        self.branches[at as usize].items.push(item);
    }

    /// The items with a pattern that overlaps this one, in order, and how much had to be looked at.
    pub(crate) fn overlapping(&self, pattern: &Pattern) -> (Vec<u32>, usize) {
        let (mut found, mut visited, mut open) = (Vec::new(), 0, vec![(0, 0)]);
        while let Some((at, depth)) = open.pop() {
            let branch = &self.branches[at as usize];
            found.extend(&branch.items);
            visited += 1 + branch.items.len();
            match pattern.0.get(depth) {
                None | Some(Part::AnyKey) => {
                    open.extend(branch.children.iter().map(|child| (*child, depth + 1)))
                }
                Some(part) => {
                    for part in [part.clone(), Part::AnyKey] {
                        open.extend(
                            self.children
                                .get(&(at, part))
                                .map(|child| (*child, depth + 1)),
                        );
                    }
                }
            }
        }
        found.sort();
        found.dedup();
        (found, visited)
    }
}
