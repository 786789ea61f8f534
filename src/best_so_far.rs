//! The output of a reduction, which is on disk and whole at every moment.

use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use crate::outcome::Problem;
use crate::terminal;

pub struct BestSoFar {
    pub path: PathBuf,
    /// Where the result goes, if that can be written only once: `-`, a pipe or a device.
    stream: Option<PathBuf>,
}

impl BestSoFar {
    /// Refuses an output that is one of `inputs`, or that cannot be written.
    pub fn at(output: &Path, inputs: &[&Path]) -> Result<Self, Problem> {
        let identity = |path: &Path| {
            fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|it| (it.dev(), it.ino()))
        };
        let refuse = |why: &dyn ToString| {
            Problem::bad_input(format!("cannot write {}: {}", output.display(), why.to_string()))
        };
        if output.is_dir() {
            return Err(refuse(&"it is a folder"));
        } else if output == "-" || output.starts_with("/dev/stdout") || output.exists() && !output.is_file() {
            // Nothing is made yet: where there is no room for it, the reduction goes on without.
            let name = tempfile::Builder::new()
                .prefix("mlir-hunt-best-")
                .suffix(".mlir")
                .disable_cleanup(true)
                .make(|_| Ok(()));
            let path = name.map_err(Problem::internal)?.path().to_owned();
            return Ok(Self { path, stream: Some(output.to_owned()) });
        } else if output.exists() && inputs.iter().any(|input| identity(input) == identity(output)) {
            return Err(refuse(&"it is an input, and those are never changed"));
        }
        let path = fs::canonicalize(output)
            .or_else(|_| std::path::absolute(output))
            .map_err(|error| refuse(&error))?;
        let best = Self { path, stream: None };
        tempfile::tempfile_in(best.folder()).map_err(|error| refuse(&error))?;
        Ok(best)
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn save(&self, file: &[u8]) -> io::Result<()> {
        let mode = if self.stream.is_some() { 0o600 } else { 0o666 };
        let mut draft = tempfile::Builder::new()
            .permissions(fs::Permissions::from_mode(mode))
            .tempfile_in(self.folder())?;
        draft.write_all(file)?;
        Ok(draft.persist(&self.path).map(drop)?)
    }

    pub fn finish(&self, file: &[u8]) -> Result<(), Problem> {
        let written = match &self.stream {
            None => self.save(file),
            Some(stream) if stream == "-" => Ok(terminal::print(file)?),
            Some(stream) => fs::write(stream, file),
        };
        written.map_err(|error| Problem::internal(format!("cannot write the result: {error}")))?;
        if self.stream.is_some() {
            // It is not there if it could never be written.
            let _ = fs::remove_file(&self.path);
        }
        Ok(())
    }
}
