// operands::drop_with_companions
//   ~own.execute(own.source x4) ^[1] tied_operands=[-1 : index, 0 : index]; ~own.yield(own.make, %0, own.make, own.make)
//   ~own.execute(own.source x4) -> (!own.buffer<c>, !own.event) ^[1] tied_operands=[-1 : index]; ~own.yield(own.make, own.make)
//   ~own.execute(own.source x5)
//   ~own.execute(own.source x6) -> (!own.buffer<c>, !own.buffer<b>)
//   ~own.execute(own.source x6) -> (!own.buffer<b>, !own.event) tied_operands=[1 : index]; ~own.yield(%1, own.make)
//   ~own.execute(own.source x6) -> (!own.buffer<c>, !own.event) tied_operands=[-1 : index]; ~own.yield(own.make, own.make)
%0, %1, %2, %3, %4 = "own.source"() : () -> (!own.buffer<a>, !own.buffer<b>, index, index, !own.event)
%5, %6, %7 = "own.execute"(%0, %1, %2, %3, %2, %3, %4) <{operandSegmentSizes = array<i32: 2, 2, 2, 1>, tied_operands = [-1 : index, 1 : index]}> ({
^bb0(%a: !own.buffer<a>, %b: !own.buffer<b>):
  %8, %9, %10 = "own.make"() : () -> (!own.buffer<c>, index, index)
  "own.yield"(%8, %b, %9, %10) : (!own.buffer<c>, !own.buffer<b>, index, index) -> ()
}) : (!own.buffer<a>, !own.buffer<b>, index, index, index, index, !own.event) -> (!own.buffer<c>, !own.buffer<b>, !own.event)
