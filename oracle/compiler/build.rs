//! Records where the linked MLIR keeps its libraries, and builds the fork server that is preloaded into tools.

use std::env;
use std::path::PathBuf;
use std::process::Command;

const FORK_SERVER: &str = "src/tool/preload";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-env-changed=MLIR_SYS_220_PREFIX");
    let tools = env::var_os("MLIR_SYS_220_PREFIX")
        .map(|prefix| PathBuf::from(prefix).join("bin"))
        .unwrap_or_default();
    let output = Command::new(tools.join("llvm-config")).arg("--libdir").output()?;
    println!("cargo::rustc-env=MLIR_LIBRARY_DIRECTORY={}", String::from_utf8(output.stdout)?.trim());

    // Cargo cannot hand one crate's shared library to another.
    println!("cargo::rerun-if-changed={FORK_SERVER}");
    println!("cargo::rerun-if-changed=src/trace/hooks");
    println!("cargo::rustc-check-cfg=cfg(preload)");
    let status = Command::new(env::var("RUSTC")?)
        .args([
            &format!("{FORK_SERVER}/mod.rs"),
            "--crate-name=preload",
            "--edition=2024",
            "--crate-type=cdylib",
            "--cfg=preload",
            "-O",
        ])
        .args(["-Cpanic=abort", "-Cstrip=symbols", "-Clto", "--target", &env::var("TARGET")?, "-o"])
        .arg(PathBuf::from(env::var("OUT_DIR")?).join("preload.so"))
        .status()?;
    if status.success() { Ok(()) } else { Err("cannot build the fork server".into()) }
}
