/* Draws two values, with the part that differs marked:
 *
 *     = expected: tensor<1x2xi32>
 *     =    found: tensor<2x1xi32>
 *                        ^^^
 */
#include "render/canvas.h"

typedef struct mismatch_side {
    diag_slice name, value;
} mismatch_side;

static mismatch_side side_of(const diag_report *node) {
    return (mismatch_side){{node->message.bytes, node->value_offset},
                           diag_slice_from(node->message, node->value_offset)};
}

/* Returns the size of the whole clusters that both start with. */
static size_t common_prefix(diag_slice a, diag_slice b) {
    size_t at = 0;
    while (at < a.size && at < b.size) {
        size_t size = diag_next_cluster(diag_slice_from(a, at)).size;
        if (size != diag_next_cluster(diag_slice_from(b, at)).size ||
            memcmp(a.bytes + at, b.bytes + at, size) != 0)
            break;
        at += size;
    }
    return at;
}

/* Returns the clusters of `text` before the ending that it shares with `other`. */
static diag_slice before_common_suffix(diag_slice text, diag_slice other) {
    size_t shared = 0;
    while (shared < diag_min(text.size, other.size) &&
           text.bytes[text.size - shared - 1] == other.bytes[other.size - shared - 1])
        shared++;
    size_t size = 0;
    while (size < text.size - shared)
        size += diag_next_cluster(diag_slice_from(text, size)).size;
    return (diag_slice){text.bytes, size};
}

typedef struct mismatch_layout {
    size_t indent, name_width;
    size_t room;    /* the cells that a value may take */
    size_t skipped; /* bytes that are cut from the start of both */
} mismatch_layout;

static void draw_side(diag_canvas *canvas, const mismatch_layout *layout, mismatch_side side) {
    diag_slice value = diag_slice_from(side.value, layout->skipped);
    size_t room = layout->room - (layout->skipped > 0 ? DIAG_CUT_WIDTH : 0);
    bool is_whole = diag_fits(value, room, (diag_tabs){0});
    diag_begin_footer(canvas, layout->indent, NULL, DIAG_HIGHLIGHT_NOTE);
    diag_put_repeated(canvas->out, ' ', layout->name_width - diag_width(side.name));
    diag_put_escaped(canvas->out, side.name);
    if (layout->skipped > 0)
        diag_draw_cut(canvas);
    if (!is_whole)
        value.size = diag_fit(value, 0, room - DIAG_CUT_WIDTH, (diag_tabs){0}).size;
    diag_set_highlight(canvas, DIAG_HIGHLIGHT_PLAIN);
    diag_put_escaped(canvas->out, value);
    if (!is_whole)
        diag_draw_cut(canvas);
    diag_end_row(canvas);
}

void diag_draw_mismatch(diag_canvas *canvas, const diag_report *above, size_t indent) {
    mismatch_side top = side_of(above);
    mismatch_side bottom = side_of(above->next_sibling);
    mismatch_layout layout = {indent, diag_max(diag_width(top.name), diag_width(bottom.name)), 0,
                              0};
    size_t origin = diag_gutter_width(canvas) + indent + layout.name_width;
    layout.room = diag_room_after(canvas, origin);
    diag_slice same = {top.value.bytes, common_prefix(top.value, bottom.value)};
    diag_slice differing = before_common_suffix(diag_slice_from(bottom.value, same.size),
                                                diag_slice_from(top.value, same.size));
    if (!diag_fits(top.value, layout.room, (diag_tabs){0}) ||
        !diag_fits(bottom.value, layout.room, (diag_tabs){0}))
        layout.skipped = same.size - diag_fit_tail(same, layout.room / 3, 0).size;
    draw_side(canvas, &layout, top);
    draw_side(canvas, &layout, bottom);
    if (diag_slice_equals(top.value, bottom.value))
        return;
    size_t x = diag_width(diag_slice_from(same, layout.skipped)) +
               (layout.skipped > 0 ? DIAG_CUT_WIDTH : 0);
    size_t end = diag_fit(differing, x, layout.room, (diag_tabs){0}).x;
    diag_put_repeated(canvas->out, ' ', origin + x);
    diag_set_highlight(canvas, diag_highlight_of(above->parent->severity));
    diag_put_repeated(canvas->out, '^', diag_max(end - x, 1));
    diag_end_row(canvas);
}
