//! The second layer of input: the settings that decide the order of the work.

use std::ops::Range;

use crate::{InstanceId, Millis};

/// Everything that shapes a [`crate::Graph`]. Two equal variants of one work give the same graph.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variant {
    pub dependencies: Dependencies,
    /// One for each resource or module call that rolls.
    pub rollouts: Vec<Rollout>,
    /// The instances that an update takes down until they are ready again.
    pub restarting: Vec<InstanceId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dependencies {
    /// Terraform's edges, except in and around rollouts.
    #[default]
    Resource,
    /// Edges derived from [`crate::Work::uses`].
    Instance,
}

/// A limit on the members of one resource or module call that are in progress.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rollout {
    /// In address order, unchanged members included. A member is a resource instance with its
    /// deposed objects, or everything in a module instance.
    pub members: Vec<Range<InstanceId>>,
    pub max_unavailable: Option<Amount>,
    pub max_surge: Option<Amount>,
    pub pause: Millis,
    pub batch: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    Count(u32),
    /// Of the members that exist afterwards: 25.0 is a quarter.
    Percent(f64),
}

/// The kind of place that an open step holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Surge,
    Unavailable,
}

/// How many places of each kind a rollout has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Places {
    pub surge: u32,
    pub unavailable: u32,
}

impl Places {
    pub(crate) fn total(self) -> u32 {
        self.surge.saturating_add(self.unavailable)
    }
}

impl Rollout {
    /// Rounds as a Kubernetes Deployment does: unavailable down, surge up, never both to zero.
    pub(crate) fn places(&self, desired: u32) -> Places {
        // Keeps the last bit of a product such as 1000 × 0.7% from deciding the rounding.
        const NOISE: f64 = 1e-9;
        let resolve = |amount, round: fn(f64) -> f64| match amount {
            None => 0,
            Some(Amount::Count(count)) => count,
            Some(Amount::Percent(percent)) => round(f64::from(desired) * percent / 100.0) as u32,
        };
        let surge = resolve(self.max_surge, |share| libm::ceil(share - NOISE));
        let unavailable = resolve(self.max_unavailable, |share| libm::floor(share + NOISE));
        Places {
            surge,
            unavailable: if surge == 0 {
                unavailable.max(1)
            } else {
                unavailable
            },
        }
    }
}
