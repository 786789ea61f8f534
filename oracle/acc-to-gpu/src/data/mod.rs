//! The two ways to be rid of what [`make_kernels`](crate::make_kernels) leaves of `acc`.

pub mod gpu_only;
pub mod runtime;

use mlir_hunt_ir::{Module, Op, Value};
use mlir_hunt_ops::{OpExt, acc, scf};
use rustc_hash::FxHashMap;

use crate::Lowered;
use crate::builder::Build;
use crate::source::Entry;

/// A rewrite that puts other ops in place of each of a block's.
trait Rewrite: Build {
    /// It must see to the op's regions itself.
    fn rewrite(&mut self, op: Op) -> Lowered;

    fn rewrite_regions(&mut self, op: &mut Op) -> Lowered {
        for block in op.blocks_mut() {
            let ops = std::mem::take(&mut block.ops);
            block.ops = self.block(&[], |this| ops.into_iter().try_for_each(|op| this.rewrite(op)))?.ops;
        }
        Ok(())
    }

    fn keep(&mut self, mut op: Op) -> Lowered {
        self.rewrite_regions(&mut op)?;
        for name in [acc::DECLARE, acc::ROUTINE_INFO, acc::SPECIALIZED_ROUTINE] {
            op.attributes.remove(name);
        }
        self.push(op);
        Ok(())
    }

    /// Puts the body of an op of `acc` in its place.
    fn inline_body(&mut self, mut op: Op) -> Lowered {
        let mut body = op.regions.pop().unwrap_or_default();
        if body.blocks.len() > 1 {
            let terminators = body.blocks.iter_mut().filter_map(|block| block.ops.last_mut());
            for terminator in terminators.filter(|op| op.isa::<acc::Terminator>()) {
                *terminator = scf::Yield::build().finish();
            }
            return self.keep(scf::ExecuteRegion::build().body(body).finish());
        }
        let ops = body.blocks.into_iter().flat_map(|block| block.ops);
        ops.filter(|op| !op.isa::<acc::Terminator>()).try_for_each(|op| self.rewrite(op))
    }

    /// The builder's program, in which each entry op's result that is still used has become its variable.
    fn rewrite_program(mut self) -> Lowered<Module> {
        let mut root = std::mem::replace(&mut self.builder().module.root, Op::new(""));
        let mut variables = HostVariables::default();
        root.walk().for_each(|op| variables.record(op));
        self.rewrite_regions(&mut root)?;
        root.replace_uses(&variables.0);
        let mut module = std::mem::take(&mut self.builder().module);
        module.root = root;
        Ok(module)
    }
}

/// For the result of each entry op, the host's variable.
#[derive(Default)]
struct HostVariables(FxHashMap<Value, Value>);

impl HostVariables {
    fn record(&mut self, op: &Op) {
        if acc::is_entry(op)
            && let Ok(Entry { variable, result, .. }) = Entry::of(op)
        {
            self.0.insert(result, *self.0.get(&variable).unwrap_or(&variable));
        }
    }
}

/// Whether the op stands in the module and has no code that runs where it stands.
fn is_declaration(op: &Op) -> bool {
    acc::DIALECT.owns(op) && op.symbol_name().is_some()
}
