use planground_planner::{Ending, OperationKind, State};

use crate::support::{actions, applied, assert_holds, plan, read_state};

const REAL: &str = r#"{"version": 4, "serial": 7, "resources": [
  {"mode": "data", "type": "acme_image", "name": "linux", "provider": "provider[\"registry.terraform.io/acme/acme\"]",
   "instances": [{"attributes": {"id": "img-1", "name": "linux"}}]},
  {"mode": "managed", "type": "acme_vm", "name": "a", "provider": "provider[\"registry.terraform.io/acme/acme\"]",
   "instances": [{"attributes": {"id": "vm-1", "image": "img-1", "size": 2, "ports": [80, 443], "tags": null,
                                 "disk": [{"size": 10, "kind": "ssd"}]}}]}]}"#;

const STACK: &str = r#"data "acme_image" "linux" { name = "linux" }
resource "acme_vm" "a" {
  image = data.acme_image.linux.id
  size  = "2"
  ports = [443, 80]
  tags  = {}
  disk { size = 10 }
}
output "kind" { value = acme_vm.a.disk[0].kind }"#;

#[test]
fn a_real_state_matches_the_configuration_that_made_it() {
    let plan = plan(read_state(REAL).unwrap(), STACK);
    assert_eq!(actions(&plan), [""; 0]);
    assert_eq!(
        plan.outputs[0].after.as_ref().unwrap().as_str(),
        Some("ssd")
    );
}

#[test]
fn a_real_object_stays_comparable_after_a_simulated_update() {
    let changed = STACK.replace("\"2\"", "4");
    let first = plan(read_state(REAL).unwrap(), &changed);
    assert_eq!(actions(&first), ["update acme_vm.a"]);
    assert_eq!(
        actions(&plan(
            read_state(&first.applied().unwrap().to_json()).unwrap(),
            &changed
        )),
        [""; 0]
    );
}

#[test]
fn only_simulated_states_carry_the_mark() {
    assert!(State::is_simulated(applied(STACK).to_json().as_bytes()));
    assert!(!State::is_simulated(REAL.as_bytes()));
    assert!(!State::is_simulated(
        br#"{"outputs": {"planground": {"simulated": true}}}"#
    ));
}

#[test]
fn what_is_not_a_state_says_what_to_do() {
    let error = |json: &str| read_state(json).err().unwrap();
    assert_holds(
        &error(r#"{"format_version": "1.0"}"#),
        &["terraform show", "terraform state pull"],
    );
    assert_holds(&error(r#"{"version": 3}"#), &["Only version 4"]);
    assert_holds(
        &error(r#"{"version": 4, "planground": {"format": 2}}"#),
        &["Update planground"],
    );
    assert_holds(
        &error(&REAL.replace("\"name\": \"a\",", "")),
        &["main.tf:4 ", "\"name\" is missing"],
    );
}

#[test]
fn a_create_that_times_out_is_tainted_and_one_that_fails_leaves_the_old_object() {
    let stack = |image: u8| {
        format!(
            "resource \"acme_vm\" \"a\" {{\nimage = {image}\nlifecycle {{ create_before_destroy = true }}\n}}"
        )
    };
    let next = |create: Ending| {
        let replacing = plan(applied(&stack(1)), &stack(2));
        let ending = |id: planground_planner::OperationId| match replacing.operations[id].kind {
            OperationKind::Create => create,
            _ => Ending::Skipped,
        };
        actions(&plan(
            read_state(&replacing.state_after(&ending).to_json()).unwrap(),
            &stack(2),
        ))
    };
    assert_eq!(next(Ending::Failed), ["create+delete acme_vm.a"]);
    assert_eq!(next(Ending::Completed), ["delete acme_vm.a"]);
    assert_eq!(
        next(Ending::TimedOut),
        ["create+delete acme_vm.a", "delete acme_vm.a"]
    );
}

/// The first release wrote this. Every later one must find that nothing has changed.
#[test]
fn a_released_state_still_opens() {
    let state = read_state(include_str!("released/format-1.json")).unwrap();
    assert_eq!(
        actions(&plan(state, include_str!("released/format-1.tf"))),
        [""; 0]
    );
}

#[test]
fn a_state_is_written_as_the_first_release_wrote_it() {
    let released = include_str!("released/format-1.json");
    assert_eq!(read_state(released).unwrap().to_json(), released);
}

#[test]
fn numbers_keep_all_their_digits_in_plans_and_states() {
    let size = "123456789012345678901234567890.000000000000000000001";
    let plan = plan(
        State::default(),
        &format!("resource \"acme_vm\" \"a\" {{ size = {size} }}"),
    );

    let field = format!("\"size\":{size}}}");
    assert_holds(&plan.to_json(&Default::default()), &[&field]);
    assert_holds(&plan.applied().unwrap().to_json(), &[&field]);
}
