//! `forces_replacement` and `updates_in_place`, with paths into arguments.

use planground_planner::Action;

use crate::support::*;

/// The configuration before and after the change differ in the variable `new`.
fn action(body: &str, settings: &str) -> Action {
    let configuration = format!(
        "variable \"new\" {{ default = false }}\n\
         resource \"terraform_data\" \"fresh\" {{ triggers_replace = var.new }}\n\
         resource \"acme_pool\" \"a\" {{\n{body}\n}}"
    );
    let scenario = format!(
        "before {{}}\nchange {{ variables = {{ new = true }} }}\n\
         simulate \"acme_pool\" {{\n{settings}\n}}"
    );
    let scenario = open(&configuration, &scenario);
    scenario.plan(&scenario.variants[0]).unwrap().plan.changes[0].action
}

fn replaces(body: &str, settings: &str) -> bool {
    let action = action(body, settings);
    assert_ne!(action, Action::NoOp);
    action.is_replacement()
}

const SECOND_NODE_CHANGES: &str = r#"
node {
  spot = true
}

node {
  spot = var.new
  team = 1
}
"#;

#[test]
fn a_path_replaces_only_for_a_change_at_that_place() {
    for (path, expected) in [
        ("node", true),
        ("node.1", true),
        ("node.1.spot", true),
        ("node.spot", true),
        ("node.0.spot", false),
        ("node.team", false),
    ] {
        assert_eq!(
            replaces(
                SECOND_NODE_CHANGES,
                &format!("forces_replacement = [\"{path}\"]")
            ),
            expected,
            "{path}"
        );
    }
}

#[test]
fn a_key_may_hold_dots() {
    let body = "tags = { \"a.b/c\" = var.new, a = 1 }";
    assert!(replaces(body, "forces_replacement = [\"tags.a.b/c\"]"));
    assert!(!replaces(body, "forces_replacement = [\"tags.a\"]"));
}

#[test]
fn a_block_that_appears_or_is_unknown_changes_what_it_may_hold() {
    let appears = r#"
dynamic "node" {
  for_each = var.new ? [1] : []
  content { spot = true }
}
"#;
    assert!(replaces(appears, "forces_replacement = [\"node.0.spot\"]"));
    assert!(!replaces(appears, "forces_replacement = [\"node.0.team\"]"));

    let unknown = "tags = zipmap([terraform_data.fresh.id], [1])";
    assert!(replaces(unknown, "forces_replacement = [\"tags.Name\"]"));
    assert!(replaces(
        unknown,
        "forces_replacement = [\"*\"]\nupdates_in_place = [\"tags.Name\"]"
    ));
}

#[test]
fn an_exception_holds_only_if_nothing_else_changes() {
    let settings = "forces_replacement = [\"*\"]\nupdates_in_place = [\"node.spot\"]";
    assert!(!replaces(SECOND_NODE_CHANGES, settings));
    assert!(replaces(
        "node {\nspot = var.new\nteam = var.new\n}",
        settings
    ));
}

fn warnings(selector: &str, names: &str) -> Vec<String> {
    let configuration = r#"
resource "acme_pool" "a" {
  size = null
  tags = { a = 1 }
  node {
    spot = true
  }
}

resource "terraform_data" "b" { input = 1 }
"#;
    let scenario = open(
        configuration,
        &format!("simulate \"{selector}\" {{ forces_replacement = {names} }}"),
    );
    scenario
        .compare()
        .warnings
        .iter()
        .map(|warning| warning.detail.clone())
        .collect()
}

#[test]
fn a_name_that_matches_no_argument_is_a_warning() {
    assert_eq!(
        warnings(
            "acme_pool",
            r#"["size", "tags.a", "node.0.spot", "node.spot", "*"]"#
        ),
        [""; 0]
    );
    for name in ["unrelated", "tags.b", "node.0.team"] {
        let expected = format!("Nothing that acme_pool selects has \"{name}\".");
        assert_eq!(warnings("acme_pool", &format!("[\"{name}\"]")), [expected]);
    }
}

#[test]
fn a_list_for_a_type_with_a_schema_is_a_warning() {
    assert!(
        warnings("terraform_data", r#"["input"]"#)[0].contains("knows how the real provider plans")
    );
}
