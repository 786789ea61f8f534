// Ops that every version should read in custom syntax, with as many operands and attributes as they can have.
// What a build makes of each part tells how its generic form differs.
func.func @launch(%n: index, %bytes: i32) {
  %first = gpu.wait async
  %second = gpu.launch async [%first] clusters(%a, %b, %c) in (%d = %n, %e = %n, %f = %n)
      blocks(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) threads(%m, %o, %p) in (%q = %n, %r = %n, %s = %n)
      dynamic_shared_memory_size %bytes workgroup(%shared : memref<1xi32, #gpu.address_space<workgroup>>) {
    gpu.barrier
    gpu.terminator
  }
  return
}

// -----
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @kernel(%x: i32) workgroup(%shared : memref<1xi32, #gpu.address_space<workgroup>>) kernel {
      gpu.return
    }
  }
  func.func @launch(%n: index, %x: i32) {
    %first = gpu.wait async
    %second = gpu.launch_func async [%first] @kernels::@kernel clusters in (%n, %n, %n) blocks in (%n, %n, %n)
        threads in (%n, %n, %n) dynamic_shared_memory_size %x args(%x : i32)
    return
  }
}

// -----
func.func @memory(%n: index, %x: i32) {
  %heap = memref.alloc(%n)[%n] : memref<?xi32, affine_map<(d0)[s0] -> (d0 + s0)>>
  %stack = memref.alloca(%n)[%n] : memref<?xi32, affine_map<(d0)[s0] -> (d0 + s0)>>
  memref.store %x, %heap[%n] : memref<?xi32, affine_map<(d0)[s0] -> (d0 + s0)>>
  %y = memref.load %stack[%n] : memref<?xi32, affine_map<(d0)[s0] -> (d0 + s0)>>
  return
}

// -----
func.func @loops(%n: index, %x: i32) {
  %sum = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> i32 {
    scf.reduce(%x : i32) {
    ^bb0(%a: i32, %b: i32):
      scf.reduce.return %a : i32
    }
  }
  scf.for %i = %n to %n step %n {
  }
  return
}
