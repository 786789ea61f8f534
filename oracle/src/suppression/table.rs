//! The suppressions. The first that holds is the one that is counted.

use super::{Suppression, Test, predicates};
use crate::dialects::{acc, asynchronous, gpu, memref, omp, spirv};

pub const PASS_ASSUMPTION: Suppression = Suppression {
    name: "pass-assumption",
    basis: "The pass's description or header states the assumption, and the route's `[requires]` names it.",
    versions: "22",
    test: Test::ByCaller,
};
pub const STREAM_REUSE: Suppression = Suppression {
    name: "stream-reuse",
    basis: "The patterns for `gpu.wait` in GPUToLLVMConversion.cpp assume that its operands are not used afterwards, and the program as written does that.",
    versions: "22 and main",
    test: Test::ByCaller,
};
pub const MAPPED_HOST_CODE: Suppression = Suppression {
    name: "mapped-host-code",
    basis: "A pass that maps loops does not look at what their bodies do, or at the size of a block.",
    versions: "22",
    test: Test::Output(gpu::suppressions::mapped_host_code),
};
pub const REFUSED_BY_ANOTHER_VERSION: Suppression = Suppression {
    name: "refused-by-another-version",
    basis: "Another version may leave an op to another pass, and an earlier one may not take all that the reference does.",
    versions: "all but the reference's",
    test: Test::ByCaller,
};
pub const UNLOWERED_BY_THE_REFERENCE: Suppression = Suppression {
    name: "unlowered-by-the-reference",
    basis: "A version that lowers more than the reference may rely on more than the checking runtime promises.",
    versions: "all but the reference's",
    test: Test::ByCaller,
};
pub const BORROWED_PART: Suppression = Suppression {
    name: "borrowed-part",
    basis: "The part at fault is the reference's, and not the subject's.",
    versions: "all but the reference's",
    test: Test::ByCaller,
};

impl Suppression {
    pub const REFUSED_MUTANT: Self = Self {
        name: "refused-mutant",
        basis: "No route has promised to take a mutant of a seed, so a refusal may be a proper diagnosis.",
        versions: "any",
        test: Test::ByCaller,
    };

    pub const ALL: &[Self] = &[
        Suppression {
            name: "stated-limit",
            basis: "Nothing needs an optional pass to take every program, so it may say that it does not support one.",
            versions: "any",
            test: Test::Refusal(predicates::stated_limit),
        },
        Suppression {
            name: "pass-out-of-order",
            basis: "A conversion takes only what the passes before it have left, and `--passes` ran it before its turn.",
            versions: "any",
            test: Test::Refusal(predicates::out_of_order),
        },
        Suppression {
            name: "code-outside-functions",
            basis: "`builtin.module` has one block (BuiltinOps.td), so control flow cannot be lowered in it.",
            versions: "any",
            test: Test::Refusal(predicates::loose_code),
        },
        Suppression {
            name: "op-not-on-target",
            basis: "The verifier of `#nvvm.target` refuses an op that needs a later chip.",
            versions: "22",
            test: Test::Refusal(gpu::suppressions::op_not_on_target),
        },
        Suppression {
            name: "library-name",
            basis: "Lowerings look up a library function by its name, and take the program's own for it.",
            versions: "any",
            test: Test::Refusal(predicates::library_name),
        },
        Suppression {
            name: "op-outside-route",
            basis: "No pass of the route lowers the op.",
            versions: "any",
            test: Test::Refusal(predicates::op_outside_route),
        },
        Suppression {
            name: "output-of-unknown-pass",
            basis: "The route does not know what a pass of `--passes` makes.",
            versions: "any",
            test: Test::Refusal(predicates::output_of_unknown_pass),
        },
        Suppression {
            name: "refusal-of-unknown-op",
            basis: "Without the op's meaning, a refusal cannot be told from a proper diagnosis.",
            versions: "any",
            test: Test::Refusal(predicates::unknown_op),
        },
        Suppression {
            name: "async-handle-in-control-flow",
            basis: "`convert-async-to-llvm` converts async types only in functions, calls and returns. Reference counting refuses a handle whose last user is a branch (AsyncRuntimeRefCounting.cpp).",
            versions: "22 and main",
            test: Test::Input(|it, input| {
                predicates::route_limit(it, input, Some("async-handle-in-control-flow"))
            }),
        },
        Suppression {
            name: "async-value-in-group",
            basis: "`RuntimeAddToGroupOpLowering` takes only tokens.",
            versions: "22 and main",
            test: Test::Input(|it, input| predicates::route_limit(it, input, Some("async-value-in-group"))),
        },
        Suppression {
            name: "gpu-form-without-lowering",
            basis: "The patterns decline these forms: `all_reduce` and `subgroup_reduce` need `uniform`, and `alloc` and `memcpy` an identity layout.",
            versions: "22",
            test: Test::Input(|it, input| {
                predicates::route_limit(it, input, Some("gpu-form-without-lowering"))
            }),
        },
        Suppression {
            name: "acc-specialized-routines",
            basis: "`ACCSpecializeForHost` skips a function that is specialised for the device.",
            versions: "22",
            test: Test::Input(|it, input| {
                predicates::route_limit(it, input, Some("acc-specialized-routines"))
            }),
        },
        Suppression {
            name: "route-limit",
            basis: "The route says that it does not lower such programs, as those with tensors or for another target than NVVM.",
            versions: "any",
            test: Test::Input(|it, input| predicates::route_limit(it, input, None)),
        },
        Suppression {
            name: "gpu-tokens-without-lowering",
            basis: "`gpu-to-llvm` declines an op without exactly one dependency (`isAsyncWithOneDependency`).",
            versions: "22; main takes a launch with several",
            test: Test::Input(|it, input| {
                predicates::stage_limit(it, input, Some("gpu-tokens-without-lowering"))
            }),
        },
        Suppression {
            name: "openmp-reduction-of-index",
            basis: "`convert-scf-to-openmp` refuses a reduction of a type that LLVM lacks, and a test expects that (pull request 188559).",
            versions: "main",
            test: Test::Input(omp::refused_reduction_of_index),
        },
        Suppression {
            name: "acc-needs-device",
            basis: "The host fallback replaces each data clause by its variable, so it has one memory and no private copies.",
            versions: "22",
            test: Test::Input(|it, input| predicates::stage_limit(it, input, Some("acc-needs-device"))),
        },
        Suppression {
            name: "stage-limit",
            basis: "The route says that the pass must not be given this, as LLVM's back end must not be given an op that the chip lacks.",
            versions: "any",
            test: Test::Input(|it, input| predicates::stage_limit(it, input, None)),
        },
        MAPPED_HOST_CODE,
        Suppression {
            name: "unchecked-launch-sizes",
            basis: "SCFToGPU.h leaves the sizes of the grid and the blocks to the caller of the affine conversion.",
            versions: "22",
            test: Test::Output(gpu::suppressions::unchecked_sizes),
        },
        Suppression {
            name: "vectors-of-one-thread",
            basis: "The ops that `convert-vector-to-gpu` makes are a whole subgroup's (GPUOps.td), and it leaves uniformity to its caller.",
            versions: "22 and main",
            test: Test::Output(gpu::suppressions::vectors_of_one_thread),
        },
        Suppression {
            name: "returned-buffer-copied",
            basis: "Deallocation makes a function return a copy of a buffer that it does not own (OwnershipBasedBufferDeallocation.md).",
            versions: "22 and main",
            test: Test::Output(memref::copied_result),
        },
        Suppression {
            name: "handle-awaited-twice",
            basis: "The policy-based counting assumes that a handle is awaited once (Async/Passes.td), and a sound pass such as `cse` may merge two.",
            versions: "22",
            test: Test::Output(asynchronous::awaited_twice),
        },
        Suppression {
            name: "acc-captured-views",
            basis: "Implicit data clauses are for each SSA value, so a pass that folds views changes a region's variables. Nothing forbids that.",
            versions: "22",
            test: Test::Output(acc::captured_views),
        },
        Suppression {
            name: "acc-unmapped-variable",
            basis: "`acc.kernel_environment` has only the data clauses that the construct lists, so earlier passes must have made all explicit.",
            versions: "main",
            test: Test::Output(acc::unmapped_variable),
        },
        Suppression {
            name: "narrow-spirv-index",
            basis: "The conversions to SPIR-V give `index` 32 bits unless they have `use-64bit-index` (Conversion/Passes.td).",
            versions: "22 and main",
            test: Test::Output(spirv::narrowed_index),
        },
        PASS_ASSUMPTION,
        STREAM_REUSE,
        REFUSED_BY_ANOTHER_VERSION,
        UNLOWERED_BY_THE_REFERENCE,
        BORROWED_PART,
        Self::REFUSED_MUTANT,
        Suppression {
            name: "leaks-under-policy",
            basis: "The route's `may_leak` names the pass. `async-runtime-policy-based-ref-counting` drops a reference only after an await (Async/Passes.td).",
            versions: "22",
            test: Test::Check(asynchronous::counts_by_policy),
        },
        Suppression {
            name: "pending-objects",
            basis: "An async object holds a reference to itself until it is ready (AsyncRuntime.cpp), so leaks are not judged if one never is.",
            versions: "22",
            test: Test::Check(asynchronous::leaves_objects_pending),
        },
        Suppression {
            name: "open-streams",
            basis: "Only a blocking `gpu.wait` destroys a stream, so leaks of the GPU runtime are not judged if a chain of tokens leads to none.",
            versions: "22 and main",
            test: Test::Check(gpu::suppressions::leaves_streams_open),
        },
        Suppression {
            name: "blocking-tasks",
            basis: "`async.runtime.await` blocks its thread, so a program that does that in a task gets a pool without a bound.",
            versions: "22",
            test: Test::Check(asynchronous::needs_unbounded_pool),
        },
    ];
}
