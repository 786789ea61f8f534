//! The conditions that the GPU routes name.

use mlir_hunt_interpreter::{DEFAULT_FUEL, MemoryModel, interpret_with};
use mlir_hunt_ir::{AffineExpr, AffineMap, Attribute, Block, Module, Op, Type, Value};

use crate::Pass;

/// The segment of a launch's operands that holds the cluster's size along x.
const CLUSTER_SEGMENT: usize = 7;
const MEMORY_OPS: [&str; 4] = ["gpu.alloc", "gpu.dealloc", "gpu.memcpy", "gpu.memset"];

fn is_token(program: &Module, value: Value) -> bool {
    program.type_of(value).is_of_dialect("gpu")
}

pub fn is_synchronous(program: &Module) -> bool {
    !program.root.definitions().any(|value| is_token(program, value))
        && !program.ops().any(|op| op.attribute("hostShared").is_some())
}

pub fn has_launch(program: &Module) -> bool {
    program.ops().any(|op| op.name.starts_with("gpu.launch"))
}

pub fn has_clusters(op: &Op) -> bool {
    op.name.starts_with("gpu.launch") && op.segment(CLUSTER_SEGMENT).is_some_and(|x| !x.is_empty())
}

pub fn needs_sm90(op: &Op) -> bool {
    has_clusters(op) || op.name.starts_with("gpu.cluster") || op.is("gpu.subgroup_reduce")
}

pub fn has_foreign_target(program: &Module) -> bool {
    let needs_sm80 = program.ops().any(|op| needs_sm90(op) || op.is("nvvm.redux.sync"));
    let is_foreign = |target: &Attribute| {
        let target = target.to_string();
        let chip = target.split_once("\"sm_").map_or("", |(_, chip)| {
            chip.split(|next: char| !next.is_ascii_digit()).next().unwrap_or_default()
        });
        !target.starts_with("#nvvm.target") || needs_sm80 && chip.parse().unwrap_or(0) < 80
    };
    let mut targets = program.ops().filter_map(|op| op.attribute("targets")?.as_array()).flatten();
    targets.any(is_foreign) || program.ops().any(|op| matches!(op.dialect(), "rocdl" | "spirv" | "xevm"))
}

pub fn has_layout(ty: &Type) -> bool {
    let is_layout = |parameter| matches!(parameter, &Attribute::Strided { .. } | &Attribute::AffineMap(_));
    ty.shaped().is_some_and(|shaped| shaped.parameters.iter().any(is_layout))
}

/// Whether a bare pointer says all about a value of this type that the type does not.
pub fn is_plain(ty: &Type) -> bool {
    !matches!(ty, Type::MemRef(shaped) if has_layout(ty) || shaped.dims.is_some() && shaped.fixed_sizes().is_none())
}

pub fn has_form_without_lowering(program: &Module) -> bool {
    let is_public = |function: &Op| function.attribute("sym_visibility").is_none();
    let is_misplaced = |function: &Op, op: &Op| match &*op.name {
        "gpu.all_reduce" => true,
        // Only a private helper is removed from the host once it has been outlined.
        name => op.dialect() == "gpu" && is_public(function) && !is_host_op(name),
    };
    let names_space = |symbol: &Op| {
        symbol
            .properties
            .iter()
            .any(|(_, value)| value.as_type().is_some_and(|ty| ty.to_string().contains("#gpu.address_space")))
    };
    let needs_host = |op: &Op| match &*op.name {
        "memref.copy" => op.operands.iter().any(|&operand| has_layout(program.type_of(operand))),
        name => is_host_op(name) || name == "vector.print" || op.dialect() == "async",
    };
    let kernels = program.ops().filter(|op| op.is("gpu.launch") || op.is("gpu.module"));
    let mut functions = program.ops().filter(|op| op.is("func.func") && op.attribute("gpu.kernel").is_none());
    functions.any(|function| outside_launches(function).iter().any(|op| is_misplaced(function, op)))
        || program.ops().any(|op| !has_lowering(program, op))
        || program.body().iter().any(|symbol| is_public(symbol) && names_space(symbol))
        || kernels.flat_map(|kernel| kernel.walk().skip(1)).any(needs_host)
}

fn is_host_op(name: &str) -> bool {
    MEMORY_OPS.contains(&name)
        || ["gpu.launch", "gpu.wait", "gpu.host_", "gpu.set_"].iter().any(|it| name.starts_with(it))
}

fn outside_launches(op: &Op) -> Vec<&Op> {
    let inner = op.blocks().flat_map(|block| &block.ops).filter(|_| !op.is("gpu.launch"));
    std::iter::once(op).chain(inner.flat_map(outside_launches)).collect()
}

fn has_lowering(program: &Module, op: &Op) -> bool {
    let Some(ty) =
        op.operands.last().map(|&last| program.type_of(last)).filter(|_| !op.name.ends_with(".alloc"))
    else {
        // The host has no mapping for named address spaces.
        let parameters = op.results.first().and_then(|&result| program.type_of(result).shaped());
        return !op.name.ends_with(".alloc") || parameters.is_none_or(|shaped| shaped.parameters.is_empty());
    };
    let is_uniform = op.attribute("uniform").is_some();
    match &*op.name {
        "gpu.memcpy" => !has_layout(ty),
        "gpu.memset" => {
            matches!(ty.bit_width(), Some(16 | 32))
                && !has_layout(program.type_of(op.operands[op.operands.len() - 2]))
        }
        "gpu.all_reduce" => is_uniform,
        "gpu.subgroup_reduce" => {
            let is_left_out = |word| ["mul", "minui", "maxui"].contains(&word);
            let is_left_out = op.attribute("op").is_some_and(|kind| kind.keywords().any(is_left_out));
            is_uniform && *ty == Type::I32 && !is_left_out && op.attribute("cluster_size").is_none()
        }
        _ => true,
    }
}

/// Whether the op has just the tokens that let it become work on one stream.
pub fn has_one_stream(program: &Module, op: &Op) -> bool {
    let dependencies = op.operands.iter().filter(|&&operand| is_token(program, operand)).count();
    let is_async = op.results.iter().any(|&result| is_token(program, result));
    match &*op.name {
        _ if op.attribute("hostShared").is_some() => !is_async && dependencies == 0,
        "gpu.launch" | "gpu.launch_func" => dependencies <= usize::from(is_async),
        name => !MEMORY_OPS.contains(&name) || is_async && dependencies == 1,
    }
}

/// `convert-affine-for-to-gpu` maps loops without looking at their dependences. So they are made parallel here, and
/// the interpreter looks.
pub fn affine_nests_are_parallel(program: &Module, pass: &Pass) -> bool {
    let dims = |key: &str| {
        pass.options.iter().find_map(|option| option.strip_prefix(key)?.parse().ok()).unwrap_or(1usize)
    };
    let depth = dims("gpu-block-dims=").saturating_add(dims("gpu-thread-dims="));
    let mut parallel = program.clone();
    let functions = parallel.root.blocks_mut().flat_map(|block| &mut block.ops);
    let ops = functions.flat_map(Op::blocks_mut).flat_map(|block| &mut block.ops);
    let nests: Vec<&mut Op> = ops.filter(|op| op.is("affine.for")).collect();
    !nests.is_empty()
        && nests
            .into_iter()
            .all(|nest| make_parallel(nest, depth, &nest.definitions().collect::<Vec<_>>()).is_some())
        && interpret_with(&parallel, DEFAULT_FUEL, MemoryModel::Managed).ending.is_ok()
}

/// The bounds must have one result each, and be known before the nest, inside which `inner` are defined.
fn make_parallel(nest: &mut Op, depth: usize, inner: &[Value]) -> Option<()> {
    let bound = |name| {
        nest.attribute(name).filter(
            |map| matches!(map.as_affine_map(), Some(AffineMap { results, .. }) if results.len() == 1),
        )
    };
    let constant = |name| match bound(name)?.as_affine_map()?.results[..] {
        [AffineExpr::Constant(value)] => Some(value),
        _ => None,
    };
    // An empty loop would become a launch with no threads.
    if constant("lowerBoundMap").zip(constant("upperBoundMap")).is_some_and(|(first, end)| first >= end) {
        return None;
    }
    let one_group = Attribute::Dense([1].into(), Type::vector(1, Type::I32));
    let mut parallel = Op::new("affine.parallel")
        .with_operands(&nest.operands)
        .with_property("lowerBoundsMap", bound("lowerBoundMap")?.clone())
        .with_property("upperBoundsMap", bound("upperBoundMap")?.clone())
        .with_property("lowerBoundsGroups", one_group.clone())
        .with_property("upperBoundsGroups", one_group)
        .with_property("reductions", Attribute::Array(Vec::new()))
        .with_property("steps", Attribute::Array(vec![nest.attribute("step")?.clone()]));
    (nest.results.is_empty() && !nest.operands.iter().any(|operand| inner.contains(operand))).then_some(())?;
    parallel.regions = std::mem::take(&mut nest.regions);
    *nest = parallel;
    match nest.blocks_mut().next()? {
        _ if depth <= 1 => Some(()),
        Block { ops, .. } if ops.len() == 2 && ops[0].is("affine.for") => {
            make_parallel(&mut ops[0], depth - 1, inner)
        }
        _ => None,
    }
}
