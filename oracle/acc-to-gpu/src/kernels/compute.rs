//! Compute constructs: whether they are offloaded, and the data that their kernels get.

use mlir_hunt_ir::{Block, Op, Type, Value};
use mlir_hunt_ops::acc::{self, Clauses, DataClause, Group};
use mlir_hunt_ops::{OpExt, View, arith, memref, scf};
use rustc_hash::FxHashMap;

use super::privates::PrivateVariable;
use super::sizes::Sizes;
use super::threads::Executor;
use super::{Context, Lowering, Mapping};
use crate::Lowered;
use crate::builder::Build;
use crate::source::{Entry, result_of};

/// The data of a construct that is offloaded.
#[derive(Default)]
struct DeviceData {
    /// For the construct's variables.
    mapping: Mapping,
    /// The clauses that the `acc.kernel_environment` starts.
    operands: Vec<Value>,
    /// The exit ops of clauses that the source lacks.
    exits: Vec<Op>,
}

impl<'m> Lowering<'m> {
    pub fn lower_compute(&mut self, op: &'m Op) -> Lowered {
        let mut condition = op.first(Group::If).map(|condition| self.mapped(condition));
        match op.clause(Group::OnSelf) {
            _ if self.context.executor != Executor::Host => return self.run_locally(op),
            Some([]) => return self.run_locally(op),
            Some(&[on_self, ..]) => {
                let on_self = self.mapped(on_self);
                let elsewhere = self.binary_with(arith::XOrI::NAME, on_self, 1);
                condition =
                    Some(condition.map_or(elsewhere, |it| self.binary(arith::AndI::NAME, it, elsewhere)));
            }
            None => {}
        }
        let Some(condition) = condition else { return self.offload(op) };
        let offloaded = self.region(&[], |this| this.offload(op))?;
        let local = self.region(&[], |this| this.run_locally(op))?;
        self.push(scf::If::build().condition(condition).then_region(offloaded).else_region(local));
        Ok(())
    }

    /// On whatever runs the code around it. The host uses its own variables.
    fn run_locally(&mut self, op: &'m Op) -> Lowered {
        let captures = if self.context.executor == Executor::Host { op.captures() } else { Vec::new() };
        let on_host = |captured| (captured, self.mapped(self.defining_ops.host_variable(captured)));
        let mapping: Mapping = captures.into_iter().map(on_host).collect();
        let context = Context { is_offloaded: false, level: None, ..self.context };
        self.with_mapping(&mapping, |this| this.with_context(context, |this| this.inline_body(op)))
    }

    fn offload(&mut self, op: &'m Op) -> Lowered {
        let mut data = self.data_clauses(op)?;
        let mut variables = self.private_variables(op)?;
        variables.iter_mut().for_each(|variable| self.put_original_on_device(variable, &mut data));
        let constants = self.copy_constants(op, &mut data.mapping)?;

        let mut body = self.launch(self.sizes_for(op), |this| {
            this.kernel.allocations.extend(constants);
            this.with_mapping(&data.mapping, |this| {
                this.with_copies(&variables, |this| this.inline_body(op))
            })?;
            this.store_partial_results()
        })?;
        let partial_results = std::mem::take(&mut self.kernel.partial_results);
        if !partial_results.is_empty() {
            body.extend(
                self.launch(Sizes::ONE_THREAD, |this| this.combine_partial_results(&partial_results))?,
            );
        }
        data.operands.extend(partial_results.iter().map(|partial| partial.array));

        let body = Block { arguments: Vec::new(), ops: body };
        let mut environment = acc::KernelEnvironment::build().body(body).finish();
        self.look_up_captures(&mut environment, &mut data.operands);
        for group in [Group::Async, Group::Wait] {
            if let Some(queues) = op.clause(group) {
                environment = environment.with(group, &self.all_mapped(queues));
            }
        }
        self.push(environment.with(Group::Data, &data.operands));
        data.exits.into_iter().rev().for_each(|exit| self.push(exit));
        Ok(())
    }

    /// A new entry op on the host.
    pub fn add_clause(&mut self, op_name: &str, variable: Value, bounds: &[Value]) -> Value {
        let ty = self.type_of(variable);
        self.emit(
            acc::DataEntry::build(op_name).var(variable).bounds(bounds).var_type(ty.element().clone()),
            ty,
        )
    }

    /// The construct's own. One that another clause provides for, here or around, is not started again.
    fn data_clauses(&mut self, op: &Op) -> Lowered<DeviceData> {
        let entries = op.group(Group::Data).iter().map(|&operand| self.defining_ops.entry(operand));
        let entries: Vec<Entry> = entries.collect::<Lowered<_>>()?;
        let siblings: Vec<&Op> = entries.iter().map(|entry| entry.op.op()).collect();
        let mut data = DeviceData::default();
        for entry in entries {
            let provider = acc::provider_of(&entry.op, &siblings);
            let clause = self.mapped(provider.map_or(Ok(entry.result), result_of)?);
            data.mapping.extend([(entry.variable, clause), (entry.result, clause)]);
            if provider.is_none() && !self.open_clauses.contains(&entry.result) {
                data.operands.push(clause);
            }
        }
        Ok(data)
    }

    /// A kernel reads the original of a `firstprivate`, and updates that of a reduction.
    fn put_original_on_device(&mut self, variable: &mut PrivateVariable, data: &mut DeviceData) {
        let PrivateVariable { entry, original, bounds, .. } = variable;
        let host = *original;
        let on_device = data.mapping.iter().find(|(variable, _)| *variable == entry.variable);
        *original = match (&*entry.op.name, on_device) {
            (acc::Firstprivate::NAME, _) => self.add_clause(acc::FirstprivateMapInitial::NAME, host, bounds),
            (acc::Reduction::NAME, Some(&(_, device))) => device,
            (acc::Reduction::NAME, None) if !self.clause_ops.contains_key(&host) => {
                let device = self.add_clause(acc::Copyin::NAME, host, bounds);
                let element = self.type_of(host).element().clone();
                let exit = acc::Copyout::build().acc_var(device).var(host).var_type(element);
                data.exits.push(exit.data_clause(DataClause::Copy).finish());
                device
            }
            _ => return,
        };
        if !data.operands.contains(original) {
            data.operands.push(*original);
        }
    }

    /// A kernel has its own copy of a constant global. Returns the ops that get those which `op` uses.
    fn copy_constants(&mut self, op: &Op, mapping: &mut Mapping) -> Lowered<Vec<Op>> {
        let mut copies = Vec::new();
        for captured in op.captures() {
            if let Some(get) = self.defining_ops.view::<memref::GetGlobal>(captured)
                && self.gets_constant(get)?
            {
                let copy = self.builder.module.duplicate(&get);
                mapping.push((captured, result_of(&copy)?));
                copies.push(copy);
            }
        }
        Ok(copies)
    }

    /// Gives the kernels, for each other memref of the host's that they use, whatever the device has of it.
    fn look_up_captures(&mut self, environment: &mut Op, operands: &mut Vec<Value>) {
        let mut replacements = FxHashMap::default();
        for captured in environment.captures() {
            if operands.contains(&captured)
                || !matches!(self.builder.module.type_of(captured), Type::MemRef(_))
            {
                continue;
            }
            let (variable, bounds) = match self.clause_ops.get(&captured).and_then(acc::DataEntry::of) {
                Some(entry) if entry.isa::<acc::UseDevice>() => continue,
                Some(entry) => (entry.var(), entry.bounds().to_vec()),
                None => (captured, Vec::new()),
            };
            let clause = self.add_clause(acc::GetDevicePtr::NAME, variable, &bounds);
            operands.push(clause);
            replacements.insert(captured, clause);
        }
        environment.replace_uses(&replacements);
    }
}
