//! Which types convert to which, and the one type that several convert to.

use super::Type;
use crate::budget::{meter, price};

/// Whether some values of one type convert to the other.
pub(crate) fn convertible(from: &Type, to: &Type) -> bool {
    meter::spend(price::COMPARISON);
    match (from, to) {
        (Type::Dynamic, _) | (_, Type::Dynamic) => true,
        (Type::String, _) => to.is_primitive(),
        (Type::Number | Type::Bool, _) => *to == Type::String || to == from,
        (Type::List(a) | Type::Set(a), Type::List(b) | Type::Set(b))
        | (Type::Map(a), Type::Map(b)) => convertible(a, b),
        (Type::Tuple(parts), Type::List(element) | Type::Set(element)) if element.is_dynamic() => {
            parts.iter().all(Type::is_dynamic)
                || unify(parts.iter()).is_some_and(|common| !common.is_dynamic())
        }
        (Type::Object(parts), Type::Map(element)) if element.is_dynamic() => {
            parts.is_empty() || unify(from.parts()).is_some()
        }
        (Type::Tuple(_), Type::List(element) | Type::Set(element))
        | (Type::Object(_), Type::Map(element)) => {
            from.parts().all(|part| convertible(part, element))
        }
        (Type::Tuple(a), Type::Tuple(b)) => {
            a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| convertible(a, b))
        }
        (Type::Object(_), Type::Object(wanted)) => wanted.iter().all(|(name, ty)| {
            from.attribute(name)
                .is_some_and(|given| convertible(given, ty))
        }),
        (Type::Map(element), Type::Object(_)) => to.parts().all(|part| convertible(element, part)),
        _ => false,
    }
}

/// The type that all of these convert to, if there is one.
pub(crate) fn unify<'a>(types: impl IntoIterator<Item = &'a Type>) -> Option<Type> {
    // Long lists hold few distinct types, so looking back a little removes nearly every repeat.
    let mut distinct: Vec<&Type> = Vec::new();
    for ty in types {
        meter::spend(price::COMPARISON);
        if !distinct.iter().rev().take(8).any(|seen| *seen == ty) {
            distinct.push(ty);
        }
    }
    unify_distinct(&distinct)
}

fn unify_distinct(types: &[&Type]) -> Option<Type> {
    if types.len() < 2 {
        return types.first().copied().cloned();
    }
    meter::try_spend(price::OPERATION * types.len()).ok()?;
    let first = *types.iter().find(|ty| !ty.is_dynamic())?;
    let same_kind = |ty: &&Type| {
        ty.is_dynamic() || std::mem::discriminant(*ty) == std::mem::discriminant(first)
    };
    if !first.is_primitive() && types.iter().all(same_kind) {
        let unsettled = types.iter().any(|ty| ty.is_dynamic());
        return if unsettled {
            Some(Type::Dynamic)
        } else {
            unify_one_kind(first, types)
        };
    }
    let has = |test: fn(&Type) -> bool| types.iter().any(|ty| test(ty));
    if has(|ty| matches!(ty, Type::Tuple(_))) && has(|ty| matches!(ty, Type::Object(_))) {
        return None;
    }
    unify_with_collections(types).or_else(|| most_general(types))
}

fn unify_one_kind(first: &Type, types: &[&Type]) -> Option<Type> {
    if first.element().is_some() || !types.iter().all(|ty| ty.same_shape(first)) {
        return as_collection(types);
    }
    let mut rows: Vec<_> = types.iter().map(|ty| ty.parts()).collect();
    let parts = first.parts().map(|_| {
        unify(
            rows.iter_mut()
                .filter_map(Iterator::next)
                .collect::<Vec<_>>(),
        )
    });
    let parts: Vec<Type> = parts.collect::<Option<_>>()?;
    Some(match first {
        Type::Object(attributes) => Type::Object(
            attributes
                .iter()
                .map(|(name, _)| name.clone())
                .zip(parts)
                .collect(),
        ),
        _ => Type::Tuple(parts.into()),
    })
}

/// The list, set or map that holds the parts of all these types, which are of one kind.
fn as_collection(types: &[&Type]) -> Option<Type> {
    let element = unify(types.iter().flat_map(|ty| ty.parts()).collect::<Vec<_>>())?;
    let collection = match types.first()? {
        Type::Object(_) => Type::map(element),
        first => first.with_element(element),
    };
    types
        .iter()
        .all(|ty| convertible(ty, &collection))
        .then_some(collection)
}

/// Tuples among lists become a list first, and objects among maps a map.
fn unify_with_collections(types: &[&Type]) -> Option<Type> {
    let lists = types
        .iter()
        .all(|ty| matches!(ty, Type::List(_) | Type::Tuple(_)));
    if !lists
        && !types
            .iter()
            .all(|ty| matches!(ty, Type::Map(_) | Type::Object(_)))
    {
        return None;
    }
    let (mut collections, others): (Vec<&Type>, Vec<&Type>) =
        types.iter().partition(|ty| ty.element().is_some());
    let gathered = as_collection(&others)?;
    collections.push(&gathered);
    as_collection(&collections)
}

/// The first of the types, from general to specific, that the others convert to.
fn most_general(types: &[&Type]) -> Option<Type> {
    fn rank(ty: &Type) -> u8 {
        match ty {
            Type::String | Type::List(_) | Type::Map(_) => 0,
            Type::Number | Type::Bool | Type::Set(_) => 1,
            Type::Tuple(_) | Type::Object(_) => 2,
            Type::Dynamic => 3,
        }
    }
    const CANDIDATES: usize = 16;
    let ranked = (0..16).flat_map(|wanted| {
        types
            .iter()
            .filter(move |ty| rank(ty) * 4 + ty.element().map_or(0, rank) == wanted)
            .take(CANDIDATES)
    });
    ranked
        .copied()
        .find(|candidate| types.iter().all(|ty| convertible(ty, candidate)))
        .cloned()
}
