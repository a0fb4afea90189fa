//! How variants, `before`, `change` and the flags combine.

use planground_planner::Input;
use planground_scenario::{Engine, Overrides, RunPhase, Scenario, Status};

use crate::support::*;

const SIZED: &str = r#"
variable "n" {
  type = number
  default = 1
}

resource "acme_vm" "a" { count = var.n }
"#;

fn sized(scenario: &str, more: &[(&str, &str)], overrides: &Overrides) -> Scenario {
    open_with(
        &mut Engine::new(),
        &[&[("main.tf", SIZED), ("scenario.hcl", scenario)], more].concat(),
        overrides,
    )
}

fn completed(scenario: &Scenario) -> Vec<u32> {
    lanes(scenario)
        .iter()
        .map(|lane| lane.summary.figures.completed)
        .collect()
}

#[test]
fn a_folder_without_a_scenario_has_one_variant() {
    let scenario = open_with(
        &mut Engine::new(),
        &[("main.tf", SIZED)],
        &Overrides::default(),
    );
    let summary = lanes(&scenario).remove(0).summary;
    assert_eq!(
        (&*summary.name, summary.status, summary.figures.duration),
        ("default", Status::Succeeded, 1000)
    );
    assert_eq!(scenario.paths_read(), ["main.tf"]);
}

#[test]
fn later_sources_of_variables_win() {
    let more = [("terraform.tfvars", "n = 2\n"), ("big.tfvars", "n = 3\n")];
    let text = r#"
variant "auto" {}

variant "file" {
  change {
    var_files = ["big.tfvars"]
  }
}

variant "value" {
  change {
    variables = { n = 4 }
    var_files = ["big.tfvars"]
  }
}
"#;
    assert_eq!(
        completed(&sized(text, &more, &Overrides::default())),
        [2, 3, 4]
    );
    let flags = Overrides {
        inputs: vec![Input::Text {
            name: "n".into(),
            text: "5".into(),
        }],
        ..Overrides::default()
    };
    assert_eq!(completed(&sized(text, &more, &flags)), [5, 5, 5]);
}

#[test]
fn a_variant_overrides_setting_by_setting() {
    let text = r#"
before {
  variables = { n = 2 }
}

change {
  variables = { n = 5 }
}

variant "grow" {}

variant "one" {
  change {
    target = ["acme_vm.a[4]"]
  }
}

variant "more" {
  before {
    variables = { n = 1 }
  }
}
"#;
    assert_eq!(
        completed(&sized(text, &[], &Overrides::default())),
        [3, 1, 4]
    );
}

#[test]
fn the_state_after_a_run_can_be_the_next_before() {
    let text = "change {\nvariables = { n = 3 }\n}\n";
    let failing = format!("{text}simulate \"acme_vm.a[1]\" {{\nfail {{}}\n}}\n");
    let state = run(SIZED, &failing).result.unwrap().state_after().to_json();
    let more = [("left.tfstate", &*state)];
    let by_block = format!(
        "{text}before {{}}\nvariant \"a\" {{\nbefore {{\nstate = \"left.tfstate\"\n}}\n}}\n"
    );
    let by_flag = Overrides {
        state: Some("./left.tfstate".into()),
        ..Overrides::default()
    };
    for scenario in [
        sized(&by_block, &more, &Overrides::default()),
        sized(text, &more, &by_flag),
    ] {
        assert_eq!(changes(&lanes(&scenario)[0]), ["acme_vm.a[1] Create"]);
        assert_eq!(
            scenario.paths_read(),
            ["left.tfstate", "main.tf", "scenario.hcl"]
        );
    }
}

#[test]
fn a_missing_file_or_folder_points_at_its_setting() {
    for text in [
        "before {\nstate = \"gone\"\n}\n",
        "before {\nsource = \"gone\"\n}\n",
        "change {\nvar_files = \"gone\"\n}\n",
    ] {
        let scenario = open(SIZED, text);
        let refused = scenario.plan(&scenario.variants[0]).err().unwrap();
        assert_eq!(refused.phase, RunPhase::Reading);
        assert_mentions(
            &show(&scenario.sources, &refused.diagnostics),
            &["scenario.hcl:2 «\"gone\"»"],
        );
    }
}

#[test]
fn flags_win_and_are_checked() {
    let flags = Overrides {
        parallelism: Some(2),
        seed: Some(8),
        ..Overrides::default()
    };
    let scenario = sized(
        "seed = 3\nchange {\nvariables = { n = 4 }\n}\nvariant \"a\" {\nparallelism = 1\n}\n",
        &[],
        &flags,
    );
    assert_eq!((seconds(&scenario), scenario.seed), (vec![2.0], 8));
    assert_mentions(
        &scenario.variant(Some("b")).unwrap_err().to_string(),
        &["This scenario has: a."],
    );
    for wrong in [
        Overrides {
            parallelism: Some(0),
            ..Overrides::default()
        },
        Overrides {
            targets: vec!["a.b[".into()],
            ..flags
        },
    ] {
        assert!(Engine::new().open(files(&[]), &wrong).is_err());
    }
}

#[test]
fn a_variants_block_replaces_the_configurations_for_the_same_address() {
    let inner = r#"
resource "acme_vm" "a" {
  count = 4
  lifecycle {
    parallelism = 1
  }
}
"#;
    let limit = |name, selector| {
        format!("variant \"{name}\" {{\nlimit \"{selector}\" {{\nparallelism = 4\n}}\n}}\n")
    };
    let text = format!(
        "variant \"own\" {{}}\nvariant \"stock\" {{\nstock = true\n}}\n{}{}",
        limit("same", "module.m.acme_vm.a"),
        limit("type", "acme_vm")
    );
    let all = [
        (
            "main.tf",
            "module \"m\" {\nsource = \"./m\"\ncount = 2\n}\n",
        ),
        ("m/main.tf", inner),
        ("scenario.hcl", &text),
    ];
    assert_eq!(
        seconds(&open_with(&mut Engine::new(), &all, &Overrides::default())),
        [4.0, 1.0, 2.0, 4.0]
    );
}

#[test]
fn a_provider_blocks_limit_leaves_its_aliases_alone() {
    let configuration = r#"
provider "acme" { parallelism = 1 }
provider "acme" { alias = "west" }
resource "acme_vm" "a" { count = 3 }

resource "acme_vm" "b" {
  count = 3
  provider = acme.west
}
"#;
    let summary = run(configuration, "").summary;
    assert_eq!(
        (summary.figures.duration, summary.figures.peak_in_flight),
        (3000, 4)
    );
}

#[test]
fn each_selected_resource_rolls_separately_and_only_once() {
    let configuration =
        "resource \"acme_vm\" \"a\" { count = 3 }\nresource \"acme_vm\" \"b\" { count = 3 }\n";
    let text = r#"
service "s" {
  members = "*"
}

variant "type" {
  rolling "acme_vm" {}
}

variant "twice" {
  rolling "acme_vm" {}
  rolling "acme_vm.b" {}
}
"#;
    let scenario = open(configuration, text);
    let [apart, twice] = &scenario.compare().lanes[..] else {
        panic!()
    };
    assert_eq!(
        (
            apart.summary.figures.duration,
            apart.summary.figures.peak_in_flight
        ),
        (3000, 2)
    );
    assert_eq!(
        (twice.summary.status, twice.summary.figures.services.len()),
        (Status::Refused, 1)
    );
    assert_mentions(
        &show(&scenario.sources, &twice.diagnostics),
        &["two rollouts", "acme_vm.b[0]"],
    );
}

#[test]
fn a_failing_output_fails_a_run_whose_operations_all_complete() {
    let output = r#"
output "o" {
  value = 1
  precondition {
    condition = terraform_data.a.output == "x"
    error_message = "Not x."
  }
}
"#;
    let scenario = open(
        &format!("resource \"terraform_data\" \"a\" {{ input = \"y\" }}\n{output}"),
        "",
    );
    let lane = lanes(&scenario).remove(0);
    assert_eq!(
        (lane.summary.status, lane.summary.figures.completed),
        (Status::Failed, 1)
    );
    assert_mentions(
        &show(&scenario.sources, &lane.result.unwrap().errors()),
        &["Not x."],
    );
}

#[test]
fn a_changed_clone_runs_with_any_seed() {
    let scenario = open(
        SIZED,
        "change {\nvariables = { n = 6 }\n}\n\
         simulate \"*\" {\nlatency = { min = \"1s\", max = \"9s\" }\n}\n",
    );
    let mut serial = scenario.variants[0].clone();
    serial.settings.parallelism.set(1);
    let (parallel, serial) = (
        scenario.prepare(&scenario.variants[0]).unwrap(),
        scenario.prepare(&serial).unwrap(),
    );
    assert_eq!(
        parallel.summarize(scenario.seed).unwrap(),
        lanes(&scenario)[0].summary
    );
    assert_ne!(
        serial.summarize(1).unwrap().figures.duration,
        serial.summarize(2).unwrap().figures.duration
    );
    let durations = |prepared: &std::rc::Rc<planground_scenario::Prepared>| {
        let run = prepared.run(5).unwrap().run;
        run.trace()
            .ended
            .iter()
            .zip(&run.trace().started)
            .map(|(end, start)| end - start)
            .collect::<Vec<_>>()
    };
    assert_eq!(durations(&parallel), durations(&serial));
    assert_eq!(
        serial.summarize(5).unwrap().figures.duration,
        durations(&serial).iter().sum::<u64>()
    );
}

#[test]
fn before_does_not_share_the_variables_of_the_change() {
    let scenario = open(
        "variable \"n\" {}\n",
        "before {}\nchange {\nvariables = { n = 1 }\n}\n",
    );
    let refused = scenario.plan(&scenario.variants[0]).err().unwrap();
    assert_eq!(refused.phase, RunPhase::Before);
    assert_mentions(
        &show(&scenario.sources, &refused.diagnostics),
        &["main.tf:1", "variables of the before block"],
    );
}
