//! Users' files: text or bytecode, perhaps several programs in one, perhaps with a pipeline embedded.

use std::borrow::Cow;
use std::sync::LazyLock;

use mlir_hunt_compiler::{Failure, Form};
use mlir_hunt_ir::{Attribute, MAX_NESTING, Module, Position};
use regex::bytes::Regex;

use crate::{Error, Oracle, Pipeline, Reason};

const BOM: &[u8] = "\u{feff}".as_bytes();
const BYTECODE_MAGIC: &[u8] = b"ML\xefR";

/// What stands before it from the start of its block, and the entry itself.
static REPRODUCER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?ms-u)^([^/\n]*\{-#.*?)(mlir_reproducer:\s*\{(?:[^"}]|"(?:[^"\\]|\\.)*")*\}),?"#)
});

/// One program of a file.
pub struct Source {
    /// Text keeps the lines that it has in the file.
    bytes: Vec<u8>,
    /// The line on which it begins, if the file has several.
    pub first_line: Option<usize>,
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the patterns are tested")
}

impl Source {
    /// The largest file. Parsed, it takes some twenty times as much memory.
    pub const MAX_BYTES: u64 = 64 << 20;

    pub fn whole(file: &[u8]) -> Self {
        Self { bytes: file.strip_prefix(BOM).unwrap_or(file).to_vec(), first_line: None }
    }

    /// Splits at lit's `// -----` lines, and leaves out parts that hold only comments.
    pub fn split(file: &[u8]) -> impl Iterator<Item = Self> {
        static SEPARATOR: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^[ \t]*// -----[ \t\r]*$"));
        static CODE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m-u)^[ \t]*[^/\s]"));
        let file = file.strip_prefix(BOM).unwrap_or(file);
        let parts: Vec<&[u8]> =
            if Self::is_bytecode_file(file) { vec![file] } else { SEPARATOR.split(file).collect() };
        let newlines_before = |count: &mut usize, part: &&[u8]| {
            Some(std::mem::replace(count, *count + part.iter().filter(|&&byte| byte == b'\n').count()))
        };
        let mut parts: Vec<(usize, &[u8])> = parts
            .iter()
            .scan(0, newlines_before)
            .zip(parts.iter().copied())
            .filter(|(_, part)| CODE.is_match(part))
            .collect();
        if parts.is_empty() {
            parts.push((0, b""));
        }
        let is_split = parts.len() > 1;
        parts.into_iter().map(move |(newlines, part)| Self {
            bytes: [&vec![b'\n'; newlines], part].concat(),
            first_line: is_split.then_some(newlines + 1),
        })
    }

    /// The pipeline of an `mlir_reproducer` block.
    pub fn embedded_pipeline(&self) -> Result<Option<Pipeline>, Error> {
        static PIPELINE: LazyLock<regex::Regex> = LazyLock::new(|| {
            regex::Regex::new(r#"pipeline:\s*("(?:[^"\\]|\\.)*")"#).expect("the patterns are tested")
        });
        let block = self.reproducer().unwrap_or_default();
        let Some(found) = PIPELINE.captures(&block) else { return Ok(None) };
        let literal: Attribute = found[1]
            .parse()
            .map_err(|error| Error::input(format!("in the reproducer's pipeline: {error}")))?;
        literal.as_str().map(str::parse).transpose()
    }

    /// The `mlir_reproducer` entry as it stands in the file, in a block of its own.
    pub fn reproducer(&self) -> Option<String> {
        let entry = REPRODUCER.captures(&self.bytes).filter(|_| !self.is_bytecode())?;
        Some(in_resource_block(&String::from_utf8_lossy(&entry[2])))
    }

    /// Some tools would print it again, and others not.
    fn without_reproducer(&self) -> Cow<'_, [u8]> {
        if self.is_bytecode() { Cow::from(&self.bytes) } else { REPRODUCER.replace(&self.bytes, b"$1") }
    }

    pub fn is_bytecode_file(file: &[u8]) -> bool {
        file.starts_with(BYTECODE_MAGIC)
    }

    fn is_bytecode(&self) -> bool {
        Self::is_bytecode_file(&self.bytes)
    }

    /// Reads generic form without MLIR, and so without verifying it.
    pub fn parse_unverified(&self) -> Option<Module> {
        str::from_utf8(&self.without_reproducer()).ok()?.parse().ok()
    }

    /// MLIR's parser recurses without a limit.
    fn check_nesting(&self) -> Result<(), Error> {
        static TOKEN: LazyLock<Regex> =
            LazyLock::new(|| pattern(r#"(?-u)"(?:[^"\\\n]|\\.)*"|//.*|->|[<>]=|[(\[{<>}\])]"#));
        let mut depth = 0usize;
        for token in TOKEN.find_iter(&self.bytes).filter(|token| token.len() == 1 && !self.is_bytecode()) {
            depth = if b"([{<".contains(&token.as_bytes()[0]) { depth + 1 } else { depth.saturating_sub(1) };
            if depth > MAX_NESTING {
                let position = Position::after(&String::from_utf8_lossy(&self.bytes[..token.start()]));
                return Err(Error::Input(Reason {
                    message: format!("nested more than {MAX_NESTING} deep"),
                    positions: vec![position],
                }));
            }
        }
        Ok(())
    }
}

/// Appends the block that `mlir-opt --run-reproducer` reads.
pub fn with_reproducer(program: &str, pipeline: &Pipeline) -> String {
    let pipeline = Attribute::string(&pipeline.to_string());
    let block = format!(
        "mlir_reproducer: {{\n      pipeline: {pipeline},\n      disable_threading: true,\n      verify_each: true\n    }}"
    );
    format!("{}\n{}", program.trim_end(), in_resource_block(&block))
}

fn in_resource_block(entry: &str) -> String {
    format!("\n{{-#\n  external_resources: {{\n    {entry}\n  }}\n#-}}\n")
}

impl Oracle {
    /// Has MLIR parse and verify a program. Its ops know their lines in the source.
    pub fn read(&mut self, source: &Source) -> Result<Module, Error> {
        self.read_in(source, Form::Located)
    }

    /// The same, but without locations.
    pub fn read_bare(&mut self, source: &Source) -> Result<Module, Error> {
        self.read_in(source, Form::Generic)
    }

    /// A program that was stored for any compiler to take. Generic form is then the reference's.
    pub fn read_portable(&mut self, source: &Source) -> Result<Module, Error> {
        match source.parse_unverified().filter(|_| self.toolchain().is_some()) {
            Some(program) => Ok(program),
            None => self.quickest().read(source).or_else(|_| self.read(source)),
        }
    }

    /// From now on, generic form may have ops, types and attributes of any dialect.
    pub fn allow_unknown_dialects(&mut self) {
        self.compiler.allow_unknown_dialects();
    }

    pub fn allows_unknown_dialects(&self) -> bool {
        self.compiler.allows_unknown_dialects()
    }

    fn read_in(&mut self, source: &Source, form: Form) -> Result<Module, Error> {
        source.check_nesting()?;
        self.compiler.read(&source.without_reproducer(), form).map_err(|failure| match failure {
            Failure::Crash(_) | Failure::Hang | Failure::Limit(_) => {
                Error::input(format!("MLIR cannot read this: {failure}"))
            }
            Failure::Refused(mut diagnostic)
                if str::from_utf8(&source.bytes).is_err() && !source.is_bytecode() =>
            {
                diagnostic.message += " (the file is not UTF-8 text)";
                Failure::Refused(diagnostic).into()
            }
            other => other.into(),
        })
    }
}
