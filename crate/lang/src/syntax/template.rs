//! Lowers templates: strings with interpolations or directives, heredocs, and template files.

use std::ops::Range;

use hcl::edit::template::{Directive, Element, StringTemplate, Template};

use super::lower::{Lowered, Lowering};
use super::template_text::{LiteralText, Literals, Texts};
use super::{Expression, Form, Loop, Node};
use crate::{Diagnostic, Span, Value};

impl Lowering<'_> {
    pub fn plain_heredoc(&mut self, whole: Range<usize>) -> Lowered {
        let mut literals = Literals::within(self.text.content, whole.clone());
        literals.add_text(whole.clone());
        let text: String = literals.finish().map(|literal| literal.text).collect();
        Ok(Node::leaf(
            Form::Literal(Value::string(text)),
            self.text.span(whole),
        ))
    }

    pub fn string_template(&mut self, template: &StringTemplate, whole: Range<usize>) -> Lowered {
        self.template(
            template,
            Literals::within(self.text.content, whole.clone()),
            self.text.span(whole),
        )
    }

    pub fn whole_template(&mut self, template: &Template) -> Result<Expression, Diagnostic> {
        let literals = Literals::of_file(self.text.content);
        self.separately(|lowering| lowering.template(template, literals, lowering.text.span))
    }

    fn template(&mut self, template: &Template, mut literals: Literals<'_>, span: Span) -> Lowered {
        // An interpolation with nothing around it keeps its type.
        if let (1, Some(Element::Interpolation(only))) = (template.len(), template.get(0)) {
            return Ok(Node::new(Form::Group, vec![self.node(&only.expr)?], span));
        }

        literals.add_template(template);
        self.parts(template, &mut literals.finish(), span)
    }

    fn parts(&mut self, template: &Template, texts: &mut Texts, span: Span) -> Lowered {
        let mut parts = Vec::with_capacity(template.len());
        for element in template.iter() {
            let span = self.span(element);
            parts.push(match element {
                Element::Literal(_) => {
                    let LiteralText { text, range } = texts.next().unwrap_or_default();
                    Node::leaf(Form::Literal(Value::string(text)), self.text.span(range))
                }
                Element::Interpolation(interpolation) => self.node(&interpolation.expr)?,
                Element::Directive(directive) => self.directive(directive, texts, span)?,
            });
        }

        Ok(match &parts[..] {
            [] => Node::leaf(Form::Literal(Value::string("")), span),
            [only] if only.literal().is_some_and(|text| text.as_str().is_some()) => Node {
                span,
                ..only.clone()
            },
            _ => Node::new(Form::Template, parts, span),
        })
    }

    fn directive(&mut self, directive: &Directive, texts: &mut Texts, span: Span) -> Lowered {
        match directive {
            Directive::If(choice) => {
                let condition = self.node(&choice.if_expr.cond_expr)?;
                let then = self.parts(&choice.if_expr.template, texts, span)?;
                let nothing = Template::new();
                let otherwise = choice
                    .else_expr
                    .as_ref()
                    .map_or(&nothing, |otherwise| &otherwise.template);
                Ok(Node::new(
                    Form::Conditional,
                    vec![condition, then, self.parts(otherwise, texts, span)?],
                    span,
                ))
            }
            Directive::For(repeat) => {
                let repeat = &repeat.for_expr;
                let collection = self.node(&repeat.collection_expr)?;
                let key = repeat.key_var.as_ref().map(|name| name.as_str());
                let each = self.binding(key, &repeat.value_var, |inner| {
                    inner.parts(&repeat.template, texts, span)
                })?;
                let repeat = Node::new(Form::For(Loop::default()), vec![collection, each], span);
                Ok(Node::new(Form::Join, vec![repeat], span))
            }
        }
    }
}
