// check: --route=gpu --device=sim
func.func @main() {
  %first = gpu.wait async
  %second = gpu.wait async [%first]
  gpu.wait [%second]
  return
}
