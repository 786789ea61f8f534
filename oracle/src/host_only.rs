//! A case without its kernels, which tells the host's lowering from theirs.

use mlir_hunt_ir::{Attribute, Block, Module, Op, Type, Value};

use crate::Case;
use crate::route::has_launch;

impl Case {
    /// A wait takes the place of each launch. Device memory starts as zeros, because the host may read what only a
    /// kernel wrote. `None` if there is no launch.
    pub fn without_kernels(&self) -> Option<Self> {
        let mut host = has_launch(&self.program).then(|| self.clone())?;
        let mut root = std::mem::replace(&mut host.program.root, Op::new("builtin.module"));
        root.walk_blocks_mut(&mut |block| {
            let ops = std::mem::take(&mut block.ops).into_iter();
            block.ops = ops.flat_map(|op| on_host(&mut host.program, op)).collect();
        });
        host.program.root = root;
        Some(host)
    }
}

fn on_host(program: &mut Module, op: Op) -> Vec<Op> {
    match &*op.name {
        "gpu.module" => Vec::new(),
        "gpu.launch" | "gpu.launch_func" => {
            let dependencies = op.segment(0).unwrap_or_default();
            vec![Op::new("gpu.wait").with_operands(dependencies).with_results(&op.results)]
        }
        "gpu.alloc" if op.attribute("hostShared").is_none() => {
            cleared(program, &op).unwrap_or_else(|| vec![op])
        }
        _ => vec![op],
    }
}

/// The allocation, and a copy of zeros into it. `gpu.memset` is lowered for too few types.
fn cleared(program: &mut Module, allocation: &Op) -> Option<Vec<Op>> {
    let (&buffer, token) = allocation.results.split_first()?;
    let ty = program.type_of(buffer).clone();
    let shaped = ty.shaped().filter(|shaped| shaped.parameters.is_empty())?;
    let zeros = program.new_value(ty.clone());
    let mut ops =
        vec![Op::new("memref.alloc").with_segments(&[allocation.segment(1)?, &[]]).with_results(&[zeros])];
    ops.extend(clearing(program, zeros, shaped.dims.as_ref()?.len(), &shaped.element)?);

    let allocated = Vec::from_iter(token.iter().map(|&it| program.new_value(program.type_of(it).clone())));
    let mut allocation = allocation.clone();
    allocation.results[1..].copy_from_slice(&allocated);
    ops.push(allocation);
    ops.push(
        Op::new("gpu.memcpy").with_operands(&[&*allocated, &[buffer, zeros]].concat()).with_results(token),
    );
    Some(ops)
}

/// A nest of loops that stores a zero to each element.
fn clearing(program: &mut Module, buffer: Value, rank: usize, element: &Type) -> Option<Vec<Op>> {
    let mut ops = Vec::new();
    let zero = constant(program, &mut ops, 0, element)?;
    let start = constant(program, &mut ops, 0, &Type::Index)?;
    let step = constant(program, &mut ops, 1, &Type::Index)?;
    let counters = Vec::from_iter((0..rank).map(|_| program.new_value(Type::Index)));
    let mut nest = Op::new("memref.store").with_operands(&[&[zero, buffer], &*counters].concat());
    for (dimension, &counter) in counters.iter().enumerate().rev() {
        let dimension = constant(program, &mut ops, dimension as u64, &Type::Index)?;
        let size = program.new_value(Type::Index);
        ops.push(Op::new("memref.dim").with_operands(&[buffer, dimension]).with_results(&[size]));
        let body = Block { arguments: vec![counter], ops: vec![nest, Op::new("scf.yield")] };
        nest = Op::new("scf.for").with_operands(&[start, size, step]).with_region(body);
    }
    ops.push(nest);
    Some(ops)
}

fn constant(program: &mut Module, ops: &mut Vec<Op>, bits: u64, ty: &Type) -> Option<Value> {
    let op = Op::new("arith.constant").with_property("value", Attribute::from_bits(bits, ty)?);
    let value = program.new_value(ty.clone());
    ops.push(op.with_results(&[value]));
    Some(value)
}
