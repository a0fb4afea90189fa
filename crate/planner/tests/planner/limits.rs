use planground_planner::State;

use crate::support::{actions, applied, assert_holds, plan, read_state, refusal};

fn chain(length: usize, image: u8) -> String {
    let link = |n: usize| {
        format!(
            "resource \"acme_vm\" \"r{n}\" {{ image = local.l{n} }}\nlocals {{ l{} = acme_vm.r{n}.id }}\n",
            n + 1
        )
    };
    format!(
        "locals {{ l0 = {image} }}\n{}",
        (0..length).map(link).collect::<String>()
    )
}

#[test]
fn a_long_chain_needs_linear_space_in_its_graph_and_its_state() {
    const LENGTH: usize = 5_000;
    let json = applied(&chain(LENGTH, 1)).to_json();
    assert!(json.len() < LENGTH * 1_000);
    let plan = plan(read_state(&json).unwrap(), &chain(LENGTH, 2));
    assert_eq!(actions(&plan).len(), LENGTH);
    assert!(plan.graph.edge_count() < LENGTH * 20);
    assert!(plan.uses().edge_count() < LENGTH * 2);
    assert!(plan.to_text().text.lines().count() < LENGTH * 20);
}

#[test]
fn many_instances_that_each_use_many_need_few_edges() {
    let text = "resource \"acme_vm\" \"a\" { count = 2000 }\n\
                resource \"acme_vm\" \"b\" {\ncount = 2000\npeers = join(\",\", acme_vm.a[*].id)\n}";
    let plan = plan(State::default(), text);
    assert_eq!(
        (plan.graph.edge_count(), plan.uses().edge_count()),
        (4_000, 4_000)
    );
}

#[test]
fn too_much_is_refused_at_its_line() {
    assert_holds(
        &refusal("resource \"acme_vm\" \"a\" { count = 1000000000000 }"),
        &["main.tf:1 Too many instances"],
    );
    let call = |to: &str| format!("module \"m\" {{\nsource = \"{to}\"\ncount = 1000\n}}");
    let nested = format!(
        "{}\n-- a/main.tf --\n{}\n-- b/main.tf --\n",
        call("./a"),
        call("../b")
    );
    assert_holds(&refusal(&nested), &["a/main.tf:3 Too many instances"]);
    assert_holds(&refusal(&call("./")), &["main.tf:2 Module calls itself"]);
}
