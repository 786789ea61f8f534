//! The symbol table of a program or a library, which names the frames of a crash and the code that coverage watches.

use std::collections::HashMap;
use std::ffi::CStr;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};

use cpp_demangle::DemangleOptions;
use itertools::Itertools;
use object::read::elf::{ElfFile64, SectionHeader, Sym};
use object::{Endianness, Object, ObjectSection, ReadCache};

/// Longer mangled names are left out.
const LONGEST_NAME: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Function {
    pub start: u64,
    pub end: u64,
    /// Its place in the file.
    name: u64,
}

/// The names stay on disk: they take a hundred megabytes.
pub struct Table {
    pub file: File,
    /// Sorted.
    functions: Vec<Function>,
    names: Range<u64>,
    /// How much further on code lies in memory than in the file.
    displacement: u64,
}

/// The C++ function at this offset in a file. A stripped file has names only for what it exports.
pub fn name_frame((file, offset): (&Path, u64)) -> Option<String> {
    with_table(file, |table| table.name(offset))
}

/// The C++ function that starts here, with its template arguments. A linker may have merged several, and then none is named.
pub fn sole_name_at(file: &Path, address: u64) -> Option<String> {
    with_table(file, |table| {
        let from = &table.functions[table.functions.partition_point(|it| it.start < address)..];
        let function = from.iter().take_while(|it| it.start == address).exactly_one().ok()?;
        let symbol = cpp_demangle::Symbol::new(table.mangled_name(function)).ok()?;
        symbol.demangle(&DemangleOptions::new().no_params().no_return_type()).ok()
    })
}

fn with_table<T>(file: &Path, look: impl FnOnce(&Table) -> Option<T>) -> Option<T> {
    static TABLES: LazyLock<Mutex<HashMap<PathBuf, Option<Table>>>> = LazyLock::new(Mutex::default);
    let mut tables = TABLES.lock().unwrap_or_else(PoisonError::into_inner);
    look(tables.entry(file.to_owned()).or_insert_with(|| Table::read(file)).as_ref()?)
}

/// The functions that a shared library exports under a name of C's. Any other file has none.
pub fn exported_functions(library: &Path) -> Vec<String> {
    let read = || {
        let cache = ReadCache::new(File::open(library).ok()?);
        let elf = ElfFile64::<Endianness, _>::parse(&cache).ok()?;
        let (symbols, endian) = (elf.elf_dynamic_symbol_table(), elf.endian());
        let names =
            elf.elf_section_table().section(symbols.string_section()).ok()?.data(endian, &cache).ok()?;
        let functions =
            symbols.iter().filter(|it| it.st_type() == object::elf::STT_FUNC && !it.is_undefined(endian));
        let names = functions
            .filter_map(|it| names.get(it.st_name(endian) as usize..))
            .filter(|it| !it.starts_with(b"_Z"));
        Some(
            names
                .filter_map(|it| Some(CStr::from_bytes_until_nul(it).ok()?.to_str().ok()?.to_owned()))
                .sorted()
                .collect(),
        )
    };
    read().unwrap_or_default()
}

pub fn has_table(program: &Path) -> bool {
    Table::read(program)
        .is_some_and(|table| table.functions.iter().any(|function| function.end > function.start))
}

impl Table {
    pub fn read(program: &Path) -> Option<Self> {
        let file = File::open(program).ok()?;
        let cache = ReadCache::new(file.try_clone().ok()?);
        let elf = ElfFile64::<Endianness, _>::parse(&cache).ok()?;
        // A stripped library still names what it exports.
        let symbols = Some(elf.elf_symbol_table())
            .filter(|symbols| !symbols.is_empty())
            .unwrap_or(elf.elf_dynamic_symbol_table());
        let endian = elf.endian();
        let names = elf.elf_section_table().section(symbols.string_section()).ok()?;
        let names = names.sh_offset(endian)..names.sh_offset(endian) + names.sh_size(endian);
        let mut functions: Vec<_> =
            (symbols.iter().filter(|symbol| symbol.st_type() == object::elf::STT_FUNC))
                .map(|symbol| Function {
                    start: symbol.st_value(endian),
                    end: symbol.st_value(endian) + symbol.st_size(endian),
                    name: names.start + u64::from(symbol.st_name(endian)),
                })
                .collect();
        functions.sort_unstable();
        let text = elf.section_by_name(".text")?;
        Some(Self { file, functions, names, displacement: text.address().wrapping_sub(text.file_range()?.0) })
    }

    pub fn file_offset(&self, address: u64) -> u64 {
        address.wrapping_sub(self.displacement)
    }

    /// Those whose mangled names are wanted, each under one name.
    pub fn functions_where(&self, is_wanted: impl Fn(&[u8]) -> bool) -> io::Result<Vec<Function>> {
        let mut names = vec![0; (self.names.end - self.names.start) as usize];
        self.file.read_exact_at(&mut names, self.names.start)?;
        let name = |function: &Function| {
            CStr::from_bytes_until_nul(&names[(function.name - self.names.start) as usize..])
        };
        let wanted = self
            .functions
            .iter()
            .filter(|it| it.end > it.start && name(it).is_ok_and(|name| is_wanted(name.to_bytes())));
        Ok(wanted.copied().dedup_by(|a, b| a.start == b.start).collect())
    }

    pub fn mangled_name(&self, function: &Function) -> String {
        let mut bytes = [0; LONGEST_NAME];
        let name = self
            .file
            .read_at(&mut bytes, function.name)
            .ok()
            .and_then(|_| CStr::from_bytes_until_nul(&bytes).ok());
        name.unwrap_or_default().to_string_lossy().into_owned()
    }

    fn name(&self, offset: u64) -> Option<String> {
        let function = self.functions[..self.functions.partition_point(|it| it.start <= offset)].last()?;
        let name = cpp_demangle::Symbol::new(self.mangled_name(function))
            .ok()
            .filter(|_| offset <= function.end)?
            .demangle(&DemangleOptions::new().no_params().no_return_type())
            .ok()?;
        // Rust's own symbols end in a hash.
        let is_rust = name
            .rsplit_once("::h")
            .is_some_and(|(_, hash)| hash.len() == 16 && u64::from_str_radix(hash, 16).is_ok());
        (!is_rust).then(|| without_arguments(&name))
    }
}

pub fn demangled(name: &str) -> Option<String> {
    cpp_demangle::Symbol::new(name).ok()?.demangle(&DemangleOptions::new().no_return_type()).ok()
}

/// Without template arguments and parameter lists, which run to thousands of characters.
pub fn without_arguments(name: &str) -> String {
    let mut depth = 0u32;
    let is_outside = |next: &char| {
        let was_outside = depth == 0;
        depth =
            if "<(".contains(*next) { depth + 1 } else { depth.saturating_sub(">)".contains(*next).into()) };
        was_outside && depth == 0
    };
    name.replace("(anonymous namespace)::", "")
        .trim_end_matches(" const")
        .chars()
        .filter(is_outside)
        .collect()
}
