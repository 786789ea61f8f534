//! Records where the linked MLIR keeps its libraries, by asking the `llvm-config` that `mlir-sys` asks.

use std::path::PathBuf;
use std::process::Command;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-env-changed=MLIR_SYS_220_PREFIX");
    let tools = std::env::var_os("MLIR_SYS_220_PREFIX")
        .map(|prefix| PathBuf::from(prefix).join("bin"))
        .unwrap_or_default();
    let output = Command::new(tools.join("llvm-config")).arg("--libdir").output()?;
    println!("cargo::rustc-env=MLIR_LIBRARY_DIRECTORY={}", String::from_utf8(output.stdout)?.trim());
    Ok(())
}
