//! The settings that narrow a `simulate` block or give the details of a rule, and the doubts about a run.

use planground_scenario::{Engine, Overrides, Status};

use crate::support::*;

fn error_of(configuration: &str, scenario: &str) -> String {
    let all = [
        ("main.tf", configuration),
        ("scenario.hcl", scenario),
        ("team.hcl", "simulate \"acme_vm.a\" {}\n"),
    ];
    match Engine::new().open(files(&all), &Overrides::default()) {
        Err(failed) => show(&failed.sources, &failed.diagnostics),
        Ok(scenario) => show(&scenario.sources, &scenario.compare().lanes[0].diagnostics),
    }
}

const TWO_TYPES: &str =
    "resource \"acme_vm\" \"a\" { name = \"x\" }\nresource \"acme_disk\" \"a\" { vm = \"x\" }\n";

#[test]
fn a_group_shares_a_lock_between_blocks() {
    let with = |group: &str| {
        let locks = format!(
            "simulate \"acme_vm\" {{\nlocks_on = \"name\"\n{group}\n}}\n\
             simulate \"acme_disk\" {{\nlocks_on = \"vm\"\n{group}\n}}\n"
        );
        seconds(&open(TWO_TYPES, &locks))
    };
    assert_eq!((with(""), with("group = \"vm\"")), (vec![1.0], vec![2.0]));
}

#[test]
fn types_and_when_narrow_a_block_and_make_it_as_specific_as_a_type() {
    let scenario = r#"
simulate "*" {
  when   = try(self.name, "") == "x"
  create = "7s"
}

simulate "*" {
  types  = ["acme_disk"]
  create = "5s"
}

simulate "acme_*" { create = "100s" }
simulate "acme_vm" { create = "100s" }
variant "serial" { parallelism = 1 }
"#;
    let scenario = open(TWO_TYPES, scenario);
    assert_eq!(seconds(&scenario), [12.0]);
    assert_eq!(scenario.compare().warnings, []);
}

#[test]
fn a_name_counts_as_a_use_only_if_the_user_depends_on_the_object() {
    let status = |user: &str| {
        let configuration = format!(
            "variable \"size\" {{ default = 2 }}\nresource \"acme_disk\" \"a\" {{\nname = \"web\"\n\
             size = var.size\n}}\nresource \"acme_vm\" \"a\" {{ {user} }}\n"
        );
        let scenario = "before {\nvariables = { size = 1 }\n}\nsimulate \"acme_disk\" {\n\
                        locked_while_used = true\nforces_replacement = [\"size\"]\n}\n";
        run(&configuration, scenario).summary.status
    };
    assert_eq!(status("disk = acme_disk.a.name"), Status::Failed);
    assert_eq!(status("disk = acme_disk.a.self_link"), Status::Failed);
    assert_eq!(status("role = \"web\""), Status::Succeeded);
    assert_eq!(status("name = acme_disk.a.name"), Status::Succeeded);
}

#[test]
fn mistakes_in_these_settings_are_errors_with_a_place() {
    for (setting, expected) in [
        ("requests = { delete = 2 }", "Did you mean \"destroy\"?"),
        ("requests = 0", "a whole number of at least 1"),
        (
            "used_by = [\"acme_vm\"]",
            "only in a block that sets locked_while_used",
        ),
        ("when = self.nope", "This happened for acme_disk.a."),
        ("when = self", "and not true or false"),
        ("when = var.region", "can refer only to self"),
        (
            "conflict_for = \"1s\"\nconflicts_on = true\nconflict_shared = true",
            "cannot set conflict_for",
        ),
        ("values = {}\nwhen = true", "cannot set values"),
    ] {
        let error = error_of(TWO_TYPES, &format!("simulate \"*\" {{\n{setting}\n}}\n"));
        assert_mentions(&error, &["scenario.hcl:2", expected]);
    }
    assert_mentions(
        &error_of(TWO_TYPES, "profile_files = \"team.hcl\"\n"),
        &["team.hcl:1", "cannot select"],
    );
    assert_mentions(
        &error_of(TWO_TYPES, "profile_files = \"gone.hcl\"\n"),
        &["scenario.hcl:1", "gone.hcl"],
    );
}

#[test]
fn a_profile_file_ranks_between_the_built_in_profiles_and_the_scenario() {
    let duration = |scenario: &str| {
        let all = [
            ("main.tf", "resource \"aws_vpc\" \"a\" {}\n"),
            (
                "team.hcl",
                "simulate \"aws_vpc\" {\ncreate = [\"77s\"]\n}\n",
            ),
            (
                "scenario.hcl",
                &format!("profile_files = [\"team.hcl\"]\n{scenario}"),
            ),
        ];
        seconds(&open_with(&mut Engine::new(), &all, &Overrides::default()))
    };
    assert_eq!(duration(""), [77.0]);
    assert_eq!(duration("simulate \"*\" {\nlatency = \"3s\"\n}\n"), [3.0]);
}

fn doubts(configuration: &str, scenario: &str) -> Vec<String> {
    let doubts = run(configuration, scenario).result.ok().unwrap().doubts();
    doubts
        .iter()
        .map(|doubt| format!("{}: {} {}", doubt.brief, doubt.selector, doubt.setting))
        .collect()
}

#[test]
fn an_invented_cloud_whose_times_are_all_given_raises_no_doubt() {
    let configuration = "data \"acme_image\" \"a\" {}\nresource \"acme_vm\" \"a\" { image = data.acme_image.a.id }\n";
    assert_eq!(
        doubts(configuration, "simulate \"*\" {\nlatency = \"5s\"\n}\n"),
        [""; 0]
    );
    assert_eq!(doubts(configuration, ""), ["100% assumed: acme_vm create"]);
}

#[test]
fn made_up_data_and_guessed_replacements_of_real_providers_are_doubts() {
    let configuration = "variable \"name\" { default = \"b\" }\ndata \"aws_vpc\" \"a\" {}\n\
                         resource \"azapi_resource\" \"a\" { name = var.name }\n";
    let scenario =
        "before {\nvariables = { name = \"a\" }\n}\nsimulate \"*\" {\nlatency = \"5s\"\n}\n";
    assert_eq!(
        doubts(configuration, scenario),
        [
            "1 guessed replacement: azapi_resource forces_replacement",
            "made-up data: data.aws_vpc values"
        ]
    );
}

#[test]
fn waits_for_an_assumed_rate_limit_are_assumed_time() {
    let assumed = |names: &str| {
        let scenario = format!(
            "simulate \"*\" {{\nlatency = \"1s\"\nrequests = 3\nassumed = [{names}]\n\
             rate_limit {{\nper_second = 1\n}}\nretry {{\nretry_after = true\n}}\n}}\n"
        );
        let summary = run("resource \"acme_vm\" \"a\" {}\n", &scenario).summary;
        (summary.figures.duration, summary.assumed)
    };
    assert_eq!(
        (assumed(""), assumed("\"rate_limit\"")),
        ((3000, 0), (3000, 2000))
    );
}
