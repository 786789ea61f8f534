//! Whether a pass can be used as it is written. If not, that is the user's mistake, and no finding.

use mlir_hunt_compiler::{Driver, Failure};

use crate::capabilities::fails_its_probe;
use crate::own_steps::run_pass;
use crate::pipeline::SERIALISATION;
use crate::subject::announce;
use crate::{Error, Pass, Role};

/// Serialisation needs a module with a target to show whether it finds NVIDIA's tools.
pub fn trial_program(pass: &Pass) -> &'static [u8] {
    if pass.name == SERIALISATION {
        mlir_hunt_compiler::EMPTY_KERNELS
    } else if pass.has_role(Role::NeedsLlvm) {
        b"llvm.func @main() { llvm.return }"
    } else {
        b"func.func @main() { return }"
    }
}

/// Fails if MLIR does not know the pass, or if that refuses even an empty program: it is then nested or set up wrongly.
pub fn check_usable(compiler: &mut Driver, pass: &Pass, may_have_script: bool) -> Result<(), Error> {
    let serialises = pass.name == SERIALISATION;
    announce(compiler, std::slice::from_ref(pass));
    compiler.load(trial_program(pass))?;
    match run_pass(compiler, pass) {
        Err(Failure::Refused(_))
            if fails_its_probe(compiler, pass) || may_have_script && pass.has_role(Role::RunsScript) =>
        {
            Ok(())
        }
        Err(failure @ (Failure::BadPipeline(_) | Failure::Refused(_))) => {
            let is_misplaced = pass.anchors.is_empty() && failure.to_string().contains("PassManager");
            let hint = match (is_misplaced, serialises) {
                (true, _) => format!(" Try `func.func({pass})`."),
                (_, true) => " The simulator takes `format=isa`, which needs no CUDA toolkit.".to_owned(),
                _ => String::new(),
            };
            Err(Error::input(format!("cannot use the pass `{pass}`: {failure}{hint}")))
        }
        Err(failure @ Failure::Broken(_)) => Err(failure.into()),
        _ => Ok(()),
    }
}
