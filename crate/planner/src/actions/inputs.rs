//! The values of the root module's variables, from the environment, files and flags.

use std::rc::Rc;

use planground_lang::{
    Diagnostic, Evaluator, Expression, Files, Settings, Span, Value, json, parse_expression,
    parse_file, path,
};

use crate::{
    Configuration, Input, Options, config::model::Module, eval::RootValue, problems::Problems,
};

/// What the strongest source so far says of a variable.
#[derive(Clone)]
enum Assignment {
    Value(RootValue),
    /// Terraform parses a flag or an environment variable only if nothing overrides it.
    Text(Rc<str>),
}

struct Gatherer<'a> {
    module: &'a Module,
    evaluator: Evaluator,
    /// One for each variable.
    assignments: Vec<Option<Assignment>>,
    problems: &'a mut Problems,
}

/// The variable files that Terraform reads in a root module's folder without being told to, weakest
/// first.
pub fn automatic_variable_files(files: &dyn Files, folder: &str) -> Vec<String> {
    let entries = files.list(folder);
    // macOS and Emacs leave these beside a real file, and they hold no variables.
    let is_litter = |name: &str| name.starts_with("._") || name.starts_with(".#");
    let names = entries
        .iter()
        .filter(|entry| !entry.is_folder && !is_litter(&entry.name))
        .map(|entry| &entry.name);

    let standard = names
        .clone()
        .filter(|name| matches!(name.as_str(), "terraform.tfvars" | "terraform.tfvars.json"));
    let automatic =
        names.filter(|name| name.ends_with(".auto.tfvars") || name.ends_with(".auto.tfvars.json"));
    standard
        .chain(automatic)
        .map(|name| path::join(folder, name))
        .collect()
}

/// One for each variable. Later sources win.
pub(super) fn gather(
    configuration: &Configuration,
    options: &Options,
    problems: &mut Problems,
) -> Vec<RootValue> {
    let mut gatherer = Gatherer::new(configuration, problems);
    let module = gatherer.module;

    for (name, text) in &options.surroundings.variables {
        if configuration.declares_variable(name) {
            gatherer.assign(name, Assignment::Text(text.clone()), None, true);
        }
    }
    for path in automatic_variable_files(&**configuration.sources.files(), configuration.folder()) {
        gatherer.file(&path);
    }
    for input in &options.inputs {
        match input {
            Input::File(path) => gatherer.file(path),
            Input::Text { name, text } => {
                gatherer.assign(name, Assignment::Text(text.clone()), None, true)
            }
            Input::Value { name, value, span } => gatherer.set(name, value.clone(), *span, true),
        }
    }

    let assignments = std::mem::take(&mut gatherer.assignments);
    let values: Vec<RootValue> = (module.variables.iter().zip(assignments))
        .map(|(variable, assignment)| match assignment {
            Some(Assignment::Value(value)) => value,
            Some(Assignment::Text(text)) => RootValue {
                value: gatherer.text(&variable.name, &text),
                span: None,
            },
            None => RootValue::default(),
        })
        .collect();

    let problems = gatherer.problems;
    let is_complete = !problems.has_errors();
    for (variable, given) in module.variables.iter().zip(&values) {
        if is_complete && variable.default.is_none() && given.value.is_none() {
            let name = &variable.name;
            let error = Diagnostic::error(
                "No value for required variable",
                format!("var.{name} has no value and no default."),
            );
            let hint = format!(
                "Give it a default, set {name} in terraform.tfvars, or pass --var {name}=VALUE."
            );
            problems.add(error.at(variable.header).hint(hint));
        }
    }
    values
}

impl Configuration {
    pub fn declares_variable(&self, name: &str) -> bool {
        self.sites[0].module.names.variables.contains_key(name)
    }

    /// The declared variables to which a variable file gives values. Planning reports the file's
    /// errors.
    pub fn variables_set_by(&self, path: &str) -> Vec<Rc<str>> {
        let mut problems = Problems::default();
        let mut gatherer = Gatherer::new(self, &mut problems);
        gatherer.file(path);

        let variables = gatherer.module.variables.iter().zip(&gatherer.assignments);
        variables
            .filter(|(_, assignment)| assignment.is_some())
            .map(|(variable, _)| variable.name.clone())
            .collect()
    }

    /// The value that the text of a flag or an environment variable stands for, given the
    /// variable's type.
    pub fn value_of_text(&self, name: &str, text: &Rc<str>) -> Result<Value, Vec<Diagnostic>> {
        let mut problems = Problems::default();
        let value = Gatherer::new(self, &mut problems).text(name, text);
        value.ok_or_else(|| problems.into_sorted())
    }
}

impl<'a> Gatherer<'a> {
    fn new(configuration: &'a Configuration, problems: &'a mut Problems) -> Self {
        let module = &*configuration.sites[0].module;
        let evaluator = Evaluator::new(configuration.sources.clone(), Settings::default());
        Gatherer {
            module,
            evaluator,
            assignments: vec![None; module.variables.len()],
            problems,
        }
    }

    fn set(&mut self, name: &str, value: Value, span: Option<Span>, must_exist: bool) {
        self.assign(
            name,
            Assignment::Value(RootValue {
                value: Some(value),
                span,
            }),
            span,
            must_exist,
        );
    }

    /// A shared file may set more than this module declares, so there it is only a warning.
    fn assign(&mut self, name: &str, assignment: Assignment, span: Option<Span>, must_exist: bool) {
        match self.module.names.variables.get(name) {
            Some(index) => self.assignments[*index as usize] = Some(assignment),
            None => {
                let report = if must_exist {
                    Diagnostic::error
                } else {
                    Diagnostic::warning
                };
                let found = report(
                    "Value for undeclared variable",
                    format!("The root module declares no variable \"{name}\"."),
                );
                let declared = self.module.variables.iter().map(|variable| &*variable.name);
                self.problems.add_misspelt(found.at(span), name, declared);
            }
        }
    }

    fn literal(&mut self, expression: &Expression) -> Option<Value> {
        if let Some((name, span)) = expression.called_functions().first() {
            self.problems.error(
                *span,
                "Function calls not allowed",
                format!("Write the value itself, without {name}()."),
            );
            return None;
        }
        if let Some(reference) = expression.references().first() {
            let error = Diagnostic::error(
                "Variables not allowed",
                "A variable's value cannot refer to anything.",
            );
            self.problems.add(
                error
                    .at(reference.span)
                    .hint(format!("For text, put it in quotes: \"{reference}\".")),
            );
            return None;
        }
        self.problems.take(self.evaluator.constant(expression))
    }

    fn text(&mut self, name: &str, text: &Rc<str>) -> Option<Value> {
        let variable = self
            .module
            .names
            .variables
            .get(name)
            .map(|index| &self.module.variables[*index as usize]);
        if !variable.is_some_and(|variable| variable.takes_expression()) {
            return Some(Value::string(text.clone()));
        }

        let sources = self.evaluator.sources();
        let file = sources.add(&format!("<value for var.{name}>"), text.clone());
        let expression = self
            .problems
            .take(parse_expression(sources, sources.whole(file)));
        expression.and_then(|expression| self.literal(&expression))
    }

    fn file(&mut self, path: &str) {
        let sources = self.evaluator.sources().clone();
        let Some(file) = self.problems.take(sources.load(path)) else {
            return;
        };
        if path.ends_with(".json") && !sources.text(file).trim().is_empty() {
            let Some(document) = self.problems.take(json::parse(&sources, file)) else {
                return;
            };
            if document.as_object().is_none() {
                self.problems.error(
                    document.span,
                    "Invalid variables file",
                    "It holds one object, of names and values.",
                );
            }
            for member in document
                .as_object()
                .unwrap_or_default()
                .iter()
                .filter(|member| &*member.key != "//")
            {
                self.set(
                    &member.key,
                    member.value.to_value(),
                    Some(member.value.span),
                    false,
                );
            }
            return;
        }
        let (body, diagnostics) = parse_file(&sources, file);
        self.problems.extend(diagnostics);
        for block in &body.blocks {
            let error = Diagnostic::error(
                "Unexpected block",
                "A variables file only sets values, as name = value.",
            );
            self.problems.add(
                error
                    .at(block.header)
                    .hint("Variables are declared in a .tf file."),
            );
        }
        for attribute in &body.attributes {
            if let Some(value) = self.literal(&attribute.value) {
                self.set(&attribute.name, value, Some(attribute.value.span()), false);
            }
        }
    }
}
