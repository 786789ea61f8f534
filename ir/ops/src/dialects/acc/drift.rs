//! How later versions write the ops.

use mlir_hunt_ir::{Attribute, Op, SEGMENT_SIZES, Type};

use super::{DeviceType, KernelEnvironment};
use crate::{Drift, Keyword, Rewrite};

pub const DRIFT: &[Drift] = &[
    Drift::Probe("acc.wait"),
    Drift::Rewritten(Rewrite {
        op: KernelEnvironment::NAME,
        sample: "func.func @f(%q: i32) {
          acc.kernel_environment async(%q : i32) wait({%q : i32}) { ^bb0: }
          return
        }",
        to_subject: drop_device_types,
        to_reference: add_device_types,
    }),
];

fn for_any_device() -> Attribute {
    Attribute::Array(vec![DeviceType::None.encode()])
}

/// Main's op has one `async` and one `wait` clause, and the device number as an operand of its own.
fn drop_device_types(op: &mut Op) -> Option<()> {
    const DEVICE_TYPES: [&str; 4] =
        ["asyncOperandsDeviceType", "waitOperandsDeviceType", "asyncOnly", "waitOnly"];
    let &[data, queues, waited] = op.attribute(SEGMENT_SIZES)?.as_integers()? else { return None };
    let is_empty = |types: &Attribute| types.as_array() == Some(&[]);
    let mut device_types = DEVICE_TYPES.iter().filter_map(|name| op.attribute(name));
    device_types.all(|types| is_empty(types) || *types == for_any_device()).then_some(())?;
    let flags = op.attribute("hasWaitDevnum").and_then(Attribute::as_array).unwrap_or_default();
    let device_number = flags.first().and_then(Attribute::as_integer).map_or(0, |flag| i64::from(flag != 0));
    for name in ["asyncOperandsDeviceType", "waitOperandsDeviceType", "waitOperandsSegments", "hasWaitDevnum"]
    {
        op.properties.remove(name);
    }
    for name in ["asyncOnly", "waitOnly"] {
        if op.properties.remove(name).is_some_and(|types| !is_empty(&types)) {
            op.properties.set(name, Attribute::Unit);
        }
    }
    let sizes = vec![data, queues, device_number, waited - device_number];
    op.properties.set(SEGMENT_SIZES, Attribute::IntegerArray(sizes, 32));
    Some(())
}

fn add_device_types(op: &mut Op) -> Option<()> {
    let &[data, queues, device_number, waited] = op.attribute(SEGMENT_SIZES)?.as_integers()? else {
        return None;
    };
    let waited = waited + device_number;
    op.properties.set(SEGMENT_SIZES, Attribute::IntegerArray(vec![data, queues, waited], 32));
    for name in ["asyncOnly", "waitOnly"] {
        op.properties.get_mut(name).into_iter().for_each(|keyword| *keyword = for_any_device());
    }
    if queues > 0 {
        op.properties.set("asyncOperandsDeviceType", for_any_device());
    }
    if waited > 0 {
        op.properties.set("waitOperandsDeviceType", for_any_device());
        op.properties.set("waitOperandsSegments", Attribute::IntegerArray(vec![waited], 32));
        op.properties
            .set("hasWaitDevnum", Attribute::Array(vec![Attribute::Integer(device_number.into(), Type::I1)]));
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use mlir_hunt_ir::Module;

    use super::*;

    #[test]
    fn a_kernel_environment_comes_back_with_its_device_number() {
        let module: Module = r#"%q = "x.queue"() : () -> i32
            "acc.kernel_environment"(%q, %q) <{asyncOnly = [#acc.device_type<none>], hasWaitDevnum = [true],
              operandSegmentSizes = array<i32: 0, 0, 2>, waitOperandsDeviceType = [#acc.device_type<none>],
              waitOperandsSegments = array<i32: 2>}> : (i32, i32) -> ()"#
            .parse()
            .unwrap();
        let (original, mut op) = (&module.body()[1], module.body()[1].clone());
        drop_device_types(&mut op).unwrap();
        assert_eq!(op.properties.to_string(), "{operandSegmentSizes = array<i32: 0, 0, 1, 1>, asyncOnly}");
        add_device_types(&mut op).unwrap();
        assert_eq!(op.properties.iter().count(), original.properties.iter().count());
        assert!(original.properties.iter().all(|(name, value)| op.attribute(name) == Some(value)));
    }
}
