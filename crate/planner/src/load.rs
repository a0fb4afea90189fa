//! Loads a configuration, and reports every error that can be found without values for its
//! variables.

use std::rc::Rc;

use planground_lang::Sources;
use planground_provider::Catalog;

use crate::{Configuration, Dialect, Refusal, eval::validate};

impl Configuration {
    /// Loads the module in `folder`, with all the modules that it calls.
    pub fn load(
        sources: &Rc<Sources>,
        folder: &str,
        dialect: Dialect,
        catalog: &Rc<Catalog>,
    ) -> Result<Rc<Configuration>, Refusal> {
        let (mut configuration, mut problems) =
            Configuration::read(sources, folder, dialect, catalog)?;
        if problems.has_errors() {
            // Nothing will be planned, so the errors that only evaluation finds must be looked for
            // now.
            let evaluated = configuration.per_declaration(false);
            validate(&configuration, &evaluated, &mut problems);
            return Err(problems.refuse());
        }

        configuration.warnings = problems.into_sorted();
        Ok(Rc::new(configuration))
    }
}
