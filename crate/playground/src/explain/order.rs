//! Why one thing comes after another.

use planground_planner::{self as planner, EdgeKind};
use planground_report::edges::Reasoned;
use planground_scenario::planned_reason;
use planground_sim::{Action, NEVER, OperationId, Reason};

use super::scene::{Played, Scene};
use super::sentence::{code, count, excerpt, list, moment, say};
use crate::view::{Shown, waits};
use crate::wire::{Explanation, Sentence, Topic};

/// The most groups of dependencies that are told.
const MAX_GROUPS: usize = 8;

impl Shown {
    /// Why the block `dependent` depends on the block `dependency`, without a full stop.
    pub(super) fn dependence(
        &self,
        dependent: Sentence,
        dependency: Sentence,
        reason: planner::Reason,
    ) -> Sentence {
        let through = self.through(&dependency, reason);
        let template = match reason.kind {
            EdgeKind::DependsOn => "`depends_on` makes {} wait for {}{}",
            EdgeKind::Repetition => "which instances {} has depends on {}{}",
            EdgeKind::Provider => "the provider of {} is configured from {}{}",
            EdgeKind::Trigger => "`replace_triggered_by` ties {} to {}{}",
            EdgeKind::Check => "{} is in a `check` block, so it comes after {}{}",
            EdgeKind::Stored => "the state remembers that {} depended on {}{}",
            EdgeKind::Reference if through.is_none() => "{} refers to {}{}",
            _ => "{} depends on {}{}",
        };
        say!(
            template,
            dependent,
            dependency,
            say!("{}{}", through.unwrap_or_default(), self.at(reason.span))
        )
    }

    /// `, through local.ids`, unless what is written names the dependency itself.
    fn through(&self, dependency: &Sentence, reason: planner::Reason) -> Option<Sentence> {
        let written = self.places.sources().snippet(reason.span?);
        let address = format!(".{}", dependency.parts.first()?.text);
        let ends = written
            .match_indices(['.', '['])
            .map(|(end, _)| end)
            .chain([written.len()]);
        // The first step alone, such as `var`, is no address.
        let is_direct = ends
            .skip(1)
            .any(|end| address.ends_with(&format!(".{}", &written[..end])));
        (!is_direct).then(|| say!(", through {}", excerpt(&written)))
    }
}

impl Played<'_> {
    /// Why `later` waits for `earlier`. `last` is the reason of the last edge between them.
    pub(super) fn why_after(
        &self,
        later: OperationId,
        earlier: OperationId,
        last: Reason,
    ) -> Vec<Sentence> {
        let direct = waits(self.ran, later..later + 1);
        let reason = direct
            .iter()
            .find(|edge| edge.from == earlier)
            .map_or(last, |edge| edge.reason);
        let mut sentences = vec![say!("{}.", self.rule_of_order(later, earlier, reason))];
        let resource = |id: OperationId| self.change(self.change_of(id)).resource;
        let is_sibling = |id: &OperationId| {
            resource(*id) == resource(earlier) && self.action(*id) == self.action(earlier)
        };
        let siblings = direct
            .iter()
            .map(|edge| edge.from)
            .filter(is_sibling)
            .count();
        // A literal index names one instance, and several of those need not be all.
        let is_all = || {
            (0..self.drawn.operations.cell.len() as OperationId)
                .filter(is_sibling)
                .count()
                == siblings
        };
        if siblings > 1 && matches!(reason, Reason::Terraform(_)) && is_all() {
            let noun = self.noun(earlier);
            let all = if siblings == 2 {
                format!("both {noun}s")
            } else {
                format!("all {}", count(siblings, noun))
            };
            let template =
                "Terraform orders whole resources, not single instances, so it waits for {} of {}.";
            sentences.push(say!(template, all, self.resource(resource(earlier))));
        }
        sentences
    }

    fn rule_of_order(&self, later: OperationId, earlier: OperationId, reason: Reason) -> Sentence {
        let [own, other] =
            [later, earlier].map(|id| self.resource(self.change(self.change_of(id)).resource));
        let planned = planned_reason(self.plan, reason);
        let at = self.at(planned.and_then(|planned| planned.span));
        let kind = match reason {
            Reason::Terraform(_) | Reason::Uses(_) | Reason::Join => {
                planned.map_or(EdgeKind::Join, |planned| planned.kind)
            }
            Reason::DestroyOrder(_) => EdgeKind::DestroyOrder,
            Reason::Replacement => EdgeKind::Replace,
            Reason::CreateFirst => {
                return say!(
                    "this replacement creates the new object before it destroys the old one"
                );
            }
            Reason::DestroyFirst(_) => {
                return say!(
                    "{} and {} are linked{}, and destroys come before creates and updates",
                    own,
                    other,
                    at
                );
            }
            Reason::MovedOver(_) => {
                return say!(
                    "the old object of {} stays until {} has moved over{}",
                    own,
                    other,
                    at
                );
            }
            Reason::Health => {
                return say!(
                    "a rollout moves on only once the new object of {} is healthy",
                    other
                );
            }
            Reason::Rollout => {
                return say!("a rollout opens a step only once there is a place for it");
            }
            Reason::SharedDependency => {
                return say!(
                    "several members use {}, so it changes before the rollout's first step",
                    other
                );
            }
            Reason::Refresh => {
                return say!("every existing object is refreshed before anything changes");
            }
        };
        match kind {
            EdgeKind::Replace => {
                say!("a replacement destroys the old object before it creates the new one")
            }
            EdgeKind::CreateBeforeDestroy if self.change_of(later) == self.change_of(earlier) => {
                say!("with `create_before_destroy`, the old object stays until the new one exists")
            }
            EdgeKind::CreateBeforeDestroy => {
                let what = if self.action(earlier) == Action::Update {
                    "updated"
                } else {
                    "created"
                };
                say!(
                    "with `create_before_destroy`, the old object of {} stays until {} is {}{}",
                    own,
                    other,
                    what,
                    at
                )
            }
            EdgeKind::DestroyOrder => {
                say!(
                    "{} depends on {}{}, and destroys run backwards: dependents go first",
                    other,
                    own,
                    at
                )
            }
            EdgeKind::DependencyDestroyed => {
                say!(
                    "{} depends on {}{}, so it changes only after that is destroyed",
                    own,
                    other,
                    at
                )
            }
            EdgeKind::DependentDestroyed => {
                say!(
                    "{} depends on {}{}, and is destroyed before anything that it depends on changes",
                    other,
                    own,
                    at
                )
            }
            kind => self.shown.dependence(
                own,
                other,
                planner::Reason {
                    kind,
                    span: planned.and_then(|it| it.span),
                },
            ),
        }
    }

    /// The rule of order, to follow a sentence that has named `earlier`. The commonest rules need
    /// not name it again.
    fn in_short(&self, later: OperationId, earlier: OperationId, reason: Reason) -> Sentence {
        let planned = planned_reason(self.plan, reason)
            .filter(|_| matches!(reason, Reason::Terraform(_) | Reason::Uses(_)));
        let Some(planned) =
            planned.filter(|it| matches!(it.kind, EdgeKind::Reference | EdgeKind::DependsOn))
        else {
            return say!(": {}", self.rule_of_order(later, earlier, reason));
        };
        let through = self.shown.through(
            &self.resource(self.change(self.change_of(earlier)).resource),
            planned,
        );
        let why = match planned.kind {
            EdgeKind::DependsOn => "because of `depends_on`{}{}",
            _ if through.is_some() => "which it depends on{}{}",
            _ => "which it refers to{}{}",
        };
        say!(
            ", {}",
            say!(why, through.unwrap_or_default(), self.at(planned.span))
        )
    }

    /// All that the operation waits for, with like operations of one resource told together.
    pub(super) fn order(&self, id: OperationId) -> Vec<Sentence> {
        let (graph, noun) = (self.run.simulation().graph(), self.noun(id));
        let group = |edge: &Reasoned<Reason>| {
            let change = self.change_of(edge.from);
            (
                self.change(change).resource,
                change == self.change_of(id),
                self.noun(edge.from),
            )
        };
        let mut direct = waits(self.ran, id..id + 1);
        let mut sentences = Vec::new();
        if let Some(step) = graph.step_of(id) {
            // Its step stands for all the steps before it.
            direct.retain(|edge| {
                !matches!(edge.reason, Reason::Rollout | Reason::Health)
                    || graph.step_of(edge.from) == Some(step)
            });
            let opened = self.run.trace().steps[step as usize].opened;
            let when = if opened == NEVER {
                say!("never opens")
            } else {
                say!("opens at {}", moment(opened))
            };
            sentences.push(say!(
                "The {} is part of the rollout's step for {}, which {}.",
                noun,
                self.member(step),
                when
            ));
        } else if direct.is_empty() {
            sentences.push(say!("The {} waits for no other operation.", noun));
        }
        direct.sort_by_key(group);
        let groups: Vec<_> = direct.chunk_by(|a, b| group(a) == group(b)).collect();
        let tell = |edges: &&[Reasoned<Reason>]| {
            let Reasoned { from, reason, .. } = edges[0];
            let earlier = match edges.len() {
                1 => self.other_operation(from, id),
                many => say!(
                    "{} of {}",
                    count(many, self.noun(from)),
                    self.resource(group(&edges[0]).0)
                ),
            };
            say!(
                "The {} comes after {}{}.",
                noun,
                earlier,
                self.in_short(id, from, reason)
            )
        };
        let (told, rest) = groups.split_at(groups.len().min(MAX_GROUPS));
        let more = list(rest, |edges| self.resource(group(&edges[0]).0));
        sentences.extend(
            told.iter()
                .map(tell)
                .chain((!rest.is_empty()).then(|| say!("It also comes after {}.", more))),
        );
        sentences
    }
}

pub fn edge(shown: &Shown, index: u32) -> Option<Explanation> {
    let (picture, drawing) = (&shown.drawing.picture, &shown.drawing);
    let drawn = picture.edges.get(index as usize)?;
    let Reasoned { from, to, reason } = *drawing
        .dependencies
        .iter()
        .find(|it| (it.from, it.to) == (drawn.from, drawn.to))?;
    let [dependency, dependent] = [from, to].map(|index| &picture.boxes[index as usize].address);
    let mut answer = Explanation::new(
        format!("{dependency} → {dependent}"),
        reason.span.map(|span| shown.places.of(span)),
    );
    let is_data = |index: u32| picture.boxes[index as usize].is_data;
    let effect = match reason.kind {
        EdgeKind::Stored => "This orders destroys only: {} goes before {}.",
        _ if is_data(from) => {
            "So {} waits for {} if that is read during the apply, and not while planning."
        }
        _ if is_data(to) => "So if {} is read during the apply, it waits for {}.",
        _ => "So {} is created and updated after {}, and destroyed before it.",
    };
    let why = say!(
        "{}.",
        shown.dependence(shown.r#box(to), shown.r#box(from), reason)
    );
    answer.add(
        Topic::Order,
        "Why this edge",
        vec![why, say!(effect, code(dependent), code(dependency))],
    );
    Some(answer)
}

pub fn operation_edge(shown: &Shown, lane: usize, index: u32) -> Option<Explanation> {
    let played = Scene::of(shown, lane)?.played()?;
    let edge = played.drawn.operation_edges.as_ref()?.get(index as usize)?;
    let reason = waits(played.ran, edge.to..edge.to + 1)
        .into_iter()
        .find(|it| it.from == edge.from)?
        .reason;
    let span = planned_reason(played.plan, reason).and_then(|planned| planned.span);
    let title = format!("{} → {}", played.title(edge.from), played.title(edge.to));
    let mut answer = Explanation::new(title, span.map(|span| shown.places.of(span)));
    let wait = say!(
        "{} waits for {}.",
        played.operation(edge.to),
        played.other_operation(edge.from, edge.to)
    );
    answer.add(
        Topic::Order,
        "Why this edge",
        [vec![wait], played.why_after(edge.to, edge.from, reason)].concat(),
    );
    Some(answer)
}
