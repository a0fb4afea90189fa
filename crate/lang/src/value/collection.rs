//! Tuples, lists, sets, objects and maps.
//!
//! A collection measures its contents when it is built. So questions such as "is any part unknown?"
//! need no walk over it.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Data, Extent, Flags, Notes, Rest, Value};
use crate::Type;
use crate::sort::{self, compare_names};

/// What sort of collection a [`Sequence`] or a [`Mapping`] is.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    /// A tuple or an object: each part has a type of its own.
    Mixed,
    /// An object that has more attributes than it stores.
    Open(Rest),
    /// A list, set or map of this type.
    Uniform(Type),
}

#[derive(Debug)]
pub(crate) struct Collection<Item> {
    pub kind: Kind,
    pub items: Vec<Item>,
    pub measures: Measures,
    cache: OnceCell<Box<Cache>>,
}

pub(crate) type Sequence = Collection<Value>;
/// The entries are sorted by name.
pub(crate) type Mapping = Collection<(Rc<str>, Value)>;

/// What is true of a collection's contents, at every depth.
#[derive(Debug, Default)]
pub(crate) struct Measures {
    pub extent: Extent,
    pub flags: Flags,
    pub has_infinity: bool,
    /// The position of the first part that is not wholly known, if there is one.
    pub first_unknown: u32,
}

/// What is computed from the contents only when something asks for it.
#[derive(Debug, Default)]
struct Cache {
    ty: OnceCell<Type>,
    notes: OnceCell<Notes>,
    positions: OnceCell<Option<FxHashMap<Rc<str>, usize>>>,
}

impl<Item> Collection<Item> {
    /// `part` gives the name and the value of an item. The items of a sequence have empty names.
    fn new(mut kind: Kind, items: Vec<Item>, part: fn(&Item) -> (&str, &Value)) -> Rc<Self> {
        let mut measures = Measures::default();
        measures.extent.depth = 1;

        match &mut kind {
            Kind::Open(Rest { seed: None, .. }) => {
                measures.flags = Flags::UNTYPED | Flags::UNKNOWN_REST
            }
            Kind::Open(_) => measures.flags = Flags::UNTYPED,
            // An empty collection is as large as its type, since it has nothing else to measure.
            Kind::Uniform(ty) if items.is_empty() => {
                let element = ty.element().cloned().unwrap_or(Type::Dynamic);
                *ty = ty.with_element(element.or_dynamic_if_huge());
                measures.extent = ty.extent();
            }
            _ => {}
        }

        for (index, item) in items.iter().enumerate() {
            let (name, value) = part(item);
            measures.extent.add_part(name, value.extent());
            if !measures.flags.has(Flags::UNKNOWN) {
                measures.first_unknown = index as u32;
            }
            measures.flags = measures.flags | value.flags();
            measures.has_infinity |= value.contains_infinity();
        }

        Rc::new(Collection {
            kind,
            items,
            measures,
            cache: OnceCell::new(),
        })
    }

    fn cache(&self) -> &Cache {
        self.cache.get_or_init(Box::default)
    }

    /// The type of the collection. `mixed` builds it for a tuple or an object.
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

    /// An index from each element to its first position, or `None` unless all elements are strings.
    pub fn positions(&self) -> Option<&FxHashMap<Rc<str>, usize>> {
        let build = || {
            // Going backwards lets the first of equal elements overwrite the later ones.
            let elements = self.items.iter().enumerate().rev();
            elements
                .map(|(index, element)| Some((element.as_rc_str()?.clone(), index)))
                .collect()
        };
        self.cache().positions.get_or_init(build).as_ref()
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

/// Sorts entries by name. Of several with the same name, it keeps the last.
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

/// The type that all the values have, or the dynamic type if they differ.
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

    /// Makes a list without converting the elements. If their types differ, its element type is
    /// dynamic.
    pub fn list(elements: Vec<Value>) -> Value {
        Value::list_of(shared_type(&elements), elements)
    }

    pub(crate) fn list_of(element: Type, elements: Vec<Value>) -> Value {
        Value::sequence(Kind::Uniform(Type::list(element)), elements)
    }

    /// Makes an object from entries in any order. Of several with the same name, it keeps the last.
    pub fn object(entries: impl IntoIterator<Item = (Rc<str>, Value)>) -> Value {
        Value::mapping(Kind::Mixed, entries.into_iter().collect())
    }

    /// Makes a map without converting the elements. If their types differ, its element type is
    /// dynamic.
    pub fn map(entries: impl IntoIterator<Item = (Rc<str>, Value)>) -> Value {
        let entries: Vec<_> = entries.into_iter().collect();
        Value::map_of(shared_type(entries.iter().map(|(_, value)| value)), entries)
    }

    pub(crate) fn map_of(element: Type, entries: Vec<(Rc<str>, Value)>) -> Value {
        Value::mapping(Kind::Uniform(Type::map(element)), entries)
    }

    /// Makes an object in which any attribute that is not among the entries comes from `rest`.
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

    pub(super) fn measures(&self) -> Option<&Measures> {
        match &self.data {
            Data::Sequence(sequence) => Some(&sequence.measures),
            Data::Mapping(mapping) => Some(&mapping.measures),
            _ => None,
        }
    }

    /// The elements of a tuple, a list or a set. They lack the container's own marks and origins,
    /// which [`Value::inherit`] adds.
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
            .map(move |index| elements.get(index).unwrap_or_else(|| &entries[index].1))
    }

    /// The entry of this name. Unlike [`Value::attribute`], it looks only at what is stored, and
    /// adds no notes.
    pub fn get(&self, name: &str) -> Option<&Value> {
        sort::find_entry(self.entries()?, name)
    }

    /// Where the other attributes come from, if this is an open object.
    pub fn rest(&self) -> Option<&Rest> {
        match self.kind() {
            Some(Kind::Open(rest)) => Some(rest),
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

    /// Makes a collection of the given kind from new children. A map or an object keeps its names.
    /// The result has no notes of its own.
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
