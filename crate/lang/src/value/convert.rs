//! Converting a value to a type.

use super::collection::shared_type;
use super::{Bounds, Data, Flags, Kind, Value};
use crate::budget::{meter, price};
use crate::number::Number;
use crate::types::{convertible, unify};
use crate::{Type, quote};

impl Value {
    /// An error says what is required, and where in the value.
    pub fn convert(&self, ty: &Type) -> Result<Value, String> {
        match (&self.data, ty) {
            (_, Type::Dynamic)
            | (Data::String(_), Type::String)
            | (Data::Number(_), Type::Number)
            | (Data::Bool(_), Type::Bool) => Ok(self.clone()),
            (Data::MadeUp(_), _) => Ok(self.made_up_of(ty)),
            _ => match self.converted(ty) {
                Err(_)
                    if self.is_made_up()
                        && self.is_known()
                        && !(self.kind().is_some() && ty.is_primitive()) =>
                {
                    Ok(self.made_up_of(ty))
                }
                Err(_) if self.kind().is_some() && (self.is_sensitive() || self.is_ephemeral()) => {
                    Err(format!(
                        "{ty} is required, which this secret value does not fit"
                    ))
                }
                outcome => outcome,
            },
        }
    }

    /// As `convert`, but a collection that has the type already is not gone through.
    pub(crate) fn convert_if_needed(&self, ty: &Type) -> Result<Value, String> {
        if self.kind().is_some() && !ty.is_dynamic() && !ty.is_primitive() {
            let own = self.ty();
            if own == *ty || (own.same_shape(ty) && ty.element().is_some_and(Type::is_dynamic)) {
                return Ok(self.clone());
            }
        }
        self.convert(ty)
    }

    fn converted(&self, ty: &Type) -> Result<Value, String> {
        meter::try_spend(price::OPERATION)?;
        let value = match (&self.data, ty) {
            (Data::Number(number), Type::String) => {
                meter::spend(price::STEP);
                Value::string(number.to_string())
            }
            (Data::Bool(value), Type::String) => Value::string(value.to_string()),
            (Data::String(text), Type::Number) => {
                Value::number(Number::parse(text).map_err(|_| self.unfit(ty))?)
            }
            (Data::String(text), Type::Bool) => match &**text {
                "true" | "1" => Value::bool(true),
                "false" | "0" => Value::bool(false),
                _ => return Err(self.unfit(ty)),
            },
            (Data::Null(from), _) if convertible(from, ty) => Value::null_of(resolve(ty, from)),
            (Data::Unknown(unknown), _) if convertible(&unknown.ty, ty) => {
                return Ok(self.convert_unknown(ty));
            }
            (Data::Sequence(_), Type::List(element) | Type::Set(element))
            | (Data::Mapping(_), Type::Map(element)) => {
                return self.convert_collection(ty, element);
            }
            (Data::Sequence(sequence), Type::Tuple(types))
                if sequence.kind == Kind::Mixed && sequence.items.len() == types.len() =>
            {
                meter::try_spend(price::STEP * types.len())?;
                let elements = sequence.items.iter().zip(types.iter()).enumerate();
                let elements =
                    elements.map(|(at, (element, ty))| element.convert(ty).map_err(self.at(at)));
                Value::tuple(elements.collect::<Result<_, _>>()?)
            }
            (Data::Mapping(_), Type::Object(attributes)) => {
                meter::try_spend(price::STEP * attributes.len())?;
                let entries = attributes.iter().map(|(name, ty)| {
                    let given = self
                        .member(name)
                        .ok_or_else(|| format!("attribute {} is required", quote(name)))?;
                    Ok((
                        name.clone(),
                        given
                            .convert(ty)
                            .map_err(|why| format!("attribute {}: {why}", quote(name)))?,
                    ))
                });
                Value::mapping(Kind::Mixed, entries.collect::<Result<_, String>>()?)
            }
            _ => return Err(self.unfit(ty)),
        };
        Ok(value.inherit(self))
    }

    fn unfit(&self, ty: &Type) -> String {
        meter::spend(price::RECORD);
        let found = match (&self.data, ty) {
            (Data::String(_), Type::Number | Type::Bool) => self.brief(),
            (Data::Null(ty), _) => format!("{} that is null", ty.with_article()),
            (Data::Sequence(sequence), Type::Tuple(types)) if sequence.kind == Kind::Mixed => {
                return format!(
                    "a tuple of {} elements is required, not of {}",
                    types.len(),
                    sequence.items.len()
                );
            }
            _ => self.describe(),
        };
        format!("{} is required, not {found}", ty.with_article())
    }

    /// Says which part an error is about.
    fn at(&self, position: usize) -> impl Fn(String) -> String {
        move |why| match self.entries() {
            Some(entries) => format!("element {}: {why}", quote(&entries[position].0)),
            _ => format!("element {position}: {why}"),
        }
    }

    fn convert_unknown(&self, ty: &Type) -> Value {
        let from = self.ty();
        let to = resolve(ty, &from);
        if to == from {
            return self.clone();
        }
        let Bounds { low, high } = self.bounds();
        let unknown = self.retyped(to);
        match ty {
            _ if from.is_dynamic() => unknown,
            Type::Set(_) => unknown.bounded(Bounds {
                low: Number::Int(low.signum()),
                high,
            }),
            Type::List(_) | Type::Map(_) => unknown.bounded(Bounds { low, high }),
            _ => unknown,
        }
    }

    fn convert_collection(&self, ty: &Type, element: &Type) -> Result<Value, String> {
        if let Some(Kind::Uniform(from)) = self.kind() {
            if from == ty || (element.is_dynamic() && from.same_shape(ty)) {
                return Ok(self.clone());
            }
            if self.children().len() == 0 && !convertible(from, ty) {
                return Err(self.unfit(ty));
            }
            if !self.has_length() && matches!(ty, Type::List(_)) {
                return Ok(Value::unknown_from(resolve(ty, from), [self]).inherit(self));
            }
        }
        meter::try_spend(price::STEP * self.children().len())?;
        let mut children = self.convert_each(self.children(), element)?;
        let element = match self.kind() {
            Some(Kind::Uniform(from)) if children.is_empty() => {
                resolve(element, from.element().unwrap_or(from))
            }
            _ if children.is_empty() || !element.has_dynamic() => element.clone(),
            Some(Kind::Uniform(Type::List(own) | Type::Set(own)))
                if element.is_dynamic() && !own.has_dynamic() && !self.has(Flags::UNTYPED) =>
            {
                Type::clone(own)
            }
            _ => match self.make_uniform(&children, element) {
                Ok(uniform) => {
                    children = uniform;
                    shared_type(&children)
                }
                // With a schema the types might have agreed.
                Err(_) if self.has(Flags::UNTYPED) => Type::Dynamic,
                Err(why) => return Err(why),
            },
        };
        Ok(self
            .with_children(Kind::Uniform(ty.with_element(element)), children)
            .inherit(self))
    }

    fn convert_each<'a>(
        &self,
        children: impl Iterator<Item = &'a Value>,
        ty: &Type,
    ) -> Result<Vec<Value>, String> {
        children
            .enumerate()
            .map(|(at, child)| child.convert(ty).map_err(self.at(at)))
            .collect()
    }

    /// Converts the children to the one type that they have in common.
    fn make_uniform(&self, children: &[Value], wanted: &Type) -> Result<Vec<Value>, String> {
        let mixed = || "all elements must have the same type".to_owned();
        // The type of a collection lies apart from it in memory.
        let collections = children.iter().filter(|child| child.kind().is_some());
        meter::spend(price::ITEM * collections.count());
        let types: Vec<Type> = children.iter().map(Value::ty).collect();
        if types.iter().all(|ty| *ty == types[0]) {
            return Ok(children.to_vec());
        }
        let common = unify(&types).ok_or_else(mixed)?;
        if common.is_dynamic() && wanted.is_dynamic() && self.elements().is_some() {
            return Err(mixed());
        }
        let children = self.convert_each(children.iter(), &common)?;
        let typed = shared_type(children.iter().filter(|child| !child.ty().is_dynamic()));
        if typed.is_dynamic() || children.iter().any(|child| child.rest().is_some()) {
            return Err(mixed());
        }
        if common.is_dynamic() {
            self.convert_each(children.iter(), &typed)
        } else {
            Ok(children)
        }
    }
}

/// The type `wanted`, with its dynamic parts taken from `given`.
fn resolve(wanted: &Type, given: &Type) -> Type {
    match (wanted, given) {
        (Type::Dynamic, _) => given.clone(),
        (_, Type::Dynamic) => wanted.clone(),
        (Type::Tuple(wanted), Type::Tuple(given)) => Type::Tuple(
            wanted
                .iter()
                .zip(given.iter())
                .map(|(wanted, given)| resolve(wanted, given))
                .collect(),
        ),
        (Type::Object(attributes), _) => Type::Object(
            (attributes.iter())
                .map(|(name, ty)| {
                    (
                        name.clone(),
                        resolve(ty, given.attribute(name).or(given.element()).unwrap_or(ty)),
                    )
                })
                .collect(),
        ),
        _ => match wanted
            .element()
            .filter(|element| element.has_dynamic())
            .zip(unify(given.parts()))
        {
            Some((element, given)) => wanted.with_element(resolve(element, &given)),
            None => wanted.clone(),
        },
    }
}
