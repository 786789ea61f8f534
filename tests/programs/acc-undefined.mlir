// Programs that have no one result, marked as in `undefined.mlir`.

!s = memref<i32>
func.func @main() {
  %m = memref.alloca() : !s
  %p = acc.present varPtr(%m : !s) -> !s
  acc.serial dataOperands(%p : !s) { // ! undefined: not present
    acc.yield
  }
  return
}

// -----

!v = memref<4xi32>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %v = memref.alloca() : !v
  %b = acc.bounds lowerbound(%c0 : index) extent(%c1 : index)
  %a = acc.create varPtr(%v : !v) bounds(%b) -> !v {structured = false}
  acc.enter_data dataOperands(%a : !v)
  acc.serial { // ! undefined: only partly present
    memref.store %one, %v[%c0] : !v
    acc.yield
  }
  return
}

// -----

!s = memref<i32>
func.func @main() {
  %one = arith.constant 1 : i32
  %m = memref.alloca() : !s
  memref.store %one, %m[] : !s
  %d = acc.copyin varPtr(%m : !s) -> !s
  acc.data dataOperands(%d : !s) {
    acc.serial {
      memref.store %one, %m[] : !s
      acc.yield
    }
    %x = memref.load %m[] : !s
    vector.print %x : i32 // ! undefined: a stale copy
    acc.terminator
  }
  return
}

// -----

!v = memref<4xi32>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %v = memref.alloca() : !v
  acc.parallel {
    acc.loop gang control(%i : index) = (%c0 : index) to (%c4 : index) step (%c1 : index) {
      %x = arith.index_cast %i : index to i32
      memref.store %x, %v[%c0] : !v // ! undefined: race on memory
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  return
}

// -----

!v = memref<4xi32>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %one = arith.constant 1 : i32
  %v = memref.alloca() : !v
  // Nothing makes the gangs wait for each other between two loops.
  acc.parallel {
    acc.loop gang control(%i : index) = (%c0 : index) to (%c4 : index) step (%c1 : index) {
      memref.store %one, %v[%i] : !v // ^
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.loop gang control(%i : index) = (%c0 : index) to (%c4 : index) step (%c1 : index) {
      %x = memref.load %v[%i] : !v // ! undefined: race on memory
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  return
}

// -----

!v = memref<4xi32>
func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %v = memref.alloca() : !v
  acc.serial async(%one : i32) { // ^
    memref.store %one, %v[%c0] : !v
    acc.yield
  }
  %x = memref.load %v[%c0] : !v // ! undefined: race on memory
  return
}

// -----

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  acc.serial {
    acc.loop vector control(%i : index) = (%c0 : index) to (%c4 : index) step (%c1 : index) {
      acc.loop worker control(%j : index) = (%c0 : index) to (%c4 : index) step (%c1 : index) { // ! undefined: level of parallelism
        acc.yield
      } attributes {independent = [#acc.device_type<none>]}
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  return
}

// -----

!v = memref<4xi32>
func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %v = memref.alloca() : !v
  acc.serial { // ! undefined: default(none)
    memref.store %one, %v[%c0] : !v
    acc.yield
  } attributes {defaultAttr = #acc<defaultvalue none>}
  return
}

// -----

!s = memref<i32>
func.func @main() {
  %m = memref.alloca() : !s
  %d = acc.copyin varPtr(%m : !s) -> !s // ! undefined: no construct lists
  return
}

// -----

!s = memref<i32>
acc.private.recipe @own : !s init {
^bb0(%original: !s):
  %copy = memref.alloca() : !s
  acc.yield %copy : !s
}
func.func @main() {
  %m = memref.alloca() : !s
  %own = acc.private varPtr(%m : !s) recipe(@own) -> !s // ! undefined: used outside the one construct
  acc.serial private(%own : !s) {
    acc.yield
  }
  acc.serial private(%own : !s) {
    acc.yield
  }
  return
}

// -----

acc.global_ctor @prepare { // ! undefined: private constructor
  acc.terminator
} attributes {sym_visibility = "private"}
func.func @main() {
  return
}

// -----

!s = memref<i32>
memref.global @shared : !s = dense<1>
func.func @main() {
  %x = memref.get_global @shared : !s
  %v = memref.get_global @shared : !s
  acc.atomic.read %v = %x : !s, !s, i32 // ! undefined: the location that it reads
  return
}

// -----

!s = memref<i32>
func.func @main() {
  %m = memref.alloca() : !s
  %d = acc.present varPtr(%m : !s) -> !s // ! undefined: a nested compute construct lists
  acc.serial {
    acc.serial dataOperands(%d : !s) {
      acc.yield
    }
    acc.yield
  }
  return
}

// -----

!v = memref<4xi32>
acc.private.recipe @own : !v init {
^bb0(%original: !v):
  %copy = memref.alloca() : !v
  acc.yield %copy : !v
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %three = arith.constant 3 : i32
  %out = memref.alloca() : !v
  %scratch = memref.alloca() : !v
  %own = acc.private varPtr(%scratch : !v) recipe(@own) -> !v
  acc.parallel private(%own : !v) {
    acc.loop gang control(%i : index) = (%c0 : index) to (%c4 : index) step (%c1 : index) {
      memref.store %three, %own[%i] : !v
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    // Another gang may have run this iteration of the first loop.
    acc.loop gang control(%i : index) = (%c0 : index) to (%c4 : index) step (%c1 : index) {
      %kept = memref.load %own[%i] : !v
      memref.store %kept, %out[%i] : !v
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  %first = memref.load %out[%c0] : !v
  vector.print %first : i32 // ! undefined: uninitialised
  return
}

// -----

!v = memref<?xi32>
func.func @main() {
  %c0 = arith.constant 0 : index
  %seven = arith.constant 7 : i32
  %whole = memref.alloca() : memref<1xi32>
  %cast = memref.cast %whole : memref<1xi32> to !v
  %mapped = acc.create varPtr(%cast : !v) -> !v
  acc.data dataOperands(%mapped : !v) {
    %device = acc.use_device varPtr(%cast : !v) -> !v
    acc.host_data dataOperands(%device : !v) { // ! undefined: another name
      memref.store %seven, %whole[%c0] : memref<1xi32>
      acc.terminator
    }
    acc.terminator
  }
  acc.delete accPtr(%mapped : !v) {dataClause = #acc<data_clause acc_create>}
  return
}
