/* "Did you mean", and lists of what is allowed. */
#include "support.h"

/* The name that is suggested, or "". It must be the same for each rotation and reversal of the
 * names. */
static const char *suggestion(const char *typed, const char *const *names, size_t count) {
    const char *chosen = NULL;
    for (size_t turn = 0; turn < 2 * count; turn++) {
        const char *order[8];
        for (size_t i = 0; i < count; i++)
            order[i] = names[(turn < count ? turn + i : turn - i) % count];
        size_t index = diag_closest(typed, strlen(typed), order, count);
        const char *name = index == DIAG_NONE ? "" : order[index];
        assert_string_equal(name, chosen ? chosen : name);
        chosen = name;
    }
    return chosen;
}

/* The last two arguments of `suggestion`. */
#define AMONG(...) (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__}))

TEST(slips) {
    assert_string_equal(suggestion("lenght", AMONG("width", "length", "lent")), "length");
    assert_string_equal(
        suggestion("connection_timeour", AMONG("connection_timeout", "connection_tracing")),
        "connection_timeout");
    assert_string_equal(suggestion("seperete", AMONG("separate", "desperate")), "separate");
    assert_string_equal(suggestion("im", AMONG("if", "in")), "in");
    assert_string_equal(suggestion("mast", AMONG("mist", "mask", "last")), "mist");
}

TEST(case_separators_and_word_order) {
    assert_string_equal(suggestion("maxLen", AMONG("max_len", "maxlens", "min_len")), "max_len");
    assert_string_equal(suggestion("MAX-LEN", AMONG("maxLen", "MAX-PEN")), "maxLen");
    assert_string_equal(suggestion("MAX-LEN", AMONG("max_len", "MAX_LEN")), "MAX_LEN");
    assert_string_equal(suggestion("maxBufferSize", AMONG("buffer_max_size", "max_buffer")),
                        "buffer_max_size");
    assert_string_equal(suggestion("http_header_parse", AMONG("parseHTTPHeader")),
                        "parseHTTPHeader");
    assert_string_equal(suggestion("x", AMONG("X", "y")), "X");
}

TEST(silence) {
    assert_string_equal(suggestion("q", AMONG("i", "n", "x", "qq")), "");
    assert_string_equal(suggestion("%a", AMONG("%b")), "");
    assert_string_equal(suggestion("total", AMONG("total", "count")), "");
    assert_string_equal(suggestion("banana", AMONG("orange", "bandwidth")), "");
    assert_string_equal(suggestion("R_X86_32_PC16", AMONG("R_X86_64_PC36")), "");
    assert_string_equal(suggestion("_", AMONG("-", "")), "");
    assert_int_equal(diag_closest(NULL, 3, (const char *[]){NULL, "abc"}, 2), DIAG_NONE);
    assert_int_equal(diag_closest("abc", 3, NULL, 2), DIAG_NONE);
}

TEST(code_points_are_counted) {
    assert_string_equal(suggestion("\xE5\x90\x8D\xE5\xBE\x8C\xE8\xA1\xA8",
                                   AMONG("\xE5\x90\x8D\xE5\x89\x8D\xE8\xA1\xA8")),
                        "\xE5\x90\x8D\xE5\x89\x8D\xE8\xA1\xA8");
    assert_string_equal(suggestion("\xE5\x90\x8D", AMONG("\xE5\x90\x8C")), "");
    assert_string_equal(suggestion("\xD0\x98\xD0\x9C\xD0\xAF", AMONG("\xD0\xB8\xD0\xBC\xD1\x8F")),
                        "\xD0\xB8\xD0\xBC\xD1\x8F");
}

TEST(names_past_the_limit_are_not_compared) {
    const char *longest = repeated("", "ab", 64, "");
    assert_string_equal(suggestion(repeated("", "ab", 63, "ba"), AMONG(longest)), longest);
    assert_string_equal(suggestion(repeated("", "ab", 64, "a"), AMONG(longest)), "");
    assert_string_equal(
        suggestion(longest, AMONG(repeated("", "ab", 64, "a"), repeated("", "ab", 500000, ""))),
        "");
}

static const char *allowed(const char *typed, const char *const *names, size_t count) {
    diag_report *r = diag_error(engine, diag_nowhere(), "m");
    diag_allowed(r, "names", typed, typed ? strlen(typed) : 0, names, count);
    return drawn(r, &(diag_style){.format = DIAG_FORMAT_SHORT}) + strlen("error: m\n");
}

TEST(the_list_keeps_the_callers_order) {
    const char *names[] = {"zeta", NULL, "alpha", repeated("", "n", 600, "")};
    assert_string_equal(allowed("alpah", names, 3), "help: did you mean 'alpha'?\n"
                                                    "note: allowed names: zeta, alpha\n");
    assert_string_equal(allowed(NULL, names, 4),
                        repeated("note: allowed names: zeta, alpha, ", "n", 128, "...\n"));
    assert_string_equal(allowed("x", NULL, 0), "note: no names are allowed here\n");
}

TEST(a_long_list_shows_the_nearest) {
    static char words[1000][16];
    const char *names[1000];
    for (size_t i = 0; i < 1000; i++) {
        (void)snprintf(words[i], sizeof words[i], i % 100 == 50 ? "colour%d" : "unrelated_%d",
                       (int)i);
        names[i] = words[i];
    }
    assert_string_equal(
        allowed("color950", names, 1000),
        "help: did you mean 'colour950'?\n"
        "note: allowed names: unrelated_0, unrelated_1, colour50, colour150, colour250, colour350, "
        "colour450, colour550, colour650, colour750, colour850, colour950, and 988 more\n");
}

TEST(a_fix_is_offered_where_the_span_is_the_word) {
    static const struct {
        int arity;
        const char *name;
    } ops[] = {{2, "add"}, {1, "negate"}};
    diag_source *s = source_of("x = negaet(y)");
    assert_int_equal(diag_closest_in("negaet(y)", 6, &ops[0].name, 2, sizeof ops[0]), 1);
    for (int is_word = 0; is_word < 2; is_word++) {
        diag_report *r = diag_error(engine, at(s, is_word ? "negaet" : "negaet(y)"), "m");
        diag_allowed_in(r, NULL, "negaet", 6, &ops[0].name, 2, sizeof ops[0]);
        const diag_edit *edit = diag_fix_edit(diag_report_next_fix(r, NULL), 0);
        assert_string_equal(edit ? edit->text : "", is_word ? "negate" : "");
        assert_lacks(drawn(r, NULL), "allowed");
    }
}

TEST(streaming_takes_slices_and_no_memory) {
    const char *scope = "widthlengthslength";
    size_t calls = memory.calls;
    size_t size;
    diag_suggester suggester;
    diag_suggester_begin(&suggester, "lenght!", 6);
    assert_false(diag_suggester_offer(&suggester, scope, 5));
    assert_false(diag_suggester_offer(&suggester, NULL, 1));
    assert_null(diag_suggester_best(&suggester, NULL));
    assert_true(diag_suggester_offer(&suggester, scope + 5, 7));
    assert_true(diag_suggester_offer(&suggester, scope + 12, 6));
    assert_ptr_equal(diag_suggester_best(&suggester, &size), scope + 12);
    assert_int_equal(size, 6);
    assert_int_equal(memory.calls, calls);
    diag_report *r = diag_error(engine, diag_nowhere(), "m");
    diag_suggester_report(&suggester, r, "fields");
    assert_string_equal(drawn(r, NULL), "error: m\n"
                                        "    = help: did you mean 'length'?\n"
                                        "    = note: allowed fields: width, lengths, length\n");
}

RUN_TESTS(CASE(slips), CASE(case_separators_and_word_order), CASE(silence),
          CASE(code_points_are_counted), CASE(names_past_the_limit_are_not_compared),
          CASE(the_list_keeps_the_callers_order), CASE(a_long_list_shows_the_nearest),
          CASE(a_fix_is_offered_where_the_span_is_the_word),
          CASE(streaming_takes_slices_and_no_memory))
