//! A case without its kernels, which tells the host's lowering from theirs.

use mlir_hunt_ir::{Attribute, Block, Module, Op, Type, Value};
use mlir_hunt_ops::{OpExt, arith, gpu, memref, scf};

use crate::Case;

impl Case {
    /// A wait takes the place of each launch. Device memory starts as zeros, because the host may read what only a
    /// kernel wrote. `None` if there is no launch.
    pub fn without_kernels(&self) -> Option<Self> {
        let mut host = self.program.ops().any(Op::isa::<gpu::AnyLaunch>).then(|| self.clone())?;
        let mut root = std::mem::replace(&mut host.program.root, Op::new(Module::ROOT_NAME));
        root.walk_blocks_mut(&mut |block| {
            let ops = std::mem::take(&mut block.ops).into_iter();
            block.ops = ops.flat_map(|op| on_host(&mut host.program, op)).collect();
        });
        host.program.root = root;
        Some(host)
    }
}

fn on_host(program: &mut Module, op: Op) -> Vec<Op> {
    if op.isa::<gpu::ModuleOp>() {
        Vec::new()
    } else if let Some(launch) = op.view::<gpu::AnyLaunch>() {
        vec![gpu::Wait::build().async_dependencies(launch.async_dependencies()).results(&op.results).finish()]
    } else {
        let on_device = op.view::<gpu::Alloc>().filter(|allocation| !allocation.host_shared());
        on_device.and_then(|allocation| cleared(program, allocation)).unwrap_or_else(|| vec![op])
    }
}

/// The allocation, and a copy of zeros into it. `gpu.memset` is lowered for too few types.
fn cleared(program: &mut Module, allocation: gpu::Alloc) -> Option<Vec<Op>> {
    let (&buffer, token) = allocation.results.split_first()?;
    let ty = program.type_of(buffer).clone();
    let shaped = ty.shaped().filter(|shaped| shaped.parameters.is_empty())?;
    let zeros = program.new_value(ty.clone());
    let mut ops =
        vec![memref::Alloc::build().dynamic_sizes(allocation.dynamic_sizes()).results(&[zeros]).finish()];
    ops.extend(clearing(program, zeros, shaped.dims.as_ref()?.len(), &shaped.element)?);

    let allocated = Vec::from_iter(token.iter().map(|&it| program.new_value(program.type_of(it).clone())));
    let mut renewed = Op::clone(&allocation);
    renewed.results = [&[buffer], &*allocated].concat();
    ops.push(renewed);
    ops.push(
        gpu::Memcpy::build().async_dependencies(&allocated).dst(buffer).src(zeros).results(token).finish(),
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
    let mut nest = memref::Store::build().value(zero).memref(buffer).indices(&counters).finish();
    for (dimension, &counter) in counters.iter().enumerate().rev() {
        let dimension = constant(program, &mut ops, dimension as u64, &Type::Index)?;
        let size = program.new_value(Type::Index);
        ops.push(memref::Dim::build().source(buffer).index(dimension).results(&[size]).finish());
        let body = Block { arguments: vec![counter], ops: vec![nest, scf::Yield::build().finish()] };
        nest = scf::For::build().lower_bound(start).upper_bound(size).step(step).body(body).finish();
    }
    ops.push(nest);
    Some(ops)
}

fn constant(program: &mut Module, ops: &mut Vec<Op>, bits: u64, ty: &Type) -> Option<Value> {
    let op = arith::Constant::build().value(Attribute::from_bits(bits, ty)?);
    let value = program.new_value(ty.clone());
    ops.push(op.results(&[value]).finish());
    Some(value)
}
