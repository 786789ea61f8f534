//! Generated gpu programs against MLIR, and what becomes of their faults.

use std::process::Command;

use mlir_hunt_campaign::program_for_seed;
use mlir_hunt_compiler::Driver;
use mlir_hunt_ir::Module;
use mlir_hunt_oracle::{Case, Device, ExecutionPlan, OptLevel, Oracle, Route, Verdict};

use crate::devices::built_library;
use crate::{finish, hunt, in_project, read, upstream_tool, worker};

const ROUTES: [&str; 8] = ["gpu", "gpu", "gpu-parallel", "gpu", "gpu-async", "gpu", "gpu", "gpu-unlowered"];

fn program(seed: u64, has_libdevice: bool) -> (std::sync::Arc<Route>, Module) {
    let route = Route::named(ROUTES[seed as usize % ROUTES.len()]).unwrap();
    let program = program_for_seed(&route, seed, 100, has_libdevice).module;
    (route, program)
}

#[test]
fn ten_thousand_programs_verify() {
    let mut compiler = Driver::new(worker());
    compiler.share_contexts(true);
    for seed in 0..10_000 {
        let (_, program) = program(seed, true);
        assert_eq!(compiler.load(program.to_string().as_bytes()), Ok(()), "seed {seed}");
    }
}

#[test]
fn the_simulator_runs_what_is_generated() {
    let (mut oracle, mut sound) = (Oracle::new(worker()), 0);
    let plan = ExecutionPlan { device: Some(Device::Sim), schedules: 4, ..ExecutionPlan::at(OptLevel::O0) };
    for seed in 0..240 {
        let (route, program) = program(seed, false);
        let passes = if seed % 3 == 0 && route.executes() { "" } else { "cse" }.parse().unwrap();
        match oracle.judge(&Case::complete(program, Some(route), passes, plan)).unwrap() {
            Verdict::Ok => sound += 1,
            Verdict::Finding(_) => {}
            Verdict::Unsupported(reason) if reason.message.contains("no lowering") => {}
            other => panic!("seed {seed}: {other:?}"),
        }
    }
    assert!(sound > 180, "only {sound} ran");
}

#[test]
fn ops_that_need_libdevice_are_generated_only_with_it() {
    let needs_it = |(_, program): (_, Module)| {
        let kernels = program.ops().filter(|op| op.is("gpu.launch") || op.is("gpu.module"));
        kernels.flat_map(|kernel| kernel.walk()).any(|op| op.is("arith.remf") || op.is("math.floor"))
    };
    assert_eq!(
        [false, true].map(|has_libdevice| (0..2000).any(|seed| needs_it(program(seed, has_libdevice)))),
        [false, true]
    );
    let refused = hunt!("generate", "--libdevice", in_project("docs"));
    assert!(refused.status == 2 && refused.err.contains("libdevice.10.bc"), "{refused:?}");
}

#[test]
fn what_mlir_is_known_not_to_lower_is_no_finding() {
    let around = |body: &str| {
        format!(
            "func.func @main() {{ %d = gpu.alloc host_shared () : memref<2xi8>\n %x = arith.constant 1 : i8\n{body}\n return }}"
        )
    };
    for (body, why) in [
        (
            "%s = gpu.wait async\n %t = gpu.memset async [%s] %d, %x : memref<2xi8>, i8\n gpu.wait [%t]",
            "no lowering",
        ),
        ("gpu.dealloc %d : memref<2xi8>", "does not have the tokens"),
        ("%s = gpu.wait async\n gpu.wait [%s]\n gpu.wait [%s]", "after a blocking wait"),
    ] {
        let checked = hunt!("check", "-"; around(body));
        assert!(checked.status == 3 && checked.out.contains(why), "{checked:?}");
    }
}

#[test]
fn a_registered_pipeline_is_judged_pass_by_pass() {
    let check = |file: &str, passes: &str| {
        hunt!("check", in_project(&format!("corpus/programs/{file}.mlir")), "--json", "--passes", passes)
    };
    let upstream = "gpu-lower-to-nvvm-pipeline{cubin-format=isa}";
    let mismatched = check("nvvm-shuffle-up-narrow", &upstream.replace('}', " cubin-chip=sm_90}"));
    assert!(mismatched.status == 2 && mismatched.err.contains("cannot use the target"), "{mismatched:?}");
    assert_eq!(check("nvvm-shuffle-up-narrow", upstream).json_lines()[0]["kind"], "wrong-result");
    assert_eq!(check("nvvm-narrow-shuffle-type", upstream).json_lines()[0]["pass"], "convert-gpu-to-nvvm");
    // There is nothing to run without a toolkit, and with one nothing that the simulator takes.
    let fat = hunt!(
        "check",
        in_project("corpus/programs/nvvm-shuffle-up-narrow.mlir"),
        "--device",
        "sim",
        "--passes",
        "gpu-lower-to-nvvm-pipeline"
    );
    assert!(matches!(fat.status, 2 | 3) && format!("{fat:?}").contains("format=isa"), "{fat:?}");
}

#[test]
fn a_fault_of_the_hosts_lowering_is_not_put_on_the_kernels() {
    let json =
        &hunt!("check", in_project("corpus/programs/gpu-memcpy-into-subview.mlir"), "--json").json_lines()[0];
    assert!(
        json["elimination"].as_str().unwrap().starts_with("the fault stays without any kernel"),
        "{json}"
    );
}

#[test]
fn a_kernel_that_only_fills_memory_is_neither_blamed_nor_kept() {
    let scratch = tempfile::tempdir().unwrap();
    let (case, reduced) = (scratch.path().join("case.mlir"), scratch.path().join("reduced.mlir"));
    let program = "func.func @main() {
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %device = gpu.alloc (%c2) : memref<?xindex>
      gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
                 threads(%x, %y, %z) in (%sx = %c2, %sy = %c1, %sz = %c1) {
        memref.store %x, %device[%x] : memref<?xindex>
        gpu.terminator
      }
      %part = memref.subview %device[1] [1] [1] : memref<?xindex> to memref<1xindex, strided<[1], offset: 1>>
      %two = memref.alloca() : memref<1xindex>
      %c0 = arith.constant 0 : index
      memref.store %c2, %two[%c0] : memref<1xindex>
      gpu.memcpy %part, %two : memref<1xindex, strided<[1], offset: 1>>, memref<1xindex>
      %host = memref.alloca() : memref<2xindex>
      gpu.memcpy %host, %device : memref<2xindex>, memref<?xindex>
      %first = memref.load %host[%c0] : memref<2xindex>
      vector.print %first : index
      return
    }";
    std::fs::write(&case, program).unwrap();
    assert_eq!(hunt!("check", &case, "--device", "sim", "--json").json_lines()[0]["pass"], "gpu-to-llvm");
    let reducing = hunt!("reduce", &case, "--device", "sim", "-o", &reduced);
    assert!(!read(&reduced).contains("gpu.launch"), "{reducing:?}");
}

#[test]
fn a_hunt_reduces_kernels_and_its_reports_replay_with_upstream_tools() {
    let scratch = tempfile::tempdir().unwrap();
    let hunted = hunt!(
        "fuzz",
        "--dialect",
        "gpu",
        "--device",
        "sim",
        "--seed",
        "1",
        "--cases",
        "150",
        "-j1",
        "--out",
        scratch.path()
    );
    assert_eq!(hunted.status, 1, "{hunted:?}");
    let replayed = hunt!("replay", scratch.path(), "--json").json_lines();
    // A crash that reads freed memory comes and goes.
    let lasting = Vec::from_iter(replayed.iter().filter(|json| json["state"] != "unknown"));
    assert!(lasting.len() >= 4 && lasting.iter().all(|json| json["state"] == "reproduced"), "{replayed:?}");

    let tools = upstream_tool("").get_program().to_str().unwrap().to_owned();
    let mut ran = 0;
    for folder in mlir_hunt_campaign::finding_folders(scratch.path()).unwrap() {
        let (record, report) =
            (mlir_hunt_campaign::read_finding(&folder).unwrap(), read(folder.join("report.md")));
        assert!(record.ops <= 35, "{report}");
        if record.device.is_some() && record.kind != mlir_hunt_oracle::Kind::Leak {
            let commands = report.split_once("```sh\n").unwrap().1.split_once("```").unwrap().0;
            let mut shell = Command::new("bash");
            shell.args(["-c", commands]).current_dir(&folder).env("GPU_RUNTIME", built_library("runtime"));
            let upstream =
                finish(shell.env("PATH", format!("{tools}:{}", std::env::var("PATH").unwrap())), b"");
            let shows = match record.kind {
                mlir_hunt_oracle::Kind::WrongResult => {
                    upstream.status == 0 && Some(&upstream.out) != record.expected.as_ref()
                }
                _ => upstream.err.contains(&record.message),
            };
            assert!(shows && report.contains("a PTX simulator"), "{report}{upstream:?}");
            ran += 1;
        }
    }
    assert!(ran > 0);
}

#[test]
fn a_program_is_not_shown_in_a_syntax_that_loses_an_operand() {
    // Custom syntax has a launch's dependencies only after `async`.
    let text = format!(
        r#""func.func"() <{{sym_name = "main", function_type = () -> ()}}> ({{
          %token = "gpu.wait"() : () -> !gpu.async.token
          %1 = "arith.constant"() <{{value = 1 : index}}> : () -> index
          "gpu.launch"(%token{}) <{{operandSegmentSizes = array<i32: 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}}> ({{
          ^bb0({}):
            "gpu.terminator"() : () -> ()
          }}) : (!gpu.async.token{}) -> ()
          "func.return"() : () -> ()
        }}) : () -> ()"#,
        ", %1".repeat(6),
        (0..12).map(|id| format!("%id{id}: index")).collect::<Vec<_>>().join(", "),
        ", index".repeat(6),
    );
    let shown = Oracle::new(worker()).show(&text.parse().unwrap(), &[]).unwrap();
    assert!(shown.contains("(!gpu.async.token, index"), "{shown}");
}

#[test]
fn on_a_managed_heap_an_aligned_buffer_may_be_registered_and_the_stack_may_not_be_set() {
    let verdict = |body: &str| {
        let checked = hunt!("check", "-", "--route", "gpu-parallel", "--json"; format!("func.func @main() {{ {body} return }}"));
        checked.json_lines()[0]["verdict"].clone()
    };
    let registering = "%m = memref.alloc() {alignment = 4096} : memref<4xi32>
        %u = memref.cast %m : memref<4xi32> to memref<*xi32>
        gpu.host_register %u : memref<*xi32>
        gpu.host_unregister %u : memref<*xi32>";
    assert_eq!(verdict(registering), "ok");
    let setting = "%m = memref.alloca() : memref<4xi32>
        %seven = arith.constant 7 : i32
        %t0 = gpu.wait async
        %t1 = gpu.memset async [%t0] %m, %seven : memref<4xi32>, i32
        gpu.wait [%t1]";
    assert_eq!(verdict(setting), "undefined");
}
