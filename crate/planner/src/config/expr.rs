//! Expressions whose references are resolved to the declarations of their module.

use planground_lang::{Expression, Reference, Span, Step};

use crate::Key;

pub(crate) struct Expr {
    pub syntax: Expression,
    /// One for each of the expression's references.
    pub symbols: Box<[Symbol]>,
    /// Whether it can differ between the instances of its block.
    pub varies: bool,
}

impl Expr {
    pub fn span(&self) -> Span {
        self.syntax.span()
    }

    pub fn references(&self) -> impl Iterator<Item = (Symbol, &Reference)> {
        self.symbols.iter().copied().zip(self.syntax.references())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Symbol {
    Variable(u32),
    Local(u32),
    Resource(u32),
    Call(u32),
    CountIndex,
    EachKey,
    EachValue,
    Itself,
    /// Of a `dynamic` block, counted from the outermost.
    Iterator(u32),
    PathModule,
    PathRoot,
    PathCwd,
    Workspace,
    Applying,
    /// Already reported.
    Invalid,
}

impl Symbol {
    pub fn varies(self) -> bool {
        matches!(
            self,
            Self::CountIndex | Self::EachKey | Self::EachValue | Self::Itself | Self::Iterator(_)
        )
    }
}

/// How many steps of a reference to a resource make up its name.
pub(crate) fn resource_steps(reference: &Reference) -> usize {
    if matches!(&*reference.root, "data" | "ephemeral" | "resource") {
        2
    } else {
        1
    }
}

/// The instance key that a step spells out, if it is one.
pub(crate) fn literal_key(step: Option<&Step>) -> Key {
    match step {
        Some(Step::Index(key)) => Key::from_value(key).unwrap_or_default(),
        _ => Key::None,
    }
}
