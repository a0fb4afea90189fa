//! The third layer of input: the parallelism limits, and how the cloud behaves.

use index_vec::{IndexVec, index_vec};

use crate::{
    BehaviourId, BucketId, CapacityId, ConflictKey, ContentsKey, InstanceId, LimitId, LockKey,
    Millis, NameKey, OperationId, QuotaId, ServiceId,
};

/// Everything that decides a run, apart from its graph and its seed.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// The number of global slots.
    pub parallelism: u32,
    pub order: Order,
    pub limits: IndexVec<LimitId, Limit>,
    pub behaviours: IndexVec<BehaviourId, Behaviour>,
    /// There is an entry for every operation, including the refreshes.
    pub operations: IndexVec<OperationId, OperationSettings>,
    /// There is an entry for every instance, unless no instance has a rule. Then this is empty.
    pub objects: IndexVec<InstanceId, ObjectSettings>,
    pub holdings: Vec<Holding>,
    pub buckets: IndexVec<BucketId, Bucket>,
    /// How many operations each shared backend can work on at full speed.
    pub capacities: IndexVec<CapacityId, u32>,
    /// How many objects each quota allows.
    pub quotas: IndexVec<QuotaId, u32>,
    pub services: IndexVec<ServiceId, Service>,
}

impl Settings {
    /// Terraform's default parallelism, and a cloud in which every operation takes a second.
    pub fn new(operation_count: usize) -> Self {
        Self {
            parallelism: 10,
            order: Order::Ready,
            limits: IndexVec::new(),
            behaviours: index_vec![Behaviour::default()],
            operations: index_vec![OperationSettings::default(); operation_count],
            objects: IndexVec::new(),
            holdings: Vec::new(),
            buckets: IndexVec::new(),
            capacities: IndexVec::new(),
            quotas: IndexVec::new(),
            services: IndexVec::new(),
        }
    }
}

/// Decides which of the waiting operations starts first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// The one that became ready first. Ties are broken by address.
    #[default]
    Ready,
    /// The one that became ready first. Ties are broken at random, from the seed.
    Random,
    /// The one with the longest chain of work ahead of it. Ties are broken as for `Ready`.
    CriticalPath,
}

/// At most `parallelism` of these operations run at once. A `limit` block with `per` becomes one of
/// these for each value.
#[derive(Clone, Debug, PartialEq)]
pub struct Limit {
    pub parallelism: u32,
    pub operations: Vec<OperationId>,
}

/// How the cloud answers one action on one kind of object. Many operations share one behaviour.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Behaviour {
    pub latency: Latency,
    /// The rate limit from which each attempt takes a token.
    pub bucket: Option<BucketId>,
    /// How many requests come before the one that begins the work. Each of them needs only a token,
    /// and has retries of its own.
    pub extra_requests: u16,
    pub capacity: Option<CapacityId>,
    pub retry: Option<Retry>,
    /// Whether a conflict fails the operation even if it has a `retry`.
    pub conflict_is_final: bool,
    /// For how much of its work the operation conflicts with others, if not for all of it.
    pub conflict_for: Option<Millis>,
    /// Whether the operation can work beside others that also have this set. It then conflicts only
    /// with the rest, and for all of its work.
    pub conflict_is_shared: bool,
    /// For how long a destroy is tried again while its object is in use, or a create while its name
    /// is taken. It counts from the first such attempt, and the timeout ends the attempts too.
    pub patience: Millis,
    /// This counts from the operation's start, so it includes retries and the wait for a lock.
    pub timeout: Option<Millis>,
    /// Whether the timeout starts only when the operation has its lock.
    pub timeout_after_lock: bool,
    /// The probability, from 0 to 1, that the operation fails at the end of its work.
    pub fail_rate: f64,
    /// The time from the end of a create, or of an update that restarts the object, until the
    /// object is healthy.
    pub ready_after: Millis,
}

/// What is particular to one operation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct OperationSettings {
    pub behaviour: BehaviourId,
    /// This replaces the behaviour's latency.
    pub duration: Option<Millis>,
    /// This replaces the behaviour's timeout.
    pub timeout: Option<Millis>,
    /// The cloud rejects an attempt while it works on another operation with the same key.
    pub conflict: Option<ConflictKey>,
    /// A lock inside the provider. The operation holds its slots while it queues for the lock, and
    /// keeps the lock through its retries.
    pub lock: Option<LockKey>,
    /// The operation becomes ready no sooner than this. The replay of a real run uses it.
    pub not_before: Option<Millis>,
}

/// The rules that apply to the objects of one instance.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ObjectSettings {
    pub quota: Option<QuotaId>,
    /// The unique name that the existing object has.
    pub old_name: Option<NameKey>,
    /// The unique name that the object has once it is created or updated.
    pub new_name: Option<NameKey>,
    /// The name and the settings of the existing object, and then of the new one. If the new one has
    /// these, its create is refused unless every object of that name has the same.
    pub old_contents: Option<ContentsKey>,
    pub new_contents: Option<ContentsKey>,
    /// If the provider looks for the name when a create starts, a name that this instance's create
    /// takes is found only after this long, or once that create has ended.
    pub name_shows_after: Option<Millis>,
    /// Whether the existing object's name stays taken after its destroy.
    pub name_is_kept: bool,
}

/// One object refers to another, which the cloud refuses to destroy while it is in use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Holding {
    pub holder: InstanceId,
    /// The instance whose existing object is in use.
    pub held: InstanceId,
    /// Whether the holder's existing object refers to it, until its destroy or update ends.
    pub before: bool,
    /// Whether the holder refers to it once it is created or updated.
    pub after: bool,
}

/// How long the cloud works on an operation.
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
    /// One of these times, each as likely as the others.
    Samples(Vec<Millis>),
}

impl Default for Latency {
    fn default() -> Self {
        Self::Fixed(1000)
    }
}

/// The token bucket of a rate limit. Each attempt takes a token, or is throttled if none is left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bucket {
    /// The bucket is full at first, and refills continuously.
    Continuous { per_second: f64, burst: u32 },
    /// The bucket is filled to `requests` at every multiple of `window`, and not in between.
    Window { requests: u32, window: Millis },
}

/// How the provider retries after an attempt that was throttled or that conflicted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Retry {
    /// The most attempts, including the first. With `None`, it goes on until the timeout.
    pub attempts: Option<u32>,
    /// The first wait.
    pub delay: Millis,
    pub growth: Growth,
    /// This caps each wait before the jitter is applied.
    pub max_delay: Option<Millis>,
    pub jitter: Jitter,
    /// Whether a throttled attempt waits just until its bucket has a token again, as a
    /// `Retry-After` header would tell it to.
    pub retry_after: bool,
}

/// How the wait grows from one retry to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Growth {
    /// Wait n is `delay × factor^(n-1)`.
    Factor(f64),
    /// The waits are `delay` times 1, 2, 3, 5, 8 and so on.
    Fibonacci,
}

/// How much the wait before a retry varies at random.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Jitter {
    None,
    /// The provider waits between no time and the whole wait.
    Full,
    /// The provider waits between half the wait and all of it.
    Half,
}

/// A group of objects of which some must stay healthy.
#[derive(Clone, Debug, PartialEq)]
pub struct Service {
    /// A deposed object is an instance of its own, and counts only if it is listed.
    pub members: Vec<InstanceId>,
    pub min_healthy: u32,
}
