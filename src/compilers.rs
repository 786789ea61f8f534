//! The compilers that the command line puts under test.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use mlir_hunt_oracle::{Oracle, Toolchain, WorkerCommand};

use crate::arguments::CompilerChoice;
use crate::outcome::Problem;

/// What `--toolchain` calls the MLIR in this program.
const LINKED: &str = "linked";

static CHOSEN: OnceLock<(WorkerCommand, Vec<Compiler>)> = OnceLock::new();

pub struct Compiler {
    /// As the command line names it.
    pub label: String,
    /// `None` is the linked MLIR.
    pub toolchain: Option<Arc<Toolchain>>,
}

/// Before any other function here is called.
pub fn choose(choice: CompilerChoice, allows_several: bool) -> Result<(), Problem> {
    let CompilerChoice { libdevice, toolchain: folders, opt_tool, load_pass_plugin: plugins } = choice;
    if folders.len() > 1 && (!allows_several || opt_tool.is_some()) {
        return Err(Problem::bad_input("only `replay` takes several toolchains, and then no --opt-tool"));
    }
    let open = |folder: &Path| {
        let label = folder.display().to_string();
        let folder = Some(folder).filter(|_| label != LINKED);
        let is_linked = folder.is_none() && opt_tool.is_none() && plugins.is_empty();
        let toolchain = (!is_linked).then(|| Toolchain::open(folder, opt_tool.as_deref(), &plugins));
        Ok(Compiler { label, toolchain: toolchain.transpose().map_err(Problem::bad_input)?.map(Arc::new) })
    };
    let folders = if folders.is_empty() { vec![LINKED.into()] } else { folders };
    let compilers = folders.iter().map(|folder| open(folder)).collect::<Result<_, Problem>>()?;
    let own = WorkerCommand::of_this_program();
    CHOSEN.get_or_init(|| (WorkerCommand { libdevice: libdevice.or(own.libdevice), ..own }, compilers));
    Ok(())
}

fn chosen() -> &'static (WorkerCommand, Vec<Compiler>) {
    CHOSEN.get().expect("`main` chooses first")
}

pub fn worker() -> WorkerCommand {
    chosen().0.clone()
}

pub fn all() -> &'static [Compiler] {
    &chosen().1
}

pub fn toolchain() -> Option<Arc<Toolchain>> {
    all()[0].toolchain.clone()
}

pub fn oracle() -> Oracle {
    all()[0].oracle()
}

impl Compiler {
    pub fn oracle(&self) -> Oracle {
        Oracle::new(worker()).with_toolchain(self.toolchain.clone())
    }
}
