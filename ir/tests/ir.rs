use mlir_hunt_ir::{Attribute, FloatKind, MAX_NESTING, Module, Position, SmallFloat};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const EVERYTHING: &str = r##"
#map = affine_map<(i)[n] -> (-i + n floordiv 2 - 1, i mod 3 * 4)>
!pair = !llvm.struct<(i32, f32)>
#file = #llvm.di_file<"a>b" in "">
"builtin.module"() ({
  "t.f"() <{function_type = (i1) -> (() -> i1), sym_name = "a b"}> ({
  ^entry(%flag: i1 loc("x.mlir":3:4)):
    "t.br"(%flag)[^late] : (i1) -> ()
  ^early:  // uses a value that is defined below
    "t.use"(%pair#1) {callee = @"a b"::@c, file = #file, map = #map} : (memref<?x4xf32, strided<[?, 1], offset: 2>, 3>) -> () loc(#here)
  ^late:
    %pair:2 = "t.def"() {
      bits = dense<[[true, false], [false, true]]> : tensor<2x2xi1>, blob = dense<"0x0100FFFF"> : vector<2xi16>,
      big = 340282366920938463463374607431768211455 : ui128, bytes = "\FF\n", half = -1.5 : f16, flag,
      set = affine_set<(d0) : (d0 <= 4, d0 == 2)>, sizes = array<i32: 1, -2>, weights = dense_resource<w> : tensor<2xf32>
    } : () -> (!pair, memref<?x4xf32, strided<[?, 1], offset: 2>, 3>)
    "t.br"()[^early, ^late] ({}, {^empty:}) : () -> ()
  }) : () -> ()
}) : () -> ()
#here = loc(callsite("inner"("y.mlir":7:9) at unknown))
{-# dialect_resources: { builtin: { w: "0x#-}" } } #-}
"##;

fn parse(text: &str) -> Module {
    text.parse().unwrap()
}

fn error(text: &str) -> String {
    text.parse::<Module>().unwrap_err().to_string()
}

#[test]
fn printing_keeps_everything_and_is_a_fixed_point() {
    let printed = parse(EVERYTHING).to_string();
    for kept in [
        r#"#file = #llvm.di_file<"a>b" in "">"#,
        r#"^bb0(%0: i1 loc("x.mlir":3:4)):"#,
        "(i1) -> (() -> (i1))",
        r#"@"a b"::@c"#,
        "(((d0 * -1) + (s0 floordiv 2)) + -1), ((d0 mod 3) * 4)",
        "dense<[[true, false], [false, true]]>",
        "dense<[1, -1]> : vector<2xi16>",
        "340282366920938463463374607431768211455 : ui128",
        r#"bytes = "\FF\n", half = 0xBE00 : f16, flag,"#,
        "(((d0 + -4) * -1) >= 0, (d0 + -2) == 0)",
        "(!llvm.struct<(i32, f32)>, memref<?x4xf32, strided<[?, 1], offset: 2>, 3 : i64>)",
        "[^bb1, ^bb2] ({\n    }, {\n    ^bb0:\n    })",
        r#"{-# dialect_resources: { builtin: { w: "0x#-}" } } #-}"#,
    ] {
        assert!(printed.contains(kept), "{kept} is missing from {printed}");
    }
    assert_eq!(parse(&printed).to_string(), printed);
}

#[test]
fn a_bom_and_crlf_change_nothing() {
    let saved_on_windows = format!("\u{feff}{}", EVERYTHING.replace('\n', "\r\n"));
    assert_eq!(parse(&saved_on_windows).to_string(), parse(EVERYTHING).to_string());
}

#[test]
fn positions_come_from_locations_or_else_from_the_text() {
    let module = parse(EVERYTHING);
    let position = |name| module.position(module.ops().find(|op| op.is(name)).unwrap()).unwrap();
    assert_eq!(position("t.use"), Position { file: Some("y.mlir".into()), line: 7, column: 9 });
    assert_eq!(position("t.def"), Position { file: None, line: 12, column: 5 });
}

#[test]
fn errors_give_their_place() {
    assert_eq!(error("\n  \"t.a\"(%x) : (i1) -> ()"), "2:9: `%x` is not defined");
    assert_eq!(error("\"t.a\"()[^b] : () -> ()"), "1:9: `^b` is not defined");
    assert_eq!(error("%a = \"t.a\"() : () -> i1\n%a = \"t.a\"() : () -> i1"), "2:1: `%a` is defined twice");
    assert_eq!(error("\"t.a\"() {x = #t.a<(>} : () -> ()"), "1:20: this bracket closes nothing");
    assert_eq!(error("func.func @f()"), "1:1: expected an op in generic form, with its name in quotes");
}

#[test]
fn deep_nesting_is_refused() {
    for opening in ["\"t.a\"() ({", "[", "tensor<", "("] {
        let prefix = if opening.starts_with('"') { "" } else { "#a = " };
        let message = error(&format!("{prefix}{}", opening.repeat(100_000)));
        assert!(message.ends_with(&format!("nested more than {MAX_NESTING} deep")), "{message}");
    }
    assert!(error(&format!("#a = affine_map<(d) -> (d{})>", " + d".repeat(100_000))).contains("nested more"));
}

#[test]
fn aliases_cannot_blow_up() {
    let chain: String = (0..100).map(|n| format!("#a{} = [#a{n}, #a{n}]\n", n + 1)).collect();
    assert!(parse(&format!("#a0 = 1\n{chain}")).to_string().len() < 100_000);
}

#[test]
fn edits_keep_segments_successors_and_values_right() {
    let mut module = parse(
        r#""t.f"() ({
        ^a(%x: i1, %y: i8):
          "t.br"(%x, %y, %y)[^c] <{operandSegmentSizes = array<i32: 1, 2>}> : (i1, i8, i8) -> ()
        ^dead: "t.br"()[^dead] : () -> ()
        ^c: "t.br"()[^c] : () -> ()
        }) : () -> ()"#,
    );
    let original = module.body()[0].clone();
    let mut copy = module.duplicate(&original);
    assert!(copy.definitions().all(|value| original.definitions().all(|old| old != value)));
    assert!(copy.captures().is_empty());

    copy.regions[0].remove_unreachable_blocks();
    assert_eq!(copy.walk().flat_map(|op| op.successors.clone()).collect::<Vec<_>>(), [1, 1]);
    let branch = &mut copy.regions[0].blocks[0].ops[0];
    branch.remove_operand(1);
    assert_eq!(branch.attribute("operandSegmentSizes"), Some(&Attribute::IntegerArray(vec![1, 1], 32)));
}

#[test]
fn narrow_floats_round_to_even_and_round_trip() {
    assert_eq!(FloatKind::F16.encode(65519.9), 0x7BFF);
    assert_eq!(FloatKind::F16.encode(65520.0), 0x7C00);
    assert_eq!(FloatKind::F16.encode(2f64.powi(-25)), 0);
    assert_eq!(FloatKind::BF16.encode_integer(257), 0x4380);
    assert_eq!(FloatKind::BF16.encode_integer((257 << 54) + 1), 0x5E81);
    for kind in [FloatKind::F16, FloatKind::BF16] {
        for bits in (0..=0xFFFF).filter(|&bits| !kind.decode(bits).is_nan()) {
            assert_eq!(kind.encode(kind.decode(bits)), bits);
        }
    }
}

#[test]
fn small_floats_round_trip_and_refuse_what_they_cannot_hold() {
    for kind in SmallFloat::ALL.iter().copied().map(FloatKind::Small) {
        assert_eq!(FloatKind::named(kind.name()), Some(kind));
        for bits in (0..1 << kind.width()).filter(|&bits| !kind.decode(bits).is_nan()) {
            assert_eq!(kind.try_encode(kind.decode(bits)), Some(bits), "{kind:?}");
        }
    }
    let encode = |name, value| FloatKind::named(name).unwrap().try_encode(value);
    assert_eq!(encode("f8E5M2", 1e9), Some(0x7C));
    assert_eq!(encode("f8E4M3FNUZ", -1e-9), Some(0));
    assert_eq!([encode("f8E4M3FN", 1e9), encode("f4E2M1FN", f64::NAN), encode("f8E8M0FNU", 3.0)], [None; 3]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn rounding_agrees_with_the_hardware(fraction: i64, exponent in -230..80, integer: i64) {
        let value = fraction as f64 * 2f64.powi(exponent);
        prop_assert_eq!(FloatKind::F32.encode(value), u64::from((value as f32).to_bits()));
        prop_assert_eq!(FloatKind::F64.encode(value), value.to_bits());
        prop_assert_eq!(FloatKind::F32.encode_integer(integer.into()), u64::from((integer as f32).to_bits()));
    }

    #[test]
    fn damaged_text_is_refused_or_prints_stably(start in 0..EVERYTHING.len(), length in 0..12usize, filler in "[é<>(){}%#^\"x0 -]{0,2}") {
        let end = (start + length).min(EVERYTHING.len());
        if let Ok(module) = format!("{}{filler}{}", &EVERYTHING[..start], &EVERYTHING[end..]).parse::<Module>() {
            let printed = module.to_string();
            prop_assert_eq!(parse(&printed).to_string(), printed);
        }
    }
}

#[test]
fn compacting_forgets_only_what_nothing_names() {
    let text = r##"#inner = #own.inner<1>
#outer = #own.outer<#inner>
#other = #own.other<2>
%0 = "own.a"() {x = #other, y = dense_resource<second> : tensor<1xi8>} : () -> i8
%1 = "own.b"() {x = #outer, y = dense_resource<first> : tensor<1xi8>} : () -> i32
{-# dialect_resources: {
  builtin: {
    first: "0x0100000007",
    second: "0x0100000008"
  }
} #-}"##;
    let mut module: Module = text.parse().unwrap();
    module.root.regions[0].blocks[0].ops.remove(0);
    module.compact();
    let printed = module.to_string();
    assert_eq!(
        (module.value_count(), module.type_of(module.body()[0].results[0])),
        (1, &mlir_hunt_ir::Type::I32)
    );
    assert!(
        printed.starts_with("#inner = #own.inner<1>\n#outer = #own.outer<#inner>\n\"builtin"),
        "{printed}"
    );
    assert!(printed.contains("first: \"0x0100000007\"\n  }") && !printed.contains("second"), "{printed}");
}
