//! Turns the blocks of a folder into declarations.

mod call;
mod fields;
mod lifecycle;
mod refactoring;
mod resolve;
mod resource;
mod values;

use std::{collections::hash_map::Entry, hash::Hash};

use planground_lang::{Block, Diagnostic, Evaluator, Expression, Span, is_identifier};
use rustc_hash::FxHashMap;

use super::{
    expr::Expr,
    model::{Local, Module, Names},
};
use crate::{Backend, Mode, ResourceName, builtin::Builtin, problems::Problems};
use resolve::{Context, Resolver, Shape};

/// Each kind of top-level block, with what its labels are.
const KINDS: [(&str, &[&str]); 14] = [
    ("resource", &["type", "name"]),
    ("data", &["type", "name"]),
    ("ephemeral", &["type", "name"]),
    ("action", &["type", "name"]),
    ("variable", &["name"]),
    ("output", &["name"]),
    ("module", &["name"]),
    ("provider", &["name"]),
    ("check", &["name"]),
    ("locals", &[]),
    ("terraform", &[]),
    ("moved", &[]),
    ("removed", &[]),
    ("import", &[]),
];

struct Decoder<'a> {
    resolver: Resolver<'a>,
    evaluator: &'a Evaluator,
    problems: &'a mut Problems,
}

impl Decoder<'_> {
    fn expr(&mut self, syntax: Expression, context: &Context) -> Expr {
        self.resolver.resolve(syntax, context, self.problems)
    }
}

pub(super) fn decode(
    mut blocks: Vec<Block>,
    evaluator: &Evaluator,
    problems: &mut Problems,
) -> Module {
    let mut declared = Declared::default();
    blocks.retain_mut(|block| has_valid_header(block, problems) && declared.add(block, problems));
    let Declared { names, shapes, .. } = declared;
    let mut module = Module {
        backend: Backend::among(&blocks),
        ..Module::default()
    };
    let mut decoder = Decoder {
        resolver: Resolver::new(&names, &shapes),
        evaluator,
        problems,
    };
    for block in blocks {
        match &*block.kind {
            "resource" | "data" | "ephemeral" => {
                module.resources.push(decoder.resource(block, None))
            }
            "variable" => module.variables.push(decoder.variable(block)),
            "output" => module.outputs.push(decoder.output(block)),
            "module" => module.calls.push(decoder.call(block)),
            "provider" => module.providers.push(decoder.provider(block)),
            "check" => decoder.check(block, &mut module),
            "terraform" => decoder.requirements(&block, &mut module),
            "moved" => module.moves.extend(decoder.moved(block)),
            "removed" => module.removals.extend(decoder.removed(block)),
            "import" => module.imports.extend(decoder.import(block)),
            "locals" => {
                for nested in &block.body.blocks {
                    let error = Diagnostic::error(
                        "Unexpected block",
                        "A locals block holds only named values.",
                    );
                    decoder.problems.add(
                        error
                            .at(nested.header)
                            .hint(format!("Write {} = {{ … }}.", nested.kind)),
                    );
                }
                for local in block.body.attributes {
                    let value = decoder.expr(local.value, &Context::default());
                    module.locals.push(Local {
                        name: local.name,
                        value,
                    });
                }
            }
            _ => decoder.problems.add(actions_not_simulated(block.header)),
        }
    }
    decoder.index_providers(&mut module);
    Module { names, ..module }
}

fn actions_not_simulated(span: Span) -> Diagnostic {
    Diagnostic::warning(
        "Actions are not simulated",
        "The plan and its order leave this out.",
    )
    .at(span)
}

fn has_valid_header(block: &Block, problems: &mut Problems) -> bool {
    let Some((kind, labels)) = KINDS.iter().find(|(kind, _)| **kind == *block.kind) else {
        let error = Diagnostic::error(
            "Unsupported block type",
            format!("Terraform has no {} block.", block.kind),
        );
        problems.add(match &*block.kind {
            "simulate" | "variant" | "service" | "before" | "change" => error
                .at(block.header)
                .hint("This block belongs in scenario.hcl."),
            other => error
                .at(block.header)
                .suggest(other, KINDS.iter().map(|(kind, _)| *kind)),
        });
        return false;
    };
    if block.labels.len() != labels.len() {
        let form: String = labels.iter().map(|label| format!(" \"{label}\"")).collect();
        problems.error(
            block.header,
            "Wrong number of labels",
            format!("This block is written {kind}{form} {{ … }}."),
        );
        return false;
    }
    for label in block
        .labels
        .iter()
        .filter(|label| !is_identifier(&label.text))
    {
        let detail = "A name starts with a letter or underscore, and holds only letters, digits, underscores and dashes.";
        problems.error(label.span, "Invalid name", detail);
    }
    if let ("resource", [label, _]) = (*kind, &block.labels[..])
        && matches!(&*label.text, "data" | "ephemeral" | "module")
    {
        // Its address would read as another kind of thing.
        let error = Diagnostic::error(
            "Invalid resource type",
            format!("No provider has a type named {}.", label.text),
        );
        problems.add(
            error
                .at(label.span)
                .hint("A type starts with its provider's name, as in aws_instance."),
        );
    }
    true
}

fn resource_name(block: &Block) -> ResourceName {
    let mode = match &*block.kind {
        "data" => Mode::Data,
        "ephemeral" => Mode::Ephemeral,
        _ => Mode::Managed,
    };
    ResourceName {
        mode,
        kind: block.labels[0].text.clone(),
        name: block.labels[1].text.clone(),
    }
}

/// The first pass: every name, so that references can point forwards.
#[derive(Default)]
struct Declared {
    names: Names,
    shapes: Vec<Shape>,
    checks: FxHashMap<std::rc::Rc<str>, u32>,
    /// Where each declaration is, by its kind and position.
    places: FxHashMap<&'static str, Vec<Span>>,
}

impl Declared {
    /// False for a duplicate. Duplicates inside the block are removed from it.
    fn add(&mut self, block: &mut Block, problems: &mut Problems) -> bool {
        let (names, what) = match &*block.kind {
            "resource" | "data" | "ephemeral" => return self.add_resource(block, None, problems),
            "variable" => (&mut self.names.variables, "variable"),
            "output" => (&mut self.names.outputs, "output"),
            "module" => (&mut self.names.calls, "module call"),
            "check" => (&mut self.checks, "check"),
            "locals" => {
                let places = self.places.entry("local value").or_default();
                block.body.attributes.retain(|local| {
                    declare(
                        &mut self.names.locals,
                        places,
                        local.name.clone(),
                        "local value",
                        local.span,
                        problems,
                    )
                });
                return true;
            }
            _ => return true,
        };
        let places = self.places.entry(what).or_default();
        let is_new = declare(
            names,
            places,
            block.labels[0].text.clone(),
            what,
            block.header,
            problems,
        );
        if is_new && what == "check" {
            let check = Some(self.checks.len() as u32 - 1);
            block.body.blocks.retain(|nested| {
                &*nested.kind != "data"
                    || (has_valid_header(nested, problems)
                        && self.add_resource(nested, check, problems))
            });
        }
        is_new
    }

    fn add_resource(&mut self, block: &Block, check: Option<u32>, problems: &mut Problems) -> bool {
        let name = resource_name(block);
        let builtin = Builtin::of(&name);
        let places = self.places.entry("resource").or_default();
        let is_new = declare(
            &mut self.names.resources,
            places,
            name,
            "resource",
            block.header,
            problems,
        );
        if is_new {
            let repeated_by = ["count", "for_each"]
                .into_iter()
                .find(|name| block.body.attribute(name).is_some());
            self.shapes.push(Shape {
                repeated_by,
                builtin,
                check,
            });
        }
        is_new
    }
}

fn declare<Name: Hash + Eq + std::fmt::Display>(
    names: &mut FxHashMap<Name, u32>,
    places: &mut Vec<Span>,
    name: Name,
    what: &str,
    span: Span,
    problems: &mut Problems,
) -> bool {
    match names.entry(name) {
        Entry::Occupied(first) => {
            let detail = format!("This module already has a {what} {}.", first.key());
            let error = Diagnostic::error(format!("Duplicate {what}"), detail)
                .at(span)
                .hint("Rename or remove one.");
            problems.add(error.related(places[*first.get() as usize], "The first is here."));
            false
        }
        Entry::Vacant(place) => {
            place.insert(places.len() as u32);
            places.push(span);
            true
        }
    }
}
