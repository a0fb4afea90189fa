//! What one folder declares, with references resolved.

use std::{collections::BTreeMap, rc::Rc};

use planground_lang::{Block, Diagnostic, Expression, Span, Step, TypeConstraint, Value};
use rustc_hash::FxHashMap;

use super::expr::Expr;
use crate::{Backend, ResourceName, Target, builtin::Builtin};

/// One folder. It is read once, however often it is called.
#[derive(Default)]
pub(crate) struct Module {
    /// A file has a syntax error, so nothing was decoded.
    pub is_broken: bool,
    pub names: Names,
    pub variables: Vec<Variable>,
    pub locals: Vec<Local>,
    pub outputs: Vec<Output>,
    pub resources: Vec<ResourceBlock>,
    pub calls: Vec<Call>,
    pub providers: Vec<ProviderBlock>,
    /// The position of each by its [`identity`](super::providers::identity).
    pub provider_blocks: FxHashMap<Rc<str>, u32>,
    pub checks: Vec<Check>,
    pub moves: Vec<Move>,
    pub removals: Vec<Removal>,
    pub imports: Vec<Import>,
    /// From `required_providers`, by local name.
    pub provider_sources: FxHashMap<Rc<str>, Rc<str>>,
    /// Each local name in `required_providers`, with its version constraint if it has one.
    pub provider_versions: BTreeMap<Rc<str>, Option<Rc<str>>>,
    /// It counts only in the root module.
    pub backend: Option<Backend>,
}

/// The position of each declaration in its list.
#[derive(Default)]
pub(crate) struct Names {
    pub variables: FxHashMap<Rc<str>, u32>,
    pub locals: FxHashMap<Rc<str>, u32>,
    pub outputs: FxHashMap<Rc<str>, u32>,
    pub calls: FxHashMap<Rc<str>, u32>,
    pub resources: FxHashMap<ResourceName, u32>,
}

/// One thing in a module that is evaluated, and that others can wait for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Item {
    /// Works out the module's instances. Everything in the module waits for it.
    Start,
    /// Waits for everything in the module.
    End,
    Variable(u32),
    Local(u32),
    Output(u32),
    Resource(u32),
    Provider(u32),
    Check(u32),
}

impl Module {
    /// Every item, in the order of their slots.
    pub fn items(&self) -> impl Iterator<Item = Item> {
        let each = |count: usize, item: fn(u32) -> Item| (0..count as u32).map(item);
        [Item::Start, Item::End]
            .into_iter()
            .chain(each(self.variables.len(), Item::Variable))
            .chain(each(self.locals.len(), Item::Local))
            .chain(each(self.outputs.len(), Item::Output))
            .chain(each(self.resources.len(), Item::Resource))
            .chain(each(self.providers.len(), Item::Provider))
            .chain(each(self.checks.len(), Item::Check))
    }

    pub fn slot(&self, item: Item) -> usize {
        let locals = 2 + self.variables.len();
        let outputs = locals + self.locals.len();
        let resources = outputs + self.outputs.len();
        let providers = resources + self.resources.len();
        match item {
            Item::Start => 0,
            Item::End => 1,
            Item::Variable(index) => 2 + index as usize,
            Item::Local(index) => locals + index as usize,
            Item::Output(index) => outputs + index as usize,
            Item::Resource(index) => resources + index as usize,
            Item::Provider(index) => providers + index as usize,
            Item::Check(index) => providers + self.providers.len() + index as usize,
        }
    }

    pub fn slots(&self) -> usize {
        self.slot(Item::Check(self.checks.len() as u32))
    }
}

pub(crate) struct Variable {
    pub name: Rc<str>,
    pub header: Span,
    pub description: Option<Rc<str>>,
    pub constraint: Option<TypeConstraint>,
    /// As written, and converted to the type.
    pub default: Option<(Expression, Value)>,
    pub nullable: bool,
    pub sensitive: bool,
    pub ephemeral: bool,
    pub validations: Vec<Condition>,
}

impl Variable {
    /// Whether a value from the command line or the environment is read as an expression, and not
    /// as plain text.
    pub fn takes_expression(&self) -> bool {
        use planground_lang::Type;
        let declared = self.constraint.as_ref().map(TypeConstraint::ty);
        !matches!(
            declared,
            None | Some(Type::String | Type::Number | Type::Bool)
        )
    }
}

pub(crate) struct Local {
    pub name: Rc<str>,
    pub value: Expr,
}

pub(crate) struct Output {
    pub name: Rc<str>,
    pub header: Span,
    pub description: Option<Rc<str>>,
    pub value: Expr,
    pub constraint: Option<TypeConstraint>,
    pub sensitive: bool,
    pub ephemeral: bool,
    pub depends_on: Vec<Expr>,
    pub preconditions: Vec<Condition>,
}

pub(crate) struct Condition {
    pub test: Expr,
    pub message: Expr,
}

impl Condition {
    pub fn exprs(&self) -> [&Expr; 2] {
        [&self.test, &self.message]
    }
}

pub(crate) struct Check {
    pub name: Rc<str>,
    pub assertions: Vec<Condition>,
}

#[derive(Default)]
pub(crate) enum Repetition {
    #[default]
    Single,
    Count(Expr),
    ForEach(Expr),
    Enabled(Expr),
}

impl Repetition {
    pub fn expr(&self) -> Option<&Expr> {
        match self {
            Repetition::Single => None,
            Repetition::Count(expr) | Repetition::ForEach(expr) | Repetition::Enabled(expr) => {
                Some(expr)
            }
        }
    }

    pub fn has_keys(&self) -> bool {
        matches!(self, Repetition::Count(_) | Repetition::ForEach(_))
    }
}

pub(crate) struct Argument {
    pub name: Rc<str>,
    pub name_span: Span,
    pub value: Expr,
}

/// The arguments and nested blocks that go to a provider.
#[derive(Default)]
pub(crate) struct Template {
    pub arguments: Vec<Argument>,
    pub blocks: Vec<Nested>,
}

pub(crate) struct Nested {
    pub name: Rc<str>,
    pub header: Span,
    /// Set for a `dynamic` block.
    pub for_each: Option<Expr>,
    pub template: Template,
    /// What is wrong in a `dynamic` block's content. Terraform reports it only once it makes a
    /// block from that.
    pub errors: Vec<Diagnostic>,
}

impl Template {
    pub fn visit<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        self.arguments
            .iter()
            .for_each(|argument| visit(&argument.value));
        for nested in &self.blocks {
            nested.for_each.iter().for_each(&mut *visit);
            nested.template.visit(visit);
        }
    }

    /// Whether the names lead through nested blocks to a block or an argument.
    pub fn has(&self, names: &[&str]) -> bool {
        let Some((first, rest)) = names.split_first() else {
            return true;
        };
        (rest.is_empty()
            && self
                .arguments
                .iter()
                .any(|argument| *argument.name == **first))
            || self
                .blocks
                .iter()
                .any(|nested| *nested.name == **first && nested.template.has(rest))
    }

    /// Where an argument or the first nested block of that name is written.
    pub fn span_of(&self, name: &str) -> Option<Span> {
        let argument = self
            .arguments
            .iter()
            .find(|argument| *argument.name == *name);
        argument
            .map(|argument| argument.name_span.to(argument.value.span()))
            .or_else(|| {
                self.blocks
                    .iter()
                    .find(|nested| *nested.name == *name)
                    .map(|nested| nested.header)
            })
    }
}

/// The proposed `parallelism` and `rolling` settings of one block.
#[derive(Default)]
pub(crate) struct Proposed {
    pub parallelism: Option<Argument>,
    pub rolling: Option<(Vec<Argument>, Span)>,
}

impl Proposed {
    pub fn arguments(&self) -> impl Iterator<Item = &Argument> {
        self.parallelism
            .iter()
            .chain(self.rolling.iter().flat_map(|(arguments, _)| arguments))
    }
}

/// A provider configuration as a module names it: `aws` or `aws.west`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ProviderName {
    pub name: Rc<str>,
    pub alias: Option<Rc<str>>,
}

pub(crate) struct ResourceBlock {
    pub name: Rc<ResourceName>,
    pub header: Span,
    pub span: Span,
    pub builtin: Option<Builtin>,
    pub provider: ProviderName,
    pub provider_span: Span,
    pub repetition: Repetition,
    pub template: Template,
    pub depends_on: Vec<Expr>,
    /// Every expression in `provisioner` and `connection` blocks that run on creation.
    pub provisioners: Vec<Expr>,
    /// The `provisioner` blocks as they are written, for the JSON plan.
    pub provisioner_blocks: Vec<Block>,
    /// Most blocks have none.
    pub lifecycle: Option<Box<Lifecycle>>,
    /// Whether it is a data source inside a `check` block.
    pub in_check: bool,
}

#[derive(Default)]
pub(crate) struct Lifecycle {
    pub create_before_destroy: bool,
    pub prevent_destroy: Option<Span>,
    pub ignore_all: bool,
    pub ignore: Vec<Vec<Step>>,
    pub triggers: Vec<Trigger>,
    pub preconditions: Vec<Condition>,
    pub postconditions: Vec<Condition>,
    pub proposed: Proposed,
}

impl ResourceBlock {
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.lifecycle.iter().flat_map(|lifecycle| {
            lifecycle
                .preconditions
                .iter()
                .chain(&lifecycle.postconditions)
        })
    }

    pub fn has_conditions(&self) -> bool {
        self.conditions().next().is_some()
    }
}

/// One entry of `replace_triggered_by`.
pub(crate) struct Trigger {
    pub expr: Expr,
    pub resource: u32,
    pub key: Option<Expr>,
    /// The attribute, as keys to index by. Empty for the whole object.
    pub path: Vec<Expr>,
}

pub(crate) struct Call {
    pub name: Rc<str>,
    pub header: Span,
    pub span: Span,
    pub source: Rc<str>,
    pub source_span: Span,
    /// Variables may decide these two, so the installed copy is held to them again once those have
    /// values.
    pub source_expr: Expr,
    pub version: Option<Expr>,
    pub repetition: Repetition,
    pub arguments: Vec<Argument>,
    pub depends_on: Vec<Expr>,
    /// The child's name for a provider configuration, the caller's, and where that is written.
    pub providers: Vec<(ProviderName, ProviderName, Span)>,
    pub proposed: Proposed,
}

pub(crate) struct ProviderBlock {
    pub name: ProviderName,
    pub header: Span,
    pub template: Template,
    pub proposed: Proposed,
}

/// Addresses are relative to the module that declares it.
pub(crate) struct Move {
    pub from: Target,
    pub to: Target,
    pub header: Span,
}

pub(crate) struct Removal {
    pub from: Target,
    /// Unset, Terraform destroys and OpenTofu forgets.
    pub destroy: Option<bool>,
    pub header: Span,
}

pub(crate) struct Import {
    pub header: Span,
    /// The block that it imports into.
    pub target: Target,
    /// Each name of the address, with the expression for its key.
    pub to: Vec<(Rc<str>, Option<Expr>)>,
    pub to_span: Span,
    /// The `id` or the `identity`.
    pub id: Expr,
    pub for_each: Option<Expr>,
}

impl Import {
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.to
            .iter()
            .filter_map(|(_, key)| key.as_ref())
            .chain([&self.id])
            .chain(&self.for_each)
    }
}
