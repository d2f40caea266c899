/* The exact points at which the renderer starts to fold, cut or clamp. */
#include "exports.h"

static const diag_style latest = {.width = 52, .layout = DIAG_LAYOUT_LATEST};

/* Draws an error whose location goes three times through a cycle of `length` steps. */
static const char *drawn_cycle(size_t length) {
    diag_loc loc = diag_nowhere();
    for (size_t i = 0; i < 3 * length; i++)
        loc = diag_loc_via(engine, loc, diag_nowhere(), "step %d", (int)(i % length));
    return drawn(diag_error(engine, loc, "m"), &latest);
}

TEST(a_cycle_of_up_to_four_steps_is_folded) {
    assert_contains(drawn_cycle(4), "the last 4 steps, 3 times in a row");
    assert_lacks(drawn_cycle(5), "in a row");
}

static const char *drawn_span(size_t lines) {
    diag_source *s = source_of(repeated("", "x\n", lines, ""));
    return drawn(diag_error(engine, diag_span(s, 0, 2 * lines - 1), "m"), NULL);
}

TEST(a_span_of_up_to_eight_lines_is_shown_whole) {
    assert_int_equal(occurrences(drawn_span(8), "x\n"), 8);
    assert_int_equal(occurrences(drawn_span(9), "x\n"), 5);
}

TEST(a_wrapped_line_keeps_at_most_half_a_row_of_indentation) {
    diag_report *r = diag_error(engine, diag_nowhere(), "m");
    diag_note(r, diag_nowhere(), "%38sone two three", "");
    assert_contains(drawn(r, &latest), repeated("= note: ", " ", 20, "one two three\n"));
}

TEST(the_classic_format_shows_the_end_of_a_long_last_line) {
    diag_source *s = source_of(repeated("[", "1, ", 500, "last\n"));
    diag_loc end = diag_span(s, diag_source_size(s), diag_source_size(s));
    diag_style style = {.format = DIAG_FORMAT_CLASSIC, .layout = DIAG_LAYOUT_LATEST};
    assert_contains(drawn(diag_error(engine, end, "m"), &style), "1, last\n\n^\n");
}

TEST(a_fatal_report_shows_frames_past_max_depth) {
    remake_engine((diag_engine_options){.on_fatal = jump_to_landing},
                  &(diag_style){.max_depth = 2});
    for (int i = 0; i < 5; i++)
        diag_context_enter(engine, diag_nowhere(), "in", "f");
    emit_fatal(diag_error(engine, diag_nowhere(), "m"));
    assert_int_equal(occurrences(output->text, "in 'f'"), 5);
}

TEST(a_tab_is_at_most_sixteen_cells) {
    diag_report *r = diag_error(engine, at(source_of("\tx"), "x"), "m");
    assert_contains(drawn(r, &(diag_style){.tab_width = 17}), repeated("1 | ", " ", 16, "x\n"));
}

RUN_TESTS(CASE(a_cycle_of_up_to_four_steps_is_folded),
          CASE(a_span_of_up_to_eight_lines_is_shown_whole),
          CASE(a_wrapped_line_keeps_at_most_half_a_row_of_indentation),
          CASE(the_classic_format_shows_the_end_of_a_long_last_line),
          CASE(a_fatal_report_shows_frames_past_max_depth), CASE(a_tab_is_at_most_sixteen_cells))
