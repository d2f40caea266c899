// A trial runs some passes on the subject's function, and then runs the failed conversion again.
// missing_pass.cpp chooses the passes, and pass_trial.cpp runs and judges each trial.
#ifndef LIBDIAG_MLIR_PASS_TRIAL_H
#define LIBDIAG_MLIR_PASS_TRIAL_H

#include "library.h"

namespace libdiag::mlir_detail {

// What a try found, from best to worst.
enum class Verdict {
    Works,
    WorksWithLibrary,     // the subject became a call, so the user would have to supply a library
    WorksButLeavesOthers, // the conversion succeeds, but leaves operations that the passes made
    AnotherFails,         // the subject converts, but another operation fails
    RemovesSubject,       // the subject is gone, but the conversion still fails
    NoHelp
};

struct Trial {
    Verdict verdict = Verdict::NoHelp;
    std::string flags; // how to run the passes
    // The kinds of operation that are still not legal, in quotes. For AnotherFails these are the
    // kinds that fail, and otherwise the kinds that the passes made.
    std::string others;
};

// Runs a trial of `passes`, which may be none, in a child process.
Trial tryPasses(Search &search, ArrayRef<std::string> passes);

// Returns whether a pipeline ends in this dialect.
bool isBackend(StringRef dialect);

} // namespace libdiag::mlir_detail

#endif
