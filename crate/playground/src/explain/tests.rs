use crate::Playground;
use crate::view::tests::{ETCD, cases, open};
use crate::wire::*;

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
                (
                    SubjectKind::OperationEdge,
                    drawn.operation_edges.as_ref().map_or(0, Vec::len),
                ),
            ];
            for (kind, count) in counts {
                assert!(
                    playground
                        .explain(
                            lane,
                            Subject {
                                kind,
                                index: count as u32
                            },
                            0
                        )
                        .is_err()
                        || kind == SubjectKind::Lane
                );
                for index in (0..count as u32).step_by(count / 4 + 1) {
                    let ask = |at: f64| {
                        playground
                            .explain(lane, Subject { kind, index }, at as u64)
                            .unwrap()
                    };
                    for at in drawn
                        .event_times
                        .iter()
                        .step_by(drawn.event_times.len() / 4 + 1)
                    {
                        let answer = ask(*at);
                        assert!(!answer.sections.is_empty(), "{name} {kind:?} {index}");
                        let last = answer
                            .valid_until_ms
                            .map_or(drawn.end_ms + 1000.0, |until| until - 1.0);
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

/// The sentences of one topic, a line each, with guesses marked.
fn said(
    playground: &Playground,
    lane: u32,
    (kind, index): (SubjectKind, u32),
    seconds: u64,
    topic: Topic,
) -> String {
    let answer = playground
        .explain(lane, Subject { kind, index }, seconds * 1000)
        .unwrap();
    let sentences = answer
        .sections
        .iter()
        .filter(|section| section.topic == topic)
        .flat_map(|section| &section.sentences);
    sentences
        .map(|line| format!("{line}{}", if line.guess { " (?)" } else { "" }))
        .collect::<Vec<_>>()
        .join("\n")
}

#[test]
fn a_wait_names_its_cause_and_its_end() {
    let (playground, _) = open(&ETCD);
    let now = |lane, seconds| {
        said(
            &playground,
            lane,
            (SubjectKind::Cell, 1),
            seconds,
            Topic::Now,
        )
    };
    assert_eq!(
        now(0, 5),
        "The destroy is ready, but waits for a parallelism slot, because `parallelism = 1` \
         allows no more operations at once.\n\
         The slots are taken by `acme_vm.node[0]`.\n\
         It starts at 10s."
    );
    assert_eq!(
        now(1, 5),
        "The destroy waits for its turn in the rollout.\n\
         `rolling \"acme_vm.node\"` allows 1 member to be down at a time.\n\
         The rollout goes on at 1m30s, when `acme_vm.node[0]` is done and healthy.\n\
         Rollouts are a proposal, which today's Terraform does not have.\n\
         It starts at 1m30s."
    );
    assert_eq!(
        said(&playground, 1, (SubjectKind::Cell, 1), 0, Topic::Order),
        "The destroy is part of a rollout, which reaches `acme_vm.node[1]` at 1m30s.\n\
         The create is part of a rollout, which reaches `acme_vm.node[1]` at 1m30s.\n\
         The create comes after its destroy, because a replacement destroys the old object \
         before it creates the new one."
    );
}

#[test]
fn a_throttled_attempt_names_the_bucket_and_starts_a_segment() {
    let scenario =
        "simulate \"*\" {\n rate_limit { per_second = 0.25 }\n retry { attempts = 9 }\n}";
    let (playground, run) = open(&[
        ("main.tf", "resource \"x\" \"a\" { count = 2 }"),
        ("scenario.hcl", scenario),
    ]);
    assert_eq!(
        said(&playground, 0, (SubjectKind::Cell, 1), 2, Topic::Now),
        "The create waits to retry, because attempt 2 was throttled by the rate limit.\n\
         It keeps its parallelism slot while it waits.\n\
         It is subject to `rate_limit { per_second = 0.25 }` in `simulate \"*\"`.\n\
         It is subject to `retry { attempts = 9 }` in `simulate \"*\"`.\n\
         It started at 0s and ends at 8s."
    );
    let tracks = &run.lanes[0].cells.tracks;
    assert_eq!(
        tracks.at[tracks.segments(1)],
        [0.0, 1000.0, 3000.0, 7000.0, 8000.0]
    );
}

#[test]
fn a_replacement_is_traced_to_its_first_cause() {
    let main = r#"variable "cidr" { default = "b" }
resource "x_net" "a" { cidr = var.cidr }
resource "x_vm" "a" { nets = join(",", [x_net.a.id, "other"]) }"#;
    let scenario = "before { variables = { cidr = \"a\" } }\nsimulate \"*\" { forces_replacement = [\"cidr\", \"nets\"] }";
    let (playground, _) = open(&[("main.tf", main), ("scenario.hcl", scenario)]);
    let about = |subject, topic| said(&playground, 0, subject, 0, topic);
    assert_eq!(
        about((SubjectKind::Cell, 1), Topic::Change),
        "`x_vm.a` is replaced, because `nets` (main.tf:3) is not known until the apply, and a change to it forces replacement.\n\
         The value comes from `id` of `x_net.a`. It may turn out the same, but the plan must assume that it differs.\n\
         Only part of the argument of `join` is unknown, but that makes its whole result \
         unknown.\n\
         The first cause is that `x_net.a` is replaced, because `cidr` (main.tf:2) changes \
         from `\"a\"` to `\"b\"`, and a change to it forces replacement."
    );
    assert!(
        about((SubjectKind::Cell, 1), Topic::Unknown)
            .starts_with("`nets` is unknown because it comes from `id` of `x_net.a`")
    );
    assert_eq!(
        about((SubjectKind::Edge, 0), Topic::Order),
        "`x_vm.a` refers to `x_net.a` (main.tf:3).\n\
         So `x_vm.a` is created and updated after `x_net.a`, and destroyed before it."
    );
}

#[test]
fn a_dependency_is_told_as_it_is_written() {
    let main = r#"resource "x" "a" { count = 2 }
resource "x" "b" {}
resource "x" "c" {}
locals { id = x.b.id }
resource "x" "d" {
  ids        = [x.a[*].id, local.id]
  depends_on = [x.c]
}"#;
    let (playground, _) = open(&[("main.tf", main)]);
    assert_eq!(
        said(&playground, 0, (SubjectKind::Cell, 4), 0, Topic::Order),
        "The create comes after 2 creates of `x.a`, which it refers to (main.tf:6).\n\
         The create comes after the create of `x.b`, which it depends on, through `local.id` (main.tf:6).\n\
         The create comes after the create of `x.c`, because of `depends_on` (main.tf:7)."
    );
}

#[test]
fn the_depends_on_of_a_module_is_not_put_down_to_a_reference_inside_it() {
    let main = r#"resource "x" "a" {}
resource "x" "b" {}
resource "x" "c" {}
module "m" {
  source     = "./m"
  id         = x.c.id
  depends_on = [x.a, x.b]
}"#;
    let module = r#"variable "id" {}
locals { name = "n" }
resource "x" "none" { count = 0 }
resource "x" "d" { ids = [var.id, local.name, x.none[*].id] }
resource "x" "e" {}"#;

    for dialect in ["terraform", "opentofu"] {
        let scenario = format!("variant \"v\" {{ dialect = \"{dialect}\" }}");
        let (playground, run) = open(&[
            ("main.tf", main),
            ("m/main.tf", module),
            ("scenario.hcl", &scenario),
        ]);
        let addresses = run.picture.unwrap().cells.address;
        let cell = addresses.iter().position(|it| it == "module.m.x.d");
        let subject = (SubjectKind::Cell, cell.unwrap() as u32);
        assert_eq!(
            said(&playground, 0, subject, 0, Topic::Order),
            "The create comes after the create of `x.a`, because of `depends_on` (main.tf:7).\n\
             The create comes after the create of `x.b`, because of `depends_on` (main.tf:7).\n\
             The create comes after the create of `x.c`, which it depends on, through `var.id` (m/main.tf:4).",
            "{dialect}"
        );
    }
}

#[test]
fn a_wait_within_one_resource_names_both_instances() {
    let main = r#"resource "acme_vm" "node" {
  count      = 2
  depends_on = [acme_vm.node[0]]
}"#;
    let (playground, _) = open(&[("main.tf", main)]);
    let now = said(&playground, 0, (SubjectKind::Cell, 1), 0, Topic::Now);
    assert!(
        now.contains("`depends_on` makes `acme_vm.node[1]` wait for `acme_vm.node[0]` (main.tf:3)"),
        "{now}"
    );
}

#[test]
fn only_a_wait_for_every_instance_is_put_down_to_whole_resources() {
    let now = |ids: &str| {
        let main =
            format!("resource \"x\" \"a\" {{ count = 3 }}\nresource \"x\" \"b\" {{ ids = {ids} }}");
        said(
            &open(&[("main.tf", &main)]).0,
            0,
            (SubjectKind::Cell, 3),
            0,
            Topic::Now,
        )
    };
    assert!(
        now("x.a[*].id").contains("not single instances, so it waits for all 3 creates of `x.a`.")
    );
    assert!(!now("[x.a[0].id, x.a[1].id]").contains("whole resources"));
}

#[test]
fn a_data_source_is_neither_created_nor_destroyed() {
    let main = "resource \"x\" \"a\" {}\ndata \"x\" \"b\" { a = x.a.id }\nresource \"x\" \"c\" { b = data.x.b.id }";
    let (playground, _) = open(&[("main.tf", main)]);
    let told = [0, 1]
        .map(|edge| said(&playground, 0, (SubjectKind::Edge, edge), 0, Topic::Order))
        .join("\n");
    assert!(
        told.contains("So if `data.x.b` is read during the apply, it waits for `x.a`."),
        "{told}"
    );
    assert!(
        told.contains("So `x.c` waits for `data.x.b` if that is read during the apply"),
        "{told}"
    );
}

#[test]
fn figures_are_grouped_and_never_rounded_to_all_or_nothing() {
    use super::sentence::{count, percent};
    assert_eq!(
        [count(1, "try"), count(1_002_003, "run")],
        ["1 try", "1,002,003 runs"]
    );
    assert_eq!(
        [0, 1, 500, 999, 1000].map(|part| percent(part, 1000)),
        ["0%", "under 1%", "50%", "over 99%", "100%"]
    );
}

#[test]
fn a_guess_is_marked_and_a_secret_is_not_told() {
    let main = "variable \"v\" {\n default = \"new secret\"\n sensitive = true\n}\nresource \"x\" \"a\" { key = var.v }";
    let (playground, _) = open(&[
        ("main.tf", main),
        (
            "scenario.hcl",
            "before { variables = { v = \"old secret\" } }",
        ),
    ]);
    let change = said(&playground, 0, (SubjectKind::Cell, 0), 0, Topic::Change);
    assert!(
        change.contains("this argument of `x`, so it is only a guess") && change.ends_with("(?)"),
        "{change}"
    );
    assert!(!change.contains("secret"), "{change}");
    assert!(
        said(&playground, 0, (SubjectKind::Cell, 0), 0, Topic::Cloud)
            .ends_with("one second is assumed. (?)")
    );
}

#[test]
fn a_cycle_is_told_edge_by_edge() {
    let main =
        "resource \"x\" \"a\" { peer = x.b.id }\nresource \"x\" \"b\" { depends_on = [x.a] }";
    let (playground, run) = open(&[("main.tf", main)]);
    let cycle = run.lanes[0].cycle.as_ref().unwrap();
    let steps: Vec<_> = cycle
        .iter()
        .map(|step| (&*step.label, step.kind, step.place.as_ref().unwrap().line))
        .collect();
    assert_eq!(
        steps,
        [
            ("x.a", EdgeKind::Reference, 1),
            ("x.b", EdgeKind::DependsOn, 2)
        ]
    );
    assert!(
        said(&playground, 0, (SubjectKind::Lane, 0), 0, Topic::Order)
            .contains("`x.a` refers to x.b (main.tf:1).")
    );
}

#[test]
fn markup_in_a_key_stays_one_piece_of_code() {
    let (playground, _) = open(&[(
        "main.tf",
        "resource \"x\" \"a\" { for_each = toset([\"`{}`<b>\"]) }",
    )]);
    let answer = playground
        .explain(
            0,
            Subject {
                kind: SubjectKind::Cell,
                index: 0,
            },
            0,
        )
        .unwrap();
    let first = &answer
        .sections
        .iter()
        .find(|section| section.topic == Topic::Change)
        .unwrap()
        .sentences[0]
        .parts[0];
    assert_eq!((&*first.text, first.code), ("x.a[\"`{}`<b>\"]", true));
}

#[test]
fn operations_that_run_back_to_back_count_as_work() {
    let (playground, _) = open(&ETCD);
    let time = said(&playground, 0, (SubjectKind::Lane, 0), 0, Topic::Time);
    let expected = "The critical path spends 100% of the time working.\n\
                    Of its 6 operations, 5 had to wait until another one left room to run.";
    assert!(time.starts_with(expected), "{time}");
}

#[test]
fn each_lane_has_only_the_dependencies_of_its_own_plan() {
    macro_rules! lesson {
        ($($name:literal),*) => {
            [$(($name, include_str!(concat!("../../../../web/lessons/modules/", $name)))),*]
        };
    }
    let files = lesson![
        "main.tf",
        "scenario.hcl",
        "app/main.tf",
        "network/main.tf",
        "wired/main.tf",
        "before/frozen.hcl",
        "before/main.tf",
        "before/app/main.tf",
        "before/network/main.tf"
    ];
    let (playground, run) = open(&files);
    let picture = run.picture.unwrap();

    let has_depends_on = |lane: &Lane| {
        let mut kinds = lane
            .edges
            .iter()
            .map(|edge| picture.edges[*edge as usize].kind);
        kinds.any(|kind| kind == EdgeKind::DependsOn)
    };
    assert_eq!(
        run.lanes.iter().map(has_depends_on).collect::<Vec<_>>(),
        [true, false]
    );

    let web = picture.boxes.iter().position(|drawn| drawn.name == "web");
    let about = |lane, topic| {
        said(
            &playground,
            lane,
            (SubjectKind::Box, web.unwrap() as u32),
            0,
            topic,
        )
    };
    let names_gateway = |lane| about(lane, Topic::Order).contains("acme_gateway.vpn");
    assert_eq!([0, 1].map(names_gateway), [true, false]);
    let order = about(0, Topic::Order);
    assert!(
        order.contains(
            "`depends_on` makes `module.app.acme_vm.web` wait for \
             `module.network.acme_gateway.vpn`, through `module.network` (main.tf:15)."
        ),
        "{order}"
    );
    let change = about(0, Topic::Change);
    assert!(
        change.contains("`depends_on` makes it wait for"),
        "{change}"
    );
}

#[test]
fn the_log_and_the_plan_give_the_reason_for_a_failure_or_a_refusal() {
    let scenario = r#"
        simulate "acme_vm" { quota = 1 }
        variant "fails" {}
        variant "refused" {
            change { variables = { size = -1 } }
        }"#;
    let main = "variable \"size\" { default = 2 }\nresource \"acme_vm\" \"a\" { count = var.size }";
    let (playground, _) = open(&[("main.tf", main), ("scenario.hcl", scenario)]);

    let failed = playground.log(0).unwrap().lines.join("\n");
    assert!(
        failed.contains("Error: ") && failed.contains("quota"),
        "{failed}"
    );
    for lines in [
        playground.log(1).unwrap().lines,
        playground.plan_text(1).unwrap().lines,
    ] {
        assert!(
            lines.join("\n").contains("Error: Invalid count"),
            "{lines:?}"
        );
    }
}

#[test]
fn the_log_closes_when_the_apply_ends_and_not_when_its_objects_are_healthy() {
    let (playground, run) = open(&ETCD);
    let log = playground.log(0).unwrap();
    let closing = log
        .lines
        .iter()
        .position(|line| line.starts_with("Apply complete!"));
    assert_eq!(log.at[closing.unwrap()], run.lanes[0].summary.duration_ms);
    assert_eq!(log.at.last(), Some(&run.lanes[0].end_ms));
    assert!(log.at.is_sorted());
}
