//! The typed views against the classes that TableGen has made for the linked MLIR.

use std::collections::HashMap;

use mlir_hunt_ops::{Arity, DIALECTS, Trait};

use super::*;

const TRAITS: [(Trait, &str); 8] = [
    (Trait::AutomaticAllocationScope, "::AutomaticAllocationScope"),
    (Trait::Commutative, "::IsCommutative"),
    (Trait::ConstantLike, "::ConstantLike"),
    (Trait::Elementwise, "::Elementwise"),
    (Trait::IsolatedFromAbove, "::IsIsolatedFromAbove"),
    (Trait::NoTerminator, "::NoTerminator"),
    (Trait::SymbolTable, "::SymbolTable"),
    (Trait::Terminator, "::IsTerminator"),
];

/// The first line of each op's class, which lists its traits.
fn classes() -> HashMap<String, String> {
    let mut grep = Command::new("grep");
    let pattern = r#"^class \w+ : public ::mlir::Op<|return ::llvm::StringLiteral\("\w+\.[^"]+"\);"#;
    grep.args(["-rhE", "--include=*.h.inc", pattern]).arg(upstream_prefix().join("include/mlir"));
    let lines = finish(&mut grep, b"").out;
    let pairs = lines.lines().zip(lines.lines().skip(1)).filter(|(class, _)| class.starts_with("class"));
    pairs.filter_map(|(class, name)| Some((name.split('"').nth(1)?.to_owned(), class.to_owned()))).collect()
}

#[test]
fn each_op_has_the_traits_and_operands_that_mlir_gives_it() {
    let classes = classes();
    /// They are IREE's.
    const DOWNSTREAM: [&str; 2] = ["util", "vm"];
    for op in DIALECTS
        .iter()
        .filter(|dialect| !DOWNSTREAM.contains(&dialect.namespace))
        .flat_map(|dialect| dialect.definitions())
    {
        let class = classes.get(op.name).unwrap_or_else(|| panic!("MLIR has no `{}`", op.name));
        let has = |name: &str| class.split([',', '>']).any(|base| base.ends_with(name));
        for (own, theirs) in TRAITS {
            assert_eq!(op.traits.contains(&own), has(theirs), "{own:?} of `{}`", op.name);
        }
        let required = op.operands.iter().filter(|(_, arity)| *arity == Arity::One).count();
        let count = match (required, op.operands.len() - required) {
            (0, 0) => "::ZeroOperands".to_owned(),
            (1, 0) => "::OneOperand".to_owned(),
            (_, 0) => format!("::NOperands<{required}"),
            (0, _) => "::VariadicOperands".to_owned(),
            _ => format!("::AtLeastNOperands<{required}"),
        };
        assert!(has(&count), "`{}` is not {count}", op.name);
        assert_eq!(has("::AttrSizedOperandSegments"), op.operands.len() - required > 1, "{}", op.name);
    }
}
