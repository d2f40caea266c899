// A copy of the IR, on which MlirExplainer::explain can try patterns without changing the original.
#ifndef LIBDIAG_MLIR_SCRATCH_COPY_H
#define LIBDIAG_MLIR_SCRATCH_COPY_H

#include "run.h"

#include <mlir/IR/IRMapping.h>

namespace libdiag::mlir_detail {

inline Operation *outermost(Operation *op) {
    while (op->getParentOp())
        op = op->getParentOp();
    return op;
}

class ScratchCopy {
  public:
    // Returns the copy of `op`. One copy serves many calls, as long as it still matches the IR.
    // `root` is the operation that the driver was given. It is only compared, so it may be erased.
    Operation *twinOf(Operation *op, const Operation *root) {
        if (Operation *twin = twins.lookupOrNull(op); twin && isUpToDate(op, twin))
            return twin;
        clear();
        Operation *scope = scopeOf(op, root);
        if (!scope->getParentOp()) {
            whole = scope->clone(twins);
        } else {
            part = std::make_unique<Region>(scope->getParentOp());
            part->emplaceBlock().push_back(scope->clone(twins));
        }
        return twins.lookup(op);
    }

    void clear() {
        twins = IRMapping();
        whole = nullptr;
        part = nullptr;
    }

  private:
    IRMapping twins;                // from the IR to the copy
    OwningOpRef<Operation *> whole; // the copy, if it is of all the IR
    // Otherwise, a region that holds the copy. It names the original's parent as its own, so
    // patterns still find enclosing operations and symbols, but that parent does not list it.
    std::unique_ptr<Region> part;

    // Returns how much to copy. With threads, only the driver's root, widened to an operation that
    // is isolated from above, is known to belong to this thread. Without, everything is copied.
    static Operation *scopeOf(Operation *op, const Operation *root) {
        if (!op->getContext()->isMultithreadingEnabled())
            return outermost(op);
        Operation *scope = op;
        while (scope && scope != root)
            scope = scope->getParentOp();
        scope = scope ? scope : op;
        while (scope->getParentOp() && !scope->hasTrait<OpTrait::IsIsolatedFromAbove>())
            scope = scope->getParentOp();
        return scope;
    }

    bool isUpToDate(Operation *op, Operation *twin) const {
        auto isTwin = [&](Value value, Value other) {
            return twins.lookupOrNull(value) == other && value.getType() == other.getType();
        };
        return stampOf(twin) == stampOf(op) &&
               twin->getAttrDictionary() == op->getAttrDictionary() &&
               std::equal(op->operand_begin(), op->operand_end(), twin->operand_begin(),
                          twin->operand_end(), isTwin);
    }
};

} // namespace libdiag::mlir_detail

#endif
