// Swaps the operands of an addition, again and again.
pdl.pattern @Swap : benefit(1) {
  %type = type
  %a = operand
  %b = operand
  %old = operation "arith.addi"(%a, %b : !pdl.value, !pdl.value) -> (%type : !pdl.type)
  rewrite %old {
    %new = operation "arith.addi"(%b, %a : !pdl.value, !pdl.value) -> (%type : !pdl.type)
    replace %old with %new
  }
}
