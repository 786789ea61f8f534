//! OpenMP's threads, on the checking runtime.

use crate::hunt;

const NESTED_SUM: &str = "func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %zero = arith.constant 0 : i32
  %total = scf.parallel (%i) = (%c0) to (%c9) step (%c1) init (%zero) -> i32 {
    %row = scf.parallel (%j) = (%c0) to (%i) step (%c1) init (%zero) -> i32 {
      %term = arith.index_cast %j : index to i32
      scf.reduce(%term : i32) {
      ^bb0(%a: i32, %b: i32):
        %sum = arith.addi %a, %b : i32
        scf.reduce.return %sum : i32
      }
    }
    scf.reduce(%row : i32) {
    ^bb0(%a: i32, %b: i32):
      %sum = arith.addi %a, %b : i32
      scf.reduce.return %sum : i32
    }
  }
  vector.print %total : i32
  return
}";

/// The first five schedules have teams of each size, and so each way to combine a reduction.
#[test]
fn nested_reductions_have_one_result_under_every_schedule() {
    for schedule in 0..5 {
        let finished = hunt!("run", "-", "--route=openmp", format!("--schedule={schedule}"); NESTED_SUM);
        assert_eq!(finished.out, "84\n", "{finished:?}");
    }
    assert_eq!(hunt!("check", "-", "--route=openmp"; NESTED_SUM).out, "-: ok\n");
}
