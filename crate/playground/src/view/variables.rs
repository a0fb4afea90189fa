//! The root module's variables, and where each gets its value before and after the change.

use std::rc::Rc;

use planground_planner::{RootVariable, automatic_variable_files};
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
            let after = self.written_value(Side::Change, name);
            let value = after.as_deref().or(default.as_deref());

            Variable {
                name: name.to_string(),
                description: description.to_owned(),
                declared_type: variable.declared_type.to_string(),
                is_number: value.is_some_and(|text| text.parse().is_ok_and(f64::is_finite)),
                default,
                before: self.written_value(Side::Before, name),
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
        let Some((module, configuration)) = self.in_force().side(side) else {
            return winners;
        };

        let files = self.scenario.sources.files();
        let mut paths = automatic_variable_files(&**files, configuration.folder());
        let named = &module.var_files.value;
        paths.extend(named.iter().map(|path| path.to_string()));

        for path in paths {
            for name in configuration.variables_set_by(&path) {
                winners.insert(name, path.clone());
            }
        }
        winners
    }

    /// A variable's value as HCL, if the scenario's `before` or `change` block sets it.
    fn written_value(&self, side: Side, name: &str) -> Option<String> {
        let written = &self.scenario.written;
        let variables = match side {
            Side::Before => &written.before.as_ref()?.variables.value,
            Side::Change => &written.change.as_ref()?.variables.value,
        };

        let variable = variables.iter().rfind(|variable| *variable.name == *name)?;
        Some(variable.value.0.to_string())
    }
}
