//! What an apply takes over from the applies that ran before it on the same cloud.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use index_vec::IndexVec;

use super::{HealthChange, Tokens};
use crate::{BucketId, InstanceId, Millis, NEVER, NameKey, ServiceId};

/// The default is a first apply: every bucket is full, and whatever exists is healthy unless it is
/// tainted. All times count from the start of this apply.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CarriedOver {
    /// Applies with different numbers get different random numbers from the same seed.
    pub draw: u64,
    /// The level of every bucket. It may be empty if they are all new.
    pub tokens: IndexVec<BucketId, Tokens>,
    /// The existing objects that are not healthy at the start, each with the moment at which it
    /// becomes so, which may be [`NEVER`].
    pub unhealthy: Vec<(InstanceId, Millis)>,
    /// The members of services that a targeted plan leaves out, each with the moment from which it
    /// is healthy.
    pub bystanders: Vec<(ServiceId, Millis)>,
    /// The names that are still taken, although an earlier apply destroyed their objects.
    pub kept_names: Vec<NameKey>,
}

/// Whose health changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Member {
    Instance(InstanceId),
    Bystander(ServiceId),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct MemberChange {
    pub at: Millis,
    pub member: Member,
    pub change: HealthChange,
}

/// The changes of health that earlier applies have left pending. The counts start as if every
/// object were healthy, so an object that is not goes down at time zero.
#[derive(Debug)]
pub(crate) struct PendingHealth {
    /// The earliest is the last.
    upcoming: Vec<MemberChange>,
    /// The instances whose existing object is still down for a reason that lies before this apply.
    down: BTreeSet<InstanceId>,
}

impl PendingHealth {
    pub fn new(carried: &CarriedOver) -> Self {
        let instances = (carried.unhealthy.iter()).map(|&(id, at)| (Member::Instance(id), at));
        let bystanders = (carried.bystanders.iter()).map(|&(id, at)| (Member::Bystander(id), at));

        let mut upcoming = Vec::new();
        for (member, healthy_at) in instances.chain(bystanders).filter(|(_, at)| *at > 0) {
            let mut add = |at, change| upcoming.push(MemberChange { at, member, change });
            add(0, HealthChange::GOES_DOWN);
            if healthy_at != NEVER {
                add(healthy_at, HealthChange::BECOMES_HEALTHY);
            }
        }
        upcoming.sort_by_key(|pending| Reverse(pending.at));

        let down = carried.unhealthy.iter().filter(|(_, at)| *at > 0);
        Self {
            upcoming,
            down: down.map(|(instance, _)| *instance).collect(),
        }
    }

    /// The next change that happens no later than `now`.
    pub fn take_due(&mut self, now: Millis) -> Option<MemberChange> {
        while let Some(due) = self.upcoming.pop_if(|next| next.at <= now) {
            match due.member {
                // This apply has taken the object down for good before it could become healthy.
                Member::Instance(instance) if due.at > 0 && !self.down.remove(&instance) => {}
                _ => return Some(due),
            }
        }
        None
    }

    /// Corrects a change that this apply makes, since an object that is down cannot go down again.
    /// Whatever is due must have been taken first.
    pub fn corrected(&mut self, instance: InstanceId, change: HealthChange) -> HealthChange {
        if change == HealthChange::GOES_DOWN && self.down.remove(&instance) {
            HealthChange::NONE
        } else {
            change
        }
    }
}
