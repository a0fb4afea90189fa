//! Type constraints as variables declare them, with optional attributes and their defaults.

use std::rc::Rc;

use super::Type;
use crate::budget::{EXPRESSION_STEPS, Task, Work, meter, price};
use crate::{Diagnostic, Evaluator, Expression, MemoryFiles, Settings, Sources, Value};

/// A type, and what to fill in before converting to it.
#[derive(Clone, Debug)]
pub struct TypeConstraint {
    ty: Type,
    /// One for each part of the type, or none if nothing within it is optional.
    parts: Vec<Part>,
}

#[derive(Clone, Debug)]
struct Part {
    constraint: TypeConstraint,
    /// For an optional attribute. Null unless another is given.
    default: Option<Value>,
}

impl From<Type> for TypeConstraint {
    fn from(ty: Type) -> Self {
        TypeConstraint {
            ty,
            parts: Vec::new(),
        }
    }
}

fn invalid(expression: &Expression, detail: impl Into<String>) -> Diagnostic {
    Diagnostic::error("Invalid type specification", detail).at(expression.span())
}

impl TypeConstraint {
    pub fn any() -> TypeConstraint {
        Type::Dynamic.into()
    }

    /// Reads the `type` of a variable, where a bare `list` or `map` holds anything.
    pub fn parse(expression: &Expression) -> Result<TypeConstraint, Diagnostic> {
        let expression = expression.native().unwrap_or(expression);
        match expression.as_keyword() {
            Some("list") => Ok(Type::list(Type::Dynamic).into()),
            Some("map") => Ok(Type::map(Type::Dynamic).into()),
            _ => Self::parse_strictly(expression),
        }
    }

    pub(crate) fn parse_strictly(expression: &Expression) -> Result<TypeConstraint, Diagnostic> {
        if let Some(keyword) = expression.as_keyword() {
            return Self::parse_keyword(expression, keyword).map(Self::from);
        }
        let Some((name, arguments)) = expression.as_call() else {
            let error = invalid(
                expression,
                "A type is a keyword such as string, or a call such as list(string).",
            );
            return Err(match expression.as_string() {
                Some(text) => error.hint(format!("Write {text} without quotes.")),
                None => error,
            });
        };
        let required = |part: &Expression| {
            Ok(Part {
                constraint: Self::parse_strictly(part)?,
                default: None,
            })
        };
        let (ty, parts) = match (&*name, &arguments[..]) {
            ("list" | "set" | "map", [element]) => {
                let part = required(element)?;
                let collection = match &*name {
                    "list" => Type::list,
                    "set" => Type::set,
                    _ => Type::map,
                };
                (collection(part.constraint.ty.clone()), vec![part])
            }
            ("tuple", [elements]) => {
                let elements = elements.as_list();
                let elements = elements
                    .ok_or_else(|| invalid(expression, "Write tuple([string, number])."))?;
                let parts: Vec<Part> = elements
                    .iter()
                    .map(required)
                    .collect::<Result<_, Diagnostic>>()?;
                (
                    Type::Tuple(
                        parts
                            .iter()
                            .map(|part| part.constraint.ty.clone())
                            .collect(),
                    ),
                    parts,
                )
            }
            ("object", [attributes]) => Self::parse_attributes(attributes)?,
            ("list" | "set" | "map" | "tuple" | "object", _) => {
                return Err(invalid(
                    expression,
                    format!("The {name} type takes exactly one argument."),
                ));
            }
            ("optional", _) => {
                return Err(invalid(
                    expression,
                    "Only an attribute of an object type can be optional.",
                ));
            }
            _ => {
                let error = invalid(expression, format!("There is no type {name}(…)."));
                return Err(
                    error.suggest(&name, ["list", "set", "map", "tuple", "object", "optional"])
                );
            }
        };
        let fills = parts
            .iter()
            .any(|part| part.default.is_some() || !part.constraint.parts.is_empty());
        Ok(TypeConstraint {
            ty,
            parts: if fills { parts } else { Vec::new() },
        })
    }

    fn parse_keyword(expression: &Expression, keyword: &str) -> Result<Type, Diagnostic> {
        match keyword {
            "any" => Ok(Type::Dynamic),
            "string" => Ok(Type::String),
            "number" => Ok(Type::Number),
            "bool" => Ok(Type::Bool),
            "list" | "set" | "map" | "tuple" | "object" => Err(invalid(
                expression,
                format!("The {keyword} type must say what it holds, as list(string) does."),
            )),
            _ => Err(invalid(expression, format!("There is no type {keyword}."))
                .hint("The simple types are string, number, bool and any.")),
        }
    }

    fn parse_attributes(expression: &Expression) -> Result<(Type, Vec<Part>), Diagnostic> {
        let items = expression
            .as_object()
            .ok_or_else(|| invalid(expression, "Write object({ name = string })."))?;
        let mut attributes: Vec<(Rc<str>, Part)> = Vec::new();
        for (key, value) in &items {
            let name = key
                .as_keyword()
                .ok_or_else(|| invalid(key, "The name of an attribute is a bare word."))?;
            attributes.push((name.into(), Self::parse_attribute(value)?));
        }
        let attributes = crate::value::sort_entries(attributes);
        if attributes.len() < items.len() {
            return Err(invalid(
                expression,
                "Each attribute can be declared only once.",
            ));
        }
        let types = attributes
            .iter()
            .map(|(name, part)| (name.clone(), part.constraint.ty.clone()));
        Ok((
            Type::Object(types.collect()),
            attributes.into_iter().map(|(_, part)| part).collect(),
        ))
    }

    fn parse_attribute(expression: &Expression) -> Result<Part, Diagnostic> {
        let Some((_, arguments)) = expression
            .as_call()
            .filter(|(name, _)| &**name == "optional")
        else {
            return Ok(Part {
                constraint: Self::parse_strictly(expression)?,
                default: None,
            });
        };
        if !(1..=2).contains(&arguments.len()) {
            return Err(invalid(
                expression,
                "Write optional(type) or optional(type, default).",
            ));
        }
        let constraint = Self::parse_strictly(&arguments[0])?;
        let default = match arguments.get(1) {
            None => Value::null_of(constraint.ty.clone()),
            Some(default) => {
                constraint.convert_default(default, expression.span().range().len())?
            }
        };
        Ok(Part {
            constraint,
            default: Some(default),
        })
    }

    /// Evaluates the default of an optional attribute, and converts it to this constraint.
    ///
    /// Defaults within defaults multiply. Types are read while parsing, where there is no budget
    /// yet, so the work is limited by the length of the declaration instead.
    fn convert_default(
        &self,
        default: &Expression,
        declaration_bytes: usize,
    ) -> Result<Value, Diagnostic> {
        const FILLING: Task = Task {
            doing: "filling in the default of this optional attribute",
            advice: "Give the variable a default instead, or use fewer defaults within defaults.",
        };
        const STEPS_PER_BYTE: Work = Work::steps(64);

        let limit = Work::steps(EXPRESSION_STEPS).min(STEPS_PER_BYTE * declaration_bytes);
        let (converted, _) = meter::within(limit, || {
            let converted = evaluate_default(default).map(|value| self.convert(value));
            if meter::is_used_up() {
                Err(FILLING.refusal().at(default.span()))
            } else {
                converted
            }
        });

        converted?.map_err(|why| {
            let detail = format!("The default does not fit the attribute's type: {why}.");
            Diagnostic::error("Invalid default value for optional attribute", detail)
                .at(default.span())
        })
    }

    pub fn ty(&self) -> &Type {
        &self.ty
    }

    /// Fills in optional attributes and converts. An error says where in the value it is.
    pub fn convert(&self, value: Value) -> Result<Value, String> {
        self.fill(&value).convert(&self.ty)
    }

    fn fill(&self, value: &Value) -> Value {
        if self.parts.is_empty()
            || meter::try_spend(
                (price::OPERATION * self.parts.len()) + price::STEP * value.children().len(),
            )
            .is_err()
        {
            return value.clone();
        }
        let part = |at: usize| {
            self.parts
                .get(if self.ty.element().is_some() { 0 } else { at })
        };
        let fill = |at: usize, child: &Value| {
            part(at).map_or_else(|| child.clone(), |part| part.constraint.fill(child))
        };
        let filled = match (&self.ty, value.elements(), value.entries()) {
            (Type::Object(attributes), _, Some(_)) => Value::object(
                attributes
                    .iter()
                    .zip(&self.parts)
                    .filter_map(|((name, _), part)| {
                        let given = value
                            .member(name)
                            .filter(|given| !given.is_null() || !part.has_default());
                        Some((
                            name.clone(),
                            part.constraint
                                .fill(given.as_ref().or(part.default.as_ref())?),
                        ))
                    }),
            ),
            (Type::Map(_), _, Some(entries)) => Value::object(
                entries
                    .iter()
                    .map(|(name, child)| (name.clone(), fill(0, child))),
            ),
            (ty, Some(elements), _) if ty.is_sequence() => Value::tuple(
                elements
                    .iter()
                    .enumerate()
                    .map(|(at, child)| fill(at, child))
                    .collect(),
            ),
            _ if value.ty().is_primitive() => return value.clone(),
            // Its type may lack the optional attributes.
            _ if value.is_null() => Value::null(),
            _ if !value.is_known() => return value.retyped(self.ty.clone()),
            _ => return value.clone(),
        };
        filled.inherit(value)
    }
}

impl Part {
    fn has_default(&self) -> bool {
        self.default
            .as_ref()
            .is_some_and(|default| !default.is_null())
    }
}

fn evaluate_default(expression: &Expression) -> Result<Value, Diagnostic> {
    if let Some(value) = expression.as_literal() {
        return Ok(value.clone());
    }
    if let Some((name, span)) = expression.called_functions().first() {
        let detail = format!("The default of an optional attribute cannot call {name}.");
        return Err(Diagnostic::error("Function calls not allowed", detail).at(*span));
    }
    Evaluator::new(
        Rc::new(Sources::new(Rc::new(MemoryFiles::new()))),
        Settings::default(),
    )
    .constant(expression)
}
