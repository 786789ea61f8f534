//! The entry points, with the signatures of MLIR's CUDA wrappers.

#![allow(non_snake_case)]

use std::ffi::{CStr, c_char, c_void};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;

use mlir_hunt_ptx::{Launch, TensorMap};

use super::driver::{Checked, Failure, misuse};
use super::handles::{Handle, Kind, Object};
use super::{Gpu, entry_points, with_gpu};
use crate::Symbol;
use crate::support::UnrankedMemRef;

entry_points! {
    gpu;

    fn mgpuModuleLoadJIT(ptx: *const c_char, opt_level: i32) -> Handle {
        // SAFETY: lowered code passes a C string.
        let ptx = unsafe { CStr::from_ptr(ptx) };
        keep_copy(ptx).map_err(|error| Failure::Unsupported(format!("cannot write to {PTX_FOLDER}: {error}")))?;
        let module = gpu.driver.load_ptx(ptx, opt_level)?;
        Ok(gpu.handles.add(Kind::Module, module))
    }

    fn mgpuModuleLoad(image: *const c_void, size: usize) -> Handle {
        // SAFETY: lowered code passes the object that `gpu-module-to-binary` made.
        let module = unsafe { gpu.driver.load_binary(image, size) }?;
        Ok(gpu.handles.add(Kind::Module, module))
    }

    fn mgpuModuleUnload(module: Handle) {
        gpu.driver.unload(gpu.handles.destroy(module, Kind::Module)?.raw)
    }

    fn mgpuModuleGetFunction(module: Handle, name: *const c_char) -> Handle {
        // SAFETY: lowered code passes a C string.
        let function = gpu.driver.function(gpu.handles.raw(module, Kind::Module)?, unsafe { CStr::from_ptr(name) })?;
        Ok(gpu.handles.add(Kind::Function, function))
    }

    fn mgpuLaunchKernel(
        function: Handle,
        grid_x: i64, grid_y: i64, grid_z: i64,
        block_x: i64, block_y: i64, block_z: i64,
        shared_bytes: u32, stream: Handle, parameters: *mut *mut c_void,
    ) {
        let launch = describe([grid_x, grid_y, grid_z], None, [block_x, block_y, block_z], shared_bytes);
        // SAFETY: lowered code passes the kernel's parameters.
        unsafe { gpu.launch(function, launch, stream, parameters) }
    }

    fn mgpuLaunchClusterKernel(
        function: Handle,
        cluster_x: i64, cluster_y: i64, cluster_z: i64,
        grid_x: i64, grid_y: i64, grid_z: i64,
        block_x: i64, block_y: i64, block_z: i64,
        shared_bytes: u32, stream: Handle, parameters: *mut *mut c_void,
    ) {
        let cluster = Some([cluster_x, cluster_y, cluster_z]);
        let launch = describe([grid_x, grid_y, grid_z], cluster, [block_x, block_y, block_z], shared_bytes);
        // SAFETY: lowered code passes the kernel's parameters.
        unsafe { gpu.launch(function, launch, stream, parameters) }
    }

    fn mgpuStreamCreate() -> Handle {
        gpu.driver.create_stream().map(|stream| gpu.handles.add(Kind::Stream, stream))
    }

    fn mgpuStreamDestroy(stream: Handle) {
        gpu.destroy(stream, Kind::Stream)
    }

    fn mgpuStreamSynchronize(stream: Handle) {
        gpu.synchronise(gpu.handles.find(stream, Kind::Stream)?)
    }

    fn mgpuStreamWaitEvent(stream: Handle, event: Handle) {
        match (gpu.handles.raw(stream, Kind::Stream)?, gpu.handles.find(event, Kind::Event)?) {
            (stream, Object { kind: Kind::Event, raw, .. }) => gpu.driver.wait_for_event(stream, raw),
            (_, mistaken) => gpu.synchronise(mistaken),
        }
    }

    fn mgpuEventCreate() -> Handle {
        gpu.driver.create_event().map(|event| gpu.handles.add(Kind::Event, event))
    }

    fn mgpuEventDestroy(event: Handle) {
        gpu.destroy(event, Kind::Event)
    }

    fn mgpuEventSynchronize(event: Handle) {
        gpu.synchronise(gpu.handles.find(event, Kind::Event)?)
    }

    fn mgpuEventRecord(event: Handle, stream: Handle) {
        gpu.driver.record_event(gpu.handles.raw(event, Kind::Event)?, gpu.handles.raw(stream, Kind::Stream)?)
    }

    // As in MLIR's wrappers, allocating and freeing ignore their stream.
    fn mgpuMemAlloc(size: usize, _stream: Handle, is_host_shared: u8) -> u64 {
        if size == 0 {
            return Ok(0);
        }
        gpu.driver.allocate(size, is_host_shared != 0).inspect(|&address| _ = gpu.allocated.insert(address))
    }

    fn mgpuMemFree(address: u64, _stream: Handle) {
        match address {
            0 => Ok(()),
            _ if gpu.allocated.remove(&address) => gpu.driver.free(address),
            _ => misuse("device memory that is not allocated is freed"),
        }
    }

    fn mgpuMemcpy(target: u64, source: u64, size: usize, stream: Handle) {
        // SAFETY: lowered code passes two memrefs of this size.
        unsafe { gpu.driver.copy(target, source, size, gpu.handles.raw(stream, Kind::Stream)?) }
    }

    fn mgpuMemset16(target: u64, value: u16, count: usize, stream: Handle) {
        gpu.fill(target, &value.to_le_bytes(), count, stream)
    }

    fn mgpuMemset32(target: u64, value: u32, count: usize, stream: Handle) {
        gpu.fill(target, &value.to_le_bytes(), count, stream)
    }

    fn mgpuMemHostRegister(address: u64, size: usize) {
        gpu.register(address, size)
    }

    fn mgpuMemHostRegisterMemRef(rank: usize, descriptor: *const i64, element_size: i64) {
        // SAFETY: these are the two fields of an unranked memref.
        let (address, size) = unsafe { extent(&UnrankedMemRef { rank, descriptor }, element_size) };
        gpu.register(address, size)
    }

    fn mgpuMemHostUnregister(address: u64) {
        gpu.unregister(address)
    }

    fn mgpuMemHostUnregisterMemRef(rank: usize, descriptor: *const i64, element_size: i64) {
        // SAFETY: these are the two fields of an unranked memref.
        gpu.unregister(unsafe { extent(&UnrankedMemRef { rank, descriptor }, element_size) }.0)
    }

    // The promotion to the L2 cache is only a hint.
    fn mgpuTensorMapEncodeTiledMemref(
        rank: usize, descriptor: *const i64, element: u32, interleave: u32, swizzle: u32, _promotion: u32, fill: u32,
        tile: *const i64,
    ) -> u64 {
        /// Of each `CUtensorMapDataType`.
        const ELEMENT_BYTES: [u64; 13] = [1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4];
        let (Some(&element_bytes), 0, 0..=3) = (ELEMENT_BYTES.get(element as usize), interleave, swizzle) else {
            return Err(Failure::Unsupported("a tensor map has a form that the runtime does not know".to_owned()));
        };
        let memref = UnrankedMemRef { rank, descriptor };
        // SAFETY: these are the two fields of an unranked memref, and the tile has a size for each dimension.
        let (tensor, tile) = unsafe { (memref.descriptor(), std::slice::from_raw_parts(tile, rank)) };
        let innermost_first = |sizes: &[i64]| Vec::from_iter(sizes.iter().rev().map(|&size| size as u64));
        let sizes = innermost_first(tensor.sizes);
        let strides = (0..rank).map(|inner| sizes[..inner].iter().copied().fold(element_bytes, u64::wrapping_mul)).collect();
        let (address, tile) = (tensor.data as u64, innermost_first(tile));
        gpu.upload_tensor_map(&TensorMap { address, sizes, strides, tile, span: 16 << swizzle, fills_with_nan: fill != 0 }, element)
    }

    fn mgpuSetDefaultDevice(ordinal: i32) {
        let device = gpu.settings.device;
        if ordinal == 0 { Ok(()) } else { Err(Failure::Unsupported(format!("`{device}` has only the device 0"))) }
    }
}

/// The variable that names a folder which gets each module of PTX that is loaded.
const PTX_FOLDER: &str = "MLIR_HUNT_PTX_FOLDER";

fn keep_copy(ptx: &CStr) -> std::io::Result<()> {
    let Some(folder) = std::env::var_os(PTX_FOLDER) else { return Ok(()) };
    let name = format!("{:016x}.ptx", BuildHasherDefault::<DefaultHasher>::new().hash_one(ptx));
    std::fs::write(Path::new(&folder).join(name), ptx.to_bytes())
}

/// A size that does not fit stays invalid.
fn describe(grid: [i64; 3], cluster: Option<[i64; 3]>, block: [i64; 3], dynamic_shared_bytes: u32) -> Launch {
    let narrow = |sizes: [i64; 3]| sizes.map(|size| size.try_into().unwrap_or(0));
    Launch { grid: narrow(grid), cluster: cluster.map(narrow), block: narrow(block), dynamic_shared_bytes }
}

/// The address and the bytes of a packed memref.
unsafe fn extent(memref: &UnrankedMemRef, element_size: i64) -> (u64, usize) {
    // SAFETY: the caller passes a live memref.
    let descriptor = unsafe { memref.descriptor() };
    let start = descriptor.data.wrapping_offset((descriptor.offset * element_size) as isize);
    (start as u64, (descriptor.sizes.iter().product::<i64>() * element_size) as usize)
}

impl Gpu {
    unsafe fn launch(
        &mut self,
        function: Handle,
        launch: Launch,
        stream: Handle,
        parameters: *mut *mut c_void,
    ) -> Checked {
        let (function, stream) =
            (self.handles.raw(function, Kind::Function)?, self.handles.raw(stream, Kind::Stream)?);
        launch.check().or_else(|error| misuse(error.to_string()))?;
        self.map_heap()?;
        // SAFETY: the caller passes the function's parameters.
        unsafe { self.driver.launch(function, launch, stream, parameters) }
    }

    fn upload_tensor_map(&mut self, map: &TensorMap, element: u32) -> Checked<u64> {
        map.check()?;
        let bytes = self.driver.encode_tensor_map(map, element)?;
        let (address, stream) = (self.driver.allocate(bytes.len(), false)?, self.driver.create_stream()?);
        // SAFETY: the bytes stay until the copy has been waited for.
        unsafe { self.driver.copy(address, bytes.as_ptr() as u64, bytes.len(), stream) }?;
        self.driver.synchronise_stream(stream)?;
        self.driver.destroy_stream(stream).and(Ok(address))
    }

    fn synchronise(&mut self, Object { kind, raw, .. }: Object) -> Checked {
        if kind == Kind::Stream {
            self.driver.synchronise_stream(raw)
        } else {
            self.driver.synchronise_event(raw)
        }
    }

    fn destroy(&mut self, handle: Handle, wanted: Kind) -> Checked {
        let Object { kind, raw, .. } = self.handles.destroy(handle, wanted)?;
        if kind == Kind::Stream { self.driver.destroy_stream(raw) } else { self.driver.destroy_event(raw) }
    }

    fn fill(&mut self, target: u64, pattern: &[u8], count: usize, stream: Handle) -> Checked {
        self.map_heap()?;
        self.driver.fill(target, pattern, count, self.handles.raw(stream, Kind::Stream)?)
    }

    /// A block of a managed heap is registered already.
    fn register(&mut self, address: u64, size: usize) -> Checked {
        self.map_heap()?;
        match self.registered.insert(address) {
            false => misuse("host memory is registered twice"),
            true if self.is_managed(address) => Ok(()),
            true => self.driver.register(address, size),
        }
    }

    fn unregister(&mut self, address: u64) -> Checked {
        match self.registered.remove(&address) {
            false => misuse("host memory that is not registered is unregistered"),
            true if self.is_managed(address) => Ok(()),
            true => self.driver.unregister(address),
        }
    }
}
