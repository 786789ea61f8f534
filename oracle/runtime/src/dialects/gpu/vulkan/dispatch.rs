//! One dispatch, from building its pipeline to waiting for its end.

use std::ffi::CStr;

use ash::prelude::VkResult;
use ash::vk;

use super::device::Device;
use crate::gpu::driver::{Checked, Failure};

/// A driver on a GPU may wait without using the processor, so no limit on CPU time would end it.
const PATIENCE_NANOSECONDS: u64 = 20_000_000_000;
const STORAGE: vk::DescriptorType = vk::DescriptorType::STORAGE_BUFFER;

pub struct Binding {
    pub number: u32,
    pub bytes: *mut [u8],
}

/// What must be destroyed afterwards. Vulkan lets a null handle be.
#[derive(Default)]
struct Objects {
    /// Each with the bytes that it stands for, and where it is mapped.
    buffers: Vec<(*mut [u8], vk::Buffer, vk::DeviceMemory, *mut u8)>,
    shader: vk::ShaderModule,
    set_layout: vk::DescriptorSetLayout,
    layout: vk::PipelineLayout,
    pipeline: vk::Pipeline,
    descriptors: vk::DescriptorPool,
    commands: vk::CommandPool,
    fence: vk::Fence,
}

/// # Safety
///
/// The module must be valid, and the bytes of each binding live and not in use.
pub unsafe fn run(
    device: &Device,
    words: &[u32],
    name: &CStr,
    grid: [u32; 3],
    bindings: &[Binding],
) -> Checked {
    let mut objects = Objects::default();
    // SAFETY: the caller's promise, and the objects are destroyed only when no work uses them.
    unsafe {
        let built = objects.build_pipeline(&device.raw, words, name, bindings);
        let result = built
            .and_then(|()| objects.bind(device, bindings))
            .and_then(|set| objects.submit(device, set, grid));
        if result == Err(vk::Result::TIMEOUT) {
            return Err(Failure::Deadlock("a kernel does not end".to_owned()));
        }
        for &(bytes, .., mapped) in objects.buffers.iter().filter(|_| result.is_ok()) {
            mapped.copy_to(bytes.cast(), bytes.len());
        }
        objects.destroy(&device.raw);
        result.map_err(|error| Failure::DriverError(format!("Vulkan fails with {error:?}")))
    }
}

impl Objects {
    unsafe fn build_pipeline(
        &mut self,
        device: &ash::Device,
        words: &[u32],
        name: &CStr,
        bindings: &[Binding],
    ) -> VkResult<()> {
        let slot = vk::DescriptorSetLayoutBinding::default().descriptor_type(STORAGE).descriptor_count(1);
        let slots = Vec::from_iter(
            bindings.iter().map(|it| slot.binding(it.number).stage_flags(vk::ShaderStageFlags::COMPUTE)),
        );
        // SAFETY: each call gets handles that an earlier one made, and structures that outlive it.
        unsafe {
            self.shader =
                device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(words), None)?;
            self.set_layout = device.create_descriptor_set_layout(
                &vk::DescriptorSetLayoutCreateInfo::default().bindings(&slots),
                None,
            )?;
            self.layout = device.create_pipeline_layout(
                &vk::PipelineLayoutCreateInfo::default().set_layouts(&[self.set_layout]),
                None,
            )?;
            let stage = vk::PipelineShaderStageCreateInfo::default().stage(vk::ShaderStageFlags::COMPUTE);
            let wanted = vk::ComputePipelineCreateInfo::default()
                .stage(stage.module(self.shader).name(name))
                .layout(self.layout);
            let made = device.create_compute_pipelines(vk::PipelineCache::null(), &[wanted], None);
            self.pipeline = made.map_err(|(_, error)| error)?[0];
        }
        Ok(())
    }

    /// Two bindings of the same bytes get the same buffer.
    unsafe fn buffer_for(&mut self, device: &Device, bytes: *mut [u8]) -> VkResult<vk::Buffer> {
        if let Some(&(_, buffer, ..)) = self.buffers.iter().find(|(other, ..)| std::ptr::eq(*other, bytes)) {
            return Ok(buffer);
        }
        let size = bytes.len().max(1).next_multiple_of(size_of::<u64>()) as u64;
        let (raw, wanted) = (
            &device.raw,
            vk::BufferCreateInfo::default().size(size).usage(vk::BufferUsageFlags::STORAGE_BUFFER),
        );
        // SAFETY: as above, and the mapping has at least as many bytes as are copied.
        unsafe {
            let buffer = raw.create_buffer(&wanted, None)?;
            let needs = raw.get_buffer_memory_requirements(buffer);
            let kind = (needs.memory_type_bits & device.coherent_types).trailing_zeros();
            let memory = raw.allocate_memory(
                &vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(kind),
                None,
            )?;
            raw.bind_buffer_memory(buffer, memory, 0)?;
            let mapped = raw.map_memory(memory, 0, size, vk::MemoryMapFlags::empty())?.cast::<u8>();
            mapped.copy_from(bytes.cast(), bytes.len());
            self.buffers.push((bytes, buffer, memory, mapped));
            Ok(buffer)
        }
    }

    unsafe fn bind(&mut self, device: &Device, bindings: &[Binding]) -> VkResult<vk::DescriptorSet> {
        let (raw, sizes) = (
            &device.raw,
            [vk::DescriptorPoolSize { ty: STORAGE, descriptor_count: bindings.len().max(1) as u32 }],
        );
        // SAFETY: as above.
        unsafe {
            self.descriptors = raw.create_descriptor_pool(
                &vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes),
                None,
            )?;
            let wanted = vk::DescriptorSetAllocateInfo::default().descriptor_pool(self.descriptors);
            let set = raw.allocate_descriptor_sets(&wanted.set_layouts(&[self.set_layout]))?[0];
            for &Binding { number, bytes } in bindings {
                let whole = [vk::DescriptorBufferInfo {
                    buffer: self.buffer_for(device, bytes)?,
                    offset: 0,
                    range: vk::WHOLE_SIZE,
                }];
                let write = vk::WriteDescriptorSet::default()
                    .dst_set(set)
                    .dst_binding(number)
                    .descriptor_type(STORAGE);
                raw.update_descriptor_sets(&[write.buffer_info(&whole)], &[]);
            }
            Ok(set)
        }
    }

    unsafe fn submit(
        &mut self,
        device: &Device,
        set: vk::DescriptorSet,
        [x, y, z]: [u32; 3],
    ) -> VkResult<()> {
        let (raw, compute) = (&device.raw, vk::PipelineBindPoint::COMPUTE);
        let written = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::SHADER_WRITE)
            .dst_access_mask(vk::AccessFlags::HOST_READ);
        let (from, to) = (vk::PipelineStageFlags::COMPUTE_SHADER, vk::PipelineStageFlags::HOST);
        // SAFETY: as above.
        unsafe {
            self.commands = raw.create_command_pool(
                &vk::CommandPoolCreateInfo::default().queue_family_index(device.queue_family),
                None,
            )?;
            let wanted =
                vk::CommandBufferAllocateInfo::default().command_pool(self.commands).command_buffer_count(1);
            let commands = raw.allocate_command_buffers(&wanted)?[0];
            raw.begin_command_buffer(commands, &vk::CommandBufferBeginInfo::default())?;
            raw.cmd_bind_pipeline(commands, compute, self.pipeline);
            raw.cmd_bind_descriptor_sets(commands, compute, self.layout, 0, &[set], &[]);
            raw.cmd_dispatch(commands, x, y, z);
            raw.cmd_pipeline_barrier(commands, from, to, vk::DependencyFlags::empty(), &[written], &[], &[]);
            raw.end_command_buffer(commands)?;
            self.fence = raw.create_fence(&vk::FenceCreateInfo::default(), None)?;
            let queue = raw.get_device_queue(device.queue_family, 0);
            raw.queue_submit(queue, &[vk::SubmitInfo::default().command_buffers(&[commands])], self.fence)?;
            raw.wait_for_fences(&[self.fence], true, PATIENCE_NANOSECONDS)
        }
    }

    unsafe fn destroy(self, device: &ash::Device) {
        // SAFETY: each was made by this device, or is null.
        unsafe {
            device.destroy_fence(self.fence, None);
            device.destroy_command_pool(self.commands, None);
            device.destroy_descriptor_pool(self.descriptors, None);
            device.destroy_pipeline(self.pipeline, None);
            device.destroy_pipeline_layout(self.layout, None);
            device.destroy_descriptor_set_layout(self.set_layout, None);
            device.destroy_shader_module(self.shader, None);
            for (_, buffer, memory, _) in self.buffers {
                device.destroy_buffer(buffer, None);
                device.free_memory(memory, None);
            }
        }
    }
}
