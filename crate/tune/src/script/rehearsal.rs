//! Plans and simulates the applies of a script, one after the other.

use std::rc::Rc;

use planground_lang::{Diagnostic, Value};
use planground_planner::{
    Action as PlannedAction, ActionReason, Change, Ending, OperationId, State, Target, Targets,
};
use planground_scenario::words::first_error;
use planground_scenario::{Prepared, Ran, Refused, Scenario, Stage, Variant};
use planground_sim::{self as sim, Action, InstanceId, Millis, Order};
use rustc_hash::FxHashSet;

use super::changes::Step;
use super::lane::Record;
use super::scope::Scope;
use super::stages::ScriptStage;
use super::{ScriptApply, targeted};

/// Instances are numbered as in the variant's own plan.
pub(super) struct Rehearsal<'a> {
    scenario: &'a Scenario,
    model: &'a Ran,
    scope: &'a Scope,
    /// The variant as Terraform runs it.
    stock: Variant,
    /// The limits that select each instance.
    limits: Vec<Vec<u32>>,
    state: Rc<State>,
    /// Replacements that must be asked for, because their cause is a flag or may be gone by their
    /// turn.
    to_replace: Vec<Target>,
    now: Millis,
    /// For each operation of an imported plan.
    is_done: Vec<bool>,
    pub applies: Vec<ScriptApply>,
    /// For each apply, its creates, updates and destroys, in address order.
    pub changed: Vec<Vec<(InstanceId, Action)>>,
    /// For each apply, what its real plan must list.
    pub listed: Vec<Vec<Step>>,
    /// For each apply, the members to wait for afterwards.
    pub awaited: Vec<Vec<Target>>,
    pub record: Record,
}

fn stock(variant: &Variant) -> Result<Variant, Diagnostic> {
    let mut stock = Variant {
        limits: Vec::new(),
        rollouts: Vec::new(),
        ..variant.clone()
    };
    stock.settings.set("stock", &Value::bool(true))?;
    stock
        .settings
        .set("dependencies", &Value::string("resource"))?;
    if variant.order() == Order::CriticalPath {
        stock.settings.set("order", &Value::string("ready"))?;
    }
    Ok(stock)
}

fn texts(targets: &[Target]) -> Vec<String> {
    targets.iter().map(Target::to_string).collect()
}

impl<'a> Rehearsal<'a> {
    /// These stages, then the full apply.
    pub fn run(
        scenario: &'a Scenario,
        variant: &Variant,
        model: &'a Ran,
        scope: &'a Scope,
        stages: &[ScriptStage],
    ) -> Result<Self, Refused> {
        let (planned, simulation) = (&model.prepared.planned, model.run.simulation());
        let mut limits = vec![Vec::new(); planned.plan.changes.len()];
        for (id, limit) in (0..).zip(&simulation.settings().limits) {
            for operation in &limit.operations {
                let own: &mut Vec<u32> = &mut limits
                    [simulation.graph().work().operations[*operation as usize].instance as usize];
                own.extend((!own.contains(&id)).then_some(id));
            }
        }
        let asked = (planned.plan.changes.iter()).filter(|change| {
            matches!(
                change.reason,
                Some(ActionReason::ByRequest | ActionReason::ByTriggers)
            )
        });
        let mut rehearsal = Rehearsal {
            scenario,
            model,
            scope,
            stock: stock(variant).map_err(|error| Refused::new(Stage::Ordering, vec![error]))?,
            is_done: vec![false; simulation.graph().work().operations.len()],
            limits,
            state: planned.before.clone(),
            to_replace: asked.map(|change| Target::from(&change.address)).collect(),
            now: 0,
            applies: Vec::new(),
            changed: Vec::new(),
            listed: Vec::new(),
            awaited: Vec::new(),
            record: Record::default(),
        };
        if !stages.is_empty()
            && planned
                .plan
                .changes
                .iter()
                .any(|change| change.moved_from.is_some())
        {
            rehearsal.record_moves();
        }
        for stage in stages.iter().chain([&ScriptStage::default()]) {
            rehearsal
                .apply(stage)
                .map_err(|refused| rehearsal.cannot_plan(stage, refused))?;
        }
        Ok(rehearsal)
    }

    /// Lower is better.
    pub fn cost(&self) -> (bool, bool, Millis, Millis) {
        let lane = self.record.lane(self.model);
        (
            self.stray_change().is_some(),
            !lane.succeeded,
            lane.services
                .iter()
                .map(|service| service.downtime_ms)
                .sum(),
            lane.duration_ms,
        )
    }

    /// The first change to an instance that the variant leaves alone, with the number of its apply.
    pub fn stray_change(&self) -> Option<(usize, &Step)> {
        let whole = &self.model.prepared.planned.plan;
        let changing: FxHashSet<_> = whole
            .changes
            .iter()
            .filter_map(Step::of)
            .map(|step| step.address)
            .collect();
        (1..).zip(&self.listed).find_map(|(number, steps)| {
            Some((
                number,
                steps
                    .iter()
                    .find(|step| !changing.contains(&step.address))?,
            ))
        })
    }

    fn record_moves(&mut self) {
        if !self.scope.is_imported {
            self.state = Rc::new(
                self.model
                    .prepared
                    .planned
                    .plan
                    .state_after(&|_| Ending::Skipped),
            );
        }
        let parallelism = self.stock.parallelism();
        self.applies.push(ScriptApply {
            refresh_only: true,
            parallelism,
            span_ms: Some((0, 0)),
            ..Default::default()
        });
        self.changed.push(Vec::new());
        self.listed.push(Vec::new());
        self.awaited.push(Vec::new());
    }

    /// The plan of one apply, and which of its operations run.
    fn plan(&self, targets: &[Target]) -> Result<(Rc<Prepared>, Vec<bool>), Refused> {
        if self.scope.is_imported {
            let prepared = self.scenario.prepare(&self.stock)?;
            let covered = targeted::covered(&prepared, self.scope, targets);
            let runs = covered
                .iter()
                .zip(&self.is_done)
                .map(|(covered, done)| *covered && !done)
                .collect();
            return Ok((prepared, runs));
        }
        let planned =
            self.scenario
                .plan_again(&self.stock, self.state.clone(), targets, &self.to_replace)?;
        let prepared = self
            .scenario
            .prepare_planned(&self.stock, Rc::new(planned))?;
        let all = vec![true; prepared.simulation.graph().work().operations.len()];
        Ok((prepared, all))
    }

    fn apply(&mut self, stage: &ScriptStage) -> Result<(), Refused> {
        let (prepared, runs) = self.plan(&stage.targets)?;
        let (plan, whole) = (&prepared.planned.plan, &self.model.prepared.planned.plan);
        let in_whole: Vec<Option<InstanceId>> = plan
            .changes
            .iter()
            .map(|change| whole.find(&change.address).map(|id| id.0))
            .collect();
        let operations = prepared
            .simulation
            .graph()
            .work()
            .operations
            .iter()
            .zip(&runs);
        let operations: Vec<(InstanceId, Action)> = operations
            .filter(|(_, runs)| **runs)
            .map(|(it, _)| (it.instance, it.action))
            .collect();
        let changes = operations
            .iter()
            .filter(|(_, action)| !matches!(action, Action::Read | Action::Refresh));
        let changed: Vec<_> = changes
            .filter_map(|&(id, action)| Some((in_whole[id as usize]?, action)))
            .collect();
        let listed = self.steps(&prepared, &runs);
        if listed.is_empty() && !stage.targets.is_empty() {
            return Ok(());
        }
        let mut instances: Vec<InstanceId> =
            operations.iter().map(|(instance, _)| *instance).collect();
        instances.sort();
        instances.dedup();
        let parallelism =
            self.parallelism(&mut instances.iter().filter_map(|id| in_whole[*id as usize]));
        let simulation = targeted::restricted(&prepared.simulation, &runs, parallelism);
        let Some(run) = simulation.and_then(|simulation| simulation.run(self.scenario.seed).ok())
        else {
            let error = Diagnostic::error(
                "Simulation stopped",
                "The apply goes past the limits of the simulation.",
            );
            return Err(Refused::new(Stage::Running, vec![error]));
        };

        let replaced = instances
            .iter()
            .map(|id| &plan.changes[*id as usize])
            .filter(|it| it.action.is_replacement());
        let replaced: FxHashSet<Target> = replaced.map(|change| (&change.address).into()).collect();
        let replace: Vec<Target> = self
            .to_replace
            .extract_if(.., |target| replaced.contains(target))
            .collect();
        let own_targets = if stage.targets.is_empty() {
            &self.scope.targets
        } else {
            &stage.targets
        };
        let summary = run.summary();
        self.applies.push(ScriptApply {
            targets: texts(own_targets),
            replace: texts(&replace),
            parallelism,
            refresh_only: false,
            wait_for: texts(&stage.wait_for),
            pause_ms: stage.pause,
            operations: operations.len() as u32,
            span_ms: (!self.record.has_failed).then_some((self.now, self.now + summary.duration)),
        });
        if !self.record.has_failed {
            self.record.add(&run, &in_whole, self.now);
            self.record.has_failed |= stage.targets.is_empty() && !plan.outcome().errors.is_empty();
            self.now += self.healthy_at(&run, &prepared, &stage.wait_for) + stage.pause;
        }
        self.changed.push(changed);
        self.listed.push(listed);
        self.awaited.push(stage.wait_for.clone());
        if self.scope.is_imported {
            self.is_done
                .iter_mut()
                .zip(&runs)
                .for_each(|(done, runs)| *done |= runs);
        } else if !stage.targets.is_empty() {
            // The rest of the script is written for the case that this apply succeeds.
            self.state = Rc::new(plan.state_after(&|_| Ending::Completed));
        }
        Ok(())
    }

    /// What a real plan lists for an apply that runs these operations.
    fn steps(&self, prepared: &Prepared, runs: &[bool]) -> Vec<Step> {
        let is_run =
            |operation: Option<OperationId>| operation.is_some_and(|id| runs[id.0 as usize]);
        let step = |change: &Change| match (is_run(change.apply), is_run(change.delete)) {
            (false, false) => None,
            // In an imported plan, an earlier apply has made the new object, and only the old one
            // is left.
            (false, true) if change.action == PlannedAction::CreateThenDelete => {
                Some(Step::destroying_deposed(change))
            }
            _ => Step::of(change),
        };
        prepared
            .planned
            .plan
            .changes
            .iter()
            .filter_map(step)
            .collect()
    }

    /// The highest parallelism at which an apply of these instances cannot exceed any limit.
    fn parallelism(&self, instances: &mut dyn Iterator<Item = InstanceId>) -> u32 {
        let limits = &self.model.run.simulation().settings().limits;
        let mut counts = vec![0; limits.len()];
        instances
            .flat_map(|id| &self.limits[id as usize])
            .for_each(|limit| counts[*limit as usize] += 1);
        let exceeded = limits
            .iter()
            .zip(counts)
            .filter(|(limit, count)| *count > limit.parallelism);
        exceeded
            .map(|(limit, _)| limit.parallelism)
            .fold(self.stock.parallelism(), u32::min)
    }

    /// When an apply has ended and these members are healthy.
    fn healthy_at(&self, run: &sim::Run, prepared: &Prepared, members: &[Target]) -> Millis {
        let operations = run
            .simulation()
            .graph()
            .work()
            .operations
            .iter()
            .zip(&run.trace().healthy);
        let members = Targets::new(members);
        let awaited = operations.filter(|(operation, healthy)| {
            let address = &prepared.planned.plan.changes[operation.instance as usize].address;
            **healthy != sim::NEVER && members.contain(address)
        });
        awaited
            .map(|(_, healthy)| *healthy)
            .fold(run.summary().duration, Millis::max)
    }

    fn cannot_plan(&self, stage: &ScriptStage, refused: Refused) -> Refused {
        let which = stage
            .targets
            .first()
            .map_or("The full apply".to_owned(), |it| {
                format!("The apply that targets {it}")
            });
        let detail = format!(
            "{which} would be refused. {}",
            first_error(&refused.diagnostics)
        );
        let span = refused
            .diagnostics
            .iter()
            .find(|it| it.is_error())
            .and_then(|error| error.span);
        let mut error = Diagnostic::error("The variant has no script", detail).at(span);
        if self.scope.is_destroy {
            // A destroy plan does not list its moves, so the script cannot record them first.
            error = error.hint(
                "If something has moved, record that first with terraform apply -refresh-only.",
            );
        }
        Refused::new(refused.stage, vec![error])
    }
}
