//! The CUDA path, on a stand-in for the driver, and the runtime as a shared library.

use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use crate::fixtures::{joins_streams, parts};
use crate::{Finished, PROGRAM, finish, hunt, in_project, read, upstream_tool};

/// Cargo builds the libraries beside this program.
pub fn built_library(name: &str) -> PathBuf {
    std::env::current_exe().unwrap().with_file_name(format!("libmlir_hunt_{name}.so"))
}

/// A folder in which the stand-in has the driver's name.
fn driver_folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(built_library("stand_in"), folder.path().join("libcuda.so")).unwrap();
    folder
}

pub fn on_stand_in(trouble: &str, arguments: &[&str], input: &str) -> Finished {
    let folder = driver_folder();
    let mut command = Command::new(PROGRAM);
    command.args(arguments).env("LD_LIBRARY_PATH", folder.path()).env("STAND_IN_TROUBLE", trouble);
    finish(&mut command, input.as_bytes())
}

/// The stand-in makes its trouble for a block of 13 threads.
fn printing_kernel(threads: u32) -> String {
    format!(
        r#"func.func @main() {{
          %c1 = arith.constant 1 : index
          %n = arith.constant {threads} : index
          gpu.launch blocks(%a, %b, %c) in (%d = %c1, %e = %c1, %f = %c1) threads(%x, %y, %z) in (%i = %n, %j = %c1, %k = %c1) {{
            %is_it = arith.cmpi eq, %x, %c1 : index
            scf.if %is_it {{ gpu.printf "%lld\n", %i : index }}
            gpu.terminator
          }}
          return
        }}
        // -----
        "#
    )
}

#[test]
fn sound_programs_are_sound_on_cuda() {
    let programs = parts("tests/programs/gpu-defined.mlir");
    let leaking = programs.iter().filter(|it| joins_streams(it)).count();
    let checked = on_stand_in("", &["check", "-", "--device", "cuda"], &programs.join("// -----\n"));
    assert_eq!(
        [": ok\n", ": leak in gpu-to-llvm\n"].map(|verdict| checked.out.matches(verdict).count()),
        [programs.len() - leaking, leaking],
        "{checked:?}"
    );
    let managed = read(in_project("corpus/programs/gpu-from-scf-parallel.mlir"));
    assert_eq!(
        on_stand_in("", &["run", "-", "--device", "cuda", "--route", "gpu-parallel"], &managed).out,
        "24120\n"
    );
}

#[test]
fn a_driver_that_fails_costs_one_case_and_is_told_from_the_compiler() {
    let programs = [2, 13, 3].map(printing_kernel).concat();
    for (trouble, kind) in [("skip", "wrong-result"), ("poison", "runtime-fault")] {
        let verdicts = on_stand_in(trouble, &["check", "-", "--json"], &programs).json_lines();
        assert_eq!(Vec::from_iter(verdicts.iter().map(|json| &json["verdict"])), ["ok", "finding", "ok"]);
        assert_eq!(["kind", "pass", "device"].map(|key| &verdicts[1][key]), [kind, "cuda-driver", "cuda"]);
    }
    assert_eq!(on_stand_in("skip", &["check", "-", "--device", "sim"], &programs).status, 0);
}

#[test]
fn a_kernel_that_hangs_costs_one_case() {
    let verdicts = on_stand_in(
        "hang",
        &["check", "-", "--json", "--schedules", "1"],
        &[13, 3].map(printing_kernel).concat(),
    )
    .json_lines();
    assert_eq!(
        [&verdicts[0]["kind"], &verdicts[0]["pass"], &verdicts[1]["verdict"]],
        ["hang", "cuda-driver", "ok"]
    );
}

#[test]
fn a_fault_that_the_simulator_shows_too_is_the_compilers() {
    let program = read(in_project("corpus/programs/nvvm-shuffle-up-narrow.mlir"));
    let json = &on_stand_in("", &["check", "-", "--json"], &program).json_lines()[0];
    assert_eq!([&json["pass"], &json["device"]], ["convert-gpu-to-nvvm", "cuda"]);
    assert!(json["elimination"].as_str().unwrap().starts_with("the simulator shows a fault too"), "{json}");
}

#[test]
fn a_clean_run_on_hardware_is_not_final_and_a_fallback_is_told() {
    // Lanes beyond the width are not in the mask. That changes nothing that the program prints.
    let shuffle = "%zero = arith.constant 0 : i32 %four = arith.constant 4 : i32
%value, %valid = gpu.shuffle xor %zero, %zero, %four : i32 %is_it = arith.cmpi ugt, %x, %i : index
scf.if %is_it { gpu.printf \"%d\", %value : i32 }";
    let mut lines = Vec::from_iter(printing_kernel(13).lines().map(str::to_owned));
    lines.splice(4..6, [shuffle.to_owned()]);
    let program = lines.join("\n");
    let on_hardware = on_stand_in("skip", &["check", "-", "--device=cuda"], &program);
    assert_eq!(on_hardware.status, 0, "{on_hardware:?}");
    let both = on_stand_in("skip", &["check", "-", "--json"], &program);
    assert!(both.json_lines()[0]["device"] == "sim" && both.err.is_empty(), "{both:?}");
    let alone = finish(
        Command::new(PROGRAM).args(["check", "-"]).env("CUDA_VISIBLE_DEVICES", ""),
        program.as_bytes(),
    );
    assert!(alone.err.contains("on the simulator alone"), "{alone:?}");
}

#[test]
fn asking_for_cuda_where_there_is_none_is_an_error() {
    // This hides any GPU from a real driver.
    let without_gpu = |device| {
        let mut command = Command::new(PROGRAM);
        finish(
            command.args(["run", "-", "--device", device]).env("CUDA_VISIBLE_DEVICES", ""),
            printing_kernel(2).as_bytes(),
        )
    };
    let refused = without_gpu("cuda");
    assert!(
        refused.status == 4
            && refused.err.contains("cannot use CUDA")
            && refused.err.contains("--device sim"),
        "{refused:?}"
    );
    assert_eq!(without_gpu("auto").out, "2\n");
}

#[test]
fn the_hardware_script_lists_what_differs() {
    let check = |trouble: &str| {
        let (folder, fixtures) = (driver_folder(), tempfile::tempdir().unwrap());
        std::fs::write(fixtures.path().join("unlucky.mlir"), printing_kernel(13)).unwrap();
        let mut script = Command::new(in_project("scripts/check-gpu.sh"));
        script.args([PROGRAM, "3"]).arg(fixtures.path().join("unlucky.mlir"));
        finish(script.env("LD_LIBRARY_PATH", folder.path()).env("STAND_IN_TROUBLE", trouble), b"")
    };
    let (sound, broken) = (check(""), check("skip"));
    assert_eq!((sound.status, broken.status), (0, 1), "{sound:?} {broken:?}");
    assert!(
        broken.out.lines().any(|line| line.starts_with("DIFFERS") && line.contains("unlucky.mlir")),
        "{broken:?}"
    );
    let differing = |instruction: &str| {
        let row = broken.out.lines().find(|line| line.starts_with(instruction))?;
        row.split_whitespace().last()
    };
    assert_eq!((differing("call.uni "), differing("bar.sync ")), (Some("1"), Some("0")), "{broken:?}");
}

#[test]
fn a_gpu_without_free_memory_leaves_the_job_to_the_simulator() {
    let finished = on_stand_in("full", &["check", "-"], &printing_kernel(2));
    assert!(finished.status == 0 && finished.err.contains("too little free memory"), "{finished:?}");
}

#[test]
fn upstream_tools_run_kernels_with_the_shared_library() {
    let folder = driver_folder();
    let run = |file: &str, device: &str| {
        let file = in_project(&format!("corpus/programs/{file}.mlir"));
        let pipeline =
            hunt!("check", file, "--json").json_lines()[0]["pipeline"].as_str().unwrap().to_owned();
        let lowered =
            finish(upstream_tool("mlir-opt").arg(&file).arg(format!("--pass-pipeline={pipeline}")), b"").out;
        let upstream = mlir_hunt_compiler::upstream_library();
        let libraries =
            [upstream.with_file_name("libmlir_c_runner_utils.so"), upstream, built_library("runtime")];
        let mut runner = upstream_tool("mlir-runner");
        runner
            .args(["-O0", "--entry-point-result=void"])
            .args(libraries.map(|path| format!("--shared-libs={}", path.display())));
        finish(
            runner.env("MLIR_HUNT_DEVICE", device).env("LD_LIBRARY_PATH", folder.path()),
            lowered.as_bytes(),
        )
    };
    for device in ["sim", "cuda"] {
        let sound = run("gpu-barrier-shuffle", device);
        assert_eq!((sound.status, &*sound.out, &*sound.err), (0, "62\n1\n", ""));
        let faulty = run("gpu-async-yield-stream-as-event", device);
        assert_eq!((faulty.status, &*faulty.out), (1, "7\n"), "{faulty:?}");
        assert!(faulty.err.contains("a stream is used as an event"), "{faulty:?}");
    }
}
