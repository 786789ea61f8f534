// Programs for the gpu routes. Each comment with `>` is a line of output, worked out by hand.

// Ids in three dimensions, with clusters. One thread prints.
func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c11 = arith.constant 11 : index
  gpu.launch clusters(%cx, %cy, %cz) in (%a = %c1, %b = %c2, %c = %c1)
      blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c4, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c11, %sy = %c2, %sz = %c2) {
    %y = gpu.global_id y
    %lane = gpu.lane_id
    %last = arith.constant 7 : index
    %in_row = arith.cmpi eq, %y, %last : index
    %in_lane = arith.cmpi eq, %lane, %c3 : index
    %is_it = arith.andi %in_row, %in_lane : i1
    scf.if %is_it {
      %in_cluster = gpu.cluster_block_id y
      %size = gpu.cluster_dim_blocks y
      // The thread 35 of the last block.
      gpu.printf "%lld %lld %lld in %lld, %lld of %lld in %lld\n", %tx, %ty, %tz, %by, %in_cluster, %size, %cy
          : index, index, index, index, index, index, index  // > 2 1 1 in 3, 1 of 2 in 1
    }
    gpu.terminator
  }
  return
}

// -----

// Formats.
func.func @main() {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %i = arith.constant -26 : i32
    %f = arith.constant 2.5 : f32
    gpu.printf "%05d|%-5d|%x|%u|100%%\n", %i, %i, %i, %i : i32, i32, i32, i32  // > -0026|-26  |ffffffe6|4294967270|100%
    gpu.printf "%f|%+6.1f|%g\n", %f, %f, %f : f32, f32, f32  // > 2.500000|  +2.5|2.5
    gpu.terminator
  }
  return
}

// -----

// Collectives in a block with a partial warp, into registered memory. All threads store the same total.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c31 = arith.constant 31 : index
  %c36 = arith.constant 36 : index
  %c37 = arith.constant 37 : index
  %out = memref.alloc() : memref<38xi32>
  %any = memref.cast %out : memref<38xi32> to memref<*xi32>
  gpu.host_register %any : memref<*xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c37, %sy = %c1, %sz = %c1) {
    %own = arith.index_cast %tx : index to i32
    %total = gpu.all_reduce add %own uniform {} : (i32) -> i32
    memref.store %total, %out[%c37] : memref<38xi32>
    %most = gpu.subgroup_reduce maxsi %own uniform : (i32) -> i32
    memref.store %most, %out[%tx] : memref<38xi32>
    gpu.terminator
  }
  %total = memref.load %out[%c37] : memref<38xi32>
  vector.print %total : i32  // > 666
  %first = memref.load %out[%c0] : memref<38xi32>
  vector.print %first : i32  // > 31
  %last = memref.load %out[%c36] : memref<38xi32>
  vector.print %last : i32  // > 36
  gpu.host_unregister %any : memref<*xi32>
  return
}

// -----

// The four shuffles.
func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c32 = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    %own = arith.index_cast %tx : index to i32
    %three = arith.constant 3 : i32
    %width = arith.constant 32 : i32
    %xor, %a = gpu.shuffle xor %own, %three, %width : i32
    %down, %b = gpu.shuffle down %own, %three, %width : i32
    %idx, %c = gpu.shuffle idx %own, %three, %width : i32
    %up, %is_valid = gpu.shuffle up %own, %three, %width : i32
    %valid = arith.extui %is_valid : i1 to i32
    %is_it = arith.cmpi eq, %tx, %c2 : index
    scf.if %is_it {
      gpu.printf "%d %d %d %d\n", %xor, %down, %idx, %valid : i32, i32, i32, i32  // > 1 5 3 0
    }
    gpu.terminator
  }
  return
}

// -----

// Two streams fill what a kernel in a module then reads, through dynamic shared memory and a helper.
module attributes {gpu.container_module} {
  gpu.module @kernels {
    func.func @synchronise() {
      gpu.barrier
      return
    }
    gpu.func @add(%a: memref<2xi32>, %b: memref<2xi32>, %sum: memref<i32>) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %own = gpu.thread_id x
      %other = arith.subi %c1, %own : index
      %bytes = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
      %shared = memref.view %bytes[%c0][] : memref<?xi8, #gpu.address_space<workgroup>> to memref<2xi32, #gpu.address_space<workgroup>>
      %x = memref.load %a[%own] : memref<2xi32>
      memref.store %x, %shared[%own] : memref<2xi32, #gpu.address_space<workgroup>>
      func.call @synchronise() : () -> ()
      %y = memref.load %shared[%other] : memref<2xi32, #gpu.address_space<workgroup>>
      %z = memref.load %b[%own] : memref<2xi32>
      %product = arith.muli %y, %z : i32
      %old = memref.atomic_rmw addi %product, %sum[] : (i32, memref<i32>) -> i32
      gpu.return
    }
  }
  func.func @main() {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %five = arith.constant 5 : i32
    %eight = arith.constant 8 : i32
    %sum = gpu.alloc host_shared () : memref<i32>
    memref.store %five, %sum[] : memref<i32>
    %s0 = gpu.wait async
    %a, %s1 = gpu.alloc async [%s0] () : memref<2xi32>
    %s2 = gpu.memset async [%s1] %a, %five : memref<2xi32>, i32
    %t0 = gpu.wait async
    %b, %t1 = gpu.alloc async [%t0] () : memref<2xi32>
    %t2 = gpu.memset async [%t1] %b, %eight : memref<2xi32>, i32
    %both = gpu.wait async [%s2, %t2]
    %done = gpu.launch_func async [%both] @kernels::@add blocks in (%c3, %c1, %c1) threads in (%c2, %c1, %c1)
        dynamic_shared_memory_size %eight args(%a : memref<2xi32>, %b : memref<2xi32>, %sum : memref<i32>)
    gpu.wait [%done]
    %result = memref.load %sum[] : memref<i32>
    vector.print %result : i32  // > 245
    return
  }
}

// -----

// GPU work in a task.
func.func @main() {
  %c1 = arith.constant 1 : index
  %token, %value = async.execute -> !async.value<index> {
    %host = memref.alloc() : memref<2xindex>
    %device = gpu.alloc() : memref<2xindex>
    %c2 = arith.constant 2 : index
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
      %own = arith.addi %bx, %gx : index
      memref.store %own, %device[%bx] : memref<2xindex>
      gpu.terminator
    }
    gpu.memcpy %host, %device : memref<2xindex>, memref<2xindex>
    %last = memref.load %host[%c1] : memref<2xindex>
    async.yield %last : index
  }
  %last = async.await %value : !async.value<index>
  vector.print %last : index  // > 3
  return
}

// -----

// The kernel has no argument that points into the memory which is freed after it.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %holder = gpu.alloc host_shared () : memref<1xmemref<4xi32>>
  %t0 = gpu.wait async
  %held, %t1 = gpu.alloc async [%t0] () : memref<4xi32>
  gpu.wait [%t1]
  memref.store %held, %holder[%c0] : memref<1xmemref<4xi32>>
  %t2 = gpu.wait async
  %t3 = gpu.launch async [%t2] blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %loaded = memref.load %holder[%bx] : memref<1xmemref<4xi32>>
    %seven = arith.constant 7 : i32
    memref.store %seven, %loaded[%bx] : memref<4xi32>
    gpu.terminator
  }
  %t4 = gpu.dealloc async [%t3] %held : memref<4xi32>
  gpu.wait [%t4]
  vector.print %c1 : index // > 1
  return
}
