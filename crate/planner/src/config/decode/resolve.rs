//! Finds the declaration that a reference names, or says what may have been meant.

use std::rc::Rc;

use planground_lang::{Diagnostic, Expression, Reference, Step, nearest};
use rustc_hash::FxHashMap;

use crate::{
    Mode, ResourceName,
    builtin::Builtin,
    config::{
        expr::{Expr, Symbol, resource_steps},
        model::Names,
    },
    problems::Problems,
};

/// What references need to know of a resource before it is decoded.
pub(super) struct Shape {
    /// `count` or `for_each`.
    pub repeated_by: Option<&'static str>,
    pub builtin: Option<Builtin>,
    /// The `check` block that it is private to.
    pub check: Option<u32>,
}

/// Which of the special names an expression may use.
#[derive(Clone, Default)]
pub(super) struct Context {
    pub count: bool,
    pub each: bool,
    pub itself: bool,
    pub check: Option<u32>,
    pub iterators: Vec<Rc<str>>,
}

pub(super) struct Resolver<'a> {
    names: &'a Names,
    shapes: &'a [Shape],
}

impl<'a> Resolver<'a> {
    pub fn new(names: &'a Names, shapes: &'a [Shape]) -> Self {
        Self { names, shapes }
    }

    pub fn is_repeated(&self, resource: u32) -> bool {
        self.shapes[resource as usize].repeated_by.is_some()
    }

    pub fn resolve(&self, syntax: Expression, context: &Context, problems: &mut Problems) -> Expr {
        let varies = syntax
            .called_functions()
            .iter()
            .any(|(name, _)| name.ends_with("uuid") || name.ends_with("bcrypt"));
        let symbol = |reference: &Reference| {
            if problems.is_full() {
                return Symbol::Invalid;
            }
            let symbol = self
                .symbol(reference, context, problems)
                .map_err(|error| error.or_at(reference.span));
            problems.take(symbol).unwrap_or(Symbol::Invalid)
        };
        let symbols: Box<[Symbol]> = syntax.references().iter().map(symbol).collect();
        Expr {
            varies: varies || symbols.iter().any(|symbol| symbol.varies()),
            symbols,
            syntax,
        }
    }

    fn symbol(
        &self,
        reference: &Reference,
        context: &Context,
        problems: &Problems,
    ) -> Result<Symbol, Diagnostic> {
        let root = &*reference.root;
        if let Some(depth) = context.iterators.iter().rposition(|name| **name == *root) {
            return Ok(Symbol::Iterator(depth as u32));
        }
        let name_at = |position: usize| match reference.steps.get(position) {
            Some(Step::Attribute(name)) => Ok(name),
            _ => Err(self.incomplete(root)),
        };
        let outside = |summary: &str, detail: &str| Err(Diagnostic::error(summary, detail));
        if root == "self" {
            let detail =
                "self is only available in a provisioner, a connection or a postcondition.";
            return if context.itself {
                Ok(Symbol::Itself)
            } else {
                outside("Invalid \"self\" reference", detail)
            };
        }
        let name = name_at(0)?;
        let names = self.names;
        let declared = |names, what| self.declared(names, root, name, what, problems);
        let resource = |mode, kind: &Rc<str>, name: &Rc<str>| {
            let wanted = ResourceName {
                mode,
                kind: kind.clone(),
                name: name.clone(),
            };
            let index = names
                .resources
                .get(&wanted)
                .ok_or_else(|| self.undeclared(&wanted, problems))?;
            self.check_use(*index, &wanted, reference, context)
                .map(|()| Symbol::Resource(*index))
        };
        match (root, &**name) {
            ("var", _) => declared(&names.variables, "input variable").map(Symbol::Variable),
            ("local", _) => declared(&names.locals, "local value").map(Symbol::Local),
            ("module", _) => declared(&names.calls, "module").map(Symbol::Call),
            ("count", "index") if context.count => Ok(Symbol::CountIndex),
            ("count", "index") => outside(
                "Reference to \"count\" in non-counted context",
                "count.index is only available inside a block that sets count, and not in count itself.",
            ),
            ("each", "key") if context.each => Ok(Symbol::EachKey),
            ("each", "value") if context.each => Ok(Symbol::EachValue),
            ("each", "key" | "value") => outside(
                "Reference to \"each\" in context without for_each",
                "each.key and each.value are only available inside a block that sets for_each.",
            ),
            ("path", "module") => Ok(Symbol::PathModule),
            ("path", "root") => Ok(Symbol::PathRoot),
            ("path", "cwd") => Ok(Symbol::PathCwd),
            ("terraform" | "tofu", "workspace") => Ok(Symbol::Workspace),
            ("terraform" | "tofu", "applying") => Ok(Symbol::Applying),
            ("count", _) => Err(no_attribute(root, name, &["index"])),
            ("each", _) => Err(no_attribute(root, name, &["key", "value"])),
            ("path", _) => Err(no_attribute(root, name, &["module", "root", "cwd"])),
            ("terraform" | "tofu", _) => Err(no_attribute(root, name, &["workspace", "applying"])),
            ("data", _) => resource(Mode::Data, name, name_at(1)?),
            ("ephemeral", _) => resource(Mode::Ephemeral, name, name_at(1)?),
            ("resource", _) => resource(Mode::Managed, name, name_at(1)?),
            _ => resource(Mode::Managed, &reference.root, name),
        }
    }

    fn declared(
        &self,
        names: &FxHashMap<Rc<str>, u32>,
        root: &str,
        name: &str,
        what: &str,
        problems: &Problems,
    ) -> Result<u32, Diagnostic> {
        names.get(name).copied().ok_or_else(|| {
            let summary = format!("Reference to undeclared {what}");
            let error = Diagnostic::error(
                summary,
                format!("This module declares no {what} \"{name}\"."),
            );
            let candidates = problems
                .may_search(names.len())
                .then(|| names.keys().map(|name| &**name));
            let similar = candidates
                .and_then(|all| nearest(name, all))
                .map(|name| format!("{root}.{name}"));
            match (self.with_prefix(name).or(similar), root) {
                (Some(meant), _) => error.hint(format!("Did you mean {meant}?")),
                (None, "var") => error.hint(format!("Declare it: variable \"{name}\" {{}}")),
                (None, "local") => error.hint(format!("Declare it: locals {{ {name} = … }}")),
                (None, _) => error.hint(format!(
                    "Call it with a block: module \"{name}\" {{ source = … }}"
                )),
            }
        })
    }

    /// The reference to a variable, local or module of exactly this name.
    fn with_prefix(&self, name: &str) -> Option<String> {
        let kinds = [
            ("var", &self.names.variables),
            ("local", &self.names.locals),
            ("module", &self.names.calls),
        ];
        kinds
            .iter()
            .find(|(_, names)| names.contains_key(name))
            .map(|(prefix, _)| format!("{prefix}.{name}"))
    }

    fn incomplete(&self, root: &str) -> Diagnostic {
        let detail = format!(
            "\"{root}\" does not name anything. A reference looks like var.name, local.name or aws_vpc.main."
        );
        let error = Diagnostic::error("Invalid reference", detail);
        match (self.with_prefix(root), root) {
            (Some(meant), _) => error.hint(format!("Did you mean {meant}?")),
            (None, "data" | "ephemeral") => error.hint(format!("Write {root}.TYPE.NAME.")),
            (None, "var" | "local" | "module" | "each" | "count" | "path") => {
                error.hint(format!("Write {root}.NAME."))
            }
            (None, _) => error.hint(format!("For text, put it in quotes: \"{root}\".")),
        }
    }

    fn check_use(
        &self,
        index: u32,
        wanted: &ResourceName,
        reference: &Reference,
        context: &Context,
    ) -> Result<(), Diagnostic> {
        let shape = &self.shapes[index as usize];
        if shape.check.is_some() && shape.check != context.check {
            let detail = format!(
                "{wanted} is declared inside a check block, and only that block can read it."
            );
            return Err(Diagnostic::error("Reference to scoped resource", detail));
        }
        let attribute = match (
            shape.repeated_by,
            &reference.steps[resource_steps(reference)..],
        ) {
            (Some(argument), [Step::Attribute(attribute), ..]) => {
                let key = if argument == "count" { "0" } else { "\"key\"" };
                let detail =
                    format!("{wanted} has {argument} set, so it is a collection of instances.");
                return Err(Diagnostic::error("Missing resource instance key", detail)
                    .hint(format!("Pick one instance: {wanted}[{key}].{attribute}")));
            }
            (None, [Step::Index(_), ..]) => {
                let detail = format!(
                    "{wanted} sets neither count nor for_each, so it has no instance keys."
                );
                return Err(
                    Diagnostic::error("Unexpected resource instance key", detail)
                        .hint("Remove the brackets."),
                );
            }
            (None, [Step::Attribute(attribute), ..])
            | (Some(_), [_, Step::Attribute(attribute), ..]) => attribute,
            _ => return Ok(()),
        };
        match shape.builtin {
            Some(builtin) if builtin.attributes().all(|known| *known != **attribute) => {
                Err(no_attribute(
                    &wanted.kind,
                    attribute,
                    &builtin.attributes().collect::<Vec<_>>(),
                ))
            }
            _ => Ok(()),
        }
    }

    fn undeclared(&self, wanted: &ResourceName, problems: &Problems) -> Diagnostic {
        let error = Diagnostic::error(
            "Reference to undeclared resource",
            format!("This module declares no {wanted}."),
        );
        let ResourceName { kind, name, .. } = wanted;
        let declared = &self.names.resources;
        let in_other_mode = [Mode::Data, Mode::Managed].map(|mode| ResourceName {
            mode,
            ..wanted.clone()
        });
        let similar = || {
            let all: Vec<String> = problems
                .may_search(declared.len())
                .then(|| declared.keys().map(ToString::to_string).collect())?;
            nearest(&wanted.to_string(), all.iter().map(String::as_str)).map(String::from)
        };
        let plural = match &**kind {
            "vars" | "variable" => Some(format!("var.{name}")),
            "locals" => Some(format!("local.{name}")),
            _ => None,
        };
        let meant = (self
            .with_prefix(kind)
            .map(|prefixed| format!("{prefixed}.{name}")))
        .or(plural)
        .or_else(|| {
            in_other_mode
                .iter()
                .find(|other| declared.contains_key(other))
                .map(ToString::to_string)
        })
        .or_else(similar);
        match meant {
            Some(meant) => error.hint(format!("Did you mean {meant}?")),
            None => error.hint("Declare it here, or pass its value in through a variable."),
        }
    }
}

fn no_attribute(owner: &str, name: &str, known: &[&str]) -> Diagnostic {
    let detail = format!(
        "{owner} has no attribute \"{name}\". It has {}.",
        known.join(", ")
    );
    Diagnostic::error("Unsupported attribute", detail).suggest(name, known.iter().copied())
}
