//! Numbers the things that instances share, such as a rate limit's bucket or a lock, because the
//! simulator refers to them by number.

use std::rc::Rc;

use index_vec::{Idx, IndexVec};
use planground_lang::Value;
use planground_planner::ProviderAddress;
use rustc_hash::FxHashMap;

use super::{Matching, attributes};
use crate::file::SimulateBlock;
use crate::{Applied, Attributes, Block};

/// Describes one of the simulator's limits, buckets or capacities.
#[derive(Clone, Debug)]
pub struct Pool<Source> {
    /// The `limit` or `simulate` block that it comes from.
    pub block: Rc<Source>,
    /// Which of that block's pools it is, if the block can have several. Examples are
    /// `network_id = "net-1"` and `aws_instance create`.
    pub part: Option<String>,
    /// The provider configuration that it belongs to, if each has its own.
    pub provider: Option<Rc<ProviderAddress>>,
}

impl<Source: Block> Pool<Source> {
    /// The block's selector, followed by the part in brackets.
    pub fn label(&self) -> String {
        let selector = &self.block.header().label;
        match &self.part {
            Some(part) => format!("{selector} ({part})"),
            None => selector.to_string(),
        }
    }
}

/// Tells apart the things that instances share. Instances share one only if they get its setting
/// from the same block.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct SharedBy {
    owner: Owner,
    provider: Option<Rc<ProviderAddress>>,
    part: String,
}

#[derive(PartialEq, Eq, Hash)]
enum Owner {
    /// The block's address in memory, which is never followed.
    Block(*const ()),
    /// The `group` of several blocks that count as one.
    Group(Rc<str>),
}

/// The object that `conflicts_on`, `locks_on` or `unique` compares with others.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub provider: &'a Rc<ProviderAddress>,
    pub object: Option<&'a Value>,
    /// Its type, if it is compared only with others of that type.
    pub own_type: Option<&'a str>,
}

impl SharedBy {
    pub fn new<Source: Block>(
        block: &Rc<Source>,
        provider: &Rc<ProviderAddress>,
        part: String,
    ) -> SharedBy {
        // A profile's block counts once for each provider configuration, because each of those
        // stands for its own account and region.
        let is_per_provider = block.header().origin.is_profile();

        SharedBy {
            owner: Owner::Block(Rc::as_ptr(block).cast()),
            provider: is_per_provider.then(|| provider.clone()),
            part,
        }
    }

    fn matched_by(
        Applied { block, setting }: Applied<'_, Attributes>,
        subject: Subject<'_>,
        matching: &Matching,
    ) -> Option<SharedBy> {
        let mut values = match &setting.value {
            Attributes::Off => return None,
            Attributes::Any => String::new(),
            Attributes::Named(names) => {
                attributes::key(subject.object?, names, matching, &block.header)?
            }
        };
        values.extend(subject.own_type);

        let mut shared = SharedBy::new(block, subject.provider, values);
        if let Some(group) = &block.group.value {
            shared.owner = Owner::Group(group.clone());
        }
        Some(shared)
    }
}

/// Gives each distinct thing the next number, starting from zero.
pub(super) struct Numbering<Id> {
    numbers: FxHashMap<SharedBy, Id>,
}

impl<Id> Default for Numbering<Id> {
    fn default() -> Self {
        Self {
            numbers: FxHashMap::default(),
        }
    }
}

impl<Id: Idx> Numbering<Id> {
    fn number(&mut self, shared: SharedBy) -> Id {
        let next = Id::from_usize(self.numbers.len());
        *self.numbers.entry(shared).or_insert(next)
    }

    /// The number that objects have in common if `conflicts_on`, `locks_on` or `unique` matches
    /// them. It is `None` if the setting does not apply to the object.
    pub fn key(
        &mut self,
        rule: Applied<'_, Attributes>,
        subject: Subject<'_>,
        matching: &Matching,
    ) -> Option<Id> {
        Some(self.number(SharedBy::matched_by(rule, subject, matching)?))
    }

    /// Like [`Numbering::key`], except that a `group` spans the providers that have the same alias
    /// or none. It is the cloud that rejects a change to a busy parent, whichever provider asks for
    /// it, but another alias may stand for another account.
    pub fn conflict_key(
        &mut self,
        rule: Applied<'_, Attributes>,
        subject: Subject<'_>,
        matching: &Matching,
    ) -> Option<Id> {
        let mut shared = SharedBy::matched_by(rule, subject, matching)?;
        if let (Owner::Group(group), Some(provider)) = (&shared.owner, &mut shared.provider) {
            Rc::make_mut(provider).source = group.clone();
        }
        Some(self.number(shared))
    }
}

/// The buckets, the capacities or the quotas of a variant.
pub(super) struct Pools<Id: Idx, Size> {
    numbering: Numbering<Id>,
    pub for_simulator: IndexVec<Id, Size>,
    pub described: IndexVec<Id, Pool<SimulateBlock>>,
}

impl<Id: Idx, Size> Default for Pools<Id, Size> {
    fn default() -> Self {
        Self {
            numbering: Numbering::default(),
            for_simulator: IndexVec::new(),
            described: IndexVec::new(),
        }
    }
}

impl<Id: Idx, Size> Pools<Id, Size> {
    /// The number of a pool, which is added if it is new.
    pub fn find_or_add(&mut self, shared: SharedBy, size: Size, block: &Rc<SimulateBlock>) -> Id {
        let part = (!shared.part.is_empty()).then(|| shared.part.clone());
        let provider = shared.provider.clone();

        let number = self.numbering.number(shared);
        if number == self.described.next_idx() {
            let block = block.clone();
            self.for_simulator.push(size);
            self.described.push(Pool {
                block,
                part,
                provider,
            });
        }
        number
    }
}

impl<Id: Idx> Pools<Id, u32> {
    /// The number of the pool of a `capacity` or a `quota` setting.
    pub fn sized_by(
        &mut self,
        Applied { block, setting }: Applied<'_, Option<u32>>,
        provider: &Rc<ProviderAddress>,
    ) -> Option<Id> {
        let shared = SharedBy::new(block, provider, String::new());
        Some(self.find_or_add(shared, setting.value?, block))
    }
}
