//! The values of the root module's variables, from files and flags.

use std::rc::Rc;

use planground_lang::{
    Diagnostic, Evaluator, Expression, Settings, Span, Type, Value, json, parse_expression, parse_file, path,
};

use crate::{
    Configuration, Input,
    config::{folder::is_litter, model::Module},
    problems::Problems,
    walk::RootValue,
};

struct Gatherer<'a> {
    module: &'a Module,
    evaluator: Evaluator,
    values: Vec<RootValue>,
    problems: &'a mut Problems,
}

/// One for each variable. Later sources win.
pub(super) fn gather(configuration: &Configuration, inputs: &[Input], problems: &mut Problems) -> Vec<RootValue> {
    let (root, sources) = (&configuration.sites[0], &configuration.sources);
    let module = &*root.module;
    let evaluator = Evaluator::new(sources.clone(), Settings::default());
    let mut gatherer =
        Gatherer { module, evaluator, values: vec![RootValue::default(); module.variables.len()], problems };
    let entries = sources.files().list(&root.folder);
    let names =
        || entries.iter().filter(|entry| !entry.is_folder && !is_litter(&entry.name)).map(|entry| entry.name.as_str());
    let standard = names().filter(|name| matches!(*name, "terraform.tfvars" | "terraform.tfvars.json"));
    for name in
        standard.chain(names().filter(|name| name.ends_with(".auto.tfvars") || name.ends_with(".auto.tfvars.json")))
    {
        gatherer.file(&path::join(&root.folder, name));
    }
    for input in inputs {
        match input {
            Input::File(path) => gatherer.file(path),
            Input::Text { name, text } => gatherer.text(name, text),
            Input::Value { name, value, span } => gatherer.set(name, value.clone(), *span, true),
        }
    }
    let Gatherer { values, problems, .. } = gatherer;
    let is_complete = !problems.has_errors();
    for (variable, given) in module.variables.iter().zip(&values) {
        if is_complete && variable.default.is_none() && given.value.is_none() {
            let name = &variable.name;
            let error =
                Diagnostic::error("No value for required variable", format!("var.{name} has no value and no default."));
            let hint = format!("Give it a default, set {name} in terraform.tfvars, or pass --var {name}=VALUE.");
            problems.add(error.at(variable.header).hint(hint));
        }
    }
    values
}

impl Gatherer<'_> {
    /// A shared file may set more than this module declares, so there it is only a warning.
    fn set(&mut self, name: &str, value: Value, span: Option<Span>, must_exist: bool) {
        match self.module.names.variables.get(name) {
            Some(index) => self.values[*index as usize] = RootValue { value: Some(value), span },
            None => {
                let report = if must_exist { Diagnostic::error } else { Diagnostic::warning };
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
            let error = Diagnostic::error("Variables not allowed", "A variable's value cannot refer to anything.");
            self.problems.add(error.at(reference.span).hint(format!("For text, put it in quotes: \"{reference}\".")));
            return None;
        }
        self.problems.take(self.evaluator.constant(expression))
    }

    fn text(&mut self, name: &Rc<str>, text: &Rc<str>) {
        let variable = self.module.names.variables.get(name).map(|index| &self.module.variables[*index as usize]);
        let ty = variable.and_then(|variable| Some(variable.constraint.as_ref()?.ty()));
        let value = match ty {
            None | Some(Type::String | Type::Number | Type::Bool) => Some(Value::string(text.clone())),
            Some(_) => {
                let sources = self.evaluator.sources();
                let file = sources.add(&format!("<value for var.{name}>"), text.clone());
                let expression = self.problems.take(parse_expression(sources, sources.whole(file)));
                expression.and_then(|expression| self.literal(&expression))
            }
        };
        value.into_iter().for_each(|value| self.set(name, value, None, true));
    }

    fn file(&mut self, path: &str) {
        let sources = self.evaluator.sources().clone();
        let Some(file) = self.problems.take(sources.load(path)) else { return };
        if path.ends_with(".json") && !sources.text(file).trim().is_empty() {
            let Some(document) = self.problems.take(json::parse(&sources, file)) else { return };
            if document.as_object().is_none() {
                self.problems.error(
                    document.span,
                    "Invalid variables file",
                    "It holds one object, of names and values.",
                );
            }
            for member in document.as_object().unwrap_or_default().iter().filter(|member| &*member.key != "//") {
                self.set(&member.key, member.value.to_value(), Some(member.value.span), false);
            }
            return;
        }
        let (body, diagnostics) = parse_file(&sources, file);
        self.problems.extend(diagnostics);
        for block in &body.blocks {
            let error = Diagnostic::error("Unexpected block", "A variables file only sets values, as name = value.");
            self.problems.add(error.at(block.header).hint("Variables are declared in a .tf file."));
        }
        for attribute in &body.attributes {
            if let Some(value) = self.literal(&attribute.value) {
                self.set(&attribute.name, value, Some(attribute.value.span()), false);
            }
        }
    }
}
