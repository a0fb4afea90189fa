//! The declarations that one folder of configuration contains, with their references resolved.

use std::{collections::BTreeMap, rc::Rc};

use index_vec::{IndexVec, define_index_type};
use planground_lang::{Block, Diagnostic, Expression, Span, Step, Type, TypeConstraint, Value};
use planground_provider::{Release, ResourceType};
use rustc_hash::FxHashMap;

use super::expr::Expr;
use crate::{Backend, Key, ResourceName, Target};

// These ids count within one folder. `DeclarationId` counts across the whole configuration.
define_index_type! { pub(crate) struct VariableId = u32; }
define_index_type! { pub(crate) struct LocalId = u32; }
define_index_type! { pub(crate) struct OutputId = u32; }
define_index_type! { pub(crate) struct ResourceBlockId = u32; }
define_index_type! { pub(crate) struct CallId = u32; }
define_index_type! { pub(crate) struct ProviderBlockId = u32; }
define_index_type! { pub(crate) struct CheckId = u32; }

define_index_type! {
    /// One argument of a module call.
    pub(crate) struct CallArgumentId = u32;
}

/// Everything that one folder declares. A folder is read once, however often it is called.
#[derive(Default)]
pub(crate) struct ModuleContents {
    /// If a file has a syntax error, nothing is decoded and the other fields are empty.
    pub has_syntax_errors: bool,
    pub names: Names,
    pub variables: IndexVec<VariableId, Variable>,
    pub locals: IndexVec<LocalId, Local>,
    pub outputs: IndexVec<OutputId, Output>,
    pub resources: IndexVec<ResourceBlockId, ResourceBlock>,
    pub calls: IndexVec<CallId, Call>,
    pub providers: IndexVec<ProviderBlockId, ProviderBlock>,
    pub providers_by_identity: FxHashMap<ProviderIdentity, ProviderBlockId>,
    pub checks: IndexVec<CheckId, Check>,
    pub moves: Vec<Move>,
    pub removals: Vec<Removal>,
    pub imports: Vec<Import>,
    /// The source that `required_providers` gives for each local name.
    pub provider_sources: FxHashMap<Rc<str>, Rc<str>>,
    /// Each local name in `required_providers`, with its version constraint if it has one.
    pub provider_versions: BTreeMap<Rc<str>, Option<Rc<str>>>,
    /// Every version constraint with its local name, and where it is written.
    pub provider_constraints: Vec<(Rc<str>, Rc<str>, Span)>,
    /// The providers whose data the folder's resources use.
    pub releases: Vec<Rc<Release>>,
    /// These are reported only if the whole configuration allows the versions that they are about.
    pub schema_warnings: Vec<SchemaWarning>,
    /// Only the root module's backend has any effect.
    pub backend: Option<Backend>,
}

/// A name that a provider's schema does not have, or needs.
pub(crate) struct SchemaWarning {
    pub release: Rc<Release>,
    pub warning: Diagnostic,
    /// The other places with the same mistake.
    pub repeats: Vec<Span>,
}

/// Finds the declarations of a folder by their names.
#[derive(Default)]
pub(crate) struct Names {
    pub variables: FxHashMap<Rc<str>, VariableId>,
    pub locals: FxHashMap<Rc<str>, LocalId>,
    pub outputs: FxHashMap<Rc<str>, OutputId>,
    pub calls: FxHashMap<Rc<str>, CallId>,
    pub resources: FxHashMap<ResourceName, ResourceBlockId>,
}

/// One thing in a module that is evaluated, and that others can wait for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Item {
    /// Works out the module's instances. Everything in the module waits for it.
    Start,
    /// Waits for everything in the module.
    End,
    Variable(VariableId),
    Local(LocalId),
    Output(OutputId),
    Resource(ResourceBlockId),
    Provider(ProviderBlockId),
    Check(CheckId),
}

impl ModuleContents {
    pub fn items(&self) -> impl Iterator<Item = Item> {
        [Item::Start, Item::End]
            .into_iter()
            .chain(self.variables.indices().map(Item::Variable))
            .chain(self.locals.indices().map(Item::Local))
            .chain(self.outputs.indices().map(Item::Output))
            .chain(self.resources.indices().map(Item::Resource))
            .chain(self.providers.indices().map(Item::Provider))
            .chain(self.checks.indices().map(Item::Check))
    }

    /// Where an item comes among [`Self::items`].
    pub fn position_of(&self, item: Item) -> usize {
        let first_variable = 2;
        let first_local = first_variable + self.variables.len();
        let first_output = first_local + self.locals.len();
        let first_resource = first_output + self.outputs.len();
        let first_provider = first_resource + self.resources.len();
        let first_check = first_provider + self.providers.len();

        match item {
            Item::Start => 0,
            Item::End => 1,
            Item::Variable(id) => first_variable + id.index(),
            Item::Local(id) => first_local + id.index(),
            Item::Output(id) => first_output + id.index(),
            Item::Resource(id) => first_resource + id.index(),
            Item::Provider(id) => first_provider + id.index(),
            Item::Check(id) => first_check + id.index(),
        }
    }

    pub fn item_count(&self) -> usize {
        self.position_of(Item::Check(self.checks.next_idx()))
    }
}

pub(crate) struct Variable {
    pub name: Rc<str>,
    pub header: Span,
    pub description: Option<Rc<str>>,
    pub constraint: Option<TypeConstraint>,
    pub default: Option<VariableDefault>,
    pub nullable: bool,
    pub sensitive: bool,
    pub ephemeral: bool,
    pub validations: Vec<Condition>,
}

pub(crate) struct VariableDefault {
    pub written: Expression,
    /// The default after its conversion to the variable's type.
    pub value: Value,
}

impl Variable {
    /// The declared type, or `Type::Dynamic` if there is none.
    pub fn declared_type(&self) -> Type {
        self.constraint
            .as_ref()
            .map_or(Type::Dynamic, |constraint| constraint.ty().clone())
    }

    /// Whether a value from the command line or the environment is read as an expression, and not
    /// as plain text.
    pub fn takes_expression(&self) -> bool {
        let declared = self.constraint.as_ref().map(TypeConstraint::ty);
        !matches!(
            declared,
            None | Some(Type::String | Type::Number | Type::Bool)
        )
    }

    pub fn is_secret(&self) -> bool {
        self.sensitive || self.ephemeral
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

impl Output {
    /// Whether the output waits for anything besides what its value refers to.
    pub fn has_other_dependencies(&self) -> bool {
        !self.depends_on.is_empty() || !self.preconditions.is_empty()
    }
}

/// A `validation`, `precondition`, `postcondition` or `assert` block.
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

/// What decides the instances of a resource or a module call.
#[derive(Default)]
pub(crate) enum Repetition {
    #[default]
    Single,
    Count(Expr),
    ForEach(Expr),
    /// OpenTofu's `enabled`, which gives one instance or none.
    Enabled(Expr),
}

impl Repetition {
    /// The name of the argument, and its expression.
    pub fn argument(&self) -> Option<(&'static str, &Expr)> {
        match self {
            Repetition::Single => None,
            Repetition::Count(expr) => Some(("count", expr)),
            Repetition::ForEach(expr) => Some(("for_each", expr)),
            Repetition::Enabled(expr) => Some(("enabled", expr)),
        }
    }

    pub fn expr(&self) -> Option<&Expr> {
        self.argument().map(|(_, expr)| expr)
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

impl Argument {
    /// By convention, this suffix marks an argument that providers do not store.
    pub fn is_write_only(&self) -> bool {
        self.name.ends_with("_wo")
    }
}

/// The arguments and nested blocks that Terraform passes to a provider, as opposed to its own
/// meta-arguments.
#[derive(Default)]
pub(crate) struct ProviderBody {
    pub arguments: Vec<Argument>,
    pub blocks: Vec<NestedBlock>,
}

pub(crate) struct NestedBlock {
    pub name: Rc<str>,
    pub header: Span,
    /// This is set if the block is `dynamic`.
    pub for_each: Option<Expr>,
    pub body: ProviderBody,
    /// The errors in a `dynamic` block's content. Terraform reports them only when it generates a
    /// block from that content.
    pub deferred_errors: Vec<Diagnostic>,
}

impl ProviderBody {
    /// Calls `visit` with every expression, including those in nested blocks.
    pub fn for_each_expr<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        for argument in &self.arguments {
            visit(&argument.value);
        }
        for nested in &self.blocks {
            if let Some(for_each) = &nested.for_each {
                visit(for_each);
            }
            nested.body.for_each_expr(visit);
        }
    }

    /// Calls `visit` with the expression of one argument, or with all those in the blocks of one
    /// type.
    pub fn for_each_expr_of<'a>(&'a self, name: &str, visit: &mut dyn FnMut(&'a Expr)) {
        if let Some(argument) = self.argument(name) {
            visit(&argument.value);
        }
        for nested in self.blocks_named(name) {
            nested.for_each.iter().for_each(&mut *visit);
            nested.body.for_each_expr(visit);
        }
    }

    /// The expression of each argument, and all the expressions in the nested blocks of each type.
    pub fn exprs_by_name(&self) -> Vec<(&Rc<str>, Vec<&Expr>)> {
        let mut named: Vec<_> = self
            .arguments
            .iter()
            .map(|argument| (&argument.name, vec![&argument.value]))
            .collect();

        let mut positions = FxHashMap::default();
        for nested in &self.blocks {
            let position = *positions.entry(&nested.name).or_insert_with(|| {
                named.push((&nested.name, Vec::new()));
                named.len() - 1
            });
            let (_, exprs) = &mut named[position];
            exprs.extend(&nested.for_each);
            nested.body.for_each_expr(&mut |expr| exprs.push(expr));
        }
        named
    }

    /// Whether the names lead through nested blocks to a block or an argument.
    pub fn has_path(&self, names: &[&str]) -> bool {
        let Some((first, rest)) = names.split_first() else {
            return true;
        };

        let is_argument = rest.is_empty() && self.argument(first).is_some();
        is_argument
            || self
                .blocks_named(first)
                .any(|nested| nested.body.has_path(rest))
    }

    /// Where the argument, or else the first nested block, of this name is written.
    pub fn span_of(&self, name: &str) -> Option<Span> {
        match self.argument(name) {
            Some(argument) => Some(argument.name_span.to(argument.value.span())),
            None => self.blocks_named(name).next().map(|nested| nested.header),
        }
    }

    /// Where the argument at a path within the blocks of one type is written, if that is clear.
    pub fn span_at(&self, name: &str, path: &[Key]) -> Option<Span> {
        let [index, Key::Name(inner), rest @ ..] = path else {
            return self.span_of(name);
        };

        // Any number of blocks may come from a dynamic one, so then a position tells nothing.
        let blocks = || self.blocks_named(name);
        let nested = if blocks().count() == 1 {
            blocks().next()?
        } else if blocks().all(|nested| nested.for_each.is_none()) {
            blocks().nth(index.position()?)?
        } else {
            return None;
        };
        nested.body.span_at(inner, rest).or(Some(nested.header))
    }

    pub fn blocks_named(&self, name: &str) -> impl Iterator<Item = &NestedBlock> {
        self.blocks
            .iter()
            .filter(move |nested| *nested.name == *name)
    }

    fn argument(&self, name: &str) -> Option<&Argument> {
        self.arguments
            .iter()
            .find(|argument| *argument.name == *name)
    }
}

/// The `parallelism` and `rolling` settings of one block, which this project proposes for
/// Terraform.
#[derive(Default)]
pub(crate) struct ProposedSettings {
    pub parallelism: Option<Argument>,
    pub rolling: Option<RollingBlock>,
}

pub(crate) struct RollingBlock {
    pub header: Span,
    pub arguments: Vec<Argument>,
}

impl ProposedSettings {
    pub fn arguments(&self) -> impl Iterator<Item = &Argument> {
        let rolling = self.rolling.iter().flat_map(|block| &block.arguments);
        self.parallelism.iter().chain(rolling)
    }

    /// Where the first setting is written, if the block has any.
    pub fn first_span(&self) -> Option<Span> {
        let parallelism = self.parallelism.as_ref().map(|argument| argument.name_span);
        parallelism.or(self.rolling.as_ref().map(|block| block.header))
    }
}

/// A provider configuration as a module names it: `aws` or `aws.west`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ProviderName {
    pub name: Rc<str>,
    pub alias: Option<Rc<str>>,
}

/// What tells the provider blocks of a module apart, whatever local names they use.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct ProviderIdentity {
    /// The host is left out because Terraform and OpenTofu use different registries.
    pub source_without_host: String,
    pub alias: Option<Rc<str>>,
}

/// A `resource`, `data` or `ephemeral` block.
pub(crate) struct ResourceBlock {
    pub name: Rc<ResourceName>,
    pub header: Span,
    pub span: Span,
    pub known_type: Option<Rc<dyn ResourceType>>,
    pub provider: ProviderName,
    pub provider_span: Span,
    pub repetition: Repetition,
    pub body: ProviderBody,
    pub depends_on: Vec<Expr>,
    /// Every expression in the `provisioner` and `connection` blocks that run on creation.
    pub provisioner_exprs: Vec<Expr>,
    /// The `provisioner` blocks as they are written, for the JSON plan.
    pub provisioner_blocks: Vec<Block>,
    /// This is boxed because it is large and most blocks have none.
    pub lifecycle: Option<Box<Lifecycle>>,
    /// Whether this is a data source inside a `check` block.
    pub in_check: bool,
}

#[derive(Default)]
pub(crate) struct Lifecycle {
    pub create_before_destroy: bool,
    /// Where `prevent_destroy` is set, if it is true.
    pub prevent_destroy: Option<Span>,
    pub ignores_all_changes: bool,
    pub ignored_paths: Vec<Vec<Step>>,
    pub triggers: Vec<Trigger>,
    pub preconditions: Vec<Condition>,
    pub postconditions: Vec<Condition>,
    pub proposed: ProposedSettings,
}

impl ResourceBlock {
    /// Whether the type is built in.
    pub fn has_exact_type(&self) -> bool {
        self.known_type
            .as_ref()
            .is_some_and(|known| known.is_exact())
    }

    /// Whether the type is known from a provider's data.
    pub fn has_described_type(&self) -> bool {
        self.known_type
            .as_ref()
            .is_some_and(|known| !known.is_exact())
    }

    pub fn preconditions(&self) -> &[Condition] {
        self.lifecycle
            .as_ref()
            .map_or(&[], |lifecycle| &lifecycle.preconditions)
    }

    pub fn postconditions(&self) -> &[Condition] {
        self.lifecycle
            .as_ref()
            .map_or(&[], |lifecycle| &lifecycle.postconditions)
    }

    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.preconditions().iter().chain(self.postconditions())
    }

    pub fn has_conditions(&self) -> bool {
        self.conditions().next().is_some()
    }

    pub fn triggers(&self) -> &[Trigger] {
        self.lifecycle
            .as_ref()
            .map_or(&[], |lifecycle| &lifecycle.triggers)
    }

    pub fn ignored_paths(&self) -> &[Vec<Step>] {
        self.lifecycle
            .as_ref()
            .map_or(&[], |lifecycle| &lifecycle.ignored_paths)
    }

    /// Whether the block itself sets `create_before_destroy`. It may also inherit the setting.
    pub fn sets_create_before_destroy(&self) -> bool {
        self.lifecycle
            .as_ref()
            .is_some_and(|lifecycle| lifecycle.create_before_destroy)
    }
}

/// One entry of `replace_triggered_by`.
pub(crate) struct Trigger {
    pub expr: Expr,
    pub resource: ResourceBlockId,
    pub key: Option<Expr>,
    /// The keys that lead to the attribute. There are none if the trigger is the whole object.
    pub path: Vec<Expr>,
}

/// A `module` block.
pub(crate) struct Call {
    pub name: Rc<str>,
    pub header: Span,
    pub span: Span,
    pub source: Rc<str>,
    pub source_span: Span,
    /// Variables may decide the source and the version, so the installed module is checked against
    /// these two expressions again once variables have values.
    pub source_expr: Expr,
    pub version: Option<Expr>,
    pub repetition: Repetition,
    pub arguments: IndexVec<CallArgumentId, Argument>,
    pub depends_on: Vec<Expr>,
    pub providers: Vec<PassedProvider>,
    pub proposed: ProposedSettings,
}

/// One entry of a module call's `providers` argument.
pub(crate) struct PassedProvider {
    pub in_module: ProviderName,
    pub in_caller: ProviderName,
    pub span: Span,
}

pub(crate) struct ProviderBlock {
    pub name: ProviderName,
    pub header: Span,
    pub body: ProviderBody,
    pub proposed: ProposedSettings,
}

/// A `moved` block. Its addresses are relative to the module that declares it.
pub(crate) struct Move {
    pub from: Target,
    pub to: Target,
    pub header: Span,
}

/// A `removed` block.
pub(crate) struct Removal {
    pub from: Target,
    /// If this is not set, Terraform destroys the objects and OpenTofu forgets them.
    pub destroy: Option<bool>,
    pub header: Span,
}

/// An `import` block.
pub(crate) struct Import {
    pub header: Span,
    /// The resource block that it imports into.
    pub target: Target,
    /// Each name in the `to` address, with the expression for its key.
    pub to: Vec<(Rc<str>, Option<Expr>)>,
    pub to_span: Span,
    /// The `id` or the `identity`.
    pub id: Expr,
    pub for_each: Option<Expr>,
}

impl Import {
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        let keys = self.to.iter().filter_map(|(_, key)| key.as_ref());
        keys.chain([&self.id]).chain(&self.for_each)
    }
}
