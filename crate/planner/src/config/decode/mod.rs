//! Turns the blocks of a folder into declarations.
//!
//! A first pass collects every name, so that references can point forwards. The second decodes each
//! block and resolves its references.

mod call;
mod fields;
mod lifecycle;
mod named_values;
mod names;
mod provider;
mod refactoring;
mod resolve;
mod resource;

use planground_lang::{Block, Diagnostic, Evaluator, Expression, Span};

use super::{contents::ModuleContents, expr::Expr};
use crate::{Backend, problems::Problems};
use resolve::{AllowedNames, Resolver};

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
    problems: &mut Problems,
) -> ModuleContents {
    let (names, headings) = names::collect(&mut blocks, problems);

    let mut contents = ModuleContents {
        backend: Backend::among(&blocks),
        ..ModuleContents::default()
    };
    let mut decoder = Decoder {
        resolver: Resolver {
            names: &names,
            headings: &headings,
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
                contents.providers.push(decoder.provider(block));
            }
            "locals" => decoder.add_locals(block, &mut contents),
            "check" => decoder.add_check(block, &mut contents),
            "terraform" => provider::add_requirements(&block, &mut contents),
            "moved" => contents.moves.extend(decoder.moved(block)),
            "removed" => contents.removals.extend(decoder.removed(block)),
            "import" => contents.imports.extend(decoder.import(block)),
            // The first pass has removed every other type of block but `action`.
            _ => decoder.problems.add(actions_not_simulated(block.header)),
        }
    }

    decoder.index_providers(&mut contents);
    ModuleContents { names, ..contents }
}

fn actions_not_simulated(span: Span) -> Diagnostic {
    let detail = "planground ignores this block, so it has no effect on the plan or its order.";
    Diagnostic::warning("Actions are not simulated", detail).at(span)
}
