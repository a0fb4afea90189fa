//! Notes are what travels with a value without being part of it.
//!
//! They tell its *secrecy*, which is Terraform's sensitive and ephemeral marks. They also tell its
//! *provenance*: which resource instances it came from, and whether anything in it was made up.

use std::rc::Rc;

use super::{Cause, Data, OriginId, Origins, Value};

/// A set of facts about a value, or about something within it. Most come from notes, and the others
/// from the data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Flags(u8);

impl Flags {
    pub const SENSITIVE: Flags = Flags(1);
    pub const EPHEMERAL: Flags = Flags(2);
    pub const MADE_UP: Flags = Flags(4);
    pub const ORIGINS: Flags = Flags(8);
    pub const UNKNOWN: Flags = Flags(16);
    /// A provider's schema would have given it a type. That goes for an open object, a made-up
    /// value that has not been converted, and an unknown value of unknown type.
    pub const UNTYPED: Flags = Flags(32);
    /// An open object whose other attributes are unknown.
    pub const UNKNOWN_REST: Flags = Flags(64);

    /// It rests on the assumption that a made-up value is neither null nor empty. Unlike a made-up
    /// value, it may decide a `count`.
    pub const ASSUMED: Flags = Flags(128);

    pub const SECRECY: Flags = Flags(Self::SENSITIVE.0 | Self::EPHEMERAL.0);
    pub const PROVENANCE: Flags = Flags(Self::MADE_UP.0 | Self::ASSUMED.0 | Self::ORIGINS.0);
    pub const NOTES: Flags = Flags(Self::SECRECY.0 | Self::PROVENANCE.0);

    /// Whether any of those flags is set.
    pub fn has(self, any: Flags) -> bool {
        self.0 & any.0 != 0
    }

    pub fn without(self, others: Flags) -> Flags {
        Flags(self.0 & !others.0)
    }
}

impl std::ops::BitOr for Flags {
    type Output = Flags;

    fn bitor(self, other: Flags) -> Flags {
        Flags(self.0 | other.0)
    }
}

/// The notes of one value. Most values have none, and then this allocates nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notes(Option<Rc<Contents>>);

#[derive(Debug)]
struct Contents {
    flags: Flags,
    origins: Origins,
    made_up_cause: Option<Rc<Cause>>,
}

impl Notes {
    fn new(flags: Flags, origins: Origins, made_up_cause: Option<Rc<Cause>>) -> Notes {
        Notes((flags != Flags::default()).then(|| {
            Rc::new(Contents {
                flags,
                origins,
                made_up_cause,
            })
        }))
    }

    pub(super) fn made_up(cause: Option<Cause>) -> Notes {
        Notes::new(Flags::MADE_UP, Origins::None, cause.map(Rc::new))
    }

    pub fn assumed() -> Notes {
        Notes::new(Flags::ASSUMED, Origins::None, None)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    fn flags(&self) -> Flags {
        self.0
            .as_ref()
            .map_or(Flags::default(), |contents| contents.flags)
    }

    fn origins(&self) -> Origins {
        self.0
            .as_ref()
            .map_or(Origins::None, |contents| contents.origins.clone())
    }

    /// Keeps only the notes of the given kinds.
    pub fn only(&self, kinds: Flags) -> Notes {
        let Some(contents) = &self.0 else {
            return Notes::default();
        };

        let flags = Flags(contents.flags.0 & kinds.0);
        if flags == contents.flags {
            return self.clone();
        }

        let origins = if flags.has(Flags::ORIGINS) {
            contents.origins.clone()
        } else {
            Origins::None
        };

        Notes::new(
            flags,
            origins,
            contents
                .made_up_cause
                .clone()
                .filter(|_| flags.has(Flags::MADE_UP)),
        )
    }

    pub fn add(&mut self, other: &Notes) {
        match (&self.0, &other.0) {
            (_, None) => {}
            (None, _) => *self = other.clone(),
            (Some(own), Some(others)) if Rc::ptr_eq(own, others) => {}
            (Some(own), Some(others)) => {
                let origins = Origins::union([own.origins.clone(), others.origins.clone()]);
                let cause = own
                    .made_up_cause
                    .as_ref()
                    .or(others.made_up_cause.as_ref())
                    .cloned();
                *self = Notes::new(own.flags | others.flags, origins, cause);
            }
        }
    }

    /// Combines the notes of all the values, at every depth.
    pub fn within<'a>(values: impl IntoIterator<Item = &'a Value>) -> Notes {
        let mut all = values.into_iter().filter_map(|value| value.deep_notes().0);

        // Usually at most one value has notes, and those can be shared.
        let Some(first) = all.next() else {
            return Notes::default();
        };
        let Some(second) = all.next() else {
            return Notes(Some(first));
        };

        let (mut flags, mut cause) = (Flags::default(), None);
        let origins = Origins::union([first, second].into_iter().chain(all).map(|contents| {
            flags = flags | contents.flags;
            cause = cause.take().or_else(|| contents.made_up_cause.clone());
            contents.origins.clone()
        }));
        Notes::new(flags, origins, cause)
    }
}

impl Value {
    pub(crate) fn flags(&self) -> Flags {
        let of_data = match &self.data {
            Data::Unknown(unknown) if unknown.ty.is_dynamic() => Flags::UNKNOWN | Flags::UNTYPED,
            Data::Unknown(_) => Flags::UNKNOWN,
            Data::MadeUp(_) => Flags::UNTYPED,
            _ => self
                .measures()
                .map_or(Flags::default(), |measures| measures.flags),
        };
        self.notes.flags() | of_data
    }

    /// Whether any of the flags holds for the value or for something within it.
    pub(crate) fn has(&self, any: Flags) -> bool {
        self.flags().has(any)
    }

    /// The value's own notes together with those of everything within it.
    pub(crate) fn deep_notes(&self) -> Notes {
        let mut notes = self.notes.clone();
        if self
            .measures()
            .is_some_and(|measures| measures.flags.has(Flags::NOTES))
        {
            let gather = || Notes::within(self.children());
            match &self.data {
                Data::Sequence(sequence) => notes.add(sequence.inner_notes(gather)),
                Data::Mapping(mapping) => notes.add(mapping.inner_notes(gather)),
                _ => {}
            }
        }
        notes
    }

    pub(crate) fn with_notes(mut self, notes: &Notes) -> Value {
        self.notes.add(notes);
        self
    }

    /// Marks the value as sensitive or ephemeral if anything within the inputs is.
    pub(crate) fn with_secrecy_of<'a>(self, inputs: impl IntoIterator<Item = &'a Value>) -> Value {
        self.with_notes(&Notes::within(inputs).only(Flags::SECRECY))
    }

    /// Adds the marks and origins of `container` itself, but not those of what is within it. An
    /// element needs them when it is taken out of a collection.
    #[must_use]
    pub fn inherit(self, container: &Value) -> Value {
        self.with_notes(&container.notes)
    }

    /// Drops the value's own notes of those kinds.
    pub(crate) fn without_own(&self, kinds: Flags) -> Value {
        Value {
            data: self.data.clone(),
            notes: self.notes.only(Flags::NOTES.without(kinds)),
        }
    }

    /// Drops notes of those kinds at every depth.
    pub(crate) fn without(&self, kinds: Flags) -> Value {
        let value = self.without_own(kinds);
        let Some(kind) = value.kind().filter(|_| value.has(kinds)) else {
            return value;
        };
        let children = value.children().map(|child| child.without(kinds)).collect();
        match value.elements() {
            Some(_) => Value::sequence(kind.clone(), children).inherit(&value),
            None => value.with_children(kind.clone(), children).inherit(&value),
        }
    }

    #[must_use]
    pub fn sensitive(self) -> Value {
        self.with_notes(&Notes::new(Flags::SENSITIVE, Origins::None, None))
    }

    pub fn is_sensitive(&self) -> bool {
        self.notes.flags().has(Flags::SENSITIVE)
    }

    pub fn contains_sensitive(&self) -> bool {
        self.has(Flags::SENSITIVE)
    }

    /// Drops the sensitive and ephemeral marks at every depth.
    #[must_use]
    pub fn without_marks(&self) -> Value {
        self.without(Flags::SECRECY)
    }

    #[must_use]
    pub fn ephemeral(self) -> Value {
        self.with_notes(&Notes::new(Flags::EPHEMERAL, Origins::None, None))
    }

    pub fn is_ephemeral(&self) -> bool {
        self.notes.flags().has(Flags::EPHEMERAL)
    }

    pub fn contains_ephemeral(&self) -> bool {
        self.has(Flags::EPHEMERAL)
    }

    /// Whether the value itself is made up, or was computed from something that is.
    pub fn is_made_up(&self) -> bool {
        self.notes.flags().has(Flags::MADE_UP)
    }

    pub fn contains_made_up(&self) -> bool {
        self.has(Flags::MADE_UP)
    }

    /// The attribute that the first made-up part goes back to.
    pub fn made_up_cause(&self) -> Option<Cause> {
        self.deep_notes().0?.made_up_cause.as_deref().cloned()
    }

    /// Adds an origin to the value itself.
    #[must_use]
    pub fn with_origin(self, instance: OriginId) -> Value {
        self.with_origins(Origins::One(instance))
    }

    #[must_use]
    pub fn with_origins(self, origins: Origins) -> Value {
        if origins.is_none() {
            self
        } else {
            self.with_notes(&Notes::new(Flags::ORIGINS, origins, None))
        }
    }

    /// Drops origins at every depth. An argument needs this before it becomes an attribute of an
    /// instance, so that a reader of the attribute depends only on that instance.
    #[must_use]
    pub fn without_origins(&self) -> Value {
        self.without(Flags::ORIGINS)
    }

    /// The origins of the value and of everything within it.
    pub fn origins(&self) -> Origins {
        self.deep_notes().origins()
    }

    pub fn own_origins(&self) -> Origins {
        self.notes.origins()
    }
}
