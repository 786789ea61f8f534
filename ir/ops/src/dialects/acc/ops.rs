//! The declarations. The attributes that describe a clause's operands are left to [`Clauses`](super::Clauses).

use crate::Flags;
use crate::kinds::*;

keywords! {
    GangArgType = "#acc.gang_arg_type<" { Num = "Num", Dim = "Dim", Static = "Static" }
    DataClause = "#acc<data_clause " {
        Copyin = "acc_copyin", CopyinReadonly = "acc_copyin_readonly", Copy = "acc_copy",
        Copyout = "acc_copyout", CopyoutZero = "acc_copyout_zero", Present = "acc_present",
        Create = "acc_create", CreateZero = "acc_create_zero", Delete = "acc_delete", Attach = "acc_attach",
        Detach = "acc_detach", NoCreate = "acc_no_create", Private = "acc_private",
        Firstprivate = "acc_firstprivate", Deviceptr = "acc_deviceptr", Getdeviceptr = "acc_getdeviceptr",
        UpdateHost = "acc_update_host", UpdateSelf = "acc_update_self", UpdateDevice = "acc_update_device",
        UseDevice = "acc_use_device", Reduction = "acc_reduction",
        DeclareDeviceResident = "acc_declare_device_resident", DeclareLink = "acc_declare_link",
        Cache = "acc_cache", CacheReadonly = "acc_cache_readonly"
    }
    DataClauseModifier = "#acc<data_clause_modifier " {
        Zero = "zero", Readonly = "readonly", Alwaysin = "alwaysin", Alwaysout = "alwaysout",
        Always = "always", Capture = "capture"
    }
    ClauseDefaultValue = "#acc<defaultvalue " { Present = "present", None = "none" }
    CombinedConstructsType = "#acc.combined_constructs<" {
        KernelsLoop = "kernels_loop", ParallelLoop = "parallel_loop", SerialLoop = "serial_loop"
    }
    ReductionOperator = "#acc.reduction_operator<" {
        None = "none", Add = "add", Mul = "mul", Max = "max", Min = "min", Iand = "iand", Ior = "ior",
        Xor = "xor", Eqv = "eqv", Neqv = "neqv", Land = "land", Lor = "lor"
    }
    DeviceType = "#acc.device_type<" {
        None = "none", Star = "star", Default = "default", Host = "host", Multicore = "multicore",
        Nvidia = "nvidia", Radeon = "radeon"
    }
}

ops! {
    AtomicCapture = "acc.atomic.capture" { operands(if_cond: Optional) regions(body) }
    AtomicRead = "acc.atomic.read" {
        operands(x: One, v: One, if_cond: Optional)
        properties(element_type = "element_type": AnyType)
    }
    AtomicUpdate = "acc.atomic.update" { operands(x: One, if_cond: Optional) regions(body) }
    AtomicWrite = "acc.atomic.write" { operands(x: One, expr: One, if_cond: Optional) }
    Attach = "acc.attach", Cache = "acc.cache", Copyin = "acc.copyin", Create = "acc.create",
    DeclareDeviceResident = "acc.declare_device_resident", DeclareLink = "acc.declare_link",
    DevicePtr = "acc.deviceptr", Firstprivate = "acc.firstprivate",
    FirstprivateMapInitial = "acc.firstprivate_map", GetDevicePtr = "acc.getdeviceptr",
    NoCreate = "acc.nocreate", Present = "acc.present", Private = "acc.private",
    Reduction = "acc.reduction", UpdateDevice = "acc.update_device",
    UseDevice = "acc.use_device" as DataEntry {
        operands(var: One, var_ptr_ptr: Optional, bounds: Variadic, queues: Variadic)
        properties(
            var_type = "varType": AnyType, data_clause = "dataClause": DataClause,
            structured = "structured": Bool, implicit = "implicit": Bool,
            modifiers = "modifiers": Flags<DataClauseModifier>, name = "name": Text,
            recipe = "recipe": SymbolPath
        )
    }
    DataBounds = "acc.bounds" {
        operands(
            lower_bound: Optional, upper_bound: Optional, extent: Optional, stride: Optional,
            start_index: Optional
        )
        properties(stride_in_bytes = "strideInBytes": Bool)
    }
    Copyout = "acc.copyout", UpdateHost = "acc.update_host" as CopyingExit {
        operands(acc_var: One, var: One, bounds: Variadic, queues: Variadic)
        properties(
            var_type = "varType": AnyType, data_clause = "dataClause": DataClause,
            structured = "structured": Bool, implicit = "implicit": Bool,
            modifiers = "modifiers": Flags<DataClauseModifier>, name = "name": Text
        )
    }
    Data = "acc.data" {
        operands(if_cond: Optional, queues: Variadic, waits: Variadic, data: Variadic)
        properties(default_attr = "defaultAttr": ClauseDefaultValue)
        regions(body)
    }
    Declare = "acc.declare" { operands(data: Variadic) regions(body) }
    DeclareEnter = "acc.declare_enter" { operands(data: Variadic) }
    DeclareExit = "acc.declare_exit" { operands(token: Optional, data: Variadic) }
    Delete = "acc.delete", Detach = "acc.detach" as PlainExit {
        operands(acc_var: One, bounds: Variadic, queues: Variadic)
        properties(
            data_clause = "dataClause": DataClause, structured = "structured": Bool,
            implicit = "implicit": Bool, modifiers = "modifiers": Flags<DataClauseModifier>,
            name = "name": Text
        )
    }
    EnterData = "acc.enter_data" {
        operands(if_cond: Optional, queues: Optional, device_num: Optional, waits: Variadic, data: Variadic)
    }
    ExitData = "acc.exit_data" {
        operands(if_cond: Optional, queues: Optional, device_num: Optional, waits: Variadic, data: Variadic)
        properties(finalize = "finalize": Unit)
    }
    FirstprivateRecipe = "acc.firstprivate.recipe" {
        traits(AutomaticAllocationScope, IsolatedFromAbove, Symbol)
        properties(sym_name = "sym_name": Text, ty = "type": AnyType)
        regions(init_region, copy_region, destroy_region)
    }
    GetExtent = "acc.get_extent", GetLowerbound = "acc.get_lowerbound", GetStride = "acc.get_stride",
    GetUpperbound = "acc.get_upperbound" as BoundsQuery {
        operands(bounds: One)
    }
    GlobalConstructor = "acc.global_ctor", GlobalDestructor = "acc.global_dtor" as GlobalCtorOrDtor {
        traits(IsolatedFromAbove, Symbol)
        properties(sym_name = "sym_name": Text)
        regions(body)
    }
    HostData = "acc.host_data" {
        operands(if_cond: Optional, data: Variadic)
        properties(if_present = "ifPresent": Unit)
        regions(body)
    }
    Init = "acc.init", Shutdown = "acc.shutdown" as InitOrShutdown {
        operands(device_num: Optional, if_cond: Optional)
        properties(device_types = "device_types": Each<DeviceType>)
    }
    KernelEnvironment = "acc.kernel_environment" {
        traits(NoTerminator)
        operands(data: Variadic, queues: Variadic, waits: Variadic)
        regions(body)
    }
    Kernels = "acc.kernels", Parallel = "acc.parallel" as KernelsOrParallel {
        traits(AutomaticAllocationScope)
        operands(
            queues: Variadic, waits: Variadic, num_gangs: Variadic, num_workers: Variadic,
            vector_length: Variadic, if_cond: Optional, self_cond: Optional, reductions: Variadic,
            privates: Variadic, firstprivates: Variadic, data: Variadic
        )
        properties(default_attr = "defaultAttr": ClauseDefaultValue, combined = "combined": Unit)
        regions(body)
    }
    Loop = "acc.loop" {
        traits(AutomaticAllocationScope)
        operands(
            lower_bound: Variadic, upper_bound: Variadic, step: Variadic, gang: Variadic, worker: Variadic,
            vector: Variadic, tile: Variadic, cached: Variadic, privates: Variadic, firstprivates: Variadic,
            reductions: Variadic
        )
        properties(
            inclusive_upperbound = "inclusiveUpperbound": BoolArray, collapse = "collapse": Array,
            collapse_device_type = "collapseDeviceType": Each<DeviceType>, seq = "seq": Each<DeviceType>,
            independent = "independent": Each<DeviceType>, auto = "auto_": Each<DeviceType>,
            combined = "combined": CombinedConstructsType, unstructured = "unstructured": Unit
        )
        regions(body)
    }
    PrivateRecipe = "acc.private.recipe" {
        traits(AutomaticAllocationScope, IsolatedFromAbove, Symbol)
        properties(sym_name = "sym_name": Text, ty = "type": AnyType)
        regions(init_region, destroy_region)
    }
    ReductionRecipe = "acc.reduction.recipe" {
        traits(AutomaticAllocationScope, IsolatedFromAbove, Symbol)
        properties(
            sym_name = "sym_name": Text, ty = "type": AnyType,
            reduction_operator = "reductionOperator": ReductionOperator
        )
        regions(init_region, combiner_region, destroy_region)
    }
    Routine = "acc.routine" {
        traits(IsolatedFromAbove, Symbol)
        properties(
            sym_name = "sym_name": Text, func_name = "func_name": SymbolPath,
            bind_id_name = "bindIdName": Array, bind_str_name = "bindStrName": Array,
            bind_id_name_device_type = "bindIdNameDeviceType": Each<DeviceType>,
            bind_str_name_device_type = "bindStrNameDeviceType": Each<DeviceType>, worker = "worker": Each<DeviceType>,
            vector = "vector": Each<DeviceType>, seq = "seq": Each<DeviceType>, nohost = "nohost": Unit,
            implicit = "implicit": Unit, gang = "gang": Each<DeviceType>, gang_dim = "gangDim": Array,
            gang_dim_device_type = "gangDimDeviceType": Each<DeviceType>
        )
    }
    Serial = "acc.serial" {
        traits(AutomaticAllocationScope)
        operands(
            queues: Variadic, waits: Variadic, if_cond: Optional, self_cond: Optional, reductions: Variadic,
            privates: Variadic, firstprivates: Variadic, data: Variadic
        )
        properties(default_attr = "defaultAttr": ClauseDefaultValue, combined = "combined": Unit)
        regions(body)
    }
    Set = "acc.set" {
        operands(default_async: Optional, device_num: Optional, if_cond: Optional)
        properties(device_type = "device_type": DeviceType)
    }
    Terminator = "acc.terminator" { traits(Pure, Terminator) }
    Update = "acc.update" {
        operands(if_cond: Optional, queues: Variadic, waits: Variadic, data: Variadic)
        properties(if_present = "ifPresent": Unit)
    }
    Wait = "acc.wait" { operands(waits: Variadic, queues: Optional, device_num: Optional, if_cond: Optional) }
    Yield = "acc.yield" { traits(Pure, Terminator) operands(arguments: Variadic) }
}

interfaces! {
    AnyAtomic: AtomicCapture, AtomicRead, AtomicUpdate, AtomicWrite { operands(arguments: Variadic) }
    /// A compute construct. [`Clauses`](super::Clauses) has its further operands.
    Compute: Parallel, Kernels, Serial {
        operands(queues: Variadic, waits: Variadic)
        properties(default_attr = "defaultAttr": ClauseDefaultValue, combined = "combined": Unit)
        regions(body)
    }
}
