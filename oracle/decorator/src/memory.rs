//! Promises about memory. An access whose object is not known gets none, and so may alias any other.

use itertools::Itertools;
use mlir_hunt_ir::{Attribute, Module};
use mlir_hunt_ops::{OpExt, llvm};

use crate::facts::with_facts;
use crate::{attribute, functions, ops_in};

/// Each access names all the others.
const MAX_SCOPES: usize = 8;

/// One scope for each object.
pub fn alias_scopes(module: &mut Module, _: &str) {
    let scope =
        |number| attribute!("#llvm.alias_scope<id = \"object{number}\", domain = <id = \"objects\">>");
    with_facts(module, |module, facts| {
        let accessed = facts.module.ops().filter_map(|op| Some(facts.access(op)?.0));
        let objects = accessed.unique().take(MAX_SCOPES).collect_vec();
        for op in functions(module).flat_map(ops_in).filter(|_| objects.len() > 1) {
            if let Some((object, _)) = facts.access(op)
                && let Some(own) = objects.iter().position(|&it| it == object)
            {
                let others = (0..objects.len()).filter(|&other| other != own).map(scope).collect_vec();
                llvm::LoadOrStore::edit(op)
                    .map(|op| op.alias_scopes(vec![scope(own)]).noalias_scopes(others));
            }
        }
    });
}

/// For the objects that are accessed as one type only.
pub fn tbaa(module: &mut Module, _: &str) {
    with_facts(module, |module, facts| {
        let types = facts.module.ops().filter_map(|op| facts.access(op)).unique().into_group_map();
        for op in functions(module).flat_map(ops_in) {
            if let Some([ty]) = facts.access(op).and_then(|(object, _)| types.get(&object)).map(Vec::as_slice)
            {
                let name = Attribute::string(&ty.to_string());
                let ty = format!(
                    "#llvm.tbaa_type_desc<id = {name}, members = {{<#llvm.tbaa_root<id = \"types\">, 0>}}>"
                );
                let tag = attribute!("#llvm.tbaa_tag<base_type = {ty}, access_type = {ty}, offset = 0>");
                llvm::LoadOrStore::edit(op).map(|op| op.tbaa(vec![tag]));
            }
        }
    });
}

/// For the functions that at most read. They call nothing, so they also return.
pub fn effects(module: &mut Module, _: &str) {
    const KINDS: [&str; 6] = ["other", "argMem", "inaccessibleMem", "errnoMem", "targetMem0", "targetMem1"];
    with_facts(module, |module, facts| {
        for function in functions(module) {
            let effectful = function.walk().skip(1).filter(|op| facts.has_effects(op)).collect_vec();
            if effectful.iter().all(|op| op.view().is_some_and(llvm::Load::is_not_atomic)) {
                let access = if effectful.is_empty() { "none" } else { "read" };
                let fields = KINDS.map(|kind| format!("{kind} = {access}")).join(", ");
                let effects = attribute!("#llvm.memory_effects<{fields}>");
                llvm::Func::edit(function)
                    .map(|it| it.memory_effects(effects).no_unwind(true).will_return(true));
            }
        }
    });
}
