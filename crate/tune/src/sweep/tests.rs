use std::rc::Rc;

use planground_lang::MemoryFiles;
use planground_scenario::{Engine, Overrides, Scenario, Status};

use super::*;

pub(crate) fn files(configuration: &str, scenario: &str) -> Rc<MemoryFiles> {
    Rc::new(
        [("main.tf", configuration), ("scenario.hcl", scenario)]
            .into_iter()
            .collect(),
    )
}

pub(crate) fn open(configuration: &str, scenario: &str) -> Scenario {
    let opened = Engine::new().open(files(configuration, scenario), &Overrides::default());
    opened.unwrap_or_else(|error| panic!("{}\n{scenario}", first_error(&error.diagnostics)))
}

pub(crate) fn study(configuration: &str, scenario: &str) -> Study {
    Study::open(files(configuration, scenario), &Overrides::default(), None).unwrap()
}

pub(crate) const ETCD: &str = r#"
variable "image" { default = "v2" }
resource "acme_vm" "node" {
  count = 3
  image = var.image
}"#;

pub(crate) const ETCD_CLOUD: &str = concat!("\n", include_str!("etcd-cloud.hcl"));

const FLEET: &str =
    "variable \"n\" { default = 12 }\nresource \"acme_vm\" \"web\" { count = var.n }";

fn axis(setting: &str, on: Option<&str>) -> Axis {
    Axis {
        setting: setting.to_owned(),
        on: on.map(str::to_owned),
    }
}

fn medians(study: &Study, axis: &Axis, values: &[&str]) -> Vec<u64> {
    values
        .iter()
        .map(|value| {
            study
                .point(axis, value, 3)
                .unwrap()
                .spread
                .unwrap()
                .median_ms
                / 1000
        })
        .collect()
}

#[test]
fn every_kind_of_setting_can_be_the_axis() {
    let study = study(FLEET, "");
    assert_eq!(
        medians(&study, &axis("parallelism", None), &["1", "5", "12"]),
        [12, 3, 1]
    );
    assert_eq!(
        medians(&study, &axis("parallelism", Some("acme_vm")), &["2", "4"]),
        [6, 3]
    );
    assert_eq!(
        medians(&study, &axis("create", Some("acme_vm")), &["10s", "1m"]),
        [20, 120]
    );
    assert_eq!(
        medians(
            &study,
            &axis("max_unavailable", Some("acme_vm.web")),
            &["3", "50%"]
        ),
        [4, 2]
    );
    assert_eq!(medians(&study, &axis("var.n", None), &["10", "31"]), [1, 4]);
    let throttled = study
        .point(&axis("rate_limit.per_second", Some("*")), "2", 7)
        .unwrap()
        .spread
        .unwrap();
    assert_eq!(
        (throttled.runs, throttled.failed, throttled.trouble_seed),
        (7, 7, Some(1))
    );
}

#[test]
fn default_values_suit_the_setting() {
    let study = study(
        FLEET,
        "simulate \"acme_vm\" { create = \"40s\" }\nvariant \"a\" { parallelism = 5 }",
    );
    let values = |setting, on| study.values(&axis(setting, on), &[]).unwrap().join(" ");
    assert_eq!(values("parallelism", None), "1 2 3 4 5 6 8 10 12");
    assert_eq!(
        values("create", Some("acme_vm")),
        "10s 20s 30s 40s 1m 1m20s 2m 2m40s"
    );
    assert_eq!(values("var.n", None), "3 6 9 12 18 24 36 48");
}

#[test]
fn the_figures_are_those_of_the_runs_that_a_point_opens() {
    let cloud = "seed = 5\nsimulate \"*\" {\n create = { median = \"30s\", p95 = \"90s\" }\n fail { rate = 0.03 }\n}";
    let point = study(FLEET, cloud)
        .point(&axis("parallelism", None), "4", 40)
        .unwrap();
    let (spread, scenario) = (point.spread.unwrap(), open(FLEET, &point.scenario));
    let prepared = scenario
        .prepare(scenario.variant(Some("parallelism_4")).unwrap())
        .unwrap();
    let runs: Vec<_> = (5..45)
        .map(|seed| prepared.summarize(seed).unwrap())
        .collect();
    let times: Vec<u64> = runs
        .iter()
        .filter(|run| run.status == Status::Succeeded)
        .map(|run| run.figures.duration)
        .collect();

    assert!((1..40).contains(&spread.failed) && spread.failed as usize == 40 - times.len());
    for (percent, time) in [
        (5, spread.p5_ms),
        (50, spread.median_ms),
        (95, spread.p95_ms),
    ] {
        assert!(
            times.iter().filter(|other| **other <= time).count() * 100 >= percent * times.len()
        );
        assert!(times.iter().filter(|other| **other < time).count() * 100 < percent * times.len());
    }
    assert_eq!(
        prepared
            .summarize(spread.median_seed)
            .unwrap()
            .figures
            .duration,
        spread.median_ms
    );
    assert_eq!(
        prepared
            .summarize(spread.trouble_seed.unwrap())
            .unwrap()
            .status,
        Status::Failed
    );
}

#[test]
fn downtime_and_refusals_are_results() {
    let down = |value| {
        let point = study(ETCD, ETCD_CLOUD)
            .point(&axis("max_unavailable", Some("acme_vm.node")), value, 10)
            .unwrap();
        point.spread.unwrap().down
    };
    assert_eq!((down("1"), down("2")), (0, 10));
    let point = study(FLEET, "")
        .point(&axis("var.n", None), "-1", 1)
        .unwrap();
    assert!(point.spread.is_none() && point.refusal.unwrap().contains("count"));
}

#[test]
fn a_wrong_axis_says_what_to_write() {
    let study = study(FLEET, "");
    let error = |setting, on| {
        let error = study.values(&axis(setting, on), &[]).unwrap_err();
        format!("{} {}", error.detail, error.hints.concat())
    };
    assert!(error("paralelism", None).contains("parallelism"));
    assert!(error("max_surge", None).contains("--on"));
    assert!(error("create", Some("acme_vn")).contains("selects nothing"));
    assert!(error("var.m", None).contains("no variable m"));
    assert!(study.point(&axis("parallelism", None), "0", 1).is_err());
}
