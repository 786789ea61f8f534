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
        manner: String::new(),
        bystander: None,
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
        ..cause(Kind::InvalidIr, pass, rewrite, &["scf.if"])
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
