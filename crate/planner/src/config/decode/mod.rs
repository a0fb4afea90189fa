//! Turns the blocks of a folder into declarations.
//!
//! A first pass collects every name, so that references can point forwards. The second decodes each
//! block and resolves its references.

mod call;
mod fields;
mod known_types;
mod lifecycle;
mod named_values;
mod names;
mod provider;
mod refactoring;
mod resolve;
mod resource;
mod schema_check;

use planground_lang::{Block, Diagnostic, Evaluator, Expression, Span};
use planground_provider::Catalog;

use super::{contents::ModuleContents, expr::Expr};
use crate::{Backend, address::without_host, problems::Problems};
use known_types::TypeFinder;
use resolve::{AllowedNames, Resolver};
use schema_check::SchemaWarnings;

struct Decoder<'a> {
    resolver: Resolver<'a>,
    evaluator: &'a Evaluator,
    problems: &'a mut Problems,
}

impl Decoder<'_> {
    fn expr(&mut self, syntax: Expression, allowed: &AllowedNames) -> Expr {
        self.resolver.resolve(syntax, allowed, self.problems)
    }
}

pub(super) fn decode(
    mut blocks: Vec<Block>,
    evaluator: &Evaluator,
    catalog: &Catalog,
    problems: &mut Problems,
) -> ModuleContents {
    // The requirements come first, since they decide which provider's schema a block has.
    let mut contents = ModuleContents::default();
    for block in blocks.iter().filter(|block| &*block.kind == "terraform") {
        provider::add_requirements(block, &mut contents);
    }

    let warnings = SchemaWarnings::default();
    let mut types = TypeFinder::new(catalog, &contents, &warnings, evaluator.sources());
    let (names, headings) = names::collect(&mut blocks, &mut types, problems);
    contents.releases = types.releases;
    contents.backend = Backend::among(&blocks);

    let mut decoder = Decoder {
        resolver: Resolver {
            names: &names,
            headings: &headings,
            warnings: &warnings,
        },
        evaluator,
        problems,
    };

    // Declarations are added in the order of the first pass, so they get the ids that it gave to
    // their names.
    for block in blocks {
        match &*block.kind {
            "resource" | "data" | "ephemeral" => {
                contents.resources.push(decoder.resource(block, None));
            }
            "variable" => {
                contents.variables.push(decoder.variable(block));
            }
            "output" => {
                contents.outputs.push(decoder.output(block));
            }
            "module" => {
                contents.calls.push(decoder.call(block));
            }
            "provider" => {
                let source = contents.provider_source(&block.labels[0].text);
                let known = catalog.provider(without_host(&source));
                let checked =
                    known.filter(|_| !Catalog::has_more_than_listed(without_host(&source)));
                contents
                    .providers
                    .push(decoder.provider(block, checked.as_deref()));
            }
            "locals" => decoder.add_locals(block, &mut contents),
            "check" => decoder.add_check(block, &mut contents),
            "terraform" => {}
            "moved" => contents.moves.extend(decoder.moved(block)),
            "removed" => contents.removals.extend(decoder.removed(block)),
            "import" => contents.imports.extend(decoder.import(block)),
            // The first pass has removed every other type of block but `action`.
            _ => decoder.problems.add(actions_not_simulated(block.header)),
        }
    }

    decoder.index_providers(&mut contents);
    contents.schema_warnings = warnings.into_list();
    ModuleContents { names, ..contents }
}

fn actions_not_simulated(span: Span) -> Diagnostic {
    let detail = "planground ignores this block, so it has no effect on the plan or its order.";
    Diagnostic::warning("Actions are not simulated", detail).at(span)
}
