/* diag_mismatch adds two named values to a report, and the rest of this file draws them with their
 * differences marked:
 *
 *     = expected: fn(i32, Vec<String>, bool) -> u8
 *     =    found: fn(i64, Vec<String>, bool) -> u16
 *                     ^^                         ^^
 *
 * The latest layout compares values of several lines line by line. Equal lines have no name:
 *
 *     =           {
 *     = expected:   b: string
 *     =    found:   b: float
 *                      ^^^^^
 *     =           }
 *
 * In the report, a mismatch is two sibling notes whose messages are "NAME: VALUE". */
#include "render/compare.h"
#include "render/format.h"
#include "render/line_diff.h"
#include "render/rows.h"
#include "unicode/lookalike.h"

/* How many equal lines are shown before and after lines that differ. */
enum { EQUAL_LINES_SHOWN = 2 };

/* A mismatch that is being drawn. In each array, index 0 is the upper value and 1 the lower. */
typedef struct mismatch {
    diag_canvas *canvas;
    const diag_outline *at;
    bool is_rich;          /* rows start with "=" and get a row of marks; else they have headers */
    diag_highlight accent; /* the colour of the report's severity */
    diag_slice names[2];   /* each ends in ": " */
    diag_slice values[2];
    size_t name_width;   /* the cells that names are padded to; 0 for no padding */
    size_t room;         /* the cells that are left for a value */
    diag_row rows[2];    /* the two texts being compared: whole values, or one line of each */
    diag_comparison how; /* how those rows are drawn */
} mismatch;

/* Splits the messages of the note `upper` and of its next sibling into names and values. The names
 * are aligned, and the values get the rest of the row. */
static mismatch split_names_and_values(diag_canvas *canvas, const diag_outline *at,
                                       const diag_report *upper, bool is_rich) {
    mismatch m = {canvas, at, is_rich, .accent = diag_highlight_of(upper->parent->severity)};
    const diag_report *note = upper;
    for (size_t i = 0; i < 2; i++, note = note->next_sibling) {
        m.names[i] = (diag_slice){note->message.bytes, note->value_offset};
        m.values[i] = diag_slice_from(note->message, note->value_offset);
        m.name_width = diag_max(m.name_width, diag_width(m.names[i]));
    }
    m.room = diag_room_after(canvas, diag_gutter_width(canvas) + at->indent + m.name_width);
    return m;
}

/* Prepares `m->rows` and `m->how` to draw `upper` and `lower` as one row each. The two texts are
 * compared as if one edit had replaced all of `upper` by `lower`. */
static void compare_texts(mismatch *m, diag_slice upper, diag_slice lower, uint32_t tab_width) {
    for (size_t i = 0; i < 2; i++) {
        diag_side side = {.is_new = i == 1, .unread = upper, .old_text = upper, .new_text = lower};
        diag_next_row(&side, tab_width, &m->rows[i]);
    }
    m->how = (diag_comparison){.canvas = m->canvas,
                               .tab_width = tab_width,
                               .from = upper.bytes,
                               .is_value = true,
                               .first_cut = DIAG_HIGHLIGHT_SECONDARY,
                               .is_alike = m->rows[0].look == m->rows[1].look &&
                                           m->rows[0].hash != m->rows[1].hash};
    if (m->is_rich && diag_features_of(m->canvas)->color_differences)
        m->how.changed = m->accent;
}

/* If either row is too long for the room, makes both start shortly before their first difference,
 * and cuts the text between differences as far as that brings more of them into view. */
static void bring_differences_into_view(mismatch *m) {
    m->how.room = m->room;
    if (!diag_pass_over_row(&m->how, &m->rows[0], DIAG_PASS_MEASURE).is_cut &&
        !diag_pass_over_row(&m->how, &m->rows[1], DIAG_PASS_MEASURE).is_cut)
        return;
    diag_side side = m->rows[0].side;
    diag_side_piece first;
    if (diag_next_piece(&side, &first) && !first.is_changed)
        m->how.from = diag_fit_tail(first.text, m->room / 3, m->how.tab_width).bytes;
    m->how.room = m->room - DIAG_CUT_WIDTH;
    diag_narrow_to_changes(&m->how, &m->rows[0]);
    diag_narrow_to_changes(&m->how, &m->rows[1]);
}

/* Starts a row with a footer or a header, and then `name`, aligned to the right. Returns the indent
 * for any later rows of the value. */
static size_t begin_value_row(const mismatch *m, diag_slice name) {
    size_t indent = m->is_rich ? diag_begin_footer(m->canvas, m->at->indent, DIAG_HIGHLIGHT_NOTE)
                               : diag_draw_header(m->canvas, m->at, DIAG_NOTE, false);
    if (!m->is_rich)
        diag_set_highlight(m->canvas, DIAG_HIGHLIGHT_PLAIN);
    if (m->name_width > 0)
        diag_put_repeated(m->canvas->out, ' ', m->name_width - diag_width(name));
    diag_put_escaped(m->canvas->out, name);
    return indent + m->name_width;
}

/* Draws `name` and `m->rows[index]` as one row. Returns the number of differences that did not fit.
 * Cells are reserved for a final "..." only if the row is too long. */
static size_t draw_value_row(mismatch *m, diag_slice name, size_t index) {
    begin_value_row(m, name);
    m->how.room = m->room;
    if (diag_pass_over_row(&m->how, &m->rows[index], DIAG_PASS_MEASURE).is_cut)
        m->how.room -= DIAG_CUT_WIDTH;
    size_t hidden = diag_pass_over_row(&m->how, &m->rows[index], DIAG_PASS_TEXT).hidden;
    diag_end_row(m->canvas);
    return hidden;
}

/* Draws a footer such as "3 more rows not shown", or a note in the other formats. */
static void draw_omitted(const mismatch *m, const char *prefix, size_t count, const char *noun) {
    diag_count_text text;
    if (m->is_rich)
        diag_draw_left_out(m->canvas, m->at->indent, prefix, count, noun);
    else if (count > 0)
        diag_draw_note(m->canvas, diag_say_left_out(&text, prefix, count, noun),
                       diag_draw_header(m->canvas, m->at, DIAG_NOTE, false));
}

/* Draws the two rows that compare_texts prepared. The rich format marks the differences below. */
static void draw_compared_rows(mismatch *m) {
    bring_differences_into_view(m);
    size_t hidden = draw_value_row(m, m->names[0], 0);
    hidden = diag_max(hidden, draw_value_row(m, m->names[1], 1));
    if (m->is_rich && diag_pass_over_row(&m->how, &m->rows[1], DIAG_PASS_MEASURE).has_marks) {
        diag_put_repeated(m->canvas->out, ' ',
                          diag_gutter_width(m->canvas) + m->at->indent + m->name_width);
        m->how.changed = m->accent;
        diag_pass_over_row(&m->how, &m->rows[1], DIAG_PASS_MARKS);
        diag_end_row(m->canvas);
    }
    draw_omitted(m, "", hidden, "difference");
}

/* ---- Line by line ---- */

/* Returns true if the layout compares line by line, and a value has several lines. */
static bool has_several_lines(const mismatch *m) {
    return diag_features_of(m->canvas)->mismatch_by_line && !diag_escapes_newlines(m->canvas) &&
           (diag_count_lines(m->values[0]) > 1 || diag_count_lines(m->values[1]) > 1);
}

/* Draws a line that is not compared with another one, in the colour `highlight`. */
static void draw_single_line(mismatch *m, diag_slice name, diag_slice line,
                             diag_highlight highlight) {
    line.size -= diag_ends_with(line, diag_string("\r"));
    compare_texts(m, line, line, diag_style_of(m->canvas)->tab_width);
    m->how.kept = highlight;
    draw_value_row(m, name, 0);
}

/* Reads the lines that both values have next. It draws those that are near a difference, and "..."
 * in place of the others. */
static void draw_equal_lines(mismatch *m, diag_line_reader readers[2], bool follows_difference) {
    size_t count = diag_count_equal_lines(readers);
    size_t head = follows_difference ? EQUAL_LINES_SHOWN : 0;
    size_t tail = readers[0].left > count || readers[1].left > count ? EQUAL_LINES_SHOWN : 0;
    for (size_t i = 0; i < count; i++) {
        diag_slice line = diag_read_diff_line(&readers[0]);
        diag_read_diff_line(&readers[1]);
        if (i < head || i + tail >= count || count == head + tail + 1)
            draw_single_line(m, diag_string(""), line, DIAG_HIGHLIGHT_PLAIN);
        else if (i == head)
            draw_single_line(m, diag_string(""), diag_string(DIAG_CUT_MARK),
                             DIAG_HIGHLIGHT_SECONDARY);
    }
}

/* Reads and draws the next of the differing lines, of which each value has `counts[i]` left. While
 * both values have some, it compares a line of each. */
static void draw_differing_line(mismatch *m, diag_line_reader readers[2], const size_t counts[2]) {
    if (counts[0] == 0 || counts[1] == 0) {
        size_t i = counts[0] == 0;
        diag_slice line = diag_read_diff_line(&readers[i]);
        /* An extra empty line is shown as the newline that made it. */
        draw_single_line(m, m->names[i], line.size > 0 ? line : diag_string("<LF>"), m->accent);
        return;
    }
    diag_slice upper = diag_read_diff_line(&readers[0]);
    diag_slice lower = diag_read_diff_line(&readers[1]);
    if (diag_ends_with(upper, diag_string("\r")) && diag_ends_with(lower, diag_string("\r"))) {
        upper.size--;
        lower.size--;
    }
    compare_texts(m, upper, lower, diag_style_of(m->canvas)->tab_width);
    draw_compared_rows(m);
}

/* Draws the lines in which the two values differ, with a few equal lines around them. After
 * max_rows differing lines it stops, and counts the lines that remain. */
static void draw_line_by_line(mismatch *m) {
    diag_line_reader readers[2];
    size_t counts[2] = {0, 0}; /* the lines that are left in the current difference */
    diag_begin_line_diff(readers, m->values);
    for (size_t drawn = 0;; drawn++) {
        bool starts_difference = counts[0] + counts[1] == 0;
        if (starts_difference)
            draw_equal_lines(m, readers, drawn > 0);
        size_t left = diag_max(readers[0].left, readers[1].left);
        if (left == 0 || drawn == diag_style_of(m->canvas)->max_rows) {
            draw_omitted(m, "... ", left, "row");
            return;
        }
        if (starts_difference)
            diag_count_differing_lines(readers, counts);
        draw_differing_line(m, readers, counts);
        counts[0] -= counts[0] > 0;
        counts[1] -= counts[1] > 0;
    }
}

/* ---- The formats ---- */

/* Draws each value as an ordinary message, with nothing marked. */
static void draw_plain_values(const mismatch *m) {
    for (size_t i = 0; i < 2; i++)
        diag_draw_note(m->canvas, m->values[i], begin_value_row(m, m->names[i]));
}

/* If the layout asks for it and the two values are the same text, adds a note that says so. */
static void note_equal_values(const mismatch *m) {
    if (diag_features_of(m->canvas)->note_equal_values &&
        diag_slice_equals(m->values[0], m->values[1]))
        diag_draw_note(m->canvas, diag_string("the two values print the same"),
                       m->is_rich ? diag_begin_rich_note(m->canvas, m->at, DIAG_NOTE, false)
                                  : diag_draw_header(m->canvas, m->at, DIAG_NOTE, false));
}

static void draw_rich_mismatch(diag_canvas *canvas, const diag_outline *at,
                               const diag_report *upper) {
    mismatch m = split_names_and_values(canvas, at, upper, true);
    if (!has_several_lines(&m)) {
        compare_texts(&m, m.values[0], m.values[1], 0);
        draw_compared_rows(&m);
    } else if (diag_slice_equals(m.values[0], m.values[1])) {
        draw_plain_values(&m);
    } else {
        draw_line_by_line(&m);
    }
    note_equal_values(&m);
}

/* In the classic and short formats a mismatch is two ordinary notes, unless those could hide the
 * difference. That happens if max_rows would cut a value, or if the values would look alike. */
static void draw_classic_mismatch(diag_canvas *canvas, const diag_outline *at,
                                  const diag_report *upper) {
    mismatch m = split_names_and_values(canvas, at, upper, false);
    compare_texts(&m, m.values[0], m.values[1], 0);
    size_t lines = diag_max(diag_count_lines(m.values[0]), diag_count_lines(m.values[1]));
    bool is_long = lines > diag_style_of(canvas)->max_rows && !diag_escapes_newlines(canvas);
    bool hides_tab = diag_features_of(canvas)->expand_tabs &&
                     (memchr(m.values[0].bytes, '\t', m.values[0].size) ||
                      memchr(m.values[1].bytes, '\t', m.values[1].size));
    bool is_by_line = has_several_lines(&m);
    bool is_plain =
        !is_long && !hides_tab && !m.how.is_alike && !diag_look_the_same(m.values[0], m.values[1]);
    if (is_plain || (is_by_line && diag_slice_equals(m.values[0], m.values[1]))) {
        diag_draw_note(canvas, upper->message, diag_draw_header(canvas, at, DIAG_NOTE, false));
        diag_draw_note(canvas, upper->next_sibling->message,
                       diag_draw_header(canvas, at, DIAG_NOTE, false));
    } else if (is_by_line) {
        draw_line_by_line(&m);
    } else {
        m.name_width = 0;
        m.room = is_long ? diag_room_after(canvas, 0) : INT32_MAX;
        draw_compared_rows(&m);
    }
    note_equal_values(&m);
}

/* ---- The public call ---- */

/* Adds the note "NAME: VALUE" to `report`. Returns NULL if the note is inert. */
static diag_report *add_named_value(diag_report *report, const char *name, const char *value) {
    name = diag_string(name).bytes;
    diag_report *note = diag_note(report, diag_nowhere(), "%s: %s", name, diag_string(value).bytes);
    if (!diag_is_live(note))
        return NULL;
    note->value_offset = diag_min(strlen(name) + 2, note->message.size);
    return note;
}

/* If only one of the two notes can be allocated, it remains an ordinary note. */
void diag_mismatch(diag_report *report, const char *left_name, const char *left,
                   const char *right_name, const char *right) {
    static const diag_mismatch_drawing mismatch_drawing = {
        {[DIAG_FORMAT_RICH] = draw_rich_mismatch,
         [DIAG_FORMAT_CLASSIC] = draw_classic_mismatch,
         [DIAG_FORMAT_SHORT] = draw_classic_mismatch}};
    diag_report *upper = add_named_value(report, left_name, left);
    diag_report *lower = add_named_value(report, right_name, right);
    if (upper && lower) {
        upper->role = lower->role = DIAG_ROLE_MISMATCH;
        upper->drawing = lower->drawing = &mismatch_drawing;
    }
}
