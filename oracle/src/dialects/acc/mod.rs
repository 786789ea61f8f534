//! `acc`.

mod ambiguity;
mod conditions;
mod to_gpu;

use std::collections::HashMap;

use mlir_hunt_acc_to_gpu::{Unsupported, has_traces_of_codegen, in_sequence, is_of_codegen};
use mlir_hunt_interpreter::FaultKind;
use mlir_hunt_ir::{Attribute, Module, Op, Type, Value};
use mlir_hunt_ops::acc::{self, DeviceType, is_compute};
use mlir_hunt_ops::{Keyword, OpExt, memref};

use self::ambiguity::idle_clause;
use self::conditions::has_privates_by_host_name;
use super::{Dialect, Hunt, LaterOps};
use crate::debatable::has;
use crate::suppression::WrongOutput;
use crate::{Evidence, Kind, Pass, Role};

pub const DIALECT: Dialect = Dialect {
    hunt: Some(Hunt { about: "OpenACC", is_default: true }),
    routes: route_files!["acc-host", "acc-gpu", "acc-codegen"],
    fragments: route_files!["acc-early", "acc-late"],
    conditions: conditions::CONDITIONS,
    feature_prefixes: &["device-", "explicit-"],
    is_converted: |text, _| text.starts_with("!acc."),
    needs_interpreter: true,
    own_steps: &[(to_gpu::PARTITION, to_gpu::run_partition)],
    later_ops: Some(LaterOps {
        is_one: is_of_codegen,
        needs_rewrite: has_traces_of_codegen,
        rewrite: |program| {
            in_sequence(program)
                .map_err(|Unsupported(what)| format!("the interpreter does not support {what}"))
        },
    }),
    ambiguity: ambiguity::find,
    open_contracts: &[
        ("whether a data clause acts once its `acc.kernel_environment` is gone", |it, _| {
            let has_environment =
                it.input.as_ref().is_some_and(|input| input.ops().any(Op::isa::<acc::KernelEnvironment>));
            has_environment && it.output.as_deref().and_then(idle_clause).is_some()
        }),
        ("what becomes of a clause for one device type when its loop is rewritten", |it, case| {
            it.kind == Kind::WrongResult && has(case, |op| op.isa::<acc::Loop>() && names_our_device(op))
        }),
        (
            "whether a variable of `acc.declare`, or a private one under the host's name, still gets an implicit data clause",
            |it, case| {
                it.pass == "acc-implicit-data"
                    && it.evidence == Evidence::Interpreter
                    && (has(case, |op| op.isa::<acc::Declare>() || op.attribute(acc::DECLARE).is_some())
                        || has_privates_by_host_name(&case.program))
            },
        ),
    ],
    ..Dialect::EMPTY
};

fn is_own(op: &Op) -> bool {
    acc::DIALECT.owns(op)
}

fn names_our_device(op: &Op) -> bool {
    let mut items = op.properties.iter().filter_map(|(_, value)| Attribute::as_array(value)).flatten();
    items.any(|item| matches!(DeviceType::decode(item), Some(DeviceType::Nvidia | DeviceType::Star)))
}

impl Pass {
    pub(crate) fn is_host_fallback(&self) -> bool {
        ["", "=true", "=1"].iter().any(|value| self.has_option(&format!("enable-host-fallback{value}")))
    }
}

pub fn unmapped_variable(it: &WrongOutput) -> Option<&'static str> {
    (it.pass.name == "acc-compute-lowering"
        && matches!(it.fault, Some(FaultKind::Device | FaultKind::HostOnly)))
    .then_some("it is given a construct that uses a variable without a data clause")
}

pub fn captured_views(it: &WrongOutput) -> Option<&'static str> {
    (!it.pass.has_role(Role::KnowsOpenacc) && viewed_captures(it.before) != viewed_captures(it.after))
        .then_some("it changes which views an OpenACC region uses from outside")
}

/// For each construct or loop that uses a view from outside, the ops that make the memrefs that it so uses.
fn viewed_captures(program: &Module) -> Vec<Vec<(&str, &Type)>> {
    let makers: HashMap<Value, &Op> =
        program.ops().flat_map(|op| op.results.iter().map(move |&it| (it, op))).collect();
    let regions = program.ops().filter(|op| is_compute(op) || op.isa::<acc::Loop>());
    let memrefs = |region: &Op| {
        let captures =
            region.captures().into_iter().filter(|&it| matches!(program.type_of(it), Type::MemRef(_)));
        Vec::from_iter(captures.filter_map(|it| Some((*makers.get(&it)?, program.type_of(it)))))
    };
    let with_views =
        regions.map(memrefs).filter(|memrefs| memrefs.iter().any(|(maker, _)| memref::is_view(maker)));
    with_views.map(|memrefs| memrefs.into_iter().map(|(maker, ty)| (&*maker.name, ty)).collect()).collect()
}
