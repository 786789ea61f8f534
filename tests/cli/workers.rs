//! Whatever a case does to its worker, the next case is judged as usual.

use std::time::Duration;

use mlir_hunt_compiler::{Driver, Ending, Execution, Failure, OptLevel, Schedule};

use crate::worker;

const DECLARATIONS: &str = "
  llvm.func @putchar(i32) -> i32
  llvm.func @printNewline()
  llvm.func @pause() -> i32
  llvm.func @malloc(i64) -> !llvm.ptr
  llvm.func @valloc(i64) -> !llvm.ptr
  llvm.mlir.global internal @count(0 : i32) : i32";

fn execute(compiler: &mut Driver, body: &str, cpu_time: Duration) -> Result<Vec<Execution>, Failure> {
    let constants = "%c = llvm.mlir.constant(10 : i32) : i32 %mega = llvm.mlir.constant(1048576 : i64) : i64";
    compiler.load(format!("{DECLARATIONS} llvm.func @main() -> i32 {{ {constants} {body} }}").as_bytes())?;
    compiler.translate()?;
    compiler.compile(OptLevel::O0)?;
    let runs = compiler.execute(
        &[0, 1, 2].map(|seed| Schedule { seed, is_pool_bounded: true }),
        Default::default(),
        cpu_time,
    )?;
    Ok(runs.into_iter().map(|(_, run)| run).collect())
}

/// Runs `body` over and over, and then a program that must see its global fresh in each schedule.
fn survives(body: &str, cpu_time: Duration) -> Result<Ending, Failure> {
    let mut compiler = Driver::new(worker());
    let outcome = execute(&mut compiler, &format!("llvm.br ^again ^again: {body} llvm.br ^again"), cpu_time);
    let counting = "%p = llvm.mlir.addressof @count : !llvm.ptr %old = llvm.load %p : !llvm.ptr -> i32
        %new = llvm.add %old, %c : i32 llvm.store %new, %p : i32, !llvm.ptr llvm.return %new : i32";
    let endings: Vec<Ending> =
        execute(&mut compiler, counting, AMPLE).unwrap().into_iter().map(|run| run.ending).collect();
    assert_eq!(endings, [Ending::Returned(Some(10))]);
    outcome.map(|mut runs| runs.remove(0).ending)
}

const AMPLE: Duration = Duration::from_secs(60);

#[test]
fn a_crash_costs_one_case() {
    let outcome =
        survives("%null = llvm.mlir.zero : !llvm.ptr llvm.store volatile %c, %null : i32, !llvm.ptr", AMPLE);
    assert!(matches!(&outcome, Err(Failure::Crash(crash)) if crash.cause == "SIGSEGV"), "{outcome:?}");
}

#[test]
fn a_hang_costs_one_case() {
    assert_eq!(survives("", Duration::from_millis(100)), Err(Failure::Hang));
    let asleep = survives("llvm.call @pause() : () -> i32", Duration::from_millis(100));
    assert_eq!(asleep, Err(Failure::Limit("a worker stopped answering".to_owned())));
}

#[test]
fn a_flood_costs_one_case() {
    assert!(
        matches!(survives("llvm.call @printNewline() : () -> ()", AMPLE), Ok(Ending::Limit(message)) if message.contains("prints"))
    );
    let past_our_helpers = survives("llvm.call @putchar(%c) : (i32) -> i32", AMPLE);
    assert_eq!(past_our_helpers, Err(Failure::Limit("a worker flooded its output".to_owned())));
}

#[test]
fn exhausted_memory_costs_one_case() {
    let allocate = |function| {
        format!(
            "%p = llvm.call @{function}(%mega) : (i64) -> !llvm.ptr llvm.store volatile %c, %p : i32, !llvm.ptr"
        )
    };
    assert!(
        matches!(survives(&allocate("malloc"), AMPLE), Ok(Ending::Limit(message)) if message.contains("allocates"))
    );
    let past_our_heap = survives(&allocate("valloc"), AMPLE);
    assert_eq!(past_our_heap, Err(Failure::Limit("a worker ran out of memory".to_owned())));
}

/// A context refuses a second body for one named struct, which shows whether it is fresh.
#[test]
fn a_context_is_shared_only_on_request_and_not_for_ever() {
    let mut compiler = Driver::new(worker());
    let declaring = |field: &str| format!("llvm.func @f(!llvm.struct<\"s\", ({field})>)").into_bytes();
    assert_eq!([declaring("i8"), declaring("i16")].map(|text| compiler.load(&text)), [Ok(()), Ok(())]);
    compiler.share_contexts(true);
    assert!(matches!(compiler.load(&declaring("i32")), Err(Failure::Refused(_))));
    compiler.load(&vec![b' '; 1 << 20]).unwrap();
    assert_eq!(compiler.load(&declaring("i32")), Ok(()));
}
