//! Which file the arguments name, and which test.

use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use mlir_hunt_script::{Command, CommandLine, Script, Test};

use crate::arguments::Reduce;
use crate::outcome::Problem;

impl Reduce {
    /// `--` also comes before paths that look like options, where it cannot begin a command.
    pub(super) fn take_escaped_paths(&mut self) {
        let has_no_file = self.paths.first().is_none_or(|first| is_script(first));
        let is_path = |word: &OsString| word == "-" || Path::new(word).exists();
        if has_no_file && self.command.iter().all(is_path) && self.paths.len() + self.command.len() <= 2 {
            self.paths.extend(self.command.drain(..).map(PathBuf::from));
        }
    }

    pub(super) fn script_and_file(&self) -> Result<(Option<&Path>, &Path), Problem> {
        if !self.command.is_empty() {
            return self.file_for_command().map(|file| (None, file));
        } else if self.message.is_some() {
            return Err(Problem::bad_input("--message needs a command after `--`"));
        }
        let (script, file) = match (self.test.as_deref(), &self.paths[..]) {
            (Some(_), [_, _]) => return Err(Problem::bad_input("with --test, name only the file")),
            (None, [file, script]) if is_script(script) && !is_script(file) && file.is_file() => {
                return Err(Problem::bad_input("the script comes first, and then the file"));
            }
            (None, [script, file]) => (Some(&**script), &**file),
            (None, [script]) if is_script(script) => (Some(&**script), Path::new("-")),
            (script, paths) => (script, paths.first().map_or(Path::new("-"), PathBuf::as_path)),
        };
        let needs_script = self.invert
            || self.use_bytecode
            || self.timeout.is_some()
            || self.keep_defined.is_some()
            || !self.test_arg.is_empty();
        match script {
            None if needs_script => Err(Problem::bad_input(
                "--invert, --keep-defined, --test-arg, --timeout and --use-bytecode need a script",
            )),
            Some(_) if self.lowering.passes.is_some() || !self.lowering.route.is_empty() => {
                Err(Problem::bad_input(
                    "give either a script, or --passes and --route: the script runs its own passes",
                ))
            }
            None if file.is_dir() && (self.lowering.passes.is_some() || !self.lowering.route.is_empty()) => {
                Err(Problem::bad_input(
                    "a finding has its own passes and route. For others, name its reduced.mlir",
                ))
            }
            _ if file.join("findings").is_dir() => Err(Problem::bad_input(format!(
                "name one of the folders in {}",
                file.join("findings").display()
            ))),
            _ => Ok((script, file)),
        }
    }

    fn file_for_command(&self) -> Result<&Path, Problem> {
        let complaint = match &self.paths[..] {
            [] => "name the file before `--`, as in `reduce FILE -- COMMAND FILE`",
            paths if paths.len() > 1 || self.test.is_some() => "give either a script or a command",
            _ if self.invert || !self.test_arg.is_empty() => {
                "--invert and --test-arg are for a script, not for a command"
            }
            _ if self.lowering.passes.is_some() || !self.lowering.route.is_empty() => {
                "give either a command, or --passes and --route: the command runs its own passes"
            }
            [file] if !file.is_dir() => return Ok(file),
            _ => "a command needs a file, not a folder",
        };
        Err(Problem::bad_input(complaint))
    }

    pub(super) fn test(&self, script: Option<&Path>, file: &Path) -> Result<Option<Test>, Problem> {
        if let Some((program, arguments)) = self.command.split_first() {
            let folder = std::env::current_dir()
                .map_err(|error| Problem::bad_input(format!("cannot find the current folder: {error}")))?;
            let line = CommandLine::new(program, arguments, file, &folder);
            return Ok(Some(Test::Command(Box::new(Command::new(line, self.message.clone())))));
        }
        Ok(script.map(|script| {
            // A name without a folder is looked up in PATH only if there is no such file here.
            let program = if script.is_file() { Path::new(".").join(script) } else { script.to_owned() };
            Test::Script(Script { program, arguments: self.test_arg.clone(), is_inverted: self.invert })
        }))
    }
}

/// Some file systems call every file executable.
fn is_script(path: &Path) -> bool {
    let is_executable = path.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0);
    let extension = path.extension().unwrap_or_default();
    extension == "sh" || is_executable && extension != "mlir" && extension != "mlirbc"
}
