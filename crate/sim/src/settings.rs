//! The third layer of input: limits, and how the cloud behaves.
//!
//! Keys (`conflict`, `lock`, names) are small numbers that the caller hands out from zero, one for
//! each distinct value within a pool.

use crate::{InstanceId, Millis, OperationId};

/// Everything about a run but its graph and its seed.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// The number of global slots.
    pub parallelism: u32,
    pub order: Order,
    pub limits: Vec<Limit>,
    pub behaviours: Vec<Behaviour>,
    /// One for each operation, refreshes included.
    pub operations: Vec<OperationSettings>,
    /// One for each instance, or none at all.
    pub objects: Vec<ObjectSettings>,
    pub holdings: Vec<Holding>,
    pub buckets: Vec<Bucket>,
    /// For each pool, how many operations run at full speed.
    pub capacities: Vec<u32>,
    /// For each pool, how many objects may exist.
    pub quotas: Vec<u32>,
    pub services: Vec<Service>,
}

impl Settings {
    /// Terraform's ten slots, and a cloud in which each of so many operations takes a second.
    pub fn new(operations: usize) -> Self {
        Self {
            parallelism: 10,
            order: Order::Ready,
            limits: Vec::new(),
            behaviours: vec![Behaviour::default()],
            operations: vec![OperationSettings::default(); operations],
            objects: Vec::new(),
            holdings: Vec::new(),
            buckets: Vec::new(),
            capacities: Vec::new(),
            quotas: Vec::new(),
            services: Vec::new(),
        }
    }
}

/// Which of the waiting operations starts first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// First ready, with ties in address order.
    #[default]
    Ready,
    /// First ready, with ties drawn from the seed.
    Random,
    /// The longest remaining chain, with ties as for `Ready`.
    CriticalPath,
}

/// At most `parallelism` of these operations hold a slot at once. A limit per key is one of these
/// for each key.
#[derive(Clone, Debug, PartialEq)]
pub struct Limit {
    pub parallelism: u32,
    pub operations: Vec<OperationId>,
}

/// How the cloud answers one action on one kind of object. Many operations share one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Behaviour {
    pub latency: Latency,
    /// An index into [`Settings::buckets`].
    pub bucket: Option<u32>,
    /// An index into [`Settings::capacities`].
    pub capacity: Option<u32>,
    pub retry: Option<Retry>,
    /// From the operation's start, retries and the wait for a lock included.
    pub timeout: Option<Millis>,
    /// The chance, from 0 to 1, that it fails when its time is up.
    pub fail_rate: f64,
    /// From the end of a create or a restarting update until the object is healthy.
    pub ready_after: Millis,
}

/// What is particular to one operation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct OperationSettings {
    /// An index into [`Settings::behaviours`].
    pub behaviour: u32,
    /// Replaces the behaviour's latency.
    pub duration: Option<Millis>,
    /// Replaces the behaviour's timeout.
    pub timeout: Option<Millis>,
    /// An attempt is refused while another with the same key runs.
    pub conflict: Option<u32>,
    /// The provider's own lock. The operation queues for it in its slot, and keeps it through its
    /// retries.
    pub lock: Option<u32>,
    /// It becomes ready no sooner than this, as when a recorded run is replayed.
    pub not_before: Option<Millis>,
}

/// The rules that the objects of one instance are subject to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ObjectSettings {
    /// An index into [`Settings::quotas`].
    pub quota: Option<u32>,
    /// The key of the unique value that the existing object has.
    pub old_name: Option<u32>,
    /// The key of the unique value that it has once created or updated.
    pub new_name: Option<u32>,
}

/// An object holds the id of an existing object that is locked while used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Holding {
    pub holder: InstanceId,
    /// The instance whose existing object cannot be destroyed meanwhile.
    pub held: InstanceId,
    /// The holder's existing object has the id, until its destroy or update ends.
    pub before: bool,
    /// The holder has the id once it is created or updated.
    pub after: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Latency {
    Fixed(Millis),
    Uniform {
        min: Millis,
        max: Millis,
    },
    LogNormal {
        median: Millis,
        p95: Millis,
    },
    /// One of these, each as likely as the others.
    Samples(Vec<Millis>),
}

impl Default for Latency {
    fn default() -> Self {
        Self::Fixed(1000)
    }
}

/// A rate limit. Each attempt takes a token or is throttled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bucket {
    /// Full at first, and refilled continuously.
    Continuous { per_second: f64, burst: u32 },
    /// Filled to `requests` at every multiple of `window`, and not in between.
    Window { requests: u32, window: Millis },
}

/// What follows a throttled or conflicting attempt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Retry {
    /// Includes the first. `None` goes on until the timeout.
    pub attempts: Option<u32>,
    pub delay: Millis,
    pub growth: Growth,
    /// Caps the wait before jitter is drawn.
    pub max_delay: Option<Millis>,
    pub jitter: Jitter,
    /// A throttled attempt waits just until its bucket has a token again, as told by a
    /// `Retry-After` header.
    pub retry_after: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Growth {
    /// Wait n is `delay × factor^(n-1)`.
    Factor(f64),
    /// The waits are `delay` times 1, 2, 3, 5, 8 and so on.
    Fibonacci,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Jitter {
    None,
    /// From zero to the wait.
    Full,
    /// From half the wait to all of it.
    Half,
}

/// Objects of which some must stay healthy.
#[derive(Clone, Debug, PartialEq)]
pub struct Service {
    /// Deposed objects count too, so list them.
    pub members: Vec<InstanceId>,
    pub min_healthy: u32,
}
