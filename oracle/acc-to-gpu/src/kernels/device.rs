//! The ops in a kernel, other than loops and atomics.

use mlir_hunt_ir::{Op, Shaped, Type};
use mlir_hunt_ops::{
    Dialect, Keyword, OpExt, View, acc, arith, cf, func, gpu, index, math, memref, scf, ub, vector,
};

use super::threads::{Executor, Owner};
use super::{Context, Lowering};
use crate::builder::{Build, Slice};
use crate::source::{Entry, result_of, view};
use crate::{Lowered, unsupported};

const MAX_CALL_DEPTH: usize = 20;

/// The dialects, beside `acc`, whose ops a kernel can have.
const ON_DEVICE: [Dialect; 9] = [
    arith::DIALECT,
    cf::DIALECT,
    func::DIALECT,
    index::DIALECT,
    math::DIALECT,
    memref::DIALECT,
    scf::DIALECT,
    ub::DIALECT,
    vector::DIALECT,
];

/// The exceptions in those.
const ON_HOST_ONLY: &[&str] = &[
    cf::Assert::NAME,
    func::CallIndirect::NAME,
    func::Constant::NAME,
    memref::Alloc::NAME,
    memref::AllocaScope::NAME,
    memref::Dealloc::NAME,
    vector::Print::NAME,
];

/// The ops that one thread can run for its whole block, because the others need no result of them.
const WRITES: &[&str] = &[
    memref::Store::NAME,
    vector::CompressStore::NAME,
    vector::MaskedStore::NAME,
    vector::Scatter::NAME,
    vector::Store::NAME,
    vector::TransferWrite::NAME,
];

/// The ops with an effect that neither one thread can have for its block, nor all threads in place of one.
const ON_ONE_THREAD_ONLY: &[&str] = &[
    memref::AtomicRMW::NAME,
    memref::GenericAtomicRMW::NAME,
    memref::Realloc::NAME,
    scf::Forall::NAME,
    scf::Parallel::NAME,
];

impl<'m> Lowering<'m> {
    /// For an op that is not of `acc`.
    pub fn lower_on_device(&mut self, op: &'m Op) -> Lowered {
        match &*op.name {
            name if ON_HOST_ONLY.contains(&name) || !ON_DEVICE.iter().any(|dialect| dialect.owns(op)) => {
                unsupported(format!("`{name}` in a compute construct"))
            }
            name if self.context.executor == Executor::Block && ON_ONE_THREAD_ONLY.contains(&name) => {
                unsupported(format!("`{name}` on several threads"))
            }
            func::Call::NAME => self.inline_call(view(op)?),
            memref::GetGlobal::NAME if !self.gets_constant(view(op)?)? => {
                self.copy_of(op).map(|get| self.kernel.on_host.push(get))
            }
            memref::Alloca::NAME => self.allocate(op),
            memref::Copy::NAME => {
                let copy: memref::Copy = view(op)?;
                let [source, target] = [copy.source(), copy.target()].map(|it| Slice::whole(self.mapped(it)));
                self.once(|this| this.copy_elements(&source, &target))
            }
            name if WRITES.contains(&name) => self.once(|this| this.push_copy(op)),
            _ => self.push_copy(op),
        }
    }

    /// The device's memory is the local one, so no data moves.
    pub fn lower_directive_on_device(&mut self, op: &'m Op) -> Lowered {
        if acc::is_entry(op) {
            let entry = Entry::of(op)?;
            let variable = self.mapped(entry.variable);
            self.mapping.insert(entry.result, variable);
            Ok(())
        } else if op.isa::<acc::Yield>() || op.isa::<acc::Terminator>() {
            self.push_copy(op)
        } else {
            op.regions.iter().try_for_each(|region| self.inline(region, &[]).map(drop))
        }
    }

    /// The function that `bind` puts in place of this one.
    fn bound_function(&self, function: &Op) -> Option<&'m Op> {
        let routine = acc::Routine::of(self.symbols.get(acc::routine_name(function)?)?)?;
        self.symbols.get(routine.bound_name()?).copied()
    }

    fn inline_call(&mut self, call: func::Call) -> Lowered {
        let callee = self.symbol(&call, "callee", call.callee())?;
        let body = self.bound_function(callee).unwrap_or(callee).view().map(func::Func::body);
        let Some(body) = body.filter(|it| !it.blocks.is_empty() && self.context.call_depth < MAX_CALL_DEPTH)
        else {
            return unsupported("a routine that is recursive, or only declared");
        };
        let arguments = self.all_mapped(call.arguments());
        let context = Context { call_depth: self.context.call_depth + 1, ..self.context };
        let results = self.with_context(context, |this| this.inline(body, &arguments))?;
        self.mapping.extend(call.results.iter().copied().zip(results));
        Ok(())
    }

    /// Memory of a fixed size is set aside when the kernel starts, because a loop would not give it back.
    fn allocate(&mut self, op: &'m Op) -> Lowered {
        let alloca = self.copy_of(op)?;
        let result = result_of(&alloca)?;
        let ty = self.source.type_of(result_of(op)?);
        let is_shared = self.context.executor == Executor::Block;
        self.owners.insert(result, if is_shared { Owner::Gang } else { Owner::Thread });
        match ty.shaped().filter(|shaped| shaped.fixed_sizes().is_some()) {
            Some(shaped) if is_shared && shaped.parameters.is_empty() => {
                let parameters = vec![gpu::AddressSpace::Workgroup.encode()];
                let memory = self.new_value(Type::MemRef(Shaped { parameters, ..shaped.clone() }.into()));
                self.kernel.workgroup_memory.push(memory);
                let cast = memref::MemorySpaceCast::build().source(memory).results(&[result]);
                self.kernel.allocations.push(cast.finish());
            }
            _ if is_shared => return unsupported("a gang's memory of a dynamic size, on several threads"),
            Some(_) => self.kernel.allocations.push(alloca),
            None => self.push(alloca),
        }
        Ok(())
    }
}
