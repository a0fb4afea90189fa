use std::rc::Rc;

use planground_lang::MemoryFiles;
use planground_scenario::{Engine, Overrides, Status};

use super::{Fix, find};

const FROZEN: &str = "before {\n  source = \"./before\"\n}\n";

fn fixes(before: &str, main: &str, scenario: &str) -> Vec<Fix> {
    let files = [
        ("before/main.tf", before),
        ("main.tf", main),
        ("scenario.hcl", scenario),
    ];
    let files = Rc::new(MemoryFiles::from_iter(files));
    let overrides = Overrides::default();
    let opened = Engine::new().open(files.clone(), &overrides).ok().unwrap();

    let lane = opened.run(&opened.variants[0]);
    assert_eq!(
        lane.summary.status,
        Status::Failed,
        "{:?}",
        lane.diagnostics
    );
    find(files, &overrides, "default", &lane.result.ok().unwrap())
}

fn target_group(port: u32) -> String {
    format!(
        r#"resource "aws_lb_target_group" "api" {{
  name = "demo-api"
  port = {port} # the container's
}}

resource "aws_lb_listener_rule" "api" {{
  action {{
    target_group_arn = aws_lb_target_group.api.arn
  }}
}}
"#
    )
}

#[test]
fn an_object_in_use_is_created_first_and_gets_a_prefix_that_fits() {
    let [fix] = &fixes(&target_group(80), &target_group(81), FROZEN)[..] else {
        panic!("there is not one fix");
    };
    let expected = r#"resource "aws_lb_target_group" "api" {
  name_prefix = "demo-a"
  port = 81 # the container's

  lifecycle {
    create_before_destroy = true
  }
}
"#;
    assert!(
        fix.files["main.tf"].starts_with(expected),
        "{}",
        fix.files["main.tf"]
    );
    assert_eq!((fix.steps.len(), fix.files.len()), (2, 1));
    assert!(
        fix.outcome
            .starts_with("The simulated apply then succeeds in")
    );
}

#[test]
fn a_file_keeps_its_line_breaks() {
    let main = target_group(81).replace('\n', "\r\n");
    let text = &fixes(&target_group(80), &main, FROZEN)[0].files["main.tf"];
    assert!(text.contains("create_before_destroy"));
    assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
}

#[test]
fn nothing_is_offered_if_the_new_object_could_not_have_another_name() {
    let stack = |size| {
        format!(
            "resource \"acme_disk\" \"a\" {{\nname = \"x\"\nsize = {size}\n}}\n\
             resource \"acme_vm\" \"a\" {{ disk = acme_disk.a.id }}\n"
        )
    };
    let cloud = "simulate \"acme_disk\" {\nlocked_while_used = true\nunique = \"name\"\n\
                 forces_replacement = [\"size\"]\n}\n";
    assert_eq!(fixes(&stack(1), &stack(2), &format!("{FROZEN}{cloud}")), []);
}

#[test]
fn a_renamed_resource_is_moved() {
    let role = |label| format!("resource \"aws_iam_role\" \"{label}\" {{\n  name = \"app\"\n}}\n");
    let fix = &fixes(&role("old"), &role("new"), FROZEN)[0];
    let moved = "moved {\n  from = aws_iam_role.old\n  to   = aws_iam_role.new\n}";
    assert_eq!(fix.files["main.tf"], format!("{}\n{moved}\n", role("new")));
}

#[test]
fn an_object_that_changes_its_type_is_imported() {
    let map =
        |kind| format!("resource \"{kind}\" \"a\" {{\nmetadata {{\nname = \"shop\"\n}}\n}}\n");
    let fix = &fixes(
        &map("kubernetes_config_map"),
        &map("kubernetes_config_map_v1"),
        FROZEN,
    )[0];
    assert!(
        fix.files["main.tf"].contains("id = \"default/shop\""),
        "{fix:?}"
    );
}

#[test]
fn conflicting_blocks_take_turns_or_run_one_at_a_time() {
    let main = "resource \"acme_subnet\" \"a\" {}\nresource \"acme_subnet\" \"b\" { size = 1 }\n\
                resource \"acme_subnet\" \"c\" {\n  depends_on = [terraform_data.x]\n}\n\
                resource \"terraform_data\" \"x\" {}\n";
    let found = fixes(
        "",
        main,
        "simulate \"acme_subnet\" {\n  conflicts_on = true\n}\n",
    );

    let text = &found[0].files["main.tf"];
    assert!(
        text.contains("\"b\" {\n  size = 1\n\n  depends_on = [acme_subnet.a]\n}\n"),
        "{text}"
    );
    assert!(text.contains("[acme_subnet.b, terraform_data.x]"), "{text}");
    assert_eq!(found[1].steps, ["Apply with `-parallelism=1`."]);
}

#[test]
fn node_pools_wait_for_their_clusters_update_and_not_for_each_other() {
    let pool = |name: &str| {
        format!(
            "resource \"azurerm_kubernetes_cluster_node_pool\" \"{name}\" {{\n  \
             kubernetes_cluster_id = \"cluster\"\n}}\n"
        )
    };
    let update = "resource \"azapi_update_resource\" \"version\" {\n  resource_id = \"cluster\"\n  \
                  type = \"Microsoft.ContainerService/managedClusters@2024-02-01\"\n}\n";

    let found = fixes("", &(pool("a") + &pool("b") + update), "");
    let text = &found[0].files["main.tf"];
    assert_eq!(text.matches("depends_on").count(), 2, "{text}");
    assert_eq!(
        text.matches("[azapi_update_resource.version]").count(),
        2,
        "{text}"
    );
}

#[test]
fn azapi_children_lock_their_parent() {
    let main = r#"resource "azapi_resource" "subnet" {
  count     = 3
  type      = "Microsoft.Network/virtualNetworks/subnets@2023-04-01"
  name      = "subnet-${count.index}"
  parent_id = "network"
}
"#;
    assert!(fixes("", main, "")[0].files["main.tf"].contains("locks = [\"network\"]"));
}

#[test]
fn a_parallelism_that_would_not_help_is_not_offered() {
    let main = "resource \"acme_vm\" \"a\" { count = 20 }\n";
    let cloud = |limit| format!("simulate \"acme_vm\" {{\nrate_limit {{\n{limit}\n}}\n}}\n");
    assert_eq!(
        fixes("", main, &cloud("per_second = 4"))[0].steps,
        ["Apply with `-parallelism=3`."]
    );
    assert_eq!(fixes("", main, &cloud("window = \"1h\"\nburst = 5")), []);
}
