//! The event loop, and the start and end of an operation.

use std::collections::VecDeque;

use super::agenda::{Agenda, Due};
use super::backoff::Waits;
use super::capacity::Pool;
use super::chance::{Dice, Draw};
use super::health::Health;
use super::objects::Objects;
use super::progress::Progress;
use super::queue::{Queue, Turn};
use super::{Chains, MAX_TIME, Shift, Simulation, Stopped, Tokens};
use crate::{
    Blame, Condition, Event, EventKind, Failure, Figures, Graph, Millis, NEVER, OperationId,
    OperationResult, Order, Trace,
};

/// Where an operation is. It only moves down this list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum TaskState {
    /// It waits for its dependencies or its slots.
    #[default]
    Waiting,
    /// It holds its slots and queues for the provider's lock.
    Queueing,
    /// It holds its slots and its lock, and is between attempts.
    Trying,
    /// The cloud has accepted it.
    Working,
    Ended,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Task {
    pub stage: TaskState,
    /// How many started before it. Attempts in one instant are made in this order.
    pub turn: u32,
    pub attempts: u32,
    /// When it times out, until that is on the agenda. Most operations are known to end sooner, and
    /// never add it.
    pub deadline: Millis,
    /// Kept from its first backoff on.
    pub dice: Dice,
}

/// A provider's own lock.
#[derive(Clone, Debug, Default)]
pub(super) struct Lock {
    pub held: bool,
    pub queue: VecDeque<OperationId>,
}

pub(super) struct Scheduler<'a> {
    pub simulation: &'a Simulation,
    pub graph: &'a Graph,
    pub seed: u64,
    pub durations: &'a [Millis],
    chains: &'a Chains<'a>,
    pub trace: Option<&'a mut Trace>,
    pub summary: Figures,

    pub now: Millis,
    pub agenda: Agenda,
    pub progress: Progress,
    pub tasks: Vec<Task>,
    queue: Queue<'a>,
    started: u32,
    in_flight: u32,

    pub attempts: u32,
    pub buckets: Vec<Tokens>,
    pub locks: Vec<Lock>,
    /// For each conflict key, whether an operation with it is working.
    pub busy: Vec<bool>,
    pub pools: Vec<Pool>,
    /// One for each behaviour.
    pub waits: Vec<Waits>,
    pub objects: Objects<'a>,
    pub health: Health<'a>,
}

impl Scheduler<'_> {
    pub fn run(
        simulation: &Simulation,
        seed: u64,
        trace: Option<&mut Trace>,
    ) -> Result<Figures, Stopped> {
        let (graph, settings) = (simulation.graph(), simulation.settings());
        let durations = &simulation.durations(seed);
        let chains = &Chains::new(simulation, durations);
        let mut scheduler = Scheduler {
            simulation,
            graph,
            seed,
            durations,
            chains,
            trace,
            summary: Figures {
                lower_bound: chains.lower_bound().0,
                ..Figures::default()
            },
            now: 0,
            agenda: Agenda::default(),
            progress: Progress::new(graph),
            tasks: vec![Task::default(); durations.len()],
            queue: Queue::new(&simulation.lanes, &settings.limits),
            started: 0,
            in_flight: 0,
            attempts: 0,
            buckets: settings.buckets.iter().copied().map(Tokens::new).collect(),
            locks: vec![Lock::default(); simulation.lock_keys],
            busy: vec![false; simulation.conflict_keys],
            pools: settings.capacities.iter().copied().map(Pool::new).collect(),
            waits: vec![Waits::default(); settings.behaviours.len()],
            objects: Objects::new(simulation),
            health: Health::new(simulation),
        };
        scheduler.begin();
        scheduler.drain()?;
        let Scheduler {
            summary,
            health,
            started,
            ..
        } = scheduler;
        Ok(Figures {
            skipped: durations.len() as u32 - started,
            services: health.finish(summary.settled),
            ..summary
        })
    }

    /// Within an instant: endings and readiness, then steps open, then retries, then starts. Each
    /// start goes back to the top, since what takes no time ends before the next one starts.
    fn drain(&mut self) -> Result<(), Stopped> {
        let slots = self.simulation.settings().parallelism.max(1);
        loop {
            let last = if self.progress.has_steps_to_open() {
                Due::Timeout
            } else {
                Due::Attempt
            };
            if let Some((due, subject)) = self.agenda.take(self.now, last) {
                self.handle(due, subject)?;
            } else if self.progress.has_steps_to_open() {
                self.open_steps();
            } else if self.in_flight < slots
                && !self.queue.is_empty()
                && let Some(operation) = self.queue.pop()
            {
                self.start(operation)?;
            } else if let Some(next) = self.agenda.next_time() {
                self.now = next;
            } else {
                return Ok(());
            }
        }
    }

    fn handle(&mut self, due: Due, subject: u32) -> Result<(), Stopped> {
        match due {
            Due::Close => self.close_step(subject),
            Due::Ready => {
                self.check_time(subject)?;
                self.become_ready(subject);
            }
            Due::Pool => self.look_at_pool(subject)?,
            Due::Healthy => self.become_healthy(subject)?,
            _ if self.tasks[subject as usize].stage == TaskState::Ended => {}
            Due::Finish => self.finish(subject)?,
            Due::Timeout => self.fail(subject, Failure::Timeout)?,
            Due::Attempt => self.attempt(subject)?,
        }
        Ok(())
    }

    pub fn record(&mut self, kind: EventKind) {
        if let Some(trace) = &mut self.trace {
            trace.record(Event { at: self.now, kind });
        }
    }

    pub fn dice(&self, operation: OperationId) -> Dice {
        Dice::new(self.seed, self.graph, operation)
    }

    pub fn check_time(&self, operation: OperationId) -> Result<(), Stopped> {
        if self.now > MAX_TIME {
            Err(Stopped::TooLong { operation })
        } else {
            Ok(())
        }
    }

    pub fn become_ready(&mut self, operation: OperationId) {
        if let Some(at) = self.simulation.settings_of(operation).not_before
            && at > self.now
        {
            return self.agenda.add(at, Due::Ready, 0, operation);
        }
        let rank = self.simulation.rank[operation as usize];
        let (urgency, tie) = match self.simulation.settings().order {
            Order::Ready => (0, rank),
            Order::Random => (0, self.dice(operation).bits(Draw::Tie) as u32),
            Order::CriticalPath => (self.chains.remaining(operation), rank),
        };
        self.queue
            .push(operation, Turn::new(urgency, self.now, tie));
        if let Some(trace) = &mut self.trace {
            trace.ready[operation as usize] = self.now;
        }
    }

    fn start(&mut self, operation: OperationId) -> Result<(), Stopped> {
        let own = self.simulation.settings_of(operation);
        let timeout = own.timeout.or(self.simulation.behaviour(operation).timeout);
        let deadline = timeout.map_or(NEVER, |timeout| self.now.saturating_add(timeout));
        self.tasks[operation as usize] = Task {
            stage: TaskState::Queueing,
            turn: self.started,
            deadline,
            ..Task::default()
        };
        self.started += 1;
        self.in_flight += 1;
        self.summary.peak_in_flight = self.summary.peak_in_flight.max(self.in_flight);
        self.record(EventKind::Started(operation));
        if self.graph.operation(operation).failing == Some(Condition::Precondition) {
            return self.fail(operation, Failure::Condition(Condition::Precondition));
        }
        self.take_lock(operation)
    }

    /// Ends an operation whose time is up.
    pub fn finish(&mut self, operation: OperationId) -> Result<(), Stopped> {
        let rate = self.simulation.behaviour(operation).fail_rate;
        if rate > 0.0 && self.dice(operation).fraction(Draw::Failure) < rate {
            return self.fail(operation, Failure::Injected);
        }
        match self.graph.operation(operation).failing {
            Some(condition) => self.fail(operation, Failure::Condition(condition)),
            None => self.end(operation, OperationResult::Completed),
        }
    }

    pub fn fail(&mut self, operation: OperationId, failure: Failure) -> Result<(), Stopped> {
        self.summary.timeouts += u32::from(failure == Failure::Timeout);
        self.end(operation, OperationResult::Failed(failure))
    }

    fn end(&mut self, operation: OperationId, outcome: OperationResult) -> Result<(), Stopped> {
        self.check_time(operation)?;
        self.leave_cloud(operation, outcome);
        self.tasks[operation as usize].stage = TaskState::Ended;
        self.in_flight -= 1;
        self.queue.release(operation);
        (self.summary.duration, self.summary.settled) = (self.now, self.now);
        self.record(EventKind::Ended(operation));
        if let Some(trace) = &mut self.trace {
            trace.outcome[operation as usize] = outcome;
        }
        if outcome == OperationResult::Completed {
            self.summary.completed += 1;
            self.pass(operation);
        } else {
            self.summary.failed += 1;
            self.give_up(
                operation,
                Blame {
                    failed: operation,
                    halted: false,
                },
            );
        }
        if outcome.took_effect() && self.graph.has_readiness(operation) {
            match self.simulation.behaviour(operation).ready_after {
                0 => self.become_healthy(operation)?,
                wait => self
                    .agenda
                    .add(self.now.saturating_add(wait), Due::Healthy, 0, operation),
            }
        }
        Ok(())
    }

    fn become_healthy(&mut self, operation: OperationId) -> Result<(), Stopped> {
        self.check_time(operation)?;
        self.summary.settled = self.now;
        self.health.shift(self.now, operation, Shift::HEALTHY);
        self.record(EventKind::Healthy(operation));
        if let Some(node) = self
            .graph
            .healthy_node(operation)
            .filter(|&node| self.progress.is_waiting(node))
        {
            self.pass(node);
        }
        Ok(())
    }
}
