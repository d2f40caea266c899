#include "llvm_peer.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/raw_ostream.h>

namespace {

struct Peer {
    llvm::SourceMgr manager;
    const char *text = nullptr;
    llvm::SmallString<0> printed;
};

Peer &peer() {
    static Peer only;
    return only;
}

} // namespace

void llvm_open(const char *text, size_t size) {
    peer().manager = llvm::SourceMgr();
    peer().text = text;
    peer().manager.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer({text, size}, "in.c"), {});
}

const char *llvm_report(size_t start, size_t end, const char *type, int number) {
    Peer &p = peer();
    p.printed.clear();
    llvm::raw_svector_ostream out(p.printed);
    const llvm::SMRange range(llvm::SMLoc::getFromPointer(p.text + start),
                              llvm::SMLoc::getFromPointer(p.text + end));
    p.manager.PrintMessage(out, range.Start, llvm::SourceMgr::DK_Error,
                           llvm::Twine("cannot convert '") + type + "' in argument " +
                               llvm::Twine(number),
                           range, {}, false);
    return p.printed.c_str();
}

size_t llvm_closest(const char *typed, const char *const *names, const size_t *sizes,
                    size_t count) {
    const llvm::StringRef word(typed);
    const auto bound = static_cast<unsigned>((word.size() + 2) / 3);
    std::pair<unsigned, size_t> best(bound + 1, count);
    for (size_t i = 0; i < count; i++) {
        const size_t gap = std::max(sizes[i], word.size()) - std::min(sizes[i], word.size());
        if (3 * gap <= word.size())
            best = std::min(best, {word.edit_distance({names[i], sizes[i]}, true, bound), i});
    }
    return best.second;
}
