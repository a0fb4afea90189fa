//! With default settings, real types fail and take time as public reports say that they do.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use planground_lang::MemoryFiles;
use planground_provider::{Catalog, Mode};
use planground_scenario::{Engine, Lane, Overrides, PROFILES, Profile, Scenario, Status};
use serde_json::{Value as Json, json};

use crate::support::*;

fn open_folder(folder: &Path) -> Scenario {
    let paths = ["main.tf", "before/main.tf", "fixed/main.tf", "scenario.hcl"].into_iter();
    let files: MemoryFiles = paths
        .filter_map(|path| Some((path, std::fs::read(folder.join(path)).ok()?)))
        .collect();
    Engine::new()
        .open(Rc::new(files), &Overrides::default())
        .ok()
        .unwrap()
}

fn errors(lane: &Lane) -> Vec<String> {
    let errors = lane.result.as_ref().ok().unwrap().errors();
    errors.iter().map(|error| error.detail.clone()).collect()
}

#[test]
fn every_public_report_comes_out_as_its_author_saw_it() {
    for entry in std::fs::read_dir(project_path("tests/conformance/reports")).unwrap() {
        let folder = entry.unwrap().path();
        let expected = std::fs::read_to_string(folder.join("expect.json")).unwrap();
        let expected: Json = serde_json::from_str(&expected).unwrap();
        let lane = open_folder(&folder).compare().lanes.remove(0);

        if let Some(error) = expected["error"].as_str() {
            assert_mentions(&lane.diagnostics[0].summary, &[error]);
            continue;
        }
        assert_eq!(lane.summary.status.name(), expected["apply"], "{folder:?}");

        let changes = lane.planned.as_ref().unwrap().plan.changes.iter();
        let actions: BTreeMap<_, _> = changes
            .map(|change| (change.address.to_string(), change.action.names()))
            .filter(|(_, actions)| *actions != ["no-op"])
            .collect();
        assert!(
            expected["changes"].is_null() || json!(actions) == expected["changes"],
            "{folder:?}"
        );

        let errors = errors(&lane);
        if let Some(failed) = expected["failed"].as_array() {
            assert_eq!(errors.len(), failed.len(), "{errors:?}");
            assert_mentions(&errors[0], &[failed[0].as_str().unwrap()]);
        }
        if let Some(failure) = expected["failure"].as_str() {
            assert_mentions(&errors[0], &[failure.split(',').next().unwrap()]);
        }
    }
}

#[test]
fn each_example_of_a_trap_has_a_variant_that_avoids_it() {
    let is_unharmed = |lane: &Lane| {
        let is_up = lane
            .summary
            .services()
            .all(|(_, service)| service.downtime == 0);
        lane.summary.status == Status::Succeeded && is_up
    };
    for name in [
        "replaced-security-group",
        "throttled-dns",
        "conflicting-subnets",
        "replaced-node-pool",
    ] {
        let lanes = lanes(&open_folder(&project_path(&format!("web/examples/{name}"))));
        assert_eq!(
            lanes.iter().map(is_unharmed).collect::<Vec<_>>(),
            [false, true],
            "{name}"
        );
        assert!(
            lanes.iter().all(|lane| lane.diagnostics.is_empty()),
            "{name}"
        );
    }
}

#[test]
fn a_security_group_in_use_is_retried_until_its_timeout() {
    let folder = project_path("tests/conformance/reports/aws-sg-rename");
    let figures = lanes(&open_folder(&folder)).remove(0).summary.figures;
    assert_eq!((figures.duration, figures.timeouts), (15 * 60_000, 0));
}

/// Runs the change from one value of `var.v` to another.
fn change(configuration: &str, from: &str, to: &str) -> Lane {
    run(
        &format!("variable \"v\" {{ default = {to:?} }}\n{configuration}"),
        &format!("before {{\nvariables = {{ v = {from:?} }}\n}}\n"),
    )
}

#[test]
fn only_a_listed_user_keeps_an_object_from_being_destroyed() {
    let with = |user: &str| {
        let group = "resource \"aws_security_group\" \"a\" { name = var.v }\n";
        change(&format!("{group}resource {user}\n"), "a", "b")
            .summary
            .status
    };
    let ids = "{ vpc_security_group_ids = [aws_security_group.a.id] }";
    assert_eq!(
        with(&format!("\"aws_instance\" \"a\" {ids}")),
        Status::Failed
    );
    assert_eq!(
        with(&format!("\"aws_launch_template\" \"a\" {ids}")),
        Status::Succeeded
    );
    assert_eq!(
        with("\"aws_instance\" \"a\" { tags = { group = aws_security_group.a.id } }"),
        Status::Succeeded
    );
}

#[test]
fn the_time_of_an_update_depends_on_what_changes() {
    let minutes = |argument: &str| {
        let cluster =
            format!("resource \"aws_eks_cluster\" \"a\" {{\nname = \"a\"\n{argument}\n}}\n");
        change(&cluster, "1.30", "1.31").summary.figures.duration / 60_000
    };
    assert!(minutes("version = var.v") >= 5);
    assert_eq!(minutes("tags = { release = var.v }"), 0);
}

#[test]
fn slow_types_are_slow_and_a_guess_from_a_timeout_is_marked() {
    let create = |kind: &str| run(&format!("resource \"{kind}\" \"a\" {{}}\n"), "").summary;

    let sourced = create("azurerm_api_management");
    assert!(sourced.figures.duration >= 30 * 60_000 && sourced.assumed == 0);
    assert!(create("helm_release").figures.duration >= 5000);

    // The provider allows it six hours.
    let guessed = create("azurerm_app_service_environment_v3");
    assert_eq!(guessed.assumed, guessed.figures.duration);
    assert!((9..=27).contains(&(guessed.assumed / 60_000)));
}

#[test]
fn peerings_queue_for_longer_than_their_timeout_without_timing_out() {
    let peerings = "resource \"google_compute_network_peering\" \"a\" {\ncount = 25\nname = \"p${count.index}\"\n\
                    network = \"hub\"\n}\n";
    let figures = run(peerings, "simulate \"*\" {\ncreate = \"30s\"\n}\n")
        .summary
        .figures;
    assert_eq!((figures.completed, figures.duration), (25, 25 * 30_000));
}

#[test]
fn github_reads_one_object_at_a_time() {
    let scenario =
        "before {}\nchange {\ninclude_refresh = true\n}\nsimulate \"*\" {\nread = \"1s\"\n}\n";
    let teams = "terraform {\nrequired_providers {\ngithub = { source = \"integrations/github\" }\n}\n}\n\
                 resource \"github_team\" \"a\" {\ncount = 6\nname = count.index\n}\n";
    assert_eq!(run(teams, scenario).summary.figures.duration, 6000);
}

#[test]
fn an_empty_name_is_no_name() {
    let roles = "resource \"aws_iam_role\" \"a\" {\ncount = 2\nname = \"\"\n}\n";
    assert_eq!(run(roles, "").summary.status, Status::Succeeded);
}

#[test]
fn a_duplicate_succeeds_only_where_neither_the_provider_nor_the_api_notices() {
    // Two resources of a type, of which the second may wait for the first.
    let twice = |kind: &str, arguments: &str, second: &str| {
        let block = |name, more| format!("resource {kind} {name} {{\n{arguments}\n{more}\n}}\n");
        let second = second.replace("WAIT", &format!("depends_on = [{kind}.a]"));
        let lane = run(&(block("a", "") + &block("b", &second)), "");

        let warnings = lane.diagnostics.iter();
        let warns = warnings
            .map(|warning| &warning.summary)
            .any(|text| text.contains("twice"));
        assert_eq!(warns, lane.summary.status == Status::Succeeded, "{kind}");
        warns
    };

    let listener = "load_balancer_arn = \"lb\"\nport = 443";
    assert!(twice("aws_lb_listener", listener, "WAIT"));
    assert!(!twice(
        "aws_lb_listener",
        listener,
        "certificate_arn = \"c\""
    ));

    let name = "name = \"web\"";
    assert!(twice("aws_lb_target_group", name, ""));
    assert!(!twice("aws_lb_target_group", name, "WAIT"));
    assert!(!twice("aws_lb_target_group", name, "port = 81"));

    assert!(twice(
        "azurerm_resource_group",
        name,
        "location = \"eastus\""
    ));
    assert!(!twice("azurerm_resource_group", name, "WAIT"));
    assert!(!twice("azurerm_key_vault", name, ""));
}

#[test]
fn the_error_for_a_duplicate_says_all_that_is_the_same() {
    let rules = "resource aws_security_group_rule a {\ncount = 2\nsecurity_group_id = \"sg-1\"\n\
                 type = \"ingress\"\nprotocol = \"tcp\"\nfrom_port = 22\nto_port = 22\n\
                 cidr_blocks = [\"10.0.0.0/8\"]\n}\n";
    let expected = "an object with security_group_id = \"sg-1\", type = \"ingress\", protocol = \
                    \"tcp\", from_port = 22, to_port = 22 and cidr_blocks = [\"10.0.0.0/8\"] exists";
    assert_mentions(&errors(&run(rules, ""))[0], &[expected]);
}

#[test]
fn a_cloudflare_record_that_exists_fails_unless_it_may_be_overwritten() {
    let two_records = |arguments: &str| {
        let records = format!(
            "resource cloudflare_record a {{\ncount = 2\nzone_id = \"z\"\nname = \"www\"\n{arguments}\n}}"
        );
        run(&records, "").summary.status
    };
    for (arguments, expected) in [
        ("type = \"CNAME\"\nvalue = count.index", Status::Failed),
        (
            "type = \"CNAME\"\nallow_overwrite = true",
            Status::Succeeded,
        ),
        ("type = \"A\"\ncontent = \"10.0.0.1\"", Status::Failed),
        ("type = \"A\"\ncontent = count.index", Status::Succeeded),
        ("type = \"A\"\nvalue = count.index", Status::Succeeded),
    ] {
        assert_eq!(two_records(arguments), expected, "{arguments}");
    }
}

#[test]
fn a_replaced_secret_keeps_its_name_unless_it_has_no_recovery_window() {
    let with_window = |days: u32| {
        let secret = format!(
            "resource terraform_data a {{ input = var.v }}\n\
             resource aws_secretsmanager_secret a {{\nname = \"a\"\nrecovery_window_in_days = {days}\n\
             lifecycle {{ replace_triggered_by = [terraform_data.a] }}\n}}\n"
        );
        change(&secret, "a", "b").summary.status
    };
    assert_eq!([7, 0].map(with_window), [Status::Failed, Status::Succeeded]);
}

#[test]
fn an_object_that_is_only_forgotten_may_be_in_use() {
    let with = |skip: bool| {
        let database = format!(
            "resource aws_db_parameter_group a {{\nname = var.v\nskip_destroy = {skip}\n}}\n\
             resource aws_db_instance a {{ parameter_group_name = aws_db_parameter_group.a.name }}\n"
        );
        change(&database, "a", "b").summary.status
    };
    assert_eq!([false, true].map(with), [Status::Failed, Status::Succeeded]);
}

#[test]
fn a_change_that_only_concerns_the_provider_is_quick() {
    let seconds = |kind: &str, arguments: &str| {
        let lane = change(
            &format!("resource {kind} a {{\n{arguments}\n}}\n"),
            "1",
            "2",
        );
        assert_eq!(lane.summary.figures.completed, 1, "{kind}");
        lane.summary.figures.duration / 1000
    };
    assert!(
        seconds(
            "google_container_cluster",
            "deletion_protection = var.v == \"1\""
        ) < 3
    );
    assert!(
        seconds(
            "google_container_cluster",
            "enable_shielded_nodes = var.v == \"1\""
        ) > 15
    );
    assert!(seconds("aws_db_instance", "skip_final_snapshot = var.v == \"1\"") < 15);
}

#[test]
fn the_node_pools_of_a_cluster_change_together() {
    let pools = "resource azurerm_kubernetes_cluster_node_pool a {\ncount = 3\n\
                 name = \"p${count.index}\"\nkubernetes_cluster_id = \"cluster\"\n}\n";
    let figures = run(pools, "simulate \"*\" {\ncreate = \"1m\"\n}\n")
        .summary
        .figures;
    assert_eq!((figures.completed, figures.duration), (3, 60_000));
}

#[test]
fn clusters_of_one_name_in_two_accounts_do_not_conflict() {
    let cluster = |alias: &str| {
        format!(
            "provider azurerm {{\nalias = \"{alias}\"\nfeatures {{}}\n}}\n\
             resource azurerm_kubernetes_cluster {alias} {{\nprovider = azurerm.{alias}\n\
             name = \"shop\"\nresource_group_name = \"shop\"\nkubernetes_version = var.v\n}}\n"
        )
    };
    let lane = change(&(cluster("test") + &cluster("live")), "1.30", "1.31");
    assert_eq!(lane.summary.figures.completed, 2);
}

#[test]
fn a_release_has_the_timeout_of_its_argument_if_its_own_time_is_known() {
    let release = |arguments: &str, scenario: &str| {
        run(
            &format!("resource helm_release a {{\n{arguments}\n}}\n"),
            scenario,
        )
    };
    let slow = "simulate \"helm_release\" {\ncreate = \"8m\"\n}\n";

    assert_mentions(
        &errors(&release("", slow))[0],
        &["after 5m", "timeout argument"],
    );
    for (arguments, scenario) in [
        ("timeout = 600", slow),
        ("wait = false", slow),
        ("timeout = 1", ""),
    ] {
        assert_eq!(
            release(arguments, scenario).summary.status,
            Status::Succeeded
        );
    }
}

#[test]
fn github_works_in_parallel_if_its_provider_block_says_so() {
    let seconds = |parallel: bool| {
        let teams = format!(
            "terraform {{\nrequired_providers {{\ngithub = {{ source = \"integrations/github\" }}\n}}\n}}\n\
             provider github {{ parallel_requests = {parallel} }}\n\
             resource github_team a {{\ncount = 6\nname = count.index\n}}\n"
        );
        run(&teams, "simulate \"*\" {\ncreate = \"1s\"\n}\n")
            .summary
            .figures
            .duration
            / 1000
    };
    assert_eq!([false, true].map(seconds), [6, 1]);
}

/// A misspelt type or argument would silently turn a rule off.
#[test]
fn the_profiles_name_only_types_and_arguments_that_exist() {
    let catalog = Catalog::complete();
    let mut checked = 0;
    for name in Profile::providers(PROFILES).filter(|name| catalog.implied_provider(name).is_some())
    {
        let mut check = |kind: &str, path: Option<&str>| {
            let found = catalog.implied_type(Mode::Managed, kind);
            let schema = found
                .unwrap_or_else(|| panic!("there is no type {kind}"))
                .schema()
                .clone();
            let argument = path.and_then(|path| path.split('.').next());
            assert!(
                argument.is_none_or(|argument| schema.field(argument).is_some()),
                "{kind} lacks {path:?}"
            );
            checked += 1;
        };

        for block in &Profile::of(name, PROFILES).unwrap().blocks {
            let label = block.header.label.clone();
            let own = (!label.contains(['.', '*'])).then_some(label);
            for kind in block.types.value.iter().flatten().chain(&own) {
                check(kind, None);
                for rule in [&block.unique, &block.locks_on, &block.conflicts_on] {
                    check(kind, rule.value.names().map(|names| &*names[0]));
                }
                for name in &block.unique_unless_same.value {
                    check(kind, Some(name));
                }
            }
            for user in &block.used_by.value {
                let (kind, argument) = user.split_once('.').unwrap();
                check(kind, Some(argument));
            }
        }
    }
    assert!(checked > 1000);
}
