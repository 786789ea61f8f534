//! Kernels for SPIR-V. They are those of `gpu`, which keeps to what the conversion takes where there is a target.

use mlir_hunt_ops::arith::AtomicRMWKind;
use mlir_hunt_ops::spirv::{self, Target};

use crate::Generator;
use crate::dialect::Dialect;

features! {
    SPIRV_TARGET = "spirv-target", 8 in 8;
    /// Of 32 lanes, as most GPUs have them, and not of 8, as lavapipe has.
    SPIRV_WIDE_SUBGROUPS = "spirv-wide-subgroups", 2 in 8;
}

pub const DIALECT: Dialect = Dialect { features: FEATURES, end_main: describe_target, ..Dialect::EMPTY };

impl Generator<'_, '_> {
    pub fn spirv_target(&self) -> Option<Target> {
        self.has(SPIRV_TARGET)
            .then(|| Target { subgroup_size: if self.has(SPIRV_WIDE_SUBGROUPS) { 32 } else { 8 } })
    }

    /// Whether the program's target has a lowering for it.
    pub fn has_atomic(&self, kind: AtomicRMWKind) -> bool {
        !self.has(SPIRV_TARGET) || spirv::CONVERTED_ATOMICS.contains(&kind)
    }
}

fn describe_target(g: &mut Generator) {
    if let Some(target) = g.spirv_target() {
        g.used.extend(FEATURES.iter().filter(|feature| g.enabled.contains(feature)));
        target.attach(&mut g.module.root);
    }
}
