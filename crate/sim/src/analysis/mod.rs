//! Answers derived from a trace, on demand.

mod answers;
mod critical;
mod fullness;
mod index;
mod series;
mod waits;

use std::sync::{Arc, OnceLock};

pub use answers::{Cause, CriticalLink, ObjectPoint, Point, Segment, TimeSpent};
use index::Index;

use crate::scheduler::Chains;
use crate::{Bound, Figures, Graph, Simulation, Stopped, Trace};

/// One finished run.
#[derive(Debug)]
pub struct Run {
    simulation: Arc<Simulation>,
    seed: u64,
    summary: Figures,
    trace: Trace,
    index: OnceLock<Index>,
}

impl Simulation {
    /// Runs, and keeps the trace for the questions that a [`Run`] answers.
    pub fn run(self: &Arc<Self>, seed: u64) -> Result<Run, Stopped> {
        let (summary, trace) = self.trace(seed)?;
        Ok(Run {
            simulation: Arc::clone(self),
            seed,
            summary,
            trace,
            index: OnceLock::new(),
        })
    }
}

impl Run {
    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    pub fn summary(&self) -> &Figures {
        &self.summary
    }

    pub fn trace(&self) -> &Trace {
        &self.trace
    }

    /// What sets [`Figures::lower_bound`].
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
        self.index
            .get_or_init(|| Index::new(&self.simulation, &self.trace))
    }
}
