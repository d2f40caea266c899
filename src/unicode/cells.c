/* Splits text into clusters, measures them, and escapes unsafe characters.
 *
 * diag_next_cluster applies the full rules of UAX #29, which is slow. Most text has only "simple"
 * characters, such as ASCII, Cyrillic or Chinese: two simple characters never form a cluster, and
 * one table look-up gives their width. The loops here skip over those first. */
#include "unicode/cells.h"

#include "base/search.h"
#include "unicode/unicode_table.h"

enum {
    NON_JOINER = 0x200C,
    TEXT_STYLE = 0xFE0E,    /* asks for the narrow form of the emoji before it */
    EMOJI_STYLE = 0xFE0F,   /* asks for the wide form */
    FIRST_SYLLABLE = 0xAC00 /* of Hangul; every 28th syllable has no trailing consonant */
};

bool diag_needs_escape(uint32_t code) {
    if (code < 0x2000)
        return code < ' ' || (code >= 0x7F && code <= 0x9F) || code == 0x061C;
    return code == 0x200E || code == 0x200F || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069) || code == 0xFEFF || code >= DIAG_INVALID_BYTE;
}

/* The ranges are Unicode's spaces and default-ignorable code points, and the blank Braille pattern.
 * They are in ascending order. */
bool diag_is_invisible(uint32_t code) {
    static const uint32_t ranges[][2] = {{0xA0, 0xA0},       {0xAD, 0xAD},      {0x34F, 0x34F},
                                         {0x115F, 0x1160},   {0x17B4, 0x17B5},  {0x180B, 0x180F},
                                         {0x2000, 0x200D},   {0x202F, 0x202F},  {0x205F, 0x206F},
                                         {0x2800, 0x2800},   {0x3000, 0x3000},  {0x3164, 0x3164},
                                         {0xFE00, 0xFE0F},   {0xFFA0, 0xFFA0},  {0x1BCA0, 0x1BCA3},
                                         {0x1D173, 0x1D17A}, {0xE0000, 0xE0FFF}};
    for (size_t i = 0; i < DIAG_COUNT_OF(ranges) && code >= ranges[i][0]; i++)
        if (code <= ranges[i][1])
            return !diag_needs_escape(code);
    return false;
}

typedef struct char_traits {
    diag_break_class kind;
    uint32_t width;
} char_traits;

/* Looks up the break class and the width of a character. */
static char_traits traits_of(uint32_t code) {
    if (code >= DIAG_INVALID_BYTE || code < ' ' || code == 0x7F)
        return (char_traits){DIAG_BREAK_CONTROL, 1};
    if (code < 0x7F)
        return (char_traits){DIAG_BREAK_OTHER, 1};
    size_t runs = diag_count_up_to(diag_unicode_runs, diag_unicode_run_count, sizeof(uint32_t),
                                   code << 8 | 0xFF);
    uint32_t run = diag_unicode_runs[runs - 1];
    char_traits traits = {(diag_break_class)(run >> 2 & 15), run & 3};
    if (traits.kind == DIAG_BREAK_LVT && (code - FIRST_SYLLABLE) % 28 == 0)
        traits.kind = DIAG_BREAK_LV;
    return traits;
}

/* A set of break classes is a bit mask. This is the set with one class. */
#define BREAK_SET(name) (1U << DIAG_BREAK_##name)

enum { EXTENDERS = BREAK_SET(EXTEND) | BREAK_SET(LINKER) | BREAK_SET(ZWJ) };

/* Returns true if two adjacent characters are in one cluster, whatever came before them. A mark
 * joins anything but a control, and the parts of a Hangul syllable join each other. */
static bool always_joins(diag_break_class before, diag_break_class after) {
    enum { MARKS = EXTENDERS | BREAK_SET(SPACING_MARK) };
    static const uint16_t may_follow[DIAG_BREAK_LINKER + 1] = {
        [DIAG_BREAK_PREPEND] = 0xFFFF & ~BREAK_SET(CONTROL),
        [DIAG_BREAK_L] = BREAK_SET(L) | BREAK_SET(V) | BREAK_SET(LV) | BREAK_SET(LVT),
        [DIAG_BREAK_V] = BREAK_SET(V) | BREAK_SET(T),
        [DIAG_BREAK_LV] = BREAK_SET(V) | BREAK_SET(T),
        [DIAG_BREAK_T] = BREAK_SET(T),
        [DIAG_BREAK_LVT] = BREAK_SET(T),
    };
    return before != DIAG_BREAK_CONTROL && ((may_follow[before] | MARKS) >> after & 1) != 0;
}

/* What diag_next_cluster remembers about the cluster so far. */
typedef struct cluster_state {
    uint32_t first;        /* the code of its first character */
    diag_break_class last; /* the class of its last character */
    bool is_consonant;     /* an Indic consonant, then nothing but extenders */
    bool is_linked;        /* one of those is a linker, so the next consonant makes a conjunct */
    bool is_emoji;         /* a pictograph, then nothing but extenders and at most a last ZWJ */
    bool is_half_flag;     /* one regional indicator */
    uint32_t width;
} cluster_state;

/* Returns true if a character of class `next` continues the cluster. Emoji sequences, Indic
 * conjuncts and flags depend on more than the last character. */
static bool joins_cluster(const cluster_state *state, diag_break_class next) {
    return always_joins(state->last, next) ||
           (next == DIAG_BREAK_PICTOGRAPH && state->is_emoji && state->last == DIAG_BREAK_ZWJ) ||
           (next == DIAG_BREAK_CONSONANT && state->is_linked) ||
           (next == DIAG_BREAK_REGIONAL && state->is_half_flag);
}

/* Returns the width that the cluster will have once `code` is added. Widths normally add up, but a
 * whole emoji sequence takes 2 cells, or 1 in text style. */
static uint32_t width_with(const cluster_state *state, uint32_t code, char_traits next) {
    bool is_keycap =
        state->first == '#' || state->first == '*' || (state->first >= '0' && state->first <= '9');
    if (code == EMOJI_STYLE && (state->is_emoji || is_keycap))
        return 2;
    /* The pictographs that are ideographs stay wide in text style. */
    bool is_ideograph = state->first >> 12 == 0x3 || state->first >> 8 == 0x1F2;
    if (code == TEXT_STYLE && state->is_emoji && !is_ideograph)
        return 1;
    bool is_skin_tone = next.kind == DIAG_BREAK_EXTEND && next.width == 2;
    if (state->is_emoji && (is_skin_tone || next.kind == DIAG_BREAK_PICTOGRAPH))
        return 2;
    return state->width + next.width;
}

/* Updates `state` for one more character. */
static void add_to_cluster(cluster_state *state, uint32_t code, char_traits next) {
    bool extends = (EXTENDERS >> next.kind & 1) != 0;
    bool extends_consonant = state->is_consonant && extends && code != NON_JOINER;
    state->width = width_with(state, code, next);
    state->is_consonant = next.kind == DIAG_BREAK_CONSONANT || extends_consonant;
    state->is_linked = extends_consonant && (state->is_linked || next.kind == DIAG_BREAK_LINKER);
    state->is_emoji = next.kind == DIAG_BREAK_PICTOGRAPH ||
                      (state->is_emoji && extends && state->last != DIAG_BREAK_ZWJ);
    state->is_half_flag = next.kind == DIAG_BREAK_REGIONAL && !state->is_half_flag;
    state->last = next.kind;
}

/* Returns the size and width of the first character if it is simple, and otherwise a width of 0.
 * For speed it decodes only enough of the character to index diag_unicode_blocks. */
static inline diag_cluster simple_char(diag_slice text) {
    const unsigned char *b = (const unsigned char *)text.bytes;
    uint32_t block = 0; /* the code point / 16; block 0 holds controls, which are not simple */
    uint32_t size = b[0] < 0xE0 ? 2 : 3;
    if (b[0] < 0x80)
        return (diag_cluster){1, diag_is_printable_ascii(text.bytes[0]), false};
    if (b[0] >= 0xC2 && b[0] < 0xF0 && text.size >= size && (b[1] & 0xC0) == 0x80 &&
        (b[size - 1] & 0xC0) == 0x80)
        block = size == 2 ? (b[0] & 0x1FU) << 2 | (b[1] & 0x3FU) >> 4
                          : (b[0] & 0xFU) << 8 | (b[1] & 0x3FU) << 2 | (b[2] & 0x3FU) >> 4;
    if (size == 3 && block < 0x80) /* overlong */
        block = 0;
    return (diag_cluster){size, (uint16_t)(diag_unicode_blocks[block / 16] >> block % 16 * 2 & 3),
                          false};
}

/* Extends `done`, the part of `text` that is already measured, over simple characters that end by
 * cell `limit`. A character is taken only if a simple one or the end of the text follows it, since
 * anything else might join its cluster. */
static diag_extent fit_simple_chars(diag_slice text, diag_extent done, size_t limit) {
    diag_cluster c = simple_char(diag_slice_from(text, done.size));
    while (c.width > 0 && c.width <= limit - done.x) {
        diag_extent after = {done.size + c.size, done.x + c.width};
        if (after.size == text.size)
            return after;
        c = simple_char(diag_slice_from(text, after.size));
        if (c.width > 0)
            done = after;
    }
    return done;
}

bool diag_is_simple_boundary(diag_slice text, size_t offset) {
    return simple_char(diag_slice_from(text, offset)).width > 0 &&
           simple_char(diag_slice_from(text, diag_char_start(text, offset - 1))).width > 0;
}

diag_cluster diag_next_cluster(diag_slice text) {
    diag_char c = diag_decode(text);
    if (diag_needs_escape(c.code))
        return (diag_cluster){c.size, c.code >= DIAG_INVALID_BYTE ? 4 : 8, true};
    char_traits traits = traits_of(c.code);
    cluster_state state = {.first = c.code};
    add_to_cluster(&state, c.code, traits);
    uint32_t size = c.size;
    while (size < text.size) {
        c = diag_decode(diag_slice_from(text, size));
        traits = traits_of(c.code);
        if (!joins_cluster(&state, traits.kind) || size + c.size > DIAG_MAX_CLUSTER_BYTES)
            break;
        add_to_cluster(&state, c.code, traits);
        size += c.size;
    }
    return (diag_cluster){size, (uint16_t)state.width, false};
}

/* Returns the width of a tab that starts in cell `x`. */
static size_t tab_cells(size_t x, diag_tabs tabs) {
    return tabs.is_at_worst ? tabs.width : tabs.width - x % tabs.width;
}

diag_extent diag_fit(diag_slice text, size_t x, size_t limit, diag_tabs tabs) {
    size_t max_bytes = limit >= SIZE_MAX / 64 ? SIZE_MAX : (limit + 1) * DIAG_MAX_BYTES_PER_CELL;
    size_t at = 0;
    while (at < text.size && at < max_bytes && x <= limit) {
        diag_slice rest = diag_slice_from(text, at);
        /* First take printable ASCII. Look one byte past what fits, because an accent there would
         * belong to the last letter. */
        diag_slice ahead = {rest.bytes, diag_min(rest.size - 1, limit - x) + 1};
        size_t ascii = diag_min(diag_simple_prefix(ahead), limit - x);
        diag_extent step = {ascii, x + ascii};
        if (ascii < rest.size)
            step = fit_simple_chars(rest, step, limit);
        if (step.size == 0) { /* the next cluster needs the full rules */
            diag_cluster cluster = diag_next_cluster(rest);
            size_t width =
                rest.bytes[0] == '\t' && tabs.width > 0 ? tab_cells(x, tabs) : cluster.width;
            if (width > limit - x)
                break;
            step = (diag_extent){cluster.size, x + width};
        }
        at += step.size;
        x = step.x;
    }
    return (diag_extent){at, x};
}

/* Measures the whole text, then drops clusters from the start until the rest fits. */
diag_slice diag_fit_tail(diag_slice text, size_t cells, uint32_t tab_width) {
    diag_tabs tabs = {tab_width, true};
    size_t width = diag_fit(text, 0, SIZE_MAX, tabs).x;
    while (width > cells) {
        diag_extent dropped = diag_fit(text, 0, width - cells, tabs);
        if (dropped.size == 0) /* the next cluster is wider than the excess */
            dropped =
                diag_fit((diag_slice){text.bytes, diag_next_cluster(text).size}, 0, SIZE_MAX, tabs);
        text = diag_slice_from(text, dropped.size);
        width -= dropped.x;
    }
    return text;
}

size_t diag_width(diag_slice text) {
    return diag_fit(text, 0, SIZE_MAX, (diag_tabs){0}).x;
}

void diag_put_escaped(diag_text *out, diag_slice text) {
    size_t safe = 0; /* the bytes at the start of `text` that can be written as they are */
    while ((safe += diag_printable_prefix(diag_slice_from(text, safe))) < text.size) {
        safe = fit_simple_chars(text, (diag_extent){safe, 0}, SIZE_MAX).size;
        if (safe == text.size)
            break;
        diag_char c = diag_decode(diag_slice_from(text, safe));
        if (diag_needs_escape(c.code)) {
            diag_put(out, (diag_slice){text.bytes, safe});
            bool is_byte = c.code >= DIAG_INVALID_BYTE;
            diag_put_hex(out, is_byte ? "<" : "<U+", c.code, is_byte ? 2 : 4);
            diag_put_char(out, '>');
            text = diag_slice_from(text, safe + c.size);
            safe = 0;
        } else {
            safe += c.size;
        }
    }
    diag_put(out, text);
}

void diag_put_expanded(diag_text *out, diag_slice text, size_t x, uint32_t tab_width) {
    for (const char *tab; tab_width > 0 && (tab = memchr(text.bytes, '\t', text.size)) != NULL;) {
        diag_slice before = {text.bytes, (size_t)(tab - text.bytes)};
        diag_put_escaped(out, before);
        x += diag_width(before);
        size_t spaces = tab_cells(x, (diag_tabs){tab_width, false});
        diag_put_repeated(out, ' ', spaces);
        x += spaces;
        text = diag_slice_from(text, before.size + 1);
    }
    diag_put_escaped(out, text);
}
