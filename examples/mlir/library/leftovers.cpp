// Explains the operations that a successful partial conversion left behind, which usually make a
// later pass or the translation to LLVM IR fail.
//
// A conversion that succeeds is not rolled back, so the roots are copied before it runs. For each
// leftover, a child process puts the copy in the place of the converted root, and works on that.
#include "../explainer/pattern_names.h"
#include "library.h"

#include <mlir/IR/BuiltinOps.h>
#include <mlir/IR/IRMapping.h>

#include <mutex>

namespace libdiag::mlir_detail {
namespace {

// The roots of a conversion as they were before it. As a listener, it notes which get erased.
struct Snapshot : RewriterBase::ForwardingListener {
    RewriterBase::Listener nobody; // MLIR 19 cannot forward to a null listener
    llvm::MapVector<Operation *, OwningOpRef<Operation *>> copies; // of each root
    IRMapping twins; // from each operation that still exists to its copy

    // Only a root that is isolated from above is copied. A copy of any other would be one more user
    // of the values around it, and patterns could notice that.
    Snapshot(ArrayRef<Operation *> roots, RewriterBase::Listener *next)
        : ForwardingListener(next ? next : &nobody) {
        for (Operation *root : roots)
            if (root->hasTrait<OpTrait::IsIsolatedFromAbove>() && root->getNumOperands() == 0)
                copies[root] = root->clone(twins);
    }

    void notifyOperationErased(Operation *op) override {
        twins.erase(op);
        ForwardingListener::notifyOperationErased(op);
    }
};

// Returns whether a cast makes one of the operands of `op`, or uses a result or a loop variable.
bool touchesCast(Operation *op) {
    auto isCast = llvm::IsaPred<UnrealizedConversionCastOp>;
    SmallVector<Value> defined(op->getResults());
    if (!op->hasTrait<OpTrait::IsIsolatedFromAbove>())
        for (Region &region : op->getRegions())
            llvm::append_range(defined, region.getArguments());
    return llvm::any_of(defined,
                        [&](Value value) { return llvm::any_of(value.getUsers(), isCast); }) ||
           llvm::any_of(op->getOperands(), [&](Value value) {
               return value.getDefiningOp() && isCast(value.getDefiningOp());
           });
}

// Most leftovers are simply for a later pass. One is worth a note if this pass has a pattern for
// it, or if a cast now connects it to converted code. A terminator only follows its parent.
bool isWorthReporting(const NamedPatterns &patterns, Operation *op) {
    if (isa<UnrealizedConversionCastOp>(op))
        return false;
    return patterns.hasRoot(op->getName()) ||
           (touchesCast(op) && !op->hasTrait<OpTrait::IsTerminator>());
}

// Explains `op`, a leftover in `root`, unless this pass has already left one of its kind.
void reportLeftover(const Conversion &conversion, Snapshot &before, Operation *root,
                    Operation *op) {
    static std::mutex mutex;
    static llvm::StringSet<> reported;
    std::string pass = findCaller(op->getContext()).pass;
    std::string message =
        inQuotes(op->getName()) + " was left by " + (pass.empty() ? "a partial conversion" : pass);
    std::lock_guard lock(mutex);
    if (!reported.insert(message).second)
        return;
    Explanation explanation(op->getContext());
    if (explanation.isInChild()) {
        Operation *copy = before.copies[root].release();
        if (root->getBlock()) {
            OpBuilder(root).insert(copy);
            root->remove();
        }
        explanation.explainLeftover({{copy}, conversion.target, conversion.patterns, false},
                                    before.twins.lookup(op));
    }
    printReport(DIAG_NOTE, op->getLoc(), message, explanation.result());
}

} // namespace

LogicalResult convertAndExplainLeftovers(const Conversion &conversion, ConversionConfig config) {
    Snapshot before(conversion.roots, config.listener);
    config.listener = &before;
    if (failed(convertAndExplainError(conversion, config)))
        return failure();
    NamedPatterns patterns(conversion.patterns);
    for (auto &entry : before.copies) {
        Operation *root = entry.first;
        if (!before.twins.contains(root))
            continue;
        DenseSet<OperationName> seen;
        root->walk<WalkOrder::PreOrder>([&](Operation *op) {
            std::optional<ConversionTarget::LegalOpDetails> legal = conversion.target->isLegal(op);
            if (!legal && before.twins.contains(op) && isWorthReporting(patterns, op) &&
                seen.insert(op->getName()).second)
                reportLeftover(conversion, before, root, op);
            return legal && legal->isRecursivelyLegal ? WalkResult::skip() : WalkResult::advance();
        });
    }
    return success();
}

} // namespace libdiag::mlir_detail
