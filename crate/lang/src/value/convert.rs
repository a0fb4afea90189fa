//! Converts values to types, by Terraform's rules.

use std::rc::Rc;

use super::collection::shared_type;
use super::{Bounds, Data, Flags, Kind, Value};
use crate::budget::{meter, price};
use crate::number::Number;
use crate::types::{convertible, unify};
use crate::{Type, quote};

impl Value {
    /// Converts the value to a type. An error is a clause that says what is required, and where in
    /// the value.
    pub fn convert(&self, ty: &Type) -> Result<Value, String> {
        match (&self.data, ty) {
            (_, Type::Dynamic)
            | (Data::String(_), Type::String)
            | (Data::Number(_), Type::Number)
            | (Data::Bool(_), Type::Bool) => Ok(self.clone()),
            (Data::MadeUp(_), _) => Ok(self.made_up_of(ty)),
            _ => self
                .convert_strictly(ty)
                .or_else(|why| self.after_failed_conversion(ty, why)),
        }
    }

    fn after_failed_conversion(&self, ty: &Type, why: String) -> Result<Value, String> {
        let is_collection = self.kind().is_some();

        // The real value might have fitted, unless this needs a collection to be a primitive.
        if self.is_made_up() && self.is_known() && !(is_collection && ty.is_primitive()) {
            return Ok(self.made_up_of(ty));
        }

        // The reason could show the keys or the elements.
        if is_collection && (self.is_sensitive() || self.is_ephemeral()) {
            return Err(format!(
                "{ty} is required, which this secret value does not fit"
            ));
        }
        Err(why)
    }

    /// Like [`Value::convert`], but does not go through a collection that already has the type.
    pub(crate) fn convert_if_needed(&self, ty: &Type) -> Result<Value, String> {
        if self.kind().is_some() && !ty.is_dynamic() && !ty.is_primitive() {
            let own = self.ty();
            if own == *ty || (own.same_shape(ty) && ty.element().is_some_and(Type::is_dynamic)) {
                return Ok(self.clone());
            }
        }
        self.convert(ty)
    }

    /// Converts without making allowances for made-up values.
    fn convert_strictly(&self, ty: &Type) -> Result<Value, String> {
        meter::try_spend(price::OPERATION)?;
        let value = match (&self.data, ty) {
            (Data::Number(number), Type::String) => {
                meter::spend(price::STEP);
                Value::string(number.to_string())
            }
            (Data::Bool(value), Type::String) => Value::string(value.to_string()),
            (Data::String(text), Type::Number) => {
                Value::number(Number::parse(text).map_err(|_| self.mismatch(ty))?)
            }
            (Data::String(text), Type::Bool) => match &**text {
                "true" | "1" => Value::bool(true),
                "false" | "0" => Value::bool(false),
                _ => return Err(self.mismatch(ty)),
            },
            (Data::Null(from), _) if convertible(from, ty) => {
                Value::null_of(fill_dynamic_parts(ty, from))
            }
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
                self.convert_to_tuple(types)?
            }
            (Data::Mapping(_), Type::Object(attributes)) => self.convert_to_object(attributes)?,
            _ => return Err(self.mismatch(ty)),
        };
        Ok(value.inherit(self))
    }

    fn convert_to_tuple(&self, types: &[Type]) -> Result<Value, String> {
        meter::try_spend(price::STEP * types.len())?;

        let mut elements = Vec::with_capacity(types.len());
        for (index, (element, ty)) in self.children().zip(types).enumerate() {
            elements.push(
                element
                    .convert(ty)
                    .map_err(|why| self.blame_element(index, why))?,
            );
        }
        Ok(Value::tuple(elements))
    }

    /// Attributes that the type does not name are dropped.
    fn convert_to_object(&self, attributes: &[(Rc<str>, Type)]) -> Result<Value, String> {
        meter::try_spend(price::STEP * attributes.len())?;

        let mut entries = Vec::with_capacity(attributes.len());
        for (name, ty) in attributes {
            let given = self
                .member(name)
                .ok_or_else(|| format!("attribute {} is required", quote(name)))?;
            let converted = given
                .convert(ty)
                .map_err(|why| format!("attribute {}: {why}", quote(name)))?;
            entries.push((name.clone(), converted));
        }
        Ok(Value::mapping(Kind::Mixed, entries))
    }

    /// Says that the value is not of the required type.
    fn mismatch(&self, ty: &Type) -> String {
        meter::spend(price::RECORD);
        let found = match (&self.data, ty) {
            (Data::String(_), Type::Number | Type::Bool) => self.describe_briefly(),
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

    /// Adds to the reason for a failure which element it is about.
    fn blame_element(&self, index: usize, why: String) -> String {
        match self.entries() {
            Some(entries) => format!("element {}: {why}", quote(&entries[index].0)),
            None => format!("element {index}: {why}"),
        }
    }

    /// Converts an unknown value, and keeps what is known of its length.
    fn convert_unknown(&self, ty: &Type) -> Value {
        let from = self.ty();
        let to = fill_dynamic_parts(ty, &from);
        if to == from {
            return self.clone();
        }

        let Bounds { low, high } = self.bounds();
        let unknown = self.retyped(to);
        match ty {
            _ if from.is_dynamic() => unknown,
            // All the elements may turn out equal, so a set has at least one if the source has any.
            Type::Set(_) => unknown.bounded(Bounds {
                low: Number::Int(low.signum()),
                high,
            }),
            Type::List(_) | Type::Map(_) => unknown.bounded(Bounds { low, high }),
            _ => unknown,
        }
    }

    /// Converts to the list, set or map type `ty`, whose element type is `element`.
    fn convert_collection(&self, ty: &Type, element: &Type) -> Result<Value, String> {
        if let Some(Kind::Uniform(from)) = self.kind() {
            if from == ty || (element.is_dynamic() && from.same_shape(ty)) {
                return Ok(self.clone());
            }
            if self.children().len() == 0 && !convertible(from, ty) {
                return Err(self.mismatch(ty));
            }
            if !self.has_length() && matches!(ty, Type::List(_)) {
                return Ok(Value::unknown_from(fill_dynamic_parts(ty, from), [self]).inherit(self));
            }
        }

        meter::try_spend(price::STEP * self.children().len())?;
        let mut children = self.convert_each(self.children(), element)?;
        // Where the wanted element type is dynamic, the elements decide it.
        let element = match self.kind() {
            Some(Kind::Uniform(from)) if children.is_empty() => {
                fill_dynamic_parts(element, from.element().unwrap_or(from))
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
                // With the provider's schema, the types might have agreed.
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
            .map(|(index, child)| {
                child
                    .convert(ty)
                    .map_err(|why| self.blame_element(index, why))
            })
            .collect()
    }

    /// Converts the children to the one type that they have in common.
    fn make_uniform(&self, children: &[Value], wanted: &Type) -> Result<Vec<Value>, String> {
        let mixed = || "all elements must have the same type".to_owned();
        // Reading a collection's type is likely to miss the processor's cache.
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

        // Nulls and unknown values may still lack a type. They take that of the others.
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
fn fill_dynamic_parts(wanted: &Type, given: &Type) -> Type {
    match (wanted, given) {
        (Type::Dynamic, _) => given.clone(),
        (_, Type::Dynamic) => wanted.clone(),
        (Type::Tuple(wanted), Type::Tuple(given)) => Type::Tuple(
            wanted
                .iter()
                .zip(given.iter())
                .map(|(wanted, given)| fill_dynamic_parts(wanted, given))
                .collect(),
        ),
        (Type::Object(attributes), _) => Type::Object(
            (attributes.iter())
                .map(|(name, ty)| {
                    (
                        name.clone(),
                        fill_dynamic_parts(
                            ty,
                            given.attribute(name).or(given.element()).unwrap_or(ty),
                        ),
                    )
                })
                .collect(),
        ),
        _ => match wanted
            .element()
            .filter(|element| element.has_dynamic())
            .zip(unify(given.parts()))
        {
            Some((element, given)) => wanted.with_element(fill_dynamic_parts(element, &given)),
            None => wanted.clone(),
        },
    }
}
