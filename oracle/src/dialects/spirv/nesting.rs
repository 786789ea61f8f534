//! A step of our own. `convert-gpu-to-spirv` leaves each `spirv.module` beside its `gpu.module`, and `gpu-module-to-binary`
//! looks for it inside.

use mlir_hunt_compiler::{Driver, Failure, OpNames};
use mlir_hunt_ops::{OpExt, View, gpu, spirv};

use crate::Pipeline;

pub const NEST: &str = "mlir-hunt-nest-spirv";

impl Pipeline {
    /// Whether its kernels become SPIR-V.
    pub fn is_for_vulkan(&self) -> bool {
        self.passes.iter().any(|pass| pass.name == NEST)
    }
}

pub fn nest(compiler: &mut Driver) -> Result<OpNames, Failure> {
    let mut module = compiler.module_to_edit()?;
    let environment = spirv::environment(&module.root).cloned();
    for block in module.root.blocks_mut() {
        let mut converted: Vec<_> = block.ops.extract_if(.., |op| op.isa::<spirv::ModuleOp>()).collect();
        for kernels in block.ops.iter_mut().filter(|op| op.isa::<gpu::ModuleOp>()) {
            let own: Vec<_> = converted.extract_if(.., |op| spirv::is_conversion_of(op, kernels)).collect();
            let has_target = gpu::ModuleOp::of(kernels).is_some_and(|it| it.targets().is_some());
            if let Some((editor, target)) =
                gpu::ModuleOp::edit(kernels).zip(environment.clone()).filter(|_| !has_target)
            {
                editor.targets(vec![target]);
            }
            kernels.blocks_mut().next().into_iter().for_each(|body| body.ops.extend(own.iter().cloned()));
        }
        block.ops.append(&mut converted);
    }
    compiler.load_module(&module).map(|()| OpNames::of(&module))
}
