/* The real `git apply` and `patch` turn a diff into what diag_apply_fixes writes. */
#include "exports.h"

#include <sys/wait.h>
#include <unistd.h>

enum { NOT_INSTALLED = 127, MAX_FILES = 300 };

static diag_capture *capture;
static diag_source *files[MAX_FILES];
static size_t file_count;

static void begin_files(void) {
    capture = diag_capture_begin(engine);
    file_count = 0;
}

static diag_source *add_file(const char *name, const char *text) {
    return files[file_count++] = file_of(name, text);
}

static void add_edited_file(const char *text, edit change) {
    char name[24];
    (void)snprintf(name, sizeof name, "%zu", file_count);
    emit_fix(span_of(add_file(name, text), change), or_empty(change.inserts));
}

static void write_file(const char *name, const char *text) {
    FILE *file = fopen(name, "wb");
    assert_non_null(file);
    assert_true(fputs(text, file) >= 0);
    assert_int_equal(fclose(file), 0);
}

/* Without the user's git configuration, which may convert line endings. */
static int run(const char *const *command) {
    pid_t child = fork();
    if (child == 0) {
        setenv("GIT_CONFIG_GLOBAL", "/dev/null", 1);
        setenv("GIT_CONFIG_NOSYSTEM", "1", 1);
        execvp(command[0], (char *const *)command);
        _exit(NOT_INSTALLED);
    }
    int status = 0;
    assert_true(child > 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

static void check_and_remove(const diag_source *source) {
    sink *expected = new_sink();
    diag_apply_fixes(capture, source, DIAG_FIX_SAFE, writer_to(expected));
    diag_source *patched = diag_source_load(engine, diag_source_name(source));
    assert_non_null(patched);
    assert_string_equal(diag_source_text(patched), expected->text);
    assert_int_equal(remove(diag_source_name(source)), 0);
}

static void check_with(const char *const *command) {
    char folder[] = "/tmp/libdiag-diff-XXXXXX";
    assert_non_null(mkdtemp(folder));
    assert_int_equal(chdir(folder), 0);
    sink *diff = new_sink();
    for (size_t i = 0; i < file_count; i++) {
        write_file(diag_source_name(files[i]), diag_source_text(files[i]));
        diag_diff_fixes(capture, files[i], DIAG_FIX_SAFE, writer_to(diff));
    }
    write_file("diff", diff->text);
    assert_int_equal(run(command), 0);
    for (size_t i = 0; i < file_count; i++)
        check_and_remove(files[i]);
    /* patch leaves a backup if a hunk was not where its header said, and then this fails. */
    assert_int_equal(remove("diff"), 0);
    assert_int_equal(chdir("/"), 0);
    assert_int_equal(rmdir(folder), 0);
}

static void check_files(void) {
    if (run((const char *[]){"sh", "-c", "{ command -v git && command -v patch; } >/dev/null",
                             NULL}) != 0)
        skip_case();
    check_with((const char *[]){"git", "apply", "--whitespace=nowarn", "diff", NULL});
    check_with((const char *[]){"patch", "-p1", "-s", "-f", "-F0", "-i", "diff", NULL});
}

TEST(line_endings_and_boms) {
    begin_files();
    add_edited_file("a\r\nb\r\nc\r\n",
                    (edit){.after = "a\r\n", .removes = "b", .inserts = "x\r\ny"});
    add_edited_file("a\r\nb", (edit){.after = "a\r\nb", .inserts = "\nc\n"});
    add_edited_file("a\rb\rc", (edit){.after = "a\r", .removes = "b", .inserts = "x"});
    add_edited_file("a\r\nb\n", (edit){.after = "a", .removes = "\r\n", .inserts = "\n"});
    add_edited_file("\xEF\xBB\xBFx\r\n", (edit){.inserts = "y\r\n"});
    check_files();
}

TEST(the_end_of_the_file) {
    begin_files();
    add_edited_file("a\nb", (edit){.removes = "a", .inserts = "x"});
    add_edited_file("a\nb", (edit){.after = "a\n", .removes = "b", .inserts = "x"});
    add_edited_file("a\nb", (edit){.after = "a\nb", .inserts = "\n"});
    add_edited_file("a\nb", (edit){.after = "a\n", .removes = "b"});
    add_edited_file("a\nb\n", (edit){.after = "a\nb", .removes = "\n"});
    add_edited_file("a\nb\n", (edit){.after = "a\nb\n", .inserts = "c"});
    add_edited_file("", (edit){.inserts = "x"});
    add_edited_file("", (edit){.inserts = "x\n"});
    add_edited_file("a\nb\n", (edit){.removes = "a\nb\n"});
    check_files();
}

TEST(lines_that_look_like_a_diff) {
    begin_files();
    add_edited_file("-- a/x\n@@ -1 +1 @@\n\\ x\n",
                    (edit){.removes = "-- a/x\n", .inserts = "++ b/x\n"});
    check_files();
}

TEST(odd_file_names) {
    static const char *const names[] = {"a b",       " lead",   "trail ",       "tab\there",
                                        "new\nline", "q\"uote", "back\\slash",  "\xC3\xA9 \xFF",
                                        "-dash",     "./dot",   "x 2020-01-01", ".//./doubled"};
    begin_files();
    for (size_t i = 0; i < COUNT_OF(names); i++)
        emit_fix(at(add_file(names[i], "x\n"), "x"), "y");
    check_files();
}

static const char *random_text(size_t most) {
    static const char *const pieces[] = {"a",  "b",  " ",    "-",  "\n",
                                         "\n", "\n", "\r\n", "\r", "\xC3\xA9"};
    sink *to = new_sink();
    for (size_t count = random_below(most); count > 0; count--) {
        const char *piece = pieces[random_below(COUNT_OF(pieces))];
        writer_to(to).write(to, piece, strlen(piece));
    }
    return to->text;
}

TEST(random_edits) {
    begin_files();
    while (file_count < MAX_FILES) {
        add_edited_file(random_text(file_count % 2 ? 120 : 8), (edit){.inserts = ""});
        diag_source *source = files[file_count - 1];
        for (size_t count = 1 + random_below(5); count > 0; count--) {
            size_t start = random_below(diag_source_size(source) + 1);
            emit_fix(diag_loc_repair(diag_span(source, start, start + random_below(5))),
                     random_text(4));
        }
    }
    check_files();
}

RUN_TESTS(CASE(line_endings_and_boms), CASE(the_end_of_the_file), CASE(lines_that_look_like_a_diff),
          CASE(odd_file_names), CASE(random_edits))
