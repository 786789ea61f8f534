//! Attributes of the LLVM dialect that are true of a program.

use std::collections::BTreeSet;

use mlir_hunt_campaign::program_for_seed;
use mlir_hunt_oracle::{Case, ExecutionPlan, OptLevel, Oracle, Pass, Pipeline, Route, Verdict};

use crate::{hunt, in_project, read, worker};

/// Between them, they have each value of each option.
fn decorations() -> Vec<Pass> {
    Route::named("cpu").unwrap().all_passes().into_iter().filter(Pass::is_decoration).collect()
}

fn case(program: mlir_hunt_ir::Module, decoration: &Pass, level: OptLevel) -> Case {
    Case::complete(program, None, Pipeline { passes: vec![decoration.clone()] }, ExecutionPlan::at(level))
}

#[test]
fn every_decoration_is_used_and_changes_no_result() {
    let mut oracle = Oracle::new(worker());
    let program = oracle
        .read(&mlir_hunt_oracle::Source::whole(read(in_project("tests/attributes.mlir")).as_bytes()))
        .unwrap();
    let plain = Pass { options: Vec::new(), ..decorations().remove(0) };
    let mut lowered = |pass: &Pass| {
        let case = case(program.clone(), pass, OptLevel::O2);
        assert!(matches!(oracle.judge(&case), Ok(Verdict::Ok)), "{pass}: {:?}", oracle.judge(&case));
        oracle.show(&case.program, &case.pipeline.passes).unwrap()
    };
    let undecorated = lowered(&plain);
    let options: BTreeSet<String> = decorations().into_iter().flat_map(|pass| pass.options).collect();
    assert!(options.len() > 40);
    // The program has floats, which must not be reordered.
    for option in options {
        let is_used = lowered(&Pass { options: vec![option.clone()], ..plain.clone() }) != undecorated;
        assert_eq!(is_used, !option.starts_with("vectorize"), "{option}");
    }
}

#[test]
fn generated_programs_keep_their_results_with_many_decorations() {
    let (mut oracle, route, decorations) =
        (Oracle::new(worker()), Route::named("async").unwrap(), decorations());
    let mut vectorized = 0;
    for (seed, decoration) in (0..40).zip(decorations.iter().cycle()) {
        let mut case = case(program_for_seed(&route, seed, 70, false).module, decoration, OptLevel::O3);
        if matches!(oracle.judge(&case).unwrap(), Verdict::Ok) {
            vectorized += usize::from(
                oracle.show(&case.program, &case.pipeline.passes).unwrap().contains("loop_vectorize"),
            );
        } else {
            case.pipeline.passes.pop();
            assert!(!matches!(oracle.judge(&case).unwrap(), Verdict::Ok), "seed {seed} with {decoration}");
        }
    }
    assert!(vectorized > 0);
}

#[test]
fn a_false_attribute_is_caught_and_the_decorator_does_not_add_it() {
    let program = |attributes: &str| {
        format!(
            "func.func private @set(%m: memref<i32>) attributes {{no_inline {attributes}}} {{
               %seven = arith.constant 7 : i32
               memref.store %seven, %m[] : memref<i32>
               return
             }}
             func.func @main() -> i32 {{
               %m = memref.alloca() : memref<i32>
               %zero = arith.constant 0 : i32
               memref.store %zero, %m[] : memref<i32>
               func.call @set(%m) : (memref<i32>) -> ()
               %0 = memref.load %m[] : memref<i32>
               return %0 : i32
             }}"
        )
    };
    let honest = hunt!("check", "-", "-O2", "--passes", "mlir-hunt-decorate{memory-effects inline=false}"; program(""));
    assert_eq!(honest.status, 0, "{honest:?}");
    let lying = hunt!("check", "-", "-O2", "--json"; program(", llvm.readnone")).json_lines().remove(0);
    assert_eq!([&lying["kind"], &lying["actual"]], ["wrong-result", "[returns 0x0]\n"], "{lying}");
}

#[test]
fn a_flag_goes_only_where_it_is_proved() {
    let mut oracle = Oracle::new(worker());
    let source = "llvm.func @f(%a: i8, %b: i32) {
        %wide = llvm.zext %a : i8 to i32
        %signed = llvm.sext %a : i8 to i32
        %0 = llvm.mul %wide, %wide : i32
        %1 = llvm.sub %wide, %signed : i32
        %2 = llvm.add %wide, %b : i32
        %3 = llvm.trunc %wide : i32 to i8
        %4 = llvm.sitofp %b : i32 to f32
        %5 = llvm.fadd %4, %4 : f32
        %6 = llvm.bitcast %b : i32 to f32
        %7 = llvm.fmul %4, %6 : f32
        llvm.return }";
    let program = oracle.read_bare(&mlir_hunt_oracle::Source::whole(source.as_bytes())).unwrap();
    let pipeline: Pipeline = "mlir-hunt-decorate{overflow fast-math}".parse().unwrap();
    let decorated = oracle.show(&program, &pipeline.passes).unwrap();
    let flags_of = |name: &str| {
        let line = decorated.lines().find(|line| line.contains(name)).unwrap();
        ["nsw", "nuw", "nnan"].into_iter().filter(|flag| line.contains(flag)).collect::<Vec<_>>().join(" ")
    };
    let names = ["llvm.mul", "llvm.sub", "llvm.add", "llvm.trunc", "llvm.fadd", "llvm.fmul"];
    assert_eq!(names.map(flags_of), ["nsw nuw", "nsw", "", "", "nnan", ""]);
}

#[test]
fn the_manual_lists_every_attribute_and_those_that_are_not_executed_survive_round_trips() {
    let include = mlir_hunt_compiler::upstream_library().parent().unwrap().with_file_name("include");
    let definitions = read(include.join("mlir/Dialect/LLVMIR/LLVMAttrDefs.td"));
    let names: Vec<&str> =
        definitions.split("LLVM_Attr<\"").skip(1).filter_map(|it| it.split('"').nth(2)).collect();
    let manual = read(in_project("docs/llvm-attributes.md"));
    let missing: Vec<_> = names.iter().filter(|name| !manual.contains(&format!("`{name}`"))).collect();
    assert!(names.len() > 60 && missing.is_empty(), "{missing:?}");
    let seed = in_project("corpus/seeds/llvm-attributes.mlir");
    let checked = hunt!("check", seed, "--passes", Pipeline::round_trips().to_string());
    assert_eq!(checked.status, 0, "{checked:?}");
}
