//! Files that are never seen half written, and errors that name their file.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use crate::Error;
use crate::record::FORMAT;

const STAGING_FOLDER: &str = ".mlir-hunt-staging";

/// Where files are written before a rename puts them in their place.
pub struct Staging(PathBuf);

pub fn at<T>(path: &Path, result: io::Result<T>) -> Result<T, Error> {
    result.map_err(|source| Error::Io { path: path.to_owned(), source })
}

pub fn unusable<T>(path: &Path, message: impl ToString) -> Result<T, Error> {
    Err(Error::Unusable { path: path.to_owned(), message: message.to_string() })
}

/// `None` in place of the error that there is no such file.
pub fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    result.map(Some).or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(None) } else { Err(error) })
}

/// What a folder holds, in order. One that does not exist holds nothing.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let entries = at(folder, if_present(fs::read_dir(folder)))?.into_iter().flatten();
    let paths: Vec<_> = at(folder, entries.map_ok(|entry| entry.path()).collect())?;
    Ok(paths.into_iter().sorted().collect())
}

pub fn read_text(path: &Path) -> Result<String, Error> {
    let text = fs::read_to_string(path).or_else(|error| unusable(path, error))?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        format: u32,
    }
    let text = read_text(path)?;
    match serde_json::from_str(&text) {
        Ok(Versioned { format }) if format > FORMAT => {
            unusable(path, format!("its format, {format}, is newer than this mlir-hunt"))
        }
        _ => serde_json::from_str(&text).or_else(|error| unusable(path, error)),
    }
}

pub fn json(record: &impl Serialize) -> String {
    serde_json::to_string_pretty(record).expect("all keys are strings") + "\n"
}

/// For a file that nobody reads yet.
pub fn write_durably(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(contents).and_then(|()| file.sync_all())
}

/// Whether writing there loses nothing of the user's. A file of ours has `mark` near its beginning.
pub fn is_free_or_ours(path: &Path, mark: &str) -> bool {
    const NEAR: u64 = 1024;
    let mut beginning = Vec::new();
    match if_present(File::open(path).and_then(|file| file.take(NEAR).read_to_end(&mut beginning))) {
        Ok(None | Some(0)) => true,
        Ok(Some(_)) => String::from_utf8_lossy(&beginning).contains(mark),
        Err(_) => false,
    }
}

/// For a file outside a campaign's folder. If this fails, what was there stays.
pub fn write_whole(path: &Path, text: &str) -> Result<(), Error> {
    let write = || {
        let mut draft = tempfile::Builder::new()
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(path.with_file_name("."))?;
        draft.write_all(text.as_bytes()).and_then(|()| draft.as_file().sync_all())?;
        Ok(draft.persist(path).map(drop)?)
    };
    at(path, write())
}

pub fn move_into_place(from: &Path, to: &Path) -> Result<(), Error> {
    at(to, fs::create_dir_all(to.parent().unwrap_or(to)).and_then(|()| fs::rename(from, to)))
}

impl Staging {
    pub fn of(campaign: &Path) -> Self {
        Self(campaign.join(STAGING_FOLDER))
    }

    /// Removes what a killed process left.
    pub fn clear(&self) -> Result<(), Error> {
        at(&self.0, if_present(fs::remove_dir_all(&self.0))).map(drop)
    }

    pub fn new_folder(&self) -> Result<TempDir, Error> {
        let make =
            |()| tempfile::Builder::new().permissions(Permissions::from_mode(0o777)).tempdir_in(&self.0);
        at(&self.0, fs::create_dir_all(&self.0).and_then(make))
    }

    pub fn write(&self, path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Error> {
        let folder = self.new_folder()?;
        let staged = folder.path().join("file");
        at(path, write_durably(&staged, contents.as_ref()))?;
        move_into_place(&staged, path)
    }
}

/// Room that is held back on a disk, so that what is finished can be written when that fills up.
pub struct Reserve {
    file: Option<File>,
    /// The error that made us give it up.
    pub shortage: Option<Error>,
}

impl Reserve {
    const BYTES: usize = 1 << 20;

    /// The file has no name, so nothing is left of it after a kill.
    pub fn in_folder(folder: &Path) -> Result<Self, Error> {
        let fill = |mut file: File| file.write_all(&vec![1; Self::BYTES]).map(|()| Some(file));
        Ok(Self { file: at(folder, tempfile::tempfile_in(folder).and_then(fill))?, shortage: None })
    }

    /// `Ok` if it is worth trying again.
    pub fn give_up_for(&mut self, error: Error) -> Result<(), Error> {
        let is_full =
            |source: &io::Error| matches!(source.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded);
        if !matches!(&error, Error::Io { source, .. } if is_full(source)) || self.file.take().is_none() {
            return Err(error);
        }
        self.shortage = Some(error);
        Ok(())
    }
}
