//! Tuples, lists, sets, objects and maps. Each sums up its contents once, so that questions about
//! them are cheap.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Data, Flags, Notes, Rest, Value};
use crate::sort::{self, compare_names};
use crate::{Type, limits};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    /// A tuple or an object: each part has a type of its own.
    Mixed,
    /// An object with more attributes than are stored.
    Open(Rest),
    /// A list, set or map of this type.
    Uniform(Type),
}

#[derive(Debug)]
pub(crate) struct Collection<Item> {
    pub kind: Kind,
    pub items: Vec<Item>,
    pub summary: Measures,
    cache: OnceCell<Box<Cache>>,
}

pub(crate) type Sequence = Collection<Value>;
/// Sorted by name.
pub(crate) type Mapping = Collection<(Rc<str>, Value)>;

#[derive(Debug, Default)]
pub(crate) struct Measures {
    pub size: u64,
    pub depth: u32,
    pub flags: Flags,
    pub has_infinity: bool,
    /// The position of the first part that is not wholly known, if any is.
    pub first_unknown: u32,
}

#[derive(Debug, Default)]
struct Cache {
    ty: OnceCell<Type>,
    notes: OnceCell<Notes>,
    positions: OnceCell<Option<FxHashMap<Rc<str>, usize>>>,
}

impl<Item> Collection<Item> {
    fn new(mut kind: Kind, items: Vec<Item>, part: fn(&Item) -> (&str, &Value)) -> Rc<Self> {
        let mut summary = Measures {
            depth: 1,
            ..Measures::default()
        };
        match &mut kind {
            Kind::Open(Rest::Unknown { .. }) => {
                summary.flags = Flags::UNTYPED | Flags::UNKNOWN_REST
            }
            Kind::Open(_) => summary.flags = Flags::UNTYPED,
            Kind::Uniform(ty) if items.is_empty() => {
                *ty = ty.with_element(
                    ty.element()
                        .cloned()
                        .map_or(Type::Dynamic, Type::or_dynamic_if_huge),
                );
                (summary.size, summary.depth) = ty.extent();
            }
            _ => {}
        }
        for (at, item) in items.iter().enumerate() {
            let (name, value) = part(item);
            let (size, depth) = value.extent();
            summary.size = summary
                .size
                .saturating_add(size)
                .saturating_add(name.len() as u64 + limits::ELEMENT_SIZE);
            summary.depth = summary.depth.max(depth + 1);
            if !summary.flags.has(Flags::UNKNOWN) {
                summary.first_unknown = at as u32;
            }
            summary.flags = summary.flags | value.flags();
            summary.has_infinity |= value.contains_infinity();
        }
        Rc::new(Collection {
            kind,
            items,
            summary,
            cache: OnceCell::new(),
        })
    }

    fn cache(&self) -> &Cache {
        self.cache.get_or_init(Box::default)
    }

    fn type_or(&self, mixed: impl FnOnce() -> Type) -> &Type {
        match &self.kind {
            Kind::Uniform(ty) => ty,
            Kind::Open(_) => &Type::Dynamic,
            Kind::Mixed => self.cache().ty.get_or_init(mixed),
        }
    }

    /// The notes of everything within, gathered once.
    pub(super) fn inner_notes(&self, gather: impl FnOnce() -> Notes) -> &Notes {
        self.cache().notes.get_or_init(gather)
    }
}

impl Sequence {
    pub fn ty(&self) -> &Type {
        self.type_or(|| Type::Tuple(self.items.iter().map(Value::ty).collect()))
    }

    /// Where each element first is, if all are strings.
    pub fn positions(&self) -> Option<&FxHashMap<Rc<str>, usize>> {
        let index = || {
            self.items
                .iter()
                .enumerate()
                .rev()
                .map(|(at, v)| Some((v.as_rc_str()?.clone(), at)))
                .collect()
        };
        self.cache().positions.get_or_init(index).as_ref()
    }
}

impl Mapping {
    pub fn ty(&self) -> &Type {
        self.type_or(|| {
            Type::Object(
                self.items
                    .iter()
                    .map(|(name, value)| (name.clone(), value.ty()))
                    .collect(),
            )
        })
    }
}

/// Sorts by name. The last of equal names wins.
pub(crate) fn sort_entries<T>(mut entries: Vec<(Rc<str>, T)>) -> Vec<(Rc<str>, T)> {
    if entries.is_sorted_by(|a, b| compare_names(&a.0, &b.0).is_lt()) {
        return entries;
    }
    sort::sort_by_text(&mut entries, |entry| &entry.0);
    entries.dedup_by(|later, earlier| {
        let same = compare_names(&later.0, &earlier.0).is_eq();
        if same {
            std::mem::swap(later, earlier);
        }
        same
    });
    entries
}

/// The type that all the values have, else dynamic.
pub(super) fn shared_type<'a>(values: impl IntoIterator<Item = &'a Value>) -> Type {
    let mut types = values.into_iter().map(Value::ty);
    let first = types.next().unwrap_or(Type::Dynamic);
    if types.all(|ty| ty == first) {
        first
    } else {
        Type::Dynamic
    }
}

impl Value {
    pub(crate) fn sequence(kind: Kind, elements: Vec<Value>) -> Value {
        Data::Sequence(Sequence::new(kind, elements, |value| ("", value))).into()
    }

    pub(crate) fn mapping(kind: Kind, entries: Vec<(Rc<str>, Value)>) -> Value {
        Data::Mapping(Mapping::new(
            kind,
            sort_entries(entries),
            |(name, value)| (name, value),
        ))
        .into()
    }

    pub fn tuple(elements: Vec<Value>) -> Value {
        Value::sequence(Kind::Mixed, elements)
    }

    /// The element type is the one that all share, else dynamic. No conversion.
    pub fn list(elements: Vec<Value>) -> Value {
        Value::list_of(shared_type(&elements), elements)
    }

    pub(crate) fn list_of(element: Type, elements: Vec<Value>) -> Value {
        Value::sequence(Kind::Uniform(Type::list(element)), elements)
    }

    /// Any order; the last of equal names wins.
    pub fn object(entries: impl IntoIterator<Item = (Rc<str>, Value)>) -> Value {
        Value::mapping(Kind::Mixed, entries.into_iter().collect())
    }

    /// The element type is the one that all share, else dynamic. No conversion.
    pub fn map(entries: impl IntoIterator<Item = (Rc<str>, Value)>) -> Value {
        let entries: Vec<_> = entries.into_iter().collect();
        Value::map_of(shared_type(entries.iter().map(|(_, value)| value)), entries)
    }

    pub(crate) fn map_of(element: Type, entries: Vec<(Rc<str>, Value)>) -> Value {
        Value::mapping(Kind::Uniform(Type::map(element)), entries)
    }

    /// An object without a schema: any attribute that is not among the entries comes from `rest`.
    pub fn open_object(entries: impl IntoIterator<Item = (Rc<str>, Value)>, rest: Rest) -> Value {
        Value::mapping(Kind::Open(rest), entries.into_iter().collect())
    }

    pub(crate) fn kind(&self) -> Option<&Kind> {
        match &self.data {
            Data::Sequence(sequence) => Some(&sequence.kind),
            Data::Mapping(mapping) => Some(&mapping.kind),
            _ => None,
        }
    }

    pub(super) fn summary(&self) -> Option<&Measures> {
        match &self.data {
            Data::Sequence(sequence) => Some(&sequence.summary),
            Data::Mapping(mapping) => Some(&mapping.summary),
            _ => None,
        }
    }

    /// The elements of a tuple, list or set as stored: without the container's own marks and
    /// origin. See `inherit`.
    pub fn elements(&self) -> Option<&[Value]> {
        match &self.data {
            Data::Sequence(sequence) => Some(&sequence.items),
            _ => None,
        }
    }

    /// The entries of an object or map as stored, sorted by name.
    pub fn entries(&self) -> Option<&[(Rc<str>, Value)]> {
        match &self.data {
            Data::Mapping(mapping) => Some(&mapping.items),
            _ => None,
        }
    }

    /// The elements, or the values of the entries.
    pub(crate) fn children(&self) -> impl ExactSizeIterator<Item = &Value> + Clone {
        let (elements, entries) = (
            self.elements().unwrap_or_default(),
            self.entries().unwrap_or_default(),
        );
        (0..elements.len() + entries.len())
            .map(move |at| elements.get(at).unwrap_or_else(|| &entries[at].1))
    }

    /// A stored entry.
    pub fn get(&self, name: &str) -> Option<&Value> {
        sort::find_entry(self.entries()?, name)
    }

    pub fn rest(&self) -> Option<Rest> {
        match self.kind() {
            Some(Kind::Open(rest)) => Some(*rest),
            _ => None,
        }
    }

    pub fn is_set(&self) -> bool {
        matches!(self.kind(), Some(Kind::Uniform(Type::Set(_))))
    }

    /// Rebuilds a collection of the same kind with each direct element replaced. Other values are
    /// returned as they are.
    pub fn map_children(&self, change: &mut dyn FnMut(&Value) -> Value) -> Value {
        let Some(kind) = self.kind() else {
            return self.clone();
        };
        let children: Vec<Value> = self.children().map(change).collect();
        let kind = match kind {
            Kind::Uniform(ty) if !children.is_empty() => {
                Kind::Uniform(ty.with_element(shared_type(&children)))
            }
            _ => kind.clone(),
        };
        self.with_children(kind, children).inherit(self)
    }

    /// A collection of that kind, with the names of this one if it has any, and no notes of its
    /// own.
    pub(crate) fn with_children(&self, kind: Kind, children: Vec<Value>) -> Value {
        match (self.entries(), kind) {
            (Some(entries), kind) => Value::mapping(
                kind,
                entries
                    .iter()
                    .map(|(name, _)| name.clone())
                    .zip(children)
                    .collect(),
            ),
            (None, Kind::Uniform(Type::Set(element))) => {
                Value::set_of((*element).clone(), children)
            }
            (None, kind) => Value::sequence(kind, children),
        }
    }
}
