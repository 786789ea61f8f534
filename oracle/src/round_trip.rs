//! Whether a module is the same after it is written and read back.

use std::sync::LazyLock;

use mlir_hunt_compiler::{Diagnostic, Driver, Failure, Form, OpNames};
use mlir_hunt_ir::{Module, Position};
use regex::Regex;

use crate::own_steps::held_module;

pub fn through_text(compiler: &mut Driver) -> Result<OpNames, Failure> {
    static OP_NAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^\s*(?:%[^=]*= )?([a-z_]\w*\.[\w.]+)").expect("the patterns are tested")
    });
    let (before, text) = (held_module(compiler)?, compiler.print(Form::Custom)?);
    match compiler.load(text.as_bytes()) {
        Err(Failure::Refused(Diagnostic { message, location })) => {
            let line = Position::in_location(&location).map_or(0, |position| position.line as usize);
            let name = text.lines().take(line).filter_map(|line| OP_NAME.captures(line)).last();
            let name = name.as_ref().map_or("an op", |name| &name[1]);
            Err(fault(format!("`{name}` is printed so that it cannot be read: {message}")))
        }
        loaded => loaded.and_then(|()| compare(&before, &held_module(compiler)?)),
    }
}

pub fn through_bytecode(compiler: &mut Driver) -> Result<OpNames, Failure> {
    let (before, bytes) = (held_module(compiler)?, compiler.bytecode()?);
    match compiler.load(&bytes) {
        Err(Failure::Refused(why)) => Err(fault(format!("the bytecode cannot be read: {}", why.message))),
        loaded => loaded.and_then(|()| compare(&before, &held_module(compiler)?)),
    }
}

fn fault(message: String) -> Failure {
    Failure::InvalidIr(Diagnostic { message, ..Diagnostic::default() })
}

fn compare(before: &Module, after: &Module) -> Result<OpNames, Failure> {
    match mlir_hunt_ops::first_difference(before, after) {
        Some(difference) => Err(fault(format!("{difference} when it is read back"))),
        None => Ok(OpNames::of(after)),
    }
}
