//! Functions, and what runs when the program starts and ends.

use mlir_hunt_ir::Op;
use mlir_hunt_ops::acc::{self, DataClause};
use mlir_hunt_ops::{OpExt, func, memref};

use super::RuntimeCalls;
use super::functions::{Function, SYNCHRONOUS, declaration};
use crate::builder::Build;
use crate::data::Rewrite;
use crate::{Lowered, unsupported};

const MAIN: &str = "main";

impl RuntimeCalls<'_> {
    /// The runtime's functions that it calls are declared after it, if no function before it has called them.
    pub fn function(&mut self, mut function: Op) -> Lowered {
        let declared: Vec<String> = self.called.keys().cloned().collect();
        self.is_in_main = function.symbol_name() == Some(MAIN);
        let start = self.block(&[], |this| if this.is_in_main { this.start_program() } else { Ok(()) })?;
        self.rewrite_regions(&mut function)?;
        if let Some(entry) = function.blocks_mut().next() {
            entry.ops.splice(..0, start.ops);
        }
        function.attributes.remove(acc::ROUTINE_INFO);
        self.push(function);
        let undeclared = self.called.iter().filter(|(name, _)| !declared.contains(name));
        self.builder.ops.extend(undeclared.map(|(name, signature)| declaration(name, signature)));
        Ok(())
    }

    fn start_program(&mut self) -> Lowered {
        self.inline_all(acc::GlobalConstructor::NAME)?;
        for global in self.program.body().iter().filter_map(|op| op.view::<memref::Global>()) {
            let action = match acc::declared_clause(&global) {
                None | Some(DataClause::DeclareLink) => continue,
                Some(DataClause::Copyin | DataClause::CopyinReadonly) => Function::CopyIn,
                Some(_) => Function::Create,
            };
            let (Some(name), Some(ty)) = (global.sym_name(), global.ty()) else { continue };
            let variable = self.emit(memref::GetGlobal::build().name(name), ty.clone());
            let arguments = [self.new_handle(variable, &[])?, self.index(SYNCHRONOUS), self.index(1)];
            self.call(action, &arguments);
        }
        Ok(())
    }

    pub fn end_program(&mut self) -> Lowered {
        self.inline_all(acc::GlobalDestructor::NAME)?;
        self.call(Function::Shutdown, &[]);
        Ok(())
    }

    /// The global constructors, or the destructors. A second return from `@main` would need values of its own.
    fn inline_all(&mut self, op_name: &str) -> Lowered {
        let main = self.program.symbol(MAIN).into_iter().flat_map(Op::walk);
        let has_one_return = main.filter(|op| op.isa::<func::Return>()).count() == 1;
        self.program.body().iter().filter(|op| op.is(op_name)).try_for_each(|op| match has_one_return {
            true => self.inline_body(op.clone()),
            false => unsupported("global constructors, with a `@main` that returns at several places"),
        })
    }
}
