//! Support for typed ids. Each kind of id indexes only its own vector, so that the compiler refuses
//! an id in the wrong table.

use std::{iter::Map, ops::Range};

use index_vec::{Idx, IndexVec};

/// Consecutive ids. A standard `Range` cannot iterate over a type of ours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct IdRange<Id> {
    pub start: Id,
    /// The first id after the range.
    pub end: Id,
}

impl<Id: Idx> IdRange<Id> {
    pub fn new(start: Id, end: Id) -> Self {
        IdRange { start, end }
    }

    pub fn empty() -> Self {
        Self::of_positions(0..0)
    }

    pub fn single(id: Id) -> Self {
        Self::of_positions(id.index()..id.index() + 1)
    }

    pub fn of_positions(positions: Range<usize>) -> Self {
        Self::new(
            Id::from_usize(positions.start),
            Id::from_usize(positions.end),
        )
    }

    /// The part of the range at these offsets from its start.
    pub fn part(self, offsets: Range<usize>) -> Self {
        let start = self.start.index();
        Self::of_positions(start + offsets.start..start + offsets.end)
    }

    pub fn len(self) -> usize {
        self.positions().len()
    }

    pub fn is_empty(self) -> bool {
        self.start >= self.end
    }

    pub fn contains(self, id: Id) -> bool {
        self.start <= id && id < self.end
    }

    pub fn iter(self) -> Map<Range<usize>, fn(usize) -> Id> {
        self.positions().map(Id::from_usize)
    }

    /// The items that these ids stand for.
    pub fn items<Item>(self, all: &IndexVec<Id, Item>) -> &[Item] {
        &all.raw[self.positions()]
    }

    fn positions(self) -> Range<usize> {
        self.start.index()..self.end.index()
    }
}

impl<Id: Idx> IntoIterator for IdRange<Id> {
    type Item = Id;
    type IntoIter = Map<Range<usize>, fn(usize) -> Id>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
