//! What an explanation is read from, and the names of things as links.

use std::ops::Deref;

use planground_lang::Span;
use planground_planner::{Change, ChangeId, Plan, ResourceId};
use planground_scenario::{self as scenario, Block, Lane, Origin, Ran};
use planground_sim::{Action, OperationId, Run};

use super::sentence::{code, excerpt, say};
use crate::view::{Placement, Shown, path_of};
use crate::wire::{self, Link, Sentence, Subject, SubjectKind};

/// A lane that has a plan.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub shown: &'a Shown,
    pub lane: &'a Lane,
    pub drawn: &'a wire::Lane,
    pub plan: &'a Plan,
    pub placed: &'a Placement,
}

/// A lane that has a run as well.
#[derive(Clone, Copy)]
pub struct Played<'a> {
    scene: Scene<'a>,
    pub ran: &'a Ran,
    pub run: &'a Run,
}

impl<'a> Deref for Played<'a> {
    type Target = Scene<'a>;
    fn deref(&self) -> &Scene<'a> {
        &self.scene
    }
}

pub fn subject(name: Sentence, kind: SubjectKind, index: u32) -> Sentence {
    name.linked(Link::Subject {
        subject: Subject { kind, index },
    })
}

impl Shown {
    /// ` (main.tf:7)`, or nothing.
    pub(super) fn at(&self, span: Option<Span>) -> Sentence {
        let Some(place) = span.map(|span| self.places.of(span)) else {
            return Sentence::default();
        };
        say!(
            " ({})",
            Sentence::from(format!("{}:{}", place.file, place.line)).linked(Link::Source { place })
        )
    }

    pub(super) fn r#box(&self, index: u32) -> Sentence {
        subject(
            code(&self.drawing.picture.boxes[index as usize].address),
            SubjectKind::Box,
            index,
        )
    }
}

impl<'a> Scene<'a> {
    pub fn of(shown: &'a Shown, index: usize) -> Option<Self> {
        let lane = &shown.lanes[index];
        let planned = lane.planned.as_ref()?;
        Some(Self {
            shown,
            lane,
            drawn: &shown.drawn[index],
            plan: &planned.plan,
            placed: shown.drawing.placement(planned),
        })
    }

    pub fn played(self) -> Option<Played<'a>> {
        let ran = self.lane.result.as_ref().ok()?;
        Some(Played {
            scene: self,
            ran,
            run: &ran.run,
        })
    }

    pub fn at(&self, span: Option<Span>) -> Sentence {
        self.shown.at(span)
    }

    pub fn change(&self, id: ChangeId) -> &'a Change {
        &self.plan.changes[id.0 as usize]
    }

    pub fn instance(&self, id: ChangeId) -> Sentence {
        subject(
            code(&self.change(id).address),
            SubjectKind::Cell,
            self.placed.cells[id.0 as usize],
        )
    }

    pub fn resource(&self, id: ResourceId) -> Sentence {
        self.shown.r#box(self.placed.boxes[id.0 as usize])
    }

    /// `parallelism = 10`, linked to its control.
    pub fn setting(&self, block: &Block, name: &str) -> Sentence {
        let value = block
            .value(name)
            .map(|value| format!(" = {value}"))
            .unwrap_or_default();
        self.control(
            excerpt(&format!("{name}{value}")),
            block,
            name,
            block.get(name).and_then(|given| given.span),
        )
    }

    /// `limit "aws_instance"`, linked to the control of one of its settings.
    pub fn block(&self, block: &Block, setting: &str) -> Sentence {
        let title = self.control(code(block.title()), block, setting, block.header);
        match block.origin {
            Origin::Profile(name) => say!("{} in the built-in {} profile", title, name),
            Origin::Configuration => say!("{} in the configuration", title),
            _ => title,
        }
    }

    pub fn control(
        &self,
        text: Sentence,
        block: &Block,
        name: &str,
        span: Option<Span>,
    ) -> Sentence {
        let place = span.map(|span| self.shown.places.of(span));
        text.linked(Link::Setting {
            path: path_of(block, &self.lane.variant.name),
            name: name.to_owned(),
            place,
        })
    }
}

impl Played<'_> {
    pub fn action(&self, id: OperationId) -> Action {
        self.ran.prepared.operation(id).1
    }

    pub fn change_of(&self, id: OperationId) -> ChangeId {
        ChangeId(self.run.simulation().graph().work().operations[id as usize].instance)
    }

    /// `create`, `destroy` and so on.
    pub fn noun(&self, id: OperationId) -> &'static str {
        match self.action(id) {
            Action::Refresh => "refresh",
            action => scenario::action_name(action),
        }
    }

    /// `the create of acme_vm.node[0]`
    pub fn operation(&self, id: OperationId) -> Sentence {
        let change = self.change(self.change_of(id));
        let object = if change.deposed.is_some() {
            "a deposed object of "
        } else {
            ""
        };
        say!("the {} of {}{}", self.noun(id), object, self.named(id))
    }

    /// The operation's address alone.
    pub fn named(&self, id: OperationId) -> Sentence {
        subject(
            code(&self.change(self.change_of(id)).address),
            SubjectKind::Operation,
            id,
        )
    }

    /// As [`Self::operation`], but just `its destroy` if it belongs to the same instance as
    /// `speaking_of`.
    pub fn other_operation(&self, id: OperationId, speaking_of: OperationId) -> Sentence {
        if self.change_of(id) == self.change_of(speaking_of) {
            subject(say!("its {}", self.noun(id)), SubjectKind::Operation, id)
        } else {
            self.operation(id)
        }
    }
}
