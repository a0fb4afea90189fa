//! Indexes the blocks of modules: variables, locals, outputs, module calls and resources.

use std::rc::Rc;

use planground_lang::{Attribute, Block, Body};
use planground_planner::is_credential_attribute;
use planground_provider::{Block as Schema, Field, Mode};

use super::{DefinitionKind, ExpressionId, Holder, Indexer, Name, Scope};
use crate::Reason;
use crate::program::ModuleId;

/// The arguments of a `module` block that are not values for the module's variables.
const CALL_META_ARGUMENTS: [&str; 6] = [
    "source",
    "version",
    "providers",
    "count",
    "for_each",
    "depends_on",
];

/// The arguments and nested blocks of a resource that do not become attributes of its objects.
const RESOURCE_META_ARGUMENTS: [&str; 4] = ["count", "for_each", "provider", "depends_on"];
const RESOURCE_META_BLOCKS: [&str; 4] = ["lifecycle", "timeouts", "provisioner", "connection"];

/// Says why the value of an argument with the given name is a secret, if it is one.
type ReasonForName<'a> = &'a dyn Fn(&str) -> Option<Reason>;

impl Indexer<'_> {
    pub(super) fn add_modules(&mut self) {
        let mut blocks = Vec::new();
        for (id, module) in self.program.modules.iter_enumerated() {
            for file in &module.files {
                blocks.extend(file.body.blocks.iter().map(|block| (id, block)));
            }
        }

        // Variables come first, because module calls are checked against them.
        let (variables, others): (Vec<_>, Vec<_>) = blocks
            .into_iter()
            .partition(|(_, block)| &*block.kind == "variable");
        for (module, block) in variables {
            self.add_variable(module, block);
        }
        for (module, block) in others {
            self.add_block(module, block);
        }
    }

    fn add_variable(&mut self, module: ModuleId, block: &Block) {
        let Some(name) = block.labels.first().map(|label| &label.text) else {
            return;
        };
        let variable = Name::Variable(name.clone());
        self.declared.insert((module, name.clone()));

        if let Some(default) = block.body.attribute("default") {
            // A default cannot refer to anything, so its scope has no module.
            let value = self.add_expression(&default.value, &Scope::default());
            self.define(module, variable.clone(), value, DefinitionKind::Value);
        }

        if let Some(constraint) = block.body.attribute("type") {
            let value = self.add_expression(&constraint.value, &Scope::of_module(module));
            self.define(module, variable.clone(), value, DefinitionKind::Type);

            let text = self.program.sources.snippet(constraint.value.span());
            let is_separator =
                |character: char| !character.is_alphanumeric() && !"_-".contains(character);
            let words = text.split(is_separator).map(str::to_owned);
            self.index.words_in_types.extend(words);
        }

        let reason = if is_sensitive(block) {
            Some(Reason::SensitiveVariable(name.clone()))
        } else {
            Reason::for_name(name)
        };
        if let Some(reason) = reason {
            let sink = Holder::Name(module, variable);
            self.index.sinks.push((sink, reason));
        }
    }

    fn add_block(&mut self, module: ModuleId, block: &Block) {
        let mut scope = Scope::of_module(module);
        if let Some(for_each) = block.body.attribute("for_each") {
            let collection = self.add_expression(&for_each.value, &scope);
            scope.iterators.push(("each".into(), collection));
        }

        let labels: Vec<&Rc<str>> = block.labels.iter().map(|label| &label.text).collect();
        match (&*block.kind, &labels[..]) {
            ("locals", _) => self.add_locals(module, &block.body, &scope),
            ("output", [name]) => self.add_output(module, name, block, &scope),
            ("module", [name]) => self.add_call(module, name, block, &scope),
            ("resource", [kind, name]) => {
                self.add_resource(module, &format!("{kind}.{name}"), block, &scope);
            }
            (mode @ ("data" | "ephemeral"), [kind, name]) => {
                self.add_resource(module, &format!("{mode}.{kind}.{name}"), block, &scope);
            }
            ("provider", [name, ..]) => {
                self.add_settings(&block.body, &scope, &Reason::Provider(Rc::clone(name)));
            }
            ("terraform", _) => self.add_backends(&block.body, &scope),
            _ => {
                self.add_body(&block.body, None, &scope, &Reason::for_name);
            }
        }
    }

    fn add_locals(&mut self, module: ModuleId, body: &Body, scope: &Scope) {
        for Attribute { name, value, .. } in &body.attributes {
            let value = self.add_expression(value, scope);
            let local = Name::Local(name.clone());
            self.define(module, local, value, DefinitionKind::Value);
            self.add_sink(value, Reason::for_name(name));
        }
    }

    fn add_output(&mut self, module: ModuleId, name: &Rc<str>, block: &Block, scope: &Scope) {
        let Some(attribute) = block.body.attribute("value") else {
            return;
        };
        let value = self.add_expression(&attribute.value, scope);
        let output = Name::Output(name.clone());
        self.define(module, output, value, DefinitionKind::Value);
        let outputs = self.index.outputs.entry(module).or_default();
        outputs.push(name.clone());

        let reason = if is_sensitive(block) {
            Some(Reason::SensitiveOutput(name.clone()))
        } else {
            Reason::for_name(name)
        };
        self.add_sink(value, reason);
    }

    fn add_call(&mut self, module: ModuleId, call: &Rc<str>, block: &Block, scope: &Scope) {
        let modules = &self.program.modules;
        self.note_repetition(module, Name::Call(call.clone()), block);

        for Attribute { name, value, .. } in &block.body.attributes {
            if CALL_META_ARGUMENTS.contains(&&**name) {
                continue;
            }
            let value = self.add_expression(value, scope);
            self.add_sink(value, Reason::for_name(name));

            for &child in modules[module].called_by_name(call) {
                let variable = Name::Variable(name.clone());
                self.define(child, variable, value, DefinitionKind::Value);

                // The variable may be in a block that could not be parsed, and may be sensitive.
                if modules[child].has_syntax_errors() && !self.declares(child, name) {
                    self.add_sink(value, Some(Reason::Unparsed));
                }
            }
        }
    }

    fn add_resource(&mut self, module: ModuleId, address: &str, block: &Block, scope: &Scope) {
        let resource = Name::Resource(address.into());
        let resource_type = &*block.labels[0].text;
        let known = self
            .program
            .schema_of(Mode::of_keyword(&block.kind), resource_type);
        let schema = known.as_deref();
        self.note_repetition(module, resource.clone(), block);

        for Attribute { name, value, .. } in &block.body.attributes {
            if RESOURCE_META_ARGUMENTS.contains(&&**name) {
                continue;
            }
            if resource_type == "terraform_remote_state" && &**name == "config" {
                self.add_setting(value, scope, &Reason::Backend);
                continue;
            }

            let value = self.add_expression(value, scope);
            let argument = DefinitionKind::Argument(name.clone());
            self.define(module, resource.clone(), value, argument);

            // A `terraform_data` passes its input on as its output.
            if resource_type == "terraform_data" && &**name == "input" {
                let output = DefinitionKind::Argument("output".into());
                self.define(module, resource.clone(), value, output);
            }
            if is_credential_attribute(resource_type, name) {
                self.add_sink(value, Some(Reason::CredentialName(name.clone())));
            } else {
                self.add_sink(value, Reason::for_argument(schema, name));
            }
        }

        for nested in &block.body.blocks {
            let values = self.add_nested_block(nested, schema, scope, &Reason::for_name);
            if RESOURCE_META_BLOCKS.contains(&&*nested.kind) {
                continue;
            }
            for value in values {
                let kind = DefinitionKind::InBlock(block_name(nested).clone());
                self.define(module, resource.clone(), value, kind);
            }
        }
    }

    fn note_repetition(&mut self, module: ModuleId, name: Name, block: &Block) {
        let has = |argument| block.body.attribute(argument).is_some();
        if has("count") || has("for_each") {
            self.index.repeated.insert((module, name));
        }
    }

    /// Adds every expression in a body, at any depth, and returns them.
    pub(super) fn add_body(
        &mut self,
        body: &Body,
        schema: Option<&Schema>,
        scope: &Scope,
        reason_for: ReasonForName<'_>,
    ) -> Vec<ExpressionId> {
        // Helm's `set` blocks and containers' `env` blocks give a setting's name and its value as
        // two separate arguments.
        let setting_name = body
            .attribute("name")
            .and_then(|name| name.value.as_string());

        let mut values = Vec::new();
        for Attribute { name, value, .. } in &body.attributes {
            let mut reason = reason_for(name).or_else(|| Reason::for_argument(schema, name));
            if reason.is_none() && &**name == "value" {
                reason = setting_name.and_then(Reason::for_name);
            }

            let value = self.add_expression(value, scope);
            self.add_sink(value, reason);
            values.push(value);
        }

        for nested in &body.blocks {
            values.extend(self.add_nested_block(nested, schema, scope, reason_for));
        }
        values
    }

    /// `outer_schema` is that of the block around this one.
    pub(super) fn add_nested_block(
        &mut self,
        block: &Block,
        outer_schema: Option<&Schema>,
        scope: &Scope,
        reason_for: ReasonForName<'_>,
    ) -> Vec<ExpressionId> {
        let (bodies, scope) = self.expand_dynamic(block, scope);
        let field = outer_schema.and_then(|schema| schema.field(block_name(block)));
        let schema = field.and_then(Field::nested).map(|nested| &*nested.block);

        // In a block such as `secret` or `set_sensitive`, only `value` is the secret. The other
        // arguments name it or say where it is kept.
        let reason_of_block = Reason::for_name(block_name(block));
        let reason_for = |name: &str| match reason_for(name) {
            None if name == "value" => reason_of_block.clone(),
            reason => reason,
        };

        bodies
            .into_iter()
            .flat_map(|body| self.add_body(body, schema, &scope, &reason_for))
            .collect()
    }

    /// The bodies that a nested block stands for, and their scope. For a `dynamic` block, those
    /// are its `content` blocks and a scope that has its iterator.
    pub(super) fn expand_dynamic<'b>(
        &mut self,
        block: &'b Block,
        scope: &Scope,
    ) -> (Vec<&'b Body>, Scope) {
        let mut scope = scope.clone();
        let ("dynamic", Some(for_each)) = (&*block.kind, block.body.attribute("for_each")) else {
            return (vec![&block.body], scope);
        };

        let iterator = block
            .body
            .attribute("iterator")
            .and_then(|iterator| iterator.value.as_reference())
            .map_or(block_name(block), |iterator| &iterator.root);
        let collection = self.add_expression(&for_each.value, &scope);
        scope.iterators.push((iterator.clone(), collection));

        let contents = block.body.blocks.iter().map(|content| &content.body);
        (contents.collect(), scope)
    }
}

/// The type of a nested block or, for a `dynamic` block, of the blocks that it generates.
pub(super) fn block_name(block: &Block) -> &Rc<str> {
    match block.labels.first() {
        Some(label) if &*block.kind == "dynamic" => &label.text,
        _ => &block.kind,
    }
}

/// Whether a variable or an output is sensitive or ephemeral. Nothing is evaluated here, so
/// anything but a literal `false` counts.
fn is_sensitive(block: &Block) -> bool {
    ["sensitive", "ephemeral"]
        .into_iter()
        .filter_map(|name| block.body.attribute(name))
        .any(|flag| flag.value.as_literal().and_then(|value| value.as_bool()) != Some(false))
}
