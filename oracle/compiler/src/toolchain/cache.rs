//! What trials have shown of one build, in a file under the user's cache folder.
//!
//! Without that file the trials are only made again, so no error in reading or writing it matters.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{env, fs};

use itertools::Itertools;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use sha2::{Digest, Sha256};

/// Nightly builds come and go. A file takes about 30 kB.
const MAX_FILES: usize = 64;

#[derive(Debug)]
pub struct Cache {
    file: Option<PathBuf>,
    answers: Mutex<BTreeMap<String, Value>>,
}

impl Cache {
    /// For the build that consists of these files as they are now, and says `description` of itself.
    pub fn of(files: impl Iterator<Item = PathBuf>, description: &str) -> Self {
        // Whatever changes a file changes its `ctime`, even a copy that keeps the times.
        let stamp = |file: fs::Metadata| (file.ino(), file.size(), file.ctime(), file.ctime_nsec());
        let stamps =
            files.filter_map(|path| fs::metadata(path).ok().map(stamp)).sorted().dedup().collect_vec();
        let name = format!(
            "{:02x}.json",
            Sha256::digest(format!("{stamps:?} {description}"))[..16].iter().format("")
        );
        let file = cache_folder().map(|folder| folder.join("mlir-hunt").join(name));
        let answers = file.as_ref().and_then(|file| serde_json::from_slice(&fs::read(file).ok()?).ok());
        Self { file, answers: Mutex::new(answers.unwrap_or_default()) }
    }

    pub fn get<T: DeserializeOwned>(&self, question: &str) -> Option<T> {
        T::deserialize(self.answers.lock().unwrap_or_else(PoisonError::into_inner).get(question)?).ok()
    }

    pub fn extend<T: Serialize>(&self, new: impl IntoIterator<Item = (String, T)>) {
        let mut answers = self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        answers.extend(
            new.into_iter().filter_map(|(question, it)| Some((question, serde_json::to_value(it).ok()?))),
        );
        self.file.as_deref().and_then(|file| write(file, &answers));
    }
}

fn cache_folder() -> Option<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    chosen.or_else(|| Some(env::home_dir()?.join(".cache")))
}

fn write(file: &Path, answers: &BTreeMap<String, Value>) -> Option<()> {
    let folder = file.parent()?;
    fs::create_dir_all(folder).ok()?;
    let draft = tempfile::NamedTempFile::new_in(folder).ok()?;
    fs::write(&draft, serde_json::to_vec(answers).ok()?).ok()?;
    draft.persist(file).ok()?;
    let ours =
        fs::read_dir(folder).ok()?.flatten().filter(|entry| entry.path().extension() == file.extension());
    let dated = ours.filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())));
    dated.sorted().rev().skip(MAX_FILES).try_for_each(|(_, old)| fs::remove_file(old).ok())
}
