//! The life of a data clause: its entry op describes it, its construct starts it, and its exit op ends it.

use mlir_hunt_ir::{Dim, Op, Shaped, Type, Value};
use mlir_hunt_ops::acc::{self, Clauses, DataClauseModifier as Modifier, Group, has_modifier, is_structured};
use mlir_hunt_ops::{OpExt, memref};

use super::RuntimeCalls;
use super::functions::Function;
use super::sections::locate;
use crate::builder::Build;
use crate::source::Entry;
use crate::{Lowered, unsupported};

impl RuntimeCalls<'_> {
    pub fn new_handle(&mut self, variable: Value, bounds: &[Value]) -> Lowered<Value> {
        let bounds = bounds.iter().map(|&bounds| self.defining_ops.view(bounds));
        let Some(bounds) = bounds.collect::<Option<Vec<acc::DataBounds>>>() else {
            return unsupported("bounds that pass through control flow");
        };
        let section = locate(&mut self.builder, variable, &bounds)?;
        Ok(self.call_for(Type::Index, Function::Describe, &section))
    }

    fn handle_of(&self, operand: Value) -> Lowered<Value> {
        let handle = self.handles.get(&operand).copied();
        handle.map_or_else(|| unsupported("a data operand that no entry op defines"), Ok)
    }

    pub fn describe_clause(&mut self, entry: Entry) -> Lowered {
        if entry.op.isa::<acc::Attach>() || entry.op.var_ptr_ptr().is_some() {
            return unsupported("attaching");
        } else if self.listed.contains(&entry.result) {
            let handle = self.new_handle(entry.variable, entry.op.bounds())?;
            self.handles.insert(entry.result, handle);
        }
        Ok(())
    }

    pub fn start_clause(&mut self, construct: &Op, operand: Value, queue: Value) -> Lowered {
        let (entry, handle) = (self.defining_ops.entry(operand)?.op, self.handle_of(operand)?);
        let action = match &*entry.name {
            acc::DevicePtr::NAME | acc::DeclareLink::NAME => return Ok(()),
            acc::GetDevicePtr::NAME | acc::UseDevice::NAME | acc::UpdateDevice::NAME => Function::LookUp,
            _ if construct.isa::<acc::DeclareExit>() => return Ok(()),
            acc::Copyin::NAME => Function::CopyIn,
            acc::Create::NAME if has_modifier(&entry, Modifier::Zero) => Function::CreateZero,
            acc::Present::NAME => Function::Present,
            acc::NoCreate::NAME => Function::NoCreate,
            acc::FirstprivateMapInitial::NAME => Function::Snapshot,
            _ => Function::Create,
        };
        let count = self.index(is_structured(&entry).into());
        self.call(action, &[handle, queue, count]);
        let is_always = has_modifier(&entry, Modifier::Always) || has_modifier(&entry, Modifier::Alwaysin);
        if entry.isa::<acc::UpdateDevice>() || entry.isa::<acc::Copyin>() && is_always {
            self.call(Function::UpdateDevice, &[handle]);
        }
        if construct.view().is_some_and(acc::ExitData::finalize) {
            self.call(Function::Finalize, &[handle]);
        }
        Ok(())
    }

    pub fn end_clause(&mut self, exit: &Op) -> Lowered {
        let started = exit.first(Group::AccVar).and_then(|operand| self.handles.get_key_value(&operand));
        let Some((&operand, &handle)) = started else { return Ok(()) };
        let bounds = exit.group(Group::Bounds);
        if !bounds.is_empty() && bounds != self.defining_ops.entry(operand)?.op.bounds() {
            return unsupported("an exit op with other bounds than its entry op's");
        }
        let copies_out = exit.isa::<acc::Copyout>();
        let is_always = has_modifier(exit, Modifier::Always) || has_modifier(exit, Modifier::Alwaysout);
        if exit.isa::<acc::UpdateHost>() || copies_out && is_always {
            self.call(Function::UpdateHost, &[handle]);
        }
        if copies_out || exit.isa::<acc::Delete>() {
            let arguments = [handle, self.index(is_structured(exit).into()), self.index(copies_out.into())];
            self.call(Function::Release, &arguments);
        }
        Ok(())
    }

    /// The device's copy of the variable of a clause that has been started.
    pub fn view_on_device(&mut self, operand: Value) -> Lowered<Value> {
        let bytes = Type::MemRef(Shaped::new([Dim::Dynamic], Type::int(8)).into());
        let buffer = self.call_for(bytes, Function::Buffer, &[self.handle_of(operand)?]);
        let (start, sizes, ty) = (self.index(0), self.dynamic_sizes(operand), self.type_of(operand));
        Ok(self.emit(memref::View::build().source(buffer).byte_shift(start).sizes(&sizes), ty))
    }
}
