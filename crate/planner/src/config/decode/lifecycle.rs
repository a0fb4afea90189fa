//! Decodes the `lifecycle` block of a resource or a module call.

use planground_lang::{
    Attribute, Block, Diagnostic, Expression, Span, Step, TraversalStep, Type, Value,
};

use super::{AllowedNames, Decoder, actions_not_simulated, fields::Fields};
use crate::{
    Mode, ResourceName,
    config::{
        contents::{Lifecycle, ProposedSettings, Repetition, RollingBlock, Trigger},
        expr::Symbol,
    },
};

impl Decoder<'_> {
    /// Decodes a resource's `lifecycle` block. If it has `enabled`, that becomes the resource's
    /// `repetition`.
    pub(super) fn lifecycle(
        &mut self,
        block: Block,
        resource: &ResourceName,
        repetition: &mut Repetition,
        allowed: &AllowedNames,
    ) -> Lifecycle {
        let mut fields = Fields::new(block);
        self.enabled(&mut fields, repetition);
        let mut lifecycle = Lifecycle {
            preconditions: self.conditions(&mut fields, "precondition", allowed),
            postconditions: self.conditions(&mut fields, "postcondition", &allowed.with_self()),
            proposed: self.proposed_settings(&mut fields),
            ..Lifecycle::default()
        };
        if resource.mode != Mode::Managed {
            self.reject_remaining(fields, "The lifecycle block of a data source");
            return lifecycle;
        }

        lifecycle.create_before_destroy = self
            .flag(&mut fields, "create_before_destroy")
            .unwrap_or(false);
        if let Some(attribute) = fields.take_argument("prevent_destroy") {
            let value = self.constant(&attribute, &Type::Bool);
            let is_set = value.and_then(|value| value.as_bool()) == Some(true);
            lifecycle.prevent_destroy = is_set.then_some(attribute.span);
        }
        if let Some(attribute) = fields.take_argument("ignore_changes") {
            self.ignore_changes(&attribute, resource, &mut lifecycle);
        }
        if let Some(attribute) = fields.take_argument("replace_triggered_by") {
            for entry in self.reference_list(&attribute) {
                lifecycle.triggers.extend(self.trigger(entry, allowed));
            }
        }
        for trigger in fields.take_blocks("action_trigger") {
            self.problems.add(actions_not_simulated(trigger.header));
        }

        self.reject_remaining(fields, "A lifecycle block");
        lifecycle
    }

    /// Takes OpenTofu's `enabled`, which stands in place of `count` or `for_each`.
    pub(super) fn enabled(&mut self, lifecycle: &mut Fields, repetition: &mut Repetition) {
        let Some(attribute) = lifecycle.take_argument("enabled") else {
            return;
        };

        if let Some(other) = repetition.expr() {
            let detail = "A block cannot have enabled together with count or for_each. Put the \
                          condition in the count or the for_each.";
            let error =
                Diagnostic::error("Invalid combination of \"enabled\" and repetition", detail)
                    .at(other.span())
                    .related(attribute.span, "enabled is set here.");
            self.problems.add(error);
        } else {
            *repetition = Repetition::Enabled(self.expr(attribute.value, &AllowedNames::default()));
        }
    }

    /// Takes `parallelism` and `rolling`. They apply to all instances together, so they cannot use
    /// `count.index` or `each`.
    pub(super) fn proposed_settings(&mut self, lifecycle: &mut Fields) -> ProposedSettings {
        let allowed = AllowedNames::default();
        let parallelism = lifecycle
            .take_argument("parallelism")
            .map(|attribute| self.argument(attribute, &allowed));

        let rolling = self.single_block(lifecycle, "rolling").map(|block| {
            let header = block.header;
            let mut fields = Fields::new(block);
            let arguments = self.arguments(fields.take_all_arguments(), &allowed);
            self.reject_remaining(fields, "A rolling block");
            RollingBlock { header, arguments }
        });
        ProposedSettings {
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
        let keyword = attribute.value.as_reference();
        if keyword.is_some_and(|word| &*word.root == "all" && word.steps.is_empty()) {
            lifecycle.ignores_all_changes = true;
            return;
        }

        for entry in self.reference_list(attribute) {
            let Some(reference) = entry.as_reference() else {
                let detail = "ignore_changes must be the keyword all, or a list of this \
                              resource's own arguments, as in [tags, disk[0].size].";
                self.problems
                    .error(entry.span(), "Invalid expression", detail);
                continue;
            };
            if let Some(known) = self.resolver.type_of(resource) {
                let checked =
                    self.resolver
                        .check_attribute(known, resource, &reference.root, entry.span());
                self.problems.ok(checked);
            }

            let mut path = vec![Step::Attribute(reference.root.clone())];
            path.extend(reference.steps.iter().cloned());
            lifecycle.ignored_paths.push(path);
        }
    }

    /// Decodes one entry of `replace_triggered_by`.
    fn trigger(&mut self, syntax: Expression, allowed: &AllowedNames) -> Option<Trigger> {
        let span = syntax.span();
        let traversal = syntax.as_traversal();
        let expr = self.expr(syntax, allowed);

        // Apart from `count.index` and `each`, the entry must refer to one managed resource and
        // nothing else.
        let mut named = expr
            .symbols
            .iter()
            .copied()
            .filter(|symbol| !symbol.varies());
        let (resource, root, steps) = match (named.next(), named.next(), traversal) {
            (Some(Symbol::Invalid), ..) => return None,
            (Some(Symbol::Resource(resource)), None, Some((root, steps)))
                if !matches!(&*root, "data" | "ephemeral") =>
            {
                (resource, root, steps)
            }
            _ => {
                self.problems.add(invalid_trigger(span));
                return None;
            }
        };

        let name_steps = if &*root == "resource" { 2 } else { 1 };
        let mut path = Vec::new();
        for step in steps.into_iter().skip(name_steps) {
            let key = match step {
                TraversalStep::Attribute(name) => Expression::literal(Value::string(name), span),
                TraversalStep::Index(key) => key,
            };
            path.push(self.expr(key, allowed));
        }

        let has_instance_key = self.resolver.is_repeated(resource) && !path.is_empty();
        let key = has_instance_key.then(|| path.remove(0));
        Some(Trigger {
            expr,
            resource,
            key,
            path,
        })
    }
}

fn invalid_trigger(span: Span) -> Diagnostic {
    let detail = "replace_triggered_by can list only resources or their attributes, and an index \
                  there can use only count.index or each.key.";
    Diagnostic::error("Invalid replace_triggered_by expression", detail)
        .at(span)
        .hint("For any other value, store it in a terraform_data and name that.")
}
