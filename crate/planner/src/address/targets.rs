//! The addresses of `-target` or `-exclude`, of which there may be one for each of thousands of
//! instances.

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

    pub(crate) fn all(&self) -> &[Target] {
        &self.all
    }

    /// Whether any covers the instance.
    pub fn contain(&self, instance: &Address) -> bool {
        self.containing(instance).next().is_some()
    }

    /// The positions of those that cover the instance.
    pub(crate) fn containing(&self, instance: &Address) -> impl Iterator<Item = usize> {
        let near = self
            .index
            .covering(instance)
            .into_iter()
            .map(|position| position as usize);
        near.filter(|position| self.all[*position].contains(instance))
    }

    /// Those that name a block, whatever their keys.
    pub fn naming(&self, block: &Address) -> impl Iterator<Item = &Target> + use<'_> {
        let near = self.index.near(&Target::from(&block.without_keys()));
        near.into_iter()
            .map(|position| &self.all[position as usize])
    }
}
