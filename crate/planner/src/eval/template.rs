//! Evaluates the arguments and nested blocks that go to a provider.

use std::rc::Rc;

use planground_lang::{Diagnostic, Origins, Span, Type, Value};

use super::{Phase, Place, place::unknown};
use crate::{
    EdgeKind, Mode, Reason,
    builtin::{Builtin, shared_name},
    config::{
        expr::Expr,
        model::{Argument, Nested, ResourceBlock, Template},
    },
    limits::MAX_DYNAMIC_BLOCKS,
};

/// The instances that one instance takes values from, by the expression that takes them.
#[derive(Default)]
pub(crate) struct Uses(pub Vec<(Origins, Reason)>);

impl Uses {
    pub fn add(&mut self, origins: Origins, kind: EdgeKind, span: Span) {
        if !origins.is_none() {
            self.0.push((
                origins,
                Reason {
                    kind,
                    span: Some(span),
                },
            ));
        }
    }
}

/// How the values of a template are taken.
#[derive(Clone, Copy)]
struct Rules {
    builtin: bool,
    /// Whether the arguments end up in a plan or a state.
    stored: bool,
    /// This is the content of a `dynamic` block whose `for_each` is unknown. It may make no block,
    /// so its errors wait.
    is_tentative: bool,
}

impl Place<'_> {
    /// An object without origins. Nested blocks are tuples of objects.
    pub fn arguments(&self, block: &ResourceBlock, uses: &mut Uses) -> Result<Value, Diagnostic> {
        let rules = Rules {
            builtin: block.builtin.is_some(),
            stored: block.name.mode != Mode::Ephemeral,
            is_tentative: false,
        };
        self.body(&block.template, rules, uses)
    }

    pub(super) fn provider_arguments(&self, template: &Template) -> Result<Value, Diagnostic> {
        self.body(
            template,
            Rules {
                builtin: false,
                stored: false,
                is_tentative: false,
            },
            &mut Uses::default(),
        )
    }

    pub fn evaluate_used(&self, expr: &Expr, uses: &mut Uses) -> Result<Value, Diagnostic> {
        let (value, origins) = self.evaluate_apart(expr)?;
        uses.add(origins, EdgeKind::Reference, expr.span());
        Ok(value)
    }

    fn body(
        &self,
        template: &Template,
        rules: Rules,
        uses: &mut Uses,
    ) -> Result<Value, Diagnostic> {
        let mut entries = Vec::with_capacity(template.arguments.len() + template.blocks.len());
        let mut failure = None;
        for argument in &template.arguments {
            match self.argument(argument, rules, uses) {
                Ok(value) => entries.extend(value.map(|value| (argument.name.clone(), value))),
                Err(error) if rules.is_tentative && !error.is_exhaustion => {}
                Err(error) if failure.is_some() => self.walker.remarks.borrow_mut().add(error),
                Err(error) => failure = Some(error),
            }
        }
        failure.map_or(Ok(()), Err)?;
        // `None` stands for a number of blocks that is not known yet.
        let mut groups: Vec<(&Rc<str>, Option<Vec<Value>>)> = Vec::new();
        for nested in &template.blocks {
            let blocks = match self.nested(nested, rules, uses) {
                Err(error) if rules.is_tentative && !error.is_exhaustion => None,
                blocks => blocks?,
            };
            match groups.iter_mut().find(|(name, _)| **name == nested.name) {
                Some((_, group)) => match (group.as_mut(), blocks) {
                    (Some(earlier), Some(more)) => earlier.extend(more),
                    _ => *group = None,
                },
                None => groups.push((&nested.name, blocks)),
            }
        }
        for (name, blocks) in groups
            .into_iter()
            .filter(|(_, blocks)| blocks.as_ref().is_none_or(|all| !all.is_empty()))
        {
            entries.push((name.clone(), blocks.map_or_else(unknown, Value::tuple)));
        }
        Ok(Value::object(entries))
    }

    /// `None` if it is not stored.
    fn argument(
        &self,
        argument: &Argument,
        rules: Rules,
        uses: &mut Uses,
    ) -> Result<Option<Value>, Diagnostic> {
        let (name, span) = (&argument.name, argument.value.span());
        let value = self.evaluate_used(&argument.value, uses)?;
        value.check_limits().map_err(|error| error.at(span))?;
        // By convention this suffix marks a write-only argument.
        if rules.stored && name.ends_with("_wo") {
            return Ok(None);
        }
        if rules.stored && value.contains_ephemeral() {
            let detail =
                format!("\"{name}\" is stored in the state, so its value cannot be ephemeral.");
            return Err(Diagnostic::error("Invalid use of ephemeral value", detail).at(span));
        }
        if rules.stored && value.contains_infinity() {
            return Err(super::values::infinite().at(span));
        }
        if rules.builtin {
            let invalid =
                |why: String| Diagnostic::error("Incorrect attribute value type", why).at(span);
            return Builtin::accept(name, value).map(Some).map_err(invalid);
        }
        Ok(Some(value).filter(|value| !value.is_null()))
    }

    fn nested(
        &self,
        nested: &Nested,
        rules: Rules,
        uses: &mut Uses,
    ) -> Result<Option<Vec<Value>>, Diagnostic> {
        let Some(expr) = &nested.for_each else {
            return Ok(Some(vec![self.body(&nested.template, rules, uses)?]));
        };
        let collection = self.evaluate(expr)?;
        uses.add(collection.own_origins(), EdgeKind::Reference, expr.span());
        let rules = Rules {
            is_tentative: rules.is_tentative || !collection.is_known(),
            ..rules
        };
        let inside = |key: Value, value: Value, uses: &mut Uses| {
            if let Some((first, others)) =
                nested.errors.split_first().filter(|_| !rules.is_tentative)
            {
                self.walker
                    .remarks
                    .borrow_mut()
                    .extend(others.iter().cloned());
                return Err(first.clone());
            }
            let iterator =
                Value::object([(shared_name("key"), key), (shared_name("value"), value)]);
            let iterators = [self.iterators, &[iterator]].concat();
            Place {
                iterators: &iterators,
                ..*self
            }
            .body(&nested.template, rules, uses)
        };
        let invalid = |detail: String| {
            Diagnostic::error("Invalid dynamic for_each value", detail).at(expr.span())
        };
        let pairs: Vec<(Value, &Value)> = match (collection.entries(), collection.elements()) {
            _ if !collection.is_known() => return inside(unknown(), unknown(), uses).map(|_| None),
            (Some(entries), _) => entries
                .iter()
                .map(|(name, value)| (Value::string(name.clone()), value))
                .collect(),
            (_, Some(members)) if collection.is_set() => {
                members.iter().map(|value| (value.clone(), value)).collect()
            }
            (_, Some(elements)) => (0..).map(Value::int).zip(elements).collect(),
            _ if collection.is_made_up() => {
                let element = collection.index(&Value::int(0))?;
                return inside(element.clone(), element, uses).map(|block| Some(vec![block]));
            }
            _ if collection.is_null() => {
                return Err(invalid(
                    "for_each cannot be null. Use [] for no blocks.".into(),
                ));
            }
            _ => {
                return Err(invalid(format!(
                    "for_each takes a collection, not {}.",
                    Type::describe(&collection.ty())
                )));
            }
        };
        let total = self.walker.dynamic_blocks.get() + pairs.len();
        self.walker.dynamic_blocks.set(total);
        if self.walker.phase != Phase::Apply {
            if total > MAX_DYNAMIC_BLOCKS {
                let detail = format!(
                    "The dynamic blocks of one plan may generate {MAX_DYNAMIC_BLOCKS} blocks."
                );
                return Err(Diagnostic::exhaustion("Too many blocks", detail).at(expr.span()));
            }
            self.walker
                .budget
                .blocks(&nested.template, pairs.len())
                .map_err(|error| error.at(nested.header))?;
        }
        let block =
            |(key, value): (Value, &Value)| inside(key, value.clone().inherit(&collection), uses);
        pairs
            .into_iter()
            .map(block)
            .collect::<Result<_, _>>()
            .map(Some)
    }
}
