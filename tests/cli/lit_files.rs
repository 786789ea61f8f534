//! Files as lit tests and dumps have them.

use crate::hunt;

const ENTRY: &str = "func.func @main() -> i32 { %x = arith.constant 1 : i32 return %x : i32 }
func.func @entry() { %x = func.call @main() : () -> i32 %y = arith.addi %x, %x : i32 vector.print %y : i32 return }";

#[test]
fn the_entry_point_and_the_passes_come_from_the_flags_or_else_from_the_run_lines() {
    let test = format!(
        "// RUN: mlir-opt %s -inline -test-absent \\\n// RUN: | mlir-runner -e entry | FileCheck %s\n{ENTRY}"
    );
    for command in ["interpret", "run"] {
        assert_eq!(hunt!(command, "-", "-e", "entry"; ENTRY).out, "2\n");
        assert_eq!(hunt!(command, "-"; test).out, "2\n");
        assert_eq!(hunt!(command, "-", "--entry-point=main"; test).out, "1\n");
    }
    let checked = hunt!("check", "-", "--json"; test);
    let json = &checked.json_lines()[0];
    assert!(
        json["compared"] == true && json["pipeline"].as_str().unwrap().starts_with("builtin.module(inline,")
    );
    assert!(checked.err.contains("`test-absent`"), "{checked:?}");
    assert!(!hunt!("check", "-", "--json", "--passes=cse"; test).out.contains("inline"));
    assert_eq!(hunt!("check", "-", "-e", "absent"; test).status, 2);
    assert_eq!(json["left_out"][0], "test-absent");
    assert_eq!(hunt!("check", "-"; test.replace("-inline", "-inline=typo=1")).status, 2);
}

#[test]
fn every_run_line_is_checked() {
    let program = crate::read(crate::in_project("corpus/findings/index-cast-round-trip.mlir"));
    let test = format!(
        "// RUN: mlir-opt %s -cse\n// RUN: mlir-opt %s -canonicalize\n{}",
        program.split("{-#").next().unwrap()
    );
    assert_eq!(hunt!("check", "-", "--json"; test).json_lines()[0]["pass"], "canonicalize");
}

#[test]
fn a_dump_is_split_at_its_headers_and_keeps_its_lines() {
    let part = "// -----// IR Dump After CSE (cse) //----- //\nfunc.func @main() { return }\n";
    let dump = format!("{part}{part}{}", part.replace("return", "\nnonsense"));
    for dump in [dump.replace('\n', "\r"), dump.replace('\n', "\r\n"), dump] {
        let lines = hunt!("check", "-", "--json"; dump).json_lines();
        assert_eq!(Vec::from_iter(lines.iter().map(|it| &it["verdict"])), ["ok", "ok", "error"]);
        assert_eq!(lines[2]["line"], 7);
    }
}

#[test]
fn a_model_with_large_weights_is_taken() {
    const BYTES: usize = 34 << 20;
    let model = format!("memref.global @w : memref<{BYTES}xi8> = dense<\"0x{}\">", "0102".repeat(BYTES / 2));
    assert_eq!(hunt!("check", "-", "--passes=cse"; model).status, 0);
}
