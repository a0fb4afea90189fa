//! The second layer of input: the settings that decide the order of the work.

use index_vec::IndexVec;

use crate::{IdRange, InstanceId, Millis, RolloutId};

/// Everything that shapes a [`crate::Graph`]. Two equal variants give the same graph for the same
/// work, so a graph can be cached by its variant.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variant {
    pub dependencies: Dependencies,
    /// There is one rollout for each resource or module call that rolls.
    pub rollouts: IndexVec<RolloutId, Rollout>,
    /// The instances that an update takes down until they are healthy again.
    pub restarting: Vec<InstanceId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dependencies {
    /// An instance waits for whole resources, as in Terraform, except in and around rollouts.
    #[default]
    Resource,
    /// An instance waits only for the instances that [`crate::Work::uses`] says it uses.
    Instance,
}

/// Changes the members of one resource or module call a few at a time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rollout {
    /// The members in address order, including those that do not change. A member is either a
    /// resource instance with its deposed objects, or everything in a module instance.
    pub members: Vec<IdRange<InstanceId>>,
    pub max_unavailable: Option<Amount>,
    pub max_surge: Option<Amount>,
    /// How long a step stays open after its objects have become healthy.
    pub pause: Millis,
    /// Whether new steps open only once all the open ones have closed.
    pub batch: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    Count(u32),
    /// A share of the members that exist after the apply. 25.0 is a quarter.
    Percent(f64),
}

/// How a step changes its member. The rollout decides this at the moment when the step opens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepMode {
    /// The step creates the new object beside the old one, and counts against `max_surge`.
    Surge,
    /// The step takes its member down, and counts against `max_unavailable`.
    Unavailable,
}

/// How many steps of a rollout may be open at once in each [`StepMode`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allowance {
    pub surge: u32,
    pub unavailable: u32,
}

impl Allowance {
    pub(crate) fn total(self) -> u32 {
        self.surge.saturating_add(self.unavailable)
    }
}

impl Rollout {
    /// Turns the amounts into counts, for `desired` members after the apply. Like a Kubernetes
    /// Deployment, it rounds `max_unavailable` down and `max_surge` up, but never both to zero.
    pub(crate) fn allowance(&self, desired: usize) -> Allowance {
        // A product such as 1000 × 0.7% is off in its last bit, which must not decide the rounding.
        const TOLERANCE: f64 = 1e-9;
        let count = |amount, round: fn(f64) -> f64| match amount {
            None => 0,
            Some(Amount::Count(count)) => count,
            Some(Amount::Percent(percent)) => round(desired as f64 * percent / 100.0) as u32,
        };

        let surge = count(self.max_surge, |share| libm::ceil(share - TOLERANCE));
        let mut unavailable = count(self.max_unavailable, |share| libm::floor(share + TOLERANCE));
        if surge == 0 && unavailable == 0 {
            unavailable = 1;
        }
        Allowance { surge, unavailable }
    }
}
