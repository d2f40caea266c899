/* Sequences of API calls. Each error is written exactly once unless the sequence dropped it, the
 * counts agree, and all memory comes back. */
#include "fuzz.h"

#include <setjmp.h>

enum { MAX_HANDLES = 6, MAX_ERRORS = 1024 };

/* An engine or a fork, and the handles that are valid in it. */
typedef struct actor {
    diag_engine *engine;
    diag_report *reports[MAX_HANDLES];
    diag_capture *captures[MAX_HANDLES];
    diag_tracker *tracker;
    diag_loc locs[MAX_HANDLES];
} actor;

static struct {
    input in;
    actor actors[2];
    int balance[MAX_ERRORS]; /* for each error: begun, less written or dropped */
    size_t error_count, written;
    memory_use memory;
    jmp_buf escape;
} run;

static const diag_rule rule = {.id = "r", .severity = DIAG_REMARK, .group = "g,h"};

static void settle_errors_in(const diag_report *root) {
    for (const diag_report *node = root; node; node = diag_report_next(root, node))
        if (diag_report_message(node)[0] == '#')
            run.balance[strtol(diag_report_message(node) + 1, NULL, 10)]--;
}

static void handle_report(void *context, const diag_report *report) {
    (void)context;
    run.written += diag_report_severity(report) == DIAG_ERROR;
    settle_errors_in(report);
}

static void leave(void *context) {
    (void)context;
    longjmp(run.escape, 1);
}

static size_t slot(void) {
    return pick(&run.in, MAX_HANDLES);
}

static diag_loc include_source(actor *a, diag_loc directive) {
    diag_source *header = diag_source_add(a->engine, pick(&run.in, 2) ? "h" : "d/../h", "a\nb", 3);
    if (pick(&run.in, 2))
        diag_source_set_version(header, 1);
    if (pick(&run.in, 4) == 0)
        REQUIRE(diag_source_hide(header, pick(&run.in, 5), 1));
    diag_source_set_kind(header, (diag_source_kind)pick(&run.in, 3));
    REQUIRE(diag_source_set_includer(header, directive) == (diag_loc_source(directive) != NULL));
    size_t at = pick(&run.in, 4);
    return pick(&run.in, 4) ? diag_span(header, at, 3) : diag_loc_line(header, (uint32_t)at);
}

static void change_location(actor *a) {
    diag_loc *loc = &a->locs[slot()];
    diag_loc other = a->locs[slot()];
    switch (pick(&run.in, 8)) {
    case 0:
        *loc = diag_span(diag_source_add(a->engine, "s", "ab\r\n\xC3\xA9\tc\n", 9),
                         pick(&run.in, 12), pick(&run.in, 12));
        break;
    case 1:
        *loc = diag_loc_at(diag_source_named(a->engine, "n"), (uint32_t)pick(&run.in, 3), 2,
                           DIAG_UNIT_BYTE);
        break;
    case 2:
        *loc = diag_loc_via(a->engine, *loc, other, "via");
        break;
    case 3:
        *loc = diag_loc_fuse(a->engine, a->locs, slot());
        break;
    case 4:
        *loc = diag_loc_expanded(a->engine, other, *loc, "M\x1B", pick(&run.in, 3));
        break;
    case 5:
        *loc = include_source(a, other);
        break;
    case 6:
        *loc = diag_loc_substituted(a->engine, *loc, other);
        break;
    default:
        *loc = diag_loc_cover(diag_loc_after(*loc), other);
    }
}

/* A handle that is overwritten is a report that was forgotten. */
static void begin_report(actor *a) {
    diag_loc loc = a->locs[slot()];
    diag_report **report = &a->reports[slot()];
    if (pick(&run.in, 3) == 0 || run.error_count == MAX_ERRORS) {
        *report = diag_report_begin(a->engine, &rule, loc, "remark");
        diag_report *repeat = diag_report_begin(a->engine, &rule, loc, "perhaps a repeat");
        diag_once(repeat, "key", pick(&run.in, 4));
        diag_emit(repeat);
        return;
    }
    run.balance[run.error_count] = 1;
    *report = diag_error(a->engine, loc, "#%d", (int)run.error_count++);
}

static void add_part(actor *a) {
    diag_report *r = a->reports[slot()];
    diag_loc loc = a->locs[slot()];
    diag_label(pick(&run.in, 2) ? r : diag_note(r, loc, "note"), loc, "label");
    diag_fix *fix = diag_fix_add(r, DIAG_FIX_SAFE, "fix");
    diag_fix_replace(fix, loc, "x\n", pick(&run.in, 3));
    while (pick(&run.in, 2))
        diag_fix_insert(fix, a->locs[slot()], "y", 1);
    diag_fix_delete_statement(diag_fix_add(r, DIAG_FIX_SAFE, "remove"), loc);
    diag_match_explain(a->tracker, &a->locs[slot()], r);
    diag_append(r, " and\n more", pick(&run.in, 11));
}

/* A remark that an inert report refuses as a cause is dropped, so that is not tried. */
static void end_report(actor *a) {
    diag_report **report = &a->reports[slot()];
    diag_report *other = a->reports[slot()];
    size_t how = pick(&run.in, 4);
    if (pick(&run.in, 3) == 1 && other != *report && diag_is_live(*report)) {
        *report = diag_detach(*report);
        diag_label(diag_note(*report, a->locs[slot()], "added"), a->locs[slot()], "label");
        diag_append_printf(*report, " %zu", how);
        if (how > 1 || (how == 1 && !diag_is_live(other))) /* or it would go to stderr */
            *report = diag_attach(a->engine, *report);
    }
    if (how == 0) {
        settle_errors_in(*report);
        diag_discard(*report);
    } else if (how == 1 && other != *report &&
               (diag_is_live(other) || diag_report_severity(*report) == DIAG_ERROR)) {
        diag_cause(other, *report);
    } else {
        diag_emit(*report);
    }
    *report = NULL;
}

static int compare_at_random(void *context, const diag_report *a, const diag_report *b) {
    (void)context;
    REQUIRE(a != b && diag_is_live(a) && diag_is_live(b));
    return (int)pick(&run.in, 3) - 1;
}

static bool keep_at_random(void *capture, const diag_report *report) {
    REQUIRE(diag_capture_at(capture, diag_capture_count(capture) - 1) != NULL);
    bool is_kept = pick(&run.in, 3) > 0;
    if (!is_kept)
        settle_errors_in(report);
    return is_kept;
}

static void use_capture(actor *a) {
    diag_capture **capture = &a->captures[slot()];
    size_t how = pick(&run.in, 6);
    if (how <= 1) {
        *capture = diag_capture_begin(a->engine);
        return;
    }
    if (pick(&run.in, 2))
        diag_capture_sort(*capture);
    if (pick(&run.in, 4) == 0)
        diag_capture_sort_by(*capture, compare_at_random, NULL);
    if (pick(&run.in, 4) == 0)
        diag_capture_filter(*capture, keep_at_random, *capture);
    diag_capture_stop(*capture);
    if (how == 2)
        return;
    for (size_t i = 0; how == 3 && i < diag_capture_count(*capture); i++)
        settle_errors_in(diag_capture_at(*capture, i));
    if (how == 3)
        diag_capture_drop(*capture);
    else
        diag_capture_as_causes(*capture, how == 4 ? a->reports[slot()] : NULL);
    *capture = NULL;
}

static void draw_a_syntax_error(actor *a) {
    static const char *const names[] = {"'ab'", "','", "''", "a\nname"};
    diag_wanted wanted = {0};
    while (pick(&run.in, 4) > 0)
        diag_want(&wanted, pick(&run.in, 3), names[pick(&run.in, COUNT_OF(names))]);
    diag_report *r =
        diag_wanted_error(a->engine, &wanted, a->locs[slot()], "ba\xC3\n", pick(&run.in, 5));
    REQUIRE((strncmp(diag_report_message(r), "expected ", 9) == 0) == (wanted.count > 0));
    REQUIRE(diag_render(r, NULL, NULL, 0) > diag_report_message_size(r));
    diag_discard(r);
}

static void use_tracker(actor *a) {
    static const char *const names[] = {"P", "Q", "R"};
    const diag_loc *subject = &a->locs[slot()];
    size_t how = pick(&run.in, 7);
    if (!a->tracker)
        a->tracker = diag_tracker_new(
            a->engine, &(diag_tracker_options){.memory_limit = pick(&run.in, 4) * 2000,
                                               .count_only = how == 0,
                                               .remark_missed = how == 1});
    if (how <= 1)
        diag_match_begin(a->tracker, names[pick(&run.in, 3)], subject, *subject);
    else if (how <= 3)
        diag_match_end(a->tracker, pick(&run.in, 4) == 0);
    else if (how <= 5)
        DIAG_REQUIRE_AT(a->tracker, *subject, pick(&run.in, 3) == 0, "%*d", (int)pick(&run.in, 200),
                        1);
    else
        diag_match_forget(a->tracker, subject);
}

static void change_policy(actor *a) {
    static const char *const options[] = {"r",   "no-g",   "error=r",   "no-error=g",
                                          "-Wh", "-Wno-h", "-Werror=h", "-w"};
    diag_configure(a->engine, options[pick(&run.in, COUNT_OF(options))]);
    diag_loc loc = a->locs[slot()];
    if (pick(&run.in, 2) && diag_configure_push(a->engine, loc))
        REQUIRE(diag_configure_pop(a->engine, loc) && diag_configure_push(a->engine, loc));
    diag_configure_at(a->engine, a->locs[slot()], options[pick(&run.in, COUNT_OF(options))]);
    diag_configure_pop(a->engine, a->locs[slot()]);
    diag_configure_pragma(a->engine, loc, "GCC diagnostic ignored \"-Wh\"", pick(&run.in, 29));
    diag_suppress(a->engine, "r", a->locs[slot()]);
    diag_context_enter(a->engine, a->locs[slot()], "in", "frame");
    diag_context_leave(a->engine, slot());
}

static void fork_or_join(actor *parent, actor *child) {
    if (!child->engine) {
        *child = (actor){.engine = diag_engine_fork(parent->engine)};
        memcpy(child->locs, parent->locs, sizeof child->locs);
        return;
    }
    diag_engine_join(parent->engine, child->engine);
    diag_tracker_merge(parent->tracker, child->tracker);
    diag_tracker_free(child->tracker);
    parent->locs[0] = child->locs[0];
    *child = (actor){0};
}

static void make_one_call(void) {
    static void (*const calls[])(actor *) = {
        change_location, begin_report, begin_report, add_part,      end_report,         end_report,
        use_capture,     use_tracker,  use_tracker,  change_policy, draw_a_syntax_error};
    size_t choice = pick(&run.in, 2 * COUNT_OF(calls) + 1);
    if (choice == 2 * COUNT_OF(calls))
        fork_or_join(&run.actors[0], &run.actors[1]);
    else
        calls[choice / 2](&run.actors[choice % 2 && run.actors[1].engine]);
}

static void check_tallies(const diag_tracker *tracker) {
    const diag_pattern_stats *pattern;
    for (size_t i = 0; (pattern = diag_match_pattern_at(tracker, i)) != NULL; i++) {
        uint64_t explained = 0;
        const diag_reason_stats *reason;
        for (size_t k = 0; (reason = diag_match_reason_at(pattern, k)) != NULL; k++)
            explained += reason->count;
        REQUIRE(pattern->applied + pattern->declined <= pattern->tried);
        REQUIRE(explained + pattern->unexplained == pattern->declined);
    }
}

static void end_fatally(diag_engine *engine) {
    if (setjmp(run.escape) == 0)
        diag_emit_fatal(diag_error(engine, diag_nowhere(), "fatal"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    buffer text = {0};
    memset(&run, 0, sizeof run);
    run.in = (input){data, size};
    diag_engine *engine = diag_engine_new(
        &(diag_engine_options){.allocator = measured_allocator(&run.memory), .on_fatal = leave});
    run.actors[0].engine = engine;
    diag_output_add_handler(engine, handle_report, NULL);
    diag_output_add_text(engine, buffer_writer(&text), NULL);
    diag_output_add_text(
        engine, buffer_writer(&text),
        &(diag_style){.format = (diag_format)(size % 3), .layout = DIAG_LAYOUT_LATEST});
    diag_output_add_json(engine, buffer_writer(&text));
    diag_output_add_sarif(engine, buffer_writer(&text));
    diag_output_add_lsp(engine, buffer_writer(&text), DIAG_UNIT_UTF16);
    diag_output_add_github(engine, buffer_writer(&text));
    bool is_fatal = pick(&run.in, 4) == 0;
    while (run.in.size > 0)
        make_one_call();
    diag_lsp_diagnostics(engine, "h", buffer_writer(&text));
    if (is_fatal)
        end_fatally(engine);
    bool is_clean = diag_engine_finish(engine);
    REQUIRE(is_clean == (run.written == 0 && !is_fatal));
    REQUIRE(diag_count(engine, DIAG_ERROR) == run.written);
    for (size_t i = 0; i < run.error_count; i++)
        REQUIRE(run.balance[i] == 0);
    check_tallies(run.actors[0].tracker);
    diag_engine_free(engine);
    REQUIRE(run.memory.held == 0);
    REQUIRE(is_safe_text(text.text, text.size));
    free_buffer(&text);
    return 0;
}
