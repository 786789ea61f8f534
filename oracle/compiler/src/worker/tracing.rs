//! Runs a pass under the [hooks](crate::trace::hooks).

use std::io::Write;

use super::mlir;
use crate::protocol::Form;
use crate::trace::hooks;

// Only their addresses are taken. The program may be stripped, so they are not looked up by name.
unsafe extern "C" {
    #[link_name = "_ZN4mlir11PassManager3runEPNS_9OperationE"]
    fn run_passes();
    #[link_name = "_ZN4mlir17PatternApplicator15matchAndRewriteEPNS_9OperationERNS_15PatternRewriterEN4llvm12function_refIFbRKNS_7PatternEEEENS6_IFvS9_EEENS6_IFNS5_13LogicalResultES9_EEE"]
    fn apply_patterns();
    #[link_name = "_ZN4mlir9Operation4foldERN4llvm15SmallVectorImplINS_12OpFoldResultEEE"]
    fn fold();
    #[link_name = "_ZN4mlir9Operation4foldEN4llvm8ArrayRefINS_9AttributeEEERNS1_15SmallVectorImplINS_12OpFoldResultEEE"]
    fn fold_with_constants();
    #[link_name = "_ZN4mlir15simplifyRegionsERNS_12RewriterBaseEN4llvm15MutableArrayRefINS_6RegionEEEb"]
    fn simplify_regions();
    #[link_name = "_ZN4mlir17isOpTriviallyDeadEPNS_9OperationE"]
    fn is_trivially_dead();
    #[link_name = "_ZN4mlir25ConversionPatternRewriter7eraseOpEPNS_9OperationE"]
    fn erase_in_conversion();
}

pub fn with_hooks<T>(plan: &str, run: impl FnOnce() -> T) -> T {
    let linked: [unsafe extern "C" fn(); 7] = [
        run_passes,
        apply_patterns,
        fold,
        fold_with_constants,
        simplify_regions,
        is_trivially_dead,
        erase_in_conversion,
    ];
    let print = |op: usize, mut log: &std::fs::File| {
        // SAFETY: the hooks pass the op on which the pass runs.
        let text = unsafe { mlir::print(mlir_sys::MlirOperation { ptr: op as _ }, Form::Generic) };
        // A log that is cut short names nothing.
        let _ = log.write_all(text.as_bytes());
    };
    // SAFETY: they are in the order of `Function`, and a worker has one thread.
    unsafe { hooks::install(plan, &linked.map(|function| function as usize), |_| Some(Box::new(print))) };
    let result = run();
    hooks::uninstall();
    result
}
