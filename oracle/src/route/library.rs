//! A user's runtime library: MLIR that defines the functions which their programs, or their passes, only declare.
//!
//! Only the interpreter sees it. So no pass, mutation or reduction can change it, and a program that calls it is not compiled.

use itertools::Itertools;
use mlir_hunt_ir::{Module, Op};
use mlir_hunt_ops::function_body;

use super::Route;
use crate::Error;

impl Route {
    /// One without passes of its own, for any program.
    pub fn bare() -> Self {
        "name = \"bare\"\naccepts = [\"\"]\nexecutes = false\n".parse().expect("the text is tested")
    }

    pub fn with_library(&self, library: &Module) -> Result<Self, Error> {
        format!("library = {}\n{}", toml::Value::from(library.to_string()), self.text).parse()
    }

    /// Whether a program may mean something on it that it does on no built-in route.
    pub fn has_own_meaning(&self) -> bool {
        self.library.is_some() || self.custom_text().is_some() && !self.reference_lowering().is_empty()
    }

    pub(crate) fn provides(&self, function: &str) -> bool {
        self.library.as_ref().and_then(|it| function_body(it.symbol(function)?)).is_some()
    }

    /// The module with all of the library in it, or why that cannot be. `None` if it declares nothing of the library's.
    pub(crate) fn link(&self, module: &Module) -> Option<Result<Module, String>> {
        let is_provided =
            |op: &Op| is_declaration(op) && op.symbol_name().is_some_and(|it| self.provides(it));
        let library = self.library.as_deref().filter(|_| module.body().iter().any(is_provided))?;
        let mut linked = module.clone();
        linked.root.blocks_mut().for_each(|block| block.ops.retain(|op| !is_provided(op)));
        let added = library.body().iter().filter_map(|op| Some((op, op.symbol_name()?)));
        let import = |(op, name): (&Op, &str)| {
            match module.symbol(name) {
                Some(own) if !is_declaration(own) => {
                    return Err(format!("the runtime library has a `@{name}` too"));
                }
                Some(own) if own.function_type() != op.function_type() => {
                    return Err(format!("`@{name}` has another type in the runtime library"));
                }
                Some(_) if is_declaration(op) => {}
                _ => linked.import(library, op),
            }
            Ok(())
        };
        Some(added.map(import).try_collect().map(|()| linked))
    }
}

fn is_declaration(op: &Op) -> bool {
    op.function_type().is_some() && function_body(op).is_none()
}
