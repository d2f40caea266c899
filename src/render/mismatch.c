/* Adds two values to a report, and draws them with the parts that differ marked:
 *
 *     = expected: fn(i32, Vec<String>, bool) -> u8
 *     =    found: fn(i64, Vec<String>, bool) -> u16
 *                     ^^                         ^^
 */
#include "unicode/lookalike.h"
#include "render/compare.h"
#include "render/format.h"
#include "render/rows.h"

typedef struct mismatch {
    diag_slice names[2], values[2]; /* a name ends in ": " */
    diag_row rows[2];
    diag_comparison how;
} mismatch;

static void read_mismatch(mismatch *m, diag_canvas *canvas, const diag_report *above) {
    const diag_report *nodes[] = {above, above->next_sibling};
    for (size_t i = 0; i < 2; i++) {
        m->names[i] = (diag_slice){nodes[i]->message.bytes, nodes[i]->value_offset};
        m->values[i] = diag_slice_from(nodes[i]->message, nodes[i]->value_offset);
    }
    for (size_t i = 0; i < 2; i++) {
        diag_side side = {i == 1, .unread = m->values[0], .old_text = m->values[0],
                          .new_text = m->values[1]};
        diag_next_row(&side, 0, &m->rows[i]);
    }
    m->how = (diag_comparison){.canvas = canvas,
                               .from = m->values[0].bytes,
                               .is_value = true,
                               .first_cut = DIAG_HIGHLIGHT_SECONDARY,
                               .is_alike = m->rows[0].look == m->rows[1].look &&
                                           m->rows[0].hash != m->rows[1].hash};
}

/* If either is too long, both start a little before their first difference. */
static void fit_mismatch(mismatch *m, size_t room) {
    m->how.room = room;
    if (!diag_pass_over_row(&m->how, &m->rows[0], DIAG_PASS_MEASURE).is_cut &&
        !diag_pass_over_row(&m->how, &m->rows[1], DIAG_PASS_MEASURE).is_cut)
        return;
    diag_side side = m->rows[0].side;
    diag_side_piece first;
    if (diag_next_piece(&side, &first) && !first.is_changed)
        m->how.from = diag_fit_tail(first.text, room / 3, 0).bytes;
    m->how.room = room - DIAG_CUT_WIDTH;
    diag_narrow_to_changes(&m->how, &m->rows[0]);
    diag_narrow_to_changes(&m->how, &m->rows[1]);
}

/* A value that ends within `room` needs no cells for a cut mark. Returns its hidden changes. */
static size_t draw_value(mismatch *m, size_t index, size_t room) {
    m->how.room = room;
    if (diag_pass_over_row(&m->how, &m->rows[index], DIAG_PASS_MEASURE).is_cut)
        m->how.room -= DIAG_CUT_WIDTH;
    size_t hidden = diag_pass_over_row(&m->how, &m->rows[index], DIAG_PASS_TEXT).hidden;
    diag_end_row(m->how.canvas);
    return hidden;
}

static void draw_rich_mismatch(diag_canvas *canvas, const diag_outline *at,
                               const diag_report *above) {
    mismatch m;
    read_mismatch(&m, canvas, above);
    size_t name_width = diag_max(diag_width(m.names[0]), diag_width(m.names[1]));
    size_t origin = diag_gutter_width(canvas) + at->indent + name_width;
    size_t room = diag_room_after(canvas, origin);
    size_t hidden = 0;
    fit_mismatch(&m, room);
    if (diag_is_latest(canvas))
        m.how.changed = diag_highlight_of(above->parent->severity);
    for (size_t i = 0; i < 2; i++) {
        diag_begin_footer(canvas, at->indent, DIAG_HIGHLIGHT_NOTE);
        diag_put_repeated(canvas->out, ' ', name_width - diag_width(m.names[i]));
        diag_put_escaped(canvas->out, m.names[i]);
        hidden = diag_max(hidden, draw_value(&m, i, room));
    }
    if (diag_pass_over_row(&m.how, &m.rows[1], DIAG_PASS_MEASURE).has_marks) {
        diag_put_repeated(canvas->out, ' ', origin);
        m.how.changed = diag_highlight_of(above->parent->severity);
        diag_pass_over_row(&m.how, &m.rows[1], DIAG_PASS_MARKS);
        diag_end_row(canvas);
    }
    diag_draw_left_out(canvas, at->indent, "", hidden, "difference");
}

/* They are two plain notes, unless those would look the same or be cut by the row budget. */
static void draw_classic_mismatch(diag_canvas *canvas, const diag_outline *at,
                                  const diag_report *above) {
    mismatch m;
    read_mismatch(&m, canvas, above);
    size_t rows =
        diag_max(diag_count_rows(m.values[0], SIZE_MAX), diag_count_rows(m.values[1], SIZE_MAX));
    bool is_long = rows > diag_style_of(canvas)->max_rows && !diag_escapes_newlines(canvas);
    bool is_unseen = is_long || m.how.is_alike || diag_look_the_same(m.values[0], m.values[1]);
    size_t room = is_long ? diag_room_after(canvas, 0) : INT32_MAX;
    size_t hidden = 0;
    if (is_unseen)
        fit_mismatch(&m, room);
    for (size_t i = 0; i < 2; i++, above = above->next_sibling) {
        size_t indent = diag_draw_header(canvas, at, DIAG_NOTE, false);
        if (!is_unseen) {
            diag_draw_note(canvas, above->message, indent);
            continue;
        }
        diag_set_highlight(canvas, DIAG_HIGHLIGHT_PLAIN);
        diag_put_escaped(canvas->out, m.names[i]);
        hidden = diag_max(hidden, draw_value(&m, i, room));
    }
    diag_count_text count;
    if (hidden > 0)
        diag_draw_note(canvas, diag_say_left_out(&count, "", hidden, "difference"),
                       diag_draw_header(canvas, at, DIAG_NOTE, false));
}

/* ---- The public call ---- */

static diag_report *add_side(diag_report *report, const char *name, const char *value) {
    name = diag_string(name).bytes;
    diag_report *side = diag_note(report, diag_nowhere(), "%s: %s", name, diag_string(value).bytes);
    if (!diag_is_live(side))
        return NULL;
    side->value_offset = diag_min(strlen(name) + 2, side->message.size);
    return side;
}

/* With memory for one side only, that one stays a plain note. */
void diag_mismatch(diag_report *report, const char *left_name, const char *left,
                   const char *right_name, const char *right) {
    static const diag_mismatch_drawing mismatch_drawing = {
        {[DIAG_FORMAT_RICH] = draw_rich_mismatch,
         [DIAG_FORMAT_CLASSIC] = draw_classic_mismatch,
         [DIAG_FORMAT_SHORT] = draw_classic_mismatch}};
    diag_report *above = add_side(report, left_name, left);
    diag_report *below = add_side(report, right_name, right);
    if (above && below) {
        above->role = below->role = DIAG_ROLE_MISMATCH;
        above->drawing = below->drawing = &mismatch_drawing;
    }
}
