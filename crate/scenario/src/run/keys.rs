//! The keys of the caches. Each holds everything that the result of its phase depends on, so two
//! variants with equal keys share one result, even across edits of `scenario.hcl`.
//!
//! Blocks are compared by what they say, and not by where they are written. A setting that is added
//! to a block therefore becomes part of these keys without any change here.

use std::rc::Rc;

use planground_planner::{Dialect, Input};

use crate::cloud::PlanningRules;
use crate::file::{
    BeforeBlock, ChangeBlock, LimitBlock, RollingBlock, SimulateBlock, VariantBlock,
};
use crate::{Block, Environment, ExactValue, Origin, Planned, Variant};

/// What decides a loaded configuration.
#[derive(PartialEq)]
pub(super) struct ConfigurationKey {
    pub folder: Rc<str>,
    pub dialect: Dialect,
    pub catalog: CatalogKey,
}

/// What decides which providers are known.
#[derive(Clone, Default, PartialEq)]
pub(super) struct CatalogKey {
    pub has_built_in_data: bool,
    pub schema_files: Vec<Rc<str>>,
}

/// What decides the state that exists before the change.
#[derive(PartialEq)]
pub(super) struct BeforeKey {
    before: Option<BeforeBlock>,
    /// `before` takes these two from the change.
    folder: Rc<str>,
    workspace: Option<Rc<str>>,
    environment: Environment,
    dialect: Dialect,
    rules: PlanningRules,
    catalog: CatalogKey,
}

impl BeforeKey {
    pub fn new(variant: &Variant, rules: &PlanningRules, catalog: CatalogKey) -> BeforeKey {
        BeforeKey {
            before: variant.before.clone(),
            folder: variant.change.source.value.clone(),
            workspace: variant.change.workspace.value.clone(),
            environment: variant.environment.clone(),
            dialect: variant.dialect(),
            rules: rules.clone(),
            catalog,
        }
    }
}

/// What decides a plan.
#[derive(PartialEq)]
pub(super) struct PlanKey {
    before: BeforeKey,
    change: ChangeBlock,
    inputs: Vec<InputKey>,
    has_legacy_unknowns: bool,
}

impl PlanKey {
    pub fn new(variant: &Variant, rules: &PlanningRules, catalog: CatalogKey) -> PlanKey {
        // Two of the change's settings matter only once there is a plan.
        let defaults = ChangeBlock::new(Origin::Default);
        let change = ChangeBlock {
            include_refresh: defaults.include_refresh,
            replay: defaults.replay,
            ..variant.change.clone()
        };

        PlanKey {
            before: BeforeKey::new(variant, rules, catalog),
            change,
            inputs: variant.inputs.iter().map(InputKey::new).collect(),
            has_legacy_unknowns: variant.has_legacy_unknowns(),
        }
    }
}

/// An [`Input`] that can be compared.
#[derive(PartialEq)]
enum InputKey {
    Text { name: Rc<str>, text: Rc<str> },
    File(Rc<str>),
    Value { name: Rc<str>, value: ExactValue },
}

impl InputKey {
    fn new(input: &Input) -> InputKey {
        match input.clone() {
            Input::Text { name, text } => InputKey::Text { name, text },
            Input::File(path) => InputKey::File(path),
            Input::Value { name, value, .. } => InputKey::Value {
                name,
                value: ExactValue(value),
            },
        }
    }
}

/// What decides a [`crate::Prepared`] within one scenario. The result keeps the blocks in order to
/// point at them in messages, so here they must be the very same blocks.
#[derive(PartialEq)]
pub(super) struct PreparedKey {
    planned: Same<Planned>,
    name: Rc<str>,
    settings: VariantBlock,
    includes_refresh: bool,
    replays: bool,
    simulate: Vec<Same<SimulateBlock>>,
    limits: Vec<Same<LimitBlock>>,
    rollouts: Vec<Same<RollingBlock>>,
}

impl PreparedKey {
    pub fn new(variant: &Variant, planned: &Rc<Planned>) -> PreparedKey {
        PreparedKey {
            planned: Same(planned.clone()),
            name: variant.name.clone(),
            settings: variant.settings.clone(),
            includes_refresh: variant.includes_refresh(),
            replays: variant.replays(),
            simulate: variant.simulate.iter().cloned().map(Same).collect(),
            limits: variant.limits.iter().cloned().map(Same).collect(),
            rollouts: variant.rollouts.iter().cloned().map(Same).collect(),
        }
    }
}

/// A shared value that equals only itself. Holding it keeps its address from being used again.
struct Same<Value>(Rc<Value>);

impl<Value> PartialEq for Same<Value> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}
