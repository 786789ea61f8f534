//! A command line whose paths lead into a job's folder, so that it can write nothing of the user's and race with no other
//! job.
//!
//! The command runs in an empty folder, where whatever it writes under a plain name ends up. Each path on its line is one of:
//!
//! - the input, which becomes the candidate;
//! - an output, which moves into the folder: the value of an option such as `-o`, or a new file in a folder that exists;
//! - a small file, which may be either, and so is copied;
//! - a program, a library, a folder or a large file, which is used where it is.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{fs, io};

use regex::bytes::Regex;

/// A copy is made for each test.
const LARGEST_COPY: u64 = 16 << 20;
/// These find other files by their own place.
const PROGRAM_EXTENSIONS: [&str; 5] = ["so", "py", "sh", "bash", "pl"];
/// In the job's folder, a link to the user's.
const HOME: &str = ".mlir-hunt-start";

#[derive(Clone, Debug, PartialEq)]
enum Part {
    Text(OsString),
    Candidate,
    /// Relative to the job's folder.
    Private(PathBuf),
    /// Relative to the user's folder.
    Shared(PathBuf),
}

#[derive(Clone, Debug)]
struct Argument {
    parts: Vec<Part>,
    /// Whether its paths lie in a pipeline or the like, where a blank in the name of a folder would end them.
    is_compound: bool,
}

#[derive(Clone, Debug)]
pub struct CommandLine {
    pub program: PathBuf,
    arguments: Vec<Argument>,
    user_folder: PathBuf,
    input: PathBuf,
    /// What each run finds in its folder, each with what it is a copy of or a link to.
    copies: Vec<(PathBuf, PathBuf)>,
    links: Vec<(PathBuf, PathBuf)>,
    folders: Vec<PathBuf>,
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the patterns are tested")
}

fn text(bytes: &[u8]) -> Part {
    Part::Text(OsStr::from_bytes(bytes).to_owned())
}

fn is_output_option(name: &[u8]) -> bool {
    static OUTPUT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"^--?(o|out|output|.*[-_](to|out|output)|.*(out|output|dump|temps|tree)[-_].*)=?$")
    });
    OUTPUT.is_match(name)
}

impl CommandLine {
    /// Relative paths in `program`, `arguments` and `input` are from `user_folder`.
    pub fn new(program: &OsStr, arguments: &[OsString], input: &Path, user_folder: &Path) -> Self {
        let is_path = program.as_bytes().contains(&b'/');
        let mut line = Self {
            program: if is_path { user_folder.join(program) } else { program.into() },
            arguments: Vec::new(),
            user_folder: user_folder.to_owned(),
            input: input.to_owned(),
            copies: Vec::new(),
            links: vec![(HOME.into(), user_folder.to_owned())],
            folders: Vec::new(),
        };
        let mut previous: &[u8] = b"";
        for argument in arguments.iter().map(|it| it.as_bytes()) {
            let argument_read = line.read(argument, previous);
            line.arguments.push(argument_read);
            previous = argument;
        }
        line
    }

    pub fn names_input(&self) -> bool {
        self.arguments.iter().any(|it| it.parts.contains(&Part::Candidate))
    }

    fn read(&mut self, argument: &[u8], previous: &[u8]) -> Argument {
        static OPTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(--?[\w-]+=@?|-[oIL]|@)"));
        static PIECE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?-u)[^\s=,;@<>|&{}()"']+"#));
        let is_output = |before: &[u8]| [&b"-o"[..], b"--o", b"--out", b"--output"].contains(&before);
        let option = OPTION.find(argument).map_or(&[][..], |it| it.as_bytes());
        let value = &argument[option.len()..];
        let has_pieces = |text: &[u8]| PIECE.find(text).is_some_and(|it| it.len() < text.len());
        let is_compound = has_pieces(value);
        // `./opt in.mlir` is no new file, though `my work/log` may be.
        let must_exist = value.rsplit(|&it| it == b'/').next().is_some_and(has_pieces);
        let names_output = if option.is_empty() { is_output(previous) } else { is_output_option(option) };
        // In `-opt`, the `pt` is no file.
        let is_glued = option.len() == 2 && !value.contains(&b'/') && option == b"-o";
        if !is_glued && let Some(part) = self.place(value, names_output, must_exist) {
            return Argument { parts: vec![text(option), part], is_compound: false };
        }
        let (mut parts, mut done, mut before) = (Vec::new(), 0, &b""[..]);
        for piece in PIECE.find_iter(argument).filter(|_| is_compound) {
            let is_output =
                is_output(before) || argument[done..piece.start()].trim_ascii_end().ends_with(b">");
            if piece.as_bytes() != b"."
                && let Some(part) = self.place(piece.as_bytes(), is_output, false)
            {
                parts.extend([text(&argument[done..piece.start()]), part]);
                done = piece.end();
            }
            before = piece.as_bytes();
        }
        parts.push(text(&argument[done..]));
        Argument { parts, is_compound }
    }

    /// `None` if the word stays as it is.
    fn place(&mut self, word: &[u8], is_output: bool, must_exist: bool) -> Option<Part> {
        let path = Path::new(OsStr::from_bytes(word));
        let (real, has_folder) = (self.user_folder.join(path), word.contains(&b'/'));
        let identity = |path: &Path| fs::metadata(path).ok().map(|it| (it.dev(), it.ino()));
        let is_input = self.input != Path::new("-")
            && (path == self.input
                || identity(&real)
                    .is_some_and(|it| identity(&self.user_folder.join(&self.input)) == Some(it)));
        let metadata = fs::metadata(&real).ok();
        let is_stream = ["/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"]
            .iter()
            .any(|it| path.starts_with(it))
            || metadata.as_ref().is_some_and(|it| !it.is_file() && !it.is_dir());
        if is_input && !is_output {
            return Some(Part::Candidate);
        } else if word.is_empty() || word.starts_with(b"-") || is_stream {
            return None;
        }
        let is_program =
            path.extension().is_some_and(|it| PROGRAM_EXTENSIONS.iter().any(|known| it == *known));
        let is_copied = metadata.as_ref().is_some_and(|it| {
            it.is_file() && it.len() <= LARGEST_COPY && it.mode() & 0o111 == 0 && !is_program
        });
        if metadata.is_some() && !is_output && !is_copied {
            // A plain word may be no path at all, as in `--target=local`.
            if !has_folder && !word.contains(&b'.') {
                self.links.push((path.to_owned(), real));
                return None;
            }
            return path.is_relative().then(|| Part::Shared(path.to_owned()));
        }
        let private = if has_folder || path.file_name().is_none() {
            let is_new_file =
                || !must_exist && real.parent().is_some_and(|it| it.is_dir() && it.parent().is_some());
            if !is_output && !is_copied && !is_new_file() {
                return None;
            }
            // The same path may come twice, to be written and then read.
            let folder = real.parent().unwrap_or(&real).to_owned();
            let number = self.folders.iter().position(|it| *it == folder).unwrap_or_else(|| {
                self.folders.push(folder);
                self.folders.len() - 1
            });
            Self::stand_in_for_folder(number).join(path.file_name().unwrap_or(".".as_ref()))
        } else {
            path.to_owned()
        };
        self.copies.extend(is_copied.then(|| (private.clone(), real)));
        (private != path).then_some(Part::Private(private))
    }

    fn stand_in_for_folder(number: usize) -> PathBuf {
        format!(".mlir-hunt-{number}").into()
    }

    /// Fills `folder`, which is empty, and returns the arguments for a run in it. The candidate lies beside the folder.
    pub fn prepare(&self, folder: &Path, candidate: &Path) -> io::Result<Vec<OsString>> {
        (0..self.folders.len())
            .try_for_each(|it| fs::create_dir(folder.join(Self::stand_in_for_folder(it))))?;
        for (private, real) in &self.copies {
            fs::read(real).and_then(|bytes| fs::write(folder.join(private), bytes))?;
        }
        for (private, real) in self.links.iter().filter(|(private, _)| !folder.join(private).exists()) {
            symlink(real, folder.join(private))?;
        }
        let spell = |part: &Part, is_compound| match (part, is_compound) {
            (Part::Text(text), _) => PathBuf::from(text),
            (Part::Candidate, false) => candidate.to_owned(),
            (Part::Candidate, true) => Path::new("..").join(candidate.file_name().unwrap_or_default()),
            (Part::Private(path), false) => folder.join(path),
            (Part::Private(path), true) => path.clone(),
            (Part::Shared(path), false) => self.user_folder.join(path),
            (Part::Shared(path), true) => Path::new(HOME).join(path),
        };
        let arguments = self.arguments.iter();
        Ok(arguments
            .map(|it| it.parts.iter().map(|part| spell(part, it.is_compound).into_os_string()).collect())
            .collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_path_leads_to_its_place_and_other_words_stay() {
        let [user, job] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        for folder in ["build", "local", "my work"] {
            fs::create_dir(user.path().join(folder)).unwrap();
        }
        for file in ["in.mlir", "old.txt", "build/old.txt", "build/plugin.so"] {
            fs::write(user.path().join(file), file).unwrap();
        }
        let cases = [
            ("in.mlir", "/job/in.mlir"),
            ("--input=build/../in.mlir", "--input=/job/in.mlir"),
            ("-o", "-o"),
            ("build/plugin.so", "JOB/.mlir-hunt-0/plugin.so"),
            ("-obuild/a", "-oJOB/.mlir-hunt-0/a"),
            ("-o=in.mlir", "-o=in.mlir"),
            ("-o=/dev/null", "-o=/dev/null"),
            ("--report=build/new.txt", "--report=JOB/.mlir-hunt-0/new.txt"),
            ("@build/old.txt", "@JOB/.mlir-hunt-0/old.txt"),
            ("old.txt", "old.txt"),
            ("--dump-files-to=./build", "--dump-files-to=JOB/.mlir-hunt-1/build"),
            ("--log=my work/log", "--log=JOB/.mlir-hunt-2/log"),
            ("./build/plugin.so in.mlir", ".mlir-hunt-start/./build/plugin.so ../in.mlir"),
            ("--plugin=build/plugin.so", "--plugin=USER/build/plugin.so"),
            ("--target=local", "--target=local"),
            ("--compile-to=flow", "--compile-to=flow"),
            ("s/a/b/", "s/a/b/"),
            ("-p=m(a{library=build/plugin.so n=1})", "-p=m(a{library=.mlir-hunt-start/build/plugin.so n=1})"),
            ("opt in.mlir >build/x", "opt ../in.mlir >.mlir-hunt-0/x"),
        ];
        let line =
            CommandLine::new("./opt".as_ref(), &cases.map(|it| it.0.into()), "in.mlir".as_ref(), user.path());
        let arguments = line.prepare(job.path(), "/job/in.mlir".as_ref()).unwrap();
        for (argument, (_, expected)) in arguments.iter().zip(cases) {
            let expected = expected
                .replace("JOB", job.path().to_str().unwrap())
                .replace("USER", user.path().to_str().unwrap());
            assert_eq!(argument.to_str().unwrap(), expected);
        }
        assert_eq!(fs::read(job.path().join(".mlir-hunt-0/old.txt")).unwrap(), b"build/old.txt");
        assert!(!job.path().join("old.txt").is_symlink() && job.path().join("old.txt").is_file());
        assert!(job.path().join("local").is_dir() && line.program.starts_with(user.path()));
    }
}
