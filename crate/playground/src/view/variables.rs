//! The root module's variables, and where each gets its value before and after the change.

use std::rc::Rc;

use planground_planner::{RootVariable, automatic_variable_files};
use planground_scenario::Given;
use planground_scenario::edit::Side;
use rustc_hash::FxHashMap;

use super::shown::Shown;
use crate::wire::Variable;

impl Shown {
    pub(super) fn variable_controls(&self) -> Vec<Variable> {
        let files_before = self.variable_files(Side::Before);
        let files_after = self.variable_files(Side::Change);

        let describe = |variable: RootVariable| Variable {
            name: variable.name.to_string(),
            description: variable
                .description
                .as_deref()
                .unwrap_or_default()
                .to_owned(),
            declared_type: variable.declared_type.to_string(),
            default: variable
                .default
                .as_ref()
                .map(|default| self.places.sources().snippet(default.span())),
            before: self.written_value("before", &variable.name),
            after: self.written_value("change", &variable.name),
            file_before: files_before.get(&variable.name).cloned(),
            file_after: files_after.get(&variable.name).cloned(),
        };
        self.in_force()
            .declared_variables(Side::Change)
            .into_iter()
            .map(describe)
            .collect()
    }

    /// For each variable that a variable file sets, the file that wins.
    fn variable_files(&self, side: Side) -> FxHashMap<Rc<str>, String> {
        let Some((block, configuration)) = self.in_force().side(side) else {
            return FxHashMap::default();
        };
        let automatic =
            automatic_variable_files(&**self.scenario.sources.files(), configuration.folder());
        let named = block
            .names("var_files")
            .unwrap_or_default()
            .iter()
            .map(|path| path.to_string());

        let mut files = FxHashMap::default();
        for path in automatic.into_iter().chain(named) {
            files.extend(
                configuration
                    .variables_set_by(&path)
                    .into_iter()
                    .map(|name| (name, path.clone())),
            );
        }
        files
    }

    /// A variable's value as HCL, if the scenario's `before` or `change` block sets it.
    fn written_value(&self, block: &'static str, name: &str) -> Option<String> {
        let Given::Variables(all) = &self
            .scenario
            .root
            .nested(block)
            .next()?
            .get("variables")?
            .value
        else {
            return None;
        };
        all.iter()
            .rfind(|(other, ..)| **other == *name)
            .map(|(_, value, _)| value.to_string())
    }
}
