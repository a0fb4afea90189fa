//! What the planner means by the origins that values carry.
//!
//! The language keeps track of where each value came from, but to it an origin is only a number.
//! This module is the one place that turns those numbers into ids and back.

use index_vec::define_index_type;
use planground_lang::{OriginId, Origins};

use super::expansion::GateId;

define_index_type! {
    /// A change, counted in the order of planning. Changes get their final ids only afterwards,
    /// when they are sorted by address.
    pub(crate) struct PlannedId = u32;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The value is part of this resource instance.
    Instance(PlannedId),
    /// The value has passed through this gate.
    Gate(GateId),
    /// Nothing will ask where the value came from.
    Untracked,
}

/// The numbers of gates start here, far above the largest number of instances.
const FIRST_GATE: u32 = 1 << 31;

const UNTRACKED: u32 = u32::MAX;

impl From<Origin> for OriginId {
    fn from(origin: Origin) -> OriginId {
        OriginId(match origin {
            Origin::Instance(planned) => planned.raw(),
            Origin::Gate(gate) => FIRST_GATE + gate.raw(),
            Origin::Untracked => UNTRACKED,
        })
    }
}

impl From<OriginId> for Origin {
    fn from(OriginId(number): OriginId) -> Origin {
        match number {
            ..FIRST_GATE => Origin::Instance(PlannedId::from_raw(number)),
            UNTRACKED => Origin::Untracked,
            _ => Origin::Gate(GateId::from_raw(number - FIRST_GATE)),
        }
    }
}

impl Origin {
    pub fn instance(self) -> Option<PlannedId> {
        match self {
            Origin::Instance(planned) => Some(planned),
            Origin::Gate(_) | Origin::Untracked => None,
        }
    }

    /// The origins of a value that comes from here alone.
    pub fn alone(self) -> Origins {
        Origins::One(self.into())
    }
}
