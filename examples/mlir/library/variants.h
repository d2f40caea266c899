// A variant is the operation that failed with one thing changed. variants.cpp lists and tries them.
#ifndef LIBDIAG_MLIR_VARIANTS_H
#define LIBDIAG_MLIR_VARIANTS_H

#include "library.h"

namespace libdiag::mlir_detail {

// Changes the operation in place, in a child process. Returns what it changed, in words that follow
// "it would convert", or "" if the change turns out to be impossible.
using Variant = std::function<std::string()>;
using Variants = std::vector<Variant>;

// From type_variants.cpp: variants with a simpler shape or layout, with another element type, and
// with a scalar or simpler vector.
void addShapeVariants(Variants &variants, Operation *op);
void addElementVariants(Variants &variants, Operation *op);
void addVectorVariants(Variants &variants, Operation *op);

// Replaces an operand with a cast that has no input and produces a `type`.
void replaceWithPlaceholder(OpOperand &operand, Type type);

// Removes `count` operands, starting at `first`. They must all be in one group of operands.
void removeOperands(Operation *op, unsigned first, unsigned count);

// Returns `number` as an attribute of an integer, floating-point or statically shaped `type`.
// Returns null for any other type.
TypedAttr numberOfType(Type type, int number);

} // namespace libdiag::mlir_detail

#endif
