//! What only MLIR can do: parse, verify, print and run passes.
//!
//! It goes through the [C API](super::api), so that the same code serves the linked MLIR and a library.

use std::cell::RefCell;
use std::ffi::{CStr, c_void};
use std::marker::PhantomData;

use melior::dialect::DialectRegistry;
use melior::utility;
use mlir_sys as sys;
use rustc_hash::FxHashMap;

use super::{api, library};
use crate::protocol::{Diagnostic, Failure, Form, Library, OpNames};

pub struct Mlir {
    /// It lasts as long as the worker.
    registry: sys::MlirDialectRegistry,
    pub is_linked: bool,
}

pub struct Context(sys::MlirContext);

pub struct Module<'c>(sys::MlirModule, PhantomData<&'c Context>);

struct PassManager<'c>(sys::MlirPassManager, PhantomData<&'c Context>);

type Handler = unsafe extern "C" fn(sys::MlirDiagnostic, *mut c_void) -> sys::MlirLogicalResult;

impl Mlir {
    pub fn linked() -> Self {
        api::use_linked();
        let registry = std::mem::ManuallyDrop::new(DialectRegistry::new());
        utility::register_all_dialects(&registry);
        utility::register_all_passes();
        // Otherwise libdevice's square root is approximate, and its last bit on a GPU would be taken for a fault.
        let options = [c"mlir-hunt", c"--nvvm-reflect-add=__CUDA_PREC_SQRT=1"].map(CStr::as_ptr);
        // SAFETY: these are as many C strings as are counted.
        unsafe { inkwell::llvm_sys::support::LLVMParseCommandLineOptions(2, options.as_ptr(), c"".as_ptr()) };
        Self { registry: registry.to_raw(), is_linked: true }
    }

    pub fn of(library: &Library) -> Result<Self, String> {
        Ok(Self { registry: library::load(library)?, is_linked: false })
    }

    /// Dialects load when they are first needed.
    pub fn new_context(&self) -> Context {
        // SAFETY: the registry is alive, and the context is ours to own.
        unsafe {
            let context = api::mlirContextCreateWithRegistry(self.registry, false);
            api::optional().mlirRegisterAllLLVMTranslations.inspect(|register| register(context));
            Context(context)
        }
    }
}

fn string_ref(bytes: &[u8]) -> sys::MlirStringRef {
    sys::MlirStringRef { data: bytes.as_ptr().cast(), length: bytes.len() }
}

/// # Safety
///
/// The name's context must be alive.
pub unsafe fn text_of(name: sys::MlirIdentifier) -> String {
    // SAFETY: the name has so many bytes.
    let bytes = unsafe {
        let text = api::mlirIdentifierStr(name);
        std::slice::from_raw_parts(text.data.cast(), text.length)
    };
    String::from_utf8_lossy(bytes).into_owned()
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

/// `None` for a warning or a remark.
///
/// # Safety
///
/// The diagnostic must be alive.
pub unsafe fn describe_error(diagnostic: sys::MlirDiagnostic) -> Option<Diagnostic> {
    // SAFETY: as the caller promises.
    unsafe {
        let is_error =
            api::mlirDiagnosticGetSeverity(diagnostic) == sys::MlirDiagnosticSeverity_MlirDiagnosticError;
        let location = api::mlirDiagnosticGetLocation(diagnostic);
        is_error.then(|| Diagnostic {
            message: text_from(|callback, data| api::mlirDiagnosticPrint(diagnostic, callback, data)),
            location: text_from(|callback, data| api::mlirLocationPrint(location, callback, data)),
        })
    }
}

impl Context {
    /// # Safety
    ///
    /// `data` must be what `handler` expects, for as long as `step` runs.
    pub unsafe fn with_handler<T>(&self, handler: Handler, data: *mut c_void, step: impl FnOnce() -> T) -> T {
        // SAFETY: the handler is detached before this returns.
        unsafe {
            let attached = api::mlirContextAttachDiagnosticHandler(self.0, Some(handler), data, None);
            let result = step();
            api::mlirContextDetachDiagnosticHandler(self.0, attached);
            result
        }
    }

    /// Runs a step that may fail, and returns its first error if it does.
    pub fn diagnosed<T>(&self, step: impl FnOnce() -> Option<T>) -> Result<T, Diagnostic> {
        unsafe extern "C" fn keep_first(
            diagnostic: sys::MlirDiagnostic,
            first: *mut c_void,
        ) -> sys::MlirLogicalResult {
            // SAFETY: MLIR passes a live diagnostic, and the pointer is the one to `first` below.
            unsafe {
                let mut first = (*first.cast::<RefCell<Option<Diagnostic>>>()).borrow_mut();
                *first = first.take().or_else(|| describe_error(diagnostic));
            }
            sys::MlirLogicalResult { value: 1 }
        }
        let first: RefCell<Option<Diagnostic>> = RefCell::default();
        // SAFETY: `first` outlives the step.
        let result = unsafe { self.with_handler(keep_first, (&raw const first).cast_mut().cast(), step) };
        result.ok_or_else(|| first.take().unwrap_or_default())
    }

    pub fn allow_unknown_dialects(&self, allows: bool) {
        // SAFETY: the context is alive.
        unsafe { api::mlirContextSetAllowUnregisteredDialects(self.0, allows) }
    }

    pub fn parse(&self, source: &[u8]) -> Result<Module<'_>, Failure> {
        // The lexer reads one byte past the end.
        let terminated = [source, &[0]].concat();
        // SAFETY: the text outlives the call, and a module that is not null is ours to own.
        let parse = || unsafe { api::mlirModuleCreateParse(self.0, string_ref(&terminated[..source.len()])) };
        let module = self.diagnosed(|| Some(parse()).filter(|module| !module.ptr.is_null()));
        module.map(|module| Module(module, PhantomData)).map_err(Failure::Refused)
    }

    fn parse_pipeline(&self, pipeline: &str) -> Result<PassManager<'_>, Failure> {
        self.check_anchors(pipeline)?;
        // SAFETY: the context is alive, and the manager is ours to own.
        let manager = PassManager(unsafe { api::mlirPassManagerCreate(self.0) }, PhantomData);
        let (wrapped, mut is_parsed) = (format!("builtin.module({pipeline})"), false);
        // SAFETY: the manager and the text are alive.
        let complaint = text_from(|callback, data| unsafe {
            // Verifying apart tells a pass that refuses from one that breaks the IR.
            api::mlirPassManagerEnableVerifier(manager.0, false);
            let status =
                api::mlirParsePassPipeline(manager.top(), string_ref(wrapped.as_bytes()), callback, data);
            is_parsed = status.value != 0;
        });
        if !is_parsed {
            let reason = complaint.lines().next().unwrap_or_default();
            return Err(Failure::BadPipeline(reason.rsplit("error: ").next().unwrap_or(reason).to_owned()));
        }
        Ok(manager)
    }

    /// MLIR takes any name for an anchor, and a pass under a misspelt one never runs.
    fn check_anchors(&self, pipeline: &str) -> Result<(), Failure> {
        let before_options = pipeline.split('{').next().unwrap_or_default();
        for anchor in before_options.rsplit('(').skip(1).filter(|&anchor| anchor != "any") {
            let dialect = anchor.split('.').next().unwrap_or_default();
            // SAFETY: the context and the names are alive.
            let is_registered = unsafe {
                api::mlirContextGetOrLoadDialect(self.0, string_ref(dialect.as_bytes()));
                api::mlirContextIsRegisteredOperation(self.0, string_ref(anchor.as_bytes()))
            };
            if !is_registered {
                return Err(Failure::BadPipeline(format!("there is no op `{anchor}`")));
            }
        }
        Ok(())
    }

    pub fn expand(&self, pipeline: &str) -> Result<String, Failure> {
        let manager = self.parse_pipeline(pipeline)?;
        // SAFETY: the manager is alive.
        Ok(text_from(|callback, data| unsafe { api::mlirPrintPassPipeline(manager.top(), callback, data) }))
    }

    pub fn run_pass(&self, module: &mut Module, pipeline: &str) -> Result<OpNames, Failure> {
        let manager = self.parse_pipeline(pipeline)?;
        // SAFETY: the manager and the module are alive.
        unsafe {
            let run = || (api::mlirPassManagerRunOnOp(manager.0, module.op()).value != 0).then_some(());
            self.diagnosed(run).map_err(Failure::Refused)?;
            self.diagnosed(|| api::mlirOperationVerify(module.op()).then_some(()))
                .map_err(Failure::InvalidIr)?;
        }
        Ok(module.op_names())
    }
}

impl Module<'_> {
    pub fn op(&self) -> sys::MlirOperation {
        // SAFETY: the module is alive.
        unsafe { api::mlirModuleGetOperation(self.0) }
    }

    pub fn print(&self, form: Form) -> String {
        // SAFETY: the op is alive.
        unsafe { print(self.op(), form) }
    }

    pub fn bytecode(&self) -> Vec<u8> {
        // SAFETY: the op is alive.
        bytes_from(|callback, data| unsafe { api::mlirOperationWriteBytecode(self.op(), callback, data) })
    }

    fn op_names(&self) -> OpNames {
        // SAFETY: the module is alive, and its list of ops is followed only up to its null.
        unsafe {
            let some = |op: sys::MlirOperation| (!op.ptr.is_null()).then_some(op);
            let first = some(api::mlirBlockGetFirstOperation(api::mlirModuleGetBody(self.0)));
            let top = std::iter::successors(first, |&op| some(api::mlirOperationGetNextInBlock(op)));
            let kernels = top
                .filter(|&op| text_of(api::mlirOperationGetName(op)) == mlir_hunt_ops::gpu::ModuleOp::NAME);
            OpNames { all: names_in([self.op()]), on_device: names_in(kernels) }
        }
    }
}

/// # Safety
///
/// The op must be alive.
pub unsafe fn print(op: sys::MlirOperation, form: Form) -> String {
    // SAFETY: the op and the flags are alive.
    text_from(|callback, data| unsafe {
        let flags = api::mlirOpPrintingFlagsCreate();
        if form != Form::Custom {
            api::mlirOpPrintingFlagsPrintGenericOpForm(flags);
        }
        api::mlirOpPrintingFlagsEnableDebugInfo(flags, form == Form::Located, false);
        api::mlirOperationPrintWithFlags(op, flags, callback, data);
        api::mlirOpPrintingFlagsDestroy(flags);
    })
}

/// Sorted.
///
/// # Safety
///
/// The ops must be alive.
unsafe fn names_in(roots: impl IntoIterator<Item = sys::MlirOperation>) -> Vec<String> {
    /// Names are interned, so an address identifies one.
    type Names = FxHashMap<*const c_void, String>;
    unsafe extern "C" fn note(op: sys::MlirOperation, names: *mut c_void) -> sys::MlirWalkResult {
        // SAFETY: MLIR passes a live op, and the pointer is the one to `names` below.
        unsafe {
            let name = api::mlirOperationGetName(op);
            (*names.cast::<Names>()).entry(name.ptr).or_insert_with(|| text_of(name));
        }
        sys::MlirWalkResult_MlirWalkResultAdvance
    }
    let mut names = Names::default();
    for root in roots {
        // SAFETY: `names` outlives the walk.
        unsafe {
            api::mlirOperationWalk(
                root,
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

impl PassManager<'_> {
    fn top(&self) -> sys::MlirOpPassManager {
        // SAFETY: the manager is alive.
        unsafe { api::mlirPassManagerGetAsOpPassManager(self.0) }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: it is ours, and all that borrowed it is gone.
        unsafe { api::mlirContextDestroy(self.0) }
    }
}

impl Drop for Module<'_> {
    fn drop(&mut self) {
        // SAFETY: it is ours.
        unsafe { api::mlirModuleDestroy(self.0) }
    }
}

impl Drop for PassManager<'_> {
    fn drop(&mut self) {
        // SAFETY: it is ours.
        unsafe { api::mlirPassManagerDestroy(self.0) }
    }
}
