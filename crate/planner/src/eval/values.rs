//! Variables, locals, outputs, provider blocks, checks and proposed settings.

use planground_lang::{Diagnostic, Evaluator, Span, Type, Value};

use super::{Checking, FrameId, Memos, Phase, Place, Uses, Walker};
use crate::{
    Owner, Proposal, ProviderAddress, Rolling, Setting,
    config::{
        NodeId,
        expr::Symbol,
        model::{Argument, Item, Proposed, Variable},
        providers::source_of,
    },
};

/// What a root module's variable was given, and where.
#[derive(Clone, Default)]
pub(crate) struct RootValue {
    pub value: Option<Value>,
    pub span: Option<Span>,
}

impl Walker<'_> {
    pub(super) fn variable(&mut self, node: NodeId, index: u32) -> Result<(), Diagnostic> {
        let site = self.configuration.site_of(node);
        let variable = &site.module.variables[index as usize];
        let Some((parent, call)) = site.parent else {
            let RootValue { value, span } =
                self.roots.get(index as usize).cloned().unwrap_or_default();

            let value = if self.phase == Phase::Validate {
                Some(unknown_of(variable))
            } else {
                value
            };
            let span = span.unwrap_or(variable.header);
            return self.assign(
                0,
                index,
                accept(&self.evaluator, variable, value, span)?,
                span,
            );
        };
        let arguments =
            &self.configuration.sites[parent as usize].module.calls[call as usize].arguments;
        let expr = site.inputs[index as usize].map(|position| &arguments[position as usize].value);
        let span = expr.map_or(variable.header, |expr| expr.span());
        for caller in self.layout.by_site[parent as usize].clone() {
            let frames = self.layout.frame(caller).children[call as usize].clone();
            let memos = (frames.len() > 1).then(Memos::default);
            let mut shared = None;
            for frame in frames {
                let value = match shared.take() {
                    Some(value) => value,
                    None => {
                        let own = self.layout.frame(frame);
                        let place = Place {
                            instance: Some(&own.instance),
                            memos: memos.as_ref(),
                            ..self.place(caller)
                        };
                        // A missing argument is reported already.
                        let missing =
                            || (self.phase == Phase::Validate).then(|| unknown_of(variable));
                        let given = expr.map(|expr| place.evaluate(expr)).transpose()?;
                        accept(&self.evaluator, variable, given.or_else(missing), span)?
                    }
                };
                shared = expr.is_none_or(|expr| !expr.varies).then(|| value.clone());
                self.assign(frame, index, value, span)?;
            }
        }
        Ok(())
    }

    fn assign(
        &mut self,
        frame: FrameId,
        index: u32,
        mut value: Value,
        given: Span,
    ) -> Result<(), Diagnostic> {
        let validations = &self.site(frame).module.variables[index as usize].validations;
        let mut symbols = validations.iter().flat_map(|rule| &rule.test.symbols);
        if symbols.any(|symbol| *symbol != Symbol::Variable(index)) {
            value = value.with_origins(self.gate(frame, Item::Variable(index)));
        }
        self.set(frame, Item::Variable(index), value);
        let result =
            self.place(frame)
                .check(validations, Checking::Variable(given), &mut Uses::default());
        // A constant is held to the variable's own rules, but its readers must suit any value.
        if self.phase == Phase::Validate {
            self.set(
                frame,
                Item::Variable(index),
                unknown_of(&self.site(frame).module.variables[index as usize]),
            );
        }
        result
    }

    pub(super) fn visit_in(&mut self, frame: FrameId, item: Item) -> Result<(), Diagnostic> {
        let site = self.site(frame);
        let value = match item {
            Item::Local(index) => self
                .place(frame)
                .evaluate(&site.module.locals[index as usize].value)?,
            Item::Output(index) => self.output(frame, index)?,
            Item::Provider(index) => {
                let block = &site.module.providers[index as usize];
                let (source, alias) = (
                    source_of(&site.module, &block.name.name),
                    block.name.alias.clone(),
                );
                let owner = || {
                    Owner::Provider(ProviderAddress {
                        module: site.path.clone(),
                        source,
                        alias,
                    })
                };
                self.propose(frame, &block.proposed, owner)?;
                self.place(frame).provider_arguments(&block.template)?
            }
            Item::Check(index) => {
                let assertions = &site.module.checks[index as usize].assertions;
                return self.place(frame).check(
                    assertions,
                    Checking::Assertion,
                    &mut Uses::default(),
                );
            }
            _ => return Ok(()),
        };
        self.set(frame, item, value);
        Ok(())
    }

    fn output(&mut self, frame: FrameId, index: u32) -> Result<Value, Diagnostic> {
        let site = self.site(frame);
        let output = &site.module.outputs[index as usize];
        let (place, span) = (self.place(frame), output.value.span());
        place.check(
            &output.preconditions,
            Checking::Output,
            &mut Uses::default(),
        )?;
        let mut value = place.evaluate(&output.value)?;
        value.check_limits().map_err(|error| error.at(span))?;
        if let Some(constraint) = &output.constraint {
            let invalid = |why| {
                Diagnostic::error(
                    "Invalid output value",
                    format!("It does not suit the type: {why}."),
                )
            };
            value = self
                .evaluator
                .convert(value, constraint, span)?
                .map_err(|why| invalid(why).at(span))?;
        }
        if site.parent.is_none() && value.contains_infinity() {
            return Err(infinite().at(span));
        }
        if output.ephemeral && site.parent.is_none() {
            let detail = "The root module's outputs are stored in the state.";
            return Err(Diagnostic::error("Ephemeral output not allowed", detail).at(output.header));
        }
        if !output.ephemeral && value.contains_ephemeral() {
            return Err(not_ephemeral("output").at(span));
        }
        if site.parent.is_none() {
            if !output.sensitive && value.contains_sensitive() && self.phase != Phase::Validate {
                let detail = format!("Output \"{}\" would show a sensitive value.", output.name);
                let error = Diagnostic::error("Output refers to sensitive values", detail)
                    .at(output.header);
                return Err(
                    error.hint("Add sensitive = true, or wrap the value in nonsensitive(…).")
                );
            }
            return Ok(value);
        }
        let mut sites = site.and_callers(&self.configuration.sites);
        let is_held_back = |site| {
            self.configuration.call_of(site).is_some_and(|call| {
                !call.depends_on.is_empty()
                    || call
                        .repetition
                        .expr()
                        .is_some_and(|expr| !expr.symbols.is_empty())
            })
        };
        if !output.depends_on.is_empty()
            || !output.preconditions.is_empty()
            || sites.any(is_held_back)
        {
            value = value.with_origins(self.gate(frame, Item::Output(index)));
        }
        Ok(marked(value, output.sensitive, output.ephemeral))
    }

    /// Notes the proposed settings of a block, if it has any.
    pub fn propose(
        &mut self,
        frame: FrameId,
        proposed: &Proposed,
        owner: impl FnOnce() -> Owner,
    ) -> Result<(), Diagnostic> {
        if self.phase != Phase::Plan && self.phase != Phase::Refresh
            || (proposed.parallelism.is_none() && proposed.rolling.is_none())
        {
            return Ok(());
        }
        let setting = |Argument {
                           name,
                           name_span,
                           value: expr,
                       }: &Argument| {
            let value = self.place(frame).evaluate(expr)?;
            if !value.is_wholly_known() {
                self.undecided.replace(Some(value));
                let detail = format!("\"{name}\" must be known while planning, but is not.");
                return Err(
                    Diagnostic::error(format!("Invalid {name} argument"), detail).at(expr.span()),
                );
            }
            Ok(Setting {
                name: name.to_string(),
                name_span: *name_span,
                value,
                span: expr.span(),
            })
        };
        let parallelism = proposed.parallelism.as_ref().map(setting).transpose()?;
        let rolling = match &proposed.rolling {
            Some((arguments, span)) => Some(Rolling {
                settings: arguments.iter().map(setting).collect::<Result<_, _>>()?,
                span: *span,
            }),
            None => None,
        };
        self.proposals.push(Proposal {
            owner: owner(),
            parallelism,
            rolling,
        });
        Ok(())
    }
}

fn unknown_of(variable: &Variable) -> Value {
    Value::unknown(
        variable
            .constraint
            .as_ref()
            .map_or(Type::Dynamic, |constraint| constraint.ty().clone()),
    )
}

fn marked(value: Value, sensitive: bool, ephemeral: bool) -> Value {
    let value = if sensitive { value.sensitive() } else { value };
    if ephemeral { value.ephemeral() } else { value }
}

pub(super) fn infinite() -> Diagnostic {
    Diagnostic::error("Infinite number", "A plan cannot hold infinity.")
        .hint("Look for a division by zero.")
}

fn not_ephemeral(what: &str) -> Diagnostic {
    Diagnostic::error(
        "Ephemeral value not allowed",
        format!("The value is ephemeral, but the {what} is not."),
    )
    .hint(format!(
        "Set ephemeral = true on the {what}, or use ephemeralasnull(…)."
    ))
}

/// The value that a variable takes when it is given `given`.
fn accept(
    evaluator: &Evaluator,
    variable: &Variable,
    given: Option<Value>,
    span: Span,
) -> Result<Value, Diagnostic> {
    let name = &variable.name;
    let value = match (
        given.filter(|value| variable.nullable || !value.is_null()),
        &variable.default,
    ) {
        (Some(value), _) if !variable.ephemeral && value.contains_ephemeral() => {
            return Err(not_ephemeral("variable").at(span));
        }
        (Some(value), _) => match &variable.constraint {
            Some(constraint) => evaluator.convert(value, constraint, span)?.map_err(|why| {
                let detail = format!("The value does not suit var.{name}: {why}.");
                let error = Diagnostic::error("Invalid value for input variable", detail).at(span);
                if span == variable.header {
                    error
                } else {
                    error.related(variable.header, "It is declared here.")
                }
            })?,
            None => value,
        },
        (None, Some((_, default))) => default.clone(),
        (None, None) => {
            let detail =
                format!("var.{name} is given null, but it is not nullable and has no default.");
            return Err(Diagnostic::error("Required variable not set", detail).at(span));
        }
    };
    Ok(marked(value, variable.sensitive, variable.ephemeral))
}
