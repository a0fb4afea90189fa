//! Applies a plan's operations on a virtual clock, with limits, rollouts and a simulated cloud.
//!
//! This crate knows nothing about HCL or addresses, and holds no strings. Its input comes in three
//! layers, so that a changed setting does not recompute the layers before it:
//!
//! 1. [`Work`] is what a plan asks for.
//! 2. A [`Graph`] is the order of that work under a [`Variant`]. A variant that could get stuck
//!    gets a [`Refusal`] instead.
//! 3. A [`Simulation`] is a graph with [`Settings`]. For any seed, it gives either the [`Figures`]
//!    of the run or the whole [`Run`].
//!
//! Each kind of thing has an id type of its own, which indexes the list of those things. An id that
//! is out of range is a bug in the caller, and causes a panic.

mod analysis;
mod graph;
mod ids;
mod lists;
mod refusal;
mod rollout;
mod scheduler;
mod settings;
mod topological;
mod trace;
mod variant;
mod work;

pub use analysis::{
    Cause, CriticalLink, HealthLeft, ObjectPoint, Point, Rejection, Run, Segment, TimeSpent,
};
pub use graph::{ApplyNode, Graph, Link, Reason, Step};
pub use ids::{
    BehaviourId, BucketId, CapacityId, ConflictKey, ContentsKey, EventId, IdRange, InstanceId,
    LimitId, LinkId, LockKey, NameKey, NodeId, OperationId, OrderNodeId, QuotaId, ReasonId,
    ResourceId, RolloutId, ServiceId, StepId, UseNodeId,
};
pub use refusal::{Obstacle, Refusal};
pub use scheduler::{
    CarriedOver, MAX_ATTEMPTS, MAX_ATTEMPTS_PER_OPERATION, MAX_TIME, Simulation, Stopped, Tokens,
};
pub use settings::{
    Behaviour, Bucket, Growth, Holding, Jitter, Latency, Limit, ObjectSettings, OperationSettings,
    Order, Retry, Service, Settings,
};
pub use trace::{
    Blame, Bound, Event, EventKind, Failure, Figures, HealthPoint, NEVER, OperationResult,
    ServiceFigures, StepRecord, Trace,
};
pub use variant::{Allowance, Amount, Dependencies, Rollout, StepMode, Variant};
pub use work::{Action, Before, Condition, Edge, Instance, Operation, Use, Work};

/// A moment or a span of virtual time, in whole milliseconds.
pub type Millis = u64;
