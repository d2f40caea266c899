func.func @f(%c: i1) {
  scf.if %c {
    scf.yield
  }
  return
}
