//! What the supervisor asks of a traced pass, as text, because a preloaded library has no other crates.

use std::fmt;
use std::path::PathBuf;

/// The C++ functions that are hooked, and then those that are only looked for or called.
#[derive(Clone, Copy)]
#[allow(dead_code, reason = "those that print are for the preloaded library")]
pub enum Function {
    RunPasses,
    ApplyPatterns,
    Fold,
    FoldWithConstants,
    SimplifyRegions,
    IsTriviallyDead,
    /// A virtual method that only a conversion's rewriter has.
    EraseInConversion,
    Print,
    NewPrintingFlags,
    PrintGenericForm,
    NewFileStream,
}

/// In the order of [`Function`]. A worker prints through the C API, and needs none from [`Function::Print`] on.
pub const MANGLED_NAMES: [&str; 11] = [
    "_ZN4mlir11PassManager3runEPNS_9OperationE",
    "_ZN4mlir17PatternApplicator15matchAndRewriteEPNS_9OperationERNS_15PatternRewriterEN4llvm12function_refIFbRKNS_7PatternEEEENS6_IFvS9_EEENS6_IFNS5_13LogicalResultES9_EEE",
    "_ZN4mlir9Operation4foldERN4llvm15SmallVectorImplINS_12OpFoldResultEEE",
    "_ZN4mlir9Operation4foldEN4llvm8ArrayRefINS_9AttributeEEERNS1_15SmallVectorImplINS_12OpFoldResultEEE",
    "_ZN4mlir15simplifyRegionsERNS_12RewriterBaseEN4llvm15MutableArrayRefINS_6RegionEEEb",
    "_ZN4mlir17isOpTriviallyDeadEPNS_9OperationE",
    "_ZN4mlir25ConversionPatternRewriter7eraseOpEPNS_9OperationE",
    "_ZN4mlir9Operation5printERN4llvm11raw_ostreamERKNS_15OpPrintingFlagsE",
    "_ZN4mlir15OpPrintingFlagsC1Ev",
    "_ZN4mlir15OpPrintingFlags18printGenericOpFormEb",
    "_ZN4llvm14raw_fd_ostreamC1EibbNS_11raw_ostream11OStreamKindE",
];

/// The variable with the path of a tool's plan.
pub const VARIABLE: &str = "MLIR_HUNT_TRACE";

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub log: PathBuf,
    /// The key of a rewrite that is to do nothing, from the attempt of this number on.
    pub skipped: String,
    pub skipped_from: usize,
    /// The key of the only rewrite that is to do anything, if it is not empty.
    pub only: String,
    /// Ops whose folder only tells their value.
    pub constants: Vec<String>,
    /// Twice the number of an attempt for the module before it, and one more for the module after it.
    pub snapshots: Vec<usize>,
    /// The number of a [`Function`], its address in a file, and that file. Empty for the linked MLIR.
    pub functions: Vec<(usize, usize, PathBuf)>,
}

/// No path has it.
const SEPARATOR: &str = "\0";

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let snapshots = Vec::from_iter(self.snapshots.iter().map(usize::to_string)).join(" ");
        let (log, from) = (self.log.display().to_string(), self.skipped_from.to_string());
        let fields =
            [log, self.skipped.clone(), from, self.only.clone(), self.constants.join(" "), snapshots];
        f.write_str(&fields.join(SEPARATOR))?;
        self.functions.iter().try_for_each(|(number, address, file)| {
            write!(f, "{SEPARATOR}{number} {address} {}", file.display())
        })
    }
}

impl Plan {
    pub fn parse(text: &str) -> Option<Self> {
        let fields = Vec::from_iter(text.split(SEPARATOR));
        let ([log, skipped, skipped_from, only, constants, snapshots], functions) =
            fields.split_first_chunk()?;
        let function = |field: &&str| {
            let mut words = field.splitn(3, ' ');
            Some((words.next()?.parse().ok()?, words.next()?.parse().ok()?, words.next()?.into()))
        };
        Some(Self {
            log: log.into(),
            skipped: (*skipped).to_owned(),
            skipped_from: skipped_from.parse().ok()?,
            only: (*only).to_owned(),
            constants: constants.split_whitespace().map(str::to_owned).collect(),
            snapshots: snapshots.split_whitespace().map(|it| it.parse().ok()).collect::<Option<_>>()?,
            functions: functions.iter().map(function).collect::<Option<_>>()?,
        })
    }
}
