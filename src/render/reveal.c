/* Decides which invisible characters to spell out, and measures and writes text with them. */
#include "render/reveal.h"

enum { IDEOGRAPHIC_SPACE = 0x3000, LONGEST_SCAN = 1024 };

/* Returns true if any invisible characters in `cluster`, the first cluster of `text`, serve to
 * shape an emoji or a letter. That holds if the cluster starts with a visible character other
 * than ASCII, or is a keycap emoji, which starts with ASCII but is two cells wide. */
static bool has_shaping(diag_slice text, diag_cluster cluster) {
    uint32_t first = diag_decode(text).code;
    return first < 0x80 ? cluster.width == 2 : !diag_is_invisible(first);
}

/* Returns true if the invisible character `code` is ordinary spelling after the character
 * `before`. The scripts from Thai to Mongolian separate words with invisible spaces, and East
 * Asian text uses a wide space. */
static bool is_usual_after(uint32_t before, uint32_t code) {
    return (before >= 0xE00 && before <= 0x18AF) ||
           (code == IDEOGRAPHIC_SPACE && before > IDEOGRAPHIC_SPACE);
}

unsigned diag_reveal_needed(diag_slice text) {
    text.size = diag_char_start(text, diag_min(text.size, LONGEST_SCAN));
    for (uint32_t before = 0; text.size > 0;) {
        diag_cluster cluster = diag_next_cluster(text);
        size_t end = has_shaping(text, cluster) ? 0 : cluster.size;
        for (size_t at = 0; at < end; at += diag_decode(diag_slice_from(text, at)).size) {
            uint32_t code = diag_decode(diag_slice_from(text, at)).code;
            if (diag_is_invisible(code) && !is_usual_after(before, code))
                return DIAG_REVEAL_INVISIBLE;
        }
        before = diag_decode(text).code;
        text = diag_slice_from(text, cluster.size);
    }
    return 0;
}

/* Removes the first cluster from `*text`, and writes it with the characters chosen by `reveal`
 * spelled out. */
static void spell_cluster(diag_text *out, diag_slice *text, unsigned reveal) {
    diag_cluster cluster = diag_next_cluster(*text);
    bool shows_invisible =
        reveal & (has_shaping(*text, cluster) ? DIAG_REVEAL_JOINERS : DIAG_REVEAL_INVISIBLE);
    for (const char *end = text->bytes + cluster.size; text->bytes < end;) {
        diag_char c = diag_decode(*text);
        bool is_non_ascii = c.code >= 0x80 && !cluster.is_escaped;
        if (c.code == '\t' && (reveal & DIAG_REVEAL_TABS))
            DIAG_PUT(out, "<TAB>");
        else if ((is_non_ascii && (reveal & DIAG_REVEAL_NON_ASCII)) ||
                 (shows_invisible && diag_is_invisible(c.code)))
            diag_text_printf(out, "<U+%04X>", (unsigned)c.code);
        else
            diag_put(out, (diag_slice){text->bytes, c.size});
        *text = diag_slice_from(*text, c.size);
    }
}

diag_extent diag_reveal(diag_text *out, diag_slice text, size_t x, size_t limit, diag_tabs tabs,
                        unsigned reveal) {
    if (reveal == 0) {
        diag_extent fitting = diag_fit(text, x, limit, tabs);
        if (out)
            diag_put_expanded(out, (diag_slice){text.bytes, fitting.size}, x, tabs.width);
        return fitting;
    }
    diag_extent done = {0, x};
    for (diag_slice rest = text; rest.size > 0 && !diag_is_surely_wider(done.size, limit);) {
        char buffer[DIAG_MAX_CLUSTER_BYTES * 5]; /* two bytes can become the eight of an escape */
        diag_text spelled = DIAG_TEXT_IN(buffer);
        spell_cluster(&spelled, &rest, reveal);
        diag_extent fitting = diag_fit(diag_text_slice(&spelled), done.x, limit, tabs);
        if (fitting.size < spelled.size)
            break;
        if (out)
            diag_put_expanded(out, diag_text_slice(&spelled), done.x, tabs.width);
        done = (diag_extent){text.size - rest.size, fitting.x};
    }
    return done;
}

/* Spelling out only makes text wider. So this starts from the tail that fits without it, and
 * drops clusters from the front until the spelled-out text fits too. */
diag_slice diag_reveal_tail(diag_slice text, size_t cells, uint32_t tab_width, unsigned reveal) {
    text = diag_fit_tail(text, cells, tab_width);
    text = diag_slice_from(
        text,
        diag_char_start(text, text.size - diag_min(text.size, reveal ? LONGEST_SCAN : SIZE_MAX)));
    while (reveal &&
           diag_reveal(NULL, text, 0, cells, (diag_tabs){tab_width, true}, reveal).size < text.size)
        text = diag_slice_from(text, diag_next_cluster(text).size);
    return text;
}
