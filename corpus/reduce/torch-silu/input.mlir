// Four blocks of attention. The `silu` in the third has no lowering to linalg until it is decomposed.
func.func @forward(%x0: !torch.vtensor<[8,32],f32>, %wq: !torch.vtensor<[32,32],f32>, %wk: !torch.vtensor<[32,32],f32>, %wv: !torch.vtensor<[32,32],f32>) -> !torch.vtensor<[8,32],f32> {
  %int0 = torch.constant.int 0
  %int1 = torch.constant.int 1
  %scale = torch.constant.float 0.125
  %q0 = torch.aten.mm %x0, %wq : !torch.vtensor<[8,32],f32>, !torch.vtensor<[32,32],f32> -> !torch.vtensor<[8,32],f32>
  %k0 = torch.aten.mm %x0, %wk : !torch.vtensor<[8,32],f32>, !torch.vtensor<[32,32],f32> -> !torch.vtensor<[8,32],f32>
  %v0 = torch.aten.mm %x0, %wv : !torch.vtensor<[8,32],f32>, !torch.vtensor<[32,32],f32> -> !torch.vtensor<[8,32],f32>
  %t0 = torch.aten.transpose.int %k0, %int0, %int1 : !torch.vtensor<[8,32],f32>, !torch.int, !torch.int -> !torch.vtensor<[32,8],f32>
  %s0 = torch.aten.mm %q0, %t0 : !torch.vtensor<[8,32],f32>, !torch.vtensor<[32,8],f32> -> !torch.vtensor<[8,8],f32>
  %m0 = torch.aten.mul.Scalar %s0, %scale : !torch.vtensor<[8,8],f32>, !torch.float -> !torch.vtensor<[8,8],f32>
  %p0 = torch.aten.sigmoid %m0 : !torch.vtensor<[8,8],f32> -> !torch.vtensor<[8,8],f32>
  %a0 = torch.aten.mm %p0, %v0 : !torch.vtensor<[8,8],f32>, !torch.vtensor<[8,32],f32> -> !torch.vtensor<[8,32],f32>
  %r0 = torch.aten.add.Tensor %a0, %x0, %int1 : !torch.vtensor<[8,32],f32>, !torch.vtensor<[8,32],f32>, !torch.int -> !torch.vtensor<[8,32],f32>
  %x1 = torch.aten.relu %r0 : !torch.vtensor<[8,32],f32> -> !torch.vtensor<[8,32],f32>
  %q1 = torch.aten.mm %x1, %wq : !torch.vtensor<[8,32],f32>, !torch.vtensor<[32,32],f32> -> !torch.vtensor<[8,32],f32>
  %k1 = torch.aten.mm %x1, %wk : !torch.vtensor<[8,32],f32>, !torch.vtensor<[32,32],f32> -> !torch.vtensor<[8,32],f32>
  %v1 = torch.aten.mm %x1, %wv : !torch.vtensor<[8,32],f32>, !torch.vtensor<[32,32],f32> -> !torch.vtensor<[8,32],f32>
  %t1 = torch.aten.transpose.int %k1, %int0, %int1 : !torch.vtensor<[8,32],f32>, !torch.int, !torch.int -> !torch.vtensor<[32,8],f32>
  %s1 = torch.aten.mm %q1, %t1 : !torch.vtensor<[8,32],f32>, !torch.vtensor<[32,8],f32> -> !torch.vtensor<[8,8],f32>
  %m1 = torch.aten.mul.Scalar %s1, %scale : !torch.vtensor<[8,8],f32>, !torch.float -> !torch.vtensor<[8,8],f32>
  %p1 = torch.aten.sigmoid %m1 : !torch.vtensor<[8,8],f32> -> !torch.vtensor<[8,8],f32>
  %a1 = torch.aten.mm %p1, %v1 : !torch.vtensor<[8,8],f32>, !torch.vtensor<[8,32],f32> -> !torch.vtensor<[8,32],f32>
  %r1 = torch.aten.add.Tensor %a1, %x1, %int1 : !torch.vtensor<[8,32],f32>, !torch.vtensor<[8,32],f32>, !torch.int -> !torch.vtensor<[8,32],f32>
  %x2 = torch.aten.tanh %r1 : !torch.vtensor<[8,32],f32> -> !torch.vtensor<[8,32],f32>
  %q2 = torch.aten.mm %x2, %wq : !torch.vtensor<[8,32],f32>, !torch.vtensor<[32,32],f32> -> !torch.vtensor<[8,32],f32>
  %k2 = torch.aten.mm %x2, %wk : !torch.vtensor<[8,32],f32>, !torch.vtensor<[32,32],f32> -> !torch.vtensor<[8,32],f32>
  %v2 = torch.aten.mm %x2, %wv : !torch.vtensor<[8,32],f32>, !torch.vtensor<[32,32],f32> -> !torch.vtensor<[8,32],f32>
  %t2 = torch.aten.transpose.int %k2, %int0, %int1 : !torch.vtensor<[8,32],f32>, !torch.int, !torch.int -> !torch.vtensor<[32,8],f32>
  %s2 = torch.aten.mm %q2, %t2 : !torch.vtensor<[8,32],f32>, !torch.vtensor<[32,8],f32> -> !torch.vtensor<[8,8],f32>
  %m2 = torch.aten.mul.Scalar %s2, %scale : !torch.vtensor<[8,8],f32>, !torch.float -> !torch.vtensor<[8,8],f32>
  %p2 = torch.aten.sigmoid %m2 : !torch.vtensor<[8,8],f32> -> !torch.vtensor<[8,8],f32>
  %a2 = torch.aten.mm %p2, %v2 : !torch.vtensor<[8,8],f32>, !torch.vtensor<[8,32],f32> -> !torch.vtensor<[8,32],f32>
  %r2 = torch.aten.add.Tensor %a2, %x2, %int1 : !torch.vtensor<[8,32],f32>, !torch.vtensor<[8,32],f32>, !torch.int -> !torch.vtensor<[8,32],f32>
  %x3 = torch.aten.silu %r2 : !torch.vtensor<[8,32],f32> -> !torch.vtensor<[8,32],f32>
  %q3 = torch.aten.mm %x3, %wq : !torch.vtensor<[8,32],f32>, !torch.vtensor<[32,32],f32> -> !torch.vtensor<[8,32],f32>
  %k3 = torch.aten.mm %x3, %wk : !torch.vtensor<[8,32],f32>, !torch.vtensor<[32,32],f32> -> !torch.vtensor<[8,32],f32>
  %v3 = torch.aten.mm %x3, %wv : !torch.vtensor<[8,32],f32>, !torch.vtensor<[32,32],f32> -> !torch.vtensor<[8,32],f32>
  %t3 = torch.aten.transpose.int %k3, %int0, %int1 : !torch.vtensor<[8,32],f32>, !torch.int, !torch.int -> !torch.vtensor<[32,8],f32>
  %s3 = torch.aten.mm %q3, %t3 : !torch.vtensor<[8,32],f32>, !torch.vtensor<[32,8],f32> -> !torch.vtensor<[8,8],f32>
  %m3 = torch.aten.mul.Scalar %s3, %scale : !torch.vtensor<[8,8],f32>, !torch.float -> !torch.vtensor<[8,8],f32>
  %p3 = torch.aten.sigmoid %m3 : !torch.vtensor<[8,8],f32> -> !torch.vtensor<[8,8],f32>
  %a3 = torch.aten.mm %p3, %v3 : !torch.vtensor<[8,8],f32>, !torch.vtensor<[8,32],f32> -> !torch.vtensor<[8,32],f32>
  %r3 = torch.aten.add.Tensor %a3, %x3, %int1 : !torch.vtensor<[8,32],f32>, !torch.vtensor<[8,32],f32>, !torch.int -> !torch.vtensor<[8,32],f32>
  %x4 = torch.aten.relu %r3 : !torch.vtensor<[8,32],f32> -> !torch.vtensor<[8,32],f32>
  return %x4 : !torch.vtensor<[8,32],f32>
}
