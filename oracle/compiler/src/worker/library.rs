//! Loads a build of MLIR into the worker, beside the linked one. Neither sees the other's symbols.

use std::ffi::{CStr, CString, c_char, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use mlir_sys::{MlirDialectHandle, MlirDialectRegistry};

use super::api;
use crate::protocol::{Library, Registration};

/// A shared library, which stays loaded.
pub struct Handle(*mut c_void);

/// `mlir::PassPluginLibraryInfo`.
#[repr(C)]
struct PluginInfo {
    api_version: u32,
    name: *const c_char,
    version: *const c_char,
    register_passes: Option<unsafe extern "C" fn()>,
}

impl Handle {
    pub fn open(path: &Path, flags: libc::c_int) -> Result<Self, String> {
        let name = CString::new(path.as_os_str().as_bytes()).map_err(|error| error.to_string())?;
        // SAFETY: the name is a C string, and so is the error. The library's constructors may do anything, which is why
        // only workers load it.
        unsafe {
            let handle = libc::dlopen(name.as_ptr(), flags);
            if handle.is_null() {
                return Err(CStr::from_ptr(libc::dlerror()).to_string_lossy().into_owned());
            }
            Ok(Self(handle))
        }
    }

    /// # Safety
    ///
    /// `F` must be a pointer to a function of this one's type.
    pub unsafe fn function<F>(&self, name: &str) -> Option<F> {
        // SAFETY: the handle came from `dlopen`, and `F` is a pointer.
        unsafe {
            let address = libc::dlsym(self.0, CString::new(name).ok()?.as_ptr());
            (!address.is_null()).then(|| std::mem::transmute_copy(&address))
        }
    }
}

/// Makes the library the worker's MLIR, and returns its dialects.
pub fn load(Library { path, registrations, plugins }: &Library) -> Result<MlirDialectRegistry, String> {
    // A plugin takes MLIR's symbols from whatever is loaded.
    let scope = if plugins.is_empty() { libc::RTLD_LOCAL } else { libc::RTLD_GLOBAL };
    let library = Handle::open(path, libc::RTLD_NOW | scope)?;
    api::use_library(&library)?;
    // SAFETY: the name of each function tells its type, by a convention that MLIR's Python bindings rely on too.
    let registry = unsafe {
        let registry = api::mlirDialectRegistryCreate();
        for (kind, name) in registrations {
            match kind {
                Registration::Dialects => {
                    library.function::<unsafe extern "C" fn(MlirDialectRegistry)>(name).map(|it| it(registry))
                }
                Registration::Dialect => (library
                    .function::<unsafe extern "C" fn() -> MlirDialectHandle>(name))
                .map(|handle| api::mlirDialectHandleInsertDialect(handle(), registry)),
                Registration::Passes => library.function::<unsafe extern "C" fn()>(name).map(|it| it()),
            };
        }
        registry
    };
    for plugin in plugins {
        load_plugin(plugin).map_err(|why| {
            format!(
                "it cannot load {}. Is that a pass plugin, and built for this MLIR? {why}",
                plugin.display()
            )
        })?;
    }
    Ok(registry)
}

fn load_plugin(path: &Path) -> Result<(), String> {
    const ENTRY: &str = "mlirGetPassPluginInfo";
    const API_VERSION: u32 = 1;
    let plugin = Handle::open(path, libc::RTLD_NOW)?;
    // SAFETY: this is the function's type in version 1, and the version comes first in any.
    unsafe {
        let entry: unsafe extern "C" fn() -> PluginInfo =
            plugin.function(ENTRY).ok_or(format!("It lacks `{ENTRY}`"))?;
        match entry() {
            PluginInfo { api_version: API_VERSION, register_passes: Some(register), .. } => register(),
            _ => return Err(format!("It is not for version {API_VERSION} of the plugin interface")),
        }
    }
    Ok(())
}
