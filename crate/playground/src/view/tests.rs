use crate::Playground;
use crate::wire::*;

pub const ETCD: [(&str, &str); 2] = [
    (
        "main.tf",
        "variable \"image\" {\n  default = \"v2\"\n}\n\nresource \"acme_vm\" \"node\" {\n  count = 3\n  image = var.image\n}\n",
    ),
    (
        "scenario.hcl",
        concat!(
            include_str!("../../../tune/src/sweep/etcd-cloud.hcl"),
            r#"variant "today" { parallelism = 1 }
variant "rolling" {
  rolling "acme_vm.node" {}
}
"#
        ),
    ),
];

fn update(playground: &mut Playground, files: &[(&str, &str)]) -> Update {
    let files = files
        .iter()
        .map(|(name, text)| (name.to_string(), text.as_bytes().to_vec()));
    playground.update(files.collect(), &[], &mut |_, _| {})
}

pub fn open(files: &[(&str, &str)]) -> (Playground, RunUpdate) {
    let mut playground = Playground::default();
    let update = update(&mut playground, files);
    (
        playground,
        update
            .run
            .unwrap_or_else(|| panic!("{:#?}", update.diagnostics)),
    )
}

/// Every simulation case, opened, with its name.
pub fn cases() -> Vec<(String, Playground, RunUpdate)> {
    let folder = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../tests/conformance/simulations"
    );
    let case = |entry: std::io::Result<std::fs::DirEntry>| {
        let path = entry.unwrap().path();
        let text = std::fs::read_to_string(&path)
            .unwrap()
            .replace("\r\n", "\n");
        let files: Vec<_> = text
            .split("\n-- ")
            .skip(1)
            .map(|file| file.split_once(" --\n").unwrap())
            .collect();
        let (playground, run) = open(&files);
        (
            path.file_name().unwrap().to_string_lossy().into_owned(),
            playground,
            run,
        )
    };
    let cases: Vec<_> = std::fs::read_dir(folder).unwrap().map(case).collect();
    assert!(cases.len() > 30);
    cases
}

#[test]
fn a_cell_goes_through_the_states_of_its_operations() {
    let (_, run) = open(&ETCD);
    let cells = &run.lanes[0].cells;
    let track = cells.tracks.segments(1).map(|at| {
        (
            cells.tracks.at[at] / 1000.0,
            cells.tracks.state[at],
            cells.segment_health[at],
        )
    });
    let expected = [
        (0.0, State::Ready, Health::Healthy),
        (10.0, State::Running, Health::Down),
        (20.0, State::Ready, Health::Missing),
        (90.0, State::Running, Health::Down),
        (150.0, State::WarmingUp, Health::Down),
        (170.0, State::Done, Health::Healthy),
    ];
    assert_eq!(track.collect::<Vec<_>>(), expected);
    let verdicts: Vec<_> = run
        .lanes
        .iter()
        .map(|lane| (lane.verdict.good, &*lane.verdict.text, lane.proposals.len()))
        .collect();
    assert_eq!(
        verdicts,
        [(false, "etcd down 2m40s", 0), (true, "etcd stays up", 1)]
    );
}

#[test]
fn tracks_charts_and_edges_agree_in_every_case() {
    for (name, _, run) in cases() {
        for lane in &run.lanes {
            let (name, operations) = (format!("{name} {}", lane.name), &lane.operations);
            for tracks in [&lane.cells.tracks, &operations.tracks] {
                for item in 0..tracks.first.len() as u32 - 1 {
                    let moments = &tracks.at[tracks.segments(item)];
                    assert!(
                        moments[0] == 0.0 && moments.is_sorted_by(|a, b| a < b),
                        "{name}"
                    );
                    assert!(
                        moments.iter().all(|at| lane.event_times.contains(at)),
                        "{name}"
                    );
                }
            }
            let in_state = |at: f64, states: &[State]| {
                (0..operations.cell.len() as u32)
                    .filter(|id| states.contains(&operations.tracks.state_at(*id, at)))
                    .count()
            };
            for series in &lane.series {
                for (&at, &value) in series.at.iter().zip(series.value.iter()) {
                    let health = |cell: &&u32| {
                        lane.cells.segment_health[lane.cells.tracks.segment_at(**cell, at)]
                    };
                    let healthy = series
                        .members
                        .iter()
                        .filter(|cell| health(cell) == Health::Healthy)
                        .count();
                    match series.kind {
                        SeriesKind::InFlight => {
                            assert_eq!(
                                in_state(at, &[State::Running, State::BackingOff, State::Locked]),
                                value as usize,
                                "{name}"
                            )
                        }
                        // A cell has two healthy objects at most, and is healthy with one.
                        SeriesKind::Healthy => assert!(
                            (healthy..=2 * healthy).contains(&(value as usize)),
                            "{name}"
                        ),
                        SeriesKind::Limit | SeriesKind::Tokens => {
                            assert!(value <= series.bound, "{name}")
                        }
                    }
                }
            }
            let ends = [State::Done, State::Failed, State::Skipped]
                .map(|state| in_state(lane.end_ms, &[state]) as u32);
            assert_eq!(
                ends,
                [
                    lane.summary.completed,
                    lane.summary.failed,
                    lane.summary.skipped
                ],
                "{name}"
            );
            assert_eq!(
                lane.time_spent
                    .iter()
                    .map(|spent| spent.critical_ms)
                    .sum::<f64>(),
                lane.summary.duration_ms,
                "{name}"
            );
            for edge in lane
                .operation_edges
                .iter()
                .flatten()
                .filter(|edge| operations.start[edge.to as usize] >= 0.0)
            {
                assert!(
                    operations.end[edge.from as usize] <= operations.start[edge.to as usize],
                    "{name} {edge:?}"
                );
            }
        }
    }
}

#[test]
fn the_picture_groups_instances_and_nests_modules() {
    let (_, run) = open(&[
        (
            "main.tf",
            "resource \"x\" \"net\" {}\nmodule \"app\" {\n source = \"./app\"\n count = var.n\n id = x.net.id\n}\nvariable \"n\" { default = 1 }",
        ),
        (
            "app/main.tf",
            "variable \"id\" {}\nresource \"x\" \"vm\" {\n count = 2\n net = var.id\n}\nmodule \"db\" {\n source = \"./db\"\n depends_on = [x.vm]\n}",
        ),
        ("app/db/main.tf", "resource \"x\" \"disk\" {}"),
        (
            "scenario.hcl",
            "variant \"one\" {}\nvariant \"two\" {\n change { variables = { n = 2 } }\n}",
        ),
    ]);
    let picture = run.picture.unwrap();
    let frames: Vec<_> = picture
        .frames
        .iter()
        .map(|frame| (&*frame.address, frame.parent))
        .collect();
    assert_eq!(
        frames,
        [("module.app", None), ("module.app.module.db", Some(0))]
    );
    let boxes: Vec<_> = picture
        .boxes
        .iter()
        .map(|drawn| {
            (
                &*drawn.address,
                drawn.frame,
                drawn.first_cell,
                drawn.cell_count,
            )
        })
        .collect();
    assert_eq!(
        boxes,
        [
            ("module.app.module.db.x.disk", Some(1), 0, 2),
            ("module.app.x.vm", Some(0), 2, 4),
            ("x.net", None, 6, 1)
        ]
    );
    let edges: Vec<_> = picture
        .edges
        .iter()
        .map(|edge| (edge.from, edge.to, edge.kind))
        .collect();
    assert_eq!(
        edges,
        [(1, 0, EdgeKind::DependsOn), (2, 1, EdgeKind::Reference)]
    );
    assert_eq!(picture.cells.address[1], "module.app[1].module.db.x.disk");
    assert_eq!(
        run.lanes
            .iter()
            .map(|lane| lane.cells.tracks.state_at(1, 0.0))
            .collect::<Vec<_>>(),
        [State::Absent, State::Waiting]
    );
    assert_eq!(
        run.block_places.unwrap().frames[1]
            .as_ref()
            .map(|place| (&*place.file, place.line)),
        Some(("app/main.tf", 6))
    );
}

#[test]
fn only_what_changed_is_sent_again() {
    let (mut playground, _) = open(&ETCD);
    let slid = update(
        &mut playground,
        &[(
            "scenario.hcl",
            &ETCD[1].1.replace("parallelism = 1", "parallelism = 3"),
        )],
    )
    .run
    .unwrap();
    assert_eq!(
        (
            slid.picture.is_some(),
            slid.block_places.is_some(),
            slid.lanes[0].summary.duration_ms
        ),
        (false, false, 70_000.0)
    );
    let moved = update(&mut playground, &[("main.tf", &format!("\n{}", ETCD[0].1))])
        .run
        .unwrap();
    assert_eq!(
        (
            moved.picture.is_some(),
            moved.block_places.unwrap().boxes[0].as_ref().unwrap().line
        ),
        (false, 6)
    );
    let grown = update(
        &mut playground,
        &[("main.tf", &ETCD[0].1.replace('3', "4"))],
    )
    .run
    .unwrap();
    assert_eq!(grown.picture.unwrap().cells.address.len(), 4);
}

#[test]
fn an_error_is_placed_in_utf16_units_and_leaves_the_last_run() {
    let (mut playground, _) = open(&ETCD);
    let broken = "\u{feff}# é😀\r\nresource \"a\" \"b\" { x = [\"😀\", var.imag] }\r\n";
    let update = update(&mut playground, &[("main.tf", broken)]);
    let [
        Diagnostic {
            place: Some(place),
            variants,
            ..
        },
    ] = &update.diagnostics[..]
    else {
        panic!("{:#?}", update.diagnostics)
    };
    let units: Vec<u16> = broken.encode_utf16().collect();
    assert_eq!(
        String::from_utf16(&units[place.from as usize..place.to as usize]).unwrap(),
        "var.imag"
    );
    assert_eq!((place.line, variants.len(), update.run), (2, 0, None));
    let plan = playground.plan_text(0).unwrap();
    let line = plan
        .lines
        .iter()
        .position(|line| line.contains("acme_vm.node[2] must be replaced"))
        .unwrap();
    assert_eq!(plan.cell[line], 2);
}

#[test]
fn controls_say_where_each_value_comes_from() {
    let text = "simulate \"*\" {\n ready_after = \"5s\"\n}\nvariant \"a\" {\n simulate \"aws_instance\" { destroy = \"7s\" }\n}";
    let main = "resource \"aws_instance\" \"a\" {\n count = 2\n lifecycle { parallelism = 1 }\n}";
    let (_, RunUpdate { controls, .. }) = open(&[("main.tf", main), ("scenario.hcl", text)]);
    let origins = |block: &SettingsBlock, names: &[&str]| {
        names
            .iter()
            .map(|name| {
                block
                    .settings
                    .iter()
                    .find(|setting| setting.name == *name)
                    .unwrap()
                    .origin
            })
            .collect::<Vec<_>>()
    };
    assert_eq!(
        controls
            .cloud
            .iter()
            .map(|block| (&*block.label, block.matches))
            .collect::<Vec<_>>(),
        [("*", 2), ("aws_instance", 2)]
    );
    let names = ["ready_after", "destroy", "quota"];
    assert_eq!(
        origins(&controls.cloud[1], &names),
        [Origin::Scenario, Origin::Profile, Origin::Default]
    );
    assert_eq!(
        origins(&controls.variants[0].cloud[0], &names),
        [Origin::Scenario, Origin::Variant, Origin::Default]
    );
    assert_eq!(
        origins(&controls.variants[0].limits[0], &["parallelism"]),
        [Origin::Configuration]
    );
}

#[test]
fn a_cloud_setting_says_whether_its_own_block_has_it() {
    let text = r#"
simulate "*" {
  capacity = 4
  retry { attempts = 3 }
}
simulate "x" {
  latency = "5s"
  timeout = "1m"
  fail { rate = 0 }
}"#;
    let (_, run) = open(&[
        ("main.tf", "resource \"x\" \"a\" {}"),
        ("scenario.hcl", text),
    ]);
    let names_where = |holds: fn(&Setting) -> bool| -> Vec<&str> {
        let settings = run.controls.cloud[1].settings.iter();
        let found = settings.filter(|setting| holds(setting));
        found.map(|setting| setting.name.as_str()).collect()
    };

    assert_eq!(
        names_where(|setting| setting.is_written),
        ["latency", "timeout", "fail.rate"]
    );
    assert_eq!(
        names_where(|setting| setting.leads.is_some()),
        ["rate_limit.per_second", "retry.attempts", "fail.rate"]
    );
    assert_eq!(
        names_where(|setting| setting.prominence == Prominence::Never),
        ["rate_limit.burst"]
    );

    // `update` only follows `latency`, whereas `capacity` is set by the user in a broader block.
    let always = names_where(|setting| setting.prominence == Prominence::Always);
    assert!(always.contains(&"capacity") && !always.contains(&"update"));
    assert!(names_where(|setting| setting.must_be_positive).contains(&"timeout"));
}

#[test]
fn every_control_accepts_its_own_value_and_the_run_stays_the_same() {
    let main = "resource \"aws_instance\" \"a\" {\n count = 3\n lifecycle {\n parallelism = 2\n rolling {}\n }\n}";
    let (playground, run) = open(&[("main.tf", main)]);
    let variant = &run.controls.variants[0];
    for block in [
        &variant.variant,
        &variant.limits[0],
        &variant.rollouts[0],
        &run.controls.cloud[0],
    ] {
        // `latency` stands for every action's time, so writing it does change the run.
        for setting in block
            .settings
            .iter()
            .filter(|setting| !setting.text.is_empty() && setting.name != "latency")
        {
            let value = match setting.kind {
                SettingKind::Count | SettingKind::Number => {
                    SettingValue::Number(setting.number.unwrap())
                }
                SettingKind::Duration => SettingValue::DurationMs(setting.number.unwrap()),
                SettingKind::Flag => SettingValue::Flag(setting.number == Some(1.0)),
                SettingKind::Percent | SettingKind::Choice | SettingKind::Text => {
                    SettingValue::Text(setting.text.clone())
                }
                SettingKind::Hcl => SettingValue::Hcl(setting.text.clone()),
            };
            let edit = Edit::Set {
                path: block.path.clone(),
                name: setting.name.clone(),
                value,
            };
            let text = playground.edit("", &[edit]).unwrap().text;
            assert_eq!(
                open(&[("main.tf", main), ("scenario.hcl", &text)]).1.lanes[0].summary,
                run.lanes[0].summary,
                "{text}"
            );
        }
    }
}

#[test]
fn a_lane_names_what_terraform_lacks() {
    let main = "resource \"x\" \"a\" {\n lifecycle {\n enabled = true\n parallelism = 1\n }\n}";
    let (_, run) = open(&[
        ("main.tf", main),
        (
            "scenario.hcl",
            "variant \"a\" {}\nvariant \"b\" { stock = true }",
        ),
    ]);
    assert_eq!(run.lanes[0].proposals, ["a limit", "OpenTofu's enabled"]);
    assert_eq!(run.lanes[1].proposals, ["OpenTofu's enabled"]);
    assert_eq!(run.lanes[0].availability, Availability::Proposal);
    assert_eq!(run.lanes[1].availability, Availability::OpenTofu);
    let (_, run) = open(&[
        ("main.tf", "resource \"x\" \"a\" {}"),
        ("scenario.hcl", "variant \"a\" { dialect = \"opentofu\" }"),
    ]);
    assert_eq!(run.lanes[0].proposals, ["OpenTofu's rules"]);
}
