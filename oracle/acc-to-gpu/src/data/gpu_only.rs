//! The same kernels in a program of `gpu` alone, which owes nothing to our runtime. A fault that shows there is MLIR's.

use mlir_hunt_acc::is_entry;
use mlir_hunt_ir::{Module, Op, Type, Value};
use rustc_hash::FxHashMap;

use super::{Rewrite, is_declaration};
use crate::builder::{Build, Builder};
use crate::{Lowered, Unsupported};

struct Plain {
    builder: Builder,
    /// For the result of each entry op so far, its variable.
    variables: FxHashMap<Value, Value>,
}

/// Takes the output of [`make_kernels`](crate::make_kernels). Each launch copies in, and back, all that it uses, so the
/// result is that of a device which shares the host's memory.
pub fn without_data_model(kernels: &Module) -> Result<Module, Unsupported> {
    let builder = Builder { module: kernels.clone(), ops: Vec::new() };
    Plain { builder, variables: FxHashMap::default() }.rewrite_program(kernels)
}

impl Build for Plain {
    fn builder(&mut self) -> &mut Builder {
        &mut self.builder
    }
}

impl Rewrite for Plain {
    fn rewrite(&mut self, op: Op) -> Lowered {
        if is_entry(&op) {
            self.variables
                .insert(op.results[0], *self.variables.get(&op.operands[0]).unwrap_or(&op.operands[0]));
        }
        match op.dialect() {
            _ if is_declaration(&op) => Ok(()),
            "acc" => self.unwrap(op),
            _ if op.is("gpu.launch") => self.launch(op),
            _ => self.keep(op),
        }
    }
}

impl Plain {
    fn launch(&mut self, mut launch: Op) -> Lowered {
        launch.replace_uses(&self.variables);
        let mut copies = Vec::new();
        for host in launch.captures() {
            if let ty @ Type::MemRef(_) = self.type_of(host) {
                let sizes = self.dynamic_sizes(host);
                let device = self.emit(Op::new("gpu.alloc").with_segments(&[&[], &sizes, &[]]), ty);
                self.push(Op::new("gpu.memcpy").with_operands(&[device, host]));
                copies.push((host, device));
            }
        }
        launch.replace_uses(&copies.iter().copied().collect());
        self.keep(launch)?;
        for (host, device) in copies {
            self.push(Op::new("gpu.memcpy").with_operands(&[host, device]));
            self.push(Op::new("gpu.dealloc").with_operands(&[device]));
        }
        Ok(())
    }
}
