func.func @scratch(%rows: index) {
  %m = memref.alloca(%rows) : memref<?x4xf32>
  return
}
