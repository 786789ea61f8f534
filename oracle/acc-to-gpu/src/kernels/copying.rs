//! Copying ops and inlining regions, with a mapping from the values of the source to those of the output.

use mlir_hunt_ir::{Op, Region, Type, Value};
use mlir_hunt_ops::{acc, func, scf};

use super::Lowering;
use crate::Lowered;
use crate::builder::Build;
use crate::source::malformed;

/// Whether it ends a region that is inlined.
fn leaves_region(op: &Op) -> bool {
    matches!(&*op.name, acc::Yield::NAME | acc::Terminator::NAME | func::Return::NAME)
}

impl<'m> Lowering<'m> {
    /// A value that has not been seen gets a new one.
    pub fn mapped(&mut self, value: Value) -> Value {
        let module = &mut self.builder.module;
        *self.mapping.entry(value).or_insert_with(|| module.new_value(self.source.type_of(value).clone()))
    }

    pub fn all_mapped(&mut self, values: &[Value]) -> Vec<Value> {
        values.iter().map(|&value| self.mapped(value)).collect()
    }

    /// Runs `build` while other values stand for these of the source.
    pub fn with_mapping<T>(&mut self, mapping: &[(Value, Value)], build: impl FnOnce(&mut Self) -> T) -> T {
        let outer: Vec<_> = mapping.iter().map(|&(value, _)| (value, self.mapped(value))).collect();
        self.mapping.extend(mapping.iter().copied());
        let built = build(self);
        self.mapping.extend(outer);
        built
    }

    /// A region may be copied several times, and each copy has values of its own.
    fn unmap(&mut self, region: &Region) {
        for block in &region.blocks {
            let results = block.ops.iter().flat_map(|op| &op.results);
            block.arguments.iter().chain(results).for_each(|value| _ = self.mapping.remove(value));
        }
    }

    /// The ops in its regions are lowered.
    pub fn copy_of(&mut self, op: &'m Op) -> Lowered<Op> {
        let mut copy = Op::named(op.name.clone()).with_successors(&op.successors);
        (copy.properties, copy.attributes) = (op.properties.clone(), op.attributes.clone());
        (copy.operands, copy.results) = (self.all_mapped(&op.operands), self.all_mapped(&op.results));
        copy.regions = op.regions.iter().map(|region| self.copy_region(region)).collect::<Lowered<_>>()?;
        // A view of memory has the owner of that memory.
        if let Some(&owner) = copy.operands.iter().find_map(|operand| self.owners.get(operand)) {
            let is_view = |result: &&Value| matches!(self.builder.module.type_of(**result), Type::MemRef(_));
            self.owners.extend(copy.results.iter().filter(is_view).map(|&view| (view, owner)));
        }
        Ok(copy)
    }

    pub fn push_copy(&mut self, op: &'m Op) -> Lowered {
        self.copy_of(op).map(|copy| self.push(copy))
    }

    fn copy_region(&mut self, region: &'m Region) -> Lowered<Region> {
        self.unmap(region);
        let blocks = region.blocks.iter().map(|block| {
            let arguments = self.all_mapped(&block.arguments);
            self.block(&arguments, |this| block.ops.iter().try_for_each(|op| this.lower_op(op)))
        });
        Ok(Region { blocks: blocks.collect::<Lowered<_>>()? })
    }

    /// Puts a region's code here, and returns what it yields.
    pub fn inline(&mut self, region: &'m Region, arguments: &[Value]) -> Lowered<Vec<Value>> {
        let exit = region.blocks.iter().filter_map(|block| block.ops.last()).find(|op| leaves_region(op));
        let yielded = exit.map_or(&[][..], |exit| &exit.operands);
        match &region.blocks[..] {
            [] => Ok(Vec::new()),
            [block] => {
                self.unmap(region);
                self.mapping.extend(block.arguments.iter().copied().zip(arguments.iter().copied()));
                block.ops.iter().filter(|op| !leaves_region(op)).try_for_each(|op| self.lower_op(op))?;
                Ok(self.all_mapped(yielded))
            }
            _ => self.inline_blocks(region, arguments, yielded),
        }
    }

    /// Several blocks go into an `scf.execute_region`, whose results are like the source's `yielded`.
    fn inline_blocks(
        &mut self,
        region: &'m Region,
        arguments: &[Value],
        yielded: &[Value],
    ) -> Lowered<Vec<Value>> {
        let mut body = self.copy_region(region)?;
        let parameters = std::mem::take(&mut body.blocks[0].arguments);
        let terminators = body.blocks.iter_mut().filter_map(|block| block.ops.last_mut());
        terminators.filter(|op| leaves_region(op)).for_each(|exit| exit.name = scf::Yield::NAME.into());
        let results: Vec<Value> =
            yielded.iter().map(|&value| self.new_value(self.source.type_of(value).clone())).collect();
        let mut wrapper = scf::ExecuteRegion::build().body(body).results(&results).finish();
        wrapper.replace_uses(&parameters.into_iter().zip(arguments.iter().copied()).collect());
        self.push(wrapper);
        Ok(results)
    }

    /// Of a compute construct.
    pub fn inline_body(&mut self, construct: &'m Op) -> Lowered {
        self.inline(acc::body(construct).ok_or_else(|| malformed(construct))?, &[]).map(drop)
    }
}
