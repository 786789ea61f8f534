//! How functions are linked, called and compiled. The program is one module, and only `@main` is called from outside.

use mlir_hunt_ir::{Attribute, Block, Module, Op};
use mlir_hunt_ops::{Keyword, OpExt, llvm};
use rustc_hash::FxHashSet;

use crate::{attribute, functions, ops_in};

/// LLVM splits one into functions that it makes itself.
fn is_coroutine(function: &Op) -> bool {
    function.walk().any(llvm::is_coroutine_intrinsic)
}

/// Those that only the program's own code calls.
fn internal_functions(module: &mut Module) -> impl Iterator<Item = &mut Op> {
    functions(module).filter(|function| function.symbol_name() != Some("main") && !is_coroutine(function))
}

/// LLVM allows a local symbol only the default visibility.
pub fn linkage(module: &mut Module, linkage: &str) {
    let linkage = attribute!("#llvm.linkage<{linkage}>");
    for function in internal_functions(module).filter_map(llvm::Func::edit) {
        function.linkage(linkage.clone()).visibility(None);
    }
    let initialised = ops_in(&mut module.root).filter(|op| op.view().and_then(llvm::Global::value).is_some());
    for global in initialised.filter_map(llvm::Global::edit) {
        global.linkage(linkage.clone()).visibility(None);
    }
}

pub fn comdat(module: &mut Module, _: &str) {
    const TABLE: &str = "mlir_hunt.comdat";
    let mut selectors = Vec::new();
    for function in internal_functions(module) {
        let name = function.symbol_name().unwrap_or_default();
        selectors.push(
            llvm::ComdatSelector::build().sym_name(name).comdat(llvm::ComdatKind::Any.encode()).finish(),
        );
        let (linkage, selector) =
            (attribute!("#llvm.linkage<linkonce_odr>"), vec![TABLE.into(), name.into()]);
        llvm::Func::edit(function).map(|function| function.linkage(linkage).comdat(selector));
    }
    if !selectors.is_empty() {
        let body = Block { arguments: Vec::new(), ops: selectors };
        module.push(llvm::Comdat::build().sym_name(TABLE).body(body).finish());
    }
}

/// For the functions that are only called by name.
pub fn calling_convention(module: &mut Module, convention: &str) {
    let (convention, mut changed) = (attribute!("#llvm.cconv<{convention}>"), FxHashSet::default());
    // As text, because a reference may lie in an attribute that is opaque.
    let others = module.ops().filter(|op| !op.isa::<llvm::Call>()).flat_map(Op::all_attributes);
    let references: String = others.map(|(_, it)| it.to_string()).filter(|text| text.contains('@')).collect();
    for function in internal_functions(module) {
        let name = function.symbol_name().unwrap_or_default().to_owned();
        if !references.contains(&Attribute::symbol(&name).to_string()) {
            llvm::Func::edit(function).map(|function| function.cconv(convention.clone()));
            changed.insert(name);
        }
    }
    let calls_changed =
        |op: &&mut Op| op.view().and_then(llvm::Call::callee).is_some_and(|it| changed.contains(it));
    for call in functions(module).flat_map(ops_in).filter(calls_changed).filter_map(llvm::Call::edit) {
        call.cconv(convention.clone());
    }
}

/// `tail` says that the callee touches nothing on the caller's stack.
pub fn tail_calls(module: &mut Module, kind: &str) {
    let has_stack = |function: &Op| is_coroutine(function) || function.walk().any(Op::isa::<llvm::Alloca>);
    let callers = functions(module).filter(|function| kind == "notail" || !has_stack(function));
    for call in callers.flat_map(ops_in).filter_map(llvm::Call::edit) {
        call.tail_call_kind(attribute!("#llvm.tailcallkind<{kind}>"));
    }
}

pub fn frame_pointer(module: &mut Module, kind: &str) {
    for function in functions(module).filter_map(llvm::Func::edit) {
        function.frame_pointer(attribute!("#llvm.framePointerKind<\"{kind}\">"));
    }
}

/// Any machine can do without a feature. All functions lose it, so that they pass vectors alike.
pub fn target_features(module: &mut Module, disabled: &str) {
    for function in functions(module).filter_map(llvm::Func::edit) {
        function.target_features(attribute!("#llvm.target_features<[\"-{disabled}\"]>"));
    }
}

pub fn inlining(module: &mut Module, wanted: &str) {
    for function in internal_functions(module).filter_map(llvm::Func::edit) {
        match wanted {
            "true" => function.always_inline(true),
            _ => function.no_inline(true),
        };
    }
}
