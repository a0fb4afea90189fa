//! Decides which setting holds for an instance that several `simulate` blocks select.

use std::rc::Rc;

use planground_sim::{Action, Latency, Millis};

use crate::file::{FailBlock, Nested, RateLimitBlock, RetryBlock, SimulateBlock};
use crate::settings::{AnyType, Block, Origin, Setting};

/// The `simulate` blocks that select an instance.
///
/// Ask for a setting with a function that picks its field: `rules.setting(|block| &block.quota)`.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    /// The strongest comes first: the user's from most to least specific, and then a profile's.
    pub blocks: Vec<Rc<SimulateBlock>>,
}

/// A setting that holds, and the `simulate` block that it is in.
pub struct Applied<'a, Type: ?Sized = dyn AnyType> {
    pub block: &'a Rc<SimulateBlock>,
    pub setting: &'a Setting<Type>,
}

/// A `rate_limit`, `retry` or `fail` block that holds, and the `simulate` block that it is in.
pub struct AppliedBlock<'a, Inner> {
    pub outer: &'a Rc<SimulateBlock>,
    pub nested: &'a Rc<Inner>,
}

impl Rules {
    /// The setting of the strongest block that gives it. It is `None` where the default holds,
    /// because no block gives it or the strongest one says `null`.
    pub fn setting<'a, Type: ?Sized>(
        &'a self,
        pick: impl Fn(&'a SimulateBlock) -> &'a Setting<Type>,
    ) -> Option<Applied<'a, Type>> {
        self.strongest(|block| Some(pick(block)))
    }

    /// Like [`Rules::setting`], for a name that comes from a user.
    pub fn setting_named(&self, name: &str) -> Option<Applied<'_>> {
        self.strongest(|block| block.setting_named(name))
    }

    /// The value that holds, whether a block gives it or it is the default.
    pub fn value<Type: Clone>(&self, pick: impl Fn(&SimulateBlock) -> &Setting<Type>) -> Type {
        match self.setting(&pick) {
            Some(applied) => applied.setting.value.clone(),
            None => DEFAULTS.with(|defaults| pick(defaults).value.clone()),
        }
    }

    /// The time of an action, from the strongest block that has either the action's own setting or
    /// `latency`.
    pub fn time(&self, action: Action) -> Option<Applied<'_, Option<Latency>>> {
        self.setting(|block| block.time_of(action))
    }

    /// The timeout of an action, from the strongest block that has either the action's own setting
    /// or `timeout`.
    pub fn timeout(&self, action: Action) -> Option<Applied<'_, Option<Millis>>> {
        self.setting(|block| block.timeout_of(action))
    }

    /// A rate limit that leaves out the action is passed over, so that a weaker one can apply.
    pub fn rate_limit(&self, action: Action) -> Option<AppliedBlock<'_, RateLimitBlock>> {
        self.nested(|block| &block.rate_limit, |limit| limit.covers(action))
    }

    /// The first rate limit of the strongest block that has one, whatever its actions are.
    pub fn first_rate_limit(&self) -> Option<AppliedBlock<'_, RateLimitBlock>> {
        self.nested(|block| &block.rate_limit, |_| true)
    }

    pub fn retry(&self) -> Option<AppliedBlock<'_, RetryBlock>> {
        self.nested(|block| &block.retry, |_| true)
    }

    /// The strongest `fail` block holds even for an action that it leaves out, which then succeeds.
    pub fn fail(&self) -> Option<AppliedBlock<'_, FailBlock>> {
        self.nested(|block| &block.fail, |_| true)
    }

    fn strongest<'a, Type: ?Sized>(
        &'a self,
        pick: impl Fn(&'a SimulateBlock) -> Option<&'a Setting<Type>>,
    ) -> Option<Applied<'a, Type>> {
        let strongest = self.blocks.iter().find_map(|block| {
            let setting = pick(block).filter(|setting| setting.is_given())?;
            Some(Applied { block, setting })
        });
        strongest.filter(|applied| !applied.setting.is_null())
    }

    fn nested<Inner>(
        &self,
        pick: impl Fn(&SimulateBlock) -> &Nested<Inner>,
        applies: impl Fn(&Inner) -> bool,
    ) -> Option<AppliedBlock<'_, Inner>> {
        self.blocks
            .iter()
            .take_while(|outer| !pick(outer).is_off)
            .find_map(|outer| {
                let nested = pick(outer).blocks.iter().find(|nested| applies(nested))?;
                Some(AppliedBlock { outer, nested })
            })
    }
}

thread_local! {
    /// A block in which every setting has its default.
    static DEFAULTS: SimulateBlock = SimulateBlock::new(Origin::Default);
}

impl<'a, Type: AnyType + 'static> Applied<'a, Type> {
    /// Forgets the setting's type, so that it can stand in a list with others.
    pub fn untyped(self) -> Applied<'a> {
        Applied {
            block: self.block,
            setting: self.setting,
        }
    }
}

// Deriving these would require the setting's type to be `Copy` too.
impl<Type: ?Sized> Copy for Applied<'_, Type> {}

impl<Type: ?Sized> Clone for Applied<'_, Type> {
    fn clone(&self) -> Self {
        *self
    }
}
