//! Which types convert to which, and how to unify several types: to find the one type that all of
//! them convert to. A conditional needs that for its branches, and a list for its elements.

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
    // A long list holds few distinct types, so looking back a little removes nearly every repeat.
    const LOOK_BACK: usize = 8;
    let mut distinct: Vec<&Type> = Vec::new();
    for ty in types {
        meter::spend(price::COMPARISON);
        if !distinct
            .iter()
            .rev()
            .take(LOOK_BACK)
            .any(|seen| *seen == ty)
        {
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
        let has_dynamic = types.iter().any(|ty| ty.is_dynamic());
        return if has_dynamic {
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

/// Unifies collections that are all of the same kind as `first`. Tuples of one length, or objects
/// with the same names, are unified part by part.
fn unify_one_kind(first: &Type, types: &[&Type]) -> Option<Type> {
    if first.element().is_some() || !types.iter().all(|ty| ty.same_shape(first)) {
        return as_collection(types);
    }

    let mut parts_of_each: Vec<_> = types.iter().map(|ty| ty.parts()).collect();
    let mut unified = Vec::new();
    for _ in first.parts() {
        let corresponding: Vec<&Type> = parts_of_each
            .iter_mut()
            .filter_map(Iterator::next)
            .collect();
        unified.push(unify(corresponding)?);
    }

    Some(match first {
        Type::Object(attributes) => {
            let names = attributes.iter().map(|(name, _)| name.clone());
            Type::Object(names.zip(unified).collect())
        }
        _ => Type::Tuple(unified.into()),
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

/// Unifies a mixture of tuples and lists, or of objects and maps. The tuples first become one list,
/// or the objects one map.
fn unify_with_collections(types: &[&Type]) -> Option<Type> {
    let are_sequences = types
        .iter()
        .all(|ty| matches!(ty, Type::List(_) | Type::Tuple(_)));
    let are_mappings = types
        .iter()
        .all(|ty| matches!(ty, Type::Map(_) | Type::Object(_)));
    if !are_sequences && !are_mappings {
        return None;
    }

    let (mut collections, others): (Vec<&Type>, Vec<&Type>) =
        types.iter().partition(|ty| ty.element().is_some());
    let gathered = as_collection(&others)?;
    collections.push(&gathered);
    as_collection(&collections)
}

/// Finds one of the types that all the others convert to, trying the most general first.
fn most_general(types: &[&Type]) -> Option<Type> {
    // Trying every candidate against every type would take quadratic time.
    const CANDIDATES_PER_RANK: usize = 16;

    let mut ranked = types.to_vec();
    ranked.sort_by_key(|ty| rank(ty));
    let mut candidates = ranked
        .chunk_by(|a, b| rank(a) == rank(b))
        .flat_map(|same_rank| same_rank.iter().take(CANDIDATES_PER_RANK));

    let found = candidates.find(|candidate| types.iter().all(|ty| convertible(ty, candidate)))?;
    Some(Type::clone(found))
}

/// Orders types from general to specific: by their own kind, and then by that of their elements.
fn rank(ty: &Type) -> [u8; 2] {
    let rank_of_kind = |ty: &Type| match ty {
        Type::String | Type::List(_) | Type::Map(_) => 0,
        Type::Number | Type::Bool | Type::Set(_) => 1,
        Type::Tuple(_) | Type::Object(_) => 2,
        Type::Dynamic => 3,
    };
    [rank_of_kind(ty), ty.element().map_or(0, rank_of_kind)]
}
