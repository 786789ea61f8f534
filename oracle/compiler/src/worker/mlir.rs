//! What only MLIR can do: parse, verify, print, run passes and translate.
//!
//! Text goes through the C API as bytes, because melior's wrappers take neither bytecode nor text that is not UTF-8.

use std::cell::RefCell;
use std::ffi::{CStr, c_void};

use melior::dialect::DialectRegistry;
use melior::ir::operation::{OperationLike, OperationPrintingFlags};
use melior::ir::{BlockLike, Module, OperationRef};
use melior::pass::PassManager;
use melior::{Context, StringRef, utility};
use mlir_sys as sys;
use rustc_hash::FxHashMap;

use crate::protocol::{Diagnostic, Failure, Form, OpNames};

pub struct Mlir {
    registry: DialectRegistry,
}

impl Mlir {
    pub fn new() -> Self {
        let registry = DialectRegistry::new();
        utility::register_all_dialects(&registry);
        utility::register_all_passes();
        // Otherwise libdevice's square root is approximate, and its last bit on a GPU would be taken for a fault.
        let options = [c"mlir-hunt", c"--nvvm-reflect-add=__CUDA_PREC_SQRT=1"].map(CStr::as_ptr);
        // SAFETY: these are as many C strings as are counted.
        unsafe { inkwell::llvm_sys::support::LLVMParseCommandLineOptions(2, options.as_ptr(), c"".as_ptr()) };
        Self { registry }
    }

    /// Dialects load when they are first needed.
    pub fn new_context(&self) -> Context {
        let context = Context::new_with_registry(&self.registry, false);
        utility::register_all_llvm_translations(&context);
        context
    }
}

pub fn text_from(call: impl FnOnce(sys::MlirStringCallback, *mut c_void)) -> String {
    String::from_utf8(bytes_from(call))
        .unwrap_or_else(|it| String::from_utf8_lossy(it.as_bytes()).into_owned())
}

/// Gathers what a C API function hands to its string callback.
fn bytes_from(call: impl FnOnce(sys::MlirStringCallback, *mut c_void)) -> Vec<u8> {
    unsafe extern "C" fn append(piece: sys::MlirStringRef, bytes: *mut c_void) {
        if piece.length > 0 {
            // SAFETY: MLIR passes a live string, and the pointer is the one to `bytes` below.
            unsafe {
                (*bytes.cast::<Vec<u8>>())
                    .extend(std::slice::from_raw_parts(piece.data.cast::<u8>(), piece.length))
            };
        }
    }
    let mut bytes: Vec<u8> = Vec::new();
    call(Some(append), (&raw mut bytes).cast());
    bytes
}

/// Runs a step that may fail, and returns its first error if it does.
fn diagnosed<T>(context: &Context, step: impl FnOnce() -> Option<T>) -> Result<T, Diagnostic> {
    unsafe extern "C" fn keep_first(
        diagnostic: sys::MlirDiagnostic,
        first: *mut c_void,
    ) -> sys::MlirLogicalResult {
        // SAFETY: MLIR passes a live diagnostic, and the pointer is the one to `first` below.
        unsafe {
            if sys::mlirDiagnosticGetSeverity(diagnostic) == sys::MlirDiagnosticSeverity_MlirDiagnosticError {
                (*first.cast::<RefCell<Option<Diagnostic>>>()).borrow_mut().get_or_insert_with(|| {
                    Diagnostic {
                        message: text_from(|callback, data| {
                            sys::mlirDiagnosticPrint(diagnostic, callback, data)
                        }),
                        location: text_from(|callback, data| {
                            sys::mlirLocationPrint(sys::mlirDiagnosticGetLocation(diagnostic), callback, data)
                        }),
                    }
                });
            }
        }
        sys::MlirLogicalResult { value: 1 }
    }
    let first: RefCell<Option<Diagnostic>> = RefCell::default();
    // SAFETY: the handler is detached while `first` is still alive.
    let result = unsafe {
        let handler = sys::mlirContextAttachDiagnosticHandler(
            context.to_raw(),
            Some(keep_first),
            (&raw const first).cast_mut().cast(),
            None,
        );
        let result = step();
        sys::mlirContextDetachDiagnosticHandler(context.to_raw(), handler);
        result
    };
    result.ok_or_else(|| first.take().unwrap_or_default())
}

pub fn parse<'c>(context: &'c Context, source: &[u8]) -> Result<Module<'c>, Failure> {
    // The lexer reads one byte past the end.
    let terminated = [source, &[0]].concat();
    let text = sys::MlirStringRef { data: terminated.as_ptr().cast(), length: source.len() };
    // SAFETY: the text outlives the call, and the module is ours to own.
    diagnosed(context, || unsafe {
        Module::from_option_raw(sys::mlirModuleCreateParse(context.to_raw(), text))
    })
    .map_err(Failure::Refused)
}

pub fn print(module: &Module, form: Form) -> String {
    let flags = match form {
        Form::Custom => OperationPrintingFlags::new(),
        Form::Generic => OperationPrintingFlags::new().print_generic_operation_form(),
        Form::Located => {
            OperationPrintingFlags::new().print_generic_operation_form().enable_debug_info(true, false)
        }
    };
    // SAFETY: the op and the flags are alive.
    text_from(|callback, data| unsafe {
        sys::mlirOperationPrintWithFlags(module.as_operation().to_raw(), flags.to_raw(), callback, data)
    })
}

pub fn bytecode(module: &Module) -> Vec<u8> {
    // SAFETY: the op is alive.
    bytes_from(|callback, data| unsafe {
        sys::mlirOperationWriteBytecode(module.as_operation().to_raw(), callback, data)
    })
}

fn parse_pipeline<'c>(context: &'c Context, pipeline: &str) -> Result<PassManager<'c>, Failure> {
    check_anchors(context, pipeline)?;
    let manager = PassManager::new(context);
    // Verifying apart tells a pass that refuses from one that breaks the IR.
    manager.enable_verifier(false);
    let wrapped = format!("builtin.module({pipeline})");
    let mut is_parsed = false;
    let complaint = text_from(|callback, data| {
        // SAFETY: the manager and the text are alive.
        let status = unsafe {
            sys::mlirParsePassPipeline(
                manager.as_operation_pass_manager().to_raw(),
                StringRef::new(&wrapped).to_raw(),
                callback,
                data,
            )
        };
        is_parsed = status.value != 0;
    });
    if !is_parsed {
        let reason = complaint.lines().next().unwrap_or_default();
        return Err(Failure::BadPipeline(reason.rsplit("error: ").next().unwrap_or(reason).to_owned()));
    }
    Ok(manager)
}

pub fn expand(context: &Context, pipeline: &str) -> Result<String, Failure> {
    Ok(parse_pipeline(context, pipeline)?.as_operation_pass_manager().to_string())
}

pub fn run_pass(context: &Context, module: &mut Module, pipeline: &str) -> Result<OpNames, Failure> {
    let manager = parse_pipeline(context, pipeline)?;
    diagnosed(context, || manager.run(module).ok()).map_err(Failure::Refused)?;
    diagnosed(context, || module.as_operation().verify().then_some(())).map_err(Failure::InvalidIr)?;
    Ok(op_names(module))
}

/// MLIR takes any name for an anchor, and a pass under a misspelt one never runs.
fn check_anchors(context: &Context, pipeline: &str) -> Result<(), Failure> {
    let before_options = pipeline.split('{').next().unwrap_or_default();
    for anchor in before_options.rsplit('(').skip(1).filter(|&anchor| anchor != "any") {
        context.get_or_load_dialect(anchor.split('.').next().unwrap_or_default());
        if !context.is_registered_operation(anchor) {
            return Err(Failure::BadPipeline(format!("there is no op `{anchor}`")));
        }
    }
    Ok(())
}

fn op_names(module: &Module) -> OpNames {
    let top = std::iter::successors(module.body().first_operation(), |op| op.next_in_block());
    let kernels = top.filter(|op| op.name().as_string_ref().as_str() == Ok("gpu.module"));
    OpNames { all: names_in([module.as_operation()]), on_device: names_in(kernels) }
}

/// Sorted.
fn names_in<'c: 'a, 'a>(roots: impl IntoIterator<Item = OperationRef<'c, 'a>>) -> Vec<String> {
    /// Names are interned, so an address identifies one.
    type Names = FxHashMap<*const c_void, String>;
    unsafe extern "C" fn note(op: sys::MlirOperation, names: *mut c_void) -> sys::MlirWalkResult {
        // SAFETY: MLIR passes a live op, and the pointer is the one to `names` below.
        unsafe {
            let name = sys::mlirOperationGetName(op);
            let text =
                || StringRef::from_raw(sys::mlirIdentifierStr(name)).as_str().unwrap_or_default().to_owned();
            (*names.cast::<Names>()).entry(name.ptr).or_insert_with(text);
        }
        sys::MlirWalkResult_MlirWalkResultAdvance
    }
    let mut names = Names::default();
    for root in roots {
        // SAFETY: the op is alive, and `names` outlives the walk.
        unsafe {
            sys::mlirOperationWalk(
                root.to_raw(),
                Some(note),
                (&raw mut names).cast(),
                sys::MlirWalkOrder_MlirWalkPreOrder,
            )
        };
    }
    let mut names: Vec<String> = names.into_values().collect();
    names.sort_unstable();
    names
}

pub fn translate<'c>(
    context: &Context,
    module: &Module,
    llvm: &'c inkwell::context::Context,
) -> Result<inkwell::module::Module<'c>, Failure> {
    // SAFETY: both contexts are alive, and a module that is not null is ours to own.
    let translation = diagnosed(context, || unsafe {
        let raw = sys::mlirTranslateModuleToLLVMIR(module.as_operation().to_raw(), llvm.raw().cast());
        (!raw.is_null()).then(|| inkwell::module::Module::new(raw.cast()))
    });
    let translation = translation.map_err(Failure::Refused)?;
    match translation.verify() {
        Ok(()) => Ok(translation),
        Err(complaint) => {
            let message = complaint.to_string_lossy().lines().next().unwrap_or_default().to_owned();
            Err(Failure::InvalidIr(Diagnostic { message, ..Diagnostic::default() }))
        }
    }
}
