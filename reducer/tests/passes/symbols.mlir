// erase::symbols
//   -own.device; -own.placed; -own.typed; ~own.annotated -own.affinity
//   -own.executable; -own.export; -own.func; -own.end; -own.dispatch; -own.lookup; -builtin.module
//   -own.export; -own.dispatch
//   -own.export; -own.func; -own.dispatch
//   -own.local; -own.shadowed
#placed = #own.affinity<"@quoted", @device>
#plan = #own.plan<[#placed]>
"builtin.module"() ({
  "own.device"() <{sym_name = "device"}> : () -> ()
  "own.executable"() <{sym_name = "kernel"}> ({
    "own.export"() <{function_ref = @kernel, sym_name = "kernel"}> : () -> ()
    "builtin.module"() ({
      "own.func"() <{sym_name = "kernel"}> : () -> ()
    }) : () -> ()
    "own.end"() : () -> ()
  }) : () -> ()
  "own.dispatch"() <{entry_points = [@kernel::@kernel]}> : () -> ()
  "own.lookup"() {entry = {in = @kernel::@compiled}} : () -> ()
  "own.stale"() <{target = @gone}> : () -> ()
  "own.placed"() <{plan = #plan}> : () -> ()
  "own.annotated"() {own.affinity = #placed} : () -> ()
  %0 = "own.typed"() : () -> tensor<4xf32, #own.on<@device>>
  "builtin.module"() ({
    "own.local"() <{sym_name = "device"}> : () -> ()
    "own.shadowed"() <{plan = #own.on<@device>}> : () -> ()
  }) : () -> ()
  %1 = "own.last"() : () -> i1
}) {own.default = #placed} : () -> ()
