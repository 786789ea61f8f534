//! Reads what the user names: programs and routes.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use mlir_hunt_oracle::{Error, ExecutionPlan, Route, Source};

use crate::arguments::{DeviceChoice, Lowering};
use crate::outcome::Problem;

pub struct Input {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Input {
    /// `-` is standard input.
    pub fn read(path: &Path) -> Result<Self, Problem> {
        let name = path.display().to_string();
        let mut bytes = Vec::new();
        let too_large =
            || Problem::bad_input(format!("{name} is larger than {} GiB", Source::MAX_BYTES >> 30));
        match path.metadata().map_or(0, |it| it.len()) {
            length if length > Source::MAX_BYTES => return Err(too_large()),
            length => bytes.reserve_exact(length as usize),
        }
        let reader: io::Result<Box<dyn Read>> = if name == "-" {
            Ok(Box::new(io::stdin()))
        } else {
            File::open(path).map(|file| Box::new(file) as _)
        };
        match reader.and_then(|reader| reader.take(Source::MAX_BYTES + 1).read_to_end(&mut bytes)) {
            Err(error) => Err(Problem::bad_input(format!("cannot read {name}: {error}"))),
            Ok(length) if length as u64 > Source::MAX_BYTES => Err(too_large()),
            Ok(_) => {
                Source::end_lines_with_lf(&mut bytes);
                Ok(Self { name, bytes })
            }
        }
    }

    /// What to call one of its programs.
    pub fn name_of(&self, source: &Source) -> String {
        source.first_line.map_or_else(|| self.name.clone(), |line| format!("{}:{line}", self.name))
    }

    pub fn blame(&self, mut error: Error) -> Problem {
        const HEADER: &[u8] = b"// -----// IR Dump ";
        if let Error::Input(reason) = &mut error
            && reason.message.contains("reference")
            && self.bytes.windows(HEADER.len()).any(|it| it == HEADER)
        {
            reason.message +=
                ". A dump has whole modules only with --mlir-print-ir-module-scope --mlir-disable-threading";
        }
        Problem::about(Some(self), error)
    }
}

/// With the `.mlir` files below each folder in its place.
pub fn with_folders_opened(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Problem> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let entries = walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        let mut below: Vec<PathBuf> =
            entries.map_ok(walkdir::DirEntry::into_path).try_collect().map_err(Problem::bad_input)?;
        below.retain(|it| it.is_file() && it.extension().is_some_and(|it| it == "mlir"));
        if below.is_empty() {
            return Err(Problem::bad_input(format!("there is no .mlir file in {}", path.display())));
        }
        files.append(&mut below);
    }
    Ok(files)
}

/// A built-in one by its name, or else a file.
pub fn route(path: &Path) -> Result<Arc<Route>, Problem> {
    if let Some(route) = path.to_str().and_then(Route::named) {
        return Ok(route);
    } else if !path.exists() {
        let names: Vec<&str> = Route::built_in().iter().map(|route| route.name()).collect();
        return Err(Problem::bad_input(format!(
            "`{}` is neither a file nor a built-in route ({})",
            path.display(),
            names.join(", ")
        )));
    }
    let input = Input::read(path)?;
    let route: Route = String::from_utf8_lossy(&input.bytes).parse().map_err(|error| input.blame(error))?;
    crate::compilers::oracle().validate_route(&route).map_err(|error| input.blame(error))?;
    Ok(Arc::new(route))
}

impl Lowering {
    pub fn route(&self) -> Result<Option<Arc<Route>>, Problem> {
        if self.route.len() > 1 {
            return Err(Problem::bad_input("only `fuzz` takes more than one --route"));
        }
        let route =
            self.routes()?.pop().or_else(|| self.runtime_library.as_ref().map(|_| Route::bare().into()));
        Ok(self.with_library(Vec::from_iter(route))?.pop())
    }

    pub fn with_library(&self, routes: Vec<Arc<Route>>) -> Result<Vec<Arc<Route>>, Problem> {
        let Some(path) = &self.runtime_library else { return Ok(routes) };
        let input = Input::read(path)?;
        let library = crate::compilers::oracle().read_bare(&Source::whole(&input.bytes));
        let library = library.map_err(|error| input.blame(error))?;
        routes.iter().map(|route| Ok(route.with_library(&library)?.into())).collect()
    }

    pub fn routes(&self) -> Result<Vec<Arc<Route>>, Problem> {
        let Some(lowering) = &self.reference else {
            if self.route.is_empty() && self.device == DeviceChoice::Vulkan {
                return Ok(Vec::from_iter(Route::named("gpu-spirv")));
            }
            return self.route.iter().map(|path| route(path)).collect();
        };
        let route = Route::with_reference(lowering)?;
        crate::compilers::oracle().validate_route(&route)?;
        Ok(vec![route.into()])
    }

    pub fn plan(&self) -> Result<ExecutionPlan, Problem> {
        Ok(ExecutionPlan { device: self.device.open()?, ..ExecutionPlan::at(self.level.unwrap_or_default()) })
    }
}
