//! The first pass over a folder's blocks. It checks their headers and gives every declared name an
//! id.

use std::{collections::hash_map::Entry, fmt::Display, hash::Hash, rc::Rc};

use index_vec::{Idx, IndexVec};
use planground_lang::{Block, Diagnostic, Span, is_identifier};
use rustc_hash::FxHashMap;

use super::known_types::{KnownType, TypeFinder};
use crate::{
    Mode, ResourceName,
    config::contents::{CallId, CheckId, LocalId, Names, OutputId, ResourceBlockId, VariableId},
    problems::Problems,
};

/// Each type of top-level block, with what its labels stand for.
const BLOCK_TYPES: [(&str, &[&str]); 14] = [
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

/// What must be known of a resource to check a reference to it, even before its block is decoded.
pub(super) struct ResourceHeading {
    /// This is `count` or `for_each`, if the block has either.
    pub repeated_by: Option<&'static str>,
    pub known_type: Option<KnownType>,
    /// The `check` block that the resource is private to.
    pub check: Option<CheckId>,
}

pub(super) type ResourceHeadings = IndexVec<ResourceBlockId, ResourceHeading>;

/// Collects the declared names. Blocks with an invalid header and duplicate declarations are
/// reported and removed.
pub(super) fn collect(
    blocks: &mut Vec<Block>,
    types: &mut TypeFinder<'_>,
    problems: &mut Problems,
) -> (Names, ResourceHeadings) {
    let mut collector = Collector {
        variables: Namespace::new("variable"),
        locals: Namespace::new("local value"),
        outputs: Namespace::new("output"),
        calls: Namespace::new("module call"),
        checks: Namespace::new("check"),
        resources: Namespace::new("resource"),
        headings: ResourceHeadings::new(),
        types,
    };
    blocks.retain_mut(|block| check_header(block, problems) && collector.add(block, problems));

    let names = Names {
        variables: collector.variables.ids,
        locals: collector.locals.ids,
        outputs: collector.outputs.ids,
        calls: collector.calls.ids,
        resources: collector.resources.ids,
    };
    (names, collector.headings)
}

/// The name of a `resource`, `data` or `ephemeral` block whose header is valid.
pub(super) fn resource_name(block: &Block) -> ResourceName {
    ResourceName {
        mode: Mode::of_keyword(&block.kind).unwrap_or(Mode::Managed),
        kind: block.labels[0].text.clone(),
        name: block.labels[1].text.clone(),
    }
}

/// Reports the errors in a block's type and labels, and tells whether the block can be decoded all
/// the same.
fn check_header(block: &Block, problems: &mut Problems) -> bool {
    let kind = &*block.kind;
    let Some((_, labels)) = BLOCK_TYPES.iter().find(|(known, _)| *known == kind) else {
        let detail = format!("Terraform has no {kind} block.");
        let error = Diagnostic::error("Unsupported block type", detail).at(block.header);
        problems.add(match kind {
            "simulate" | "variant" | "service" | "before" | "change" => {
                error.hint("This block belongs in scenario.hcl.")
            }
            _ => error.suggest(kind, BLOCK_TYPES.iter().map(|(known, _)| *known)),
        });
        return false;
    };

    if block.labels.len() != labels.len() {
        let form: String = labels.iter().map(|label| format!(" \"{label}\"")).collect();
        let detail = format!("This block is written {kind}{form} {{ … }}.");
        problems.error(block.header, "Wrong number of labels", detail);
        return false;
    }

    for label in &block.labels {
        if !is_identifier(&label.text) {
            let detail = "A name must start with a letter or an underscore, and may contain only \
                          letters, digits, underscores and dashes.";
            problems.error(label.span, "Invalid name", detail);
        }
    }

    // The address of a resource of such a type would read as that of a data source or a module.
    if let ("resource", [label, _]) = (kind, &block.labels[..])
        && matches!(&*label.text, "data" | "ephemeral" | "module")
    {
        let detail = format!("No provider has a type named {}.", label.text);
        let error = Diagnostic::error("Invalid resource type", detail)
            .at(label.span)
            .hint("A type starts with its provider's name, as in aws_instance.");
        problems.add(error);
    }
    true
}

struct Collector<'a, 'b> {
    types: &'a mut TypeFinder<'b>,
    variables: Namespace<Rc<str>, VariableId>,
    locals: Namespace<Rc<str>, LocalId>,
    outputs: Namespace<Rc<str>, OutputId>,
    calls: Namespace<Rc<str>, CallId>,
    checks: Namespace<Rc<str>, CheckId>,
    resources: Namespace<ResourceName, ResourceBlockId>,
    headings: ResourceHeadings,
}

impl Collector<'_, '_> {
    /// Declares the names of a block, and gives false if the block is a duplicate. Duplicates
    /// inside the block are removed from it.
    fn add(&mut self, block: &mut Block, problems: &mut Problems) -> bool {
        let header = block.header;
        let name = || block.labels[0].text.clone();
        match &*block.kind {
            "resource" | "data" | "ephemeral" => self.add_resource(block, None, problems),
            "variable" => self.variables.declare(name(), header, problems).is_some(),
            "output" => self.outputs.declare(name(), header, problems).is_some(),
            "module" => self.calls.declare(name(), header, problems).is_some(),
            "check" => {
                let Some(check) = self.checks.declare(name(), header, problems) else {
                    return false;
                };
                block.body.blocks.retain(|nested| {
                    &*nested.kind != "data"
                        || (check_header(nested, problems)
                            && self.add_resource(nested, Some(check), problems))
                });
                true
            }
            "locals" => {
                block.body.attributes.retain(|local| {
                    self.locals
                        .declare(local.name.clone(), local.span, problems)
                        .is_some()
                });
                true
            }
            _ => true,
        }
    }

    fn add_resource(
        &mut self,
        block: &Block,
        check: Option<CheckId>,
        problems: &mut Problems,
    ) -> bool {
        let name = resource_name(block);
        let known_type = self.types.find(&name, block, problems);
        if self
            .resources
            .declare(name, block.header, problems)
            .is_none()
        {
            return false;
        }

        let repeated_by = ["count", "for_each"]
            .into_iter()
            .find(|name| block.body.attribute(name).is_some());
        self.headings.push(ResourceHeading {
            repeated_by,
            known_type,
            check,
        });
        true
    }
}

/// The names of one kind of declaration.
struct Namespace<Name, Id: Idx> {
    /// What messages call a declaration of this kind.
    noun: &'static str,
    ids: FxHashMap<Name, Id>,
    spans: IndexVec<Id, Span>,
}

impl<Name: Hash + Eq + Display, Id: Idx> Namespace<Name, Id> {
    fn new(noun: &'static str) -> Self {
        Namespace {
            noun,
            ids: FxHashMap::default(),
            spans: IndexVec::new(),
        }
    }

    /// Gives the name the next id, or reports that it is taken.
    fn declare(&mut self, name: Name, span: Span, problems: &mut Problems) -> Option<Id> {
        match self.ids.entry(name) {
            Entry::Vacant(entry) => Some(*entry.insert(self.spans.push(span))),
            Entry::Occupied(first) => {
                let noun = self.noun;
                let detail = format!("This module already declares the {noun} {}.", first.key());
                let error = Diagnostic::error(format!("Duplicate {noun}"), detail)
                    .at(span)
                    .related(self.spans[*first.get()], "The first is here.")
                    .hint("Rename or remove one of the two.");
                problems.add(error);
                None
            }
        }
    }
}
