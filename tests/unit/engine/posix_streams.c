/* Pipes, stderr, terminals, and the end of the process. */
#include "support.h"

#include <diag/terminal.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

TEST(a_source_is_read_from_a_pipe) {
    int ends[2] = {-1, -1};
    const char *text = repeated("", "piped\n", 1500, "");
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], text, 9000), 9000);
    assert_int_equal(close(ends[1]), 0);
    FILE *file = fdopen(ends[0], "rb");
    assert_string_equal(diag_source_text(diag_source_read(engine, "<stdin>", file)), text);
    assert_int_equal(fclose(file), 0);
}

TEST(a_directory_and_a_huge_file_are_refused) {
    assert_null(diag_source_load(engine, "."));
    assert_int_equal(errno, EISDIR);
    FILE *sparse = tmpfile();
    if (sizeof(long) > 4 && ftruncate(fileno(sparse), (off_t)UINT32_MAX + 1) == 0) {
        assert_null(diag_source_read(engine, "huge", sparse));
        assert_int_equal(errno, EFBIG);
        assert_in_range(memory.peak, 1, 100000);
    }
    assert_int_equal(fclose(sparse), 0);
}

TEST(a_closed_pipe_fails_the_run_and_no_more) {
    int ends[2] = {-1, -1};
    assert_true(signal(SIGPIPE, SIG_IGN) != SIG_ERR);
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(close(ends[0]), 0);
    FILE *file = fdopen(ends[1], "w");
    diag_output_add_text(engine, diag_file_writer(file), NULL);
    for (int i = 0; i < 100; i++)
        diag_emit(diag_warning(engine, at(source_of("x = y\n"), "y"), "unknown name"));
    assert_int_equal(diag_count(engine, DIAG_WARNING), 100);
    assert_false(diag_engine_finish(engine));
    assert_true(signal(SIGPIPE, SIG_DFL) == SIG_IGN);
    (void)fclose(file);
}

/* What a child process writes to stderr. It must end by abort. */
static const char *last_words(void (*act)(void)) {
    static char text[1000];
    FILE *log = tmpfile();
    int status;
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        dup2(fileno(log), STDERR_FILENO);
        act();
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status));
    assert_int_equal(WTERMSIG(status), SIGABRT);
    rewind(log);
    text[fread(text, 1, sizeof text - 1, log)] = '\0';
    assert_int_equal(fclose(log), 0);
    return text;
}

static void say_goodbye(void *words) {
    (void)fputs(words, stderr);
}

static void die_with_no_output(void) {
    static char words[] = "goodbye\n";
    remake_bare_engine((diag_engine_options){
        .on_fatal = say_goodbye, .on_fatal_context = words, .summarize = true});
    diag_error(engine, diag_nowhere(), "open");
    diag_emit_fatal(diag_error(engine, diag_nowhere(), "end"));
}

static void die_in_a_fork(void) {
    diag_engine *task = diag_engine_fork(engine);
    diag_fail(task, diag_nowhere(), "queued");
    diag_capture_begin(task);
    diag_fail(task, diag_nowhere(), "captured");
    diag_emit_fatal(diag_error(task, diag_nowhere(), "end"));
}

static void die_with_no_engine(void) {
    diag_emit_fatal(NULL);
}

static void die_with_detached_reports(void) {
    diag_emit(diag_detach(diag_error(engine, at(source_of("a"), "a"), "emitted")));
    diag_emit(diag_detach(diag_error(NULL, diag_nowhere(), "lost")));
    diag_cause(NULL, diag_detach(diag_error(engine, diag_nowhere(), "refused")));
    diag_cause(NULL, diag_detach(diag_warning(engine, diag_nowhere(), "dropped")));
    diag_emit_fatal(diag_detach(diag_error(engine, diag_nowhere(), "end")));
}

TEST(a_detached_report_is_written_to_stderr) {
    assert_contains(last_words(die_with_detached_reports), "t:1:1: error: emitted\n"
                                                           "  1 | a\n"
                                                           "    | ^\n"
                                                           "error: out of memory\n"
                                                           "error: refused\n"
                                                           "fatal error: end\n");
}

TEST(a_fatal_report_reaches_stderr_before_abort) {
    assert_contains(last_words(die_with_no_output), "error: open\n"
                                                    "fatal error: end\n"
                                                    "2 errors\n"
                                                    "goodbye\n");
    assert_contains(last_words(die_in_a_fork), "error: queued\n"
                                               "error: captured\n"
                                               "fatal error: end\n");
    assert_contains(last_words(die_with_no_engine), "fatal error: cannot continue\n");
}

TEST(colour_is_decided_in_order) {
    /* Each variable stays set for the steps after it. */
    static const struct {
        const char *variable, *value;
        diag_color choice;
        bool color;
    } steps[] = {
        {.variable = "TERM", .value = "", .choice = DIAG_COLOR_AUTO, .color = false},
        {.variable = "TERM", .value = "xterm", .choice = DIAG_COLOR_AUTO, .color = true},
        {.variable = "TERM", .value = "xterm", .choice = DIAG_COLOR_NEVER, .color = false},
        {.variable = "TERM", .value = "dumb", .choice = DIAG_COLOR_AUTO, .color = false},
        {.variable = "FORCE_COLOR", .value = "0", .choice = DIAG_COLOR_AUTO, .color = false},
        {.variable = "FORCE_COLOR", .value = "false", .choice = DIAG_COLOR_AUTO, .color = false},
        {.variable = "CLICOLOR_FORCE", .value = "1", .choice = DIAG_COLOR_AUTO, .color = true},
        {.variable = "NO_COLOR", .value = "", .choice = DIAG_COLOR_AUTO, .color = true},
        {.variable = "NO_COLOR", .value = "1", .choice = DIAG_COLOR_AUTO, .color = false},
        {.variable = "NO_COLOR", .value = "1", .choice = DIAG_COLOR_ALWAYS, .color = true},
    };
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    int saved = dup(STDERR_FILENO);
    if (terminal < 0 || ioctl(terminal, TIOCSWINSZ, &(struct winsize){.ws_col = 77}) != 0)
        skip_case();
    dup2(terminal, STDERR_FILENO);
    unsetenv("NO_COLOR");
    unsetenv("CLICOLOR_FORCE");
    unsetenv("FORCE_COLOR");
    unsetenv("TERM");
    diag_style on_terminal = diag_terminal_style(stderr, DIAG_COLOR_AUTO);
    bool has_colors[COUNT_OF(steps)];
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        setenv(steps[i].variable, steps[i].value, 1);
        has_colors[i] = diag_terminal_style(stderr, steps[i].choice).color;
    }
    dup2(saved, STDERR_FILENO); /* before any assertion, so that its message is seen */
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        if (has_colors[i] != steps[i].color)
            fail_msg("step %d, %s=%s: colour should be %s", (int)i, steps[i].variable,
                     steps[i].value, steps[i].color ? "on" : "off");
    assert_false(on_terminal.color);
    assert_int_equal(on_terminal.width, 77);
    assert_int_equal(on_terminal.layout, DIAG_LAYOUT_LATEST);
    assert_int_equal(diag_terminal_style(stdin, DIAG_COLOR_AUTO).layout, DIAG_LAYOUT_STABLE);
    assert_int_equal(diag_terminal_style(stdin, DIAG_COLOR_AUTO).width, 0);
}

RUN_TESTS(CASE(a_source_is_read_from_a_pipe), CASE(a_directory_and_a_huge_file_are_refused),
          CASE(a_closed_pipe_fails_the_run_and_no_more),
          CASE(a_detached_report_is_written_to_stderr),
          CASE(a_fatal_report_reaches_stderr_before_abort), CASE(colour_is_decided_in_order))
