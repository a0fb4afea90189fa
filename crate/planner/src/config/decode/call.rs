//! Decodes `module` blocks.

use std::rc::Rc;

use planground_lang::{Attribute, Block};

use super::{AllowedNames, Decoder, fields::Fields};
use crate::config::contents::{Call, PassedProvider, ProposedSettings};

impl Decoder<'_> {
    pub(super) fn call(&mut self, block: Block) -> Call {
        let name = block.labels[0].text.clone();
        let (header, span) = (block.header, block.span);
        let source_span = block
            .body
            .attribute("source")
            .map(|source| source.value.span());
        let mut fields = Fields::new(block);

        let source_expr = self.required_expr(&mut fields, "source", &AllowedNames::default());
        let source: Rc<str> = match (source_span, source_expr.syntax.as_string()) {
            (None, _) => Rc::default(),
            (Some(_), Some(literal)) => literal.into(),
            // A source that variables decide is found through the manifest, like any that is not
            // local.
            (Some(_), None) => "(computed)".into(),
        };
        if let Some(span) = source_span
            && source.is_empty()
        {
            let detail = "The source is empty. For a module in the scenario, write a path such as \
                          \"./network\".";
            self.problems
                .error(span, "Invalid module source address", detail);
        }
        let version = fields
            .take_argument("version")
            .map(|version| self.expr(version.value, &AllowedNames::default()));
        fields.take_argument("ignore_nested_deprecations");

        let (mut repetition, allowed) = self.repetition(&mut fields, &AllowedNames::default());
        let depends_on = self.depends_on(&mut fields, &allowed);
        let providers = fields
            .take_argument("providers")
            .map(|attribute| self.passed_providers(&attribute))
            .unwrap_or_default();

        let mut proposed = ProposedSettings::default();
        if let Some(block) = self.single_block(&mut fields, "lifecycle") {
            let mut lifecycle = Fields::new(block);
            self.enabled(&mut lifecycle, &mut repetition);
            proposed = self.proposed_settings(&mut lifecycle);
            self.reject_remaining(lifecycle, "The lifecycle block of a module call");
        }

        // Every other argument sets one of the module's variables.
        let arguments = self.arguments(fields.take_all_arguments(), &allowed).into();
        self.reject_remaining(fields, "A module call");

        Call {
            name,
            header,
            span,
            source,
            source_span: source_span.unwrap_or(header),
            source_expr,
            version,
            repetition,
            arguments,
            depends_on,
            providers,
            proposed,
        }
    }

    fn passed_providers(&mut self, attribute: &Attribute) -> Vec<PassedProvider> {
        let Some(entries) = attribute.value.as_object() else {
            let detail = "The providers argument must be written out as a map, as in providers = \
                          { aws = aws.west }.";
            self.problems
                .error(attribute.value.span(), "Invalid expression", detail);
            return Vec::new();
        };

        let mut passed = Vec::new();
        for (key, value) in entries {
            if let (Some(in_module), Some(in_caller)) =
                (self.provider_name(&key), self.provider_name(&value))
            {
                passed.push(PassedProvider {
                    in_module,
                    in_caller,
                    span: value.span(),
                });
            }
        }
        passed
    }
}
