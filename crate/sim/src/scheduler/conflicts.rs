//! Keeps track of the working operations because of which the cloud rejects others.

use index_vec::{IndexVec, index_vec};

use crate::{Behaviour, ConflictKey, Millis, NEVER, OperationId};

#[derive(Debug)]
pub(super) struct Conflicts(IndexVec<ConflictKey, Occupants>);

/// The working operations that have one conflict key.
#[derive(Clone, Copy, Debug, Default)]
struct Occupants {
    /// The latest operation with which all others conflict.
    sole: Option<OperationId>,
    /// That one conflicts no longer from this moment, or from its end if that comes first.
    sole_until: Millis,
    /// How many operations there are that can work beside each other.
    sharing: u32,
}

impl Conflicts {
    pub fn new(key_count: usize) -> Self {
        Self(index_vec![Occupants::default(); key_count])
    }

    pub fn rejects(&self, key: ConflictKey, behaviour: &Behaviour, now: Millis) -> bool {
        let occupants = &self.0[key];
        (occupants.sole.is_some() && now < occupants.sole_until)
            || (occupants.sharing > 0 && !behaviour.conflict_is_shared)
    }

    pub fn enter(
        &mut self,
        key: ConflictKey,
        operation: OperationId,
        behaviour: &Behaviour,
        now: Millis,
    ) {
        let occupants = &mut self.0[key];
        if behaviour.conflict_is_shared {
            occupants.sharing += 1;
        } else {
            occupants.sole = Some(operation);
            occupants.sole_until = now.saturating_add(behaviour.conflict_for.unwrap_or(NEVER));
        }
    }

    pub fn leave(&mut self, key: ConflictKey, operation: OperationId, behaviour: &Behaviour) {
        let occupants = &mut self.0[key];
        if behaviour.conflict_is_shared {
            occupants.sharing -= 1;
        } else {
            occupants.sole.take_if(|sole| *sole == operation);
        }
    }
}
