/* Draws one excerpt of the rich format, line by line. plan.h has a picture of rails, arms and
 * segments. On a line with several captions, all but the last hang below their underlines:
 *
 *       1 | total = count + name * 2
 *         |         ----- ^ -------- a string     this caption is beside its underline
 *         |         |     |                       these are connectors
 *         |         |     no such operator        these captions hang
 *         |         an integer
 */
#include "render/format.h"
#include "render/rows.h"

/* A hanging caption moves left until it has WIDE_CAPTION cells to wrap in. It stays to the right
 * of another caption's connector if that leaves it at least NARROW_CAPTION cells. */
enum { WIDE_CAPTION = 40, NARROW_CAPTION = 12 };

/* The characters that rails and arms are drawn with. glyph_sets has the ASCII and the Unicode
 * set. */
typedef struct glyph_set {
    char upright[4], across[4], crossing[4], rail_start[4], short_start[4], rail_end[4];
} glyph_set;

static const glyph_set glyph_sets[] = {
    {"|", "_", "|", " ", "/", "|"},
    {"\xE2\x94\x82", "\xE2\x94\x80", "\xE2\x94\xBC", "\xE2\x95\xAD", "\xE2\x95\xAD",
     "\xE2\x95\xB0"}, /* │─┼╭╭╰ */
};

/* The state of an excerpt that is being drawn. Cell 0 is the one after the gutter's bar, and
 * rail number N is in cell N + 1. */
typedef struct drawing {
    diag_canvas *canvas;
    const glyph_set *glyphs;
    const diag_mark *rails[DIAG_MAX_RAILS]; /* the mark on each rail, or NULL while it is free */
    size_t rail_count;
    size_t origin;     /* the cell where the source text starts */
    size_t room;       /* the cells that the source text may take */
    size_t cut_indent; /* the bytes of common indentation that are left out */
    size_t x; /* the next cell in this row; blanks are written only when something follows */
} drawing;

/* Writes spaces up to cell `x`, unless the row has reached that cell already. */
static inline void move_to(drawing *d, size_t x) {
    if (x > d->x) {
        diag_put_repeated(d->canvas->out, ' ', x - d->x);
        d->x = x;
    }
}

/* Writes a glyph, without updating `d->x`. An ASCII glyph avoids the call to strlen. */
static inline void put_glyph(drawing *d, const char *glyph) {
    if (glyph[1] == '\0')
        diag_put_char(d->canvas->out, glyph[0]);
    else
        diag_put_string(d->canvas->out, glyph);
}

/* Writes a glyph `count` times, without updating `d->x`. */
static void put_glyphs(drawing *d, const char *glyph, size_t count) {
    if (glyph[1] == '\0')
        diag_put_repeated(d->canvas->out, glyph[0], count);
    else
        while (count-- > 0)
            put_glyph(d, glyph);
}

/* Draws a glyph in cell `x`, in the colour of `mark`. */
static inline void draw_glyph(drawing *d, size_t x, const char *glyph, const diag_mark *mark) {
    move_to(d, x);
    diag_set_highlight(d->canvas, diag_highlight_of_mark(d->canvas, mark));
    put_glyph(d, glyph);
    d->x++;
}

/* Draws the vertical line of each open rail from number `rail` up to, but not including, `end`. */
static inline void draw_rails(drawing *d, size_t rail, size_t end) {
    for (; rail < end; rail++)
        if (d->rails[rail])
            draw_glyph(d, 1 + rail, d->glyphs->upright, d->rails[rail]);
}

/* Draws the gutter's bar and the first `count` rails. */
static inline void draw_margin(drawing *d, size_t count) {
    put_glyph(d, d->glyphs->upright);
    d->x = 0;
    draw_rails(d, 0, count);
}

/* Starts a row that has no line number, with the gutter and all open rails. */
static void begin_row(drawing *d) {
    diag_draw_line_number(d->canvas, 0);
    draw_margin(d, d->rail_count);
}

/* Draws the row "... |", which replaces source lines that are left out. */
static void draw_gap(drawing *d) {
    diag_put_repeated(d->canvas->out, ' ', d->canvas->digits - 1);
    diag_draw_cut(d->canvas);
    diag_put_char(d->canvas->out, ' ');
    draw_margin(d, d->rail_count);
    diag_end_row(d->canvas);
}

/* ---- Captions ---- */

/* The segments of a line whose captions have yet to be drawn. Captions are drawn from right to
 * left, so these are always the line's first `count` segments. Not all of those have a caption,
 * but the last one does. */
typedef struct hanging {
    const diag_segment *segments;
    size_t count;
} hanging;

/* Returns true if `segment` is an underline with a caption. The caption of a mark that covers
 * several lines is drawn by close_rail instead. */
static bool has_hanging_caption(const diag_segment *segment) {
    return segment->kind == DIAG_SEGMENT_WHOLE && segment->mark->caption.size > 0;
}

/* Returns the first `count` segments, without those at the end that have no caption to hang. */
static hanging trim_hanging(const diag_segment *segments, size_t count) {
    while (count > 0 && !has_hanging_caption(&segments[count - 1]))
        count--;
    return (hanging){segments, count};
}

/* Starts a row, and draws the connector of each pending caption that is left of cell `before`.
 * Captions that hang from the same cell share one connector. Cells count from the start of the
 * source text here. */
static void begin_caption_row(drawing *d, hanging pending, size_t before) {
    begin_row(d);
    for (size_t i = 0; i < pending.count; i++) {
        const diag_segment *segment = &pending.segments[i];
        bool is_shared =
            i + 1 < pending.count && has_hanging_caption(segment + 1) && segment[1].x == segment->x;
        if (has_hanging_caption(segment) && !is_shared && segment->x < before &&
            d->origin + segment->x >= d->x)
            draw_glyph(d, d->origin + segment->x, d->glyphs->upright, segment->mark);
    }
}

/* Draws the caption of `mark`, wrapped so that each row starts in cell `x` of the source text,
 * with the connectors of the `pending` captions to its left. With `is_beside`, the first row
 * continues the row that is open. */
static void draw_caption(drawing *d, const diag_mark *mark, size_t x, hanging pending,
                         bool is_beside) {
    diag_count_text count;
    diag_wrapper wrapper = {d->canvas->theme, mark->caption, .width = d->room - x};
    for (size_t rows = 0; wrapper.text.size > 0; rows++) {
        if (rows == diag_style_of(d->canvas)->max_rows) {
            wrapper.text = diag_say_left_out(&count, "... ", diag_count_rows(wrapper), "row");
            wrapper.is_mid_line = false;
        }
        diag_slice row = diag_take_row(&wrapper);
        if (rows > 0 || !is_beside)
            begin_caption_row(d, pending, x);
        move_to(d, row.size > 0 ? d->origin + x : 0);
        diag_set_highlight(d->canvas, mark->has_help ? DIAG_HIGHLIGHT_HELP
                                                     : diag_highlight_of_mark(d->canvas, mark));
        diag_draw_text_row(d->canvas, row, wrapper.indent);
        diag_end_row(d->canvas);
    }
}

/* Ends the open row, after drawing the segment's caption beside it if it has one. The caller has
 * checked with fits_beside that the caption fits. */
static void end_row_with_caption(drawing *d, const diag_segment *segment, hanging pending) {
    if (segment->mark->caption.size > 0)
        draw_caption(d, segment->mark, segment->x_end + 1, pending, true);
    else
        diag_end_row(d->canvas);
}

/* Returns true if the segment's caption fits to the right of the segment. In the latest layout
 * the caption may wrap there, provided that at least WIDE_CAPTION cells are left. */
static bool fits_beside(const drawing *d, const diag_segment *segment) {
    size_t room = d->room - diag_min(d->room, segment->x_end + 1);
    bool wraps = diag_features_of(d->canvas)->wrap_captions && room >= WIDE_CAPTION;
    return room > 0 && diag_widest_row(d->canvas->theme, segment->mark->caption,
                                       wraps ? room : SIZE_MAX, room) <= room;
}

/* Returns the cell of the source text in which a hanging caption starts. That is under the start
 * of its segment if the caption has enough room there, and otherwise further left. It avoids
 * covering the nearest `pending` connector where it can. */
static size_t caption_cell(const drawing *d, const diag_segment *segment, hanging pending) {
    diag_slice caption = segment->mark->caption;
    size_t wanted = diag_max(
        diag_min(diag_widest_row(d->canvas->theme, caption, SIZE_MAX, d->room), WIDE_CAPTION), 1);
    wanted = diag_max(
        wanted, diag_widest_row(d->canvas->theme, caption, WIDE_CAPTION, d->room)); /* for a URL */
    size_t x = diag_min(segment->x, d->room - diag_min(wanted, d->room));
    while (pending.count > 0 && pending.segments[pending.count - 1].x == segment->x)
        pending = trim_hanging(pending.segments, pending.count - 1);
    if (pending.count == 0)
        return x;
    size_t clear = diag_min(pending.segments[pending.count - 1].x + 2, segment->x);
    return clear > x && clear + NARROW_CAPTION <= d->room ? clear : x;
}

/* ---- Marks on one line ---- */

/* Returns the segment whose underline is drawn in cell `x`, or NULL. Where underlines overlap, a
 * primary one wins, and otherwise the first. Sets `*until` to the next cell in which the answer
 * may be different. */
static const diag_segment *owner_of(const diag_segment *segments, size_t count, size_t x,
                                    size_t *until) {
    const diag_segment *owner = NULL;
    *until = SIZE_MAX;
    for (const diag_segment *segment = segments; segment < segments + count; segment++) {
        if (segment->kind != DIAG_SEGMENT_WHOLE || segment->x_end <= x)
            continue;
        *until = diag_min(*until, segment->x > x ? segment->x : segment->x_end);
        if (segment->x <= x && (!owner || segment->mark->is_primary))
            owner = segment;
    }
    return owner;
}

/* Draws the row of "^" and "-" under a source line, and leaves that row open. If no segment has
 * an underline, it draws nothing and returns false. */
static bool draw_underlines(drawing *d, const diag_segment *segments, size_t count) {
    size_t end = 0;
    for (size_t i = 0; i < count; i++)
        if (segments[i].kind == DIAG_SEGMENT_WHOLE)
            end = diag_max(end, segments[i].x_end);
    if (end == 0)
        return false;
    begin_row(d);
    for (size_t x = segments->x, until; x < end; x = until) {
        const diag_segment *owner = owner_of(segments, count, x, &until);
        if (!owner)
            continue;
        move_to(d, d->origin + x);
        diag_set_highlight(d->canvas, diag_highlight_of_mark(d->canvas, owner->mark));
        diag_put_repeated(d->canvas->out, owner->mark->is_primary ? '^' : '-', until - x);
        d->x += until - x;
    }
    return true;
}

/* Returns true if a caption beside the underline of `last` could not be mistaken for the caption
 * of another segment. No other underline may reach into or past that of `last`, or touch it with
 * the same character. */
static bool stands_alone(const diag_segment *last, const diag_segment *segments, size_t count) {
    for (const diag_segment *segment = segments; segment < segments + count; segment++)
        if (segment != last && segment->kind == DIAG_SEGMENT_WHOLE &&
            segment->x_end + (segment->mark->is_primary == last->mark->is_primary) > last->x)
            return false;
    return true;
}

/* Draws the underlines and captions of the marks that lie within one line. The rightmost caption
 * goes beside its underline if it can. The others hang below, from right to left, so that no
 * caption crosses a connector. */
static void draw_whole_marks(drawing *d, const diag_segment *segments, size_t count) {
    if (!draw_underlines(d, segments, count))
        return;
    hanging pending = trim_hanging(segments, count);
    const diag_segment *last = pending.count > 0 ? &segments[pending.count - 1] : NULL;
    if (last && stands_alone(last, segments, count) && fits_beside(d, last)) {
        pending = trim_hanging(segments, pending.count - 1);
        end_row_with_caption(d, last, pending);
    } else {
        diag_end_row(d->canvas);
    }
    if (pending.count > 0) {
        begin_caption_row(d, pending, SIZE_MAX);
        diag_end_row(d->canvas);
    }
    while (pending.count > 0) {
        last = &segments[pending.count - 1];
        pending = trim_hanging(segments, pending.count - 1);
        draw_caption(d, last->mark, caption_cell(d, last, pending), pending, false);
    }
}

/* ---- Marks over several lines ---- */

/* Draws the row that joins a rail to the start or end of its span, as in "|_____^". `corner` is
 * the glyph in the rail's own cell. The row is left open. */
static void draw_arm(drawing *d, const diag_segment *segment, const char *corner) {
    const diag_mark *mark = segment->mark;
    diag_draw_line_number(d->canvas, 0);
    draw_margin(d, mark->rail);
    draw_glyph(d, 1U + mark->rail, corner, mark);
    for (size_t rail = mark->rail + 1U; rail < d->rail_count; rail++)
        draw_glyph(d, d->x, d->rails[rail] ? d->glyphs->crossing : d->glyphs->across,
                   d->rails[rail] ? d->rails[rail] : mark);
    diag_set_highlight(d->canvas, diag_highlight_of_mark(d->canvas, mark));
    put_glyphs(d, d->glyphs->across, d->origin + segment->x - d->x);
    d->x = d->origin + segment->x;
    draw_glyph(d, d->x, mark->is_primary ? "^" : "-", mark);
}

/* Draws the arm to the end of a span that covers several lines, frees its rail, and draws its
 * caption beside or below the arm. */
static void close_rail(drawing *d, const diag_segment *segment) {
    hanging none = {segment, 0};
    draw_arm(d, segment, d->glyphs->rail_end);
    d->rails[segment->mark->rail] = NULL;
    if (segment->mark->caption.size == 0 || fits_beside(d, segment)) {
        end_row_with_caption(d, segment, none);
        return;
    }
    diag_end_row(d->canvas);
    draw_caption(d, segment->mark, caption_cell(d, segment, none), none, false);
}

/* Draws the arms of the spans that end or start on this line. It first closes rails, from the
 * innermost outwards, and then opens those that begin_source_row has not opened. */
static void draw_rail_marks(drawing *d, const diag_segment *segments, size_t count) {
    for (size_t rail = count > 0 ? d->rail_count : 0; rail-- > 0;)
        for (const diag_segment *segment = segments; segment < segments + count; segment++)
            if (segment->kind == DIAG_SEGMENT_END && segment->mark->rail == rail)
                close_rail(d, segment);
    for (const diag_segment *segment = segments; segment < segments + count; segment++) {
        if (segment->kind == DIAG_SEGMENT_START && d->rails[segment->mark->rail] != segment->mark) {
            draw_arm(d, segment, d->glyphs->rail_start);
            diag_end_row(d->canvas);
            d->rails[segment->mark->rail] = segment->mark;
        }
    }
}

/* ---- Lines ---- */

/* Returns true if an underline may need a cell beyond the line's text. That happens for a
 * segment at the end of the line, or on a character that has no width (any that is not ASCII may
 * be one). */
static bool may_overhang(const diag_window *window, const diag_segment *segments, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (segments[i].start == window->line.end ||
            (unsigned char)window->source->text.bytes[segments[i].start] >= 0x80)
            return true;
    return false;
}

/* Draws the gutter and the rails in front of a source line. In the latest layout, a span that
 * starts where the line's code starts opens its rail here with "/", and so needs no row for an
 * arm. */
static void begin_source_row(drawing *d, const diag_window *window, uint32_t number,
                             const diag_segment *segments, size_t count) {
    const diag_mark *opened = NULL;
    if (diag_features_of(d->canvas)->short_rails && count > 0 &&
        segments->kind == DIAG_SEGMENT_START && !d->rails[segments->mark->rail] &&
        segments->start - window->line.start <= diag_indent_of(window->source, window->line).size)
        opened = segments->mark;
    diag_draw_line_number(d->canvas, number);
    draw_margin(d, opened ? opened->rail : d->rail_count);
    if (!opened)
        return;
    d->rails[opened->rail] = opened;
    draw_glyph(d, 1U + opened->rail, d->glyphs->short_start, opened);
    draw_rails(d, opened->rail + 1U, d->rail_count);
}

/* Draws a source line with its underlines, captions and arms. If the line is too long to show
 * all of its segments at once, it is drawn again for the remaining ones. */
static void draw_line(drawing *d, const diag_excerpt *excerpt, diag_line line) {
    diag_segment all[DIAG_MAX_LABELS];
    diag_segment *segments = all;
    size_t count = diag_plan_segments(excerpt, line.number, segments);
    diag_window window;
    diag_window_init(&window, excerpt->marks->source, line, diag_style_of(d->canvas)->tab_width,
                     segments, count);
    window.shows_end = line.number == excerpt->last_code_line;
    if (d->cut_indent > 0)
        diag_window_cut_indent(&window, d->cut_indent, segments, count);
    size_t room = d->room - may_overhang(&window, segments, count);
    do {
        size_t shown = diag_window_choose(&window, room, segments, count);
        begin_source_row(d, &window, diag_mapped_line(excerpt->marks->mapping, line.number),
                         segments, shown);
        move_to(d, line.end > window.start ? d->origin : 0);
        diag_draw_window(d->canvas, &window);
        diag_end_row(d->canvas);
        draw_whole_marks(d, segments, shown);
        if (d->rail_count > 0)
            draw_rail_marks(d, segments, shown);
        segments += shown;
        count -= shown;
    } while (count > 0);
}

/* Returns the line with this `number`. To save a search of the line table, it takes the line
 * from a mark that starts or ends there, or steps on from `previous`, where it can. */
static diag_line line_to_show(const diag_excerpt *excerpt, diag_line previous, uint32_t number) {
    const diag_mark *marks = excerpt->marks;
    for (size_t i = 0; i < excerpt->count; i++)
        if (marks[i].first.number == number || marks[i].last.number == number)
            return marks[i].first.number == number ? marks[i].first : marks[i].last;
    bool is_next = previous.number > 0 && number == previous.number + 1;
    return is_next ? diag_line_after(marks->source, previous)
                   : diag_line_by_number(marks->source, number);
}

/* A cursor over the lines that an excerpt shows. Start with all zeroes. */
typedef struct shown_line {
    diag_line line;
    diag_line_range range; /* that it is in */
    bool follows_gap;
} shown_line;

/* Moves `at` to the next line that the excerpt shows. Returns false after the last one. */
static inline bool next_shown_line(const diag_excerpt *excerpt, shown_line *at) {
    if (at->line.number == excerpt->shown.last)
        return false;
    uint32_t number = at->line.number + 1;
    if (at->line.number == at->range.last) {
        at->range = diag_next_shown_lines(excerpt, at->line.number);
        number = at->range.first;
    }
    at->follows_gap = at->line.number > 0 && number > at->line.number + 1;
    at->line = line_to_show(excerpt, at->line, number);
    return true;
}

/* Returns how many bytes of indentation to cut from every line of the excerpt. That is the
 * indentation which all lines with code share, if it is deep, there are several such lines, and
 * at least one of them is too long. Otherwise it returns 0. */
static size_t common_indent_to_cut(const drawing *d, const diag_excerpt *excerpt) {
    const diag_source *source = excerpt->marks->source;
    diag_tabs tabs = {diag_style_of(d->canvas)->tab_width, false};
    /* Nearly always, the first mark's own line shows that there is no deep indentation. */
    if (!diag_is_deep_indent(diag_indent_of(source, excerpt->marks->first).size * tabs.width,
                             d->room))
        return 0;
    diag_slice common = {NULL, 0};
    size_t lines = 0;
    bool all_fit = true;
    for (shown_line at = {0}; next_shown_line(excerpt, &at);) {
        diag_slice indent = diag_indent_of(source, at.line);
        if (indent.size == at.line.end - at.line.start)
            continue;
        common = lines++ == 0 ? indent : common;
        while (!diag_starts_with(indent, common))
            common.size--;
        if (!diag_is_deep_indent(diag_fit(common, 0, SIZE_MAX, tabs).x, d->room))
            return 0;
        all_fit &= diag_fits(diag_source_slice(source, at.line.start, at.line.end), d->room, tabs);
    }
    return lines > 1 && !all_fit ? common.size : 0;
}

void diag_draw_excerpt(diag_canvas *canvas, const diag_excerpt *excerpt) {
    const diag_style *style = diag_style_of(canvas);
    size_t margin = excerpt->rail_count > 0 ? excerpt->rail_count + 1 : 0;
    drawing d = {.canvas = canvas,
                 .glyphs = &glyph_sets[style->unicode],
                 .rail_count = excerpt->rail_count,
                 .origin = 1 + margin,
                 .room = diag_room_after(canvas, diag_gutter_width(canvas) + margin)};
    if (excerpt->shown.first < excerpt->shown.last)
        d.cut_indent = common_indent_to_cut(&d, excerpt);
    for (shown_line at = {0}; next_shown_line(excerpt, &at);) {
        if (at.follows_gap)
            draw_gap(&d);
        draw_line(&d, excerpt, at.line);
    }
}
