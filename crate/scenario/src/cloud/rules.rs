//! The `simulate` blocks that select one instance, and the settings that win.

use std::rc::Rc;

use planground_sim::Action;

use crate::file::SIMULATE;
use crate::{Block, Given, Origin, Setting};

const ACTIONS: [Action; 4] = [Action::Create, Action::Update, Action::Delete, Action::Read];

/// The word that `scenario.hcl` has for an action.
pub fn action_name(action: Action) -> &'static str {
    match action {
        Action::Create => "create",
        Action::Update => "update",
        Action::Delete => "destroy",
        Action::Read | Action::Refresh => "read",
    }
}

/// The `simulate` blocks that select an instance.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    /// The strongest first: the user's from most to least specific, then a profile's.
    pub blocks: Vec<Rc<Block>>,
}

/// A setting that holds, and the `simulate` block that it is in.
#[derive(Clone, Copy, Debug)]
pub struct Applied<'a> {
    pub block: &'a Rc<Block>,
    /// The `rate_limit`, `retry` or `fail` block in between, if there is one.
    pub nested: Option<&'a Rc<Block>>,
    pub setting: &'a Setting,
}

impl Applied<'_> {
    /// `create`, or `retry.delay`.
    pub fn name(&self) -> String {
        let own = self.setting.spec.name;
        self.nested.map_or_else(
            || own.to_owned(),
            |nested| format!("{}.{own}", nested.spec.name),
        )
    }
}

impl Block {
    /// `simulate "aws_instance" in the built-in aws profile`, or just the title for one of the
    /// user's blocks.
    pub fn describe(&self) -> String {
        match self.origin {
            Origin::Profile(name) => format!("{} in the built-in {name} profile", self.title()),
            _ => self.title(),
        }
    }

    /// Whether the `actions` of a `rate_limit` or `fail` block include this one.
    pub(crate) fn covers(&self, action: Action) -> bool {
        self.names("actions")
            .is_none_or(|names| names.iter().any(|name| **name == *action_name(action)))
    }
}

impl Rules {
    /// The setting that holds. `None` where the default does.
    pub fn setting(&self, name: &str) -> Option<Applied<'_>> {
        self.first_of(&[name])
    }

    pub fn flag(&self, name: &str) -> bool {
        self.setting(name)
            .is_some_and(|applied| matches!(applied.setting.value, Given::Flag(true)))
    }

    /// The time of an action: its own setting or `latency`, from the strongest block that has
    /// either.
    pub fn time(&self, action: Action) -> Option<Applied<'_>> {
        self.first_of(&[action_name(action), "latency"])
    }

    /// Likewise the timeout.
    pub fn timeout(&self, action: Action) -> Option<Applied<'_>> {
        self.first_of(&[&format!("{}_timeout", action_name(action)), "timeout"])
    }

    fn first_of(&self, names: &[&str]) -> Option<Applied<'_>> {
        let mut found = self.blocks.iter().flat_map(|block| {
            names.iter().filter_map(|name| {
                Some(Applied {
                    block,
                    nested: None,
                    setting: block.get(name)?,
                })
            })
        });
        found
            .next()
            .filter(|applied| !matches!(applied.setting.value, Given::Off))
    }

    /// The `rate_limit`, `retry` or `fail` block that holds for an action, after the `simulate`
    /// block that it is in.
    pub fn nested(&self, name: &str, action: Action) -> Option<(&Rc<Block>, &Rc<Block>)> {
        let applies = |inner: &&Rc<Block>| {
            inner.spec.name == name && (name != "rate_limit" || inner.covers(action))
        };
        let found = self
            .blocks
            .iter()
            .find_map(|block| Some((block, block.blocks.iter().find(applies)?)));
        found.filter(|(_, inner)| !inner.off)
    }

    /// Every setting that holds for some action, each once.
    pub fn all(&self) -> Vec<Applied<'_>> {
        let is_per_action = |name: &str| {
            name == "latency"
                || name.ends_with("timeout")
                || ACTIONS.iter().any(|action| action_name(*action) == name)
        };
        let plain = SIMULATE
            .settings
            .iter()
            .map(|spec| spec.name)
            .filter(|name| *name != "assumed" && !is_per_action(name));
        let nested = SIMULATE
            .blocks
            .iter()
            .flat_map(|spec| ACTIONS.map(|action| self.nested(spec.name, action)));
        let found = (ACTIONS.into_iter().filter_map(|action| self.time(action)))
            .chain(
                ACTIONS
                    .into_iter()
                    .filter_map(|action| self.timeout(action)),
            )
            .chain(plain.filter_map(|name| self.setting(name)))
            .chain(nested.flatten().flat_map(|(block, inner)| {
                inner.settings.iter().map(move |setting| Applied {
                    block,
                    nested: Some(inner),
                    setting,
                })
            }));
        let mut all: Vec<Applied<'_>> = Vec::new();
        for applied in found {
            if !all
                .iter()
                .any(|other| std::ptr::eq(other.setting, applied.setting))
            {
                all.push(applied);
            }
        }
        all
    }
}
