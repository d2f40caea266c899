func.func @f(%m: memref<8x8xf32>) {
  %row = memref.subview %m[0, 0] [1, 8] [1, 1] : memref<8x8xf32> to memref<1x8xf32, strided<[8, 1]>>
  return
}
