//! Tests that have functions and no `@main`.

use std::fs;

use serde_json::Value;

use crate::hunt;

/// Wrong for a loop that does not run.
const PEEL: &str = "// RUN: mlir-opt %s -scf-for-loop-peeling=peel-front=true -allow-unregistered-dialect \\
// RUN:   -split-input-file -verify-diagnostics | FileCheck %s\n";

fn checked(test: &str) -> Value {
    hunt!("check", "-", "--json"; test).json_lines().remove(0)
}

#[test]
fn a_folder_is_checked_for_meaning_and_a_finding_becomes_a_program() {
    let scratch = tempfile::tempdir().unwrap();
    let (tests, out) = (scratch.path().join("my tests"), scratch.path().join("wrong"));
    let parts = r#"
        func.func @count(%from: index, %to: index, %step: index) -> index {
          %0 = scf.for %i = %from to %to step %step iter_args(%sum = %to) -> index {
            %1 = arith.addi %sum, %step : index
            scf.yield %1 : index
          }
          return %0 : index
        }
// -----
        func.func @copy(%from: memref<?xf32, strided<[?], offset: ?>>, %to: memref<?xf32>) {
          memref.copy %from, %to : memref<?xf32, strided<[?], offset: ?>> to memref<?xf32>
          return
        }
// -----
        // expected-error @+1 {{undeclared}}
        func.func @invalid() -> i32 { return %absent : i32 }"#;
    fs::create_dir_all(tests.join("deeper")).unwrap();
    fs::write(tests.join("deeper/peel.mlir"), format!("{PEEL}{parts}").replace('\n', "\r\n")).unwrap();
    let folder = hunt!("check", tests, "--json", "--out", out);
    let verdicts =
        Vec::from_iter(folder.json_lines().iter().map(|it| format!("{} {}", it["verdict"], it["compared"])));
    assert_eq!(verdicts, [r#""finding" true"#, r#""ok" true"#, r#""unsupported" false"#], "{folder:?}");
    assert!(
        folder.status == 1 && folder.err.contains("Of 3 programs, 2 had a result compared"),
        "{folder:?}"
    );
    assert!(folder.json_lines()[0]["call"].as_str().unwrap().starts_with("@count("));

    let again = hunt!("check", "--json", out.join("peel-1.mlir")).json_lines().remove(0);
    assert_eq!([&again["kind"], &again["pass"]], ["wrong-result", "scf-for-loop-peeling"]);
    hunt!("check", tests, "--out", out);
    assert_eq!(fs::read_dir(out).unwrap().count(), 1);
}

#[test]
fn a_fault_shows_through_unknown_ops_and_in_buffers_that_nothing_reads() {
    for effect in [r#""my.use"(%i) : (index) -> ()"#, "memref.store %i, %buffer[] : memref<index>"] {
        let found = checked(&format!(
            "{PEEL}func.func @f(%from: index, %to: index, %step: index) {{
               %buffer = memref.alloc() : memref<index>
               scf.for %i = %from to %to step %step {{ {effect} }}
               return
             }}"
        ));
        assert_eq!(found["kind"], "wrong-result", "{found}");
    }
}

#[test]
fn a_function_that_is_never_defined_is_not_compared() {
    let judged = checked(&format!(
        "{PEEL}func.func @f(%m: memref<2xi8>) -> i8 {{
           %i = arith.constant 2 : index
           %0 = memref.load %m[%i] : memref<2xi8>
           return %0 : i8
         }}"
    ));
    assert!(
        judged["compared"] == false && judged["uncompared"].as_str().unwrap().contains("out of bounds"),
        "{judged}"
    );
}

#[test]
fn a_dialect_is_judged_through_the_lowering_that_the_user_names() {
    let test = "func.func @f() -> tensor<1xi1> {
        %three = \"tosa.const\"() <{values = dense<3.0> : tensor<1xf32>}> : () -> tensor<1xf32>
        %0 = tosa.cast %three : (tensor<1xf32>) -> tensor<1xi1>
        return %0 : tensor<1xi1>
      }";
    let lowering = "func.func(tosa-to-linalg,tosa-to-arith)";
    let kind = |passes: &str| {
        let judged = hunt!("check", "-", "--json", "--reference", lowering, "--passes", passes; test)
            .json_lines()
            .remove(0);
        assert_eq!(judged["compared"], true, "{judged}");
        judged["kind"].clone()
    };
    assert_eq!([kind("symbol-dce"), kind("canonicalize")], [Value::Null, "wrong-result".into()]);
}

#[test]
fn a_call_means_what_the_users_runtime_library_says() {
    let scratch = tempfile::tempdir().unwrap();
    let library = scratch.path().join("runtime.mlir");
    // `convert-math-to-libm` turns the op into a call of `floorf`.
    let test = "func.func @f(%x: f32) -> f32 {\n%0 = math.floor %x : f32\nreturn %0 : f32\n}";
    let check = |signature: &str, body: &str| {
        let text = format!("func.func @floorf{signature} {{\n%0 = {body} : f32\nreturn %0 : f32\n}}");
        fs::write(&library, text).unwrap();
        hunt!("check", "-", "--json", "--passes=convert-math-to-libm", "--runtime-library", library; test)
    };
    let right = check("(%x: f32) -> f32", "math.floor %x").json_lines().remove(0);
    assert!(right["verdict"] == "ok" && right["compared"] == true, "{right}");
    assert_eq!(check("(%x: f32) -> f32", "math.ceil %x").json_lines()[0]["kind"], "wrong-result");
    let other_type = check("(%x: f32, %y: f32) -> f32", "math.floor %x");
    assert!(other_type.out.contains("`@floorf` has another type in the runtime library"), "{other_type:?}");
    let broken = check("(%x: f32) -> f32", "math.floor %y");
    assert!(broken.status == 2 && broken.err.contains("runtime.mlir:2"), "{broken:?}");
}

#[test]
fn a_buffer_that_acc_takes_to_be_on_the_device_is_not_made_on_the_host() {
    let judged = checked(
        "// RUN: mlir-opt %s -acc-implicit-data
         func.func @f(%m: memref<f32, #gpu.address_space<global>>) {
           acc.serial {
             %0 = memref.load %m[] : memref<f32, #gpu.address_space<global>>
             acc.yield
           }
           return
         }",
    );
    assert!(judged["uncompared"].as_str().unwrap().contains("named memory space"), "{judged}");
}
