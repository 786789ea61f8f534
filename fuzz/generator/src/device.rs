//! What all code for a device has in common, whichever dialect it is written in.

use crate::Generator;
use crate::dialect::{Boundary, dialects};

impl Generator<'_, '_> {
    /// Whether the host may start work on a device here. It is costly, and someone must be sure to wait for it.
    pub fn may_use_device(&self) -> Option<()> {
        const MOST_REPETITIONS: i64 = 4;
        let context = &self.context;
        let is_barred = context.is_on_device
            || context.is_in_parallel_loop
            || context.is_abandonable
            || self.is_memory_hidden();
        (!is_barred && context.repetitions <= MOST_REPETITIONS).then_some(())
    }

    /// For an op that on a device becomes a call into a library.
    pub fn may_call_library(&mut self) -> Option<()> {
        (!self.context.is_on_device || dialects().any(|dialect| (dialect.provides_math_library)(self)))
            .then_some(())
    }

    /// Builds code for the device, in a context and a unit of its own.
    pub fn on_device<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        self.units += 1;
        self.in_context(|g| {
            g.replicate();
            (g.context.is_on_device, g.context.may_spawn, g.context.unit) = (true, false, g.units);
            g.cross(Boundary::Device);
            build(g)
        })
    }

    /// For the end of `@main`, so that no program for a device goes without a kernel.
    pub fn ensure_device_work(&mut self) {
        for &(feature, produce) in dialects().flat_map(|dialect| dialect.fallback_device_work) {
            let has_work =
                dialects().flat_map(|dialect| dialect.device_work).any(|work| self.used.contains(work));
            if self.has(feature) && !has_work {
                self.produce(feature, produce);
            }
        }
    }
}
