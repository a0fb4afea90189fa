//! Expressions whose references are resolved to the declarations of their module.

use index_vec::define_index_type;
use planground_lang::{Expression, Reference, Span, Step};

use super::contents::{CallId, LocalId, ResourceBlockId, VariableId};
use crate::Key;

pub(crate) struct Expr {
    pub syntax: Expression,
    /// What each of the expression's references names, in their order.
    pub symbols: Box<[Symbol]>,
    /// Whether the value can differ between the instances of the expression's block.
    pub varies: bool,
}

impl Expr {
    pub fn span(&self) -> Span {
        self.syntax.span()
    }

    pub fn references(&self) -> impl Iterator<Item = (Symbol, &Reference)> {
        self.symbols.iter().copied().zip(self.syntax.references())
    }

    pub fn has_references(&self) -> bool {
        !self.symbols.is_empty()
    }
}

define_index_type! {
    /// Tells nested `dynamic` blocks apart. The outermost one has depth 0.
    pub(crate) struct IteratorDepth = u32;
}

/// What a reference names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Symbol {
    Variable(VariableId),
    Local(LocalId),
    Resource(ResourceBlockId),
    Call(CallId),
    CountIndex,
    EachKey,
    EachValue,
    /// `self`
    SelfObject,
    /// The iterator of a `dynamic` block.
    Iterator(IteratorDepth),
    PathModule,
    PathRoot,
    PathCwd,
    Workspace,
    Applying,
    /// The reference has an error, which is already reported.
    Invalid,
}

impl Symbol {
    /// Whether the value can differ between the instances of a block.
    pub fn varies(self) -> bool {
        matches!(
            self,
            Self::CountIndex
                | Self::EachKey
                | Self::EachValue
                | Self::SelfObject
                | Self::Iterator(_)
        )
    }
}

/// How many steps after the root belong to a resource's name: one in `aws_vpc.main.id`, and two in
/// `data.aws_ami.linux.id`.
pub(crate) fn resource_name_steps(reference: &Reference) -> usize {
    match &*reference.root {
        "data" | "ephemeral" | "resource" => 2,
        _ => 1,
    }
}

/// The literal instance key in a reference to a resource, such as the 0 in `aws_vpc.main[0].id`.
pub(crate) fn resource_key(reference: &Reference) -> Key {
    literal_key(reference.steps.get(resource_name_steps(reference)))
}

/// The instance key that a step spells out, or `Key::None` if it is no such step.
pub(crate) fn literal_key(step: Option<&Step>) -> Key {
    match step {
        Some(Step::Index(key)) => Key::from_value(key).unwrap_or_default(),
        _ => Key::None,
    }
}
