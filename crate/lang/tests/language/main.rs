//! Tests of the language through its public interface.

mod constraints;
mod files;
mod json_syntax;
mod limits;
mod made_up;
mod memo;
mod provenance;
mod recordings;
mod syntax;

use std::rc::Rc;

use planground_lang::*;

/// Names for expressions to refer to.
#[derive(Default)]
struct Names(Vec<(&'static str, Value)>);

impl Scope for Names {
    fn lookup(&self, _: usize, reference: &Reference) -> Result<Resolved, Diagnostic> {
        let found = self.0.iter().find(|(name, _)| **name == *reference.root);
        found
            .map(|(_, value)| Resolved::root(value.clone()))
            .ok_or_else(|| Diagnostic::error("Undeclared", reference.to_string()))
    }
}

fn sources_of(files: &[(&str, &str)]) -> Rc<Sources> {
    Rc::new(Sources::new(Rc::new(
        files.iter().copied().collect::<MemoryFiles>(),
    )))
}

fn parse(sources: &Sources, text: &str) -> Result<Expression, Diagnostic> {
    parse_expression(sources, sources.whole(sources.add("expression", text)))
}

fn evaluate_in(evaluator: &Evaluator, text: &str, names: &Names) -> Result<Value, Diagnostic> {
    evaluator.evaluate(&parse(evaluator.sources(), text)?, names)
}

fn evaluate(text: &str, names: &Names) -> Result<Value, Diagnostic> {
    evaluate_in(
        &Evaluator::new(sources_of(&[]), Settings::default()),
        text,
        names,
    )
}

/// The value as text, or the summary of the error.
fn shown(outcome: Result<Value, Diagnostic>) -> String {
    outcome.map_or_else(|error| error.summary.clone(), |value| value.to_string())
}
