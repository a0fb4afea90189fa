//! Tests of the language through its public interface.

mod recordings;

use std::rc::Rc;

use planground_lang::*;

/// Names for expressions to refer to.
#[derive(Default)]
struct Names(Vec<(&'static str, Value)>);

impl Scope for Names {
    fn lookup(&self, _: usize, reference: &Reference) -> Result<(Value, usize), Diagnostic> {
        let found = self.0.iter().find(|(name, _)| **name == *reference.root);
        found.map(|(_, value)| (value.clone(), 0)).ok_or_else(|| Diagnostic::error("Undeclared", reference.to_string()))
    }
}

fn sources_of(files: &[(&str, &str)]) -> Rc<Sources> {
    Rc::new(Sources::new(Rc::new(files.iter().copied().collect::<MemoryFiles>())))
}
