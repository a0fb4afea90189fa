//! The event loop, and the start and the end of an operation.

use std::collections::VecDeque;

use index_vec::{IndexVec, index_vec};

use super::agenda::{Agenda, Due};
use super::backoff::BackoffCache;
use super::capacity::Backend;
use super::conflicts::Conflicts;
use super::health::Health;
use super::objects::Objects;
use super::progress::Progress;
use super::queue::{Priority, Queue};
use super::randomness::{Purpose, Randomness};
use super::{Chains, HealthChange, MAX_TIME, Simulation, Stopped, Tokens};
use crate::{
    Action, BehaviourId, Blame, BucketId, CapacityId, Condition, Event, EventKind, Failure,
    Figures, Graph, LockKey, Millis, NEVER, OperationId, OperationResult, Order, Trace,
};

/// The whole state of one run.
pub(super) struct Scheduler<'a> {
    pub simulation: &'a Simulation,
    pub graph: &'a Graph,
    pub seed: u64,
    pub durations: &'a IndexVec<OperationId, Millis>,
    chains: &'a Chains<'a>,

    pub trace: Option<&'a mut Trace>,
    pub figures: Figures,

    pub now: Millis,
    pub agenda: Agenda,
    pub progress: Progress,
    pub tasks: IndexVec<OperationId, Task>,
    queue: Queue<'a>,
    /// The numbers of operations that have started, and that hold a slot now.
    started: u32,
    in_flight: u32,

    /// The number of attempts by all operations so far.
    pub attempts: u32,
    pub buckets: IndexVec<BucketId, Tokens>,
    pub locks: IndexVec<LockKey, Lock>,
    pub conflicts: Conflicts,
    pub backends: IndexVec<CapacityId, Backend>,
    pub backoffs: IndexVec<BehaviourId, BackoffCache>,
    pub objects: Objects<'a>,
    pub health: Health<'a>,
}

/// The state of one operation during a run.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Task {
    pub state: TaskState,
    /// How many operations started before it. Attempts in one millisecond are made in this order.
    pub start_order: u32,
    pub started_at: Millis,
    /// The attempts at all its requests. Each gives the jitter another random number.
    pub attempts: u32,
    /// The attempts at its current request, which decide the wait before the next one.
    pub request_attempts: u32,
    /// The extra requests that have not had their token yet.
    pub requests_left: u16,
    /// How often it has found its object in use, or its name taken.
    pub times_blocked: u16,
    /// When it stops waiting for that to change. It is set at the first such attempt.
    pub gives_up_at: Millis,
    /// When it times out, or [`NEVER`] once that is on the agenda. Most operations are known to end
    /// sooner, so their timeouts never have to be added.
    pub deadline: Millis,
    /// This is computed at the first retry, and kept for the later ones.
    pub randomness: Randomness,
}

/// How far an operation has come. It only ever moves down this list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum TaskState {
    /// It waits for its dependencies or its slots.
    #[default]
    Waiting,
    /// It holds its slots, and queues for the provider's lock.
    Queueing,
    /// It holds its slots and its lock, and is between attempts.
    Trying,
    /// The cloud has accepted it.
    Working,
    Ended,
}

/// A lock inside a provider.
#[derive(Clone, Debug, Default)]
pub(super) struct Lock {
    pub is_held: bool,
    pub queue: VecDeque<OperationId>,
}

impl Scheduler<'_> {
    /// Runs a simulation to its end, and fills in the trace if there is one.
    pub fn run(
        simulation: &Simulation,
        seed: u64,
        trace: Option<&mut Trace>,
    ) -> Result<Figures, Stopped> {
        let graph = simulation.graph();
        let settings = simulation.settings();
        let durations = &simulation.durations(seed);
        let chains = &Chains::new(simulation, durations);

        let mut scheduler = Scheduler {
            simulation,
            graph,
            seed,
            durations,
            chains,
            trace,
            figures: Figures {
                lower_bound: chains.lower_bound().time,
                ..Figures::default()
            },
            now: 0,
            agenda: Agenda::default(),
            progress: Progress::new(graph),
            tasks: index_vec![Task::default(); durations.len()],
            queue: Queue::new(&simulation.limit_tree, &settings.limits),
            started: 0,
            in_flight: 0,
            attempts: 0,
            buckets: (settings.buckets.indices())
                .map(|bucket| simulation.tokens_at_start(bucket))
                .collect(),
            locks: index_vec![Lock::default(); simulation.lock_key_count],
            conflicts: Conflicts::new(simulation.conflict_key_count),
            backends: settings
                .capacities
                .iter()
                .copied()
                .map(Backend::new)
                .collect(),
            backoffs: index_vec![BackoffCache::default(); settings.behaviours.len()],
            objects: Objects::new(simulation),
            health: Health::new(simulation),
        };
        scheduler.begin();
        scheduler.run_to_end()?;

        let (services, settled) = scheduler.health.finish(scheduler.figures.settled);
        Ok(Figures {
            skipped: durations.len() as u32 - scheduler.started,
            services,
            settled,
            ..scheduler.figures
        })
    }

    /// Within one millisecond, things first end or become ready, then steps open, then operations
    /// retry, and last new operations start. The loop does one thing at a time and then looks again
    /// from the top, so an operation that takes no time ends before the next one starts.
    fn run_to_end(&mut self) -> Result<(), Stopped> {
        let slots = self.simulation.settings().parallelism.max(1);
        loop {
            let due = if self.progress.has_steps_to_open() {
                self.agenda.take_unless_attempt(self.now)
            } else {
                self.agenda.take(self.now)
            };

            if let Some(due) = due {
                self.handle(due)?;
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

    fn handle(&mut self, due: Due) -> Result<(), Stopped> {
        match due {
            // Nothing is ever removed from the agenda, so an operation may have ended meanwhile.
            Due::Finish(operation) | Due::Timeout(operation) | Due::Attempt(operation)
                if self.tasks[operation].state == TaskState::Ended => {}
            Due::Finish(operation) => self.finish(operation)?,
            Due::Timeout(operation) => self.time_out(operation)?,
            Due::Attempt(operation) => self.attempt(operation)?,
            Due::CapacityCheck(capacity) => self.check_capacity(capacity)?,
            Due::Healthy(operation) => self.become_healthy(operation)?,
            Due::Close(step) => self.close_step(step),
            Due::Ready(operation) => {
                self.check_time(operation)?;
                self.become_ready(operation);
            }
        }
        Ok(())
    }

    /// Puts an operation whose dependencies have ended into the queue for slots.
    pub fn become_ready(&mut self, operation: OperationId) {
        if let Some(at) = self.simulation.settings_of(operation).not_before
            && at > self.now
        {
            self.agenda.add(at, Due::Ready(operation));
            return;
        }

        let address_rank = self.simulation.address_rank[operation];
        let priority = match self.simulation.settings().order {
            Order::Ready => Priority::first_come(self.now, address_rank),
            Order::Random => {
                let tie_break = self.randomness(operation).bits(Purpose::TieBreak) as u32;
                Priority::first_come(self.now, tie_break)
            }
            Order::CriticalPath => {
                Priority::longest_chain(self.chains.remaining(operation), self.now, address_rank)
            }
        };
        self.queue.push(operation, priority);

        if let Some(trace) = &mut self.trace {
            trace.ready[operation] = self.now;
        }
    }

    /// Starts an operation that the queue has given its slots.
    fn start(&mut self, operation: OperationId) -> Result<(), Stopped> {
        self.tasks[operation] = Task {
            state: TaskState::Queueing,
            start_order: self.started,
            started_at: self.now,
            requests_left: self.simulation.behaviour(operation).extra_requests,
            deadline: self.deadline_from_now(operation),
            ..Task::default()
        };

        self.started += 1;
        self.in_flight += 1;
        self.figures.peak_in_flight = self.figures.peak_in_flight.max(self.in_flight);
        self.record(EventKind::Started(operation));

        if self.graph.operation(operation).failing == Some(Condition::Precondition) {
            return self.fail(operation, Failure::Condition(Condition::Precondition));
        }
        self.enter_provider(operation)
    }

    /// When the operation times out, if its timeout starts now.
    pub fn deadline_from_now(&self, operation: OperationId) -> Millis {
        let own = self.simulation.settings_of(operation);
        let timeout = own.timeout.or(self.simulation.behaviour(operation).timeout);
        timeout.map_or(NEVER, |timeout| self.now.saturating_add(timeout))
    }

    /// A provider that gives up on an object in its way reports that, and not the time it waited.
    fn time_out(&mut self, operation: OperationId) -> Result<(), Stopped> {
        let task = self.tasks[operation];
        let is_blocked = task.state == TaskState::Trying && task.times_blocked > 0;
        let failure = match self.graph.operation(operation).action {
            Action::Create if is_blocked => Failure::NameTaken,
            Action::Delete if is_blocked => Failure::InUse,
            _ => Failure::Timeout,
        };
        self.fail(operation, failure)
    }

    /// Ends an operation on which the cloud has finished its work.
    pub fn finish(&mut self, operation: OperationId) -> Result<(), Stopped> {
        let fail_rate = self.simulation.behaviour(operation).fail_rate;
        if fail_rate > 0.0 && self.randomness(operation).fraction(Purpose::Failure) < fail_rate {
            return self.fail(operation, Failure::Injected);
        }

        match self.graph.operation(operation).failing {
            Some(condition) => self.fail(operation, Failure::Condition(condition)),
            None => self.end(operation, OperationResult::Completed),
        }
    }

    pub fn fail(&mut self, operation: OperationId, failure: Failure) -> Result<(), Stopped> {
        self.figures.timeouts += u32::from(failure == Failure::Timeout);
        self.end(operation, OperationResult::Failed(failure))
    }

    fn end(&mut self, operation: OperationId, result: OperationResult) -> Result<(), Stopped> {
        self.check_time(operation)?;

        self.leave_provider(operation, result);
        self.tasks[operation].state = TaskState::Ended;
        self.in_flight -= 1;
        self.queue.release(operation);

        self.figures.duration = self.now;
        self.figures.settled = self.now;
        self.record(EventKind::Ended(operation));
        if let Some(trace) = &mut self.trace {
            trace.result[operation] = result;
        }

        if result == OperationResult::Completed {
            self.figures.completed += 1;
            self.pass(operation.into());
        } else {
            self.figures.failed += 1;
            self.abandon(operation.into(), Blame::on(operation));
        }

        if result.took_effect() && self.graph.needs_warm_up(operation) {
            match self.simulation.behaviour(operation).ready_after {
                0 => self.become_healthy(operation)?,
                wait => {
                    let at = self.now.saturating_add(wait);
                    self.agenda.add(at, Due::Healthy(operation));
                }
            }
        }
        Ok(())
    }

    fn become_healthy(&mut self, operation: OperationId) -> Result<(), Stopped> {
        self.check_time(operation)?;

        self.figures.settled = self.now;
        self.health
            .apply(self.now, operation, HealthChange::BECOMES_HEALTHY);
        self.record(EventKind::Healthy(operation));

        // After a failed postcondition the object becomes healthy, but its node is abandoned.
        if let Some(node) = self.graph.healthy_node(operation)
            && self.progress.is_waiting(node)
        {
            self.pass(node);
        }
        Ok(())
    }

    pub fn record(&mut self, kind: EventKind) {
        if let Some(trace) = &mut self.trace {
            trace.record(Event { at: self.now, kind });
        }
    }

    pub fn randomness(&self, operation: OperationId) -> Randomness {
        Randomness::new(self.seed, self.graph, operation)
    }

    /// Stops the run, and blames this operation, if the clock has passed the end of virtual time.
    pub fn check_time(&self, operation: OperationId) -> Result<(), Stopped> {
        if self.now > MAX_TIME {
            return Err(Stopped::TooLong { operation });
        }
        Ok(())
    }
}
