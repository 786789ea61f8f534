//! The generator, the reducer and the oracle against MLIR itself.

use mlir_hunt_campaign::program_for_seed;
use mlir_hunt_compiler::{Driver, Form};
use mlir_hunt_interpreter::{DEFAULT_FUEL, interpret, supports};
use mlir_hunt_ir::Module;
use mlir_hunt_oracle::{Case, ExecutionPlan, OptLevel, Oracle, Pipeline, Route, Source, Verdict};
use mlir_hunt_reducer::{Predicate, reduce};

use crate::{hunt, worker};

fn program(seed: u64) -> Module {
    program_for_seed(&Route::named("async").unwrap(), seed, 100, false).module
}

#[test]
fn ten_thousand_programs_verify() {
    let mut compiler = Driver::new(worker());
    compiler.share_contexts(true);
    let routes = Route::built_in()
        .iter()
        .filter(|route| route.lowers_feature("arith-") || route.lowers_feature("matrix-transposes"))
        .cycle();
    for (seed, route) in (0..10_000).zip(routes) {
        let program = program_for_seed(route, seed, 100, false).module.to_string();
        assert_eq!(compiler.load(program.as_bytes()), Ok(()), "seed {seed} of {}", route.name());
    }
}

#[test]
fn a_snapshot_says_what_the_generic_form_says() {
    let (mut compiler, mut compared) = (Driver::new(worker()), 0);
    let ops = |module: &Module| {
        module.to_string().lines().filter(|line| !line.starts_with(['#', '!'])).collect::<String>()
    };
    for (seed, route) in
        (0..160).zip(Route::built_in().iter().filter(|route| route.needed_pass().is_none()).cycle())
    {
        let program = program_for_seed(route, seed, 100, false).module;
        compiler.load(program.to_string().as_bytes()).unwrap();
        let case = Case::complete(
            program,
            Some(route.clone()),
            Pipeline::default(),
            ExecutionPlan::at(OptLevel::O0),
        );
        let mut last = compiler.module_if_changed().unwrap().unwrap();
        for pass in &case.pipeline.passes {
            assert_eq!(
                ops(&last),
                ops(&compiler.print(Form::Generic).unwrap().parse().unwrap()),
                "seed {seed}"
            );
            compared += 1;
            if !compiler
                .run_pass(&pass.to_string())
                .is_ok_and(|names| names.all.iter().all(|it| supports(it)))
            {
                break;
            }
            last = compiler.module_if_changed().unwrap().unwrap_or(last);
        }
    }
    assert!(compared > 400, "only {compared}");
}

#[test]
fn a_program_survives_the_way_through_mlir_and_back() {
    let mut oracle = Oracle::new(worker());
    for seed in 0..200 {
        // MLIR simplifies an affine map a little each time that it reads one.
        let settled = (0..3).fold(program(seed), |module, _| oracle.apply(&module, &[]).unwrap());
        let custom = oracle.show(&settled, &[]).unwrap();
        assert_eq!(
            oracle
                .read(&Source::whole(custom.as_bytes()))
                .and_then(|again| oracle.show(&again, &[]))
                .unwrap(),
            custom
        );
        assert!(settled.ops().map(|op| &op.name).eq(program(seed).ops().map(|op| &op.name)));
        assert_eq!(interpret(&settled, DEFAULT_FUEL).output, interpret(&program(seed), DEFAULT_FUEL).output);
    }
}

/// A wrong result that the interpreter cannot pin on a pass may well be the interpreter's.
#[test]
fn compiled_programs_agree_with_the_interpreter() {
    let (mut oracle, mut sound) = (Oracle::new(worker()), 0);
    for seed in 0..300 {
        let plan = ExecutionPlan::at(if seed % 10 == 0 { OptLevel::O2 } else { OptLevel::O0 });
        match oracle.check(&Case::complete(program(seed), None, Default::default(), plan)).unwrap() {
            Verdict::Ok => sound += 1,
            Verdict::Finding(finding) => {
                let is_pinned =
                    finding.elimination.as_ref().is_none_or(|how| how.starts_with("the interpreter catches"));
                assert!(
                    finding.kind != mlir_hunt_oracle::Kind::WrongResult || is_pinned,
                    "seed {seed}: {finding:?}"
                );
            }
            other => panic!("seed {seed}: {other:?}"),
        }
    }
    assert!(sound > 240, "only {sound} ran");
}

#[test]
fn generate_depends_on_its_seed_alone() {
    let [first, again, other] =
        ["1", "1", "2"].map(|seed| hunt!("generate", "--dialect", "async", "--seed", seed).out);
    assert_eq!(first, again);
    assert_ne!(first.lines().skip(1).collect::<String>(), other.lines().skip(1).collect::<String>());
    assert_eq!(hunt!("interpret", "-"; first).status, 0);
}

/// Wants any valid module that has an op of some name.
struct Keeps {
    name: String,
    compiler: Driver,
    tests: usize,
    invalid: usize,
}

impl Predicate for Keeps {
    fn are_interesting(&mut self, candidates: &[Module]) -> Vec<bool> {
        let [candidate] = candidates else { return Vec::new() };
        let is_valid = self.compiler.load(candidate.to_string().as_bytes()).is_ok();
        (self.tests, self.invalid) = (self.tests + 1, self.invalid + usize::from(!is_valid));
        vec![is_valid && candidate.ops().any(|op| op.is(&self.name))]
    }
}

#[test]
fn the_reducer_gets_any_op_out_of_its_surroundings() {
    let mut keeps = Keeps { name: String::new(), compiler: Driver::new(worker()), tests: 0, invalid: 0 };
    keeps.compiler.share_contexts(true);
    for seed in 0..60 {
        let program = program(seed);
        keeps.name = program.ops().nth(program.ops().count() / 2).unwrap().name.to_string();
        let reduced = reduce(program, &mut keeps);
        assert!(
            reduced.ops().any(|op| op.is(&keeps.name)) && reduced.ops().count() <= 12,
            "seed {seed}, for {}:\n{reduced}",
            keeps.name
        );
    }
    assert!(keeps.invalid * 5 < keeps.tests, "{} of {} candidates are invalid", keeps.invalid, keeps.tests);
}
