//! The objects of a state as a plan finds them, after any moves. Terraform calls this the prior
//! state.

use std::{ops::Range, rc::Rc};

use index_vec::{IndexVec, define_index_type};

use super::Object;
use crate::{Address, config::DeclarationId};

define_index_type! { pub(crate) struct PriorObjectId = u32; }

/// The managed objects of the state in address order, followed by those that the plan imports.
pub(crate) type PriorObjects = IndexVec<PriorObjectId, PriorObject>;

pub(crate) struct PriorObject {
    pub object: Object,
    pub moved_from: Option<Rc<Address>>,
    /// The object's resource block, if the configuration still has it.
    pub declaration: Option<DeclarationId>,
    pub dependencies: DependencySource,
}

/// Which dependencies order an object's destroy, and stay in the state if nothing is done to the
/// object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum DependencySource {
    State,
    Configuration,
    Both,
}

impl PriorObject {
    /// An object that has not been moved or planned yet.
    pub fn new(object: Object, declaration: Option<DeclarationId>) -> PriorObject {
        PriorObject {
            object,
            moved_from: None,
            declaration,
            dependencies: DependencySource::State,
        }
    }
}

/// The positions of the objects of one block in one module instance. `sorted` must be in address
/// order.
pub(crate) fn objects_of_block(sorted: &[PriorObject], block: &Address) -> Range<usize> {
    let start = sorted.partition_point(|prior| prior.object.address < *block);
    let members = sorted[start..]
        .iter()
        .take_while(|prior| prior.object.address.is_sibling_of(block));
    start..start + members.count()
}
