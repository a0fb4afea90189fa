//! The imported plan as a scenario keeps it. This is a released format: see `docs/import.md`.
//!
//! The `import` crate writes it, and this module reads it for a run.

mod load;
mod read;
mod recording;

use std::rc::Rc;

use planground_planner::{Action, ActionReason, Address, OperationKind};
use planground_sim::Millis;

pub use load::plan;
pub(crate) use load::{check_settings, load};
pub use read::read;
pub(crate) use recording::check_replay;
pub use recording::{Recording, error_percent};

/// The latest version of the format.
pub const FORMAT: i64 = 2;

/// What an imported plan says about itself as a whole. Format 2 added it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Header {
    /// It was made with `-target` or `-exclude`, so it may leave changes out.
    pub partial: bool,
    /// Its addresses are not the real ones.
    pub anonymized: bool,
}

pub const ACTIONS: [(&str, Action); 8] = [
    ("none", Action::NoOp),
    ("create", Action::Create),
    ("read", Action::Read),
    ("update", Action::Update),
    ("destroy, create", Action::DeleteThenCreate),
    ("create, destroy", Action::CreateThenDelete),
    ("destroy", Action::Delete),
    ("forget", Action::Forget),
];

/// One instance, or one deposed object of it.
#[derive(Clone, Debug)]
pub struct Instance {
    pub address: Address,
    pub deposed: Option<Rc<str>>,
    pub action: Action,
    pub reason: Option<ActionReason>,
    pub forced_by: Vec<Rc<str>>,
    pub moved_from: Option<Address>,
    pub importing: bool,
    pub tainted: bool,
    /// Of a plain destroy. A replacement's is in its action.
    pub create_before_destroy: bool,
    /// The source. Needed only where the outline has no block to say it.
    pub provider: Option<Rc<str>>,
    /// The blocks that the state says it depends on.
    pub dependencies: Rc<[Address]>,
    pub uses: Vec<Use>,
    pub before: Values,
    pub after: Values,
    /// The attributes that are not known until the apply.
    pub unknown: Vec<Rc<str>>,
    /// Of the create, update or read, and of the destroy.
    pub times: [Time; 2],
}

/// An argument takes its value from this instance, and not from all of its block.
#[derive(Clone, Debug)]
pub struct Use {
    pub argument: Rc<str>,
    pub address: Address,
    /// Paired by key, for want of an id.
    pub guessed: bool,
}

/// Stand-ins or times, by attribute path. Several make a list.
pub type Values = Vec<(Rc<str>, Vec<Rc<str>>)>;

/// What the log says about one operation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Time {
    /// From the start of the first operation.
    pub start: Option<Millis>,
    pub took: Option<Millis>,
    pub failed: bool,
    /// For one that the log does not show completing: what those like it took.
    pub assumed: Option<Millis>,
}

impl Time {
    /// What it takes when it succeeds.
    pub fn expected(&self) -> Option<Millis> {
        self.took.filter(|_| !self.failed).or(self.assumed)
    }
}

impl Instance {
    pub fn new(address: Address) -> Instance {
        Instance {
            address,
            deposed: None,
            action: Action::NoOp,
            reason: None,
            forced_by: Vec::new(),
            moved_from: None,
            importing: false,
            tainted: false,
            create_before_destroy: false,
            provider: None,
            dependencies: Rc::default(),
            uses: Vec::new(),
            before: Vec::new(),
            after: Vec::new(),
            unknown: Vec::new(),
            times: Default::default(),
        }
    }

    /// What instances are sorted by.
    pub fn place(&self) -> (&Address, &Option<Rc<str>>) {
        (&self.address, &self.deposed)
    }

    pub fn operations(&self) -> &'static [OperationKind] {
        match self.action {
            Action::NoOp | Action::Forget => &[],
            Action::Create => &[OperationKind::Create],
            Action::Read => &[OperationKind::Read],
            Action::Update => &[OperationKind::Update],
            Action::Delete => &[OperationKind::Delete],
            Action::DeleteThenCreate => &[OperationKind::Delete, OperationKind::Create],
            Action::CreateThenDelete => &[OperationKind::Create, OperationKind::Delete],
        }
    }

    pub fn time(&self, kind: OperationKind) -> Time {
        self.times[usize::from(kind == OperationKind::Delete)]
    }

    pub fn time_mut(&mut self, kind: OperationKind) -> &mut Time {
        &mut self.times[usize::from(kind == OperationKind::Delete)]
    }
}

/// The field that holds an operation's time.
pub fn field_of(kind: OperationKind) -> &'static str {
    if kind == OperationKind::Delete {
        "destroy"
    } else {
        kind.name()
    }
}
