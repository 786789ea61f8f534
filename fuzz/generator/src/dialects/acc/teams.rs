//! Code that gangs and threads run.

use mlir_hunt_ir::{Type, Value};
use mlir_hunt_ops::acc::Level;

use super::variables::Rows;
use crate::Generator;
use crate::dialects::memref::{allocation, fixed_type};
use crate::feature::CORE_HIDDEN_INPUTS;

/// Who runs the code in a compute construct, or in a loop outside any.
#[derive(Clone, Copy, Default)]
pub struct Team {
    /// How many dimensions of gangs run this code redundantly.
    pub redundant_dimensions: usize,
    /// The finest level that the loops around have used.
    pub level: Option<Level>,
    pub is_offloaded: bool,
    pub is_in_kernels: bool,
    pub is_in_routine: bool,
    /// Whether the construct around stands in another.
    pub is_nested: bool,
}

impl Generator<'_, '_> {
    /// A scalar or a short array that nothing observes, to be made private.
    pub(super) fn scratch(&mut self) -> (Value, Vec<Rows>) {
        let (sizes, element) = (self.pick(&[&[][..], &[], &[2]]), self.pick(&[Type::I32, Type::I64]));
        let value = self.emit_one(allocation(true, &[]), &fixed_type(sizes, &element, None));
        (value, sizes.iter().map(|&size| 0..size).collect())
    }

    /// Code for a team, which sees no memory but the places that `build` gives it.
    pub(super) fn for_team<T>(&mut self, team: Team, build: impl FnOnce(&mut Self) -> T) -> T {
        let hidden_zero = self.tries(CORE_HIDDEN_INPUTS, 1).then(|| self.known(0, &Type::I32));
        // Even a view of one would have the construct copy it.
        let buffers = std::mem::take(&mut self.scope.buffers);
        let built = self.on_device(|g| {
            g.hide_memory();
            g.context.of.acc.team = Some(team);
            g.nested(|g| {
                // Most of what matters in these programs is here.
                g.context.limit = g.context.limit.max(g.emitted + 12);
                (g.context.depth, g.scope.of.acc.hidden_zero) = (1, hidden_zero);
                build(g)
            })
        });
        self.scope.buffers = buffers;
        built
    }

    /// From here on, all that exists is shared by the gangs that run this code redundantly, if any do.
    pub(super) fn share_places(&mut self) {
        if self.is_redundant() {
            self.replicate();
        }
    }
}
