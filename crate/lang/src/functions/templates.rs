//! `templatefile` and `templatestring`.

use super::files::{located, unreadable};
use super::signature::*;
use super::{Call, CallResult, Failure};
use crate::budget::price;
use crate::syntax::{Form, Node, Text};
use crate::{Diagnostic, Expression, Reference, Resolved, Scope, Type, Value, is_identifier};

pub(super) const FUNCTIONS: &[Function] = &[
    function(
        "templatefile",
        &[STRING, ANY.partly_known()],
        ANY,
        template_file,
    )
    .picking()
    .nullable(),
    function(
        "templatestring",
        &[ANY, ANY.partly_known()],
        STRING,
        template_string,
    )
    .picking(),
];

/// The scope of a template, which is the object of variables that the call gave it.
struct Variables(Value);

impl Scope for Variables {
    fn lookup(&self, _: usize, reference: &Reference) -> Result<Resolved, Diagnostic> {
        self.0.attribute(&reference.root).map(Resolved::root)
    }
}

/// Renders a template with the variables in the second argument.
fn render(call: &mut Call, template: &Expression) -> CallResult {
    call.spend_on_elements(1)?;
    call.spend(price::STEP * template.references().len())?;
    let variables = call.entries(1)?;
    if let Some((name, _)) = variables.iter().find(|(name, _)| !is_identifier(name)) {
        return Err(Failure::argument(
            1,
            format!("{} cannot be the name of a variable", crate::quote(name)),
        ));
    }
    if let Some(missing) = template
        .references()
        .iter()
        .find(|used| call[1].try_attribute(&used.root).is_err())
    {
        let detail = format!(
            "The template uses {}, which is not among the variables given to it.",
            missing.root
        );
        let error = Diagnostic::error("Invalid function argument", detail)
            .related(missing.span, "used here");
        return Err(error
            .suggest(&missing.root, variables.iter().map(|(name, _)| &**name))
            .into());
    }

    let rendered = call
        .evaluation
        .render(template, &Variables(call[1].clone()), call.node.span);
    Ok(rendered
        .map_err(|error| reported_at_call(call, error))?
        .inherit(&call[0]))
}

/// Reports an error from a template at the call, as Terraform does. Its location in the template is
/// attached.
fn reported_at_call(call: &Call, error: Diagnostic) -> Diagnostic {
    const SUMMARY: &str = "Error in function call";

    // A template within this one has already wrapped the error.
    if error.summary == SUMMARY && !error.related.is_empty() {
        return error.at(None);
    }

    let outer =
        Diagnostic::error(SUMMARY, format!("The template failed. {error}")).with_hints_of(&error);
    match error.span {
        Some(span) if span != call.node.span => outer.related(span, "in the template"),
        _ => outer,
    }
}

fn template_file(call: &mut Call) -> CallResult {
    let (path, evaluator) = (located(call)?, call.evaluation.evaluator);
    evaluator.sources().note_read_by(call.node.span, &path);
    let cached = evaluator.caches.templates.borrow().get(&path).cloned();
    let template = match cached {
        Some(template) => template,
        None => {
            let file = evaluator.sources().load(&path).map_err(unreadable)?;
            let content = evaluator.sources().text(file);
            let interpolations = content.matches('{').count();
            call.spend(price::TEXT_BYTE * content.len() + price::RECORD * interpolations)?;
            let template = Text::in_file(file, 0, &content)
                .parse_template()
                .map_err(|error| reported_at_call(call, error))?;
            evaluator
                .caches
                .templates
                .borrow_mut()
                .insert(path, template.clone());
            template
        }
    };
    render(call, &template)
}

/// Terraform requires the template to come from a reference, because a quoted one would be rendered
/// before the call.
fn is_reference(node: &Node) -> bool {
    match node.form {
        Form::Attribute(_) | Form::Index => is_reference(&node.children[0]),
        _ => matches!(node.form, Form::Reference(_) | Form::Local(_)),
    }
}

fn template_string(call: &mut Call) -> CallResult {
    if !is_reference(&call.node.children[0]) {
        return Err(Failure::argument(
            0,
            "it must refer to a string from elsewhere, such as a local value",
        ));
    }
    if call[0].as_str().is_none() {
        return Err(call.mismatch(0, "a string"));
    }

    call.spend(price::SETUP + price::STEP * call.text(0).len())?;
    let template = Text::computed(call.text(0), call.node.span)
        .parse_template()
        .map_err(|error| reported_at_call(call, error))?;
    let rendered = render(call, &template)?.convert(&Type::String)?;
    if rendered.is_null() {
        Err("the template gives null".into())
    } else {
        Ok(rendered)
    }
}
