//! No limit is exceeded, no slot idles, and nobody is overtaken who could have started.

use planground_sim::*;

use super::Case;

pub fn check(case: &Case) {
    let (trace, settings) = (case.trace, case.settings);
    let fits = |holding: &[OperationId], id: OperationId| {
        let has_room = |limit: &Limit| {
            holding
                .iter()
                .filter(|holder| limit.operations.contains(holder))
                .count()
                < limit.parallelism as usize
        };
        let mut limits = settings
            .limits
            .iter()
            .filter(|limit| limit.operations.contains(&id));
        holding.len() < settings.parallelism as usize && limits.all(has_room)
    };
    let turn = |id: OperationId| (trace.ready[id], case.work.operations[id].instance, id);
    let (mut holding, mut peak) = (Vec::new(), 0);
    let mut waiting: Vec<OperationId> = case.operations().collect();
    for instant in trace.events.raw.chunk_by(|a, b| a.at == b.at) {
        let now = instant[0].at;
        // Where something ends after a start, the trace does not tell what in this instant was
        // ready before what.
        let mut after_start = instant
            .iter()
            .skip_while(|event| !matches!(event.kind, EventKind::Started(_)));
        let is_plain = !after_start.any(|event| matches!(event.kind, EventKind::Ended(_)));
        let mut any_started = false;
        for event in instant {
            match event.kind {
                EventKind::Started(id) => {
                    assert!(fits(&holding, id), "operation {id:?} exceeds a limit");
                    waiting.retain(|&other| other != id);
                    let known = |&&other: &&OperationId| {
                        trace.ready[other] < now || trace.ready[other] == now && is_plain
                    };
                    for &other in waiting
                        .iter()
                        .filter(known)
                        .filter(|&&other| fits(&holding, other))
                    {
                        let in_turn = match settings.order {
                            Order::Ready => turn(id) < turn(other),
                            Order::Random => trace.ready[id] <= trace.ready[other],
                            Order::CriticalPath => true,
                        };
                        assert!(in_turn, "operation {id:?} overtakes {other:?}");
                    }
                    holding.push(id);
                    peak = peak.max(holding.len() as u32);
                    any_started = true;
                }
                EventKind::Ended(id) => {
                    let worked = trace.accepted[id] < now;
                    assert!(
                        !any_started || !worked,
                        "operation {id:?} ends after a start"
                    );
                    holding.retain(|&other| other != id);
                }
                _ => {}
            }
        }
    }
    let moments = trace
        .ready
        .iter()
        .chain(&trace.ended)
        .filter(|&&at| at != NEVER);
    for &now in moments {
        let holds = |&id: &OperationId| (trace.started[id]..trace.ended[id]).contains(&now);
        let holding: Vec<OperationId> = case.operations().filter(holds).collect();
        for id in case
            .operations()
            .filter(|&id| (trace.ready[id]..trace.started[id]).contains(&now))
        {
            assert!(
                !fits(&holding, id),
                "a slot idles at {now} while operation {id:?} waits"
            );
        }
    }
    assert_eq!(case.figures.peak_in_flight, peak);
}
