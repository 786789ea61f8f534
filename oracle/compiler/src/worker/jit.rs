//! One ORC JIT that lasts as long as the worker. Each program is linked into it, run, and removed.

use std::ffi::{CStr, CString};
use std::mem::transmute;
use std::ptr;

use inkwell::llvm_sys::core::LLVMCreateMemoryBufferWithMemoryRangeCopy;
use inkwell::llvm_sys::error::{LLVMDisposeErrorMessage, LLVMErrorRef, LLVMGetErrorMessage};
use inkwell::llvm_sys::orc2::lljit::*;
use inkwell::llvm_sys::orc2::*;
use inkwell::targets::{InitializationConfig, Target};
use mlir_hunt_runtime::Symbol;

use crate::code::{Code, GLOBALS_TABLE, HOOKS, MainResult};
use crate::protocol::Failure;

pub struct Jit(LLVMOrcLLJITRef);

pub struct Linked<'j> {
    jit: &'j Jit,
    tracker: LLVMOrcResourceTrackerRef,
    pub main: Main,
    /// Each mutable global with its first contents.
    globals: Vec<(*mut u8, Vec<u8>)>,
}

#[derive(Clone, Copy)]
pub struct Main {
    address: *const (),
    result: MainResult,
    /// The constructors and the destructors, in the linked code.
    hooks: [*const [Hook]; 2],
}

/// An entry of `llvm.global_ctors`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Hook {
    priority: i32,
    function: Option<unsafe extern "C" fn()>,
    data: *const (),
}

/// # Safety
///
/// `error` must be null or an error that nothing else owns.
unsafe fn checked(error: LLVMErrorRef) -> Result<(), String> {
    if error.is_null() {
        return Ok(());
    }
    // SAFETY: getting the message consumes the error, and the message is ours to free.
    unsafe {
        let message = LLVMGetErrorMessage(error);
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        LLVMDisposeErrorMessage(message);
        Err(text)
    }
}

thread_local! {
    /// ORC tells its reporter which symbol is missing, and the caller only that something failed.
    static REPORTED: std::cell::Cell<Option<String>> = const { std::cell::Cell::new(None) };
}

extern "C" fn report(_: *mut std::ffi::c_void, error: LLVMErrorRef) {
    // SAFETY: the reporter owns the error.
    REPORTED.set(unsafe { checked(error) }.err());
}

impl Jit {
    /// Code finds `runtime`, then the print helpers, then what the process has.
    pub fn new(runtime: &[Symbol]) -> Result<Self, Failure> {
        let broken = |message| Failure::Broken(format!("cannot start the JIT: {message}"));
        Target::initialize_native(&InitializationConfig::default()).map_err(broken)?;
        // SAFETY: the JIT takes the builder, and the library takes the symbols. Their addresses stay valid.
        unsafe {
            let mut jit = ptr::null_mut();
            checked(LLVMOrcCreateLLJIT(&mut jit, LLVMOrcCreateLLJITBuilder())).map_err(broken)?;
            LLVMOrcExecutionSessionSetErrorReporter(
                LLVMOrcLLJITGetExecutionSession(jit),
                report,
                ptr::null_mut(),
            );
            let flags = LLVMJITSymbolGenericFlags::LLVMJITSymbolGenericFlagsExported as u8;
            let mut symbols: Vec<_> = (runtime.iter().chain(&mlir_hunt_runtime::support_symbols()))
                .map(|(name, address)| LLVMOrcCSymbolMapPair {
                    Name: LLVMOrcLLJITMangleAndIntern(jit, CString::new(*name).unwrap_or_default().as_ptr()),
                    Sym: LLVMJITEvaluatedSymbol {
                        Address: *address as u64,
                        Flags: LLVMJITSymbolFlags { GenericFlags: flags, TargetFlags: 0 },
                    },
                })
                .collect();
            let unit = LLVMOrcAbsoluteSymbols(symbols.as_mut_ptr(), symbols.len());
            checked(LLVMOrcJITDylibDefine(LLVMOrcLLJITGetMainJITDylib(jit), unit)).map_err(broken)?;
            Ok(Self(jit))
        }
    }

    pub fn link(&self, code: &Code) -> Result<Linked<'_>, Failure> {
        // SAFETY: the JIT takes the copy of the object. The table has one valid address for each size.
        unsafe {
            let tracker = LLVMOrcJITDylibCreateResourceTracker(LLVMOrcLLJITGetMainJITDylib(self.0));
            let mut linked = Linked {
                jit: self,
                tracker,
                main: Main {
                    address: ptr::null(),
                    result: code.result,
                    hooks: [&[]; 2].map(|none: &[Hook; 0]| none as _),
                },
                globals: Vec::new(),
            };
            let object = LLVMCreateMemoryBufferWithMemoryRangeCopy(
                code.object.as_ptr().cast(),
                code.object.len(),
                c"program".as_ptr(),
            );
            checked(LLVMOrcLLJITAddObjectFileWithRT(self.0, tracker, object)).map_err(Failure::Unlinkable)?;
            linked.main.address = self.look_up(c"main")?;
            for (position, count) in code.hook_counts.into_iter().enumerate().filter(|&(_, count)| count > 0)
            {
                linked.main.hooks[position] =
                    ptr::slice_from_raw_parts(self.look_up(HOOKS[position].1)?.cast(), count);
            }
            let Some(sizes) = &code.global_sizes else { return Ok(linked) };
            let table = self.look_up(GLOBALS_TABLE)?.cast::<*mut u8>();
            for (position, &size) in sizes.iter().enumerate() {
                let global = table.add(position).read();
                linked.globals.push((global, std::slice::from_raw_parts(global, size).to_vec()));
            }
            Ok(linked)
        }
    }

    fn look_up(&self, name: &CStr) -> Result<*const (), Failure> {
        let mut address = 0;
        // SAFETY: the JIT is alive, and the error is ours.
        let found = unsafe { checked(LLVMOrcLLJITLookup(self.0, &mut address, name.as_ptr())) };
        found
            .map(|()| address as *const ())
            .map_err(|message| Failure::Unlinkable(REPORTED.take().unwrap_or(message)))
    }
}

impl Linked<'_> {
    pub fn reset_globals(&self) {
        for (global, contents) in &self.globals {
            // SAFETY: the global is linked, writable and of this size.
            unsafe { global.copy_from(contents.as_ptr(), contents.len()) };
        }
    }
}

impl Drop for Linked<'_> {
    fn drop(&mut self) {
        // SAFETY: the tracker is ours, and none of its code is running.
        unsafe {
            // If this fails, the next link reports a duplicate `main`.
            let _ = checked(LLVMOrcResourceTrackerRemove(self.tracker));
            LLVMOrcReleaseResourceTracker(self.tracker);
            LLVMOrcSymbolStringPoolClearDeadEntries(LLVMOrcExecutionSessionGetSymbolStringPool(
                LLVMOrcLLJITGetExecutionSession(self.jit.0),
            ));
        }
    }
}

impl Main {
    /// Runs the constructors, `main` and the destructors. Returns the bits of the result, with one NaN for all.
    ///
    /// # Safety
    ///
    /// The code must still be linked. It may do anything, which is why only workers run it.
    pub unsafe fn call(self) -> Option<u64> {
        // SAFETY: the lists and their functions are part of the linked code.
        let run_hooks = |list: usize, order: i64| unsafe {
            let mut hooks = (*self.hooks[list]).to_vec();
            hooks.sort_by_key(|hook| order * i64::from(hook.priority));
            hooks.into_iter().filter_map(|hook| hook.function).for_each(|function| function());
        };
        run_hooks(0, 1);
        // SAFETY: as the caller promises.
        let result = unsafe { self.call_main() };
        run_hooks(1, -1);
        result
    }

    unsafe fn call_main(self) -> Option<u64> {
        // SAFETY: `result` was read from the function's type.
        unsafe {
            match self.result {
                MainResult::Nothing => {
                    transmute::<*const (), extern "C" fn()>(self.address)();
                    None
                }
                MainResult::I32 => {
                    Some(transmute::<*const (), extern "C" fn() -> u32>(self.address)().into())
                }
                MainResult::I64 => Some(transmute::<*const (), extern "C" fn() -> u64>(self.address)()),
                MainResult::F32 => {
                    let number = transmute::<*const (), extern "C" fn() -> f32>(self.address)();
                    Some(if number.is_nan() { 0x7FC0_0000 } else { number.to_bits().into() })
                }
            }
        }
    }
}
