//! Watches a pass from inside its process: each pattern that it tries, and each fold. This folder is compiled into the worker
//! and into the library that is preloaded into tools, so it uses only `std`.
//!
//! MLIR's actions cover patterns but not folds, and cannot be reached from the C API. So this [patches](patch) the few C++
//! functions that all rewriting goes through, which builds keep even where they are stripped. It can print the module around
//! any attempt, and make one rewrite do nothing.

mod objects;
mod patch;
pub mod plan;
pub mod recorder;

use std::cell::{Cell, RefCell};
use std::mem::transmute;

use self::objects::LoadedFiles;
use self::patch::Patch;
use self::plan::{Function, Plan};
use self::recorder::{Caller, Printer, Recorder, Rewrite};

struct Hooks {
    /// By [`Function`].
    patches: Vec<Patch>,
    erase_in_conversion: usize,
    /// The op that the greedy driver has just taken from its worklist.
    in_hand: Option<usize>,
    recorder: Recorder,
}

thread_local! {
    static HOOKS: RefCell<Option<Hooks>> = const { RefCell::new(None) };
}

/// `change` must not call what is hooked.
fn with<T>(change: impl FnOnce(&mut Hooks) -> T) -> T {
    HOOKS.with_borrow_mut(|hooks| change(hooks.as_mut().expect("only installed hooks are called")))
}

/// Hooks the process, for one run of a pass manager. `linked` has the address of each [`Function`], for a plan that names none. `printer` gets them all.
/// Without a log afterwards, this has failed.
///
/// # Safety
///
/// The addresses must be right, and MLIR must run on this thread alone.
pub unsafe fn install(
    plan: &str,
    linked: &[usize],
    printer: impl FnOnce(&[usize]) -> Option<Printer>,
) -> Option<()> {
    let (plan, files) = (Plan::parse(plan)?, LoadedFiles::find());
    let loaded = |wanted| {
        let mut places = plan.functions.iter().filter(|(number, ..)| *number == wanted);
        places.find_map(|(_, address, file)| files.address_of(file, *address))
    };
    let functions =
        if plan.functions.is_empty() { linked.to_vec() } else { (0..).map_while(loaded).collect() };
    let hooks = [
        run_passes as *const (),
        apply_patterns as *const (),
        fold as *const (),
        fold_with_constants as *const (),
        simplify_regions as *const (),
        is_trivially_dead as *const (),
    ];
    // SAFETY: each hook has the parameters of its function, none of which is short.
    let patches =
        functions.iter().zip(hooks).map(|(&function, hook)| unsafe { Patch::new(function, hook as usize) });
    let patches: Vec<Patch> = patches.collect::<Option<_>>()?;
    let erase_in_conversion = *functions.get(Function::EraseInConversion as usize)?;
    let recorder = Recorder::new(plan, files, printer(&functions)?)?;
    patches[Function::RunPasses as usize].set(true);
    HOOKS.set(Some(Hooks { patches, erase_in_conversion, in_hand: None, recorder }));
    Some(())
}

/// For a run that never came to its pass manager.
pub fn uninstall() {
    HOOKS.take().into_iter().flat_map(|hooks| hooks.patches).for_each(|patch| patch.set(false));
}

fn set(functions: &[Function], is_hooked: bool) {
    with(|hooks| functions.iter().for_each(|&function| hooks.patches[function as usize].set(is_hooked)));
}

/// Gives the address at which the first of the functions can be called, until this is undone by [`set`].
fn unhook(functions: &[Function]) -> usize {
    set(functions, false);
    with(|hooks| hooks.patches[functions[0] as usize].function)
}

const REWRITING: [Function; 5] = [
    Function::ApplyPatterns,
    Function::Fold,
    Function::FoldWithConstants,
    Function::SimplifyRegions,
    Function::IsTriviallyDead,
];

/// Only this one run is traced. `LogicalResult` is a `bool`.
unsafe extern "C" fn run_passes(manager: usize, op: usize) -> bool {
    with(|hooks| hooks.recorder.root = op);
    // SAFETY: the function has this type.
    let run: unsafe extern "C" fn(usize, usize) -> bool =
        unsafe { transmute(unhook(&[Function::RunPasses])) };
    set(&REWRITING, true);
    // SAFETY: the arguments are the caller's.
    let has_succeeded = unsafe { run(manager, op) };
    set(&REWRITING, false);
    with(|hooks| hooks.recorder.take_due_snapshot());
    uninstall();
    has_succeeded
}

/// `call` gets the address of the first of the functions. It is not recorded without a `rewrite`.
fn attempt(
    rewrite: Option<(Rewrite, Caller)>,
    functions: &[Function],
    is_applied: bool,
    call: impl FnOnce(usize) -> bool,
) -> bool {
    if rewrite.as_ref().is_some_and(|(rewrite, _)| with(|hooks| hooks.recorder.is_skipped(rewrite))) {
        return false;
    }
    let is_recorded =
        rewrite.map(|(rewrite, caller)| with(|hooks| hooks.recorder.begin(rewrite, caller))).is_some();
    let has_succeeded = call(unhook(functions));
    set(functions, true);
    if is_recorded {
        with(|hooks| hooks.recorder.end(has_succeeded, is_applied));
    }
    has_succeeded
}

/// One overload calls the other, so both are unhooked.
fn traced_fold(functions: [Function; 2], op: usize, call: impl FnOnce(usize) -> bool) -> bool {
    let (folder, in_hand) = with(|hooks| (hooks.recorder.folder_of(op), hooks.in_hand.take()));
    let caller = if in_hand == Some(op) { Caller::Driver } else { Caller::Other };
    attempt(folder.map(|folder| (folder, caller)), &functions, false, call)
}

unsafe extern "C" fn simplify_regions(
    rewriter: usize,
    regions: usize,
    count: usize,
    merges_blocks: bool,
) -> bool {
    type Simplify = unsafe extern "C" fn(usize, usize, usize, bool) -> bool;
    attempt(
        Some((Rewrite::region_simplification(), Caller::Driver)),
        &[Function::SimplifyRegions],
        true,
        |simplify| {
            // SAFETY: the function has this type, and the arguments are the caller's.
            unsafe { transmute::<usize, Simplify>(simplify)(rewriter, regions, count, merges_blocks) }
        },
    )
}

/// The greedy driver asks this first of each op, so by then it has applied the last fold and has erased nothing since.
unsafe extern "C" fn is_trivially_dead(op: usize) -> bool {
    with(|hooks| {
        hooks.recorder.take_due_snapshot();
        hooks.in_hand = Some(op);
    });
    attempt(None, &[Function::IsTriviallyDead], false, |ask| {
        // SAFETY: the function has this type, and the argument is the caller's.
        unsafe { transmute::<usize, unsafe extern "C" fn(usize) -> bool>(ask)(op) }
    })
}

unsafe extern "C" fn fold(op: usize, results: usize) -> bool {
    traced_fold([Function::Fold, Function::FoldWithConstants], op, |fold| {
        // SAFETY: the function has this type, and the arguments are the caller's.
        unsafe { transmute::<usize, unsafe extern "C" fn(usize, usize) -> bool>(fold)(op, results) }
    })
}

unsafe extern "C" fn fold_with_constants(op: usize, constants: usize, count: usize, results: usize) -> bool {
    type Fold = unsafe extern "C" fn(usize, usize, usize, usize) -> bool;
    traced_fold([Function::FoldWithConstants, Function::Fold], op, |fold| {
        // SAFETY: the function has this type, and the arguments are the caller's.
        unsafe { transmute::<usize, Fold>(fold)(op, constants, count, results) }
    })
}

/// An `llvm::function_ref` that takes a pattern.
#[repr(C)]
struct Callback<R> {
    call: Option<unsafe extern "C" fn(usize, usize) -> R>,
    data: usize,
}

impl<R> Callback<R> {
    fn on(&self, pattern: usize) -> Option<R> {
        // SAFETY: it was given for just this, and lives as long as the call that it was given to.
        self.call.map(|call| unsafe { call(self.data, pattern) })
    }
}

/// One call of `PatternApplicator::matchAndRewrite`, whose callbacks frame each attempt.
struct Application {
    op: usize,
    is_conversion: bool,
    can_apply: Callback<bool>,
    on_failure: Callback<()>,
    on_success: Callback<bool>,
    is_open: Cell<bool>,
    /// A conversion fails unless each op is converted, so there a skipped pattern must seem to have applied if no other does.
    pretends: Cell<bool>,
}

type ApplyPatterns =
    unsafe extern "C" fn(usize, usize, usize, Callback<bool>, Callback<()>, Callback<bool>) -> bool;

unsafe extern "C" fn apply_patterns(
    applicator: usize,
    op: usize,
    rewriter: usize,
    can_apply: Callback<bool>,
    on_failure: Callback<()>,
    on_success: Callback<bool>,
) -> bool {
    let is_conversion =
        with(|hooks| hooks.recorder.memory.has_virtual_method(rewriter, hooks.erase_in_conversion));
    let (is_open, pretends) = Default::default();
    let application = Application { op, is_conversion, can_apply, on_failure, on_success, is_open, pretends };
    let data = &raw const application as usize;
    // SAFETY: the function has this type, and the application outlives the call.
    let has_applied = unsafe {
        transmute::<usize, ApplyPatterns>(unhook(&[Function::ApplyPatterns]))(
            applicator,
            op,
            rewriter,
            Callback { call: Some(before_attempt), data },
            Callback { call: Some(after_failure), data },
            Callback { call: Some(after_success), data },
        )
    };
    set(&[Function::ApplyPatterns], true);
    has_applied || application.pretends.get()
}

impl Application {
    /// # Safety
    ///
    /// `data` must come from [`apply_patterns`].
    unsafe fn at<'a>(data: usize) -> &'a Self {
        // The call is past its first bytes, and a pattern may apply others.
        set(&[Function::ApplyPatterns], true);
        // SAFETY: as the caller promises.
        unsafe { &*(data as *const Self) }
    }

    fn close(&self, has_succeeded: bool) {
        if self.is_open.take() {
            with(|hooks| hooks.recorder.end(has_succeeded, true));
        }
    }
}

unsafe extern "C" fn before_attempt(data: usize, pattern: usize) -> bool {
    // SAFETY: it is this callback's data.
    let application = unsafe { Application::at(data) };
    let rewrite = with(|hooks| hooks.recorder.pattern(pattern, application.op));
    if with(|hooks| hooks.recorder.is_skipped(&rewrite)) {
        application.pretends.set(application.is_conversion);
        return false;
    }
    let can_apply = application.can_apply.on(pattern).unwrap_or(true);
    if can_apply {
        let caller = if application.is_conversion { Caller::Conversion } else { Caller::Driver };
        with(|hooks| hooks.recorder.begin(rewrite, caller));
        application.is_open.set(true);
    }
    can_apply
}

unsafe extern "C" fn after_failure(data: usize, pattern: usize) {
    // SAFETY: it is this callback's data.
    let application = unsafe { Application::at(data) };
    application.close(false);
    application.on_failure.on(pattern);
}

unsafe extern "C" fn after_success(data: usize, pattern: usize) -> bool {
    // SAFETY: it is this callback's data.
    let application = unsafe { Application::at(data) };
    application.close(true);
    application.on_success.on(pattern).unwrap_or(true)
}
