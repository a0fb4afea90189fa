//! Follows an operation that holds its slots through the provider and the cloud: the provider's
//! lock, the rate limit, conflicts, retries and the work itself.

use super::agenda::Due;
use super::backoff::wait_while_blocked;
use super::event_loop::{Scheduler, TaskState};
use super::objects::Admission;
use super::{HealthChange, MAX_ATTEMPTS, MAX_ATTEMPTS_PER_OPERATION, Stopped};
use crate::{
    BucketId, CapacityId, EventKind, Failure, LockKey, Millis, NEVER, OperationId, OperationResult,
    OperationSettings,
};

impl Scheduler<'_> {
    /// Makes the first attempt, unless the operation has to queue for the provider's lock.
    pub(super) fn enter_provider(&mut self, operation: OperationId) -> Result<(), Stopped> {
        if let Some(key) = self.simulation.settings_of(operation).lock {
            let lock = &mut self.locks[key];
            if lock.is_held {
                lock.queue.push_back(operation);
                if !self.simulation.behaviour(operation).timeout_after_lock {
                    self.schedule_timeout(operation);
                }
                return Ok(());
            }
            lock.is_held = true;
        }

        self.tasks[operation].state = TaskState::Trying;
        self.attempt(operation)
    }

    /// Sends the operation's remaining requests in turn. The cloud may throttle any of them, and it
    /// answers the last by rejecting it or by beginning the work.
    pub(super) fn attempt(&mut self, operation: OperationId) -> Result<(), Stopped> {
        self.check_time(operation)?;
        self.count_attempt(operation)?;
        let own = self.simulation.settings_of(operation);
        let behaviour = self.simulation.behaviour(operation);

        if let Some(bucket) = behaviour.bucket
            && !self.take_tokens(operation, bucket)
        {
            self.figures.throttled += 1;
            self.record(EventKind::Throttled(operation));
            return self.retry_or_fail(operation, own, Failure::Throttled);
        }
        if let Some(key) = own.conflict
            && self.conflicts.rejects(key, behaviour, self.now)
        {
            self.figures.conflicts += 1;
            self.record(EventKind::Conflicted(operation));
            if behaviour.conflict_is_final {
                return self.fail(operation, Failure::Conflict);
            }
            return self.retry_or_fail(operation, own, Failure::Conflict);
        }
        let started_at = self.tasks[operation].started_at;
        match (self.objects).admit(self.graph.operation(operation), started_at, self.now) {
            Ok(Admission::Ordinary) => {}
            Ok(Admission::Adoption) => {
                if let Some(trace) = &mut self.trace {
                    trace.adoptions.push(operation);
                }
            }
            Err(failure) => {
                self.record(EventKind::Rejected(operation));
                return match failure {
                    Failure::InUse | Failure::NameTaken => self.wait_for_object(operation, failure),
                    _ => self.fail(operation, failure),
                };
            }
        }

        self.tasks[operation].state = TaskState::Working;
        self.record(EventKind::Accepted(operation));
        let change = HealthChange::on_acceptance(self.graph, operation);
        self.health.apply(self.now, operation, change);
        if let Some(key) = own.conflict {
            self.conflicts.enter(key, operation, behaviour, self.now);
        }

        let duration = self.durations[operation];
        match behaviour.capacity {
            None => self.schedule(operation, Due::Finish(operation), self.now + duration),
            Some(capacity) => {
                self.backends[capacity].join(self.now, operation, duration);
                self.schedule_capacity_check(capacity);
                self.schedule_timeout(operation);
            }
        }
        Ok(())
    }

    /// Takes a token for each remaining request. Returns whether the last of them got one.
    fn take_tokens(&mut self, operation: OperationId, bucket: BucketId) -> bool {
        let task = &mut self.tasks[operation];
        if task.requests_left > 0 {
            let granted = self.buckets[bucket].take_up_to(self.now, task.requests_left);
            if granted == 0 {
                return false;
            }
            task.requests_left -= granted;
            task.request_attempts = 1;
            self.record(EventKind::Requested(operation, granted));
        }
        self.buckets[bucket].take(self.now)
    }

    /// Tries again later in the hope that the other object is then out of the way, unless the
    /// provider has waited long enough for that.
    fn wait_for_object(&mut self, operation: OperationId, failure: Failure) -> Result<(), Stopped> {
        let task = &mut self.tasks[operation];
        if task.times_blocked == 0 {
            let longest = self.simulation.behaviour(operation).patience;
            task.gives_up_at = self.now.saturating_add(longest);
        }
        if self.now >= task.gives_up_at {
            return self.fail(operation, failure);
        }

        // The provider sends a new request each time, which has all its attempts before it.
        task.request_attempts = 0;
        task.times_blocked = task.times_blocked.saturating_add(1);
        let next_attempt = self.now + wait_while_blocked(task.times_blocked.into());
        let next_attempt = next_attempt.min(task.gives_up_at);
        self.schedule(operation, Due::Attempt(operation), next_attempt);
        Ok(())
    }

    fn count_attempt(&mut self, operation: OperationId) -> Result<(), Stopped> {
        let most = MAX_ATTEMPTS + MAX_ATTEMPTS_PER_OPERATION * self.tasks.len() as u32;
        if self.attempts == most {
            return Err(Stopped::TooManyAttempts {
                operation,
                at: self.now,
                attempts: self.attempts,
            });
        }

        self.attempts += 1;
        self.tasks[operation].attempts += 1;
        self.tasks[operation].request_attempts += 1;
        Ok(())
    }

    fn retry_or_fail(
        &mut self,
        operation: OperationId,
        own: &OperationSettings,
        failure: Failure,
    ) -> Result<(), Stopped> {
        let behaviour = &self.simulation.settings().behaviours[own.behaviour];
        let attempts = self.tasks[operation].request_attempts;
        let retry = match &behaviour.retry {
            Some(retry) if retry.attempts.is_none_or(|most| attempts < most) => retry,
            _ => return self.fail(operation, failure),
        };
        if attempts == 1 {
            self.tasks[operation].randomness = self.randomness(operation);
        }

        let next_attempt = match behaviour.bucket {
            Some(bucket) if retry.retry_after && failure == Failure::Throttled => {
                self.buckets[bucket].refills_to(1.0).max(self.now + 1)
            }
            _ => {
                let wait = self.backoffs[own.behaviour].wait_after(retry, attempts);
                let task = &self.tasks[operation];
                self.now + task.randomness.jitter(retry.jitter, wait, task.attempts)
            }
        };
        self.schedule(operation, Due::Attempt(operation), next_attempt);
        Ok(())
    }

    /// Puts the operation's next event on the agenda, and also its timeout if that may come first.
    fn schedule(&mut self, operation: OperationId, due: Due, at: Millis) {
        let task = &self.tasks[operation];
        self.agenda.add_in_order(at, due, task.start_order);
        if at >= task.deadline {
            self.schedule_timeout(operation);
        }
    }

    /// Puts the operation's timeout on the agenda, unless it has none or it is there already.
    fn schedule_timeout(&mut self, operation: OperationId) {
        let task = &mut self.tasks[operation];
        let deadline = std::mem::replace(&mut task.deadline, NEVER);
        if deadline != NEVER {
            self.agenda
                .add_in_order(deadline, Due::Timeout(operation), task.start_order);
        }
    }

    /// Makes sure that the backend is checked no later than its next operation finishes.
    fn schedule_capacity_check(&mut self, capacity: CapacityId) {
        let backend = &mut self.backends[capacity];
        if let Some((_, at)) = backend.next_finish()
            && backend.next_check.is_none_or(|next_check| at < next_check)
        {
            backend.next_check = Some(at);
            self.agenda.add(at, Due::CapacityCheck(capacity));
        }
    }

    /// Finishes the backend's next operation if it is done. It may not be, because the backend may
    /// have slowed down since this check was put on the agenda.
    pub(super) fn check_capacity(&mut self, capacity: CapacityId) -> Result<(), Stopped> {
        let backend = &mut self.backends[capacity];
        backend.next_check.take_if(|&mut at| at <= self.now);

        match backend.next_finish() {
            Some((operation, at)) if at <= self.now => self.finish(operation),
            _ => {
                self.schedule_capacity_check(capacity);
                Ok(())
            }
        }
    }

    /// Gives back all that an ending operation holds in the provider and the cloud.
    pub(super) fn leave_provider(&mut self, operation: OperationId, result: OperationResult) {
        let own = self.simulation.settings_of(operation);
        let state = self.tasks[operation].state;

        if let Some(key) = own.lock
            && state != TaskState::Queueing
        {
            self.hand_over_lock(key);
        }
        if state != TaskState::Working {
            return;
        }

        if let Some(key) = own.conflict {
            let behaviour = self.simulation.behaviour(operation);
            self.conflicts.leave(key, operation, behaviour);
        }
        if let Some(capacity) = self.simulation.behaviour(operation).capacity {
            self.backends[capacity].leave(self.now, |other| {
                other == operation || self.tasks[other].state == TaskState::Ended
            });
            self.schedule_capacity_check(capacity);
        }

        self.objects
            .settle(self.graph.operation(operation), result, self.now);
        let change = HealthChange::on_end(self.graph, operation, result);
        self.health.apply(self.now, operation, change);
    }

    /// Gives the lock to the first operation in its queue that has not timed out meanwhile.
    fn hand_over_lock(&mut self, key: LockKey) {
        while let Some(next) = self.locks[key].queue.pop_front() {
            if self.tasks[next].state == TaskState::Queueing {
                if self.simulation.behaviour(next).timeout_after_lock {
                    self.tasks[next].deadline = self.deadline_from_now(next);
                }
                let task = &mut self.tasks[next];
                task.state = TaskState::Trying;
                self.agenda
                    .add_in_order(self.now, Due::Attempt(next), task.start_order);
                return;
            }
        }
        self.locks[key].is_held = false;
    }
}
