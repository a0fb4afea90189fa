//! The addresses of `-target` or `-exclude`. They are indexed, because a script may give one for
//! each of thousands of instances.

use super::{Address, Target, index::AddressIndex};

pub struct Targets {
    all: Vec<Target>,
    index: AddressIndex,
}

impl Targets {
    pub fn new(all: &[Target]) -> Targets {
        Targets {
            all: all.to_vec(),
            index: AddressIndex::of(&mut all.iter()),
        }
    }

    /// Whether any of the addresses covers the instance.
    pub fn contain(&self, instance: &Address) -> bool {
        self.containing(instance).next().is_some()
    }

    /// The addresses that name a block, whatever their keys.
    pub fn naming(&self, block: &Address) -> impl Iterator<Item = &Target> + use<'_> {
        let positions = self.index.near(&Target::from(&block.without_keys()));
        positions.into_iter().map(|position| &self.all[position])
    }

    pub(crate) fn all(&self) -> &[Target] {
        &self.all
    }

    /// The positions of the addresses that cover the instance.
    pub(crate) fn containing(&self, instance: &Address) -> impl Iterator<Item = usize> {
        // The index takes every missing key for a wildcard, but `-target` takes only the last.
        let candidates = self.index.covering(instance).into_iter();
        candidates.filter(|position| self.all[*position].contains(instance))
    }
}
