use mlir_hunt_ptx::{Error, Host, Launch, Module, Printed};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// Global memory starts at the address 0.
struct Memory {
    bytes: Vec<u8>,
    printed: String,
}

impl Host for Memory {
    fn memory(&mut self, address: u64, size: usize) -> Result<&mut [u8], &'static str> {
        self.bytes.get_mut(address as usize..).and_then(|rest| rest.get_mut(..size)).ok_or("out of bounds")
    }

    fn print(&mut self, text: &str) {
        self.printed += text;
    }

    fn print_number(&mut self, conversion: &str, number: Printed) {
        self.printed += &format!("<{conversion} {number:?}>");
    }
}

/// Each thread starts with its rank in `%tid`, and stores the `%r1` with which `body` ends.
fn kernel(declarations: &str, body: &str) -> String {
    format!(
        ".version 8.0\n.target sm_90\n.address_size 64\n{declarations}
        .visible .entry k() {{
            .reg .b32 %r<9>; .reg .b64 %rd<9>; .reg .b16 %rs<9>; .reg .pred %p<9>;
            {body};
            mov.u32 %r0, %tid.x; mul.wide.u32 %rd0, %r0, 4; st.global.b32 [%rd0], %r1; // The result.
            ret;
        }}"
    )
}

fn launch(text: &str, threads: u32, seed: u64) -> Result<(Vec<u32>, String), Error> {
    let mut module: Module = text.parse()?;
    let mut memory = Memory { bytes: vec![0; 4 * threads as usize], printed: String::new() };
    let launch = Launch { grid: [1; 3], block: [threads, 1, 1], ..Launch::default() };
    module.launch(module.kernel("k").unwrap(), launch, &[], seed, &mut memory)?;
    Ok((memory.bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect(), memory.printed))
}

fn results(body: &str, threads: u32, seed: u64) -> Result<Vec<u32>, Error> {
    launch(&kernel(".shared .align 4 .b8 s[256];", body), threads, seed).map(|(words, _)| words)
}

#[test]
fn instructions_have_the_isas_results_at_their_edges() {
    for (body, expected) in [
        ("mul.hi.s32 %r1, -2, 0x40000001", 0xFFFF_FFFF),
        ("mul.hi.u64 %rd1, -1, -1; mov.b64 {%r1, _}, %rd1", 0xFFFF_FFFE),
        ("mul.wide.s16 %r1, 0x8000, 2", 0xFFFF_0000),
        ("add.cc.u32 %r2, -1, 1; addc.u32 %r1, 5, 0", 6),
        ("sub.cc.u32 %r2, 0, 1; subc.u32 %r1, 5, 0", 4),
        ("add.s16x2 %r1, 0x0001FFFF, 0x00010001", 0x0002_0000),
        ("max.s32.relu %r1, -3, -4", 0),
        ("rem.s32 %r1, -7, 2", 0xFFFF_FFFF),
        ("shl.b32 %r1, 1, 33", 0),
        ("shr.s32 %r1, 0x80000000, 99", 0xFFFF_FFFF),
        ("shf.l.wrap.b32 %r1, 0x80000000, 1, 33", 3),
        ("shf.r.clamp.b32 %r1, 7, 9, 40", 9),
        ("bfe.s32 %r1, 0x80, 4, 4", 0xFFFF_FFF8),
        ("bfe.s32 %r1, 0x80000000, 40, 4", 0xFFFF_FFFF),
        ("bfe.u32 %r1, -1, 28, 8", 0xF),
        ("bfi.b32 %r1, 0xFF, 0, 28, 8", 0xF000_0000),
        ("prmt.b32 %r1, 0x33221180, 0x77665544, 0x8740U", 0xFF77_4480),
        ("clz.b64 %r1, 1", 63),
        ("bfind.s32 %r1, -2", 0),
        ("brev.b32 %r1, 1", 0x8000_0000),
        ("lop3.b32 %r1, 0xF0, 0xCC, 0xAA, 0x96", 0x96),
        ("dp4a.s32.u32 %r1, 0x000000FF, 0x000000FF, 1", -254i32 as u32),
        ("cvt.s32.s8 %r1, 0x180", 0xFFFF_FF80),
        ("cvt.sat.u8.s32 %r1, 300", 255),
        ("cvt.rzi.s32.f32 %r1, 0fFF800000", 0x8000_0000),
        ("cvt.rzi.u32.f32 %r1, 0f7FC00000", 0),
        ("cvt.rni.f32.f32 %r1, 0f40200000", 0x4000_0000),
        ("cvt.rn.f32.u64 %r1, 0x8000008000000001", 0x5F00_0001),
        ("cvt.rn.f16x2.f32 %r1, 0f3F800000, 0f477FF000", 0x3C00_7C00),
        ("cvt.rn.bf16.f64 %r1, 0d3FF0100000000001", 0x3F81),
        ("add.rz.f32 %r1, 0f3F800000, 0fA0000000", 0x3F7F_FFFF),
        ("add.rn.ftz.f32 %r1, 0f00000001, 0f00000001", 0),
        ("fma.rn.f32 %r1, 0f3F800001, 0f3F800001, 0fBF800002", 0x2880_0000),
        ("sub.rn.f32.f16 %r1, 0x4000, 0f3F000000", 0x3FC0_0000),
        ("fma.rn.relu.f16x2 %r1, 0xBC003C00, 0x40004000, 0", 0x4000),
        (
            ".shared .align 16 .b8 three[12]; st.shared.b32 [three+8], 4; ld.shared.v4.b32 {%r2, %r3, %r1, %r4}, [three]",
            4,
        ),
        ("min.f32 %r1, 0f7FC00000, 0f3F800000", 0x3F80_0000),
        ("min.NaN.f32 %r1, 0f7FC00000, 0f3F800000", 0x7FFF_FFFF),
        ("max.f32 %r1, 0f80000000, 0f00000000", 0),
        ("setp.ltu.f32 %p1, 0f7FC00000, 0f00000000; selp.b32 %r1, 1, 2, %p1", 1),
        ("setp.ne.f32 %p1, 0f7FC00000, 0f00000000; selp.b32 %r1, 1, 2, %p1", 2),
        (
            "setp.lt.f16x2 %p1|%p2, 0x00003C00, 0x3C000000; mov.b32 %r1, 0; @%p2 mov.b32 %r1, 1; @!%p1 add.s32 %r1, %r1, 2",
            3,
        ),
        ("st.shared.v2.b16 [s+4], {0x80, 2}; ld.shared.s8 %r1, [s+4]", 0xFFFF_FF80),
        (
            "st.shared.b32 [s], 5; mov.b64 %rd1, s; cvta.shared.u64 %rd2, %rd1; atom.cas.b32 %r2, [%rd2], 5, 9; ld.shared.b32 %r1, [s]",
            9,
        ),
        ("st.global.b32 [0], 1; red.global.add.f32 [0], 0f00000001; ld.b32 %r1, [0]", 0),
        ("$t: .branchtargets $a, $b; brx.idx 1, $t; $a: trap; $b: mov.b32 %r1, 7", 7),
    ] {
        assert_eq!(results(body, 1, 0), Ok(vec![expected]), "{body}");
    }
}

#[test]
fn calls_pass_parameters_and_printf_reads_its_buffer() {
    let declarations = ".extern .func (.param .b32 r) vprintf(.param .b64 f, .param .b64 a);
        .global .align 1 .b8 format[10] = {37, 100, 37, 37, 37, 108, 108, 120};
        .func (.param .b32 r) twice(.param .b32 a) {
            .reg .b32 %r<2>; ld.param.b32 %r1, [a]; add.s32 %r1, %r1, %r1; st.param.b32 [r], %r1; ret;
        }";
    let body = ".local .align 8 .b8 buffer[16];
        { .param .b32 p; .param .b32 q; st.param.b32 [p], 21; call.uni (q), twice, (p); ld.param.b32 %r1, [q]; }
        st.local.b32 [buffer], %r1; st.local.b64 [buffer+8], -1; mov.b64 %rd1, buffer; cvta.local.u64 %rd1, %rd1;
        { .param .b64 p; .param .b64 q; .param .b32 r;
          mov.b64 %rd2, format; st.param.b64 [p], %rd2; st.param.b64 [q], %rd1; call (r), vprintf, (p, q); }
        mov.b32 %r2, 0";
    let printed = format!("<%d Integer(42)>%<%llx Integer({})>", u64::MAX);
    assert_eq!(launch(&kernel(declarations, body), 1, 3), Ok((vec![42], printed)));
}

#[test]
fn lanes_exchange_within_their_mask_and_segment() {
    let lanes = |body: &str| results(&format!("mov.u32 %r2, %laneid; {body}"), 4, 2).unwrap();
    assert_eq!(lanes("shfl.sync.bfly.b32 %r1, %r2, 1, 31, -1"), [1, 0, 3, 2]);
    assert_eq!(lanes("shfl.sync.up.b32 %r1, %r2, 1, 0x1E00, -1"), [0, 0, 2, 2]);
    assert_eq!(lanes("shfl.sync.down.b32 %r3|%p1, %r2, 2, 3, -1; selp.b32 %r1, %r3, 9, %p1"), [2, 3, 9, 9]);
    assert_eq!(lanes("sub.s32 %r2, %r2, 1; redux.sync.min.s32 %r1, %r2, -1"), [u32::MAX; 4]);
    assert_eq!(lanes("setp.ne.b32 %p1, %r2, 1; vote.sync.ballot.b32 %r1, %p1, -1"), [0b1101; 4]);
}

#[test]
fn an_aligned_barrier_is_one_instruction_for_the_whole_block() {
    let by_warp = |barrier| {
        format!("mov.u32 %r2, %tid.x; setp.lt.u32 %p1, %r2, 32;\n@%p1 {barrier} 0;\n@!%p1 {barrier} 0")
    };
    let error = results(&by_warp("bar.sync"), 64, 0).unwrap_err().to_string();
    assert!(
        error.contains("different aligned barriers") && error.contains("@!%p1 bar.sync 0; // here"),
        "{error}"
    );
    assert!(results(&by_warp("barrier.sync"), 64, 0).is_ok());
}

#[test]
fn a_parameter_may_say_whose_it_is() {
    let text = ".entry k(.param .b32 p) { .reg .b32 %r1; ld.param::entry.b32 %r1, [p]; st.global.b32 [0], %r1; ret; }";
    let (mut module, mut memory) =
        (text.parse::<Module>().unwrap(), Memory { bytes: vec![0; 4], printed: String::new() });
    let launch = Launch { grid: [1; 3], block: [1; 3], ..Launch::default() };
    module.launch(module.kernel("k").unwrap(), launch, &[vec![7, 0, 0, 1]], 0, &mut memory).unwrap();
    assert_eq!(memory.bytes, [7, 0, 0, 1]);
}

#[test]
fn a_missing_barrier_shows_and_each_order_replays() {
    let exchange = |between: &str, seed| {
        let store = "mov.u32 %r2, %tid.x; mul.wide.u32 %rd1, %r2, 4; st.shared.b32 [%rd1], %r2";
        results(&format!("{store}; {between} sub.s64 %rd1, 252, %rd1; ld.shared.b32 %r1, [%rd1]"), 64, seed)
            .unwrap()
    };
    let reversed: Vec<u32> = (0..64).rev().collect();
    for seed in 0..6 {
        assert_eq!(exchange("bar.sync 0;", seed), reversed);
        assert_ne!(exchange("", seed), reversed);
        assert_eq!(exchange("", seed), exchange("", seed));
    }
    assert!((3..12).any(|seed| exchange("", seed) != exchange("", 2)));
}

#[test]
fn what_the_isa_forbids_is_a_fault_and_what_is_unknown_is_no_guess() {
    let diverge = "mov.u32 %r2, %tid.x; setp.eq.b32 %p1, %r2, 0;";
    for (body, complaint) in [
        ("ld.shared.b32 %r1, [s+2]", "misaligned"),
        ("ld.shared.v2.b32 {%r1, %r2}, [s+4]", "misaligned"),
        ("ld.shared.b32 %r1, [s+256]", "shared memory out of bounds"),
        ("ld.global.b32 %r1, [8]", "out of bounds"),
        (
            ".local .b32 l; mov.b64 %rd1, l; cvta.local.u64 %rd1, %rd1; atom.add.u32 %r1, [%rd1], 1",
            "local memory",
        ),
        ("shfl.sync.idx.b32 %r1, 0, 0, 31, 1", "mask leaves it out"),
        (&format!("{diverge} @%p1 bar.sync 0; @!%p1 bar.sync 0"), "different aligned barriers"),
        (&format!("{diverge} @%p1 bar.sync 0; @!%p1 bar.warp.sync 3"), "deadlock"),
        (".param .u14 odd", "invalid PTX"),
        ("sin.approx.f32 %r1, 0f00000000", "does not support `sin.approx.f32`"),
        ("add.sat.s32 %r1, 1, 2", "does not support `add.sat.s32`"),
        ("mov.u32 %r1, %clock", "does not support `%clock`"),
    ] {
        let error = results(body, 2, 0).unwrap_err().to_string();
        assert!(error.contains(complaint), "{body}: {error}");
    }
    let unlinked = launch(&kernel(".extern .func __nv_f();", "call __nv_f"), 1, 0);
    assert_eq!(unlinked, Err(Error::Unlinkable("__nv_f".to_owned())));
    assert_eq!(results("bra $on; frobnicate %r1; $on: mov.b32 %r1, 1", 1, 0), Ok(vec![1]));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(3000) })]

    /// There is no branch, so nothing loops.
    #[test]
    fn damaged_text_gives_an_error_and_no_panic(edits in prop::collection::vec((0..400usize, 0..4usize, "[ -~é]{0,3}"), 1..4)) {
        let body = "alloca.u64 %rd1, 8, 4; mov.b64 {%r2, %r3}, %rd1; bfe.u32 %r1, %r2, 3, 60; st.shared.v2.b32 [s+8], {%r1, 1};
            shfl.sync.up.b32 %r1|%p1, %r1, 1, 0, -1; bar.sync 0; cvt.rn.f16.s32 %rs1, %r1; atom.shared.inc.u32 %r1, [s], 3";
        let mut text: Vec<char> = kernel(".shared .align 8 .b8 s[16]; .global .b32 g[2] = {1};", body).chars().collect();
        for (position, removed, inserted) in edits {
            text.splice(position..position + removed, inserted.chars());
        }
        let text = String::from_iter(text);
        if text.parse::<Module>().is_ok_and(|module| module.kernel("k").is_some()) {
            let outcome = launch(&text, 2, 3);
            prop_assert_eq!(&outcome, &launch(&text, 2, 3));
        }
    }
}
