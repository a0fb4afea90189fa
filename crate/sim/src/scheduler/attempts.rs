//! What the provider and the cloud do with an operation that holds its slots.

use super::agenda::Due;
use super::event_loop::{Scheduler, TaskState};
use super::{MAX_ATTEMPTS, MAX_ATTEMPTS_PER_OPERATION, Shift, Stopped};
use crate::{EventKind, Failure, Millis, NEVER, OperationId, OperationResult, OperationSettings};

impl Scheduler<'_> {
    pub(super) fn take_lock(&mut self, operation: OperationId) -> Result<(), Stopped> {
        if let Some(key) = self.simulation.settings_of(operation).lock {
            let lock = &mut self.locks[key as usize];
            if std::mem::replace(&mut lock.held, true) {
                lock.queue.push_back(operation);
                self.watch_deadline(operation);
                return Ok(());
            }
        }
        self.tasks[operation as usize].stage = TaskState::Trying;
        self.attempt(operation)
    }

    pub(super) fn attempt(&mut self, operation: OperationId) -> Result<(), Stopped> {
        self.check_time(operation)?;
        if self.attempts == MAX_ATTEMPTS + MAX_ATTEMPTS_PER_OPERATION * self.tasks.len() as u32 {
            return Err(Stopped::TooManyAttempts {
                operation,
                at: self.now,
                attempts: self.attempts,
            });
        }
        self.attempts += 1;
        self.tasks[operation as usize].attempts += 1;
        let (own, behaviour) = (
            self.simulation.settings_of(operation),
            self.simulation.behaviour(operation),
        );
        if behaviour
            .bucket
            .is_some_and(|bucket| !self.buckets[bucket as usize].take(self.now))
        {
            self.summary.throttled += 1;
            self.record(EventKind::Throttled(operation));
            return self.back_off(operation, own, Failure::Throttled);
        }
        if own.conflict.is_some_and(|key| self.busy[key as usize]) {
            self.summary.conflicts += 1;
            self.record(EventKind::Conflicted(operation));
            return self.back_off(operation, own, Failure::Conflict);
        }
        if let Err(failure) = self.objects.admit(self.graph.operation(operation)) {
            self.record(EventKind::Rejected(operation));
            return self.fail(operation, failure);
        }

        self.tasks[operation as usize].stage = TaskState::Working;
        self.record(EventKind::Accepted(operation));
        self.health
            .shift(self.now, operation, Shift::accepted(self.graph, operation));
        if let Some(key) = own.conflict {
            self.busy[key as usize] = true;
        }
        let duration = self.durations[operation as usize];
        match behaviour.capacity {
            None => self.plan(operation, Due::Finish, self.now + duration),
            Some(pool) => {
                self.pools[pool as usize].join(self.now, operation, duration);
                self.watch_pool(pool);
                self.watch_deadline(operation);
            }
        }
        Ok(())
    }

    fn back_off(
        &mut self,
        operation: OperationId,
        own: &OperationSettings,
        failure: Failure,
    ) -> Result<(), Stopped> {
        let behaviour = &self.simulation.settings().behaviours[own.behaviour as usize];
        let attempts = self.tasks[operation as usize].attempts;
        let Some(retry) = behaviour
            .retry
            .as_ref()
            .filter(|retry| retry.attempts.is_none_or(|most| attempts < most))
        else {
            return self.fail(operation, failure);
        };
        if attempts == 1 {
            self.tasks[operation as usize].dice = self.dice(operation);
        }
        let again = match behaviour
            .bucket
            .filter(|_| retry.retry_after && failure == Failure::Throttled)
        {
            Some(bucket) => self.buckets[bucket as usize].time_of(1.0).max(self.now + 1),
            None => {
                let wait = self.waits[own.behaviour as usize].after(retry, attempts);
                self.now
                    + self.tasks[operation as usize]
                        .dice
                        .jitter(retry.jitter, wait, attempts)
            }
        };
        self.plan(operation, Due::Attempt, again);
        Ok(())
    }

    /// Puts the operation's next event on the agenda, and its timeout if that may come first.
    fn plan(&mut self, operation: OperationId, due: Due, at: Millis) {
        let task = self.tasks[operation as usize];
        self.agenda.add(at, due, task.turn, operation);
        if at >= task.deadline {
            self.watch_deadline(operation);
        }
    }

    fn watch_deadline(&mut self, operation: OperationId) {
        let task = &mut self.tasks[operation as usize];
        let deadline = std::mem::replace(&mut task.deadline, NEVER);
        if deadline != NEVER {
            self.agenda
                .add(deadline, Due::Timeout, task.turn, operation);
        }
    }

    fn watch_pool(&mut self, id: u32) {
        let pool = &mut self.pools[id as usize];
        if let Some((_, at)) = pool.next().filter(|(_, at)| *at < pool.watched) {
            pool.watched = at;
            self.agenda.add(at, Due::Pool, 0, id);
        }
    }

    /// The pool may have changed its speed since this was put on the agenda.
    pub(super) fn look_at_pool(&mut self, id: u32) -> Result<(), Stopped> {
        let pool = &mut self.pools[id as usize];
        if pool.watched <= self.now {
            pool.watched = NEVER;
        }
        if let Some((operation, _)) = pool.next().filter(|(_, at)| *at <= self.now) {
            return self.finish(operation);
        }
        self.watch_pool(id);
        Ok(())
    }

    /// Gives back what an ending operation holds of the provider and the cloud.
    pub(super) fn leave_cloud(&mut self, operation: OperationId, outcome: OperationResult) {
        let (own, stage) = (
            self.simulation.settings_of(operation),
            self.tasks[operation as usize].stage,
        );
        if let Some(key) = own.lock.filter(|_| stage != TaskState::Queueing) {
            self.hand_over_lock(key);
        }
        if stage != TaskState::Working {
            return;
        }
        if let Some(key) = own.conflict {
            self.busy[key as usize] = false;
        }
        if let Some(pool) = self.simulation.behaviour(operation).capacity {
            self.pools[pool as usize].leave(self.now, |id| {
                id == operation || self.tasks[id as usize].stage == TaskState::Ended
            });
            self.watch_pool(pool);
        }
        self.objects
            .settle(self.graph.operation(operation), outcome);
        self.health.shift(
            self.now,
            operation,
            Shift::ended(self.graph, operation, outcome),
        );
    }

    fn hand_over_lock(&mut self, key: u32) {
        let lock = &mut self.locks[key as usize];
        while let Some(next) = lock.queue.pop_front() {
            let task = &mut self.tasks[next as usize];
            if task.stage == TaskState::Queueing {
                task.stage = TaskState::Trying;
                self.agenda.add(self.now, Due::Attempt, task.turn, next);
                return;
            }
        }
        lock.held = false;
    }
}
