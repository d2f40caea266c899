/* Cluster boundaries and widths. */
#include "encode.h"
#include "support.h"
#include "unicode/cells.h"
#include "unicode/decompose.h"
#include "unicode/unicode_table.h"

/* The text with a bar between its clusters. */
static const char *clusters_of(const char *text) {
    sink *to = new_sink();
    for (diag_slice rest = diag_string(text); rest.size > 0;) {
        size_t size = diag_next_cluster(rest).size;
        writer_to(to).write(to, rest.bytes, size);
        writer_to(to).write(to, "|", size < rest.size);
        rest = diag_slice_from(rest, size);
    }
    return to->text;
}

#define ZWJ "\xE2\x80\x8D"
#define ZWNJ "\xE2\x80\x8C"
#define VIRAMA "\xE0\xA5\x8D"
#define NUKTA "\xE0\xA4\xBC"

TEST(marks_jamo_flags_and_emoji_join) {
    assert_string_equal(clusters_of("e\xCC\x81x\t\xCC\x81"), "e\xCC\x81|x|\t|\xCC\x81");
    assert_string_equal(clusters_of("\xE1\x84\x92\xE1\x85\xA1\xE1\x86\xAB글"),
                        "\xE1\x84\x92\xE1\x85\xA1\xE1\x86\xAB|글");
    assert_string_equal(clusters_of("🇯🇵🇫🇷🇩"), "🇯🇵|🇫🇷|🇩");
    assert_string_equal(clusters_of("👩🏽" ZWJ "🚀🚀"), "👩🏽" ZWJ "🚀|🚀");
    assert_string_equal(clusters_of("a" ZWJ "🚀"), "a" ZWJ "|🚀");
}

TEST(an_indic_conjunct_is_one_cluster) {
    assert_string_equal(clusters_of("नमस्ते"), "न|म|स्ते");
    assert_string_equal(clusters_of("स्त्री"), "स्त्री");
    assert_string_equal(clusters_of("বন্ধু"), "ব|ন্ধু");
    assert_string_equal(clusters_of("ខ្មែរ"), "ខ្មែ|រ");
    assert_string_equal(clusters_of("क" NUKTA VIRAMA ZWJ "ष"), "क" NUKTA VIRAMA ZWJ "ष");
}

TEST(a_conjunct_needs_a_linker_between_consonants) {
    assert_string_equal(clusters_of("क" NUKTA "ष"), "क" NUKTA "|ष");
    assert_string_equal(clusters_of("क" VIRAMA ZWNJ "ष"), "क" VIRAMA ZWNJ "|ष");
    assert_string_equal(clusters_of("का" VIRAMA "ष"), "का" VIRAMA "|ष");
    assert_string_equal(clusters_of("a" VIRAMA "ष"), "a" VIRAMA "|ष");
    assert_string_equal(clusters_of("क" VIRAMA "a"), "क" VIRAMA "|a");
    assert_string_equal(clusters_of("क" VIRAMA "षत"), "क" VIRAMA "ष|त");
}

TEST(a_conjunct_is_never_cut_or_half_underlined) {
    assert_int_equal(diag_fit(diag_string("नमस्ते"), 0, 3, (diag_tabs){0}).size, strlen("नम"));
    assert_string_equal(drawn(diag_error(engine, at(source_of("नमस्ते"), "त"), "m"), NULL),
                        "t:1:5: error: m\n"
                        "  1 | नमस्ते\n"
                        "    |   ^^\n");
}

TEST(recent_characters_have_their_widths) {
    assert_int_equal(diag_width(diag_string("\xF0\x9F\xAB\xA9")), 2); /* an emoji of Unicode 16 */
    assert_int_equal(diag_width(diag_string("\xF0\x9F\xAB\xAA")), 2); /* an emoji of Unicode 17 */
    assert_int_equal(diag_width(diag_string("\xF0\xBF\xBF\xB0")), 2); /* kept for ideographs */
    assert_int_equal(diag_width(diag_string("a\xE1\xAB\x8F")), 1);    /* an accent of Unicode 17 */
    assert_int_equal(diag_width(diag_string("\xF0\x96\xB5\xA3")), 1); /* a Kirat Rai vowel */
}

TEST(the_short_cuts_agree_with_the_table) {
    size_t run = 0;
    for (unsigned long code = 0; code < 0x110000; code++) {
        char text[5] = "a";
        run += run + 1 < diag_unicode_run_count && diag_unicode_runs[run + 1] >> 8 == code;
        size_t size = encode(text + 1, code);
        diag_cluster alone = diag_next_cluster((diag_slice){text + 1, size});
        uint32_t kind = diag_unicode_runs[run] >> 2 & 15;
        bool extends = kind == DIAG_BREAK_EXTEND || kind == DIAG_BREAK_LINKER ||
                       kind == DIAG_BREAK_ZWJ || kind == DIAG_BREAK_SPACING_MARK;
        assert_true(alone.is_escaped || alone.width == (diag_unicode_runs[run] & 3));
        assert_true(alone.size < size || diag_width((diag_slice){text + 1, size}) == alone.width);
        assert_true(!diag_is_simple_boundary((diag_slice){text, 1 + size}, 1) ||
                    !(extends || alone.is_escaped));
        assert_int_equal(diag_next_cluster((diag_slice){text, 1 + size}).size,
                         extends ? 1 + size : 1);
    }
}

TEST(decomposing_sorts_marks_but_keeps_the_order_of_those_that_stack) {
    static const uint32_t expected[] = {'u', 0x323, 0x308, 0x304};
    diag_decomposed found;
    diag_decompose(&found, diag_string("\xC7\x96\xCC\xA3"));
    assert_int_equal(found.count, COUNT_OF(expected));
    assert_memory_equal(found.codes, expected, sizeof expected);
}

RUN_TESTS(CASE(decomposing_sorts_marks_but_keeps_the_order_of_those_that_stack),
          CASE(marks_jamo_flags_and_emoji_join), CASE(an_indic_conjunct_is_one_cluster),
          CASE(a_conjunct_needs_a_linker_between_consonants),
          CASE(a_conjunct_is_never_cut_or_half_underlined),
          CASE(recent_characters_have_their_widths), CASE(the_short_cuts_agree_with_the_table))
