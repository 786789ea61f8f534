//! Constructs and directives, and the queues that they run on.

use mlir_hunt_ir::{Op, Type, Value};
use mlir_hunt_ops::acc::{self, Clauses, Group};
use mlir_hunt_ops::{OpExt, gpu};

use super::RuntimeCalls;
use super::functions::{DEFAULT_QUEUE, Function, SYNCHRONOUS};
use crate::builder::Build;
use crate::data::Rewrite;
use crate::source::view;
use crate::{Lowered, unsupported};

impl RuntimeCalls<'_> {
    pub fn construct(&mut self, mut op: Op) -> Lowered {
        let queue = match op.clause(Group::Async) {
            Some(&[number, ..]) => self.cast(number, Type::Index),
            Some([]) => self.index(DEFAULT_QUEUE),
            None => self.queue.unwrap_or_else(|| self.index(SYNCHRONOUS)),
        };
        self.if_then(op.first(Group::If), |this| {
            this.wait(&op, queue);
            if let Some(number) = op.first(Group::DefaultAsync) {
                let number = this.cast(number, Type::Index);
                this.call(Function::SetDefaultQueue, &[number]);
            }
            op.group(Group::Data).iter().try_for_each(|&operand| this.start_clause(&op, operand, queue))
        })?;
        let has_kernels = op.isa::<acc::KernelEnvironment>();
        if has_kernels || op.isa::<acc::HostData>() {
            self.use_device_copies(&mut op)?;
        }
        let outer = self.queue;
        self.queue = if has_kernels { Some(queue) } else { outer };
        self.inline_body(op)?;
        self.queue = outer;
        Ok(())
    }

    /// Makes `queue` wait for those that the op names.
    fn wait(&mut self, op: &Op, queue: Value) {
        match op.clause(Group::Wait).or(op.isa::<acc::Wait>().then_some(&[])) {
            None => {}
            Some([]) => self.call(Function::WaitAll, &[queue]),
            Some(numbers) => {
                for &number in numbers {
                    let number = self.cast(number, Type::Index);
                    self.call(Function::Wait, &[number, queue]);
                }
            }
        }
    }

    /// Only a kernel has the device's copy in place of a clause's variable, and all the code in `host_data`.
    fn use_device_copies(&mut self, construct: &mut Op) -> Lowered {
        let with_view = |&operand: &Value| Ok((operand, self.view_on_device(operand)?));
        let views = construct.group(Group::Data).iter().map(with_view).collect::<Lowered<_>>()?;
        if construct.isa::<acc::HostData>() {
            construct.replace_uses(&views);
        } else {
            construct.walk_mut(&mut |inner| {
                if inner.isa::<gpu::Launch>() {
                    inner.replace_uses(&views);
                }
            });
        }
        Ok(())
    }

    /// Puts a launch on the stream of a queue.
    pub fn launch(&mut self, mut launch: Op, queue: Value) -> Lowered {
        if !launch.results.is_empty() || !view::<gpu::Launch>(&launch)?.async_dependencies().is_empty() {
            return unsupported("a launch with tokens in an `acc.kernel_environment`");
        }
        let stream = self.call_for(gpu::token_type(), Function::Stream, &[queue]);
        if let Some(launch) = gpu::Launch::edit(&mut launch) {
            launch.async_dependencies(&[stream]);
        }
        let done = self.new_value(gpu::token_type());
        self.keep(launch.with_results(&[done]))?;
        self.call(Function::Launched, &[queue]);
        Ok(())
    }
}
