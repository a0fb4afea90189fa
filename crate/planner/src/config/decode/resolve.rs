//! Finds the declaration that a reference names, or says what may have been meant.

use std::rc::Rc;

use planground_lang::{Diagnostic, Expression, Reference, Span, Step, nearest};
use rustc_hash::FxHashMap;

use super::{known_types::KnownType, names::ResourceHeadings, schema_check::SchemaWarnings};
use crate::{
    Mode, ResourceName,
    config::{
        contents::{CheckId, Names, ResourceBlockId},
        expr::{Expr, IteratorDepth, Symbol, resource_name_steps},
    },
    problems::Problems,
};

/// Which of the names that exist only in some places an expression may use.
#[derive(Clone, Default)]
pub(super) struct AllowedNames {
    pub count: bool,
    pub each: bool,
    pub self_object: bool,
    /// The `check` block around the expression, whose data source it may read.
    pub check: Option<CheckId>,
    /// The iterators of the `dynamic` blocks around the expression, outermost first.
    pub iterators: Vec<Rc<str>>,
}

impl AllowedNames {
    pub fn in_check(check: Option<CheckId>) -> AllowedNames {
        AllowedNames {
            check,
            ..AllowedNames::default()
        }
    }

    pub fn with_self(&self) -> AllowedNames {
        AllowedNames {
            self_object: true,
            ..self.clone()
        }
    }
}

pub(super) struct Resolver<'a> {
    pub names: &'a Names,
    pub headings: &'a ResourceHeadings,
    pub warnings: &'a SchemaWarnings,
}

impl<'a> Resolver<'a> {
    pub fn resolve(
        &self,
        syntax: Expression,
        allowed: &AllowedNames,
        problems: &mut Problems,
    ) -> Expr {
        let resolve_reference = |reference: &Reference| {
            if problems.is_full() {
                return Symbol::Invalid;
            }
            let symbol = self
                .symbol(reference, allowed, problems)
                .map_err(|error| error.or_at(reference.span));
            problems.ok(symbol).unwrap_or(Symbol::Invalid)
        };
        let symbols: Box<[Symbol]> = syntax.references().iter().map(resolve_reference).collect();

        // These functions give another result each time that they are called.
        let is_random = syntax
            .called_functions()
            .iter()
            .any(|(name, _)| name.ends_with("uuid") || name.ends_with("bcrypt"));
        let varies = is_random || symbols.iter().any(|symbol| symbol.varies());
        Expr {
            syntax,
            symbols,
            varies,
        }
    }

    pub fn type_of(&self, resource: &ResourceName) -> Option<&'a KnownType> {
        self.headings[*self.names.resources.get(resource)?]
            .known_type
            .as_ref()
    }

    pub fn is_repeated(&self, resource: ResourceBlockId) -> bool {
        self.headings[resource].repeated_by.is_some()
    }

    fn symbol(
        &self,
        reference: &Reference,
        allowed: &AllowedNames,
        problems: &Problems,
    ) -> Result<Symbol, Diagnostic> {
        let root = &*reference.root;
        let mut iterators = allowed.iterators.iter().enumerate().rev();
        if let Some((depth, _)) = iterators.find(|(_, name)| ***name == *root) {
            return Ok(Symbol::Iterator(IteratorDepth::new(depth)));
        }
        if root == "self" && allowed.self_object {
            return Ok(Symbol::SelfObject);
        }
        if root == "self" {
            let detail =
                "self is only available in a provisioner, a connection or a postcondition.";
            return Err(Diagnostic::error("Invalid \"self\" reference", detail));
        }

        let name_at = |position: usize| match reference.steps.get(position) {
            Some(Step::Attribute(name)) => Ok(name),
            _ => Err(self.incomplete_reference(root)),
        };
        let resource = |mode, kind: &Rc<str>, name: &Rc<str>| {
            let wanted = ResourceName {
                mode,
                kind: kind.clone(),
                name: name.clone(),
            };
            let Some(&id) = self.names.resources.get(&wanted) else {
                return Err(self.undeclared_resource(&wanted, problems));
            };
            self.check_resource_use(id, &wanted, reference, allowed)?;
            Ok(Symbol::Resource(id))
        };

        let names = self.names;
        let name = name_at(0)?;
        match (root, &**name) {
            ("var", _) => self
                .look_up(&names.variables, root, name, problems)
                .map(Symbol::Variable),
            ("local", _) => self
                .look_up(&names.locals, root, name, problems)
                .map(Symbol::Local),
            ("module", _) => self
                .look_up(&names.calls, root, name, problems)
                .map(Symbol::Call),

            ("count", "index") if allowed.count => Ok(Symbol::CountIndex),
            ("count", "index") => Err(Diagnostic::error(
                "Reference to \"count\" in non-counted context",
                "count.index is only available inside a block that sets count, and not in count \
                 itself.",
            )),
            ("count", _) => Err(unsupported_attribute(root, name, &["index"])),

            ("each", "key") if allowed.each => Ok(Symbol::EachKey),
            ("each", "value") if allowed.each => Ok(Symbol::EachValue),
            ("each", "key" | "value") => Err(Diagnostic::error(
                "Reference to \"each\" in context without for_each",
                "each.key and each.value are only available inside a block that sets for_each.",
            )),
            ("each", _) => Err(unsupported_attribute(root, name, &["key", "value"])),

            ("path", "module") => Ok(Symbol::PathModule),
            ("path", "root") => Ok(Symbol::PathRoot),
            ("path", "cwd") => Ok(Symbol::PathCwd),
            ("path", _) => Err(unsupported_attribute(
                root,
                name,
                &["module", "root", "cwd"],
            )),

            ("terraform" | "tofu", "workspace") => Ok(Symbol::Workspace),
            ("terraform" | "tofu", "applying") => Ok(Symbol::Applying),
            ("terraform" | "tofu", _) => Err(unsupported_attribute(
                root,
                name,
                &["workspace", "applying"],
            )),

            ("data", _) => resource(Mode::Data, name, name_at(1)?),
            ("ephemeral", _) => resource(Mode::Ephemeral, name, name_at(1)?),
            ("resource", _) => resource(Mode::Managed, name, name_at(1)?),
            _ => resource(Mode::Managed, &reference.root, name),
        }
    }

    /// Finds a variable, a local value or a module call. `root` is the reference's first word,
    /// which says which of them it is.
    fn look_up<Id: Copy>(
        &self,
        declared: &FxHashMap<Rc<str>, Id>,
        root: &str,
        name: &str,
        problems: &Problems,
    ) -> Result<Id, Diagnostic> {
        if let Some(id) = declared.get(name) {
            return Ok(*id);
        }

        let (noun, how_to_declare) = match root {
            "var" => (
                "input variable",
                format!("Declare it: variable \"{name}\" {{}}"),
            ),
            "local" => (
                "local value",
                format!("Declare it: locals {{ {name} = … }}"),
            ),
            _ => (
                "module",
                format!("Call it with a block: module \"{name}\" {{ source = … }}"),
            ),
        };
        let similar = problems
            .may_search(declared.len())
            .then(|| nearest(name, declared.keys().map(|name| &**name)))
            .flatten()
            .map(|name| format!("{root}.{name}"));
        let hint = self
            .reference_to(name)
            .or(similar)
            .map_or(how_to_declare, did_you_mean);

        let detail = format!("This module declares no {noun} \"{name}\".");
        Err(Diagnostic::error(format!("Reference to undeclared {noun}"), detail).hint(hint))
    }

    /// How to refer to the variable, local value or module of exactly this name, if there is one.
    fn reference_to(&self, name: &str) -> Option<String> {
        if self.names.variables.contains_key(name) {
            Some(format!("var.{name}"))
        } else if self.names.locals.contains_key(name) {
            Some(format!("local.{name}"))
        } else if self.names.calls.contains_key(name) {
            Some(format!("module.{name}"))
        } else {
            None
        }
    }

    fn incomplete_reference(&self, root: &str) -> Diagnostic {
        let hint = match (self.reference_to(root), root) {
            (Some(meant), _) => did_you_mean(meant),
            (None, "data" | "ephemeral") => format!("Write {root}.TYPE.NAME."),
            (None, "var" | "local" | "module" | "each" | "count" | "path") => {
                format!("Write {root}.NAME.")
            }
            (None, _) => format!("For text, put it in quotes: \"{root}\"."),
        };

        let detail = format!(
            "\"{root}\" does not name anything. A reference looks like var.name, local.name or \
             aws_vpc.main."
        );
        Diagnostic::error("Invalid reference", detail).hint(hint)
    }

    /// Checks that the resource may be read here, and that the steps after its name suit it.
    fn check_resource_use(
        &self,
        id: ResourceBlockId,
        name: &ResourceName,
        reference: &Reference,
        allowed: &AllowedNames,
    ) -> Result<(), Diagnostic> {
        let heading = &self.headings[id];
        if heading.check.is_some() && heading.check != allowed.check {
            let detail = format!(
                "{name} is declared inside a check block, and only that block can read it."
            );
            return Err(Diagnostic::error("Reference to scoped resource", detail));
        }

        let steps_after_name = &reference.steps[resource_name_steps(reference)..];
        let attribute = match (heading.repeated_by, steps_after_name) {
            (Some(argument), [Step::Attribute(attribute), ..]) => {
                let key = if argument == "count" { "0" } else { "\"key\"" };
                let detail =
                    format!("{name} has {argument} set, so it is a collection of instances.");
                let hint = format!("Pick one instance: {name}[{key}].{attribute}");
                return Err(Diagnostic::error("Missing resource instance key", detail).hint(hint));
            }
            (None, [Step::Index(_), ..]) => {
                let detail =
                    format!("{name} sets neither count nor for_each, so it has no instance keys.");
                let error = Diagnostic::error("Unexpected resource instance key", detail);
                return Err(error.hint("Remove the brackets."));
            }
            (None, [Step::Attribute(attribute), ..])
            | (Some(_), [_, Step::Attribute(attribute), ..]) => attribute,
            _ => return Ok(()),
        };

        match &heading.known_type {
            Some(known) => self.check_attribute(known, name, attribute, reference.span),
            None => Ok(()),
        }
    }

    /// An attribute that a built-in type lacks is an error, and one that another type lacks is a
    /// warning.
    pub fn check_attribute(
        &self,
        known: &KnownType,
        resource: &ResourceName,
        attribute: &str,
        span: Span,
    ) -> Result<(), Diagnostic> {
        let schema = known.resource_type.schema();
        if let Some(expected) = known.expected(resource) {
            self.warnings.check_attribute(expected, attribute, span);
        } else if known.resource_type.is_exact() && schema.field(attribute).is_none() {
            let names: Vec<&str> = schema.fields().iter().map(|field| &*field.name).collect();
            return Err(unsupported_attribute(&resource.kind, attribute, &names).at(span));
        }
        Ok(())
    }

    fn undeclared_resource(&self, wanted: &ResourceName, problems: &Problems) -> Diagnostic {
        let hint = match self.meant_instead_of(wanted, problems) {
            Some(meant) => did_you_mean(meant),
            None => "Declare it here, or pass its value in through a variable.".to_owned(),
        };

        let detail = format!("This module declares no {wanted}.");
        Diagnostic::error("Reference to undeclared resource", detail).hint(hint)
    }

    /// Guesses which reference was meant by one that reads as an undeclared resource.
    fn meant_instead_of(&self, wanted: &ResourceName, problems: &Problems) -> Option<String> {
        let ResourceName { kind, name, .. } = wanted;

        // The prefix may be missing, as in `settings.size`, or misspelt, as in `vars.size`.
        if let Some(prefixed) = self.reference_to(kind) {
            return Some(format!("{prefixed}.{name}"));
        }
        match &**kind {
            "vars" | "variable" => return Some(format!("var.{name}")),
            "locals" => return Some(format!("local.{name}")),
            _ => {}
        }

        let declared = &self.names.resources;
        for mode in [Mode::Data, Mode::Managed] {
            let in_other_mode = ResourceName {
                mode,
                ..wanted.clone()
            };
            if declared.contains_key(&in_other_mode) {
                return Some(in_other_mode.to_string());
            }
        }

        if !problems.may_search(declared.len()) {
            return None;
        }
        let candidates: Vec<String> = declared.keys().map(ToString::to_string).collect();
        nearest(&wanted.to_string(), candidates.iter().map(String::as_str)).map(String::from)
    }
}

fn did_you_mean(meant: String) -> String {
    format!("Did you mean {meant}?")
}

fn unsupported_attribute(owner: &str, name: &str, known: &[&str]) -> Diagnostic {
    let detail = format!(
        "{owner} has no attribute \"{name}\". It has {}.",
        known.join(", ")
    );
    Diagnostic::error("Unsupported attribute", detail).suggest(name, known.iter().copied())
}
