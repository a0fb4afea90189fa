use planground_planner::State;

use crate::support::{applied, plan, uses};

const DISKS: &str = "resource \"acme_disk\" \"a\" { count = 2 }\n";

fn second_uses(arguments: &str, rest: &str) -> Vec<String> {
    uses(
        &plan(
            State::default(),
            &format!("{DISKS}resource \"acme_vm\" \"b\" {{\n{arguments}\n}}\n{rest}"),
        ),
        "acme_vm.b[1]",
    )
}

#[test]
fn a_value_narrows_to_where_it_came_from() {
    let module = "module \"m\" {\nsource = \"./m\"\nids = acme_disk.a[*].id\n}\nlocals { ids = acme_disk.a[*].id }\n\
                  -- m/main.tf --\nvariable \"ids\" { type = list(string) }\noutput \"ids\" { value = var.ids }";
    for value in [
        "acme_disk.a[count.index].id",
        "element(local.ids, count.index)",
        "upper(module.m.ids[count.index])",
    ] {
        assert_eq!(
            second_uses(&format!("count = 2\ndisk = {value}"), module),
            ["acme_disk.a[1]"],
            "{value}"
        );
    }
    let trigger = "count = 2\nlifecycle { replace_triggered_by = [acme_disk.a[count.index]] }";
    assert_eq!(second_uses(trigger, ""), ["acme_disk.a[1]"]);
}

#[test]
fn any_other_dependency_stays_whole() {
    let whole = ["acme_disk.a[0]", "acme_disk.a[1]"];
    assert_eq!(
        second_uses("count = 2\ndisks = join(\",\", acme_disk.a[*].id)", ""),
        whole
    );
    assert_eq!(
        second_uses("count = 2\ndepends_on = [acme_disk.a]", ""),
        whole
    );
    assert_eq!(second_uses("count = length(acme_disk.a)", ""), whole);
    let provider = "provider \"acme\" {\nalias = \"on_disk\"\nhost = acme_disk.a[*].id\n}";
    assert_eq!(
        second_uses("count = 2\nprovider = acme.on_disk", provider),
        whole
    );
    let module = "module \"m\" {\nsource = \"./m\"\ndepends_on = [acme_disk.a]\n}\n-- m/main.tf --\noutput \"name\" { value = 1 }";
    assert_eq!(
        second_uses("count = 2\nname = module.m.name", module),
        whole
    );
}

#[test]
fn for_each_pairs_instances_also_through_a_module() {
    let text = r#"resource "acme_net" "a" { for_each = toset(["x", "y"]) }
module "m" {
  source   = "./m"
  for_each = acme_net.a
}
-- m/main.tf --
resource "acme_disk" "b" {}
resource "acme_vm" "c" { depends_on = [acme_disk.b] }"#;
    let plan = plan(State::default(), text);
    assert_eq!(
        uses(&plan, r#"module.m["y"].acme_vm.c"#),
        [r#"acme_net.a["y"]"#, r#"module.m["y"].acme_disk.b"#]
    );
}

#[test]
fn only_what_the_configuration_dropped_is_marked_as_stored() {
    let with = |arguments: &str| {
        format!("{DISKS}resource \"acme_vm\" \"b\" {{\ncount = 2\n{arguments}\n}}")
    };
    let before = with("image = 1\ndisk = acme_disk.a[count.index].id");
    let kept = plan(applied(&before), &before.replace("image = 1", "image = 2"));
    assert_eq!(uses(&kept, "acme_vm.b[1]"), ["acme_disk.a[1]"]);
    let dropped = plan(applied(&before), &with("image = 2"));
    assert_eq!(
        uses(&dropped, "acme_vm.b[1]"),
        ["acme_disk.a[0] (stored)", "acme_disk.a[1] (stored)"]
    );
}
