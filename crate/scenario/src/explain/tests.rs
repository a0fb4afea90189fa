use crate::view::tests::cases;
use crate::view::wire::*;

#[test]
fn every_subject_of_every_case_is_explained_for_as_long_as_it_says() {
    for (name, playground, run) in cases() {
        let picture = run.picture.unwrap();
        for (lane, drawn) in (0..).zip(&run.lanes) {
            let counts = [
                (SubjectKind::Lane, 1),
                (SubjectKind::Frame, picture.frames.len()),
                (SubjectKind::Box, picture.boxes.len()),
                (SubjectKind::Cell, picture.cells.address.len()),
                (SubjectKind::Edge, picture.edges.len()),
                (SubjectKind::Operation, drawn.operations.cell.len()),
                (SubjectKind::OperationEdge, drawn.operation_edges.as_ref().map_or(0, Vec::len)),
            ];
            for (kind, count) in counts {
                assert!(
                    playground.explain(lane, Subject { kind, index: count as u32 }, 0).is_err()
                        || kind == SubjectKind::Lane
                );
                for index in (0..count as u32).step_by(count / 4 + 1) {
                    let ask = |at: f64| playground.explain(lane, Subject { kind, index }, at as u64).unwrap();
                    for at in drawn.event_times.iter().step_by(drawn.event_times.len() / 4 + 1) {
                        let answer = ask(*at);
                        assert!(!answer.sections.is_empty(), "{name} {kind:?} {index}");
                        let last = answer.valid_until_ms.map_or(drawn.end_ms + 1000.0, |until| until - 1.0);
                        assert_eq!(
                            [&ask(answer.valid_from_ms), &ask(last)],
                            [&answer; 2],
                            "{name} {kind:?} {index} at {at}"
                        );
                    }
                }
            }
        }
    }
}
