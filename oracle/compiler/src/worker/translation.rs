//! From the LLVM dialect to LLVM IR.

use std::ffi::{CStr, c_char, c_void};

use inkwell::memory_buffer::MemoryBuffer;
use mlir_sys as sys;

use super::mlir::{Context, Module, describe_error};
use super::{api, guard};
use crate::death::REFUSAL_STATUS;
use crate::protocol::{Diagnostic, Failure};

type Llvm = inkwell::context::Context;

fn first_line(complaint: &str) -> Diagnostic {
    Diagnostic { message: complaint.lines().next().unwrap_or_default().to_owned(), ..Diagnostic::default() }
}

fn verified(translation: inkwell::module::Module) -> Result<inkwell::module::Module, Failure> {
    let complaint = translation.verify().err();
    complaint.map_or(Ok(translation), |it| Err(Failure::InvalidIr(first_line(&it.to_string_lossy()))))
}

/// By the linked MLIR.
pub fn translate<'c>(
    context: &Context,
    module: &Module,
    llvm: &'c Llvm,
) -> Result<inkwell::module::Module<'c>, Failure> {
    // SAFETY: both contexts are alive, and a module that is not null is ours to own.
    let translation = context.diagnosed(|| unsafe {
        let raw = sys::mlirTranslateModuleToLLVMIR(module.op(), llvm.raw().cast());
        (!raw.is_null()).then(|| inkwell::module::Module::new(raw.cast()))
    });
    verified(translation.map_err(Failure::Refused)?)
}

pub fn parse<'c>(text: &str, llvm: &'c Llvm) -> Result<inkwell::module::Module<'c>, Failure> {
    let terminated = [text.as_bytes(), &[0]].concat();
    let module =
        llvm.create_module_from_ir(MemoryBuffer::create_from_memory_range_copy(&terminated, "program"));
    verified(module.map_err(|error| Failure::Refused(first_line(&error.to_string_lossy())))?)
}

/// By a library. `None` if it exports no way to do so.
pub fn translate_to_text(context: &Context, module: &Module) -> Option<Result<String, Failure>> {
    api::optional().mlirRegisterAllLLVMTranslations?;
    through_llvms_api(context, module).or_else(|| at_once(context, module).map(Ok))
}

fn through_llvms_api(context: &Context, module: &Module) -> Option<Result<String, Failure>> {
    let api = api::optional();
    let (create, translate) = (api.LLVMContextCreate?, api.mlirTranslateModuleToLLVMIR?);
    let (print, dispose) = (api.LLVMPrintModuleToString?, api.LLVMContextDispose?);
    // SAFETY: the translation is printed only if there is one, and its context frees it.
    unsafe {
        let llvm = create();
        let translation = context.diagnosed(|| Some(translate(module.op(), llvm)).filter(|it| !it.is_null()));
        let text = translation.map(|translation| take_string(print(translation)));
        dispose(llvm);
        Some(text.map_err(Failure::Refused))
    }
}

/// This function prints its translation even if there is none, and so crashes. An error ends the worker before that.
fn at_once(context: &Context, module: &Module) -> Option<String> {
    unsafe extern "C" fn leave(diagnostic: sys::MlirDiagnostic, _: *mut c_void) -> sys::MlirLogicalResult {
        // SAFETY: MLIR passes a live diagnostic.
        if let Some(error) = unsafe { describe_error(diagnostic) } {
            eprint!("\n{}", error.message.lines().next().unwrap_or_default());
            guard::exit(REFUSAL_STATUS);
        }
        sys::MlirLogicalResult { value: 1 }
    }
    let translate = api::optional().mlirTranslateModuleToLLVMIRToString?;
    // SAFETY: the handler needs no data, and the module is alive.
    Some(unsafe { context.with_handler(leave, std::ptr::null_mut(), || take_string(translate(module.op()))) })
}

/// # Safety
///
/// `text` must be a C string from `malloc` that nothing else owns.
unsafe fn take_string(text: *mut c_char) -> String {
    // SAFETY: as the caller promises.
    unsafe {
        let owned = CStr::from_ptr(text).to_string_lossy().into_owned();
        libc::free(text.cast());
        owned
    }
}
