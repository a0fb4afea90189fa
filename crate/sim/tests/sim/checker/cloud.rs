//! The cloud answers each attempt as its settings say.

use std::collections::HashMap;

use index_vec::{IndexVec, index_vec};
use planground_sim::*;

use super::Case;

pub fn check(case: &Case) {
    let events = &case.trace.events;
    let count = |test: fn(&EventKind) -> bool| {
        events.iter().filter(|event| test(&event.kind)).count() as u32
    };
    assert_eq!(
        case.figures.throttled,
        count(|kind| matches!(kind, EventKind::Throttled(_)))
    );
    assert_eq!(
        case.figures.conflicts,
        count(|kind| matches!(kind, EventKind::Conflicted(_)))
    );
    check_answers(case);
    for id in case
        .operations()
        .filter(|&id| case.trace.started[id] != NEVER)
    {
        check_attempts(case, id);
        check_work(case, id);
    }
}

/// One object, old or new.
#[derive(Clone, Copy)]
struct Object {
    instance: InstanceId,
    created: bool,
    /// It has its new name, and holds what it holds afterwards.
    written: bool,
    healthy: bool,
}

/// Ten-thousandths of a token at `now`, from the moments at which one was taken.
fn tokens(bucket: Bucket, taken: &[Millis], now: Millis) -> u64 {
    match bucket {
        Bucket::Window { requests, window } => {
            10_000
                * (u64::from(requests)
                    - taken
                        .iter()
                        .filter(|&at| at / window == now / window)
                        .count() as u64)
        }
        Bucket::Continuous { per_second, burst } => {
            let (rate, full) = (
                (per_second * 10.0).round() as u64,
                u64::from(burst) * 10_000,
            );
            let refill =
                |(level, since): (u64, Millis), at: Millis| full.min(level + (at - since) * rate);
            refill(
                taken
                    .iter()
                    .fold((full, 0), |state, &at| (refill(state, at) - 10_000, at)),
                now,
            )
        }
    }
}

fn check_answers(case: &Case) {
    use EventKind::*;
    let (settings, trace, service) = (case.settings, case.trace, &case.settings.services[0]);
    let existing = case
        .work
        .instances
        .iter_enumerated()
        .filter(|(_, instance)| instance.before != Before::Absent);
    let old = |(id, instance): (InstanceId, &Instance)| Object {
        instance: id,
        created: false,
        written: false,
        healthy: instance.before != Before::Tainted,
    };
    let mut objects: Vec<Object> = existing.map(old).collect();
    let mut taken: IndexVec<BucketId, Vec<Millis>> = index_vec![Vec::new(); settings.buckets.len()];
    let (mut working, mut trying): (Vec<OperationId>, Vec<OperationId>) = Default::default();
    let census = |objects: &[Object]| {
        let members = objects
            .iter()
            .filter(|object| service.members.contains(&object.instance));
        (
            members.clone().filter(|object| object.healthy).count() as u32,
            members.count() as u32,
        )
    };
    // From when a provider finds each name that an operation has taken.
    let mut shows_at: HashMap<NameKey, Millis> = HashMap::new();
    let mut adoptions = Vec::new();
    let mut history = vec![(0, census(&objects))];
    for event in &trace.events {
        if let Requested(id, count) = event.kind {
            let bucket = case.behaviour(id).bucket.unwrap();
            let left = tokens(settings.buckets[bucket], &taken[bucket], event.at);
            assert!(left >= u64::from(count) * 10_000, "requests without tokens");
            taken[bucket].extend((0..count).map(|_| event.at));
        }
        let (Throttled(id) | Conflicted(id) | Rejected(id) | Accepted(id) | Ended(id)
        | Healthy(id)) = event.kind
        else {
            continue;
        };
        let Operation {
            instance, action, ..
        } = case.work.operations[id];
        let own = settings.operations[id];
        if !matches!(event.kind, Ended(_) | Healthy(_)) {
            let bucket = case.behaviour(id).bucket;
            let throttled = bucket.is_some_and(|bucket| {
                tokens(settings.buckets[bucket], &taken[bucket], event.at) < 10_000
            });
            let meets = own.conflict.is_some()
                && working.iter().any(|&other| {
                    let shares = |id| case.behaviour(id).conflict_is_shared;
                    let length = match (shares(id), shares(other)) {
                        (true, true) => 0,
                        (false, true) => NEVER,
                        (_, false) => case.behaviour(other).conflict_for.unwrap_or(NEVER),
                    };
                    settings.operations[other].conflict == own.conflict
                        && event.at - trace.accepted[other] < length
                });
            let expected = match rejection(case, &objects, &shows_at, id) {
                _ if throttled => Throttled(id),
                _ if meets => Conflicted(id),
                Some(Failure::InUse | Failure::NameTaken) if case.behaviour(id).patience > 0 => {
                    Rejected(id)
                }
                Some(failure) => {
                    assert_eq!(
                        (trace.result[id], trace.ended[id]),
                        (OperationResult::Failed(failure), event.at)
                    );
                    Rejected(id)
                }
                None => Accepted(id),
            };
            assert_eq!(event.kind, expected, "the wrong answer at {}", event.at);
            bucket
                .filter(|_| !throttled)
                .into_iter()
                .for_each(|bucket| taken[bucket].push(event.at));
            let shares_lock = |&other: &OperationId| {
                other != id && own.lock.is_some() && settings.operations[other].lock == own.lock
            };
            assert!(
                !trying.iter().any(shares_lock),
                "operation {id:?} ignores its lock"
            );
            trying.push(id);
        }
        let is_its = |object: &Object| {
            object.instance == instance && object.created == (action == Action::Create)
        };
        let rules = settings.objects.get(instance).copied().unwrap_or_default();
        if let Some(name) = rules.new_name {
            let is_taken = !named(case, &objects, name).is_empty();
            match (event.kind, action) {
                (Accepted(_), Action::Create) if is_taken => adoptions.push(id),
                (Accepted(_), Action::Create) => {
                    shows_at.insert(name, event.at + rules.name_shows_after.unwrap_or(0));
                }
                (Ended(_), Action::Create) if case.took_effect(id) => {
                    shows_at
                        .entry(name)
                        .and_modify(|at| *at = event.at.min(*at));
                }
                (Ended(_), Action::Update) if case.took_effect(id) && !is_taken => {
                    shows_at.insert(name, event.at);
                }
                _ => {}
            }
        }
        match (event.kind, objects.iter().position(is_its)) {
            (Accepted(_), at) => {
                working.push(id);
                match at {
                    None if action == Action::Create => objects.push(Object {
                        instance,
                        created: true,
                        written: false,
                        healthy: false,
                    }),
                    Some(at) if action == Action::Delete || case.restarts(id) => {
                        objects[at].healthy = false
                    }
                    _ => {}
                }
            }
            (Healthy(_), Some(at)) => objects[at].healthy = true,
            (Ended(_), Some(at)) => match (action, case.took_effect(id)) {
                (Action::Create | Action::Update, true) => objects[at].written = true,
                (Action::Create, _)
                    if trace.result[id] == OperationResult::Failed(Failure::Timeout) => {}
                (Action::Create, false) | (Action::Delete, true) => _ = objects.remove(at),
                _ => {}
            },
            _ => {}
        }
        if event.kind == Ended(id) {
            [&mut working, &mut trying]
                .into_iter()
                .for_each(|list| list.retain(|&other| other != id));
        }
        history.push((event.at, census(&objects)));
    }
    assert_eq!(trace.adoptions, adoptions);
    let below = history
        .windows(2)
        .filter(|pair| pair[0].1.0 < service.min_healthy);
    let expected = ServiceFigures {
        min_healthy: service.min_healthy,
        lowest_healthy: history.iter().map(|(_, census)| census.0).min().unwrap(),
        most_objects: history.iter().map(|(_, census)| census.1).max().unwrap(),
        downtime: below.map(|pair| pair[1].0 - pair[0].0).sum(),
    };
    assert_eq!(case.figures.services, [expected]);
}

/// The contents of each object that has a name.
fn named(case: &Case, objects: &[Object], name: NameKey) -> Vec<Option<ContentsKey>> {
    let current = objects.iter().map(|object| {
        let rules = case.settings.objects[object.instance];
        if object.created || object.written {
            (rules.new_name, rules.new_contents)
        } else {
            (rules.old_name, rules.old_contents)
        }
    });
    // A name may outlast an old object that is gone.
    let kept = (case.settings.objects.iter_enumerated())
        .filter(|(id, rules)| {
            rules.name_is_kept && case.work.instances[*id].before != Before::Absent
        })
        .filter(|(id, _)| {
            !objects
                .iter()
                .any(|old| old.instance == *id && !old.created)
        })
        .map(|(_, rules)| (rules.old_name, rules.old_contents));
    let with_name = current.chain(kept).filter(|(own, _)| *own == Some(name));
    with_name.map(|(_, contents)| contents).collect()
}

fn rejection(
    case: &Case,
    objects: &[Object],
    shows_at: &HashMap<NameKey, Millis>,
    id: OperationId,
) -> Option<Failure> {
    let settings = case.settings;
    let Operation {
        instance, action, ..
    } = case.work.operations[id];
    let own = *settings.objects.get(instance)?;
    let rules = |object: &Object| settings.objects[object.instance];
    let is_refused = |name: NameKey| {
        let others = named(case, objects, name);
        let differs = others.iter().any(|other| *other != own.new_contents);
        let is_found = case.trace.started[id] >= shows_at.get(&name).copied().unwrap_or(0);
        !others.is_empty()
            && match (own.new_contents, own.name_shows_after) {
                (None, None) => true,
                (Some(_), None) => differs,
                (None, Some(_)) => is_found,
                (Some(_), Some(_)) => differs || is_found,
            }
    };
    let in_quota = objects
        .iter()
        .filter(|object| rules(object).quota == own.quota)
        .count() as u32;
    let holds = |holding: &Holding| {
        let mut holders = objects
            .iter()
            .filter(|object| object.instance == holding.holder);
        holders.any(|object| {
            if object.written {
                holding.after
            } else {
                holding.before && !object.created
            }
        })
    };
    match action {
        Action::Create if own.quota.is_some() && in_quota >= settings.quotas[0] => {
            Some(Failure::Quota)
        }
        Action::Create if own.new_name.is_some_and(is_refused) => Some(Failure::NameTaken),
        Action::Delete
            if settings
                .holdings
                .iter()
                .any(|holding| holding.held == instance && holds(holding)) =>
        {
            Some(Failure::InUse)
        }
        _ => None,
    }
}

fn check_attempts(case: &Case, id: OperationId) {
    use EventKind::*;
    let (trace, own, behaviour) = (case.trace, case.settings.operations[id], case.behaviour(id));
    let answers = [Throttled, Conflicted, Rejected, Accepted].map(|kind| kind(id));
    let attempts: Vec<&Event> = trace
        .events
        .iter()
        .filter(|event| answers.contains(&event.kind))
        .collect();
    let timed_from = match attempts.first() {
        _ if !behaviour.timeout_after_lock => trace.started[id],
        Some(first) => first.at,
        None => NEVER,
    };
    let deadline = own
        .timeout
        .or(behaviour.timeout)
        .map_or(NEVER, |timeout| timed_from.saturating_add(timeout));
    assert!(
        trace.ended[id] <= deadline,
        "operation {id:?} outlives its timeout"
    );
    assert!(
        trace.result[id] != OperationResult::Failed(Failure::Timeout)
            || trace.ended[id] == deadline
    );
    if let Some(first) = attempts
        .first()
        .filter(|first| first.at > trace.started[id])
    {
        let hands_over = |other: OperationId| {
            case.settings.operations[other].lock == own.lock && trace.ended[other] == first.at
        };
        assert!(
            own.lock.is_some() && case.operations().any(hands_over),
            "operation {id:?} waits at a free lock"
        );
    }
    check_requests(case, id, deadline);
}

/// The operation makes all its requests, and retries each of them by itself.
fn check_requests(case: &Case, id: OperationId, deadline: Millis) {
    use EventKind::*;
    let (trace, behaviour) = (case.trace, case.behaviour(id));
    let mut requests: Vec<Vec<&Event>> = vec![Vec::new()];
    let (mut extra, mut in_use) = (0, Vec::new());
    let mut next_due = None;
    for event in &trace.events {
        let (Requested(own, _) | Throttled(own) | Conflicted(own) | Rejected(own) | Accepted(own)) =
            event.kind
        else {
            continue;
        };
        if own != id {
            continue;
        }
        if let Some(due) = next_due.take() {
            assert_eq!(event.at, due, "operation {id:?} polls at the wrong time");
        }

        requests.last_mut().unwrap().push(event);
        match event.kind {
            Requested(_, count) => {
                extra += count;
                requests.push(Vec::new());
            }
            Throttled(_) => {}
            _ => assert!(behaviour.bucket.is_none() || extra == behaviour.extra_requests),
        }
        if event.kind == Rejected(id) && event.at < trace.ended[id] {
            in_use.push(event.at);
            let wait = 10_000.min(250 << in_use.len());
            next_due = Some((event.at + wait).min(in_use[0] + behaviour.patience));
            requests.push(Vec::new());
        }
    }

    if let (Some(first), OperationResult::Failed(Failure::InUse | Failure::NameTaken)) =
        (in_use.first(), trace.result[id])
    {
        let gives_up = first + behaviour.patience;
        assert!(trace.ended[id] >= gives_up.min(deadline), "{id:?} gives up");
    }
    for (position, attempts) in requests.iter().enumerate() {
        check_retries(case, id, attempts, position + 1 == requests.len());
    }
}

fn check_retries(case: &Case, id: OperationId, attempts: &[&Event], is_last_request: bool) {
    use EventKind::*;
    let (trace, behaviour) = (case.trace, case.behaviour(id));
    let most = behaviour
        .retry
        .map_or(Some(1), |retry| retry.attempts)
        .map_or(usize::MAX, |most| most as usize);
    let gave_up = match trace.result[id] {
        OperationResult::Failed(Failure::Throttled) => is_last_request,
        OperationResult::Failed(Failure::Conflict) => {
            is_last_request && !behaviour.conflict_is_final
        }
        _ => false,
    };
    assert!(
        attempts.len() <= most && (!gave_up || attempts.len() == most),
        "operation {id:?} miscounts its attempts"
    );
    let (mut growth, mut next_term) = (1.0, 2.0);
    for pair in attempts.windows(2) {
        assert!(!behaviour.conflict_is_final || pair[0].kind != Conflicted(id));
        let (retry, waited) = (behaviour.retry.unwrap(), pair[1].at - pair[0].at);
        let wait = (retry.delay as f64 * growth).min(retry.max_delay.unwrap() as f64);
        let shortest = match retry.jitter {
            Jitter::None => wait,
            Jitter::Half => wait / 2.0,
            Jitter::Full => 0.0,
        };
        let as_told = retry.retry_after && matches!(pair[0].kind, Throttled(_));
        assert!(
            as_told || (shortest..=wait.ceil()).contains(&(waited as f64)),
            "operation {id:?} backs off {waited}"
        );
        (growth, next_term) = match retry.growth {
            Growth::Factor(factor) => (growth * factor, 0.0),
            Growth::Fibonacci => (next_term, growth + next_term),
        };
    }
}

/// The time that it worked, slowed down by its pool, is its latency.
fn check_work(case: &Case, id: OperationId) {
    let (trace, behaviour) = (case.trace, case.behaviour(id));
    let (shortest, longest) = match (case.settings.operations[id].duration, &behaviour.latency) {
        _ if trace.accepted[id] == NEVER => return,
        (Some(time), _) | (None, &Latency::Fixed(time)) => (time, time),
        (None, &Latency::Uniform { min, max }) => (min, max),
        (None, Latency::Samples(samples)) => (samples[0], samples[samples.len() - 1]),
        (None, Latency::LogNormal { .. }) => return,
    };
    let span = |id: OperationId| trace.accepted[id]..trace.ended[id];
    let mut moments: Vec<Millis> = trace
        .events
        .iter()
        .map(|event| event.at)
        .filter(|at| span(id).contains(at))
        .collect();
    moments.push(trace.ended[id]);
    let speed = |at: Millis| {
        let Some(pool) = behaviour.capacity else {
            return 1.0;
        };
        let running = case.operations().filter(|&other| {
            case.behaviour(other).capacity == Some(pool) && span(other).contains(&at)
        });
        (f64::from(case.settings.capacities[pool]) / running.count() as f64).min(1.0)
    };
    let work: f64 = moments
        .windows(2)
        .map(|pair| (pair[1] - pair[0]) as f64 * speed(pair[0]))
        .sum();
    if trace.result[id] == OperationResult::Failed(Failure::Timeout) {
        assert!(
            work < longest as f64 - 1e-6,
            "operation {id:?} times out although it is done"
        );
    } else {
        assert!(
            work > shortest as f64 - 1e-6 && work < longest as f64 + 1.0,
            "operation {id:?} works {work}"
        );
    }
}
