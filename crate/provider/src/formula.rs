//! Evaluates the expressions in the rules.

use std::rc::Rc;

use planground_lang::{
    self as lang, Diagnostic, Evaluator, Expression, Reference, Resolved, Scope, Sources, Value,
};

/// An expression of a rule, which is evaluated for each object.
#[derive(Clone)]
pub(crate) struct Formula {
    pub sources: Rc<Sources>,
    pub expression: Expression,
}

impl Formula {
    /// The value, given the names that the expression uses. It is `None` if the expression does not
    /// fit the values, which leaves the question to the probed facts.
    pub fn evaluate(&self, names: &[(&str, &Value)]) -> Option<Value> {
        // An evaluator has a budget of work, which must not run out over many plans.
        let evaluator = Evaluator::new(self.sources.clone(), lang::Settings::default());
        evaluator.evaluate(&self.expression, &Names(names)).ok()
    }
}

struct Names<'a>(&'a [(&'a str, &'a Value)]);

impl Scope for Names<'_> {
    fn lookup(&self, _: usize, reference: &Reference) -> Result<Resolved, Diagnostic> {
        let found = self.0.iter().find(|(name, _)| *name == &*reference.root);
        let (_, value) = found.expect("a test checks the names in every rule");
        Ok(Resolved::root((*value).clone()))
    }
}
