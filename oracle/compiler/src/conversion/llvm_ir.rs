//! Makes a later version's LLVM IR fit for the linked LLVM and for our runtimes.

use std::borrow::Cow;
use std::sync::LazyLock;

use mlir_hunt_ir::FloatKind;
use regex::{Captures, Regex};

use crate::pattern;
use crate::protocol::Failure;

/// What our runtimes take. A later version may add parameters at the end, and they are ignored.
const PARAMETERS: &str = include_str!("runtime-parameters.txt");

pub fn check_runtime_calls(llvm_ir: &str) -> Result<(), Failure> {
    static DECLARATION: LazyLock<Regex> = LazyLock::new(|| pattern(r"@((?:mgpu|mlirAsync)\w+)\((.*?)\)"));
    let declarations = llvm_ir.lines().filter(|line| line.starts_with("declare "));
    for (_, [name, declared]) in
        declarations.filter_map(|line| DECLARATION.captures(line)).map(|it| it.extract())
    {
        let ours =
            PARAMETERS.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('(')?.strip_suffix(')'));
        if ours.is_some_and(|ours| !declared.starts_with(ours)) {
            return Err(Failure::Drift(format!("it calls `{name}` with other parameters")));
        }
    }
    Ok(())
}

pub fn portable(llvm_ir: &str) -> String {
    with_portable_loop_hints(&with_portable_floats(llvm_ir)).into_owned()
}

/// Main writes these hints as `enable` or `disable` alone. LLVM 22 takes that without complaint, and then reads a flag past its end.
fn with_portable_loop_hints(llvm_ir: &str) -> Cow<'_, str> {
    static HINT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"!\{!"(llvm\.loop\.(?:distribute|vectorize|vectorize\.predicate|vectorize\.scalable))\.(enable|disable)"\}"#,
        )
    });
    HINT.replace_all(llvm_ir, |hint: &Captures| {
        format!(r#"!{{!"{}.enable", i1 {}}}"#, &hint[1], &hint[2] == "enable")
    })
}

/// Main has `+inf`, `-qnan`, `+nan(0x1)`, `f0x3DCCCCCD`, and decimals that are exact only once they are rounded to their
/// type. Every version reads hexadecimal.
fn with_portable_floats(llvm_ir: &str) -> String {
    static TYPE: LazyLock<Regex> = LazyLock::new(|| pattern("half|float|double"));
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let literal =
            r"[+-](?:inf|qnan|s?nan\(0x[0-9A-Fa-f]+\))|f0x[0-9A-F]+|-?[0-9]+\.[0-9]+(?:e[+-]?[0-9]+)?";
        pattern(&format!(
            r#""[^"]*"|[%@!#$][-a-zA-Z0-9_.$]+|(half|bfloat|float|double)|({literal})|[a-zA-Z_][a-zA-Z0-9_.]*"#
        ))
    });
    let portable = |line| {
        let mut kind = None;
        let replace = |found: &Captures| {
            kind = found.get(1).map_or(kind, |name| kind_named(name.as_str()));
            let bits =
                kind.zip(found.get(2)).and_then(|(kind, it)| Some((kind, bits_of(it.as_str(), kind)?)));
            bits.map_or_else(|| found[0].to_owned(), |(kind, bits)| hexadecimal(bits, kind))
        };
        if TYPE.is_match(line) { TOKEN.replace_all(line, replace) } else { Cow::Borrowed(line) }
    };
    llvm_ir.split_inclusive('\n').map(portable).collect()
}

fn kind_named(name: &str) -> Option<FloatKind> {
    let kinds = [
        ("half", FloatKind::F16),
        ("bfloat", FloatKind::BF16),
        ("float", FloatKind::F32),
        ("double", FloatKind::F64),
    ];
    kinds.into_iter().find(|(known, _)| *known == name).map(|(_, kind)| kind)
}

fn bits_of(literal: &str, kind: FloatKind) -> Option<u64> {
    if let Some(digits) = literal.strip_prefix("f0x") {
        return u64::from_str_radix(digits, 16).ok();
    }
    let infinity = kind.encode(if literal.starts_with('-') { f64::NEG_INFINITY } else { f64::INFINITY });
    let quiet = 1 << (kind.fraction_width() - 1);
    let payload = |digits: &str| u64::from_str_radix(digits.strip_suffix(')')?, 16).ok();
    Some(match literal[1..].split_once("(0x") {
        Some(("nan", digits)) => infinity | quiet | payload(digits)?,
        Some((_, digits)) => infinity | payload(digits)?,
        None if literal.ends_with("qnan") => infinity | quiet,
        // Through a double it would be rounded twice.
        None if kind == FloatKind::F32 => literal.parse::<f32>().ok()?.to_bits().into(),
        None => kind.encode(literal.parse().ok()?),
    })
}

fn hexadecimal(bits: u64, kind: FloatKind) -> String {
    let single = f32::from_bits(bits as u32);
    match kind {
        FloatKind::F16 => format!("0xH{bits:04X}"),
        FloatKind::BF16 => format!("0xR{bits:04X}"),
        // A float is written as the double of the same value. To convert a NaN would make it quiet.
        FloatKind::F32 if single.is_nan() => {
            format!("0x{:016X}", bits >> 31 << 63 | 0x7FF << 52 | (bits & 0x7F_FFFF) << 29)
        }
        FloatKind::F32 => format!("0x{:016X}", f64::from(single).to_bits()),
        _ => format!("0x{bits:016X}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_become_hexadecimal_in_their_own_type_and_names_and_strings_stay() {
        for (later, portable) in [
            (
                "phi float [ +qnan, %7 ], [ -inf, %float1.5 ]",
                "phi float [ 0x7FF8000000000000, %7 ], [ 0xFFF0000000000000, %float1.5 ]",
            ),
            (
                "@f(half f0x3C01, float 1.000000e-01, double 0.5)",
                "@f(half 0xH3C01, float 0x3FB99999A0000000, double 0x3FE0000000000000)",
            ),
            (
                "float -snan(0x1), half +nan(0x3), float 0x36A0000000000000",
                "float 0xFFF0000020000000, half 0xH7E03, float 0x36A0000000000000",
            ),
            ("c\"float 8.0\" i32 7", "c\"float 8.0\" i32 7"),
        ] {
            assert_eq!(with_portable_floats(later), portable);
        }
    }

    #[test]
    fn a_loop_hint_gets_its_flag_back_if_it_had_one() {
        let later = r#"!{!"llvm.loop.distribute.enable"} !{!"llvm.loop.vectorize.disable"} !{!"llvm.loop.unroll.disable"}"#;
        let earlier = r#"!{!"llvm.loop.distribute.enable", i1 true} !{!"llvm.loop.vectorize.enable", i1 false} !{!"llvm.loop.unroll.disable"}"#;
        assert_eq!([portable(later), portable(earlier)], [earlier; 2]);
    }

    #[test]
    fn a_runtime_function_may_gain_parameters_only_at_its_end() {
        assert_eq!(check_runtime_calls("declare ptr @mgpuModuleLoadJIT(ptr, i32, i64)"), Ok(()));
        assert!(matches!(
            check_runtime_calls("declare ptr @mgpuModuleLoadJIT(ptr, i64, i32)"),
            Err(Failure::Drift(_))
        ));
    }

    #[test]
    fn every_function_of_mlirs_runtimes_has_its_parameters_listed() {
        for (name, _) in mlir_hunt_runtime::checking_symbols() {
            let is_mlirs = name.starts_with("mgpu") || name.starts_with("mlirAsync");
            assert_eq!(PARAMETERS.contains(&format!("{name}(")), is_mlirs, "{name}");
        }
    }
}
