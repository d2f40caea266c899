/* Spans, chains and fused locations. */
#include "support.h"

static const diag_style brief = {.format = DIAG_FORMAT_SHORT};

#define assert_span(loc, ...)                         \
    do {                                              \
        diag_loc actual = loc;                        \
        diag_loc wanted = {__VA_ARGS__};              \
        assert_int_equal(actual.start, wanted.start); \
        assert_int_equal(actual.end, wanted.end);     \
    } while (0)

TEST(a_bad_span_is_swapped_clamped_and_widened) {
    /* Bytes 0 to 2 are the BOM, 3 is the a, 4 to 6 an ideograph, 7 and 8 the CRLF, and 9 and 10 a
     * character that is cut short. */
    diag_source *source = source_of("\xEF\xBB\xBF"
                                    "a\xE5\x90\x8D\r\n\xE2\x82");
    assert_span(diag_loc_repair(diag_span(source, 7, 4)), .start = 4, .end = 7);
    assert_span(diag_loc_repair(diag_span(source, 5, 6)), .start = 4, .end = 7);
    assert_span(diag_loc_repair(diag_span(source, 0, 1)), .start = 3, .end = 3);
    assert_span(diag_loc_repair(diag_span(source, 3, 8)), .start = 3, .end = 7);
    assert_span(diag_loc_repair(diag_span(source, 10, SIZE_MAX)), .start = 10, .end = 11);
}

TEST(cover_and_after) {
    diag_source *source = source_of("one two three");
    diag_loc other = at(source_of("one two three"), "three");
    assert_span(diag_loc_cover(at(source, "three"), at(source, "two")), .start = 4, .end = 13);
    assert_span(diag_loc_cover(diag_nowhere(), at(source, "two")), .start = 4, .end = 7);
    assert_span(diag_loc_cover(at(source, "two"), diag_nowhere()), .start = 4, .end = 7);
    assert_span(diag_loc_cover(at(source, "two"), other), .start = 4, .end = 7);
    assert_span(diag_loc_after(at(source, "two")), .start = 7, .end = 7);
    assert_null(diag_loc_source(diag_loc_after(diag_nowhere())));
    assert_null(diag_loc_start(diag_span(NULL, 1, 2), DIAG_UNIT_BYTE).file);
}

TEST(a_chain_is_shown_from_the_inside_out) {
    diag_source *s = source_of("a b c d");
    diag_loc from_c = diag_loc_via_n(engine, at(s, "c"), at(s, "d"), "included from!", 13);
    diag_loc loc = diag_loc_via(engine, at(s, "a"), at(s, "b"), "in expansion of macro '%s'", "M");
    loc = diag_loc_after(diag_loc_via(engine, loc, from_c, "called from"));
    assert_string_equal(drawn(diag_error(engine, loc, "bad"), &brief),
                        "t:1:2: error: bad\n"
                        "t:1:3: note: in expansion of macro 'M'\n"
                        "t:1:5: note: called from\n"
                        "t:1:7: note: included from\n");
}

TEST(a_chain_may_start_nowhere_and_a_note_may_have_one) {
    diag_source *s = source_of("a b");
    diag_report *r =
        diag_error(engine, diag_loc_via(engine, diag_nowhere(), at(s, "a"), "x"), "bad");
    diag_note(r, diag_loc_via(engine, at(s, "a"), at(s, "b"), "y"), "see");
    assert_string_equal(drawn(r, &brief), "error: bad\n"
                                          "t:1:1: note: x\n"
                                          "t:1:1: note: see\n"
                                          "t:1:3: note: y\n");
}

TEST(fused_locations) {
    diag_source *s = source_of("a b c");
    diag_loc inner = diag_loc_via(engine, at(s, "b"), at(s, "c"), "called from");
    diag_loc parts[5] = {diag_nowhere(), at(s, "a"), inner, at(s, "a"), at(s, "c")};
    assert_string_equal(drawn(diag_error(engine, diag_loc_fuse(engine, parts, 5), "bad"), &brief),
                        "t:1:1: error: bad\n"
                        "t:1:3: note: also here\n"
                        "t:1:5: note: called from\n"
                        "t:1:5: note: also here\n");
    assert_null(diag_loc_source(diag_loc_fuse(engine, parts, 1)));
    assert_null(diag_loc_source(diag_loc_fuse(engine, NULL, 0)));
}

TEST(a_deep_chain_is_cut_and_counted) {
    diag_loc here = at(source_of("f"), "f");
    diag_loc chains[2] = {here, here};
    for (int i = 0; i < 100000; i++) {
        chains[0] = diag_loc_via(engine, here, chains[0], "called from");
        chains[1] = diag_loc_via(engine, chains[1], here, "called from");
    }
    assert_in_range(memory.peak, 1, 200000 * 120);
    for (size_t i = 0; i < 2; i++) {
        diag_report *r = diag_error(engine, chains[i], "bad");
        assert_int_equal(diag_report_omitted(r), 100000 - 128);
        const char *text = drawn(r, &brief);
        assert_int_equal(occurrences(text, "called from"), 16);
        assert_contains(text, "t:1:1: note: 99984 more locations not shown\n");
    }
}

TEST(fusing_again_and_again_stays_small) {
    diag_source *s = source_of("a b");
    diag_loc pair[2] = {at(s, "a"), at(s, "b")};
    for (size_t i = 0; i < 1000; i++)
        pair[i % 2] = diag_loc_fuse(engine, pair, 2);
    assert_in_range(strlen(drawn(diag_error(engine, pair[0], "bad"), &brief)), 100, 1000);
    assert_in_range(memory.peak, 1, 200000);
}

TEST(a_location_works_in_another_engine) {
    diag_engine *other = diag_engine_new(NULL);
    diag_fail(engine, at(diag_source_add(other, "o", "x y", 3), "y"), "bad");
    diag_engine_free(other);
    assert_string_equal(output->text, "o:1:3: error: bad\n"
                                      "  1 | x y\n"
                                      "    |   ^\n");
}

TEST(help_stays_under_its_own_excerpt) {
    diag_source *s = source_of("a b");
    diag_report *r = diag_error(engine, diag_loc_via(engine, at(s, "a"), at(s, "b"), "via"), "bad");
    diag_help(r, "h");
    assert_string_equal(drawn(r, &brief), "t:1:1: error: bad\n"
                                          "t:1:1: help: h\n"
                                          "t:1:3: note: via\n");
}

RUN_TESTS(CASE(a_bad_span_is_swapped_clamped_and_widened), CASE(cover_and_after),
          CASE(a_chain_is_shown_from_the_inside_out),
          CASE(a_chain_may_start_nowhere_and_a_note_may_have_one), CASE(fused_locations),
          CASE(a_deep_chain_is_cut_and_counted), CASE(fusing_again_and_again_stays_small),
          CASE(a_location_works_in_another_engine), CASE(help_stays_under_its_own_excerpt))
