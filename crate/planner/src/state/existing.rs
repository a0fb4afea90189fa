//! The objects of a state as a plan finds them, after any moves.

use std::{ops::Range, rc::Rc};

use super::Object;
use crate::{Address, config::NodeId};

/// An object of the state, as the plan finds it.
pub(crate) struct Existing {
    pub object: Object,
    pub moved_from: Option<Rc<Address>>,
    /// Its block, if there still is one.
    pub node: Option<NodeId>,
    pub dependencies: Dependencies,
}

/// Where the objects of a block in one module instance are, among objects in address order.
pub(crate) fn objects_of(all: &[Existing], whole: &Address) -> Range<usize> {
    let start = all.partition_point(|existing| existing.object.address < *whole);
    let is_member = |Existing { object, .. }: &Existing| {
        object.address.resource == whole.resource && object.address.module == whole.module
    };
    start
        ..start
            + all[start..]
                .iter()
                .take_while(|existing| is_member(existing))
                .count()
}

/// Which dependencies order an object's destroy, and stay in the state if nothing is done to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dependencies {
    Stored,
    Configured,
    Both,
}
