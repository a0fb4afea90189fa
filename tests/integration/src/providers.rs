//! What follows from knowing a provider: warnings, defaults, made-up values, guesses and editions.

use planground_planner::{Cause, Guess, Plan};
use planground_provider::{Block, Catalog, Mode};
use planground_scenario::{Engine, Lane, Overrides, Scenario};

use crate::support::{assert_mentions, changes, lanes, open, open_with, run, show};

fn scenario_of(files: &[(&str, &str)]) -> Scenario {
    open_with(&mut Engine::new(), files, &Overrides::default())
}

fn warnings(files: &[(&str, &str)]) -> String {
    let scenario = scenario_of(files);
    show(&scenario.sources, &lanes(&scenario)[0].diagnostics)
}

/// Plans a configuration in which each `«old|new»` changes.
fn edit(configuration: &str, settings: &str) -> Lane {
    let side = |index: usize| -> String {
        let parts = configuration.split(['«', '»']).enumerate();
        let pick = |(position, part): (usize, &str)| match position % 2 {
            0 => part.to_owned(),
            _ => part.split('|').nth(index).unwrap().to_owned(),
        };
        parts.map(pick).collect()
    };

    let scenario = format!("{settings}\nbefore {{ source = \"./old\" }}");
    let files = [
        ("old/main.tf", &*side(0)),
        ("main.tf", &side(1)),
        ("scenario.hcl", &scenario),
    ];
    lanes(&scenario_of(&files)).remove(0)
}

fn plan(lane: &Lane) -> &Plan {
    &lane.planned.as_ref().unwrap().plan
}

fn main_cause<'a>(lane: &'a Lane, address: &str) -> &'a Cause {
    let mut all = plan(lane).changes.iter();
    let change = all.find(|change| change.address.to_string() == address);
    change.unwrap().main_cause().unwrap()
}

fn outputs(configuration: &str) -> String {
    let state = plan(&run(configuration, "")).applied().unwrap();
    let lines = state
        .outputs()
        .map(|(name, value, _)| format!("{name} = {}\n", value.to_json()));
    lines.collect()
}

const MISTAKES: &str = r#"
resource "aws_vpv" "a" {}
resource "aws_subnet" "a" {
  vpc_id = "x"
  cidr_blok = "10.0.0.0/24"
  tags { Name = "a" }
}
resource "aws_subnet" "b" {
  cidr_blok = aws_subnet.a.cidr_blocks
  arn = "x"
}
resource "aws_instance" "a" {
  monitoring = "often"
  root_block_device { volume_sise = 8 }
}
"#;

#[test]
fn a_wrong_name_is_one_warning_with_the_nearest_right_one() {
    let text = warnings(&[("main.tf", MISTAKES)]);
    assert_mentions(
        &text,
        &[
            "main.tf:2 «\"aws_vpv\"» Invalid resource type",
            "Did you mean \"aws_vpc\"?",
            "main.tf:5 «cidr_blok» Unsupported argument",
            "in aws 6.46.0. This comes up 2 times. Did you mean \"cidr_block\"?",
            "It is an argument: write tags = { … }.",
            "Missing required argument: aws_subnet needs the argument \"vpc_id\"",
            "Unsupported attribute: aws_subnet has no attribute \"cidr_blocks\"",
            "Value for unconfigurable attribute",
            "main.tf:13 «\"often\"» Incorrect attribute value type",
            "The root_block_device block of aws_instance has no argument \"volume_sise\"",
        ],
    );
    assert_eq!(text.lines().count(), 8, "{text}");
}

#[test]
fn an_attribute_that_the_provider_sets_may_be_given_null() {
    let text = r#"
variable "arn" { default = null }
resource "aws_vpc" "a" {
  arn      = var.arn
  owner_id = null
}
"#;
    assert_eq!(warnings(&[("main.tf", text)]), "");
}

#[test]
fn another_major_version_is_said_once_in_place_of_the_names() {
    let requiring = |version: &str| {
        let requirement =
            format!("terraform {{\n required_providers {{\n aws = \"{version}\"\n }}\n}}");
        warnings(&[
            ("main.tf", "resource \"aws_vpc\" \"a\" { old = 1 }"),
            ("versions.tf", &requirement),
        ])
    };
    for version in ["~> 5.0", "< 6", ">= 7", "5.31.0", ">= 4.0, < 6.0.0"] {
        let text = requiring(version);
        assert!(
            text.contains("Another version") && text.lines().count() == 1,
            "{text}"
        );
    }
    for version in [">= 4.0", "~> 6.0", "6.2.0", "> 6.50, < 6.52", "~> 6.50.1"] {
        assert_mentions(&requiring(version), &["Unsupported argument"]);
    }

    let lock = "provider \"registry.terraform.io/hashicorp/aws\" {\n  version = \"5.0.1\"\n}";
    let text = warnings(&[
        ("main.tf", "resource \"aws_vpc\" \"a\" { old = 1 }"),
        (".terraform.lock.hcl", lock),
    ]);
    assert_mentions(&text, &[".terraform.lock.hcl:2", "asks for aws 5.0.1"]);
}

#[test]
fn the_beta_provider_plans_like_google_and_may_have_more_names() {
    let beta = r#"resource "google_compute_network" "a" {
      provider = google-beta
      name = "a"
      only_in_beta = true
      description = «"one"|"two"»
    }"#;
    let lane = edit(beta, "");
    assert_eq!(
        changes(&lane),
        ["google_compute_network.a DeleteThenCreate"]
    );
    assert!(lane.diagnostics.is_empty());
}

#[test]
fn made_up_values_have_the_types_and_forms_of_real_ones() {
    let text = outputs(
        r#"
        provider "aws" { region = "eu-west-1" }
        provider "google" { project = "shop" }
        resource "aws_vpc" "a" {}
        resource "aws_iam_role" "a" { name = "deploy" }
        resource "google_compute_network" "a" { name = "main" }
        resource "azurerm_resource_group" "a" { name = "web" }
        output "arn" { value = replace(aws_vpc.a.arn, "/vpc-[0-9a-f]{17}$/", "ID") }
        output "role" { value = aws_iam_role.a.arn }
        output "link" { value = google_compute_network.a.self_link }
        output "group" { value = aws_vpc.a.ipv4_ipam_pool_id == null ? azurerm_resource_group.a.id : "" }
        output "typed" { value = jsonencode(google_compute_network.a.mtu) == tostring(google_compute_network.a.mtu) }
        "#,
    );
    assert_mentions(
        &text,
        &[
            "arn:aws:ec2:eu-west-1:123456789012:vpc/ID",
            "arn:aws:iam::123456789012:role/deploy",
            "https://www.googleapis.com/compute/v1/projects/shop/global/networks/main",
            "/resourceGroups/web",
            "typed = true",
        ],
    );
}

#[test]
fn json_syntax_has_the_blocks_of_the_schema() {
    let native = r#"resource "aws_instance" "a" {
      tags = { Name = "a" }
      root_block_device { volume_size = 8 }
      ebs_block_device { device_name = "sdf" }
    }"#;
    let json = r#"{"resource": {"aws_instance": {"a": {
      "tags": {"Name": "a"},
      "root_block_device": {"volume_size": 8},
      "dynamic": {"ebs_block_device": {"for_each": ["sdf"], "content": {"device_name": "${ebs_block_device.value}"}}}
    }}}}"#;
    let before = r#"before { source = "./old" }"#;
    let scenario = scenario_of(&[
        ("old/main.tf", native),
        ("main.tf.json", json),
        ("scenario.hcl", before),
    ]);

    let lane = &lanes(&scenario)[0];
    assert!(changes(lane).is_empty() && lane.diagnostics.is_empty());
}

#[test]
fn a_simulate_block_overrules_the_catalog() {
    let vpc = r#"resource "aws_vpc" "a" {
      cidr_block = «"10.0.0.0/16"|"10.1.0.0/16"»
    }
    resource "aws_vpc" "b" { enable_dns_support = «true|false» }"#;
    let planned = |settings| changes(&edit(vpc, settings)).join(", ");

    assert_eq!(planned(""), "aws_vpc.a DeleteThenCreate, aws_vpc.b Update");
    assert_eq!(
        planned(r#"simulate "aws_vpc" { forces_replacement = ["enable_dns_support"] }"#),
        "aws_vpc.a Update, aws_vpc.b DeleteThenCreate"
    );
    assert_eq!(
        planned(r#"simulate "aws_vpc" { updates_in_place = ["cidr_block"] }"#),
        "aws_vpc.a Update, aws_vpc.b Update"
    );
}

#[test]
fn a_cause_names_the_nested_argument_and_the_provider() {
    let lane = edit(
        r#"resource "aws_instance" "a" {
          root_block_device {
            volume_size = «8|9»
            kms_key_id = «"a"|"b"»
          }
        }"#,
        "",
    );
    let cause = main_cause(&lane, "aws_instance.a");

    assert_eq!(
        cause.full_name().unwrap(),
        "root_block_device[0].kms_key_id"
    );
    assert_eq!(cause.decided_by.as_ref().unwrap().to_string(), "aws 6.46.0");
    assert_eq!(cause.guess, None);
}

#[test]
fn a_chain_of_causes_goes_through_the_argument_that_is_used() {
    for version in ["aws_eks_cluster.main.version", "local.version"] {
        let configuration = format!(
            r#"resource "aws_eks_cluster" "main" {{
              enabled_cluster_log_types = «["api"]|["audit"]»
              version = «"1.30"|"1.31"»
            }}
            locals {{ version = aws_eks_cluster.main.version }}
            resource "time_sleep" "wait" {{
              create_duration = "1s"
              triggers = {{ version = {version} }}
            }}"#
        );
        let text = plan(&edit(&configuration, "")).to_text().text;
        assert_mentions(&text, &["(because aws_eks_cluster.main.version changes)"]);
    }
}

#[test]
fn a_guess_and_all_that_follows_from_it_are_marked() {
    let lane = edit(
        r#"resource "aws_subnet" "a" {
          «|availability_zone = "us-east-1a"»
        }
        resource "aws_instance" "a" { subnet_id = aws_subnet.a.id }
        resource "terraform_data" "a" {
          lifecycle { replace_triggered_by = [aws_instance.a] }
        }"#,
        "",
    );

    assert_eq!(
        main_cause(&lane, "aws_subnet.a").guess,
        Some(Guess::OldValue)
    );
    assert_eq!(
        main_cause(&lane, "aws_instance.a").guess,
        Some(Guess::Source)
    );
    assert_eq!(
        main_cause(&lane, "terraform_data.a").guess,
        Some(Guess::Source)
    );
}

#[test]
fn what_a_schema_calls_sensitive_is_hidden_in_a_plan() {
    // No rule about names would take this argument for a secret.
    let lane = edit(
        r#"resource "azurerm_linux_virtual_machine" "a" { custom_data = «"CANARY1"|"CANARY2"» }
        resource "terraform_data" "copy" { triggers_replace = azurerm_linux_virtual_machine.a.custom_data }"#,
        "",
    );
    let text = plan(&lane).to_text().text;
    assert!(
        text.contains("custom_data") && !text.contains("CANARY"),
        "{text}"
    );
}

const WIDGET: &str = r#"resource "acme_widget" "a" {
  recipe = "CANARY"
  colour = "red"
}
resource "acme_widget" "b" { color = acme_widget.a.colour }
"#;

#[test]
fn an_unknown_provider_is_mentioned_once_unless_the_scenario_describes_it() {
    assert_eq!(warnings(&[("main.tf", WIDGET)]), "");

    let other = WIDGET.replace("acme", "vultr");
    let text = warnings(&[("main.tf", &other)]);
    assert!(
        text.contains("no schema of hashicorp/vultr") && text.lines().count() == 1,
        "{text}"
    );

    let described = r#"simulate "vultr_*" { create = "1s" }"#;
    assert_eq!(
        warnings(&[("main.tf", &other), ("scenario.hcl", described)]),
        ""
    );
}

#[test]
fn a_schema_file_gives_names_and_secrets() {
    let schema = r#"{"provider_schemas": {"registry.terraform.io/hashicorp/acme": {"resource_schemas": {
      "acme_widget": {"block": {"attributes": {
        "recipe": {"type": "string", "optional": true, "sensitive": true},
        "colour": {"type": "string", "optional": true}
      }}}}}}}"#;
    let with_schema = |schema| {
        [
            ("main.tf", WIDGET),
            ("scenario.hcl", r#"schemas = ["acme.json"]"#),
            ("acme.json", schema),
        ]
    };

    let scenario = scenario_of(&with_schema(schema));
    let lane = &lanes(&scenario)[0];
    assert_mentions(
        &show(&scenario.sources, &lane.diagnostics),
        &["no argument \"color\" in acme. Did you mean \"colour\"?"],
    );
    assert!(!plan(lane).to_text().text.contains("CANARY"));

    let broken = scenario_of(&with_schema("{\n\"provider_schemas\": ["));
    let text = show(&broken.sources, &broken.compare().lanes[0].diagnostics);
    assert_mentions(
        &text,
        &[
            "acme.json:2",
            "Invalid schema file",
            "terraform providers schema -json",
        ],
    );
}

#[test]
fn the_first_edition_guesses_as_it_did_and_says_that_there_is_a_newer_one() {
    let queue = r#"resource "aws_sqs_queue" "a" {
      «|delay_seconds = 0»
    }"#;
    assert!(changes(&edit(queue, "")).is_empty());
    assert_eq!(
        changes(&edit(queue, "profiles = 1")),
        ["aws_sqs_queue.a Update"]
    );

    let scenario = open(r#"resource "aws_vpcs" "a" {}"#, "profiles = 1");
    let text = show(&scenario.sources, &lanes(&scenario)[0].diagnostics);
    assert!(
        text.contains("set profiles = 2") && text.lines().count() == 1,
        "{text}"
    );
}

/// The types are those that the most files declare, in the public repositories that
/// `docs/catalog.md` names.
#[test]
fn every_argument_of_the_most_used_types_is_resolved() {
    fn unresolved(schema: &Block, prefix: &str, found: &mut Vec<String>) {
        for field in schema
            .arguments()
            .filter(|it| !["id", "timeouts"].contains(&&*it.name))
        {
            let path = format!("{prefix}.{}", field.name);
            match field.nested() {
                Some(nested) => unresolved(&nested.block, &path, found),
                None if field.facts.change.is_none() && !field.is_write_only => found.push(path),
                None => {}
            }
        }
    }

    let names: Vec<&str> = include_str!("most_used_types.txt").lines().collect();
    assert_eq!(names.len(), 200);
    let mut found = Vec::new();
    for name in names {
        let known = Catalog::complete()
            .implied_type(Mode::Managed, name)
            .unwrap();
        unresolved(known.schema(), name, &mut found);
    }
    assert_eq!(found, [""; 0]);
}

/// The first release wrote this state. It has no defaults, and its made-up values have no types.
#[test]
fn a_released_state_of_real_types_plans_as_unchanged_until_it_is_edited() {
    let configuration = include_str!("released/main.tf");
    let planned = |configuration: &str| {
        let scenario = scenario_of(&[
            ("main.tf", configuration),
            ("old.tfstate", include_str!("released/format-1.json")),
            ("scenario.hcl", r#"before { state = "old.tfstate" }"#),
        ]);
        changes(&lanes(&scenario)[0])
    };

    assert_eq!(planned(configuration), [""; 0]);
    assert_eq!(
        planned(&configuration.replace("LRS", "ZRS")),
        ["azurerm_storage_account.main DeleteThenCreate"]
    );
}

#[test]
fn a_replacement_shows_computed_attributes_as_unknown_and_not_as_removed() {
    let state = r#"{"version": 4, "resources": [{
        "mode": "managed", "type": "aws_vpc", "name": "a",
        "provider": "provider[\"registry.terraform.io/hashicorp/aws\"]",
        "instances": [{"attributes": {"cidr_block": "10.0.0.0/16", "owner_id": "1", "tags": {"a": "b"}}}]
    }]}"#;
    let scenario = scenario_of(&[
        (
            "main.tf",
            r#"resource "aws_vpc" "a" { cidr_block = "10.1.0.0/16" }"#,
        ),
        ("old.tfstate", state),
        ("scenario.hcl", r#"before { state = "old.tfstate" }"#),
    ]);

    let text = plan(&lanes(&scenario)[0]).to_text().text;
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_mentions(
        &text,
        &[r#"~ owner_id = "1" -> (known after apply)"#, "- tags = {"],
    );
}
