// A child process in which patterns and passes can be tried safely. It starts as a copy of this
// process, so it has the same IR, patterns and target. Whatever it changes is thrown away, it
// cannot print or open a file, and if it crashes or hangs, the parent still gets the text it
// published.
#ifndef LIBDIAG_MLIR_CHILD_H
#define LIBDIAG_MLIR_CHILD_H

#include <llvm/ADT/STLFunctionalExtras.h>

#include <chrono>
#include <string>
#include <string_view>

#include <sys/types.h>

namespace libdiag::mlir_detail {

using Clock = std::chrono::steady_clock;

enum class Ending { Finished, Crashed, TimedOut, NotStarted };

struct Outcome {
    Ending ending;
    std::string text; // the last text that the child published, or why it could not be started
};

class Child {
  public:
    // Forks, so this returns in both processes. The child is killed when `deadline` passes.
    explicit Child(Clock::time_point deadline);
    ~Child();
    Child(const Child &) = delete;
    Child &operator=(const Child &) = delete;

    // Returns true in the child, and false in the parent.
    bool isInside() const {
        return pid == 0;
    }

    // In the child: replaces the text that the parent will get.
    void publish(std::string_view text);
    // In the child: exits without running any destructor or exit handler.
    [[noreturn]] void finish();

    // In the parent: waits until the child is gone.
    Outcome wait();

  private:
    struct Mailbox;
    Mailbox *mailbox = nullptr;
    Clock::time_point deadline;
    pid_t pid = -1;
    int startError = 0;
};

// Runs `work` in a child process, and waits for it.
Outcome runInChild(Clock::time_point deadline, llvm::function_ref<void(Child &)> work);

} // namespace libdiag::mlir_detail

#endif
