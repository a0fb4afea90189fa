//! Decides which setting holds for an instance that several `simulate` blocks select.

use std::rc::Rc;

use planground_sim::{Action, Latency, Millis};

use crate::file::{FailBlock, Nested, RateLimitBlock, RetryBlock, SimulateBlock};
use crate::settings::{AnyType, Attributes, Block, Origin, Patience, Setting};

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
        let rule_with_this_detail = DEFAULTS.with(|defaults| {
            let mut rules = defaults.rules_with_details().into_iter();
            let found = rules.find(|(_, details)| details.iter().any(|own| own.name() == name));
            found.map(|(rule, _)| rule.name())
        });
        let Some(rule) = rule_with_this_detail else {
            return self.strongest(|block| block.setting_named(name));
        };

        let block = self.setting_named(rule)?.block;
        let setting = block.setting_named(name)?;
        setting.is_given().then_some(Applied { block, setting })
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

    /// The `timeout_argument` that holds for an action. The times in a profile are those of other
    /// objects, so an object's own timeout says nothing about them.
    pub fn timeout_argument(&self, action: Action) -> Option<Applied<'_, Option<Rc<str>>>> {
        let origin = self.time(action)?.setting.origin();
        let is_own_time = !origin.is_profile() && origin != Origin::ProfileFile;
        let is_change = !matches!(action, Action::Read | Action::Refresh);
        self.setting(|block| &block.timeout_argument)
            .filter(|_| is_own_time && is_change)
    }

    /// The `conflicts_on` that holds, unless its block leaves out the action.
    pub fn conflicts_on(&self, action: Action) -> Option<Applied<'_, Attributes>> {
        let applied = self.setting(|block| &block.conflicts_on);
        applied.filter(|applied| applied.block.conflicts_in(action))
    }

    /// The `locks_on` that holds, unless its block leaves out the action.
    pub fn locks_on(&self, action: Action) -> Option<Applied<'_, Attributes>> {
        let applied = self.setting(|block| &block.locks_on);
        applied.filter(|applied| applied.block.locks_in(action))
    }

    /// For how long an action is tried again while another object is in its way.
    pub fn patience(&self, action: Action) -> Option<&Setting<Patience>> {
        match action {
            Action::Create => Some(&self.setting(|block| &block.unique)?.block.unique_retry),
            Action::Delete => Some(
                &self
                    .setting(|block| &block.locked_while_used)?
                    .block
                    .in_use_retry,
            ),
            Action::Update | Action::Read | Action::Refresh => None,
        }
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
