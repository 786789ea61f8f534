//! Which files a process has in its memory, and where.

use std::ops::Range;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use itertools::Itertools;

/// In the order of their addresses.
#[derive(Default)]
pub struct Mappings(Vec<(Range<u64>, PathBuf)>);

impl Mappings {
    /// A process that is gone has none.
    pub fn of(process: u32) -> Self {
        let (maps, program) =
            (format!("/proc/{process}/maps"), PathBuf::from(format!("/proc/{process}/exe")));
        let own_path = program.read_link().unwrap_or_default();
        let mapping = |line: &str| {
            let (start, end) = line.split(' ').next()?.split_once('-')?;
            let range = u64::from_str_radix(start, 16).ok()?..u64::from_str_radix(end, 16).ok()?;
            let path = Path::new(&line[line.find('/')?..]);
            // The link still leads to a program that has been replaced.
            let path = if path == own_path && !path.exists() { &program } else { path };
            Some((range, path.to_owned()))
        };
        Self(
            String::from_utf8_lossy(&std::fs::read(maps).unwrap_or_default())
                .lines()
                .filter_map(mapping)
                .collect(),
        )
    }

    pub fn files(self) -> Vec<PathBuf> {
        self.0.into_iter().map(|(_, path)| path).unique().collect()
    }

    /// Where the file is loaded.
    pub fn start_of(&self, file: &Path) -> Option<u64> {
        let identity = |path: &Path| path.metadata().ok().map(|it| (it.dev(), it.ino()));
        let wanted = identity(file)?;
        self.0.iter().find(|(_, path)| identity(path) == Some(wanted)).map(|(range, _)| range.start)
    }

    /// The file that holds an address, and how far that is from its start.
    pub fn place_of(&self, address: u64) -> Option<(&Path, u64)> {
        let (_, file) = self.0.iter().find(|(range, _)| range.contains(&address))?;
        let (first, _) = self.0.iter().find(|(_, path)| path == file)?;
        Some((file, address - first.start))
    }
}

/// Whether the file is the C or the C++ library, which is on the stack of most crashes and the cause of none.
pub fn is_system_library(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    ["libc.", "libc-", "libpthread", "libstdc++", "libgcc_s", "ld-linux"]
        .iter()
        .any(|start| name.starts_with(start))
}
