//! The root module's variables, and where each gets its value before and after the change.

use std::rc::Rc;

use planground_planner::{RootVariable, automatic_variable_files};
use planground_scenario::Given;
use planground_scenario::edit::Side;
use rustc_hash::FxHashMap;

use super::current_run::CurrentRun;
use crate::wire::Variable;

impl CurrentRun {
    pub(super) fn variable_controls(&self) -> Vec<Variable> {
        let files_before = self.variable_files(Side::Before);
        let files_after = self.variable_files(Side::Change);

        let describe = |variable: RootVariable| {
            let name = &variable.name;
            let description = variable.description.as_deref().unwrap_or_default();
            let default = variable.default.as_ref();
            let default = default.map(|value| self.scenario.sources.snippet(value.span()));
            let after = self.written_value("change", name);
            let value = after.as_deref().or(default.as_deref());

            Variable {
                name: name.to_string(),
                description: description.to_owned(),
                declared_type: variable.declared_type.to_string(),
                is_number: value.is_some_and(|text| text.parse().is_ok_and(f64::is_finite)),
                default,
                before: self.written_value("before", name),
                after,
                file_before: files_before.get(name).cloned(),
                file_after: files_after.get(name).cloned(),
            }
        };

        let declared = self.in_force().declared_variables(Side::Change);
        declared.into_iter().map(describe).collect()
    }

    /// For each variable that a variable file sets, the path of the file that wins.
    fn variable_files(&self, side: Side) -> FxHashMap<Rc<str>, String> {
        let mut winners = FxHashMap::default();
        let Some((block, configuration)) = self.in_force().side(side) else {
            return winners;
        };

        let files = self.scenario.sources.files();
        let mut paths = automatic_variable_files(&**files, configuration.folder());
        let named = block.names("var_files").unwrap_or_default();
        paths.extend(named.iter().map(|path| path.to_string()));

        for path in paths {
            for name in configuration.variables_set_by(&path) {
                winners.insert(name, path.clone());
            }
        }
        winners
    }

    /// A variable's value as HCL, if the scenario's `before` or `change` block sets it.
    fn written_value(&self, block_name: &'static str, name: &str) -> Option<String> {
        let block = self.scenario.root.nested(block_name).next()?;
        let Given::Variables(variables) = &block.get("variables")?.value else {
            return None;
        };

        let (_, value, _) = variables.iter().rfind(|(other, ..)| **other == *name)?;
        Some(value.to_string())
    }
}
