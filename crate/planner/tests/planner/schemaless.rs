use planground_planner::{FailurePoint, State};

use crate::support::{actions, applied, plan, read_state};

const STACK: &str = r#"
data "acme_zones" "all" {}
data "acme_image" "linux" { name = "linux" }
resource "acme_vm" "node" {
  count = length(data.acme_zones.all.names)
  zone  = data.acme_zones.all.names[count.index]
  image = data.acme_image.linux.id
  tags  = { owner = "ops", tier = "web" }
  ports = toset([443, 80])
  note  = null
  dynamic "disk" {
    for_each = [10, 20]
    content { size = disk.value }
  }
}
resource "acme_dns" "record" {
  addresses = acme_vm.node[*].network[0].address
  disk      = acme_vm.node[0].disk[1].id
  size      = acme_vm.node[0].disk[1].size
}
"#;

#[test]
fn arguments_read_back_and_everything_else_is_unknown() {
    let plan = plan(State::default(), STACK);
    assert_eq!(
        actions(&plan),
        [
            "create acme_dns.record",
            "create acme_vm.node[0]",
            "create acme_vm.node[1]"
        ]
    );
    let record = plan.changes[0].after.as_ref().unwrap();
    assert_eq!(record.get("size").unwrap().as_i64(), Some(20));
    assert!(!record.get("disk").unwrap().is_known());
    assert!(
        !plan.changes[1]
            .after
            .as_ref()
            .unwrap()
            .attribute("note")
            .unwrap()
            .is_known()
    );
}

#[test]
fn planning_again_changes_nothing_in_memory_or_from_a_file() {
    assert_eq!(actions(&plan(applied(STACK), STACK)), [""; 0]);
    assert_eq!(
        actions(&plan(read_state(&applied(STACK).to_json()).unwrap(), STACK)),
        [""; 0]
    );
}

#[test]
fn the_provider_decides_between_update_and_replacement() {
    let after = |from: &str, to: &str| actions(&plan(applied(STACK), &STACK.replace(from, to)));
    let updates = ["update acme_vm.node[0]", "update acme_vm.node[1]"];
    assert_eq!(after("\"ops\"", "\"dev\""), updates);
    assert_eq!(after("  ports = toset([443, 80])\n", ""), updates);
    let replaced = [
        "update acme_dns.record",
        "delete+create acme_vm.node[0]",
        "delete+create acme_vm.node[1]",
    ];
    assert_eq!(after("name = \"linux\"", "name = \"bsd\""), replaced);
}

#[test]
fn ignored_keys_may_change_come_and_go() {
    let ignoring = STACK.replace(
        "  note  = null",
        "lifecycle { ignore_changes = [tags[\"owner\"], tags.team, ports] }",
    );
    for (from, to) in [
        ("\"ops\"", "\"dev\""),
        ("owner = \"ops\"", "team = \"a\""),
        ("443", "8443"),
    ] {
        assert_eq!(
            actions(&plan(applied(STACK), &ignoring.replace(from, to))),
            [""; 0],
            "{to}"
        );
    }
    assert_eq!(
        actions(&plan(
            applied(STACK),
            &ignoring.replace("\"web\"", "\"db\"")
        ))
        .len(),
        2
    );
}

#[test]
fn a_moved_object_keeps_its_generated_values() {
    let moved = STACK
        .replace("\"node\"", "\"member\"")
        .replace("acme_vm.node", "acme_vm.member");
    let moved = moved + "moved {\nfrom = acme_vm.node\nto = acme_vm.member\n}";
    assert_eq!(
        actions(&plan(
            read_state(&applied(STACK).to_json()).unwrap(),
            &moved
        )),
        [""; 0]
    );
}

#[test]
fn a_condition_on_a_made_up_value_passes_and_one_on_a_real_value_does_not() {
    let checking = |condition: &str| {
        let text = format!(
            "resource \"terraform_data\" \"a\" {{ input = 1 }}\nresource \"acme_vm\" \"b\" {{\nlifecycle {{\n\
             postcondition {{\ncondition = {condition}\nerror_message = \"No.\"\n}}\n}}\n}}"
        );
        plan(State::default(), &text)
            .outcome()
            .failures
            .iter()
            .map(|failure| failure.point)
            .collect::<Vec<_>>()
    };
    assert_eq!(checking("self.status == \"running\""), []);
    assert_eq!(
        checking("terraform_data.a.output == 2"),
        [FailurePoint::After]
    );
}
