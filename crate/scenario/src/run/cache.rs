//! The results of each stage, kept while the configuration's files stay the same.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use planground_lang::FileId;
use planground_planner::{Configuration, Dialect, State};
use planground_sim::{Graph, Run, Simulation, Work};

use crate::{Planned, Refused};

/// The most results of one stage, so that a sweep over settings does not keep them all.
const KEPT: usize = 8;

/// The latest results of one stage. Keys are compared by the caller, as some are large and some are
/// identities.
pub(super) struct Recent<Key, Value> {
    /// Least recently used first, each with whether it was used since the last [`Recent::age`].
    entries: RefCell<Vec<(Key, Value, bool)>>,
}

impl<Key, Value> Default for Recent<Key, Value> {
    fn default() -> Self {
        Self {
            entries: RefCell::default(),
        }
    }
}

impl<Key, Value: Clone> Recent<Key, Value> {
    pub fn find(&self, fits: impl Fn(&Key, &Value) -> bool) -> Option<Value> {
        let mut entries = self.entries.borrow_mut();
        let position = entries
            .iter()
            .position(|(key, value, _)| fits(key, value))?;
        let (key, value, _) = entries.remove(position);
        entries.push((key, value.clone(), true));
        Some(value)
    }

    pub fn keep(&self, key: Key, value: Value) -> Value {
        let mut entries = self.entries.borrow_mut();
        if entries.len() == KEPT {
            entries.remove(0);
        }
        entries.push((key, value.clone(), true));
        value
    }

    /// Drops what was not used since the last call.
    fn age(&self) {
        self.entries
            .borrow_mut()
            .retain_mut(|(_, _, used)| std::mem::take(used));
    }
}

/// What a result was made from, as text.
pub(super) struct Request {
    pub text: String,
    /// The one text of `scenario.hcl` for which the result holds, if it has diagnostics that point
    /// there.
    pub only_for: Option<FileId>,
}

#[derive(Default)]
pub(super) struct Cache {
    pub configurations: Recent<(Rc<str>, Dialect), Result<Rc<Configuration>, Refused>>,
    pub states: Recent<Request, Result<Rc<State>, Refused>>,
    pub plans: Recent<Request, Result<Rc<Planned>, Refused>>,
    /// Each under its work, which it keeps alive.
    pub graphs: Recent<Arc<Work>, Arc<Graph>>,
    pub simulations: Recent<Arc<Graph>, Arc<Simulation>>,
    pub runs: Recent<(Arc<Simulation>, u64), Rc<Run>>,
}

impl Cache {
    /// Drops the large results that the last scenario had no use for. Configurations and states
    /// stay: a plan that is found does not ask for them, and the next one will.
    pub fn age(&self) {
        self.plans.age();
        self.graphs.age();
        self.simulations.age();
        self.runs.age();
    }
}
