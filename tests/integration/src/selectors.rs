//! What selectors pick, and the warnings about those that pick nothing.

use planground_scenario::{Engine, Overrides, Scenario, Selector};

use crate::support::*;

const ROOT: &str = r#"
provider "acme" {
  alias = "west"
}
data "acme_vm" "found" {}
resource "acme_vm" "web" { count = 11 }
resource "acme_vm" "far" { provider = acme.west }
resource "acme_vm" "none" { count = 0 }
resource "other_bucket" "logs" { for_each = toset(["a.b", "c (d)"]) }
module "app" {
  source   = "./app"
  for_each = toset(["a", "b"])
}
module "app2" { source = "./app/db" }
"#;

fn stack(scenario: &str) -> Scenario {
    let app = r#"
resource "acme_vm" "web" { count = 2 }

module "db" {
  source = "./db"
  count = 2
}
"#;
    let all = [
        ("main.tf", ROOT),
        ("app/main.tf", app),
        ("app/db/main.tf", "resource \"acme_disk\" \"data\" {}\n"),
        ("scenario.hcl", scenario),
    ];
    open_with(&mut Engine::new(), &all, &Overrides::default())
}

#[test]
fn selectors_pick_what_they_name() {
    let planned = lanes(&stack("")).remove(0).planned.unwrap();
    let plan = &planned.plan;
    let cases = [
        ("*", 24),
        ("provider.acme", 22),
        ("provider.acme.west", 1),
        ("provider[\"registry.terraform.io/hashicorp/acme\"]", 21),
        ("acme_*", 21),
        ("acme_vm", 16),
        ("data.acme_vm", 1),
        ("data.acme_vm.found", 1),
        ("acme_vm.web", 11),
        ("acme_vm.web[10] (destroy)", 1),
        ("module.app", 8),
        ("module.app[\"b\"]", 4),
        ("module.app.module.db[1]", 2),
        ("module.app.acme_vm.web[1]", 2),
        ("module.app.module.db.acme_disk.data", 4),
        ("module.absent", 0),
    ];
    for (text, count) in cases {
        let selector = Selector::parse(text).unwrap();
        let one_by_one = (0..).zip(&plan.changes).filter(|(_, change)| {
            let provider = &plan.resources[change.resource].provider;
            selector.selects(&change.address, provider)
        });
        assert_eq!(
            planned.select(&selector),
            one_by_one
                .map(|(instance, _)| instance)
                .collect::<Vec<usize>>(),
            "{text}"
        );
        assert_eq!(planned.select(&selector).len(), count, "{text}");
        assert_eq!(Selector::parse(&selector.to_string()), Ok(selector));
    }
    for (instance, change) in (0..).zip(&plan.changes) {
        assert_eq!(
            planned.select(&Selector::parse(&change.address.to_string()).unwrap()),
            [instance]
        );
    }
}

#[test]
fn specificity_rises_as_the_reference_says() {
    let ladder = [
        "*",
        "provider.a",
        "provider.a.b",
        "a_*",
        "a_b*",
        "a_b",
        "module.m",
        "module.m[0]",
        "module.m.module.n",
        "module.m.module.n.a_b.c",
        "module.m[0].module.n.a_b.c",
        "module.m.module.n.a_b.c[0]",
    ];
    let ranks = ladder.map(|text| Selector::parse(text).unwrap().specificity());
    assert!(ranks.is_sorted_by(|a, b| a < b));
}

fn warnings(text: &str) -> String {
    let scenario = stack(text);
    let mut comparison = scenario.compare();
    comparison.warnings.extend(
        comparison
            .lanes
            .into_iter()
            .flat_map(|lane| lane.diagnostics),
    );

    // The stack has a second invented provider, which these scenarios do not describe.
    comparison
        .warnings
        .retain(|warning| !warning.summary.starts_with("Nothing is known"));
    show(&scenario.sources, &comparison.warnings)
}

#[test]
fn a_selector_that_matches_nothing_names_the_nearest() {
    let cases = [
        ("acme_vm.wbe", "acme_vm.web"),
        ("acme_vms", "acme_vm"),
        ("provider.acne", "provider.acme"),
        ("acme_vm.web[11]", "acme_vm.web[10]"),
        ("module.ap", "module.app"),
        ("acme_disk.data", "module.app2.acme_disk.data"),
    ];
    for (wrong, right) in cases {
        assert_mentions(
            &warnings(&format!("simulate \"{wrong}\" {{}}\n")),
            &["scenario.hcl:1", &format!("match is {right}.")],
        );
    }
    assert_mentions(
        &warnings("service \"a\" {\nmembers = \"acme_vm.wbe\"\n}\n"),
        &["scenario.hcl:2", "acme_vm.web."],
    );
    assert_mentions(
        &warnings("variant \"a\" {\nrolling \"acme_vm.wbe\" {}\n}\n"),
        &["scenario.hcl:2", "acme_vm.web."],
    );
}

#[test]
fn no_warning_for_a_zero_count_or_a_match_in_another_variant() {
    assert_eq!(warnings("simulate \"acme_vm.none\" {}\n"), "");
    let other = "variant \"a\" {}\nvariant \"b\" {\nchange {\nsource = \"./app/db\"\n}\n}\n";
    assert_eq!(
        warnings(&format!("simulate \"acme_disk.data\" {{}}\n{other}")),
        ""
    );
}

#[test]
fn a_misspelt_attribute_or_a_shadowed_setting_is_a_warning() {
    let text = r#"
simulate "*" {
  forces_replacement = ["imgae", "unused"]
  unique = "name"
}

simulate "*" {
  unique = "image"
}
"#;
    let scenario = open("resource \"acme_vm\" \"a\" { image = \"v1\" }\n", text);
    let warnings = show(&scenario.sources, &scenario.compare().warnings);
    assert_mentions(
        &warnings,
        &[
            "has \"imgae\". Did you mean \"image\"?",
            "has \"name\".",
            "sets unique again",
        ],
    );
    assert!(warnings.contains("has \"unused\""));
}
