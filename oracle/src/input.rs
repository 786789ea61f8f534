//! Users' files: text or bytecode, perhaps several programs in one, perhaps with a pipeline embedded.

use std::sync::LazyLock;

use mlir_hunt_compiler::{Failure, Form};
use mlir_hunt_ir::{Attribute, MAX_NESTING, Module, Position};
use regex::bytes::Regex;

use crate::{Error, Oracle, Pipeline, Reason};

const BOM: &[u8] = "\u{feff}".as_bytes();
const BYTECODE_MAGIC: &[u8] = b"ML\xefR";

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
            if file.starts_with(BYTECODE_MAGIC) { vec![file] } else { SEPARATOR.split(file).collect() };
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
        static BLOCK: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r#"(?ms)^[^/\n]*\{-#.*?mlir_reproducer:\s*\{[^"]*?pipeline:\s*("(?:[^"\\]|\\.)*")"#)
        });
        let Some(found) = BLOCK.captures(&self.bytes) else { return Ok(None) };
        let literal: Attribute = String::from_utf8_lossy(&found[1])
            .parse()
            .map_err(|error| Error::input(format!("in the reproducer's pipeline: {error}")))?;
        literal.as_str().map(str::parse).transpose()
    }

    /// MLIR's parser recurses without a limit.
    fn check_nesting(&self) -> Result<(), Error> {
        static TOKEN: LazyLock<Regex> =
            LazyLock::new(|| pattern(r#"(?-u)"(?:[^"\\\n]|\\.)*"|//.*|->|[<>]=|[(\[{<>}\])]"#));
        let mut depth = 0usize;
        for token in TOKEN
            .find_iter(&self.bytes)
            .filter(|token| token.len() == 1 && !self.bytes.starts_with(BYTECODE_MAGIC))
        {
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
    format!("{}\n\n{{-#\n  external_resources: {{\n    {block}\n  }}\n#-}}\n", program.trim_end())
}

impl Oracle {
    /// Has MLIR parse and verify a program. Its ops know their lines in the source.
    pub fn read(&mut self, source: &Source) -> Result<Module, Error> {
        source.check_nesting()?;
        let generic = self.compiler.load(&source.bytes).and_then(|()| self.compiler.print(Form::Located));
        let generic = generic.map_err(|failure| match failure {
            Failure::Crash(_) | Failure::Hang | Failure::Limit(_) => {
                Error::input(format!("MLIR cannot read this: {failure}"))
            }
            Failure::Refused(mut diagnostic)
                if str::from_utf8(&source.bytes).is_err() && !source.bytes.starts_with(BYTECODE_MAGIC) =>
            {
                diagnostic.message += " (the file is not UTF-8 text)";
                Failure::Refused(diagnostic).into()
            }
            other => other.into(),
        })?;
        generic.parse().map_err(|error: mlir_hunt_ir::ParseError| {
            Error::input(format!("cannot read this in generic form: {}", error.message))
        })
    }
}
