/* Builds a fix from its edits. Each edit is checked and copied when it is added. The edits are
 * sorted and checked against one another only when the fix is first read, which is called settling
 * the fix. One bad edit drops the whole fix, since half of a fix would break the user's code. */
#include "diag/reports.h"
#include "source/lines.h"

#include <stdlib.h>

/* Returns whether a fix may edit `loc`: the text must be editable, and the span must have needed no
 * repair. Offset 0 is the exception: repair moves it past a byte order mark, so that the edit does
 * not delete the mark. */
static bool is_valid_edit_span(diag_loc loc, diag_loc repaired) {
    return diag_is_editable(loc) && loc.start <= loc.end &&
           (loc.start == repaired.start || loc.start == 0) &&
           (loc.end == repaired.end || loc.end == 0);
}

/* Returns the line ending to use for new lines at `offset`. It is the ending of that line, or of
 * the line above if that is the last line, and is empty in a text of one line. A lone CR may be a
 * stray character in a file with other endings, so in that case the first line decides. */
static diag_slice line_ending_near(const diag_source *source, uint32_t offset) {
    diag_line line = diag_line_at(source, offset);
    if (line.end == source->text.size)
        line = diag_line_by_number(source, line.number - 1);
    if (diag_slice_is(diag_line_ending(source, line), "\r"))
        line = diag_line_by_number(source, 1);
    return diag_line_ending(source, line);
}

/* Removes one byte, or both bytes of a CRLF, from the start of `text`, and returns it. Any line
 * ending is returned as LF. */
static char take_byte_or_ending(diag_slice *text) {
    char c = text->bytes[0];
    *text = diag_slice_from(*text, diag_starts_with(*text, diag_string("\r\n")) ? 2 : 1);
    return (char)(c == '\r' ? '\n' : c);
}

/* Returns whether two texts are equal if LF, CRLF and CR count as the same. */
static bool differs_only_in_endings(diag_slice a, diag_slice b) {
    while (a.size > 0 && b.size > 0)
        if (take_byte_or_ending(&a) != take_byte_or_ending(&b))
            return false;
    return a.size == b.size;
}

/* Copies an edit's new text into the arena, with each LF or CRLF replaced by the source's own line
 * ending. Doing that here gives every output the same text. An edit that changes nothing except
 * line endings is meant to change them, so it is copied as it is. Returns false if allocation
 * fails. */
static bool store_new_text(diag_arena *arena, diag_loc loc, diag_slice text, diag_slice *stored) {
    diag_slice ending = diag_string("");
    if (memchr(text.bytes, '\n', text.size) &&
        !differs_only_in_endings(diag_loc_real_text(loc), text))
        ending = line_ending_near(diag_source_of(loc), loc.start);
    if (ending.size == 0)
        return diag_arena_copy(arena, text, stored);
    diag_heap heap = diag_arena_heap(arena);
    diag_text copy = {.heap = &heap};
    diag_text_reserve(&copy, text.size);
    while (text.size > 0) {
        bool is_ending = text.bytes[0] == '\n' || diag_starts_with(text, diag_string("\r\n"));
        diag_put(&copy, is_ending ? ending : (diag_slice){text.bytes, 1});
        take_byte_or_ending(&text);
    }
    stored->bytes = diag_text_string(&copy);
    stored->size = copy.size;
    return !copy.failed;
}

/* Returns the source under which the fix stores an edit to `given`. Several sources may be one
 * file, and all the edits of a file are stored under the first of them that the fix used. Most
 * fixes edit one source, so the table of files is only made for a second. Returns NULL if
 * allocation fails. */
static const diag_source *source_for_edit(diag_arena *arena, diag_fix *fix,
                                          const diag_source *given) {
    const diag_numbered_edit *first = fix->edits.items;
    if (!fix->files) {
        if (!first || first->given == given)
            return given;
        fix->files = diag_arena_array(arena, 1, sizeof *fix->files);
        if (!fix->files || !diag_file_of(arena, fix->files, first->given))
            return NULL;
    }
    return diag_file_of(arena, fix->files, given);
}

void diag_fix_replace(diag_fix *fix, diag_loc loc, const char *text, size_t size) {
    diag_arena *arena = fix && !fix->is_dropped ? diag_arena_if_open(fix->report) : NULL;
    if (!arena)
        return;
    loc = diag_loc_to_store(fix->report, loc);
    diag_loc repaired = diag_loc_repair(loc);
    const diag_source *given = diag_source_of(loc);
    const diag_source *file =
        is_valid_edit_span(loc, repaired) ? source_for_edit(arena, fix, given) : NULL;
    diag_slice stored;
    fix->is_dropped = !file || !store_new_text(arena, repaired, diag_slice_of(text, size), &stored);
    if (fix->is_dropped)
        return;
    repaired.origin = file == given ? loc.origin : &file->origin;
    diag_numbered_edit edit = {{repaired, stored.bytes, stored.size}, given, fix->edits.count};
    fix->is_dropped = !diag_arena_push(arena, &fix->edits, &edit, sizeof edit);
    fix->is_settled = false;
}

/* An invalid span is passed on unchanged, so that diag_fix_replace drops the fix. */
void diag_fix_insert(diag_fix *fix, diag_loc loc, const char *text, size_t size) {
    if (is_valid_edit_span(loc, diag_loc_repair(loc)))
        loc.end = loc.start;
    diag_fix_replace(fix, loc, text, size);
}

void diag_fix_delete(diag_fix *fix, diag_loc loc) {
    diag_fix_replace(fix, loc, "", 0);
}

/* Returns the span of the whole lines that `loc` is on, with the last one's line ending, if they
 * hold nothing else but blanks and can safely be deleted. Otherwise it returns `loc`. `loc` is
 * repaired, and has text. */
static diag_loc widen_to_whole_lines(diag_loc loc) {
    const diag_source *source = diag_source_of(loc);
    diag_line first = diag_line_at(source, loc.start);
    diag_line last = diag_line_at(source, loc.end);
    /* If the span ends in a line ending, `last` is the next line, which is not one of its own. */
    bool has_line_ending = loc.end > loc.start && loc.end == last.start;
    if (diag_trim(diag_real_slice(source, first.start, loc.start)).size > 0 ||
        (!has_line_ending && diag_trim(diag_real_slice(source, loc.end, last.end)).size > 0))
        return loc;
    if (first.number > 1) {
        /* gcc and clang continue a line even if there are blanks after its backslash. */
        diag_line above = diag_line_by_number(source, first.number - 1);
        diag_slice code = diag_trim(diag_real_slice(source, above.start, above.end));
        if (diag_ends_with(code, diag_string("\\")))
            return loc;
    }
    return (diag_loc){loc.origin, first.start,
                      has_line_ending ? loc.end : diag_line_limit(source, last)};
}

/* An invalid span is passed on unchanged, so that diag_fix_delete drops the fix. */
void diag_fix_delete_statement(diag_fix *fix, diag_loc loc) {
    diag_loc repaired = diag_loc_repair(loc);
    diag_fix_delete(fix, is_valid_edit_span(loc, repaired) ? widen_to_whole_lines(repaired) : loc);
}

int diag_edit_compare(const diag_edit *a, const diag_edit *b) {
    int order = diag_source_compare(diag_source_of(a->loc), diag_source_of(b->loc));
    if (order == 0)
        order = diag_order(a->loc.start, b->loc.start);
    return order != 0 ? order : diag_order(a->loc.end, b->loc.end);
}

bool diag_edit_equals(const diag_edit *a, const diag_edit *b) {
    return diag_edit_compare(a, b) == 0 && diag_slice_equals(diag_edit_text(a), diag_edit_text(b));
}

/* Orders edits for qsort: by span, and then in the order of the calls. */
static int compare_numbered_edits(const void *left, const void *right) {
    const diag_numbered_edit *a = left;
    const diag_numbered_edit *b = right;
    int order = diag_edit_compare(&a->edit, &b->edit);
    return order != 0 ? order : diag_order(a->number, b->number);
}

/* Returns whether the sorted `edits` already have an edit equal to `next` that was given through
 * another source of the same file. This happens when a fix edits both copies of a header that was
 * included twice. */
static bool is_made_in_other_source(const diag_numbered_edit *edits, size_t count,
                                    const diag_numbered_edit *next) {
    for (; count > 0 && edits[count - 1].edit.loc.start == next->edit.loc.start; count--)
        if (edits[count - 1].given != next->given &&
            diag_edit_equals(&edits[count - 1].edit, &next->edit))
            return true;
    return false;
}

/* Removes the edits that are repeated through another source, and merges deletions that overlap.
 * Returns false if any other edits overlap. The remaining edits are numbered again from 0. */
static bool merge_sorted_edits(diag_fix *fix) {
    diag_numbered_edit *edits = fix->edits.items;
    bool may_repeat = fix->files && diag_has_repeated_file(fix->files);
    size_t kept = 1;
    for (size_t i = 1; i < fix->edits.count; i++) {
        diag_edit *last = &edits[kept - 1].edit;
        diag_edit next = edits[i].edit;
        if (may_repeat && is_made_in_other_source(edits, kept, &edits[i]))
            continue;
        if (diag_source_of(next.loc) != diag_source_of(last->loc) ||
            next.loc.start >= last->loc.end) {
            edits[kept] = (diag_numbered_edit){next, edits[i].given, kept};
            kept++;
        } else if (last->size == 0 && next.size == 0) {
            last->loc.end = (uint32_t)diag_max(last->loc.end, next.loc.end);
        } else {
            return false;
        }
    }
    edits[0].number = 0;
    fix->edits.count = kept;
    return true;
}

/* Returns whether the fix removes hidden bytes and also writes text. That text is often the secret
 * again, for example in quotes, and every output would show it. The two may be separate edits, as
 * in a fix that moves a line. */
static bool rewrites_hidden_bytes(const diag_fix *fix) {
    bool removes_secret = false;
    bool writes_text = false;
    DIAG_ITEMS (const diag_numbered_edit, numbered, fix->edits) {
        diag_loc loc = numbered->edit.loc;
        removes_secret |=
            loc.start < loc.end && diag_is_hidden(diag_span(numbered->given, loc.start, loc.end));
        writes_text |= numbered->edit.size > 0;
    }
    return removes_secret && writes_text;
}

/* Sorts and merges the fix's edits, unless that has been done since the last was added. Returns
 * false if the fix is dropped or has no edit. Settling on the first read, instead of after each
 * edit, makes n edits cost n log n in any order. */
static bool settle_fix(diag_fix *fix) {
    if (fix->is_dropped || fix->edits.count == 0)
        return false;
    if (!fix->is_settled) {
        int error = errno; /* qsort may allocate, and fail */
        qsort(fix->edits.items, fix->edits.count, sizeof(diag_numbered_edit),
              compare_numbered_edits);
        errno = error;
        fix->is_dropped = !merge_sorted_edits(fix);
        fix->is_settled = true;
    }
    /* This is checked on every read, because bytes may be hidden after the fix is settled. */
    return !fix->is_dropped && !rewrites_hidden_bytes(fix);
}

diag_fix *diag_fix_make(diag_report *report, diag_confidence confidence, diag_message title,
                        const struct diag_fix_drawing *drawing) {
    diag_arena *arena = diag_arena_if_open(report);
    diag_fix *fix = arena ? diag_arena_array(arena, 1, sizeof *fix) : NULL;
    if (!fix || !diag_arena_print(arena, title, &fix->title))
        return NULL;
    fix->report = report;
    fix->settle = settle_fix;
    fix->drawing = drawing;
    fix->confidence =
        confidence == DIAG_FIX_LIKELY || confidence == DIAG_FIX_SAFE ? confidence : DIAG_FIX_SKETCH;
    *(report->last_fix ? &report->last_fix->next : &report->first_fix) = fix;
    report->last_fix = fix;
    return fix;
}
