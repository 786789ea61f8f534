use super::*;

fn cause(kind: Kind, pass: &str, rewrite: Option<&str>, keys: &[&str]) -> Cause {
    Cause {
        kind,
        pass: pass.to_owned(),
        options: BTreeSet::new(),
        rewrite: rewrite.map(str::to_owned),
        is_rooted: rewrite.is_some(),
        is_leaf: false,
        is_debatable: false,
        has_keys: kind == Kind::WrongResult,
        detail: String::new(),
        keys: keys.iter().map(|&key| key.to_owned()).collect(),
        manner: if kind == Kind::WrongResult { RESULT_CHANGES.to_owned() } else { String::new() },
        spoils_bystander: false,
        invalid_op: None,
        never_ends: false,
        fails_below: false,
        is_explained: false,
    }
}

#[test]
fn a_rewrite_is_one_cause_in_any_pass_and_several_with_other_keys() {
    let wrong = |pass, rewrite, keys| cause(Kind::WrongResult, pass, Some(rewrite), keys);
    let first = wrong("p", "A", &["x.y:negative"]);
    assert!(first.is_same_as(&wrong("q", "A", &["x.y:negative", "x.y:blocks"])));
    assert!(first.is_same_as(&wrong("q", "A", &["x.y:strided"])));
    assert!(!first.is_same_as(&wrong("p", "B", &["x.y:negative"])));
    assert!(!first.is_same_as(&wrong("p", "A", &["x.y"])));
}

#[test]
fn further_ops_beside_an_unusual_one_make_no_new_cause_unless_it_goes_wrong_otherwise() {
    let wrong = |keys| cause(Kind::WrongResult, "p", None, keys);
    let (plain, longer) = (wrong(&["x.y"]), wrong(&["x.y", "x.z"]));
    assert!(plain.is_same_as(&longer));
    assert!(!plain.is_same_as(&Cause { manner: "memory is used after it is freed".to_owned(), ..longer }));
    assert!(!wrong(&["scf.for"]).is_same_as(&wrong(&["scf.for", "x.z"])));
}

#[test]
fn complaints_of_one_op_are_one_cause_unless_both_the_words_and_the_rewrites_differ() {
    let invalid = |rewrite, op: &str, detail: &str| Cause {
        invalid_op: Some(op.to_owned()),
        detail: detail.to_owned(),
        ..cause(Kind::InvalidIr, "p", Some(rewrite), &["scf.for"])
    };
    let first = invalid("A", "x.y", "too few");
    assert!(first.is_same_as(&invalid("A", "x.y", "too many")));
    assert!(first.is_same_as(&invalid("B", "x.y", "too few")));
    assert!(!first.is_same_as(&invalid("B", "x.y", "too many")));
    assert!(!first.is_same_as(&invalid("A", "x.z", "too many")));
}

#[test]
fn complaints_are_one_cause_if_they_differ_in_a_word_or_only_in_a_pass_without_a_pattern() {
    let invalid = |pass, rewrite, detail: &str| Cause {
        detail: detail.to_owned(),
        ..cause(Kind::InvalidIr, pass, rewrite, &[])
    };
    let first = invalid("p", None, "expected private as defining op");
    assert!(first.is_same_as(&invalid("p", None, "expected reduction as defining op")));
    assert!(first.is_same_as(&invalid("q", None, "expected private as defining op")));
    assert!(!first.is_same_as(&invalid("q", Some("A"), "expected private as defining op")));
    assert!(!first.is_same_as(&invalid("q", None, "expected reduction as defining op")));
    assert!(!first.is_same_as(&invalid("p", None, "expected reduction as parent op")));
}

#[test]
fn a_wrong_result_stands_for_its_invalid_form_and_never_the_other_way_round() {
    let [silent, loud] = [Kind::WrongResult, Kind::InvalidIr]
        .map(|kind| Cause { is_leaf: true, ..cause(kind, "p", Some("A"), &["x.y:mask"]) });
    assert!(silent.stands_for(&loud) && !loud.stands_for(&silent));
}

#[test]
fn a_pattern_that_makes_other_ops_has_another_cause() {
    let wrong = |keys| cause(Kind::WrongResult, "p", Some("A"), keys);
    let first = wrong(&["scf.if", "makes=x.y"]);
    assert!(first.is_same_as(&wrong(&["scf.if"])));
    assert!(!first.is_same_as(&wrong(&["scf.if", "makes=x.z"])));
}

#[test]
fn a_loop_that_never_ends_is_the_wrong_result_with_the_same_forms() {
    let is_same = |keys| {
        let endless = Cause { never_ends: true, ..cause(Kind::Hang, "p", None, keys) };
        endless.is_same_as(&cause(Kind::WrongResult, "p", None, keys))
    };
    assert!(is_same(&["scf.for:negative"]) && !is_same(&["scf.for"]));
}

#[test]
fn a_form_joins_the_loud_failures_of_a_pass_and_never_a_wrong_result() {
    let is_same = |kind, keys| cause(Kind::Crash, "p", None, keys).is_same_as(&cause(kind, "p", None, keys));
    assert!(is_same(Kind::Hang, &["x.y:repeated"]) && !is_same(Kind::Hang, &["scf.for"]));
    assert!(!is_same(Kind::WrongResult, &["x.y:repeated"]));
}

#[test]
fn a_pattern_is_one_cause_for_each_op_of_its_template_and_for_either_signedness() {
    let wrong = |rewrite, keys| cause(Kind::WrongResult, "p", Some(rewrite), keys);
    assert!(wrong("A<X>", &["x.x"]).is_same_as(&wrong("A<Y>", &["x.y"])));
    assert!(!wrong("A<X>", &["x.x"]).is_same_as(&wrong("A<Y>", &["x.y:strided"])));
    let poisoning = |keys| Cause { manner: "a poison value is observed".to_owned(), ..wrong("A", keys) };
    assert!(poisoning(&["arith.shrui"]).is_same_as(&poisoning(&["arith.shrsi"])));
    assert!(!poisoning(&["arith.shrui"]).is_same_as(&poisoning(&["arith.muli"])));
    assert!(!wrong("A", &["arith.shrui"]).is_same_as(&wrong("A", &["arith.shrsi"])));
}

#[test]
fn passes_that_trust_the_effects_of_one_unusual_op_have_one_cause() {
    let are_same = |other, manner: &str, keys| {
        let wrong = |pass| Cause { manner: manner.to_owned(), ..cause(Kind::WrongResult, pass, None, keys) };
        wrong("cse").is_same_as(&wrong(other))
    };
    let (sink, overflows) = ("control-flow-sink", "a group overflows");
    assert!(are_same(sink, overflows, &["x.y"]) && !are_same("p", overflows, &["x.y"]));
    assert!(!are_same(sink, RESULT_CHANGES, &["x.y"]) && !are_same(sink, overflows, &["scf.for"]));
}

#[test]
fn crashes_of_two_patterns_on_one_op_are_one_cause_if_it_has_no_regions() {
    let are_same = |is_leaf| {
        let [a, b] = ["A", "B"].map(|it| Cause {
            is_leaf,
            detail: it.to_owned(),
            ..cause(Kind::Crash, "p", Some(it), &["x.y"])
        });
        a.is_same_as(&b)
    };
    assert!(are_same(true) && !are_same(false));
}

#[test]
fn debatable_failures_on_one_form_are_one_cause_in_any_pass() {
    let are_same = |is_debatable| {
        let [a, b] = ["p", "q"].map(|pass| Cause {
            is_debatable,
            detail: pass.to_owned(),
            ..cause(Kind::RuntimeFault, pass, None, &["x.y:never-runs"])
        });
        a.is_same_as(&b)
    };
    assert!(are_same(true) && !are_same(false));
}

#[test]
fn one_complaint_of_any_loop_or_branch_around_a_rewrite_is_one_cause() {
    let invalid = |rewrite, op: &str| Cause {
        invalid_op: Some(op.to_owned()),
        spoils_bystander: true,
        ..cause(Kind::InvalidIr, "p", Some(rewrite), &[])
    };
    assert!(invalid("A", "scf.if").is_same_as(&invalid("B", "affine.for")));
    assert!(!invalid("A", "x.x").is_same_as(&invalid("B", "x.y")));
}

#[test]
fn a_complaint_without_a_rewrite_is_that_of_a_fold_in_another_pass() {
    let invalid = |pass, rewrite, keys| Cause {
        invalid_op: Some("x.y".to_owned()),
        ..cause(Kind::InvalidIr, pass, rewrite, keys)
    };
    let fold = invalid("p", Some("x.y::fold"), &["x.y"]);
    assert!(fold.is_same_as(&invalid("q", None, &["x.y", "x.z"])));
    assert!(!fold.is_same_as(&invalid("q", Some("A"), &["x.y", "x.z"])));
}

#[test]
fn a_crash_and_invalid_ir_on_the_same_ops_are_one_cause() {
    let are_same = |keys, others| {
        cause(Kind::Crash, "p", None, keys).is_same_as(&cause(Kind::InvalidIr, "p", None, others))
    };
    assert!(are_same(&["cf.cond_br"], &["cf.cond_br"]));
    assert!(!are_same(&["cf.cond_br"], &["scf.if"]) && !are_same(&[], &[]));
}

#[test]
fn a_wrong_result_stands_for_a_runtime_fault_that_needs_the_same_option() {
    let stands_for = |options: &[&str]| {
        let [silent, loud] = [Kind::WrongResult, Kind::RuntimeFault].map(|kind| Cause {
            options: options.iter().map(|&it| it.to_owned()).collect(),
            ..cause(kind, "p", None, &[])
        });
        [silent.stands_for(&loud), loud.stands_for(&silent)]
    };
    assert_eq!([stands_for(&["o"]), stands_for(&[])], [[true, false], [false, false]]);
}
