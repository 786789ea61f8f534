//! Rust closures stand in for lowered code.

#![allow(unsafe_code)]

use std::collections::BTreeSet;

use mlir_hunt_runtime::{Ending, Execution, Schedule, checking_symbols, run, support_symbols};

/// Calls an entry point. On the targets that we run on, unused arguments and results are harmless.
fn call(name: &str, arguments: &[usize]) -> usize {
    let is_named = |symbol: &str| symbol.strip_prefix("mlirAsyncRuntime").unwrap_or(symbol) == name;
    let address = checking_symbols()
        .into_iter()
        .chain(support_symbols())
        .find(|(symbol, _)| is_named(symbol))
        .unwrap()
        .1;
    let argument = |position| arguments.get(position).copied().unwrap_or(0);
    // SAFETY: every entry point that these tests call takes at most three integers or pointers.
    unsafe {
        std::mem::transmute::<*const (), extern "C" fn(usize, usize, usize) -> usize>(address)(
            argument(0),
            argument(1),
            argument(2),
        )
    }
}

fn spawn(task: extern "C" fn(usize), argument: usize) {
    call("Execute", &[argument, task as usize]);
}

fn execute(seed: u64, is_pool_bounded: bool, main: fn()) -> Execution {
    let main = move || {
        main();
        None
    };
    // SAFETY: the closures hold nothing that needs dropping.
    unsafe { run(Schedule { seed, is_pool_bounded }, main) }
}

fn fault_of(main: fn()) -> String {
    execute(0, true, main).fault.unwrap_or_default()
}

#[test]
fn all_22_entry_points_are_there() {
    assert_eq!(checking_symbols().iter().filter(|(name, _)| name.starts_with("mlirAsyncRuntim")).count(), 22);
}

#[test]
fn schedules_differ_and_each_replays() {
    extern "C" fn print(number: usize) {
        call("printI64", &[number]);
    }
    let output = |seed| execute(seed, true, || (1..=3).for_each(|number| spawn(print, number))).output;
    assert_eq!((0..500).map(output).collect::<BTreeSet<_>>().len(), 6);
    assert!((0..64).all(|seed| output(seed) == output(seed)));
}

#[test]
fn tasks_that_block_exhaust_only_a_bounded_pool() {
    extern "C" fn wait(token: usize) {
        call("AwaitToken", &[token]);
    }
    extern "C" fn complete(token: usize) {
        call("EmplaceToken", &[token]);
    }
    let main = || {
        let token = call("CreateToken", &[]);
        (0..20).for_each(|_| spawn(wait, token));
        spawn(complete, token);
    };
    assert!(matches!(execute(0, true, main).ending, Ending::Deadlock(message) if message.contains("pool")));
    assert_eq!(execute(0, false, main).ending, Ending::Returned(None));
    let never = execute(0, true, || _ = call("AwaitAllInGroup", &[call("CreateGroup", &[1])]));
    assert!(matches!(never.ending, Ending::Deadlock(message) if message.contains("never")));
}

#[test]
fn a_use_after_free_is_recorded_and_the_run_goes_on() {
    let execution = execute(0, true, || {
        let token = call("CreateToken", &[]);
        call("EmplaceToken", &[token]);
        call("DropRef", &[token, 1]);
        call("AwaitToken", &[token]);
        call("printI64", &[7]);
    });
    assert_eq!(execution.fault.unwrap(), "an async token is used after its last reference is dropped");
    assert_eq!((execution.output.as_str(), execution.leak), ("7", None));
}

#[test]
fn misused_handles_and_leaks_are_found() {
    assert!(fault_of(|| _ = call("DropRef", &[call("CreateGroup", &[0]), 2])).contains("more references"));
    assert!(fault_of(|| _ = call("AwaitValue", &[call("CreateToken", &[])])).contains("used as another"));
    assert!(fault_of(|| _ = call("AddRef", &[0, 1])).contains("not a token"));
    let leaking = execute(0, true, || _ = call("EmplaceValue", &[call("CreateValue", &[4])]));
    assert_eq!((leaking.fault, leaking.leak.as_deref()), (None, Some("an async value is leaked")));
}

#[test]
fn the_heap_checks_and_aligns_no_better_than_it_must() {
    fn write(address: usize) {
        // SAFETY: the checking heap keeps each block, and the guards around it, until the run ends.
        unsafe { (address as *mut u8).write(0) }
    }
    assert_eq!(fault_of(|| write(call("malloc", &[8]) + 7)), "");
    assert_eq!(fault_of(|| write(call("malloc", &[8]) + 8)), "memory is written outside its allocation");
    assert_eq!(
        fault_of(|| [call("malloc", &[8]); 2].into_iter().for_each(|block| _ = call("free", &[block]))),
        "memory is freed twice"
    );
    let late_write = || {
        let block = call("malloc", &[8]);
        call("free", &[block]);
        write(block);
    };
    assert_eq!(fault_of(late_write), "memory is written after it is freed");
    let offsets = execute(0, true, || {
        call("printI64", &[call("GetValueStorage", &[call("CreateValue", &[64])]) % 32]);
        call("printI64", &[call("aligned_alloc", &[64, 64]) % 128]);
    });
    assert_eq!(offsets.output, "1664");
}
