//! Whole programs in generic form, whose comments say what must come of them.
//!
//! In `pass`, each `// >` is a line of output, `// returns:` has the bits of `@main`'s result, `// aborts:` a failed
//! assertion's message, and `// facts:` the facts that hold. In `fail`, `// !` has the fault's kind and message. It stands on
//! the op at fault, or on a line of its own if there is none, and `// ^` marks the other party if that is another op.

use mlir_hunt_interpreter::{
    DEFAULT_FUEL, Ending, Facts, FaultKind, MemoryModel, interpret, interpret_despite_races, interpret_with,
    observe, outputs_agree, supported_ops, supports,
};
use mlir_hunt_ir::{Module, Position};

use crate::programs;

const FUEL: u64 = 200_000;

/// What follows each use of the marker, with its line's number unless it stands alone.
fn marked<'t>(text: &'t str, marker: &'t str) -> impl Iterator<Item = (Option<u32>, &'t str)> {
    text.lines().zip(1..).filter_map(move |(line, number)| {
        let (code, rest) = line.split_once(marker)?;
        Some(((!code.is_empty()).then_some(number), rest.trim_end()))
    })
}

fn names_of(Facts { asynchronous, gpu, .. }: &Facts) -> Vec<&'static str> {
    let all = [
        ("leak", asynchronous.leak.is_some()),
        ("blocked_in_task", asynchronous.blocked_in_task),
        ("leaves_objects_pending", asynchronous.leaves_objects_pending),
        ("reuses_streams", gpu.reuses_streams),
        ("leaves_streams_open", gpu.leaves_streams_open),
    ];
    all.into_iter().filter_map(|(name, holds)| holds.then_some(name)).collect()
}

/// The first program that has this text.
fn program_with(folder: &str, words: &str) -> Module {
    programs(folder).into_iter().find(|(text, _)| text.contains(words)).unwrap().1
}

#[test]
fn defined_programs_have_their_results() {
    for (text, module) in programs("pass") {
        let run = interpret(&module, DEFAULT_FUEL);
        let stated = |marker| marked(&text, marker).map(|(_, rest)| rest).collect::<Vec<_>>();
        let (returned, abort) = match &run.ending {
            Ok(Ending::Returned(bits)) => (bits.map(|bits| format!("{bits:#x}")), None),
            Ok(Ending::Aborted(message)) => (None, Some(message.as_str())),
            Err(fault) => panic!("{fault}\n{text}"),
        };
        assert_eq!(Vec::from_iter(returned), stated("// returns: "), "{text}");
        assert_eq!(run.output.lines().map(str::trim_end).collect::<Vec<_>>(), stated("// > "), "{text}");
        assert_eq!(Vec::from_iter(abort), stated("// aborts: "), "{text}");
        assert_eq!(names_of(&run.facts).join(" "), stated("// facts: ").concat(), "{text}");
    }
}

#[test]
fn faults_have_their_kinds_messages_and_positions() {
    for (text, module) in programs("fail") {
        let fault = interpret(&module, FUEL).ending.expect_err(&text);
        let line = |position: &Option<Position>| position.as_ref().map(|position| position.line);
        let (at, other) = (line(&fault.position), line(&fault.other_position));
        let report = format!("{:?}: {}", fault.kind, fault.message);
        assert_eq!(Some((at, &*report)), marked(&text, "// ! ").next(), "{text}");
        assert_eq!(other.filter(|_| other != at), marked(&text, "// ^").find_map(|(line, _)| line), "{text}");
    }
}

#[test]
fn a_run_needs_exactly_the_fuel_that_it_reports() {
    let module = program_with("pass", "// Control flow.");
    let used = interpret(&module, FUEL).fuel_used;
    assert!(interpret(&module, used).ending.is_ok());
    assert_eq!(interpret(&module, used - 1).ending.unwrap_err().kind, FaultKind::Limit);
}

#[test]
fn a_race_on_memory_can_be_ignored() {
    let module = program_with("fail", "// A barrier does not order blocks.");
    assert!(interpret_despite_races(&module, FUEL, MemoryModel::Separate).ending.is_ok());
}

#[test]
fn with_managed_memory_a_kernel_reaches_the_heap() {
    let module = program_with("fail", "host memory that is not registered");
    assert!(interpret_with(&module, FUEL, MemoryModel::Managed).ending.is_ok());
}

#[test]
fn the_host_fallback_has_one_copy_of_each_variable() {
    let module = program_with("fail", "a stale copy is observed");
    assert!(interpret_with(&module, FUEL, MemoryModel::HostFallback).ending.is_ok());
}

#[test]
fn observing_gives_the_bits_of_a_value() {
    let module = program_with("pass", "// Updates that commute");
    let printed = module.ops().find(|op| op.is("vector.print")).unwrap().operands[0];
    assert_eq!(observe(&module, FUEL)[&printed], 11);
}

#[test]
fn a_buffer_that_is_never_freed_is_noted() {
    let leaks = |words| interpret(&program_with("pass", words), FUEL).facts.memref.leak.is_some();
    assert!(leaks("// Buffers, in place") && !leaks("// Ownership"));
}

#[test]
fn the_layout_of_a_printed_tensor_is_not_compared() {
    let header = |offset, sizes, strides| {
        format!(
            "1\nUnranked Memref base@ = 0x0 rank = 1 offset = {offset} sizes = {sizes} strides = {strides} data = \n"
        )
    };
    let (open, plain) = (header("?", "[2]", "?"), header("0", "[2]", "[1]"));
    assert!(outputs_agree(&open, &plain) && outputs_agree(&plain, &open));
    assert!(!outputs_agree(&open, &header("0", "[3]", "[1]")) && !outputs_agree(&open, "1\n"));
    assert!(!outputs_agree(&plain, &header("0", "[2]", "[2]")));
}

#[test]
fn each_supported_op_is_declared_and_has_one_handler() {
    let names = supported_ops();
    assert!(names.is_sorted_by(|a, b| a < b));
    assert!(names.iter().all(|name| supports(name) && mlir_hunt_ops::definition(name).is_some()));
    assert!(names.contains(&"arith.addi") && !supports("llvm.fneg"));
}
