//! Decodes resources and data sources, and the bodies that Terraform passes to providers.

use std::rc::Rc;

use planground_lang::{Attribute, Block, Body, Diagnostic};
use planground_provider::ResourceType;
use rustc_hash::FxHashSet;

use super::{AllowedNames, Decoder, fields::Fields, names::resource_name, schema_check::Expected};
use crate::{
    Mode,
    config::{
        contents::{CheckId, Lifecycle, NestedBlock, ProviderBody, ProviderName, ResourceBlock},
        expr::{Expr, Symbol},
    },
    limits::MAX_BLOCK_NAMES,
};

impl Decoder<'_> {
    /// `check` is the `check` block around a scoped data source.
    pub(super) fn resource(&mut self, block: Block, check: Option<CheckId>) -> ResourceBlock {
        let name = Rc::new(resource_name(&block));
        let known = self.resolver.type_of(&name);
        let known_type = known.map(|known| known.resource_type.clone());
        let (header, span) = (block.header, block.span);
        let mut fields = Fields::new(block);

        let (mut repetition, allowed) =
            self.repetition(&mut fields, &AllowedNames::in_check(check));
        if let (Some(expr), Some(_)) = (repetition.expr(), check) {
            let detail = "A data source in a check block cannot have count or for_each.";
            self.problems
                .error(expr.span(), "Invalid repetition", detail);
        }

        let chosen_provider = fields
            .take_argument("provider")
            .map(|attribute| attribute.value);
        let provider_span = chosen_provider
            .as_ref()
            .map_or(header, |syntax| syntax.span());
        let provider = chosen_provider
            .and_then(|syntax| self.provider_name(&syntax))
            .unwrap_or_else(|| ProviderName {
                name: name.implied_provider().into(),
                alias: None,
            });

        let depends_on = self.depends_on(&mut fields, &allowed);
        let mut lifecycle = self
            .single_block(&mut fields, "lifecycle")
            .map(|block| Box::new(self.lifecycle(block, &name, &mut repetition, &allowed)));

        // The proposed `parallelism` may also stand beside `count` or `for_each`. The built-in
        // types refuse it there, as Terraform does, and a real argument of that name comes first.
        let may_be_proposal = |known: &Rc<dyn ResourceType>| {
            !known.is_exact() && known.schema().field("parallelism").is_none()
        };
        if known_type.as_ref().is_none_or(may_be_proposal)
            && repetition.has_keys()
            && let Some(attribute) = fields.take_argument("parallelism")
        {
            self.set_parallelism(attribute, lifecycle.get_or_insert_default());
        }

        let provisioner_blocks = fields
            .body
            .blocks
            .iter()
            .filter(|block| &*block.kind == "provisioner")
            .cloned()
            .collect();
        let provisioner_exprs = match name.mode {
            Mode::Managed => self.provisioners(&mut fields, &allowed),
            Mode::Data | Mode::Ephemeral => Vec::new(),
        };

        let remaining = match &known_type {
            Some(known) if known.is_exact() => {
                self.built_in_arguments(&**known, fields, &name.kind)
            }
            _ => fields.body,
        };
        let body = self.provider_body(remaining, &allowed);
        if let Some(expected) = known.and_then(|known| known.expected(&name)) {
            let header = Some(header);
            self.resolver
                .warnings
                .check_body(Expected { header, ..expected }, &body);
        }

        ResourceBlock {
            name,
            header,
            span,
            known_type,
            provider,
            provider_span,
            repetition,
            body,
            depends_on,
            provisioner_exprs,
            provisioner_blocks,
            lifecycle,
            in_check: check.is_some(),
        }
    }

    fn set_parallelism(&mut self, attribute: Attribute, lifecycle: &mut Lifecycle) {
        if lifecycle.proposed.parallelism.is_some() {
            let detail = "The lifecycle block also sets parallelism. Remove one of the two.";
            self.problems
                .error(attribute.name_span, "Duplicate parallelism", detail);
        }
        lifecycle.proposed.parallelism = Some(self.argument(attribute, &AllowedNames::default()));
    }

    /// Keeps the arguments that a built-in type's schema has, and reports everything else.
    fn built_in_arguments(
        &mut self,
        known: &dyn ResourceType,
        mut fields: Fields,
        type_name: &str,
    ) -> Body {
        let attributes = fields.take_arguments_of(known.schema());

        let is_set = |name: &str| attributes.iter().any(|attribute| *attribute.name == *name);
        if let Err(detail) = known.check_presence(&is_set) {
            self.problems
                .error(fields.header, "Missing required argument", detail);
        }

        self.reject_remaining(fields, type_name);
        Body {
            attributes,
            blocks: Vec::new(),
        }
    }

    pub(super) fn provider_body(&mut self, body: Body, allowed: &AllowedNames) -> ProviderBody {
        let body = ProviderBody {
            arguments: self.arguments(body.attributes, allowed),
            blocks: body
                .blocks
                .into_iter()
                .filter_map(|block| self.nested_block(block, allowed))
                .collect(),
        };

        match self.problems.ok(check_name_count(&body)) {
            Some(()) => body,
            None => ProviderBody::default(),
        }
    }

    fn nested_block(&mut self, block: Block, allowed: &AllowedNames) -> Option<NestedBlock> {
        if &*block.kind == "dynamic" {
            return self.dynamic_block(block, allowed);
        }

        Some(NestedBlock {
            name: block.kind,
            header: block.header,
            for_each: None,
            body: self.provider_body(block.body, allowed),
            deferred_errors: Vec::new(),
        })
    }

    fn dynamic_block(&mut self, block: Block, outer: &AllowedNames) -> Option<NestedBlock> {
        let header = block.header;
        let [label] = &block.labels[..] else {
            let detail = "A dynamic block needs one label, which names the blocks that it \
                          generates: dynamic \"ingress\" { … }.";
            self.problems
                .error(header, "Wrong number of labels", detail);
            return None;
        };
        let name = label.text.clone();
        if matches!(&*name, "lifecycle" | "provisioner" | "connection")
            && outer.iterators.is_empty()
        {
            let detail = format!("A {name} block cannot be dynamic.");
            self.problems
                .error(header, "Unsupported block type", detail);
        }

        let mut fields = Fields::new(block);
        let for_each = self.required_expr(&mut fields, "for_each", outer);
        let iterator = match fields.take_argument("iterator") {
            Some(attribute) => self.iterator_name(&attribute),
            None => Some(name.clone()),
        };
        fields.take_argument("labels");
        let content = self.single_block(&mut fields, "content");
        if content.is_none() {
            let detail = "A dynamic block needs a content block.";
            self.problems
                .error(header, "Missing dynamic content block", detail);
        }
        self.reject_remaining(fields, "A dynamic block");

        let mut allowed = outer.clone();
        allowed.iterators.push(iterator?);
        let content = content?.body;

        let earlier_problems = self.problems.set_aside();
        let body = self.provider_body(content, &allowed);
        let deferred_errors = self.problems.restore(earlier_problems);

        Some(NestedBlock {
            name,
            header,
            for_each: Some(for_each),
            body,
            deferred_errors,
        })
    }

    fn iterator_name(&mut self, attribute: &Attribute) -> Option<Rc<str>> {
        match attribute.value.as_reference() {
            Some(reference) if reference.steps.is_empty() => Some(reference.root.clone()),
            _ => {
                let detail = "The iterator must be a single name without quotes, as in iterator = \
                              rule.";
                self.problems.error(
                    attribute.value.span(),
                    "Invalid dynamic iterator name",
                    detail,
                );
                None
            }
        }
    }

    /// Takes the `connection` and `provisioner` blocks, and gives the expressions of those that run
    /// on creation.
    fn provisioners(&mut self, fields: &mut Fields, outer: &AllowedNames) -> Vec<Expr> {
        let connections = fields.take_blocks("connection");
        let provisioners = fields.take_blocks("provisioner");

        let mut on_creation = Vec::new();
        for block in connections.into_iter().chain(provisioners) {
            let mut fields = Fields::new(block);
            let when = fields
                .take_argument("when")
                .map(|attribute| self.unquoted(attribute.value));
            let runs_on_destroy = when
                .as_ref()
                .and_then(|when| when.as_reference())
                .is_some_and(|word| &*word.root == "destroy");
            fields.take_argument("on_failure");

            let mut exprs = Vec::new();
            self.collect_exprs(fields.body, &outer.with_self(), &mut exprs);
            if runs_on_destroy {
                self.check_destroy_provisioner(&exprs);
            } else {
                on_creation.append(&mut exprs);
            }
        }
        on_creation
    }

    fn check_destroy_provisioner(&mut self, exprs: &[Expr]) {
        use Symbol::{Call, EachValue, Local, Resource, Variable};

        for (symbol, reference) in exprs.iter().flat_map(Expr::references) {
            if matches!(
                symbol,
                Variable(_) | Local(_) | Resource(_) | Call(_) | EachValue
            ) {
                let detail = "A destroy-time provisioner can refer only to self, count.index and \
                              each.key.";
                let error = Diagnostic::error("Invalid reference from destroy provisioner", detail)
                    .at(reference.span)
                    .hint(
                        "Store the value in one of the resource's arguments, and read it through \
                         self.",
                    );
                self.problems.add(error);
            }
        }
    }

    fn collect_exprs(&mut self, body: Body, allowed: &AllowedNames, exprs: &mut Vec<Expr>) {
        for attribute in body.attributes {
            exprs.push(self.expr(attribute.value, allowed));
        }
        for nested in body.blocks {
            self.collect_exprs(nested.body, allowed, exprs);
        }
    }
}

/// Limits the different names in a body, because planning searches through them for each name in
/// each instance.
fn check_name_count(body: &ProviderBody) -> Result<(), Diagnostic> {
    if body.arguments.len() + body.blocks.len() <= MAX_BLOCK_NAMES {
        return Ok(());
    }

    let arguments = body
        .arguments
        .iter()
        .map(|argument| (&argument.name, argument.name_span));
    let blocks = body
        .blocks
        .iter()
        .map(|nested| (&nested.name, nested.header));
    let mut seen = FxHashSet::default();
    for (name, span) in arguments.chain(blocks) {
        if seen.insert(name) && seen.len() > MAX_BLOCK_NAMES {
            let detail = format!(
                "A block can have at most {MAX_BLOCK_NAMES} different arguments and kinds of \
                 nested block."
            );
            let error = Diagnostic::error("Too many names in a block", detail);
            return Err(error.at(span).hint("Gather the arguments in a map."));
        }
    }
    Ok(())
}
