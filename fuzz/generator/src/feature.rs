//! The kinds of shape that a program may have. A route names those that it can lower, by prefix.

use crate::Gene;
use strum::IntoEnumIterator;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::EnumIter, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Feature {
    CoreHiddenInputs,
    CoreRepeatedOperands,
    CoreUnusedResults,
    CoreNarrowIntegers,
    CoreOddIntegers,
    CoreFloats,
    CoreHalfFloats,
    CoreEmptyRanges,
    CoreReversedRanges,
    CoreStridedRanges,
    CoreNegativeRanges,
    CorePrints,
    CoreMainResult,
    ArithBasic,
    ArithCompareSelect,
    ArithDivision,
    ArithShifts,
    ArithFlags,
    ArithExtended,
    ArithCasts,
    ArithFloat,
    MathExact,
    IndexOps,
    VectorTypes,
    VectorOps,
    VectorMemory,
    MemrefBuffers,
    MemrefStack,
    MemrefGlobals,
    MemrefDynamicShapes,
    MemrefViews,
    MemrefCopy,
    MemrefAtomics,
    CfBranches,
    CfLoops,
    CfAssert,
    ScfIf,
    ScfSwitch,
    ScfFor,
    ScfIntegerBounds,
    ScfWhile,
    ScfExecuteRegion,
    AffineMaps,
    AffineFor,
    FuncCalls,
    ParallelLoops,
    ParallelForall,
    ParallelSeveralDimensions,
    ParallelNests,
    ParallelReductions,
    ParallelSiblings,
    AsyncExecute,
    AsyncDependencies,
    AsyncValueOperands,
    AsyncAwaits,
    AsyncHandlesUsedAgain,
    AsyncRepeatedDependencies,
    AsyncNesting,
    AsyncInControlFlow,
    AsyncInParallelLoops,
    AsyncAwaitsInRegions,
    AsyncGroups,
    AsyncFanOut,
    AsyncFunctions,
    AsyncHandlesAcrossCalls,
    AsyncErrors,
    AsyncAbort,
    AsyncBuffers,
    AsyncDetached,
    AsyncPromises,

    GpuKernels,
    GpuOutlinedKernels,
    GpuTransfers,
    GpuRegisteredMemory,
    GpuSharedAllocations,
    GpuViews,
    GpuCopiesToViews,
    GpuWorkInTasks,

    /// Allow it only where the compiler has libdevice.
    GpuLibdevice,

    KernelGrids,
    KernelOddBlocks,
    KernelClusters,
    KernelIds,
    KernelUpperBounds,
    KernelSharedMemory,
    KernelDynamicSharedMemory,
    KernelGlobalExchanges,
    KernelPrivateMemory,
    KernelScans,
    KernelAtomics,
    KernelBarrierHelpers,
    KernelUniformControl,
    KernelShuffles,
    KernelNarrowShuffles,
    KernelIdleLanes,
    KernelAllReduce,
    KernelSubgroupReduce,
    KernelCollectivesOfAnyType,
    KernelPrintf,

    TokenChains,
    TokenForks,
    TokenRedundantWaits,
    TokenControlFlow,

    UnloweredTokens,
    UnloweredOps,

    OffloadNests,
    OffloadAffineNests,
    OffloadReductions,
    OffloadTriangles,
    OffloadEffectsBetweenLevels,

    AccCompute,
    AccDataRegions,
    AccLifetimes,
    AccSpareUpdates,
    AccSections,
    AccProcedures,
    AccImplicitData,
    AccDefaults,
    /// A region names the host's variable, and not the result of its clause.
    AccHostNames,
    AccConditions,
    AccQueues,
    AccDeviceTypes,
    AccPrivates,
    AccReductions,
    AccAtomics,
    AccLoopNests,
    AccTiles,
    AccDescendingLoops,
    AccInclusiveBounds,
    AccLoopArguments,
    AccBranchingBodies,
    AccUnstructuredLoops,
    AccGangGrids,
    AccCache,
    AccRoutines,
    AccOrphans,
    AccNestedConstructs,
    AccHostData,
    AccDeclare,
    AccGlobals,
    AccRuntimeDirectives,
    AccKernelEnvironments,
    AccPointers,

    /// These three give another result on a device that shares the host's memory and makes no private copies.
    DeviceDiscards,
    DeviceZeros,
    DevicePrivateWrites,

    /// A feature's place decides which part of a gene draws it, so new ones go here.
    ArithExactDivision,
    ScfUnsignedBounds,
    AsyncRelays,
    /// A launch that has dependencies and returns no token.
    UnloweredBlockingLaunches,
    MemrefForwarding,
    AsyncConditionalAwaits,
}

impl Feature {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::iter()
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Swarm testing: a fault that needs many of one thing shows when other things are absent.
    pub(crate) fn is_drawn(self, mut gene: Gene) -> bool {
        let eighths = match self {
            Self::ArithBasic
            | Self::ArithExactDivision
            | Self::ScfUnsignedBounds
            | Self::GpuKernels
            | Self::GpuLibdevice
            | Self::UnloweredTokens
            | Self::UnloweredBlockingLaunches
            | Self::OffloadNests
            | Self::AccCompute => 8,
            Self::AccDataRegions
            | Self::AccImplicitData
            | Self::AccReductions
            | Self::AccPrivates
            | Self::AccAtomics => 6,
            Self::AccHostNames
            | Self::AccDeviceTypes
            | Self::AccBranchingBodies
            | Self::AccGangGrids
            | Self::AccOrphans
            | Self::AccLoopArguments
            | Self::AccDeclare
            | Self::AccRoutines
            | Self::AccUnstructuredLoops => 2,
            Self::AccPointers | Self::AccNestedConstructs | Self::AccKernelEnvironments => 1,
            Self::GpuTransfers | Self::KernelSharedMemory | Self::KernelIds | Self::UnloweredOps => 6,
            Self::KernelClusters
            | Self::KernelDynamicSharedMemory
            | Self::KernelPrintf
            | Self::TokenControlFlow
            | Self::KernelSubgroupReduce
            | Self::OffloadAffineNests => 2,
            Self::GpuCopiesToViews | Self::KernelIdleLanes | Self::KernelCollectivesOfAnyType => 1,
            Self::AsyncExecute | Self::AsyncAwaits | Self::AsyncDependencies | Self::MemrefBuffers => 7,
            Self::CoreHiddenInputs
            | Self::AsyncHandlesUsedAgain
            | Self::ParallelLoops
            | Self::AsyncNesting => 5,
            Self::CoreOddIntegers
            | Self::CoreHalfFloats
            | Self::AsyncAwaitsInRegions
            | Self::AsyncRepeatedDependencies => 2,
            Self::AsyncAbort | Self::AsyncInParallelLoops | Self::AsyncPromises | Self::CfAssert => 2,
            Self::MemrefForwarding => 2,
            Self::AsyncConditionalAwaits => 3,
            Self::VectorTypes | Self::AsyncErrors | Self::CoreFloats => 3,
            _ => 4,
        };
        gene.below(8) < eighths
    }
}
