#include "unicode/lookalike.h"

#include "unicode/cells.h"

/* What the typed word has at one place, and what the name has. One is empty if the other is
 * invisible. */
typedef struct glyph_pair {
    diag_slice typed, name;
} glyph_pair;

/* An accent, a kana voicing mark or a Hangul jamo: text may also store these composed. */
static bool may_be_composed(uint32_t code) {
    return (code >= 0x300 && code <= 0x36F) || code == 0x3099 || code == 0x309A ||
           (code >= 0x1160 && code <= 0x11FF);
}

/* A character with its accents; or "--", which word processors turn into one dash. */
static diag_slice first_glyph(diag_slice text) {
    if (diag_starts_with(text, diag_string("--")))
        return (diag_slice){text.bytes, 2};
    size_t size = text.size > 0 ? diag_decode(text).size : 0;
    while (size < text.size && may_be_composed(diag_decode(diag_slice_from(text, size)).code))
        size += diag_decode(diag_slice_from(text, size)).size;
    return (diag_slice){text.bytes, size};
}

static bool is_unseen_glyph(diag_slice glyph) {
    if (glyph.size == 0)
        return false;
    uint32_t code = diag_decode(glyph).code;
    bool is_selector = (code >= 0xFE00 && code <= 0xFE0F) || code >> 12 == 0xE0;
    return (diag_needs_escape(code) && code < DIAG_INVALID_BYTE) || is_selector || code == 0xAD ||
           (code >= 0x200B && code <= 0x200D) || (code >= 0x2060 && code <= 0x2064);
}

/* The commoner character that it passes for, or itself. */
static uint32_t plain_twin(uint32_t code) {
    /* clang-format off */
    static const uint16_t twins[][2] = {
        /* Cyrillic */
        {0x430, 'a'}, {0x435, 'e'}, {0x43E, 'o'}, {0x440, 'p'}, {0x441, 'c'}, {0x443, 'y'},
        {0x445, 'x'}, {0x456, 'i'}, {0x458, 'j'}, {0x455, 's'}, {0x410, 'A'}, {0x412, 'B'},
        {0x415, 'E'}, {0x41A, 'K'}, {0x41C, 'M'}, {0x41D, 'H'}, {0x41E, 'O'}, {0x420, 'P'},
        {0x421, 'C'}, {0x422, 'T'}, {0x425, 'X'}, {0x406, 'I'}, {0x408, 'J'}, {0x405, 'S'},
        /* Greek, with its question mark; mu and the micro sign; the ohm sign and omega */
        {0x3BF, 'o'}, {0x3BD, 'v'}, {0x391, 'A'}, {0x392, 'B'}, {0x395, 'E'}, {0x396, 'Z'},
        {0x397, 'H'}, {0x399, 'I'}, {0x39A, 'K'}, {0x39C, 'M'}, {0x39D, 'N'}, {0x39F, 'O'},
        {0x3A1, 'P'}, {0x3A4, 'T'}, {0x3A5, 'Y'}, {0x3A7, 'X'}, {0x37E, ';'}, {0x3BC, 0xB5},
        {0x2126, 0x3A9},
        /* dashes, an apostrophe and a space */
        {0x2010, '-'}, {0x2011, '-'}, {0x2013, '-'}, {0x2014, '-'}, {0x2212, '-'}, {0x2019, '\''},
        {0xA0, ' '}};
    /* clang-format on */
    for (size_t i = 0; code >= 0x80 && i < DIAG_COUNT_OF(twins); i++)
        if (code == twins[i][0])
            return twins[i][1];
    return code >= 0xFF01 && code <= 0xFF5E ? code - 0xFF01 + '!' : code; /* full width */
}

static bool are_twins(diag_slice a, diag_slice b) {
    diag_char first = diag_decode(a);
    diag_char second = diag_decode(b);
    if (first.code < 0x80 && second.code < 0x80)
        return false;
    if (plain_twin(first.code) == '-' || (first.size == a.size && second.size == b.size))
        return plain_twin(first.code) == plain_twin(second.code);
    /* With no table of compositions, any letter past ASCII may be the other's composed form. */
    diag_char single = first.size == a.size ? first : second;
    return (first.size == a.size || second.size == b.size) && single.code >= 0xC0 &&
           diag_width(a) == diag_width(b);
}

/* Also l, I and 1; O and 0; and ASCII against a script that has no accents on it. */
static bool may_be_confused(diag_slice a, diag_slice b) {
    uint32_t low = (uint32_t)diag_min(diag_decode(a).code, diag_decode(b).code);
    uint32_t high = (uint32_t)diag_max(diag_decode(a).code, diag_decode(b).code);
    return are_twins(a, b) || (low == '0' && high == 'O') ||
           (low < high && (low == '1' || low == 'I') && (high == 'I' || high == 'l')) ||
           (low < 0x80 && high >= 0x250 && high < DIAG_INVALID_BYTE);
}

/* False if they are equal, or some difference is plain to see. */
static bool find_hidden_difference(glyph_pair rest, bool (*are_alike)(diag_slice, diag_slice),
                                   glyph_pair *first) {
    bool is_found = false;
    while (rest.typed.size > 0 || rest.name.size > 0) {
        glyph_pair at = {first_glyph(rest.typed), first_glyph(rest.name)};
        if (!diag_slice_equals(at.typed, at.name)) {
            if (is_unseen_glyph(at.typed))
                at.name.size = 0;
            else if (is_unseen_glyph(at.name))
                at.typed.size = 0;
            else if (at.typed.size == 0 || at.name.size == 0 || !are_alike(at.typed, at.name))
                return false;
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
    return find_hidden_difference((glyph_pair){typed, name}, are_twins, &first);
}

/* "'c'", "the digit '1'", "U+200B", or a quoted glyph with its code points in brackets. */
static void put_glyph_name(diag_text *out, diag_slice glyph) {
    bool is_seen = !is_unseen_glyph(glyph);
    char c = glyph.bytes[0];
    if (glyph.size == 1 && is_seen && diag_is_one_of(c, "01IOl"))
        diag_put_string(out, c == 'l'           ? "a small "
                             : diag_is_digit(c) ? "the digit "
                                                : "a capital ");
    if (is_seen)
        diag_text_printf(out, "'%.*s'", (int)glyph.size, glyph.bytes);
    if (diag_is_plain(glyph))
        return;
    for (const char *lead = is_seen ? " (" : ""; glyph.size > 0; lead = " ")
        diag_text_printf(out, "%sU+%04X", lead, (unsigned)diag_take_char(&glyph));
    diag_put_string(out, is_seen ? ")" : "");
}

bool diag_put_hidden_difference(diag_text *out, diag_slice typed, diag_slice name) {
    glyph_pair first;
    if (diag_slice_equals(diag_trim(typed), diag_trim(name))) {
        diag_put_string(out, typed.size > name.size ? "has" : "lacks");
        DIAG_PUT(out, " white space at one end");
        return true;
    }
    if (!find_hidden_difference((glyph_pair){typed, name}, may_be_confused, &first))
        return false;
    if (first.typed.size > 0 && first.name.size > 0) {
        DIAG_PUT(out, "has ");
        put_glyph_name(out, first.typed);
        DIAG_PUT(out, " in place of ");
    } else {
        diag_put_string(out, first.typed.size > 0 ? "has an invisible " : "lacks an invisible ");
    }
    put_glyph_name(out, first.name.size > 0 ? first.name : first.typed);
    return true;
}
