//! OpenACC: the interpreter's data model, our lowering to `gpu`, and generated programs against MLIR.

use std::collections::BTreeSet;

use mlir_hunt_campaign::program_for_seed;
use mlir_hunt_compiler::Driver;
use mlir_hunt_oracle::{Case, Device, ExecutionPlan, OptLevel, Oracle, Pipeline, Route, Verdict};

use crate::fixtures::parts;
use crate::{hunt, in_project, read, worker};

fn queues() -> String {
    read(in_project("tests/programs/acc-queues.mlir"))
}

fn without_line(marker: &str) -> String {
    queues().lines().filter(|line| !line.ends_with(marker)).map(|line| format!("{line}\n")).collect()
}

/// What the program prints under some schedules of the simulator.
fn outputs_on_gpu(program: &str) -> BTreeSet<String> {
    let run = |schedule| hunt!("run", "-", "--route", "acc-gpu", "--device", "sim", "--schedule", schedule; program);
    ["0", "1", "2"].into_iter().map(|schedule| run(schedule).out).collect()
}

/// Both judges must tell a changed program from the original.
fn assert_is_caught(changed: &str, interpreted: &str) {
    let finished = hunt!("interpret", "-"; changed);
    assert!(format!("{}{}", finished.out, finished.err).contains(interpreted), "{finished:?}");
    let original = outputs_on_gpu(&queues());
    assert_eq!((hunt!("interpret", "-"; queues()).out.as_str(), original.len()), ("12\n1\n", 1));
    assert!(original.contains("12\n1\n") && outputs_on_gpu(changed) != original);
}

#[test]
fn a_dropped_copyout_is_caught() {
    assert_is_caught(&without_line("// copyout"), "a stale copy is observed");
}

#[test]
fn a_dropped_wait_is_caught() {
    assert_is_caught(&without_line("// between"), "race on memory");
    assert_is_caught(&without_line("// last"), "race on memory");
}

#[test]
fn a_firstprivate_turned_into_a_copy_is_caught() {
    let changed = queues()
        .replace("acc.firstprivate varPtr(%seed : !s) recipe(@first)", "acc.copyin varPtr(%seed : !s)")
        .replace("firstprivate(%own", "dataOperands(%own")
        .replace("// after the first region", "acc.copyout accPtr(%own : !s) to varPtr(%seed : !s)");
    assert_is_caught(&changed, "12\n10\n");
}

#[test]
fn defined_programs_print_the_same_interpreted_and_on_the_gpu() {
    for program in parts("tests/programs/acc-defined.mlir") {
        let lines = program.lines().filter_map(|line| Some(format!("{}\n", line.split_once("// > ")?.1)));
        let expected: String = lines.collect();
        assert_eq!(hunt!("interpret", "-"; program).out, expected);
        assert_eq!(outputs_on_gpu(&program), [expected].into());
        assert_eq!(hunt!("check", "-", "--route", "acc-gpu"; program).out, "-: ok\n");
    }
}

#[test]
fn the_host_fallback_is_judged_only_where_no_device_is_needed() {
    let checked = hunt!("check", "-", "--route", "acc-host"; queues());
    assert!(checked.status == 3 && checked.out.contains("depends on device memory"), "{checked:?}");
    let route = |file: &str| hunt!("check", in_project(file), "--json").json_lines()[0]["route"].clone();
    assert_eq!(
        ["tests/programs/acc-queues.mlir", "corpus/programs/acc-tiled.mlir"].map(route),
        ["acc-gpu", "acc-host"]
    );
}

/// Both passes mishandle this loop's negative step.
#[test]
fn a_fault_of_the_fallback_does_not_mask_an_earlier_one() {
    let file = in_project("corpus/programs/acc-host-negative-step.mlir");
    let checked =
        hunt!("check", file, "--json", "--route", "acc-host", "--passes", "func.func(acc-loop-tiling)");
    assert_eq!(checked.json_lines()[0]["pass"], "acc-loop-tiling");
}

#[test]
fn a_fault_after_our_lowering_is_mlirs_only_if_it_shows_without_that() {
    let with_odd_argument = "func.func @main() { %m = memref.alloca() : memref<1xi32>
        %c0 = arith.constant 0 : index\n %x = arith.constant 5 : i7
        acc.serial { %y = arith.extui %x : i7 to i32\n memref.store %y, %m[%c0] : memref<1xi32>\n acc.yield }
        return }";
    let json = &hunt!("check", "-", "--json", "--route", "acc-gpu"; with_odd_argument).json_lines()[0];
    assert_eq!(
        (json["pass"].as_str(), json["restated"].as_bool()),
        (Some("llvm-nvptx"), Some(true)),
        "{json}"
    );

    // This route leaves out the pass on which our lowering relies, so that makes wrong kernels.
    let scratch = tempfile::tempdir().unwrap();
    let route = scratch.path().join("hasty.toml");
    let text = "name = 'hasty'\naccepts = ['acc.']\nthen = 'gpu-lowering'\n[[stage]]\npasses = ['mlir-hunt-acc-to-gpu']";
    std::fs::write(&route, text).unwrap();
    let checked = hunt!("check", "-", "--route", route; with_odd_argument);
    assert!(checked.status == 4 && checked.err.contains("not of MLIR"), "{checked:?}");
}

#[test]
fn a_generic_pass_is_not_blamed_for_merging_views() {
    let element = "memref.subview %v[1] [1] [1] : memref<2xi32> to memref<i32, strided<[], offset: 1>>";
    let program = format!(
        "!e = memref<i32, strided<[], offset: 1>>\n memref.global @v : memref<2xi32> = dense<2>
        func.func @main() {{ %v = memref.get_global @v : memref<2xi32>\n %x = arith.constant 7 : i32\n %host = {element}
        acc.serial {{ %own = {element}\n memref.store %x, %own[] : !e\n acc.yield }}
        %y = memref.load %host[] : !e\n vector.print %y : i32\n return }}"
    );
    let checked = hunt!("check", "-", "--passes", "cse"; program);
    assert!(checked.status == 3 && checked.out.contains("which views"), "{checked:?}");
}

#[test]
fn ten_thousand_programs_verify() {
    let mut compiler = Driver::new(worker());
    compiler.share_contexts(true);
    for seed in 0..10_000 {
        let route = Route::named(["acc-gpu", "acc-host"][seed as usize % 2]).unwrap();
        let program = program_for_seed(&route, seed, 100, false).module;
        assert_eq!(compiler.load(program.to_string().as_bytes()), Ok(()), "seed {seed}");
    }
}

#[test]
fn generated_programs_agree_with_the_interpreter_on_the_gpu() {
    let (mut oracle, route, mut sound) = (Oracle::new(worker()), Route::named("acc-gpu").unwrap(), 0);
    let plan = ExecutionPlan { device: Some(Device::Sim), schedules: 4, ..ExecutionPlan::at(OptLevel::O0) };
    for seed in 0..150 {
        let program = program_for_seed(&route, seed, 100, false).module;
        match oracle.judge(&Case::complete(program, Some(route.clone()), Pipeline::default(), plan)).unwrap()
        {
            Verdict::Ok => sound += 1,
            Verdict::Finding(_) | Verdict::Unsupported(_) => {}
            other => panic!("seed {seed}: {other:?}"),
        }
    }
    assert!(sound > 120, "only {sound} ran");
}

/// MLIR takes the wrong case. That shows beside the device's zero, and not beside the host's one.
#[test]
fn a_fault_that_only_the_devices_data_shows_is_no_error_of_ours() {
    let program = "func.func @main() {
      %one = arith.constant 1 : i32
      %zero = arith.constant 0 : i32
      %most = memref.alloc() : memref<i32>
      memref.store %one, %most[] : memref<i32>
      %device = acc.create varPtr(%most : memref<i32>) -> memref<i32> {dataClause = #acc<data_clause acc_copyout_zero>}
      acc.serial dataOperands(%device : memref<i32>) {
        %wide = arith.constant 4294967295 : index
        %term = scf.index_switch %wide -> i32 case -1 { scf.yield %one : i32 } default { scf.yield %zero : i32 }
        %old = memref.load %device[] : memref<i32>
        %new = arith.maxsi %term, %old : i32
        memref.store %new, %device[] : memref<i32>
        acc.yield
      }
      acc.copyout accPtr(%device : memref<i32>) to varPtr(%most : memref<i32>)
      %result = memref.load %most[] : memref<i32>
      vector.print %result : i32
      return
    }";
    let checked = hunt!("check", "-", "--route", "acc-gpu", "--device", "sim"; program);
    assert!(checked.status == 3 && checked.out.contains("cannot be judged without"), "{checked:?}");
}
