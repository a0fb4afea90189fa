//! Lays out an HCL block as `terraform fmt` would.

use std::fmt::{self, Display};

pub(super) struct HclBlock {
    /// The block's type and labels.
    header: String,
    /// The name and the expression of each argument.
    arguments: Vec<(String, String)>,
    nested: Vec<HclBlock>,
}

impl HclBlock {
    pub fn new(header: impl Into<String>) -> HclBlock {
        HclBlock {
            header: header.into(),
            arguments: Vec::new(),
            nested: Vec::new(),
        }
    }

    pub fn set(&mut self, name: &str, expression: impl Into<String>) {
        self.arguments.push((name.to_owned(), expression.into()));
    }

    /// Sets an argument if there is an expression for it.
    pub fn set_optional(&mut self, name: &str, expression: Option<String>) {
        if let Some(expression) = expression {
            self.set(name, expression);
        }
    }

    pub fn nest(&mut self, block: HclBlock) {
        self.nested.push(block);
    }

    pub fn nest_unless_empty(&mut self, block: HclBlock) {
        if !block.is_empty() {
            self.nest(block);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.arguments.is_empty() && self.nested.is_empty()
    }

    pub fn argument_names(&self) -> impl Iterator<Item = &str> {
        self.arguments.iter().map(|(name, _)| name.as_str())
    }

    fn write(&self, out: &mut fmt::Formatter<'_>, indent: usize) -> fmt::Result {
        let (header, margin) = (&self.header, " ".repeat(indent));
        if self.is_empty() {
            return writeln!(out, "{margin}{header} {{}}");
        }

        writeln!(out, "{margin}{header} {{")?;
        let lengths = self.argument_names().map(|name| name.chars().count());
        let width = lengths.max().unwrap_or(0);
        for (name, expression) in &self.arguments {
            writeln!(out, "{margin}  {name:width$} = {expression}")?;
        }
        for block in &self.nested {
            block.write(out, indent + 2)?;
        }
        writeln!(out, "{margin}}}")
    }
}

impl Display for HclBlock {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(out, 0)
    }
}
