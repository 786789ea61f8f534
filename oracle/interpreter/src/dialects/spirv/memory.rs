//! Variables and pointers. A pointer is a view whose offset counts the scalars or vectors of its variable.

use std::rc::Rc;

use mlir_hunt_ir::{Dim, Shaped, Type, Value};
use mlir_hunt_ops::spirv::{self, Pointee};
use mlir_hunt_ops::{OpExt, View};

use super::launch;
use crate::combiner::Combiner;
use crate::datum::{Datum, truncate, width_of};
use crate::descriptor::{Address, MemRef};
use crate::dialect::Table;
use crate::dialects::gpu::ids::{position, subgroup_position};
use crate::dialects::gpu::shared;
use crate::dialects::memref::atomic::begin_update;
use crate::dialects::memref::{new_buffer, own_side};
use crate::handlers::declaration;
use crate::memory::Storage;
use crate::outcome::{Checked, OrUnsupported, undefined, unsupported};
use crate::step::Step;
use crate::task::{Flow, Next};

pub const OPS: Table = &[
    (spirv::GlobalVariable::NAME, declaration),
    (spirv::AddressOf::NAME, address_of),
    (spirv::Variable::NAME, variable),
    (spirv::AccessChain::NAME, access_chain),
    (spirv::Load::NAME, load),
    (spirv::Store::NAME, |step| {
        let op: spirv::Store = step.view()?;
        step.store(address(step, op.pointer())?, step.get(op.value())?.clone()).and(Flow::DONE)
    }),
    (spirv::AtomicIAdd::NAME, |step| update(step, Combiner::Add)),
    (spirv::AtomicAnd::NAME, |step| update(step, Combiner::And)),
    (spirv::AtomicOr::NAME, |step| update(step, Combiner::Or)),
    (spirv::AtomicXor::NAME, |step| update(step, Combiner::Xor)),
    (spirv::AtomicSMax::NAME, |step| update(step, Combiner::MaxSigned)),
    (spirv::AtomicSMin::NAME, |step| update(step, Combiner::MinSigned)),
    (spirv::AtomicUMax::NAME, |step| update(step, Combiner::MaxUnsigned)),
    (spirv::AtomicUMin::NAME, |step| update(step, Combiner::MinUnsigned)),
];

/// The storage class of built-in variables. A pointer to one is its value.
const INPUT: &str = "Input";

pub fn cells_type(count: i64, leaf: Type) -> Type {
    Type::MemRef(Shaped::new([Dim::Fixed(count as u64)], leaf).into())
}

fn cells_of(pointee: Pointee) -> Checked<Type> {
    Ok(cells_type(pointee.leaf_count().or_unsupported()?, pointee.leaf().or_unsupported()?))
}

fn pointee<'m>(step: &Step<'_, 'm>, pointer: Value) -> Checked<(Pointee<'m>, &'m str)> {
    Pointee::of(step.type_of(pointer)).or_unsupported()
}

fn address(step: &Step, pointer: Value) -> Checked<Address> {
    if pointee(step, pointer)?.0.parts().is_some() {
        return unsupported("an access to a whole array or struct");
    }
    step.memref(pointer).map(|view| Address { allocation: view.allocation, cell: view.offset })
}

fn built_in(step: &mut Step, name: &str, ty: &Type) -> Checked<Datum> {
    let at = if name.contains("Subgroup") { subgroup_position(step) } else { position(step) }?;
    let numbers = match name {
        "WorkgroupId" => at.block,
        "WorkgroupSize" => at.sizes.block,
        "NumWorkgroups" => at.sizes.grid,
        "LocalInvocationId" => at.thread(),
        "GlobalInvocationId" => at.global(),
        "LocalInvocationIndex" => [at.rank; 3],
        "SubgroupId" => [at.subgroup(); 3],
        "SubgroupSize" => [at.sizes.subgroup; 3],
        "NumSubgroups" => [at.subgroups(); 3],
        "SubgroupLocalInvocationId" => [at.lane(); 3],
        _ => return unsupported(format_args!("the built-in variable {name}")),
    };
    let width = width_of(ty)?;
    Datum::from_lanes(ty, |lane| Ok(Ok(truncate((*numbers.get(lane).or_unsupported()?).into(), width))))
}

fn address_of<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let name = step.view::<spirv::AddressOf>()?.variable().or_unsupported()?;
    let (global, (pointee, class)) = (
        step.symbol(name)?.view::<spirv::GlobalVariable>().or_unsupported()?,
        pointee(step, step.result()?)?,
    );
    Ok(Flow::Result(match (class, global.built_in(), global.descriptor_set().zip(global.binding())) {
        (INPUT, Some(name), _) => built_in(step, name, &pointee.leaf().or_unsupported()?)?,
        ("StorageBuffer", _, Some((0, binding))) => launch::buffer(step, binding as usize, pointee)?,
        ("Workgroup", ..) if global.initializer().is_none() => {
            Datum::MemRef(shared::variable(step, global.op(), &cells_of(pointee)?)?)
        }
        _ => return unsupported("this kind of global variable"),
    }))
}

fn variable<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let cells = cells_of(pointee(step, step.result()?)?.0)?;
    let view = new_buffer(step, (Storage::Stack, own_side(step)), &cells, &[], None)?;
    step.allocation_scope()?.allocas.push(view.allocation);
    if let Some(initializer) = step.view::<spirv::Variable>()?.initializer() {
        (view.element_count() == 1).then_some(()).or_unsupported()?;
        step.store(view.address_at(0), step.get(initializer)?.clone())?;
    }
    Ok(Flow::Result(Datum::MemRef(view)))
}

fn access_chain<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: spirv::AccessChain = step.view()?;
    let (mut whole, mut view) = (pointee(step, op.base())?.0, MemRef::clone(&*step.memref(op.base())?));
    for index in step.indices(op.indices())? {
        let (part, count) = whole.parts().or_unsupported()?;
        if !(0..count.unwrap_or(i64::MAX)).contains(&index) {
            return undefined("an index is out of bounds");
        } else if index > 0 {
            view.offset =
                view.offset.saturating_add(index.saturating_mul(part.leaf_count().or_unsupported()?));
        }
        whole = part;
    }
    Ok(Flow::Result(Datum::MemRef(Rc::new(view))))
}

fn load<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let pointer = step.view::<spirv::Load>()?.pointer();
    match pointee(step, pointer)? {
        (_, INPUT) => step.get(pointer).cloned(),
        _ => step.load(address(step, pointer)?),
    }
    .map(Flow::Result)
}

fn update<'m>(step: &mut Step<'_, 'm>, combiner: Combiner) -> Next<'m> {
    let op: spirv::Atomic = step.view()?;
    let (address, operand) = (address(step, op.pointer())?, step.get(op.value())?.lane(0)?);
    let old = begin_update(step, address, Some((combiner, operand)))?;
    let new = combiner.apply(step.result_type()?, old, operand);
    step.world.memory.poke(address, Datum::Scalar(new));
    Ok(Flow::Result(Datum::Scalar(old)))
}
