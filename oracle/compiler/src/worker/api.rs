//! The functions of MLIR's C API that a worker calls: the linked ones, or those of a library.

#![allow(non_snake_case, clippy::missing_safety_doc)]

use std::ffi::{c_char, c_void};
use std::sync::OnceLock;

use inkwell::llvm_sys::prelude::{LLVMContextRef, LLVMModuleRef};
use mlir_sys::*;

use super::library::Handle;

static API: OnceLock<Api> = OnceLock::new();

fn api() -> &'static Api {
    API.get().expect("a worker chooses its MLIR first")
}

/// A required function gets a wrapper of its name. An optional one is a field of [`optional`].
macro_rules! functions {
    (required { $($name:ident($($parameter:ident: $ty:ty),*) $(-> $result:ty)?;)* }
     optional { $($extra:ident: $extra_type:ty = $linked:expr;)* }) => {
        struct Api {
            $($name: unsafe extern "C" fn($($ty),*) $(-> $result)?,)*
            optional: Optional,
        }

        pub struct Optional {
            $(pub $extra: Option<$extra_type>,)*
        }

        pub fn use_linked() {
            let optional = Optional { $($extra: $linked,)* };
            API.get_or_init(|| Api { $($name: mlir_sys::$name,)* optional });
        }

        pub fn use_library(library: &Handle) -> Result<(), String> {
            // SAFETY: these are the types that MLIR's headers give the functions.
            let api = unsafe {
                let optional = Optional { $($extra: library.function(stringify!($extra)),)* };
                let lacks = |name| format!("it lacks `{name}` of MLIR's C API");
                Api { $($name: library.function(stringify!($name)).ok_or_else(|| lacks(stringify!($name)))?,)* optional }
            };
            API.get_or_init(|| api);
            Ok(())
        }

        $(pub unsafe fn $name($($parameter: $ty),*) $(-> $result)? {
            // SAFETY: as the caller promises.
            unsafe { (api().$name)($($parameter),*) }
        })*
    };
}

pub fn optional() -> &'static Optional {
    &api().optional
}

type Data = *mut c_void;

functions! {
    required {
        mlirAttributePrint(attribute: MlirAttribute, callback: MlirStringCallback, data: Data);
        mlirBlockGetArgument(block: MlirBlock, position: isize) -> MlirValue;
        mlirBlockGetFirstOperation(block: MlirBlock) -> MlirOperation;
        mlirBlockGetNextInRegion(block: MlirBlock) -> MlirBlock;
        mlirBlockGetNumArguments(block: MlirBlock) -> isize;
        mlirContextAttachDiagnosticHandler(
            context: MlirContext, handler: MlirDiagnosticHandler, data: Data, free: Option<unsafe extern "C" fn(Data)>
        ) -> MlirDiagnosticHandlerID;
        mlirContextCreateWithRegistry(registry: MlirDialectRegistry, has_threads: bool) -> MlirContext;
        mlirContextDestroy(context: MlirContext);
        mlirContextDetachDiagnosticHandler(context: MlirContext, handler: MlirDiagnosticHandlerID);
        mlirContextGetOrLoadDialect(context: MlirContext, name: MlirStringRef) -> MlirDialect;
        mlirContextIsRegisteredOperation(context: MlirContext, name: MlirStringRef) -> bool;
        mlirContextSetAllowUnregisteredDialects(context: MlirContext, allows: bool);
        mlirDiagnosticGetLocation(diagnostic: MlirDiagnostic) -> MlirLocation;
        mlirDiagnosticGetSeverity(diagnostic: MlirDiagnostic) -> MlirDiagnosticSeverity;
        mlirDiagnosticPrint(diagnostic: MlirDiagnostic, callback: MlirStringCallback, data: Data);
        mlirDialectHandleInsertDialect(dialect: MlirDialectHandle, registry: MlirDialectRegistry);
        mlirDialectRegistryCreate() -> MlirDialectRegistry;
        mlirIdentifierStr(name: MlirIdentifier) -> MlirStringRef;
        mlirLocationPrint(location: MlirLocation, callback: MlirStringCallback, data: Data);
        mlirModuleCreateParse(context: MlirContext, source: MlirStringRef) -> MlirModule;
        mlirModuleDestroy(module: MlirModule);
        mlirModuleGetBody(module: MlirModule) -> MlirBlock;
        mlirModuleGetOperation(module: MlirModule) -> MlirOperation;
        mlirOpPrintingFlagsCreate() -> MlirOpPrintingFlags;
        mlirOpPrintingFlagsDestroy(flags: MlirOpPrintingFlags);
        mlirOpPrintingFlagsEnableDebugInfo(flags: MlirOpPrintingFlags, is_enabled: bool, is_pretty: bool);
        mlirOpPrintingFlagsPrintGenericOpForm(flags: MlirOpPrintingFlags);
        mlirOperationGetDiscardableAttributeByName(op: MlirOperation, name: MlirStringRef) -> MlirAttribute;
        mlirOperationGetName(op: MlirOperation) -> MlirIdentifier;
        mlirOperationGetNextInBlock(op: MlirOperation) -> MlirOperation;
        mlirOperationGetNumOperands(op: MlirOperation) -> isize;
        mlirOperationGetNumRegions(op: MlirOperation) -> isize;
        mlirOperationGetNumResults(op: MlirOperation) -> isize;
        mlirOperationGetNumSuccessors(op: MlirOperation) -> isize;
        mlirOperationGetOperand(op: MlirOperation, position: isize) -> MlirValue;
        mlirOperationGetRegion(op: MlirOperation, position: isize) -> MlirRegion;
        mlirOperationGetResult(op: MlirOperation, position: isize) -> MlirValue;
        mlirOperationGetSuccessor(op: MlirOperation, position: isize) -> MlirBlock;
        mlirOperationPrintWithFlags(op: MlirOperation, flags: MlirOpPrintingFlags, callback: MlirStringCallback, data: Data);
        mlirOperationVerify(op: MlirOperation) -> bool;
        mlirOperationWalk(op: MlirOperation, callback: MlirOperationWalkCallback, data: Data, order: MlirWalkOrder);
        mlirOperationWriteBytecode(op: MlirOperation, callback: MlirStringCallback, data: Data);
        mlirParsePassPipeline(
            manager: MlirOpPassManager, pipeline: MlirStringRef, callback: MlirStringCallback, data: Data
        ) -> MlirLogicalResult;
        mlirPassManagerCreate(context: MlirContext) -> MlirPassManager;
        mlirPassManagerDestroy(manager: MlirPassManager);
        mlirPassManagerEnableVerifier(manager: MlirPassManager, is_enabled: bool);
        mlirPassManagerGetAsOpPassManager(manager: MlirPassManager) -> MlirOpPassManager;
        mlirPassManagerRunOnOp(manager: MlirPassManager, op: MlirOperation) -> MlirLogicalResult;
        mlirPrintPassPipeline(manager: MlirOpPassManager, callback: MlirStringCallback, data: Data);
        mlirRegionGetFirstBlock(region: MlirRegion) -> MlirBlock;
        mlirTypePrint(ty: MlirType, callback: MlirStringCallback, data: Data);
        mlirValueGetType(value: MlirValue) -> MlirType;
    }
    optional {
        // Main has deprecated these two.
        mlirOperationGetNumAttributes: unsafe extern "C" fn(MlirOperation) -> isize = Some(mlirOperationGetNumAttributes);
        mlirOperationGetAttribute: unsafe extern "C" fn(MlirOperation, isize) -> MlirNamedAttribute =
            Some(mlirOperationGetAttribute);
        mlirRegisterAllLLVMTranslations: unsafe extern "C" fn(MlirContext) = Some(mlirRegisterAllLLVMTranslations);
        // The linked MLIR hands its translation to inkwell, and needs no text.
        mlirTranslateModuleToLLVMIR: unsafe extern "C" fn(MlirOperation, LLVMContextRef) -> LLVMModuleRef = None;
        mlirTranslateModuleToLLVMIRToString: unsafe extern "C" fn(MlirOperation) -> *mut c_char = None;
        LLVMContextCreate: unsafe extern "C" fn() -> LLVMContextRef = None;
        LLVMContextDispose: unsafe extern "C" fn(LLVMContextRef) = None;
        LLVMPrintModuleToString: unsafe extern "C" fn(LLVMModuleRef) -> *mut c_char = None;
    }
}
