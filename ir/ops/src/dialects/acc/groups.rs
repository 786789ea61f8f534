//! The variadic groups of operands that each op has, and the attributes that go with them.

use std::sync::LazyLock;

use Group::*;
use rustc_hash::FxHashMap;

use super::ops;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Group {
    /// The host's variable.
    Var,
    /// The result of an entry op.
    AccVar,
    VarPtrPtr,
    Bounds,
    Data,
    Private,
    Firstprivate,
    Reduction,
    Cache,
    Async,
    Wait,
    If,
    OnSelf,
    NumGangs,
    NumWorkers,
    VectorLength,
    Lower,
    Upper,
    Step,
    Extent,
    StartIndex,
    Gang,
    Worker,
    Vector,
    Tile,
    Token,
    DefaultAsync,
    DeviceNum,
}

impl Group {
    /// From the name that the declarations give it.
    fn named(operand: &str) -> Option<Self> {
        Some(match operand {
            "var" => Var,
            "acc_var" => AccVar,
            "var_ptr_ptr" => VarPtrPtr,
            "bounds" => Bounds,
            "data" => Data,
            "privates" => Private,
            "firstprivates" => Firstprivate,
            "reductions" => Reduction,
            "cached" => Cache,
            "queues" => Async,
            "waits" => Wait,
            "if_cond" => If,
            "self_cond" => OnSelf,
            "num_gangs" => NumGangs,
            "num_workers" => NumWorkers,
            "vector_length" => VectorLength,
            "lower_bound" => Lower,
            "upper_bound" => Upper,
            "step" | "stride" => Step,
            "extent" => Extent,
            "start_index" => StartIndex,
            "gang" => Gang,
            "worker" => Worker,
            "vector" => Vector,
            "tile" => Tile,
            "token" => Token,
            "default_async" => DefaultAsync,
            "device_num" => DeviceNum,
            _ => return None,
        })
    }
}

/// In the order of the op's operands. Empty for an op that takes no clauses.
pub fn layout(op_name: &str) -> &'static [Group] {
    static LAYOUTS: LazyLock<FxHashMap<&str, Vec<Group>>> = LazyLock::new(|| {
        let takes_clauses = |op: &&crate::Definition| {
            ![ops::AtomicCapture::NAME]
                .iter()
                .chain(<ops::BoundsQuery as crate::View>::NAMES)
                .any(|name| *name == op.name)
        };
        let groups = |op: &crate::Definition| {
            op.operands.iter().map(|(name, _)| Group::named(name)).collect::<Option<_>>()
        };
        ops::OPS.iter().filter(takes_clauses).filter_map(|op| Some((op.name, groups(op)?))).collect()
    });
    LAYOUTS.get(op_name).map_or(&[], Vec::as_slice)
}

/// The names of the attributes that describe a group. An empty one is never found.
#[derive(Default)]
pub struct Companions {
    /// For each clause with operands, its device type.
    pub device_types: &'static str,
    /// For each of those, its count of operands, if that is not always one.
    pub lengths: &'static str,
    /// The device types for which the clause is a bare keyword.
    pub bare: &'static str,
    /// The bare keyword, on an op without device types.
    pub keyword: &'static str,
    pub other: &'static str,
}

pub fn companions(op_name: &str, group: Group) -> Companions {
    let has_no_device_types = [ops::EnterData::NAME, ops::ExitData::NAME, ops::Wait::NAME].contains(&op_name);
    let keyword = |keyword| Companions { keyword, ..Companions::default() };
    let [device_types, lengths, bare, other] = match group {
        Async if has_no_device_types => return keyword("async"),
        Wait if has_no_device_types => return keyword("wait"),
        OnSelf => return keyword("selfAttr"),
        Async => ["asyncOperandsDeviceType", "", "asyncOnly", ""],
        Wait => ["waitOperandsDeviceType", "waitOperandsSegments", "waitOnly", "hasWaitDevnum"],
        NumGangs => ["numGangsDeviceType", "numGangsSegments", "", ""],
        NumWorkers => ["numWorkersDeviceType", "", "", ""],
        VectorLength => ["vectorLengthDeviceType", "", "", ""],
        Gang => ["gangOperandsDeviceType", "gangOperandsSegments", "gang", "gangOperandsArgType"],
        Worker => ["workerNumOperandsDeviceType", "", "worker", ""],
        Vector => ["vectorOperandsDeviceType", "", "vector", ""],
        Tile => ["tileOperandsDeviceType", "tileOperandsSegments", "", ""],
        _ => [""; 4],
    };
    Companions { device_types, lengths, bare, keyword: "", other }
}
