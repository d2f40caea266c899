// Gives each pattern of a set a short, unique name, and finds the patterns for an operation.
#ifndef LIBDIAG_MLIR_PATTERN_NAMES_H
#define LIBDIAG_MLIR_PATTERN_NAMES_H

#include "diagnostics.h"

#include <llvm/ADT/StringSet.h>
#include <mlir/Rewrite/PatternApplicator.h>

namespace libdiag::mlir_detail {

// Shortens a pattern's debug name, which is a C++ type. For example,
// "{anonymous}::Lower<mlir::arith::AddIOp>" becomes "Lower<arith::AddIOp>".
inline std::string shortName(StringRef type) {
    size_t colon =
        type.ends_with(">") ? type.take_front(type.find('<')).rfind("::") : type.rfind("::");
    std::string name = type.drop_front(colon == StringRef::npos ? 0 : colon + 2).str();
    for (StringRef scope : {"mlir::", "{anonymous}::", "(anonymous namespace)::"})
        for (size_t at = 0; (at = name.find(scope.data(), at)) != std::string::npos;)
            name.erase(at, scope.size());
    return name;
}

// A frozen pattern set in which every pattern has a different name.
class NamedPatterns {
    FrozenRewritePatternSet set;
    std::vector<const Pattern *> pdl;           // the PDL patterns, which `set` does not list
    DenseMap<const Pattern *, StringRef> names; // each is made when it is first needed
    llvm::StringSet<> taken;                    // owns the text of `names`

    // Names a pattern. A name that is taken gets the root operation added, and then a number.
    StringRef addName(const Pattern &pattern) {
        StringRef &name = names[&pattern];
        if (!name.empty())
            return name;
        std::string base = shortName(pattern.getDebugName());
        bool isUnnamed = base.empty() || base == "FnPattern";
        if (isUnnamed)
            base = "unnamed pattern";
        if (pattern.getRootKind() && (isUnnamed || taken.contains(base)))
            base += " for '" + pattern.getRootKind()->getStringRef().str() + "'";
        auto entry = taken.insert(base);
        for (int number = 2; !entry.second; number++)
            entry = taken.insert(base + " #" + std::to_string(number));
        return name = entry.first->getKey();
    }

  public:
    explicit NamedPatterns(FrozenRewritePatternSet set = {}) : set(std::move(set)) {
        takePdlOf(this->set);
    }
    const FrozenRewritePatternSet &frozen() const {
        return set;
    }

    // Returns the native (C++) patterns that were written for this kind of operation.
    ArrayRef<RewritePattern *> rootedAt(OperationName op) const {
        auto found = set.getOpSpecificNativePatterns().find(op);
        if (found == set.getOpSpecificNativePatterns().end())
            return {};
        return found->second;
    }

    // Lists the PDL patterns of `from`, which must have as many native patterns as this set. Only a
    // PatternApplicator can reach them, and it visits them after the native ones.
    void takePdlOf(const FrozenRewritePatternSet &from) {
        if (!from.getPDLByteCode())
            return;
        size_t natives = 0;
        forEach([&](const Pattern &) { natives++; });
        pdl.clear();
        PatternApplicator(from).walkAllPatterns([&](const Pattern &one) { pdl.push_back(&one); });
        pdl.erase(pdl.begin(), pdl.begin() + static_cast<ptrdiff_t>(natives));
    }
    ArrayRef<const Pattern *> inPdl() const {
        return pdl;
    }

    // Returns whether a native or PDL pattern was written for this kind of operation.
    bool hasRoot(OperationName op) const {
        return !rootedAt(op).empty() || llvm::any_of(pdl, [&](const Pattern *pattern) {
            return pattern->getRootKind() == op;
        });
    }

    // Visits the native patterns. An interface's pattern is visited once for each operation that
    // has the interface.
    void forEach(function_ref<void(const RewritePattern &)> visit) const {
        for (const auto &list : set.getOpSpecificNativePatterns())
            for (const RewritePattern *pattern : list.second)
                visit(*pattern);
        for (const RewritePattern &pattern : set.getMatchAnyOpNativePatterns())
            visit(pattern);
    }

    // Returns the pattern's name, which ends in a NUL. All patterns for the same operation are
    // named together, so that their numbers follow the order in which they were added to the set.
    StringRef nameOf(const Pattern &pattern) {
        if (auto found = names.find(&pattern); found != names.end())
            return found->second;
        if (std::optional<OperationName> root = pattern.getRootKind())
            for (const RewritePattern *sibling : rootedAt(*root))
                addName(*sibling);
        return addName(pattern);
    }
};

} // namespace libdiag::mlir_detail

#endif
