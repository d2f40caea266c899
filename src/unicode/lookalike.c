/* Compares two names as a reader would, one glyph at a time.
 *
 * A glyph here is a character with its accents, or one invisible character. Two glyphs are twins if
 * they look the same although their bytes differ. */
#include "unicode/lookalike.h"

#include "unicode/decompose.h"

enum { SOFT_HYPHEN = 0xAD, FIRST_AFTER_LATIN = 0x250 };

/* A part of the typed word, and the corresponding part of the name. */
typedef struct glyph_pair {
    diag_slice typed, name;
} glyph_pair;

/* Returns true if `text` starts with a character that an editor shows as nothing or as a blank.
 * Controls count, although the library's own output escapes them. */
static bool starts_invisible(diag_slice text) {
    if (text.size == 0)
        return false;
    uint32_t code = diag_decode(text).code;
    return diag_is_invisible(code) || (diag_needs_escape(code) && code < DIAG_INVALID_BYTE);
}

/* Returns the first glyph of `text`, or an empty slice at its end. "--" counts as one glyph,
 * because word processors turn it into one dash. */
static diag_slice first_glyph(diag_slice text) {
    if (text.size == 0)
        return text;
    if (diag_starts_with(text, diag_string("--")))
        return (diag_slice){text.bytes, 2};
    size_t size = diag_decode(text).size;
    size_t end = starts_invisible(text) ? size : diag_next_cluster(text).size;
    while (size < end && !starts_invisible(diag_slice_from(text, size)))
        size += diag_decode(diag_slice_from(text, size)).size;
    return (diag_slice){text.bytes, size};
}

/* Returns the more common character that `code` looks like, or else `code` itself. */
static uint32_t plain_twin(uint32_t code) {
    /* clang-format off */
    static const uint16_t twins[][2] = {
        /* Cyrillic */
        {0x430, 'a'}, {0x435, 'e'}, {0x43E, 'o'}, {0x440, 'p'}, {0x441, 'c'}, {0x443, 'y'},
        {0x445, 'x'}, {0x456, 'i'}, {0x458, 'j'}, {0x455, 's'}, {0x410, 'A'}, {0x412, 'B'},
        {0x415, 'E'}, {0x41A, 'K'}, {0x41C, 'M'}, {0x41D, 'H'}, {0x41E, 'O'}, {0x420, 'P'},
        {0x421, 'C'}, {0x422, 'T'}, {0x425, 'X'}, {0x406, 'I'}, {0x408, 'J'}, {0x405, 'S'},
        /* Greek; the last pair is mu and the micro sign */
        {0x3BF, 'o'}, {0x3BD, 'v'}, {0x391, 'A'}, {0x392, 'B'}, {0x395, 'E'}, {0x396, 'Z'},
        {0x397, 'H'}, {0x399, 'I'}, {0x39A, 'K'}, {0x39C, 'M'}, {0x39D, 'N'}, {0x39F, 'O'},
        {0x3A1, 'P'}, {0x3A4, 'T'}, {0x3A5, 'Y'}, {0x3A7, 'X'}, {0x3BC, 0xB5},
        /* dashes and an apostrophe */
        {0x2010, '-'}, {0x2011, '-'}, {0x2013, '-'}, {0x2014, '-'}, {0x2212, '-'}, {0x2019, '\''}};
    /* clang-format on */
    for (size_t i = 0; code >= 0x80 && i < DIAG_COUNT_OF(twins); i++)
        if (code == twins[i][0])
            return twins[i][1];
    return code >= 0xFF01 && code <= 0xFF5E ? code - 0xFF01 + '!' : code; /* full width */
}

/* Returns true for a space, and for an invisible glyph that takes up room as a space does. The
 * soft hyphen has a width, but it is shown as a hyphen or as nothing. */
static bool looks_like_space(diag_slice glyph) {
    uint32_t code = diag_decode(glyph).code;
    return code == ' ' || (diag_is_invisible(code) && code != SOFT_HYPHEN && diag_width(glyph) > 0);
}

/* Returns true if two glyphs whose bytes differ look the same. */
static bool are_twins(diag_slice a, diag_slice b) {
    if (diag_is_plain_ascii(a) && diag_is_plain_ascii(b))
        return false;
    if (looks_like_space(a) && looks_like_space(b))
        return true;
    if (plain_twin(diag_decode(a).code) == '-') /* either glyph may be "--" */
        return plain_twin(diag_decode(b).code) == '-';
    diag_decomposed first;
    diag_decomposed second;
    diag_decompose(&first, a);
    diag_decompose(&second, b);
    bool is_same = first.count == second.count;
    for (size_t i = 0; is_same && i < first.count; i++)
        is_same = plain_twin(first.codes[i]) == plain_twin(second.codes[i]);
    return is_same;
}

/* Returns true if two different glyphs are easy to confuse, even if they are not twins: l, I and 1;
 * O and 0; or an ASCII character and one from a script other than Latin. */
static bool may_be_confused(diag_slice a, diag_slice b) {
    if (a.size == 1 && b.size == 1)
        return (diag_is_one_of(*a.bytes, "lI1") && diag_is_one_of(*b.bytes, "lI1")) ||
               (diag_is_one_of(*a.bytes, "O0") && diag_is_one_of(*b.bytes, "O0"));
    if (!diag_is_plain_ascii(a) && !diag_is_plain_ascii(b))
        return false;
    diag_decomposed other;
    diag_decompose(&other, diag_is_plain_ascii(a) ? b : a);
    return other.codes[0] >= FIRST_AFTER_LATIN && other.codes[0] < DIAG_INVALID_BYTE;
}

/* Returns true if the two names in `rest` differ, but only by twins and invisible characters, and
 * with `allows_confusable` also by glyphs that may be confused. Sets `*first` to the first
 * difference. If that is an invisible character, the other side of the pair is empty. */
static bool find_hidden_difference(glyph_pair rest, bool allows_confusable, glyph_pair *first) {
    bool is_found = false;
    while (rest.typed.size > 0 || rest.name.size > 0) {
        glyph_pair at = {first_glyph(rest.typed), first_glyph(rest.name)};
        if (!diag_slice_equals(at.typed, at.name)) {
            bool has_both = at.typed.size > 0 && at.name.size > 0;
            if (!has_both || !are_twins(at.typed, at.name)) {
                if (starts_invisible(at.typed))
                    at.name.size = 0;
                else if (starts_invisible(at.name))
                    at.typed.size = 0;
                else if (!has_both || !allows_confusable || !may_be_confused(at.typed, at.name))
                    return false;
            }
            *first = is_found ? *first : at;
            is_found = true;
        }
        rest.typed = diag_slice_from(rest.typed, at.typed.size);
        rest.name = diag_slice_from(rest.name, at.name.size);
    }
    return is_found;
}

bool diag_look_the_same(diag_slice typed, diag_slice name) {
    glyph_pair first;
    return find_hidden_difference((glyph_pair){typed, name}, false, &first);
}

/* Writes the code points of a glyph, as in "U+0065 U+0301". */
static void put_code_points(diag_text *out, diag_slice glyph) {
    for (const char *lead = ""; glyph.size > 0; lead = " ")
        diag_text_printf(out, "%sU+%04X", lead, (unsigned)diag_take_char(&glyph));
}

/* Writes a glyph in quotes, so that a reader can tell it from its twin: "the digit '1'" or "a small
 * 'l'" for ASCII that is easy to confuse, and with its code points after it if it is not ASCII. */
static void put_glyph_name(diag_text *out, diag_slice glyph) {
    char c = glyph.bytes[0];
    if (glyph.size == 1 && diag_is_one_of(c, "01IOl"))
        diag_put_string(out, c == 'l'           ? "a small "
                             : diag_is_digit(c) ? "the digit "
                                                : "a capital ");
    diag_text_printf(out, "'%.*s'", (int)glyph.size, glyph.bytes);
    if (!diag_is_plain_ascii(glyph)) {
        DIAG_PUT(out, " (");
        put_code_points(out, glyph);
        DIAG_PUT(out, ")");
    }
}

bool diag_put_hidden_difference(diag_text *out, diag_slice typed, diag_slice name) {
    glyph_pair first;
    if (diag_slice_equals(diag_trim(typed), diag_trim(name))) {
        diag_put_string(out, typed.size > name.size ? "has" : "lacks");
        DIAG_PUT(out, " white space at one end");
        return true;
    }
    if (!find_hidden_difference((glyph_pair){typed, name}, true, &first))
        return false;
    if (first.typed.size > 0 && first.name.size > 0) {
        DIAG_PUT(out, "has ");
        put_glyph_name(out, first.typed);
        DIAG_PUT(out, " in place of ");
        put_glyph_name(out, first.name);
    } else {
        diag_put_string(out, first.typed.size > 0 ? "has an invisible " : "lacks an invisible ");
        put_code_points(out, first.typed.size > 0 ? first.typed : first.name);
    }
    return true;
}
