//! Evaluates variables, local values and outputs, and also provider blocks and checks.

use index_vec::IndexVec;
use planground_lang::{Diagnostic, Span, Value};

use super::{
    ConditionKind, Context, Memos, ModuleInstanceId, Phase, Uses, Walker, infinite_number,
};
use crate::{
    Owner, ProviderAddress,
    config::{
        contents::{
            CheckId, Item, LocalId, Output, OutputId, ProviderBlockId, Variable, VariableId,
        },
        expr::{Expr, Symbol},
        tree::{Module, ModuleId},
    },
};

/// The value that was given for a variable of the root module, if any, and where it was written.
#[derive(Clone, Default)]
pub(crate) struct RootValue {
    pub value: Option<Value>,
    pub span: Option<Span>,
}

pub(crate) type RootValues = IndexVec<VariableId, RootValue>;

impl Walker<'_> {
    /// Evaluates a variable in all instances of its module.
    pub(super) fn evaluate_variable(
        &mut self,
        module: ModuleId,
        id: VariableId,
    ) -> Result<(), Diagnostic> {
        let module = &self.configuration.modules[module];
        let variable = &module.contents.variables[id];
        let Some(caller) = module.caller else {
            let given = self.root_values.get(id).cloned().unwrap_or_default();
            let span = given.span.unwrap_or(variable.header);
            let value = self.variable_value(variable, given.value, span)?;
            return self.assign_variable(ModuleInstanceId::ROOT, id, value, span);
        };

        let input = self.configuration.input_of(module, id);
        let span = input.map_or(variable.header, Expr::span);
        let varies = input.is_some_and(|expr| expr.varies);
        for parent in self.expansion.instances_of[caller.module] {
            let instances = self.expansion.instances[parent].children[caller.call];
            let memos = Memos::for_instances(instances.len());

            // An input that does not vary is evaluated and converted only for the first instance.
            let mut shared_value: Option<Value> = None;
            for instance in instances {
                let value = match &shared_value {
                    Some(value) => value.clone(),
                    None => {
                        let data = &self.expansion.instances[instance].data;
                        let context = self.context(parent).for_instance(data, memos.as_ref());
                        let given = input.map(|expr| context.evaluate(expr)).transpose()?;
                        self.variable_value(variable, given, span)?
                    }
                };
                if !varies {
                    shared_value.get_or_insert_with(|| value.clone());
                }
                self.assign_variable(instance, id, value, span)?;
            }
        }
        Ok(())
    }

    /// The value that a variable takes, after its default, its type and its marks are applied to
    /// what was given at `span`.
    fn variable_value(
        &self,
        variable: &Variable,
        given: Option<Value>,
        span: Span,
    ) -> Result<Value, Diagnostic> {
        let given = match given {
            // Validation must hold for any value, and a missing argument is already reported.
            None if self.phase == Phase::Validate => Some(Value::unknown(variable.declared_type())),
            given => given.filter(|value| variable.nullable || !value.is_null()),
        };

        let value = match (given, &variable.default) {
            (Some(value), _) => self.convert_input(variable, value, span)?,
            (None, Some(default)) => default.value.clone(),
            (None, None) => {
                let detail = format!(
                    "var.{} is given null, but it is not nullable and has no default.",
                    variable.name
                );
                return Err(Diagnostic::error("Required variable not set", detail).at(span));
            }
        };

        let value = if variable.sensitive {
            value.sensitive()
        } else {
            value
        };
        Ok(if variable.ephemeral {
            value.ephemeral()
        } else {
            value
        })
    }

    fn convert_input(
        &self,
        variable: &Variable,
        value: Value,
        span: Span,
    ) -> Result<Value, Diagnostic> {
        if !variable.ephemeral && value.contains_ephemeral() {
            return Err(ephemeral_not_allowed("variable").at(span));
        }
        let Some(constraint) = &variable.constraint else {
            return Ok(value);
        };

        self.evaluator
            .convert(value, constraint, span)?
            .map_err(|why| {
                let detail = format!("The value does not suit var.{}: {why}.", variable.name);
                let error = Diagnostic::error("Invalid value for input variable", detail).at(span);
                if span == variable.header {
                    error
                } else {
                    error.related(variable.header, "It is declared here.")
                }
            })
    }

    /// Sets a variable in one module instance and checks its validations.
    fn assign_variable(
        &mut self,
        instance: ModuleInstanceId,
        id: VariableId,
        mut value: Value,
        given_at: Span,
    ) -> Result<(), Diagnostic> {
        let variable = &self.module(instance).contents.variables[id];
        let item = Item::Variable(id);

        // Whatever reads the variable also waits for everything else that its validations refer to.
        let mut validated_with = variable
            .validations
            .iter()
            .flat_map(|rule| &rule.test.symbols);
        if validated_with.any(|symbol| *symbol != Symbol::Variable(id)) {
            value = value.with_origins(self.add_gate(instance, item));
        }
        self.set_value(instance, item, value);

        let kind = ConditionKind::VariableValidation { given_at };
        let result =
            self.context(instance)
                .check(&variable.validations, kind, &mut Uses::default());

        // A constant input has to pass the variable's own validations, but what reads the variable
        // must be valid for any value.
        if self.phase == Phase::Validate {
            self.set_value(instance, item, Value::unknown(variable.declared_type()));
        }
        result
    }

    pub(super) fn evaluate_local(
        &mut self,
        instance: ModuleInstanceId,
        id: LocalId,
    ) -> Result<(), Diagnostic> {
        let local = &self.module(instance).contents.locals[id];
        let value = self.context(instance).evaluate(&local.value)?;
        self.set_value(instance, Item::Local(id), value);
        Ok(())
    }

    pub(super) fn evaluate_provider(
        &mut self,
        instance: ModuleInstanceId,
        id: ProviderBlockId,
    ) -> Result<(), Diagnostic> {
        let module = self.module(instance);
        let block = &module.contents.providers[id];
        let address = ProviderAddress {
            module: module.path.clone(),
            source: module.contents.provider_source(&block.name.name),
            alias: block.name.alias.clone(),
        };
        self.record_proposal(instance, &block.proposed, || {
            Owner::Provider(address.clone())
        })?;

        let arguments = self.context(instance).provider_arguments(&block.body)?;
        self.provider_blocks.insert(address, arguments.clone());
        self.set_value(instance, Item::Provider(id), arguments);
        Ok(())
    }

    pub(super) fn evaluate_check(
        &self,
        instance: ModuleInstanceId,
        id: CheckId,
    ) -> Result<(), Diagnostic> {
        let assertions = &self.module(instance).contents.checks[id].assertions;
        self.context(instance)
            .check(assertions, ConditionKind::Assertion, &mut Uses::default())
    }

    pub(super) fn evaluate_output(
        &mut self,
        instance: ModuleInstanceId,
        id: OutputId,
    ) -> Result<(), Diagnostic> {
        let module = self.module(instance);
        let output = &module.contents.outputs[id];
        let mut value = self.context(instance).output_value(output)?;

        if module.is_root() {
            self.check_root_output(output, &value)?;
        } else {
            check_ephemeral_output(output, &value)?;
            if output.has_other_dependencies() || self.is_held_back_by_calls(module) {
                value = value.with_origins(self.add_gate(instance, Item::Output(id)));
            }
            if output.sensitive {
                value = value.sensitive();
            }
            if output.ephemeral {
                value = value.ephemeral();
            }
        }

        self.set_value(instance, Item::Output(id), value);
        Ok(())
    }

    /// The root module's outputs are shown and stored, so they have more rules than others.
    fn check_root_output(&self, output: &Output, value: &Value) -> Result<(), Diagnostic> {
        if value.contains_infinity() {
            return Err(infinite_number().at(output.value.span()));
        }
        if output.ephemeral {
            let detail = "The root module's outputs are stored in the state, so they cannot be \
                          ephemeral.";
            return Err(Diagnostic::error("Ephemeral output not allowed", detail).at(output.header));
        }
        check_ephemeral_output(output, value)?;

        if !output.sensitive && value.contains_sensitive() && self.phase != Phase::Validate {
            let detail = format!("Output \"{}\" would show a sensitive value.", output.name);
            let error = Diagnostic::error("Output refers to sensitive values", detail)
                .at(output.header)
                .hint("Add sensitive = true, or wrap the value in nonsensitive(…).");
            return Err(error);
        }
        Ok(())
    }

    /// Whether any call on the way to a module makes everything inside it wait for something.
    fn is_held_back_by_calls(&self, module: &Module) -> bool {
        let configuration = self.configuration;
        module
            .and_callers(&configuration.modules)
            .filter_map(|module| configuration.call_of(module))
            .any(|call| {
                !call.depends_on.is_empty()
                    || call.repetition.expr().is_some_and(Expr::has_references)
            })
    }
}

impl Context<'_> {
    /// Checks an output's preconditions, and gives its value in its declared type.
    fn output_value(&self, output: &Output) -> Result<Value, Diagnostic> {
        self.check(
            &output.preconditions,
            ConditionKind::OutputPrecondition,
            &mut Uses::default(),
        )?;

        let span = output.value.span();
        let value = self.evaluate(&output.value)?;
        value.check_limits().map_err(|error| error.at(span))?;

        let Some(constraint) = &output.constraint else {
            return Ok(value);
        };
        self.walker
            .evaluator
            .convert(value, constraint, span)?
            .map_err(|why| {
                let detail = format!("The value does not suit the output's type: {why}.");
                Diagnostic::error("Invalid output value", detail).at(span)
            })
    }
}

fn check_ephemeral_output(output: &Output, value: &Value) -> Result<(), Diagnostic> {
    if !output.ephemeral && value.contains_ephemeral() {
        return Err(ephemeral_not_allowed("output").at(output.value.span()));
    }
    Ok(())
}

fn ephemeral_not_allowed(noun: &str) -> Diagnostic {
    let detail = format!("The value is ephemeral, but the {noun} is not.");
    let hint = format!("Set ephemeral = true on the {noun}, or use ephemeralasnull(…).");
    Diagnostic::error("Ephemeral value not allowed", detail).hint(hint)
}
