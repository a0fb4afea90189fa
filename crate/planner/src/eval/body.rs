//! Evaluates the arguments and nested blocks that go to a provider.

use std::rc::Rc;

use planground_lang::{Diagnostic, Origins, Span, Value};
use planground_provider::{Block, Field, Nesting, ResourceType};

use super::{Context, infinite_number, unknown, work};
use crate::{
    EdgeKind, Mode, Reason,
    config::{
        contents::{Argument, NestedBlock, ProviderBody, ResourceBlock},
        expr::Expr,
    },
};

/// The instances that one instance takes values from.
#[derive(Default)]
pub(crate) struct Uses(Vec<Use>);

/// Where the value of one expression came from.
pub(crate) struct Use {
    pub origins: Origins,
    pub reason: Reason,
}

impl Uses {
    pub fn add(&mut self, origins: Origins, kind: EdgeKind, span: Span) {
        if !origins.is_none() {
            self.0.push(Use {
                origins,
                reason: Reason::at(kind, span),
            });
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Use> {
        self.0.iter()
    }
}

/// How the values of a body are treated.
#[derive(Clone, Copy)]
struct BodyRules<'a> {
    known_type: Option<&'a dyn ResourceType>,
    /// The schema of this body, which may be that of a nested block.
    schema: Option<&'a Block>,
    /// Whether the arguments end up in a plan or a state.
    is_stored: bool,
    /// Whether this is the content of a `dynamic` block whose `for_each` is unknown. That may
    /// generate no block at all, so errors in it are not reported yet.
    is_tentative: bool,
}

impl<'a> BodyRules<'a> {
    fn field(self, name: &str) -> Option<&'a Field> {
        self.schema?.field(name)
    }

    fn suppresses(self, error: &Diagnostic) -> bool {
        self.is_tentative && !error.is_exhaustion
    }
}

/// The blocks of one type, or `None` if it is not known yet how many there are.
type Blocks = Option<Vec<Value>>;

impl Context<'_> {
    /// A resource's arguments as an object, in which nested blocks are tuples of objects. The
    /// origins of the values go to `uses`.
    pub fn resource_arguments(
        &self,
        block: &ResourceBlock,
        uses: &mut Uses,
    ) -> Result<Value, Diagnostic> {
        let rules = BodyRules {
            known_type: block.known_type.as_deref(),
            schema: block.known_type.as_ref().map(|known| &**known.schema()),
            is_stored: block.name.mode != Mode::Ephemeral,
            is_tentative: false,
        };
        self.body(&block.body, rules, uses)
    }

    pub(super) fn provider_arguments(&self, body: &ProviderBody) -> Result<Value, Diagnostic> {
        let rules = BodyRules {
            known_type: None,
            schema: None,
            is_stored: false,
            is_tentative: false,
        };
        self.body(body, rules, &mut Uses::default())
    }

    /// Evaluates an expression, and moves the origins of its value to `uses`.
    pub fn evaluate_and_record(&self, expr: &Expr, uses: &mut Uses) -> Result<Value, Diagnostic> {
        let (value, origins) = self.evaluate_with_origins(expr)?;
        uses.add(origins, EdgeKind::Reference, expr.span());
        Ok(value)
    }

    fn body(
        &self,
        body: &ProviderBody,
        rules: BodyRules<'_>,
        uses: &mut Uses,
    ) -> Result<Value, Diagnostic> {
        let mut entries = Vec::with_capacity(body.arguments.len() + body.blocks.len());

        // Every argument is evaluated even after an error, so that all errors are reported at once.
        let mut result = Ok(());
        for argument in &body.arguments {
            match self.argument(argument, rules, uses) {
                Ok(value) => entries.extend(value.map(|value| (argument.name.clone(), value))),
                Err(error) if rules.suppresses(&error) => {}
                Err(error) if result.is_ok() => result = Err(error),
                Err(error) => self.walker.other_problems.borrow_mut().add(error),
            }
        }
        result?;

        for (name, blocks) in self.blocks_by_type(body, rules, uses)? {
            match blocks {
                None => entries.push((name.clone(), unknown())),
                Some(blocks) if blocks.is_empty() => {}
                Some(mut blocks) => {
                    let nested = rules.field(name).and_then(Field::nested);
                    let is_single = nested.is_some_and(|nested| nested.nesting == Nesting::Single);
                    let only = blocks.pop_if(|_| is_single);
                    entries.push((name.clone(), only.unwrap_or_else(|| Value::tuple(blocks))));
                }
            }
        }
        Ok(Value::object(entries))
    }

    /// Gives `None` for an argument that is left out of the object.
    fn argument(
        &self,
        argument: &Argument,
        rules: BodyRules<'_>,
        uses: &mut Uses,
    ) -> Result<Option<Value>, Diagnostic> {
        let name = &argument.name;
        let span = argument.value.span();
        let value = self.evaluate_and_record(&argument.value, uses)?;
        value.check_limits().map_err(|error| error.at(span))?;

        let field = rules.field(name);
        if rules.is_stored {
            if field.map_or_else(|| argument.is_write_only(), |field| field.is_write_only) {
                return Ok(None);
            }
            if value.contains_ephemeral() {
                let detail =
                    format!("\"{name}\" is stored in the state, so its value cannot be ephemeral.");
                return Err(Diagnostic::error("Invalid use of ephemeral value", detail).at(span));
            }
            if value.contains_infinity() {
                return Err(infinite_number().at(span));
            }
        }

        let is_exact = rules.known_type.is_some_and(|known| known.is_exact());
        let Some((known, field)) = rules
            .known_type
            .zip(field)
            .filter(|_| is_exact || !value.is_null())
        else {
            return Ok(Some(value).filter(|value| !value.is_null()));
        };

        if !is_exact && field.is_costly(&value) {
            work::charge_conversion(self.walker.budget(), &value)
                .map_err(|error| error.at(span))?;
        }

        let converted = if is_exact {
            value.convert(field.ty())
        } else {
            field.convert(&value)
        };
        let converted = converted
            .map_err(|why| format!("The value does not suit \"{name}\": {why}."))
            .and_then(|value| known.check_value(name, &value).map(|()| value));
        let summary = "Incorrect attribute value type";
        match converted {
            Ok(value) => Ok(Some(value)),
            Err(why) if is_exact => Err(Diagnostic::error(summary, why).at(span)),
            Err(why) => {
                // A block that is written as an argument has its own warning.
                if field.takes_value() {
                    let warning = Diagnostic::warning(summary, why).at(span);
                    self.walker.other_problems.borrow_mut().add(warning);
                }
                Ok(Some(field.mark(value)))
            }
        }
    }

    fn blocks_by_type<'b>(
        &self,
        body: &'b ProviderBody,
        rules: BodyRules<'_>,
        uses: &mut Uses,
    ) -> Result<Vec<(&'b Rc<str>, Blocks)>, Diagnostic> {
        let mut groups: Vec<(&Rc<str>, Blocks)> = Vec::new();
        for nested in &body.blocks {
            let inner = rules.field(&nested.name).and_then(Field::nested);
            let rules = BodyRules {
                schema: inner.map(|inner| &*inner.block),
                ..rules
            };
            let evaluated = match &nested.for_each {
                Some(for_each) => self.dynamic_blocks(nested, for_each, rules, uses),
                None => self
                    .body(&nested.body, rules, uses)
                    .map(|block| Some(vec![block])),
            };
            let blocks = match evaluated {
                Err(error) if rules.suppresses(&error) => None,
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
        Ok(groups)
    }

    fn dynamic_blocks(
        &self,
        nested: &NestedBlock,
        for_each: &Expr,
        rules: BodyRules<'_>,
        uses: &mut Uses,
    ) -> Result<Blocks, Diagnostic> {
        let collection = self.evaluate(for_each)?;
        uses.add(
            collection.own_origins(),
            EdgeKind::Reference,
            for_each.span(),
        );

        // The content is evaluated once all the same, to find out which instances it uses.
        if !collection.is_known() {
            let rules = BodyRules {
                is_tentative: true,
                ..rules
            };
            self.generate_block(nested, unknown(), unknown(), rules, uses)?;
            return Ok(None);
        }

        let Some(elements) = keyed_elements(&collection) else {
            if !collection.is_made_up() {
                return Err(not_a_collection(&collection).at(for_each.span()));
            }
            let element = collection.index(&Value::int(0))?;
            let block = self.generate_block(nested, element.clone(), element, rules, uses)?;
            return Ok(Some(vec![block]));
        };

        work::charge_dynamic_blocks(self.walker.budget(), &nested.body, elements.len())
            .map_err(|error| error.at(for_each.span()))?;
        let mut blocks = Vec::with_capacity(elements.len());
        for (key, value) in elements {
            let value = value.clone().inherit(&collection);
            blocks.push(self.generate_block(nested, key, value, rules, uses)?);
        }
        Ok(Some(blocks))
    }

    /// Evaluates the content of a `dynamic` block for one key and value of its iterator.
    fn generate_block(
        &self,
        nested: &NestedBlock,
        key: Value,
        value: Value,
        rules: BodyRules<'_>,
        uses: &mut Uses,
    ) -> Result<Value, Diagnostic> {
        if let [first, others @ ..] = &nested.deferred_errors[..]
            && !rules.is_tentative
        {
            self.walker
                .other_problems
                .borrow_mut()
                .extend(others.iter().cloned());
            return Err(first.clone());
        }

        let iterator = Value::object([("key".into(), key), ("value".into(), value)]);
        let iterators = [self.iterators, &[iterator]].concat();
        let inside = Context {
            iterators: &iterators,
            ..*self
        };
        inside.body(&nested.body, rules, uses)
    }
}

/// The keys and values that a `dynamic` block iterates over. A member of a set is its own key.
fn keyed_elements(collection: &Value) -> Option<Vec<(Value, &Value)>> {
    if let Some(entries) = collection.entries() {
        return Some(
            entries
                .iter()
                .map(|(name, value)| (Value::string(name.clone()), value))
                .collect(),
        );
    }

    let elements = collection.elements()?;
    Some(if collection.is_set() {
        elements
            .iter()
            .map(|value| (value.clone(), value))
            .collect()
    } else {
        (0..).map(Value::int).zip(elements).collect()
    })
}

fn not_a_collection(value: &Value) -> Diagnostic {
    let detail = if value.is_null() {
        "for_each cannot be null. Use [] for no blocks.".to_owned()
    } else {
        format!(
            "for_each takes a collection, not {}.",
            value.ty().describe()
        )
    };
    Diagnostic::error("Invalid dynamic for_each value", detail)
}
