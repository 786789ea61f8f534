//! From LLVM IR to an object file for this machine.

use std::ffi::{CStr, c_void};

use inkwell::OptimizationLevel;
use inkwell::context::Context;
use inkwell::llvm_sys::LLVMDiagnosticSeverity;
use inkwell::llvm_sys::core::{
    LLVMContextSetDiagnosticHandler, LLVMGetDiagInfoDescription, LLVMGetDiagInfoSeverity,
};
use inkwell::llvm_sys::prelude::LLVMDiagnosticInfoRef;
use inkwell::module::{Linkage, Module};
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::{CodeModel, FileType, InitializationConfig, RelocMode, Target, TargetMachine};
use inkwell::types::BasicTypeEnum;

use super::get_or_try;
use crate::code::{Code, GLOBALS_TABLE, HOOKS, MainResult};
use crate::protocol::{CodeOptions, Diagnostic, Failure, OptLevel};

/// One for each level, made when it is first needed.
#[derive(Default)]
pub struct Machines([[Option<TargetMachine>; 4]; 2]);

fn broken(error: impl std::fmt::Display) -> Failure {
    Failure::Broken(format!("LLVM cannot compile for this machine: {error}"))
}

/// A loop's hint that is not followed brings a warning, which could pass for the fatal stderr of a later crash.
pub fn quiet_context() -> Context {
    extern "C" fn keep_errors(diagnostic: LLVMDiagnosticInfoRef, _: *mut c_void) {
        // SAFETY: LLVM passes a live diagnostic, and its description is a C string.
        unsafe {
            if LLVMGetDiagInfoSeverity(diagnostic) == LLVMDiagnosticSeverity::LLVMDSError {
                // As LLVM's own handler does.
                eprintln!(
                    "error: {}",
                    CStr::from_ptr(LLVMGetDiagInfoDescription(diagnostic)).to_string_lossy()
                );
                super::guard::exit(1);
            }
        }
    }
    let context = Context::create();
    // SAFETY: the context is alive, and the handler needs no data.
    unsafe { LLVMContextSetDiagnosticHandler(context.raw(), Some(keep_errors), std::ptr::null_mut()) };
    context
}

impl Machines {
    pub fn compile(&mut self, module: &Module, options: CodeOptions) -> Result<Code, Failure> {
        let CodeOptions { level, is_generic_cpu } = options;
        let machine =
            get_or_try(&mut self.0[usize::from(is_generic_cpu)][level as usize], || host_machine(options))?;
        let result = main_result(module).ok_or_else(MainResult::missing)?;
        module.set_triple(&machine.get_triple());
        module.set_data_layout(&machine.get_target_data().get_data_layout());
        let options = PassBuilderOptions::create();
        options.set_loop_vectorization(true);
        options.set_loop_slp_vectorization(true);
        module.run_passes(&format!("default<{level}>"), machine, options).map_err(broken)?;
        // After optimising, because the table makes the globals escape.
        let global_sizes = Some(add_globals_table(module, machine));
        let hook_counts = HOOKS.map(|(list, name)| expose(module, list, &name.to_string_lossy()));
        let object = machine.write_to_memory_buffer(module, FileType::Object);
        let object = object.map_err(|error| {
            Failure::Refused(Diagnostic { message: error.to_string(), ..Diagnostic::default() })
        })?;
        Ok(Code { object: object.as_slice().to_vec(), result, global_sizes, hook_counts })
    }
}

/// `mlir-runner` uses this processor's features too.
fn host_machine(CodeOptions { level, is_generic_cpu }: CodeOptions) -> Result<TargetMachine, Failure> {
    Target::initialize_native(&InitializationConfig::default()).map_err(broken)?;
    let triple = TargetMachine::get_default_triple();
    let (cpu, features) = match is_generic_cpu {
        true => ("generic".to_owned(), String::new()),
        false => (
            TargetMachine::get_host_cpu_name().to_string(),
            TargetMachine::get_host_cpu_features().to_string(),
        ),
    };
    let level = match level {
        OptLevel::O0 => OptimizationLevel::None,
        OptLevel::O1 => OptimizationLevel::Less,
        OptLevel::O2 => OptimizationLevel::Default,
        OptLevel::O3 => OptimizationLevel::Aggressive,
    };
    let target = Target::from_triple(&triple).map_err(broken)?;
    target
        .create_target_machine(&triple, &cpu, &features, level, RelocMode::PIC, CodeModel::Small)
        .ok_or_else(|| broken(&cpu))
}

fn main_result(module: &Module) -> Option<MainResult> {
    let main = module
        .get_function("main")
        .filter(|main| main.count_params() == 0 && main.count_basic_blocks() > 0)?;
    match main.get_type().get_return_type() {
        None => Some(MainResult::Nothing),
        Some(BasicTypeEnum::IntType(ty)) if ty.get_bit_width() == 32 => Some(MainResult::I32),
        Some(BasicTypeEnum::IntType(ty)) if ty.get_bit_width() == 64 => Some(MainResult::I64),
        Some(BasicTypeEnum::FloatType(ty)) if ty == module.get_context().f32_type() => Some(MainResult::F32),
        Some(_) => None,
    }
}

/// Makes one of LLVM's special arrays an ordinary one, and returns its length.
fn expose(module: &Module, list: &str, name: &str) -> usize {
    let Some(global) = module.get_global(list) else { return 0 };
    global.set_name(name);
    global.set_linkage(Linkage::External);
    global.get_value_type().into_array_type().len() as usize
}

fn add_globals_table(module: &Module, machine: &TargetMachine) -> Vec<usize> {
    let layout = machine.get_target_data();
    let (addresses, sizes): (Vec<_>, Vec<_>) = (module.get_globals())
        .filter(|global| {
            !global.is_constant()
                && !global.is_declaration()
                && !global.get_name().to_bytes().starts_with(b"llvm.")
        })
        .map(|global| (global.as_pointer_value(), layout.get_abi_size(&global.get_value_type()) as usize))
        .unzip();
    let table = module.get_context().ptr_type(inkwell::AddressSpace::default()).const_array(&addresses);
    module.add_global(table.get_type(), None, &GLOBALS_TABLE.to_string_lossy()).set_initializer(&table);
    sizes
}
