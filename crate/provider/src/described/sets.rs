//! Pairs the configured blocks of a set with the stored ones, which are in no particular order.

use planground_lang::{Value, hash::derive};
use rustc_hash::FxHashMap;

use crate::{
    Block, Contents,
    equality::as_text,
    schema::objects_in,
    spelling::{self, is_blank},
};

/// How many stored blocks with the same fingerprint are tried for one configured block.
const MAX_CANDIDATES: usize = 16;

/// Up to this many pairs of blocks that are left over are all compared, to find the closest.
const MAX_COMPARED_PAIRS: usize = 400;

/// What a configured block corresponds to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Counterpart {
    /// The stored block at this position.
    Stored(usize),
    None,
    /// It equals an earlier configured block, and a set holds such a block only once.
    Duplicate,
}

/// The counterpart of each new block. `distance` counts the changes from an old block to a new one.
pub(super) fn pair(
    schema: &Block,
    old: &[Value],
    new: &[Value],
    distance: &mut dyn FnMut(&Value, &Value) -> usize,
) -> Vec<Counterpart> {
    if old.len() == 1 && new.len() == 1 {
        return vec![Counterpart::Stored(0)];
    }

    let mut unpaired: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    for (position, object) in old.iter().enumerate().rev() {
        unpaired
            .entry(fingerprint(schema, object))
            .or_default()
            .push(position);
    }

    let mut seen = rustc_hash::FxHashSet::default();
    let mut counterparts = Vec::with_capacity(new.len());
    for object in new {
        if object.is_wholly_known() && !seen.insert(object.to_json()) {
            counterparts.push(Counterpart::Duplicate);
            continue;
        }

        let candidates = unpaired.entry(fingerprint(schema, object)).or_default();
        let mut tried = (0..candidates.len()).rev().take(MAX_CANDIDATES);
        let found = tried.find(|index| distance(&old[candidates[*index]], object) == 0);
        counterparts.push(found.map_or(Counterpart::None, |index| {
            Counterpart::Stored(candidates.remove(index))
        }));
    }

    let mut left_old: Vec<usize> = unpaired.into_values().flatten().collect();
    left_old.sort_unstable();
    let left_new: Vec<usize> = (0..new.len())
        .filter(|index| counterparts[*index] == Counterpart::None)
        .collect();

    let mut pairs: Vec<(usize, usize, usize)> = Vec::new();
    if left_old.len() * left_new.len() <= MAX_COMPARED_PAIRS {
        for &index in &left_new {
            let with_each = left_old.iter();
            pairs
                .extend(with_each.map(|&other| (distance(&old[other], &new[index]), index, other)));
        }
        pairs.sort_unstable();
    } else {
        pairs.extend(
            left_new
                .iter()
                .zip(&left_old)
                .map(|(index, other)| (0, *index, *other)),
        );
    }

    let mut is_taken = vec![false; old.len()];
    for (_, index, other) in pairs {
        if counterparts[index] == Counterpart::None && !is_taken[other] {
            counterparts[index] = Counterpart::Stored(other);
            is_taken[other] = true;
        }
    }
    counterparts
}

/// A hash that blocks which are the same nearly always share. It leaves out whatever the provider
/// may have filled in.
fn fingerprint(schema: &Block, object: &Value) -> u64 {
    let of_entry = |(name, value): &(std::rc::Rc<str>, Value)| {
        let field = schema.field(name)?;
        if field.is_computed || field.facts.default.is_some() {
            return None;
        }

        let of_text = |value: &Value| {
            let text = as_text(value).filter(|text| !matches!(&**text, "false" | "0"))?;
            let text = spelling::normalized(&field.facts.same, &text);
            (!is_blank(value)).then(|| derive(derive(0, name), text))
        };
        match (&field.contents, value.elements()) {
            (Contents::Nested(nested), _) => {
                let objects = objects_in(value).iter();
                objects
                    .map(|object| fingerprint(&nested.block, object))
                    .reduce(u64::wrapping_add)
            }
            (_, Some(elements)) => elements
                .iter()
                .filter_map(of_text)
                .reduce(u64::wrapping_add),
            (_, None) => of_text(value),
        }
    };

    let entries = object.entries().unwrap_or_default().iter();
    entries.filter_map(of_entry).fold(0, u64::wrapping_add)
}
