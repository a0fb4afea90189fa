use planground_scenario::Status;

use super::*;
use crate::script::Script;
use crate::sweep::has_downtime;
use crate::sweep::tests::{ETCD, ETCD_CLOUD, open, study};

const TWO_PROVIDERS: &str = r#"
resource "acme_record" "host" {
  count = 8
  zone  = "z${count.index % 2}"
}
resource "other_bucket" "logs" { count = 3 }"#;

fn advise(configuration: &str, scenario: &str) -> Advice {
    study(configuration, scenario)
        .advise(20, &mut |_| {})
        .unwrap()
}

/// The shortest clean run among variants that are written out as text, with no help from the
/// search.
fn exhaustive(configuration: &str, cloud: &str, blocks: &[String], operations: u32) -> Option<u64> {
    let mut times = Vec::new();
    for block in blocks {
        let variants = (1..=operations)
            .map(|n| format!("variant \"p{n}\" {{\n parallelism = {n}\n {block}\n}}\n"));
        let lanes = open(
            configuration,
            &format!("{cloud}\n{}", variants.collect::<String>()),
        )
        .compare()
        .lanes;
        let clean = lanes
            .iter()
            .map(|lane| &lane.summary)
            .filter(|run| run.status == Status::Succeeded && !has_downtime(run));
        times.extend(clean.map(|summary| summary.figures.duration));
    }
    times.into_iter().min()
}

/// Both the full search and the one for large scenarios must find it.
#[track_caller]
fn assert_finds(configuration: &str, cloud: &str, expected: Option<u64>) {
    for combinations in [MAX_COMBINATIONS, 30] {
        let advice = study(configuration, cloud)
            .advise_within(combinations, 5, &mut |_| {})
            .unwrap();
        let now = advice
            .current
            .as_ref()
            .filter(|spread| spread.trouble_seed.is_none());
        let found = advice
            .picks
            .first()
            .map(|pick| &pick.spread)
            .or(now)
            .map(|spread| spread.median_ms);
        assert_eq!(found, expected, "{cloud}\n{advice:#?}");
        assert_eq!(
            advice.notes[0].contains("every one in its range"),
            combinations == MAX_COMBINATIONS
        );
    }
}

#[test]
fn limits_match_an_exhaustive_search() {
    let pressures = [
        ("rate_limit { per_second = 2 }", ""),
        ("rate_limit { per_second = 1 }\n retry { attempts = 2 }", ""),
        (
            "rate_limit { per_second = 0.5 }\n retry {\n attempts = 9\n delay = \"3s\"\n}",
            "",
        ),
        ("rate_limit { per_second = 0.01 }", ""),
        ("capacity = 2\n timeout = \"3s\"", ""),
        ("conflicts_on = \"zone\"", "per = \"zone\""),
        ("conflicts_on = true\n retry {\n attempts = 9\n}", ""),
    ];
    for ((pressure, per), other) in pressures
        .into_iter()
        .flat_map(|pressure| [(pressure, "1s"), (pressure, "7s")])
    {
        let cloud = format!(
            "simulate \"acme_record\" {{\n create = \"2s\"\n {pressure}\n}}\nsimulate \"other_bucket\" {{ create = \"{other}\" }}"
        );
        let limits =
            (1..=8).map(|n| format!("limit \"acme_record\" {{\n parallelism = {n}\n {per}\n}}"));
        let blocks: Vec<String> = limits.chain([String::new()]).collect();
        assert_finds(
            TWO_PROVIDERS,
            &cloud,
            exhaustive(TWO_PROVIDERS, &cloud, &blocks, 11),
        );
    }
}

#[test]
fn rollouts_match_an_exhaustive_search() {
    let configuration = ETCD.replace("count = 3", "count = 4");
    for (minimum, extra) in [
        (2, ""),
        (3, "quota = 4"),
        (2, "quota = 4"),
        (4, "quota = 5"),
        (3, "quota = 5"),
        (4, "quota = 4"),
    ] {
        let cloud = ETCD_CLOUD.replace("min_healthy = 2", &format!("min_healthy = {minimum}"));
        let cloud = format!("{cloud}\nsimulate \"acme_vm.node\" {{\n {extra}\n}}");
        let sizes = (1..25).map(|n| format!("max_unavailable = {}\n max_surge = {}", n / 5, n % 5));
        let blocks = sizes.map(|sizes| format!("rolling \"acme_vm.node\" {{\n {sizes}\n}}"));
        let blocks: Vec<String> = blocks.chain([String::new()]).collect();
        assert_finds(
            &configuration,
            &cloud,
            exhaustive(&configuration, &cloud, &blocks, 8),
        );
    }
}

const ATTACHMENT: &str =
    "resource \"acme_attachment\" \"web\" {\n count = 3\n vm = acme_vm.node[count.index].id\n}";

fn attached() -> (String, String) {
    let cloud = ETCD_CLOUD.replace("\"acme_vm.node\"", "\"acme_attachment.web\"");
    (
        format!("{ETCD}\n{ATTACHMENT}"),
        format!("{cloud}simulate \"acme_attachment\" {{ forces_replacement = [\"vm\"] }}\n"),
    )
}

#[test]
fn members_roll_along_with_what_they_are_made_from() {
    let (configuration, cloud) = attached();
    let sizes = (1..16).map(|n| format!("max_unavailable = {}\n max_surge = {}", n / 4, n % 4));
    let blocks: Vec<String> = sizes
        .map(|sizes| format!("rolling \"acme_vm.node\" {{\n {sizes}\n}}"))
        .collect();
    assert_finds(
        &configuration,
        &cloud,
        exhaustive(&configuration, &cloud, &blocks, 6),
    );
    let advice = advise(&configuration, &cloud);
    assert_eq!(
        advice.picks[0].changes,
        ["rolling \"acme_vm.node\" { max_surge = 3 }"]
    );
    let careful = open(&configuration, &advice.picks[1].scenario);
    assert_eq!(
        Script::new(&careful, careful.variant(Some("no_surge")).unwrap())
            .unwrap()
            .warnings,
        [""; 0]
    );

    let written = advise(
        &configuration,
        &format!("{cloud}variant \"a\" {{\n rolling \"acme_vm.node\" {{}}\n}}"),
    );
    assert_eq!(
        (written.picks[0].spread.median_ms, written.notes.len()),
        (advice.picks[0].spread.median_ms, 1)
    );
}

#[test]
fn a_rollout_is_named_where_it_sets_the_pace() {
    let (configuration, cloud) = attached();
    let scenario = open(
        &configuration,
        &format!(
            "{cloud}variant \"a\" {{\n rolling \"acme_attachment.web\" {{ max_unavailable = 2 }}\n}}"
        ),
    );
    let bound = bottleneck::describe(&scenario.run(&scenario.variants[0]).result.ok().unwrap());
    assert!(
        bound.contains("acme_attachment.web sets the pace: the critical path runs through 2 of"),
        "{bound}"
    );
}

#[test]
fn it_says_what_the_scenario_leaves_out() {
    let notes =
        |cloud: &str| advise(&ETCD.replace("count = 3", "count = 12"), cloud).notes[1..].join(" ");
    let bare = notes(ETCD_CLOUD.split("service").next().unwrap());
    assert!(
        bare.contains("no rate limit") && bare.contains("no service"),
        "{bare}"
    );
    assert_eq!(
        notes(&format!("{ETCD_CLOUD}simulate \"*\" {{ capacity = 50 }}")),
        ""
    );
}

#[test]
fn a_pick_that_surges_comes_with_one_that_does_not() {
    let advice = advise(ETCD, ETCD_CLOUD);
    assert!(
        advice.summary.contains("has downtime in 20 of 20 runs"),
        "{}",
        advice.summary
    );
    let [fastest, careful] = &advice.picks[..] else {
        panic!("{advice:#?}")
    };
    assert!(fastest.hcl.contains("max_surge"));
    assert_eq!(
        careful.hcl,
        "variant \"no_surge\" {\n  rolling \"acme_vm.node\" {\n    max_unavailable = 1\n  }\n}\n"
    );
    let scenario = open(ETCD, &careful.scenario);
    assert_eq!(
        scenario
            .run(scenario.variant(Some("no_surge")).unwrap())
            .summary
            .figures
            .duration,
        250_000
    );
}

#[test]
fn a_pick_stands_seeds_that_the_search_did_not_use() {
    // With jitter the retries run out only now and then, which a few seeds can miss.
    let fleet = "resource \"acme_vm\" \"web\" { count = 12 }";
    for seed in [1, 1000, 2000] {
        let cloud = format!(
            "seed = {seed}\nsimulate \"*\" {{\n create = {{ min = \"5s\", max = \"10s\" }}\n rate_limit {{ per_second = 1 }}\n retry {{\n attempts = 7\n jitter = true\n}}\n}}"
        );
        let advice = study(fleet, &cloud).advise(200, &mut |_| {}).unwrap();
        assert!(!advice.picks.is_empty(), "{advice:#?}");
        for pick in advice.picks {
            assert!(pick.spread.median_seed >= seed + SEARCH_SEEDS);
            assert_eq!((pick.spread.runs, pick.spread.failed), (200, 0));
        }
    }
}

const CHAIN: &str = r#"
resource "acme_gateway" "nat" {}
resource "acme_bucket" "logs" {}
resource "acme_route" "out" {
  gateway    = acme_gateway.nat.id
  depends_on = [acme_gateway.nat]
}
resource "acme_vm" "web" {
  depends_on = [
    acme_bucket.logs,
    acme_gateway.nat,
  ]
}"#;
const CHAIN_CLOUD: &str =
    "simulate \"acme_gateway\" { create = \"100s\" }\nsimulate \"acme_vm\" { create = \"40s\" }";

#[test]
fn it_says_when_nothing_helps_and_which_depends_on_costs_time() {
    let advice = advise(CHAIN, CHAIN_CLOUD);
    assert!(advice.picks.is_empty() && advice.summary.starts_with("Nothing helps"));
    assert_eq!(
        advice.bound.unwrap(),
        "A chain of 2 operations, whose slowest is the create of acme_gateway.nat (1m40s), takes \
         100% of the run, so more parallelism cannot help."
    );
    // The route's depends_on repeats a reference, and the bucket is not on the critical path.
    let slow = SlowDependency {
        on: "acme_gateway.nat".into(),
        file: "main.tf".into(),
        line: 11,
        adds_ms: 39_000,
    };
    assert_eq!(advice.depends_on, [slow]);
}

#[test]
fn a_failure_that_no_setting_avoids_is_named() {
    let advice = advise(TWO_PROVIDERS, "simulate \"acme_record\" { quota = 5 }");
    assert!(
        advice.picks.is_empty() && advice.summary.to_lowercase().contains("quota"),
        "{}",
        advice.summary
    );
}

#[test]
fn a_rollout_that_no_service_explains_is_left_alone() {
    let cloud = ETCD_CLOUD.split("service").next().unwrap();
    let advice = advise(
        ETCD,
        &format!("{cloud}variant \"a\" {{\n rolling \"acme_vm.node\" {{}}\n}}"),
    );
    assert!(
        advice.picks.is_empty() && advice.notes[1].contains("left alone"),
        "{advice:#?}"
    );
}
