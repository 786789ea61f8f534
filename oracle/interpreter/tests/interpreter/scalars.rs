//! Ops on scalars, at their edges.

use itertools::Itertools;
use mlir_hunt_interpreter::interpret;

/// An op with its properties, its type, its operands, and what printing its first result gives: a number, or the kind of
/// fault. A type `a>b` has operands of `a` and results of `b`.
const CASES: &str = "
    arith.addi | i8 | 127 1 | -128
    arith.addi overflowFlags = #arith.overflow<nsw> | i8 | 127 1 | Undefined
    arith.addi overflowFlags = #arith.overflow<nuw> | i8 | 127 1 | -128
    arith.subi overflowFlags = #arith.overflow<nuw> | i8 | 0 1 | Undefined
    arith.muli | i8 | 16 17 | 16
    arith.andi | i8 | 6 3 | 2
    arith.ori | i8 | 6 3 | 7
    arith.xori | i8 | 6 3 | 5
    arith.maxsi | i8 | -1 3 | 3
    arith.maxui | i8 | -1 3 | -1
    arith.minsi | i8 | -1 3 | -1
    arith.minui | i8 | -1 3 | 3
    arith.divsi | i8 | -7 2 | -3
    arith.divsi isExact | i8 | -7 2 | Undefined
    arith.divui | i8 | -7 2 | 124
    arith.ceildivsi | i8 | 7 2 | 4
    arith.ceildivui | i8 | -7 2 | 125
    arith.floordivsi | i8 | -7 2 | -4
    arith.remsi | i8 | -7 2 | -1
    arith.remsi | i8 | -128 -1 | Unspecified
    arith.remui | i8 | -7 2 | 1
    arith.shli | i8 | 1 8 | Undefined
    arith.shrsi | i8 | -8 1 | -4
    arith.shrui | i8 | -8 1 | 124
    arith.cmpi predicate = 2 | i8>i1 | -1 0 | 1
    arith.cmpi predicate = 6 | i8>i1 | -1 0 | 0
    arith.cmpi predicate = 9 | i8>i1 | 5 5 | 1
    arith.extsi | i8>i32 | -1 | -1
    arith.extui | i8>i32 | -1 | 255
    arith.trunci | i32>i8 | 257 | 1
    arith.index_castui | i8>index | -1 | 255
    arith.uitofp | i8>f32 | -1 | 255
    arith.fptosi | f32>i8 | -1.5 | -1
    arith.fptoui | f32>i8 | -1.5 | Unspecified
    arith.bitcast | f32>i32 | 1.0 | 1065353216
    arith.subf | f32 | 1.0 0.25 | 0.75
    arith.remf | f32 | -7.0 2.0 | -1
    arith.divf | f32 | 1.0 0.0 | inf
    arith.divf fastmath = #arith.fastmath<nnan> | f32 | 1.0 0.0 | inf
    arith.divf fastmath = #arith.fastmath<nnan,ninf> | f32 | 1.0 0.0 | Undefined
    arith.addf fastmath = #arith.fastmath<fast> | f32 | 1.0 1.0 | Unspecified
    arith.addf fastmath = #arith.fastmath<of_a_later_version> | f32 | 1.0 1.0 | Unspecified
    arith.maximumf | f32 | 0x7FC00000 1.0 | nan
    arith.maxnumf | f32 | 0x7FC00000 1.0 | 1
    arith.minimumf | f32 | 0.0 -0.0 | -0
    arith.minnumf | f32 | 0.0 -0.0 | Unspecified
    arith.cmpf predicate = 6 | f32>i1 | 0x7FC00000 1.0 | 0
    arith.cmpf predicate = 13 | f32>i1 | 0x7FC00000 1.0 | 1
    arith.truncf roundingmode = 1 : i32 | f64>f32 | 1.0 | Unsupported
    index.sub | index | 5 3 | 2
    index.maxs | index | -1 3 | 3
    index.ceildivs | index | -7 -2 | 4
    index.shru | index | -1 62 | 3
    index.cmp pred = #index<cmp_predicate ugt> | index>i1 | -1 0 | 1
    index.casts | index>i8 | 255 | -1
    math.round | f32 | 2.5 | 3
    math.roundeven | f32 | 2.5 | 2
    math.floor | f32 | -2.5 | -3
    math.copysign | f32 | 2.0 -0.0 | -2
    math.fma | f32 | 2.0 3.0 4.0 | 10
    math.isnormal | f32>i1 | 0x00000001 | 0
    math.absi | i8 | -128 | -128
    math.ctlz | i8 | 1 | 7
    math.cttz | i8 | 0 | 8
    math.ctpop | i8 | -1 | 8";

fn result_of(op: &str, types: &str, operands: &str) -> String {
    let (name, properties) = op.split_once(' ').unwrap_or((op, ""));
    let (from, to) = types.split_once('>').unwrap_or((types, types));
    let operands = || operands.split(' ').enumerate();
    let constants = operands()
        .map(|(n, value)| {
            format!(r#"%{n} = "arith.constant"() <{{value = {value} : {from}}}> : () -> {from}"#)
        })
        .join("\n");
    let (values, inputs) =
        (operands().map(|(n, _)| format!("%{n}")).join(", "), operands().map(|_| from).join(", "));
    let text = format!(
        r#""func.func"() <{{function_type = () -> (), sym_name = "main"}}> ({{
          {constants}
          %result = "{name}"({values}) <{{{properties}}}> : ({inputs}) -> {to}
          "vector.print"(%result) : ({to}) -> ()
          "func.return"() : () -> ()
        }}) : () -> ()"#
    );
    let run = interpret(&text.parse().unwrap(), 100);
    run.ending.map_or_else(|fault| format!("{:?}", fault.kind), |_| run.output.trim_end().to_owned())
}

#[test]
fn each_op_gives_its_result() {
    for case in CASES.trim().lines() {
        let (op, types, operands, expected) = case.trim().split(" | ").collect_tuple().unwrap();
        assert_eq!(result_of(op, types, operands), expected, "{case}");
    }
}

#[test]
fn a_long_shift_needs_a_wide_index() {
    let is_wide = |amount: u32| {
        let program = format!(
            r#""func.func"() <{{function_type = () -> (), sym_name = "main"}}> ({{
                 %by = "arith.constant"() <{{value = {amount} : index}}> : () -> index
                 %none = "arith.shrui"(%by, %by) : (index, index) -> index
                 "func.return"() : () -> ()
               }}) : () -> ()"#
        );
        interpret(&program.parse().unwrap(), 100).wide_indices.on_host
    };
    assert_eq!([is_wide(31), is_wide(32)], [false, true]);
}
