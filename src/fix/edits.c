#include "source/lines.h"
#include "diag/reports.h"

#include <stdlib.h>

/* Offset 0 is sound though repair moves it past a BOM: that is how the BOM survives. */
static bool is_sound(diag_loc loc, diag_loc repaired) {
    return diag_is_editable(loc) && loc.start <= loc.end &&
           (loc.start == repaired.start || loc.start == 0) &&
           (loc.end == repaired.end || loc.end == 0);
}

/* That of the line at `offset`, or of the one above if it has none. Empty in a text of one line. A
 * lone CR may be a stray, so then the first line decides. */
static diag_slice line_ending_near(const diag_source *source, uint32_t offset) {
    diag_line line = diag_line_at(source, offset);
    if (line.end == source->text.size)
        line = diag_line_numbered(source, line.number - 1);
    if (diag_slice_is(diag_line_ending(source, line), "\r"))
        line = diag_line_numbered(source, 1);
    return diag_line_ending(source, line);
}

/* Takes one byte, or a CRLF. Every line ending comes back as LF. */
static char take_byte_or_ending(diag_slice *text) {
    char c = text->bytes[0];
    *text = diag_slice_from(*text, diag_starts_with(*text, diag_string("\r\n")) ? 2 : 1);
    return (char)(c == '\r' ? '\n' : c);
}

static bool differs_only_in_endings(diag_slice a, diag_slice b) {
    while (a.size > 0 && b.size > 0)
        if (take_byte_or_ending(&a) != take_byte_or_ending(&b))
            return false;
    return a.size == b.size;
}

/* Stores it with the source's line ending for each LF or CRLF, so that every output has the same
 * text. An edit that changes nothing but line endings is meant to, and stays as it is. */
static bool store_new_text(diag_arena *arena, diag_loc loc, diag_slice text, diag_slice *stored) {
    diag_slice ending = diag_string("");
    if (memchr(text.bytes, '\n', text.size) && !differs_only_in_endings(diag_loc_text(loc), text))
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

/* The source that has all of the fix's edits in this one's file. NULL if there is no memory. */
static const diag_source *file_to_edit(diag_arena *arena, diag_fix *fix, const diag_source *given) {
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
    diag_arena *arena = fix && !fix->is_dropped ? diag_arena_of(fix->report) : NULL;
    if (!arena)
        return;
    diag_loc repaired = diag_loc_repair(loc);
    const diag_source *given = diag_source_of(loc);
    const diag_source *file = is_sound(loc, repaired) ? file_to_edit(arena, fix, given) : NULL;
    diag_slice stored;
    fix->is_dropped = !file || !store_new_text(arena, repaired, diag_slice_of(text, size), &stored);
    if (fix->is_dropped)
        return;
    repaired.origin = file == given ? loc.origin : &file->origin;
    diag_numbered_edit edit = {{repaired, stored.bytes, stored.size}, given, fix->edits.count};
    fix->is_dropped = !diag_arena_push(arena, &fix->edits, &edit, sizeof edit);
    fix->is_settled = false;
}

void diag_fix_insert(diag_fix *fix, diag_loc loc, const char *text, size_t size) {
    if (is_sound(loc, diag_loc_repair(loc)))
        loc.end = loc.start;
    diag_fix_replace(fix, loc, text, size);
}

void diag_fix_delete(diag_fix *fix, diag_loc loc) {
    diag_fix_replace(fix, loc, "", 0);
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

static int compare_numbered_edits(const void *left, const void *right) {
    const diag_numbered_edit *a = left;
    const diag_numbered_edit *b = right;
    int order = diag_edit_compare(&a->edit, &b->edit);
    return order != 0 ? order : diag_order(a->number, b->number);
}

/* Whether one of the `count` edits before it is the same, and came through another source. */
static bool is_made_in_other_source(const diag_numbered_edit *edits, size_t count,
                                    const diag_numbered_edit *next) {
    for (; count > 0 && edits[count - 1].edit.loc.start == next->edit.loc.start; count--)
        if (edits[count - 1].given != next->given &&
            diag_edit_equals(&edits[count - 1].edit, &next->edit))
            return true;
    return false;
}

/* Drops repeats and merges deletions. False if other edits overlap. */
static bool merge_edits(diag_fix *fix) {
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

/* Done on the first read, not on each edit, so that any order of edits costs n log n. */
static bool settle_fix(diag_fix *fix) {
    if (fix->is_dropped || fix->edits.count == 0)
        return false;
    if (!fix->is_settled) {
        int error = errno; /* qsort may allocate, and fail */
        qsort(fix->edits.items, fix->edits.count, sizeof(diag_numbered_edit),
              compare_numbered_edits);
        errno = error;
        fix->is_dropped = !merge_edits(fix);
        fix->is_settled = true;
    }
    return !fix->is_dropped;
}

diag_fix *diag_fix_make(diag_report *report, diag_confidence confidence, diag_message title,
                        const struct diag_fix_drawing *drawing) {
    diag_arena *arena = diag_arena_of(report);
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
