use planground_lang::*;

use crate::{Names, evaluate, evaluate_in, sources_of};

/// `vm` is three instances numbered 0 to 2, of which the last is new. `net` is instance 7.
fn names() -> Names {
    let instance = |number: u32| {
        let rest = if number == 2 {
            Rest::unknown(OriginId(2))
        } else {
            Rest::made_up(OriginId(number), number.into())
        };
        Value::open_object([("name".into(), Value::string(format!("n{number}")))], rest)
            .with_origin(OriginId(number))
    };

    Names(vec![
        ("vm", Value::tuple((0..3).map(instance).collect())),
        ("net", instance(7)),
    ])
}

#[test]
fn origins_narrow_to_the_instances_that_were_used() {
    for (text, expected) in [
        ("vm[1].id", &[1][..]),
        ("vm[*].id", &[0, 1, 2]),
        ("element(vm[*].id, 4)", &[1]),
        ("element(concat(vm.*.id, [net.id]), 2)", &[2]),
        ("tolist(vm[*].id)[0]", &[0]),
        ("flatten([[vm[0].id], [net.id]])[1]", &[7]),
        ("{ for v in vm : v.name => v.id }[\"n1\"]", &[1]),
        ("[for v in vm : v.id if v.name != \"n0\"][0]", &[1]),
        ("lookup(zipmap(vm[*].name, vm[*].id), \"n0\", net.id)", &[0]),
        ("merge({ a = vm[0].id }, { b = net.id }).b", &[7]),
        ("formatlist(\"%s:80\", vm[*].id)[1]", &[1]),
        ("sort(vm[*].name)[2]", &[2]),
        ("true ? vm[0].id : net.id", &[0]),
        ("try(vm[5].id, net.id)", &[7]),
        ("\"${vm[0].name}-${net.name}\"", &[0, 7]),
        ("join(\",\", vm[*].name)", &[0, 1, 2]),
        ("vm[2].flag ? vm[0].id : net.id", &[0, 2, 7]),
        ("compact(vm[*].id)[0]", &[0, 1, 2]),
        ("[for x in vm[2].list : \"${x}${net.id}\"]", &[2, 7]),
        ("[for x in vm[0].list : \"${x}${net.id}\"]", &[0, 7]),
        ("length(vm)", &[]),
    ] {
        let ids = evaluate(text, &names()).unwrap().origins().ids();
        let numbers: Vec<u32> = ids.iter().map(|id| id.0).collect();
        assert_eq!(numbers, expected, "{text}");
    }
}

#[test]
fn an_unknown_names_its_attribute_and_the_function_that_lost_the_rest() {
    for (text, attribute, function) in [
        ("\"a-${upper(vm[2].arn)}\"", "arn", None),
        ("{ a = [1, vm[2].disk[0].size + 1] }", "disk", None),
        (
            "length(compact(vm[*].id)) > 1 ? 1 : 0",
            "id",
            Some("compact"),
        ),
        ("jsonencode(vm[2])", "id", Some("jsonencode")),
    ] {
        let cause = evaluate(text, &names()).unwrap().unknown_cause();
        assert_eq!(
            cause,
            Some(Cause {
                instance: OriginId(2),
                attribute: attribute.into(),
                function
            }),
            "{text}"
        );
    }
}

#[test]
fn legacy_functions_lose_what_is_known() {
    let legacy = Evaluator::new(
        sources_of(&[]),
        Settings {
            legacy_unknowns: true,
            ..Settings::default()
        },
    );

    assert!(
        evaluate("element(vm[*].id, 0)", &names())
            .unwrap()
            .is_known()
    );

    let lost = evaluate_in(&legacy, "element(vm[*].id, 0)", &names()).unwrap();
    assert_eq!(lost.unknown_cause().unwrap().function, Some("element"));
    assert!(
        evaluate_in(&legacy, "vm[0].id", &names())
            .unwrap()
            .is_known()
    );

    assert!(
        evaluate_in(&legacy, "element(vm[*].name, 0)", &names())
            .unwrap()
            .is_known()
    );
}

#[test]
fn users_of_one_collection_share_its_origins() {
    let names = Names(vec![("all", evaluate("vm[*].name", &names()).unwrap())]);
    let [Origins::Union(a), Origins::Union(b)] = ["yamlencode(all)", "jsonencode(all)"]
        .map(|text| evaluate(text, &names).unwrap().origins())
    else {
        panic!("three instances make a union")
    };
    assert_eq!(a.id(), b.id());
}

#[test]
fn a_long_chain_of_origins_needs_no_stack() {
    let chain = (0..200_000).fold(Origins::None, |chain, next| {
        Origins::union([chain, Origins::One(OriginId(next))])
    });
    assert_eq!(chain.ids().len(), 200_000);
}

#[test]
fn no_message_shows_a_sensitive_value() {
    for text in [
        "tonumber(s)",
        "s + 1",
        "cidrhost(s, 1)",
        "{ a = 1 }[s]",
        "s ? 1 : 2",
        "{ for x in [s, s] : x => 1 }",
        "{ for x in sensitive([\"hunter2\", \"hunter2\"]) : x => 1 }",
        "[for x in sensitive([\"hunter2\"]) : tonumber(x)]",
        "lookup({}, s)",
        "regex(\"x\", s)",
        "true ? { (s) = 1 } : []",
        "convert({ (s) = \"x\" }, map(number))",
        "{ (s) = 1 }.hunter",
    ] {
        let error = evaluate(
            text,
            &Names(vec![("s", Value::string("hunter2").sensitive())]),
        )
        .unwrap_err();
        assert!(
            !format!("{error:?}").contains("hunter2"),
            "{text}: {error:?}"
        );
    }
}
