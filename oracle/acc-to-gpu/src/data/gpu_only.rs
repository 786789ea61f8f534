//! The same kernels in a program of `gpu` alone, which owes nothing to our runtime. A fault that shows there is MLIR's.

use mlir_hunt_ir::{Module, Op, Type};
use mlir_hunt_ops::{OpExt, acc, gpu};

use super::{HostVariables, Rewrite, is_declaration};
use crate::builder::{Build, Builder};
use crate::{Lowered, Unsupported};

struct GpuOnly {
    builder: Builder,
    /// Of the entry ops so far.
    variables: HostVariables,
}

/// Takes the output of [`make_kernels`](crate::make_kernels). Each launch copies in, and back, all that it uses, so the
/// result is that of a device which shares the host's memory.
pub fn without_data_model(kernels: &Module) -> Result<Module, Unsupported> {
    GpuOnly { builder: Builder::new(kernels), variables: HostVariables::default() }.rewrite_program()
}

impl Build for GpuOnly {
    fn builder(&mut self) -> &mut Builder {
        &mut self.builder
    }
}

impl Rewrite for GpuOnly {
    fn rewrite(&mut self, op: Op) -> Lowered {
        self.variables.record(&op);
        if is_declaration(&op) {
            Ok(())
        } else if acc::DIALECT.owns(&op) {
            self.inline_body(op)
        } else if op.isa::<gpu::Launch>() {
            self.launch_on_copies(op)
        } else {
            self.keep(op)
        }
    }
}

impl GpuOnly {
    fn launch_on_copies(&mut self, mut launch: Op) -> Lowered {
        launch.replace_uses(&self.variables.0);
        let mut copies = Vec::new();
        for host in launch.captures() {
            if let ty @ Type::MemRef(_) = self.type_of(host) {
                let sizes = self.dynamic_sizes(host);
                let device = self.emit(gpu::Alloc::build().dynamic_sizes(&sizes), ty);
                self.push(gpu::Memcpy::build().dst(device).src(host));
                copies.push((host, device));
            }
        }
        launch.replace_uses(&copies.iter().copied().collect());
        self.keep(launch)?;
        for (host, device) in copies {
            self.push(gpu::Memcpy::build().dst(host).src(device));
            self.push(gpu::Dealloc::build().memref(device));
        }
        Ok(())
    }
}
