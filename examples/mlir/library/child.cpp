#include "child.h"

#include <llvm/Support/ErrorHandling.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>
#include <thread>
#include <utility>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

namespace libdiag::mlir_detail {

// Memory that both processes share. Unlike a pipe it needs no file descriptor, so the child can be
// denied all of them. The child writes the text that is not current and then switches, so a child
// that is killed while it writes leaves its previous text whole.
struct Child::Mailbox {
    std::atomic<bool> isFinished;
    std::atomic<unsigned> current;
    char texts[2][32768];
};

namespace {

bool isInChild = false; // true in a child, and in the children that it starts

[[noreturn]] void exitAtOnce() {
    _exit(1);
}

// Makes every way to die a quiet one. LLVM's signal handlers and report_fatal_error would delete
// the tool's output file, and exit() would flush copies of the parent's buffers.
void disarmExitHandlers() {
    for (int number = 1; number < NSIG; number++)
        (void)std::signal(number, SIG_DFL);
    for (int number : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP})
        (void)std::signal(number, [](int) { _exit(1); });
    (void)std::signal(SIGXFSZ, SIG_IGN);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    llvm::remove_fatal_error_handler();
    llvm::install_fatal_error_handler([](void *, const char *, bool) { exitAtOnce(); });
    (void)std::atexit(exitAtOnce);
}

// Silences the standard streams, closes the parent's files, and forbids opening or writing any.
void denyFiles() {
    for (int file = 3; file < FD_SETSIZE; file++)
        close(file);
    int null = open("/dev/null", O_RDWR);
    for (int file : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        if (dup2(null, file) < 0)
            exitAtOnce();
    const rlimit nothing = {0, 0};
    for (auto resource : {RLIMIT_NOFILE, RLIMIT_FSIZE, RLIMIT_CORE})
        setrlimit(resource, &nothing);
}

// Makes sure that the child ends even if its parent is killed before it can kill the child.
void dieWithParent(pid_t parent, Clock::time_point deadline) {
    auto left = std::chrono::ceil<std::chrono::seconds>(deadline - Clock::now());
    alarm(static_cast<unsigned>(std::max(left, std::chrono::seconds(0)).count()) + 1);
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    if (getppid() != parent)
        exitAtOnce();
}

} // namespace

Child::Child(Clock::time_point deadline) : deadline(deadline) {
    void *memory =
        mmap(nullptr, sizeof(Mailbox), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t parent = getpid();
    if (memory != MAP_FAILED) {
        mailbox = static_cast<Mailbox *>(memory); // it starts zeroed
        pid = fork();
    }
    if (pid < 0)
        startError = errno;
    if (!isInside())
        return;
    if (!std::exchange(isInChild, true)) {
        setpgid(0, 0); // so that the parent can kill everything that the child starts
        disarmExitHandlers();
        denyFiles();
    }
    dieWithParent(parent, deadline);
}

Child::~Child() {
    if (mailbox)
        munmap(mailbox, sizeof *mailbox);
}

void Child::publish(std::string_view text) {
    unsigned next = 1 - mailbox->current;
    char *room = mailbox->texts[next];
    room[text.copy(room, sizeof mailbox->texts[next] - 1)] = '\0';
    mailbox->current = next;
}

void Child::finish() {
    mailbox->isFinished = true;
    _exit(0);
}

Outcome Child::wait() {
    if (pid < 0)
        return {Ending::NotStarted, std::generic_category().message(startError)};
    // WNOWAIT leaves the child as a zombie, so its id cannot be reused before the calls to kill.
    // ECHILD means that the program ignores SIGCHLD or has collected the child itself.
    siginfo_t info = {};
    bool isCollected = false;
    while (!isCollected && info.si_pid == 0 && Clock::now() < deadline) {
        std::this_thread::sleep_for(std::chrono::microseconds(250));
        isCollected =
            waitid(P_PID, static_cast<id_t>(pid), &info, WEXITED | WNOHANG | WNOWAIT) < 0 &&
            errno == ECHILD;
    }
    if (!isCollected) {
        kill(pid, SIGKILL);
        if (!isInChild)
            kill(-pid, SIGKILL);
        while (waitpid(pid, nullptr, 0) < 0 && errno == EINTR) {
        }
    }
    bool hasExited = isCollected || info.si_pid != 0;
    Ending ending = hasExited ? Ending::Crashed : Ending::TimedOut;
    return {mailbox->isFinished ? Ending::Finished : ending, mailbox->texts[mailbox->current % 2]};
}

Outcome runInChild(Clock::time_point deadline, llvm::function_ref<void(Child &)> work) {
    Child child(deadline);
    if (!child.isInside())
        return child.wait();
    work(child);
    child.finish();
}

} // namespace libdiag::mlir_detail
