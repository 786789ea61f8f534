//! The verdict on a file that has functions and no `@main`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use mlir_hunt_oracle::{Case, Error, Judgement, OfFunctions, Oracle, Source, Verdict, with_reproducer};

use super::Judged;
use crate::files::Input;
use crate::outcome::{Problem, Status};

impl Judged {
    /// `self` is the verdict on the file as it is, which has no finding.
    pub(super) fn with_functions(
        mut self,
        called: OfFunctions,
        (input, source): (&Input, &Source),
        oracle: &mut Oracle,
    ) -> Result<Self, Error> {
        match called {
            OfFunctions::NotCompared(why) => {
                if self.status == Status::Fine {
                    self.text = format!("{}: ok, but no result was compared: {why}\n", input.name_of(source));
                }
                self.json["uncompared"] = why.into();
            }
            OfFunctions::Compared(left_out) => {
                let rest = left_out
                    .first()
                    .map(|why| format!(", but for {} of its functions, such as {why}", left_out.len()));
                (self.status, self.text) =
                    (Status::Fine, format!("{}: ok{}\n", input.name_of(source), rest.unwrap_or_default()));
                (self.json["verdict"], self.json["compared"]) = ("ok".into(), true.into());
                self.json["uncalled"] = left_out.into();
                for key in ["message", "positions", "suppression"] {
                    self.json.as_object_mut().and_then(|json| json.remove(key));
                }
            }
            OfFunctions::Finding(call, case, finding) => {
                let Case { program, pipeline, .. } = &*case;
                let text = with_reproducer(&oracle.show(program, &[])?, pipeline);
                let mut judgement = Judgement::uncompared(Verdict::Finding(finding.clone()));
                judgement.is_compared = finding.expected.is_some();
                self = Self::new(input, source, &case, &judgement);
                self.text.extend(call.iter().map(|call| format!("    in the call {call}\n")));
                (self.json["call"], self.json["program"]) = (call.into(), text.into());
            }
        }
        Ok(self)
    }

    /// Writes the program of its finding, if it has one, to a file in `folder` that did not exist or held the same.
    pub(super) fn write_program(&mut self, test: &Path, folder: &Path) -> Result<(), Problem> {
        let Some(program) = self.json["program"].as_str() else { return Ok(()) };
        let stem =
            test.file_stem().filter(|_| test != Path::new("-")).unwrap_or("stdin".as_ref()).to_string_lossy();
        let path = fs::create_dir_all(folder).and_then(|()| write_new(folder, &stem, program));
        let path = path
            .map_err(|error| Problem::bad_input(format!("cannot write to {}: {error}", folder.display())))?;
        self.text += &format!("    written to {}\n", path.display());
        Ok(())
    }
}

fn write_new(folder: &Path, stem: &str, text: &str) -> io::Result<PathBuf> {
    let paths = (1..).map(|number: u64| folder.join(format!("{stem}-{number}.mlir")));
    for path in paths {
        match fs::File::create_new(&path) {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
            Err(_) if fs::read(&path).ok().is_none_or(|present| present != text.as_bytes()) => {}
            Err(_) => return Ok(path),
            Ok(mut file) => return file.write_all(text.as_bytes()).map(|()| path),
        }
    }
    unreachable!("the numbers have no end")
}
