// Says which version, capability or extension a SPIR-V operation needs that its target lacks.
#include "library.h"

#include <mlir/Dialect/SPIRV/IR/TargetAndABI.h>
#include <mlir/IR/OpDefinition.h>

// SPIRVOps.h also has the query interfaces, but it takes many times as long to compile.
#include <mlir/Dialect/SPIRV/IR/SPIRVAvailability.h.inc>

// A program that links MLIR statically may have no SPIR-V dialect, and must not need one. So every
// function of the dialect that this file calls is a weak reference.
__asm__(".weak _ZN4mlir5spirv9TargetEnvC1ENS0_13TargetEnvAttrE\n"
        ".weak _ZNK4mlir5spirv9TargetEnv10getVersionEv\n"
        ".weak _ZNK4mlir5spirv9TargetEnv6allowsEN4llvm8ArrayRefINS0_10CapabilityEEE\n"
        ".weak _ZNK4mlir5spirv9TargetEnv6allowsEN4llvm8ArrayRefINS0_9ExtensionEEE\n"
        ".weak _ZN4mlir5spirv16stringifyVersionENS0_7VersionE\n"
        ".weak _ZN4mlir5spirv18stringifyExtensionENS0_9ExtensionE\n"
        ".weak _ZN4mlir5spirv19stringifyCapabilityENS0_10CapabilityE");
__attribute__((weak, visibility("default"))) mlir::spirv::TargetEnvAttr lookUpSpirvTarget(
    mlir::Operation *op) __asm__("_ZN4mlir5spirv24lookupTargetEnvOrDefaultEPNS_9OperationE");

namespace libdiag::mlir_detail {
namespace {

// Adds each requirement that `target` does not meet to `needs`. A requirement is a list of
// alternatives, any one of which is enough. Two requirements that share alternatives are shown as
// one, so "A or B, and B or C" becomes "B".
template <typename Requirements>
void addUnmet(SmallVector<std::string> &needs, const spirv::TargetEnv &target, StringRef kind,
              const Requirements &requirements) {
    SmallVector<SmallVector<StringRef>> unmet;
    for (auto alternatives : requirements) {
        if (target.allows(alternatives))
            continue;
        SmallVector<StringRef> names;
        for (auto alternative : alternatives)
            names.push_back(spirv::stringifyEnum(alternative));
        auto isShared = [&](StringRef name) { return llvm::is_contained(names, name); };
        auto *earlier =
            llvm::find_if(unmet, [&](const auto &list) { return llvm::any_of(list, isShared); });
        if (earlier == unmet.end())
            unmet.push_back(names);
        else
            llvm::erase_if(*earlier, std::not_fn(isShared));
    }
    for (const SmallVector<StringRef> &names : unmet)
        needs.push_back(kind.str() + " " + llvm::join(names, " or ") +
                        ", which 'spirv.target_env' does not provide");
}

} // namespace

std::string describeSpirvNeeds(Operation *op) {
    OperationName name = op->getName();
    const auto *versions = name.getInterface<spirv::QueryMinVersionInterface>();
    const auto *capabilities = name.getInterface<spirv::QueryCapabilityInterface>();
    const auto *extensions = name.getInterface<spirv::QueryExtensionInterface>();
    if ((!versions && !capabilities && !extensions) || !lookUpSpirvTarget)
        return "";
    spirv::TargetEnv target(lookUpSpirvTarget(op));
    SmallVector<std::string> needs;
    if (auto least = versions ? versions->getMinVersion(versions, op) : std::nullopt;
        least && *least > target.getVersion())
        needs.push_back(("SPIR-V " + spirv::stringifyVersion(*least) + ", but the target has " +
                         spirv::stringifyVersion(target.getVersion()))
                            .str());
    if (capabilities)
        addUnmet(needs, target, "the capability", capabilities->getCapabilities(capabilities, op));
    if (extensions)
        addUnmet(needs, target, "the extension", extensions->getExtensions(extensions, op));
    if (needs.empty())
        return "";
    return inQuotes(name) + " needs " + llvm::join(needs, "; it also needs ");
}

} // namespace libdiag::mlir_detail
