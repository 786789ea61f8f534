//! Facts about a program that a route can name: for its limits, for what a pass assumes, and to skip a stage.

use itertools::Itertools;
use mlir_hunt_ir::{Attribute, Module, Type};
use serde::Deserialize;

use super::{acc_conditions as acc, async_conditions as handles, gpu_conditions as gpu};
use crate::Pass;

/// The name in a route's file, what a message says, and the test. Some depend on the options of the pass that requires them.
type Row = (&'static str, &'static str, fn(&Module, &Pass) -> bool);

const CONDITIONS: &[Row] = &[
    (
        "async-handle-in-control-flow",
        "an async token, value or group passes through control flow, a select or memory",
        |program, _| program.ops().any(|op| handles::passes_handle_on(program, op)),
    ),
    ("async-value-in-group", "an async value is added to a group", |program, _| {
        handles::has_value_in_group(program)
    }),
    (
        "async-handles-used-once",
        "each async token, value and group is awaited or grouped once, where it is made",
        |program, _| handles::are_used_once(program),
    ),
    ("async-references-counted", "async references are already counted", |program, _| {
        handles::are_counted(program)
    }),
    ("affine-regions", "an affine op has a region", |program, _| {
        program.ops().any(|op| op.dialect() == "affine" && !op.regions.is_empty())
    }),
    ("memref-never-freed", "deallocations are still to be inserted", |program, _| {
        !program.ops().any(|op| op.is("memref.dealloc"))
    }),
    (
        "foreign-types",
        "there is a tensor, a named memory space, or a type of another dialect",
        |program, _| has_foreign_types(program),
    ),
    // Our lowering of `acc` gives its launches tokens.
    ("gpu-synchronous", "no gpu op has tokens, or allocates `host_shared` memory", |program, _| {
        gpu::is_synchronous(program) && !acc::has_acc(program)
    }),
    ("gpu-form-without-lowering", "a gpu op has a form for which MLIR has no lowering", |program, _| {
        gpu::has_form_without_lowering(program)
    }),
    (
        "gpu-tokens-without-lowering",
        "a gpu op does not have the tokens that its lowering needs",
        |program, _| !program.ops().all(|op| gpu::has_one_stream(program, op)),
    ),
    (
        "gpu-foreign-target",
        "a kernel is for another target than NVVM, or for too old a chip",
        |program, _| gpu::has_foreign_target(program),
    ),
    (
        "vector-needs-rewrites",
        "an op of `vector` must be rewritten before it can be converted",
        |program, _| has_indirect_vector_op(program),
    ),
    ("gpu-needs-sm90", "a kernel uses clusters or `gpu.subgroup_reduce`", |program, _| {
        program.ops().any(gpu::needs_sm90)
    }),
    ("gpu-plain-memrefs", "every memref has a fixed shape and the default layout", |program, _| {
        program.root.definitions().all(|value| gpu::is_plain(program.type_of(value)))
    }),
    (
        "affine-nests-parallel",
        "each outermost `affine.for` is a perfect nest of enough parallel loops",
        gpu::affine_nests_are_parallel,
    ),
    ("affine-ops", "there is an op of `affine`", |program, _| {
        program.ops().any(|op| op.dialect() == "affine")
    }),
    ("acc-needs-device", "the result depends on device memory, or on private copies", |program, _| {
        acc::needs_device(program)
    }),
    ("acc-routines", "there is an `acc.routine`", |program, _| program.ops().any(|op| op.is("acc.routine"))),
    ("acc-specialized-routines", "a function is a routine's version for the device", |program, _| {
        program.ops().any(|op| op.attribute("acc.specialized_routine").is_some())
    }),
    ("acc-pointers", "a pointer is attached", |program, _| acc::has_pointers(program)),
    (
        "acc-privates-by-host-name",
        "a compute construct uses a private variable by the host's name for it",
        |program, _| acc::has_privates_by_host_name(program),
    ),
    (
        "acc-reductions-mapped",
        "each reduction of a combined construct has a data clause, unless the pass may add one",
        acc::reductions_are_mapped,
    ),
    (
        "acc-routines-keep-their-loops",
        "no function that a device calls has an op of `acc`, unless this is the host fallback",
        acc::routines_keep_their_loops,
    ),
];

/// A position in [`CONDITIONS`].
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Condition(usize);

impl TryFrom<String> for Condition {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let names = || CONDITIONS.iter().map(|(name, ..)| name);
        let unknown = || format!("unknown condition `{name}`, expected one of `{}`", names().format("`, `"));
        names().position(|known| *known == name).map(Self).ok_or_else(unknown)
    }
}

impl Condition {
    pub fn name(self) -> &'static str {
        CONDITIONS[self.0].0
    }

    pub fn description(self) -> &'static str {
        CONDITIONS[self.0].1
    }

    pub fn holds(self, program: &Module) -> bool {
        self.holds_for(program, &Pass::named(""))
    }

    pub fn holds_for(self, program: &Module, pass: &Pass) -> bool {
        (CONDITIONS[self.0].2)(program, pass)
    }
}

fn has_indirect_vector_op(program: &Module) -> bool {
    const DIRECT: [&str; 9] =
        ["print", "broadcast", "extract", "insert", "shuffle", "from_elements", "reduction", "load", "store"];
    program.ops().filter_map(|op| op.name.strip_prefix("vector.")).any(|name| !DIRECT.contains(&name))
}

fn has_foreign_types(program: &Module) -> bool {
    let has_gpu = program.ops().any(|op| op.dialect() == "gpu");
    let properties = program.ops().flat_map(|op| op.properties.iter());
    let declared = properties.filter_map(|(_, attribute)| attribute.as_type());
    let defined = program.root.definitions().map(|value| program.type_of(value));
    defined.chain(declared).any(|ty| is_foreign(ty, has_gpu))
}

fn is_foreign(ty: &Type, has_gpu: bool) -> bool {
    let is_foreign = |ty| is_foreign(ty, has_gpu);
    let is_plain = |parameter: &Attribute| match parameter {
        Attribute::Opaque(text) => has_gpu && text.starts_with("#gpu."),
        other => matches!(other, Attribute::Strided { .. } | Attribute::Integer(..)),
    };
    match ty {
        Type::Tensor(_) => true,
        Type::MemRef(shaped) | Type::Vector(shaped) => {
            is_foreign(&shaped.element) || !shaped.parameters.iter().all(is_plain)
        }
        Type::Function(signature) => signature.inputs.iter().chain(&signature.results).any(is_foreign),
        Type::Opaque(_) if ty.is_of_dialect("gpu") => !has_gpu,
        // Coroutines have it on main.
        Type::Opaque(text) if &**text == "token" => false,
        Type::Opaque(text) => {
            !ty.is_of_dialect("llvm")
                && !ty.is_of_dialect("acc")
                && (!ty.is_of_dialect("async") || text.contains("tensor<"))
        }
        _ => false,
    }
}
