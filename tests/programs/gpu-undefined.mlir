// Programs that have no one result. `!` marks the op at fault, with the verdict and part of the message. `^` marks the other party.

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) workgroup(%s : memref<2xindex, #gpu.address_space<workgroup>>) {
    %x = memref.load %s[%c1] : memref<2xindex, #gpu.address_space<workgroup>> // ^
    memref.store %tx, %s[%tx] : memref<2xindex, #gpu.address_space<workgroup>> // ! undefined: race on memory
    gpu.terminator
  }
  return
}

// -----

// A barrier does not order blocks.
func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %d = gpu.alloc() : memref<2xindex>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    gpu.barrier
    memref.store %bx, %d[%c1] : memref<2xindex> // ! undefined: race on memory
    gpu.barrier
    gpu.terminator
  }
  return
}

// -----

// Both write 1 in the end, but the first thread may read the second's.
func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %d = gpu.alloc() : memref<2xindex>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    %is_first = arith.cmpi ult, %tx, %c1 : index
    scf.if %is_first {
      %x = memref.load %d[%c1] : memref<2xindex> // ^
    }
    memref.store %c1, %d[%c1] : memref<2xindex> // ! undefined: race on memory
    gpu.terminator
  }
  return
}

// -----

// Two streams.
func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %d = gpu.alloc() : memref<2xindex>
  %e = gpu.alloc() : memref<2xindex>
  %a = gpu.memset async %d, %c1 : memref<2xindex>, index // ^
  %b = gpu.memcpy async %e, %d : memref<2xindex>, memref<2xindex> // ! undefined: race on memory
  gpu.wait [%a, %b]
  return
}

// -----

// A wait without tokens waits for nothing.
func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %d = gpu.alloc() : memref<2xindex>
  %h = memref.alloc() : memref<2xindex>
  %a = gpu.memcpy async %h, %d : memref<2xindex>, memref<2xindex> // ^
  gpu.wait
  %x = memref.load %h[%c1] : memref<2xindex> // ! undefined: race on memory
  return
}

// -----

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %d = gpu.alloc() : memref<2xindex>
  %x = memref.load %d[%c1] : memref<2xindex> // ! undefined: the host accesses device memory
  return
}

// -----

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %h = memref.alloc() : memref<2xindex>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    memref.store %tx, %h[%tx] : memref<2xindex> // ! undefined: not registered
    gpu.terminator
  }
  return
}

// -----

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %d = gpu.alloc() : memref<2xindex>
  memref.dealloc %d : memref<2xindex> // ! undefined: did not come from `memref.alloc`
  return
}

// -----

// Each thread comes to the barrier, but in another round.
func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c0 = arith.constant 0 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    scf.for %i = %c0 to %c2 step %c1 {
      %is_own = arith.cmpi eq, %i, %tx : index
      scf.if %is_own {
        gpu.barrier // ! undefined: divergent
      }
    }
    gpu.terminator
  }
  return
}

// -----

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    %four = arith.constant 4 : i32
    %x, %ok = gpu.shuffle down %four, %four, %four : i32 // ! undefined: not all lanes
    gpu.terminator
  }
  return
}

// -----

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    %two = arith.constant 2 : i32
    %x, %ok = gpu.shuffle down %two, %two, %two : i32
    gpu.printf "%d", %x : i32 // ! undefined: leaves open
    gpu.terminator
  }
  return
}

// -----

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    gpu.printf "%lld", %tx : index // ! undefined: race on the output
    gpu.terminator
  }
  return
}

// -----

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    %id = gpu.thread_id x upper_bound 1 // ! undefined: exceeds its `upper_bound`
    gpu.terminator
  }
  return
}

// -----

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %many = arith.constant 1025 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %many, %sy = %c1, %sz = %c1) { // ! undefined: invalid block size
    gpu.terminator
  }
  return
}

// -----

module attributes {gpu.container_module} {
  gpu.module @kernels {
    func.func @of_eight() attributes {gpu.known_block_size = array<i32: 8, 1, 1>} {
      return
    }
    gpu.func @kernel() kernel {
      func.call @of_eight() : () -> () // ! undefined: `known_block_size`
      gpu.return
    }
  }
  func.func @main() {
    %c1 = arith.constant 1 : index
    gpu.launch_func @kernels::@kernel blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
    return
  }
}

// -----

memref.global "private" constant @table : memref<2xi32> = dense<[1, 2]>
func.func @main() {
  %table = memref.get_global @table : memref<2xi32>
  %unranked = memref.cast %table : memref<2xi32> to memref<*xi32>
  gpu.host_register %unranked : memref<*xi32> // ! undefined: a constant global is registered
  return
}
