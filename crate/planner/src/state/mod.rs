//! What exists.

pub(crate) mod ancestry;
pub(crate) mod existing;
pub(crate) mod marks;
mod read;
mod write;

use std::{collections::BTreeMap, rc::Rc};

use planground_lang::{DEFAULT_TIME, Value};

use crate::{Address, ProviderAddress};
use ancestry::{Ancestry, SetId};

/// The member of a state file, and of each of its objects, that only this project writes.
const MARK: &str = "planground";

/// The version of what is under [`MARK`].
const FORMAT: i64 = 1;

/// What exists. The default is nothing.
#[derive(Default)]
pub struct State {
    /// In address order. A deposed object follows its instance.
    pub(crate) objects: Vec<Object>,
    /// What each data source last answered, in address order.
    pub(crate) readings: Vec<Object>,
    pub(crate) ancestry: Ancestry,
    pub(crate) outputs: BTreeMap<Rc<str>, StoredOutput>,
    /// How many applies led here.
    pub(crate) serial: u64,
}

#[derive(Clone)]
pub(crate) struct StoredOutput {
    pub value: Value,
    pub sensitive: bool,
}

#[derive(Clone)]
pub(crate) struct Object {
    pub address: Address,
    pub deposed: Option<Rc<str>>,
    pub provider: Rc<ProviderAddress>,
    pub attributes: Value,
    /// Which attributes the provider set. `None` for an object that a real provider made, where
    /// nobody can tell.
    pub computed: Option<Rc<[Rc<str>]>>,
    /// What its made-up attributes derive from.
    pub seed: u64,
    pub dependencies: Option<SetId>,
    pub tainted: bool,
    pub create_before_destroy: bool,
}

impl State {
    /// When the apply that starts from this state takes place, in seconds since 1970: one an hour.
    pub(crate) fn apply_time(&self) -> i64 {
        DEFAULT_TIME + (self.serial % 1_000_000) as i64 * 3_600
    }
    /// Each root output's name and value, and whether it is sensitive.
    pub fn outputs(&self) -> impl Iterator<Item = (&str, &Value, bool)> {
        self.outputs
            .iter()
            .map(|(name, output)| (&**name, &output.value, output.sensitive))
    }

    /// The address of every object, deposed ones included.
    pub fn addresses(&self) -> impl Iterator<Item = &Address> {
        self.objects.iter().map(|object| &object.address)
    }
}

impl Object {
    /// Address order, in which a deposed object follows its instance.
    pub fn compare_places(&self, other: &Object) -> std::cmp::Ordering {
        (&self.address, &self.deposed).cmp(&(&other.address, &other.deposed))
    }
}

pub(crate) fn sort(objects: &mut [Object]) {
    objects.sort_by(Object::compare_places);
}
