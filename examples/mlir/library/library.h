// The diag-mlir library explains failed conversions in passes that know nothing about it. Its files
// meet here:
//
//     intercept.cpp     receives the calls that were meant for MLIR's drivers
//     errors.cpp        waits for a conversion's error, and appends the explanation to it
//     leftovers.cpp     finds the operations that a successful partial conversion left
//     loops.cpp         warns about a greedy driver that is stuck
//     explain.cpp       replays a conversion in a child process, and words the explanation
//     variants.cpp      looks for a small change to the operation that would make it convert
//     type_variants.cpp lists the changes to its types
//     missing_pass.cpp  looks for a pass that should have run first
//     pass_trial.cpp    runs one such pass, and judges whether it helped
//     spirv.cpp         says what a SPIR-V target lacks
//     reports.cpp       reads and prints libdiag reports
//     child.cpp         starts child processes, and limits what they can do
#ifndef LIBDIAG_MLIR_LIBRARY_H
#define LIBDIAG_MLIR_LIBRARY_H

#include "../explainer/diagnostics.h"
#include "child.h"

#include <llvm/ADT/StringExtras.h>
#include <mlir/Transforms/DialectConversion.h>

namespace libdiag::mlir_detail {

// Where a driver was called from.
struct Caller {
    std::string pass;        // "--convert-gpu-to-spirv", a class name, or "" outside any pass
    int runningManagers = 0; // how many pass managers are running in the driver's context
};

// Describes the calling thread's innermost pass.
Caller findCaller(MLIRContext *context);

// One call of a conversion driver.
struct Conversion {
    SmallVector<Operation *> roots;
    const ConversionTarget *target;
    const FrozenRewritePatternSet &patterns;
    bool isFull;
};

// Runs MLIR's own driver.
LogicalResult runDriver(const Conversion &conversion, ConversionConfig config = {});

// Runs MLIR's own driver, and appends an explanation to its error if it fails.
LogicalResult convertAndExplainError(const Conversion &conversion, ConversionConfig config);

// The same for a partial conversion, but if it succeeds, also explains the operations that it left.
LogicalResult convertAndExplainLeftovers(const Conversion &conversion, ConversionConfig config);

// Calls `drive`, which must run the greedy driver with the listener that it is given. Warns if the
// driver is stuck. `next` is the caller's own listener, or null.
LogicalResult watchForLoops(RewriterBase::Listener *next,
                            function_ref<LogicalResult(RewriterBase::Listener *)> drive);

// Writes a report to stderr with a new engine. Warnings and notes must not go through MLIR's
// diagnostic handlers, where they would be held back, or would fail a -verify-diagnostics test.
void printReport(diag_severity severity, Location location, const std::string &message,
                 StringRef notes);

// Returns `message` as one line of limited length. A reason may print a whole operation.
std::string toOneLine(StringRef message);

// Returns the notes and helps of a report, one on each line, indented by their depth.
std::string notesOf(const diag_report *report);

// The explanation of one error or leftover. The parent constructs it, and then calls `result`. The
// constructor also returns in a child process, which must call one of the two `explain` functions.
class Explanation {
  public:
    explicit Explanation(MLIRContext *context);

    bool isInChild() const {
        return child && child->isInside();
    }
    // Explains why `conversion` fails with the error `message` at `location`.
    [[noreturn]] void explainError(Conversion conversion, Location location, StringRef message);
    // Explains why `conversion` would leave `op`.
    [[noreturn]] void explainLeftover(Conversion conversion, Operation *op);

    // Waits for the child, and returns the lines that it found. If the explanation is incomplete,
    // the last line says why.
    std::string result();

  private:
    Caller caller;
    Clock::time_point start = Clock::now(), deadline;
    std::optional<Child> child; // empty if the time for all explanations is used up
};

// A search for something that makes a conversion succeed. It runs in the child process, and makes
// each try in a further child, since about one try in a hundred crashes MLIR.
struct Search {
    Conversion conversion;
    Operation *subject;  // the operation that was not converted
    Operation *function; // the function around it, or the nearest thing to one
    Operation *top;      // the outermost operation
    bool isLeftover;     // the conversion succeeds, but leaves the subject
    bool isMismatch;     // the error is a failed materialization
    bool hasPatterns;    // the conversion has patterns for this kind of operation
    StringRef pass;      // as in Caller
    Clock::duration timeForOneTry;
    Clock::time_point deadline;
    int stoppedTries = 0;     // how many tries took longer than `timeForOneTry`
    bool isOutOfTime = false; // a try was stopped or skipped because of `deadline`
};

// Runs `attempt` in a child process, and returns the text that it published. Returns "" if it
// crashed or ran out of time.
std::string tryInChild(Search &search, function_ref<void(Child &)> attempt);

// Returns whether an operation in `top` at `location` fails the verifier. A pattern may build such
// an operation, which makes the pass fail after its conversion has succeeded.
bool isInvalidAt(Operation *top, Location location);

// These return text for the explanation, or "" if they found nothing.
std::string findVariant(Search &search);
std::string findMissingPass(Search &search);
std::string describeSpirvNeeds(Operation *op);

} // namespace libdiag::mlir_detail

#endif
