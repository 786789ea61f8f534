//! Programs on tensors: those of public reports, and generated ones.

use std::fs;

use mlir_hunt_campaign::program_for_seed;
use mlir_hunt_interpreter::{DEFAULT_FUEL, interpret};
use mlir_hunt_oracle::Route;

use crate::{hunt, in_project, read};

#[test]
fn each_reported_program_gets_its_verdict_and_its_pass_and_is_reduced() {
    for entry in fs::read_dir(in_project("corpus/reported")).unwrap() {
        let (path, text) = entry.map(|it| (it.path(), read(it.path()))).unwrap();
        let header = |key| text.lines().find_map(|line| line.strip_prefix(&format!("// {key}: ")));
        let passes = header("passes").unwrap();
        let json = &hunt!("check", "--json", path, "--passes", passes).json_lines()[0];
        assert_eq!(
            [json["verdict"].as_str(), json["pass"].as_str()],
            [header("verdict"), header("pass")],
            "{json}"
        );
        if header("pass").is_some() {
            let reduced = hunt!("reduce", path, "--passes", passes);
            assert_eq!(
                hunt!("check", "-", "--json"; reduced.out).json_lines()[0]["pass"],
                json["pass"],
                "{reduced:?}"
            );
        }
    }
}

#[test]
fn a_refusal_is_a_finding_once_the_tensors_are_gone() {
    let program = "func.func @f(%t: tensor<6xi32>, %a: index, %b: index) -> tensor<?x?xi32> {
      %shape = tensor.from_elements %a, %b : tensor<2xindex>
      %same = tensor.empty() : tensor<6xi32>
      %r = tensor.reshape %same(%shape) : (tensor<6xi32>, tensor<2xindex>) -> tensor<?x?xi32>
      return %r : tensor<?x?xi32>
    }
    func.func @main() { return }";
    let json = hunt!("check", "-", "--json", "--route=tensor"; program).json_lines().remove(0);
    assert_eq!([&json["kind"], &json["pass"]], ["rejected", "convert-to-llvm"], "{json}");
}

#[test]
fn generated_programs_are_defined() {
    let route = Route::named("tensor-unlowered").unwrap();
    for seed in 0..2000 {
        let ending = interpret(&program_for_seed(&route, seed, 100, false).module, DEFAULT_FUEL).ending;
        assert!(ending.is_ok(), "seed {seed}: {ending:?}");
    }
}

#[test]
fn a_dialect_that_the_interpreter_lacks_is_judged_through_its_reference_lowering() {
    let cast = |folded: &str| {
        format!(
            "func.func @main() {{
               %a = \"tosa.const\"() <{{values = dense<3.0> : tensor<1xf32>}}> : () -> tensor<1xf32>
               %b = tosa.cast %a : (tensor<1xf32>) -> tensor<1x{folded}>
               %zero = arith.constant 0 : index
               %c = tensor.extract %b[%zero] : tensor<1x{folded}>
               vector.print %c : {folded}
               return
             }}"
        )
    };
    let check =
        |ty, passes: &str| hunt!("check", "-", "--json", "--passes", passes; cast(ty)).json_lines().remove(0);
    assert_eq!(hunt!("interpret", "-"; cast("i8")).out, "3\n");
    assert_eq!(check("i8", "canonicalize")["compared"], true);
    // The lowering would run the same folder, if it saw the constant.
    assert_eq!(check("i1", "canonicalize")["rewrite"], "mlir::tosa::CastOp::fold");
    assert_eq!(check("i8", "func.func(tosa-to-linalg)")["verdict"], "unsupported");

    let lowering = "func.func(tosa-to-linalg,tosa-to-arith)";
    let own = hunt!("check", "-", "--json", "--passes=canonicalize", "--reference", lowering; cast("i1"));
    assert_eq!([&own.json_lines()[0]["route"], &own.json_lines()[0]["kind"]], ["reference", "wrong-result"]);
    let sparse =
        hunt!("check", "--json", "--passes=canonicalize", in_project("tests/programs/sparse-matmul.mlir"));
    assert_eq!((sparse.status, &sparse.json_lines()[0]["compared"]), (0, &true.into()), "{sparse:?}");
}
