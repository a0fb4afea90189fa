//! Answers derived from a trace, on demand.

mod answers;
mod critical;
mod fullness;
mod index;
mod series;
mod waits;

use std::sync::{Arc, OnceLock};

pub use answers::{Bound, Cause, CriticalLink, HealthPoint, ObjectPoint, Point, Segment, TimeSpent};
use index::Index;

use crate::engine::Chains;
use crate::{Graph, Simulation, Summary, Trace};

/// One finished run.
#[derive(Debug)]
pub struct Run {
    simulation: Arc<Simulation>,
    seed: u64,
    summary: Summary,
    trace: Trace,
    index: OnceLock<Index>,
}

impl Run {
    pub(crate) fn new(simulation: Arc<Simulation>, seed: u64, summary: Summary, trace: Trace) -> Self {
        Self { simulation, seed, summary, trace, index: OnceLock::new() }
    }

    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    pub fn trace(&self) -> &Trace {
        &self.trace
    }

    /// What sets [`Summary::lower_bound`].
    pub fn bound(&self) -> Bound {
        let durations = self.simulation.durations(self.seed);
        let chains = Chains::new(&self.simulation, &durations);
        match chains.lower_bound().1 {
            Bound::Chain(_) => Bound::Chain(chains.longest()),
            bound => bound,
        }
    }

    fn graph(&self) -> &Graph {
        self.simulation.graph()
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(&self.simulation, &self.trace))
    }
}
