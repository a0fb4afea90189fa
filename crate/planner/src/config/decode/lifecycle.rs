//! The `lifecycle` block of a resource or a module call.

use planground_lang::{Attribute, Block, Diagnostic, Expression, Step, TraversalStep, Type, Value};

use super::{Context, Decoder, actions_not_simulated, fields::Fields};
use crate::{
    Mode, ResourceName,
    builtin::Builtin,
    config::{
        expr::Symbol,
        model::{Lifecycle, Proposed, Repetition, Trigger},
    },
};

impl Decoder<'_> {
    pub(super) fn lifecycle(
        &mut self,
        block: Block,
        resource: &ResourceName,
        repetition: &mut Repetition,
        context: &Context,
    ) -> Lifecycle {
        let mut fields = Fields::new(block);
        self.enabled(&mut fields, repetition);
        let mut lifecycle = Lifecycle {
            preconditions: self.conditions(&mut fields, "precondition", context),
            postconditions: self.conditions(
                &mut fields,
                "postcondition",
                &Context {
                    itself: true,
                    ..context.clone()
                },
            ),
            proposed: self.proposed(&mut fields),
            ..Lifecycle::default()
        };
        if resource.mode != Mode::Managed {
            self.finish(fields, "The lifecycle block of a data source", &[]);
            return lifecycle;
        }
        lifecycle.create_before_destroy = self
            .flag(&mut fields, "create_before_destroy")
            .unwrap_or(false);
        lifecycle.prevent_destroy = fields.argument("prevent_destroy").and_then(|attribute| {
            self.constant(&attribute, &Type::Bool)?
                .as_bool()?
                .then_some(attribute.span)
        });
        if let Some(attribute) = fields.argument("ignore_changes") {
            self.ignore_changes(&attribute, resource, &mut lifecycle);
        }
        if let Some(attribute) = fields.argument("replace_triggered_by") {
            let entries = self.list(&attribute);
            lifecycle.triggers = entries
                .into_iter()
                .filter_map(|syntax| self.trigger(syntax, context))
                .collect();
        }
        for trigger in fields.blocks("action_trigger") {
            self.problems.add(actions_not_simulated(trigger.header));
        }
        self.finish(fields, "A lifecycle block", &[]);
        lifecycle
    }

    pub(super) fn enabled(&mut self, lifecycle: &mut Fields, repetition: &mut Repetition) {
        let Some(attribute) = lifecycle.argument("enabled") else {
            return;
        };
        match repetition.expr() {
            Some(other) => {
                let detail = "A block has either enabled, or count or for_each. Put the condition in the latter.";
                let error =
                    Diagnostic::error("Invalid combination of \"enabled\" and repetition", detail);
                self.problems.add(
                    error
                        .at(other.span())
                        .related(attribute.span, "enabled is set here."),
                );
            }
            None => {
                *repetition = Repetition::Enabled(self.expr(attribute.value, &Context::default()))
            }
        }
    }

    /// The settings hold for all instances together, so they cannot use `count.index` or `each`.
    pub(super) fn proposed(&mut self, lifecycle: &mut Fields) -> Proposed {
        let context = Context::default();
        let parallelism = lifecycle
            .argument("parallelism")
            .map(|attribute| self.argument(attribute, &context));
        let rolling = self.single_block(lifecycle, "rolling").map(|block| {
            let mut fields = Fields::new(block);
            let attributes = std::mem::take(&mut fields.body.attributes);
            let settings = attributes
                .into_iter()
                .map(|attribute| self.argument(attribute, &context))
                .collect();
            let header = fields.header;
            self.finish(fields, "A rolling block", &[]);
            (settings, header)
        });
        Proposed {
            parallelism,
            rolling,
        }
    }

    fn ignore_changes(
        &mut self,
        attribute: &Attribute,
        resource: &ResourceName,
        lifecycle: &mut Lifecycle,
    ) {
        if attribute
            .value
            .as_reference()
            .is_some_and(|word| &*word.root == "all" && word.steps.is_empty())
        {
            lifecycle.ignore_all = true;
            return;
        }
        for syntax in self.list(attribute) {
            let syntax = self.unquoted(syntax);
            let Some(reference) = syntax.as_reference() else {
                let detail = "ignore_changes lists this resource's own arguments, as in [tags, disk[0].size], or is all.";
                self.problems
                    .error(syntax.span(), "Invalid expression", detail);
                continue;
            };
            if Builtin::of(resource)
                .is_some_and(|builtin| builtin.attributes().all(|name| *name != *reference.root))
            {
                let detail = format!("{} has no attribute \"{}\".", resource.kind, reference.root);
                self.problems
                    .error(syntax.span(), "Unsupported attribute", detail);
            }
            let root = Step::Attribute(reference.root.clone());
            lifecycle.ignore.push(
                [root]
                    .into_iter()
                    .chain(reference.steps.iter().cloned())
                    .collect(),
            );
        }
    }

    fn trigger(&mut self, syntax: Expression, context: &Context) -> Option<Trigger> {
        let syntax = self.unquoted(syntax);
        let (span, traversal) = (syntax.span(), syntax.as_traversal());
        let expr = self.expr(syntax, context);
        let only_keys = |others: &[Symbol]| others.iter().all(|symbol| symbol.varies());
        let position = expr.symbols.iter().position(|symbol| !symbol.varies());
        let (resource, steps) = match (
            position.map(|at| (expr.symbols[at], &expr.symbols[at + 1..])),
            traversal,
        ) {
            (Some((Symbol::Invalid, _)), _) => return None,
            (Some((Symbol::Resource(resource), others)), Some((root, steps)))
                if only_keys(others) && !matches!(&*root, "data" | "ephemeral") =>
            {
                (
                    resource,
                    steps
                        .into_iter()
                        .skip(1 + usize::from(&*root == "resource")),
                )
            }
            _ => {
                let detail = "replace_triggered_by lists resources or their attributes, indexed by count.index or each.key.";
                let error =
                    Diagnostic::error("Invalid replace_triggered_by expression", detail).at(span);
                self.problems.add(
                    error.hint("For any other value, store it in a terraform_data and name that."),
                );
                return None;
            }
        };
        let as_key = |step: TraversalStep| match step {
            TraversalStep::Attribute(name) => Expression::literal(Value::string(name), span),
            TraversalStep::Index(key) => key,
        };
        let mut path: Vec<_> = steps.map(|step| self.expr(as_key(step), context)).collect();
        let key = (self.resolver.is_repeated(resource) && !path.is_empty()).then(|| path.remove(0));
        Some(Trigger {
            expr,
            resource,
            key,
            path,
        })
    }
}
