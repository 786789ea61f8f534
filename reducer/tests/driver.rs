//! The search, seen from a predicate.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use mlir_hunt_ir::{Attribute, Module, Op, Value};
use mlir_hunt_reducer::{Predicate, reduce, reduce_without_guessing};
use rustc_hash::FxHashMap;

/// A function in which `own.step0` to `own.step{length - 1}` each use the one before.
fn chain(length: usize) -> Module {
    let steps = (0..length).map(|at| format!("%{} = \"own.step{at}\"(%{at}) : (i32) -> i32\n", at + 1));
    let text = format!(
        r#""func.func"() <{{function_type = (i32) -> (), sym_name = "f"}}> ({{
        ^bb0(%0: i32):
          {}
          "func.return"() : () -> ()
        }}) : () -> ()"#,
        steps.collect::<String>()
    );
    text.parse().unwrap()
}

fn has(module: &Module, names: &[&str]) -> bool {
    names.iter().all(|name| module.ops().any(|op| op.is(name)))
}

/// Interesting one time in `odds`, by no rule that a reducer could follow.
fn by_chance(odds: u64) -> impl Fn(&Module) -> bool {
    move |module| {
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(module.to_string());
        has(module, &["own.step3"]) && hash % odds == 0
    }
}

struct Recorder<F> {
    is_interesting: F,
    width: usize,
    budget: usize,
    /// What a run saw in every value.
    bits: u64,
    asked: Vec<String>,
    taken: Vec<Module>,
}

fn recording<F: Fn(&Module) -> bool>(is_interesting: F) -> Recorder<F> {
    Recorder { is_interesting, width: 1, budget: usize::MAX, bits: 0, asked: Vec::new(), taken: Vec::new() }
}

impl<F: Fn(&Module) -> bool> Predicate for Recorder<F> {
    fn width(&self) -> usize {
        self.width
    }

    fn are_interesting(&mut self, candidates: &[Module]) -> Vec<bool> {
        self.asked.extend(candidates.iter().map(Module::to_string));
        assert!(candidates.len() <= self.width && self.asked.len() < 10_000);
        candidates.iter().map(&self.is_interesting).collect()
    }

    fn note_best(&mut self, best: &Module) {
        self.taken.push(best.clone());
    }

    fn constants(&mut self, module: &Module) -> FxHashMap<Value, u64> {
        module.root.definitions().map(|value| (value, self.bits)).collect()
    }

    fn is_exhausted(&self) -> bool {
        self.asked.len() >= self.budget
    }
}

#[test]
fn only_the_ops_that_matter_are_left() {
    let wanted = ["own.step4", "own.step17"];
    let result = reduce(chain(30), &mut recording(|it| has(it, &wanted)));
    assert_eq!(result.ops().map(|op| &*op.name).collect::<Vec<_>>(), wanted);
    assert!(result.ops().all(|op| op.operands.is_empty()), "{result}");
}

#[test]
fn a_large_module_takes_far_fewer_tests_than_it_has_ops() {
    let mut predicate = recording(|it| has(it, &["own.step700"]));
    assert_eq!(reduce(chain(1000), &mut predicate).ops().count(), 1);
    assert!(predicate.asked.len() < 60, "{} tests", predicate.asked.len());
}

#[test]
fn a_result_is_a_fixed_point() {
    for odds in 2..8 {
        let result = reduce(chain(12), &mut recording(by_chance(odds)));
        let mut again = recording(by_chance(odds));
        reduce(result, &mut again);
        assert!(again.taken.is_empty(), "with odds of {odds}");
    }
}

#[test]
fn a_reduction_ends_whatever_the_answers_and_asks_nothing_twice() {
    let rules: [&dyn Fn(&Module) -> bool; 3] = [&|_| true, &|_| false, &by_chance(3)];
    for rule in rules {
        let mut predicate = recording(rule);
        reduce(chain(12), &mut predicate);
        assert_eq!(predicate.asked.iter().collect::<HashSet<_>>().len(), predicate.asked.len());
    }
}

#[test]
fn a_reduction_that_is_cut_short_gives_the_best_so_far() {
    let is_interesting = |module: &Module| has(module, &["own.step3", "own.step9"]);
    for budget in 0..30 {
        let mut predicate = Recorder { budget, ..recording(is_interesting) };
        let result = reduce(chain(12), &mut predicate);
        assert!(predicate.asked.len() <= budget && predicate.taken.iter().all(is_interesting));
        assert_eq!(result.to_string(), predicate.taken.pop().unwrap_or(chain(12)).to_string());
    }
}

#[test]
fn the_result_does_not_depend_on_the_width() {
    let result = |width| reduce(chain(20), &mut Recorder { width, ..recording(by_chance(3)) }).to_string();
    assert_eq!([result(2), result(7)], [result(1), result(1)]);
}

#[test]
fn a_value_that_loses_its_definition_becomes_what_a_run_saw_in_it() {
    let sees_42 = |module: &Module| {
        has(module, &["own.step3"])
            && (has(module, &["own.step2"]) || module.to_string().contains("42 : i32"))
    };
    let result = reduce(chain(6), &mut Recorder { bits: 42, ..recording(sees_42) });
    assert!(!has(&result, &["own.step2"]), "{result}");
}

#[test]
fn without_guessing_an_op_keeps_its_operands_and_its_function() {
    let result = reduce_without_guessing(chain(6), &mut recording(|it| has(it, &["own.step3"])));
    let names: Vec<_> = result.ops().map(|op| &*op.name).collect();
    assert_eq!(names, ["func.func", "arith.constant", "own.step3", "func.return"]);
}

#[test]
fn a_reference_that_dangles_in_the_input_stops_nothing() {
    let mut module = chain(1400);
    module.push(Op::new("own.stale").with_property("target", Attribute::symbol("gone")));
    let mut predicate = recording(|it| it.to_string().contains("@gone"));
    assert_eq!(reduce(module, &mut predicate).ops().count(), 1);
    assert!(predicate.asked.len() < 20, "{} tests", predicate.asked.len());
}

#[test]
fn no_candidate_has_a_reference_that_newly_dangles() {
    let module: Module = include_str!("passes/symbols.mlir").parse().unwrap();
    let needs = [("entry_points", "own.export"), ("function_ref", "own.func"), ("own.default", "own.device")];
    let mut predicate = recording(|it| {
        let refers = |attribute| it.root.walk().any(|op| op.attribute(attribute).is_some());
        let defines = |name| it.ops().any(|op| op.is(name) && op.symbol_name().is_some());
        assert!(needs.iter().all(|&(attribute, symbol)| !refers(attribute) || defines(symbol)), "{it}");
        refers("entry_points") && refers("target")
    });
    assert!(!has(&reduce(module, &mut predicate), &["own.device"]));
}

#[test]
fn only_the_blob_that_matters_is_left_whether_it_is_used_or_not() {
    for key in ["inner", "unused"] {
        let module = include_str!("passes/resources.mlir").parse().unwrap();
        let result = reduce(module, &mut recording(|it| it.blobs().any(|blob| blob == key)));
        let read_back: Module = result.to_string().parse().unwrap();
        assert_eq!(read_back.blobs().collect::<Vec<_>>(), [key]);
        assert!(result.to_string().contains("pipeline: \"any(cse)\""), "{result}");
    }
}
