//! Applies a plan's operations on a virtual clock, with limits, rollouts and a simulated cloud.
//!
//! This crate knows no HCL, no addresses and no strings. Its input comes in three layers, so that
//! each can be kept while the next one changes:
//!
//! 1. [`Work`]: what a plan asks for.
//! 2. [`Graph`]: the order of that work under a [`Variant`], or the [`Refusal`] of a rollout that could get stuck.
//! 3. [`Simulation`]: a graph under [`Settings`], which gives [`Figures`] or a whole [`Run`] for any seed.
//!
//! Every id is an index into the list that it names. An id that is out of range is a bug in the
//! caller, and panics.

mod analysis;
mod graph;
mod lists;
mod refusal;
mod scheduler;
mod settings;
mod trace;
mod variant;
mod window;
mod work;

pub use analysis::{Cause, CriticalLink, ObjectPoint, Point, Run, Segment, TimeSpent};
pub use graph::{Graph, Link, Node, Reason, Step};
pub use refusal::{Obstacle, Refusal};
pub use scheduler::{MAX_ATTEMPTS, MAX_ATTEMPTS_PER_OPERATION, MAX_TIME, Simulation, Stopped};
pub use settings::{
    Behaviour, Bucket, Growth, Holding, Jitter, Latency, Limit, ObjectSettings, OperationSettings,
    Order, Retry, Service, Settings,
};
pub use trace::{
    Blame, Bound, Event, EventKind, Failure, Figures, HealthPoint, NEVER, OperationResult,
    ServiceFigures, StepRecord, Trace,
};
pub use variant::{Amount, Dependencies, Place, Places, Rollout, Variant};
pub use work::{Action, Before, Condition, Edge, Instance, JOIN, Operation, Use, Work};

/// A moment or a span of virtual time, in whole milliseconds.
pub type Millis = u64;
/// An index into [`Work::instances`].
pub type InstanceId = u32;
/// An index into [`Work::operations`].
pub type OperationId = u32;
/// An index into [`Graph::steps`].
pub type StepId = u32;
/// A node of a graph. Operations (or instances, for [`Work::uses`]) come first, so their ids are
/// node ids too.
pub type NodeId = u32;
