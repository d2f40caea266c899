/* Plans the update: the edits that make a failing test file pass. rewrite.c then writes them.
 *
 * The difficulty is that directives refer to lines, so an edit must not change the line that
 * another directive means. New directives therefore go at the ends of existing lines. A line that
 * is left empty is deleted only if no place counts across it. Here the second line is left blank,
 * because deleting it would break the "@+2":
 *
 *     // expected-error@+2 {{unknown name}}
 *     // expected-warning {{no longer reported}}
 *     x = y */
#include "verify/verifier.h"

enum { LARGEST_SEARCHED_FILE = 256 * 1024 };

/* An actual in another source with the same path counts too, since a program may have loaded the
 * file twice. Its line number is usable only if the input's source is not remapped. */
uint32_t diag_stored_line_in(const diag_input *input, const diag_actual *actual) {
    const diag_source *source = input->source;
    if (diag_source_of(actual->loc) == source)
        return diag_line_at(source, diag_loc_repair(actual->loc).start).number;
    bool has_same_path = source->mappings.count == 0 && actual->where.path == input->path;
    return has_same_path && actual->where.line <= source->line_count ? actual->where.line : 0;
}

/* Sets insertion_line in the plan of each line. Two kinds of line cannot take a new comment, and
 * use the next line that can. After a final backslash, a comment would stop the line from being
 * continued. Inside a comment of several lines, a directive would belong to the first of them. */
static void find_insertion_lines(const diag_input *input) {
    uint32_t insertion_line = 0;
    for (uint32_t number = input->last_line; number >= input->first_line; number--) {
        diag_line_plan *plan = diag_plan_for_line(input, number);
        diag_line line = diag_line_by_number(input->source, number);
        bool is_continued = number < input->last_line && line.end > line.start &&
                            input->source->real_text.bytes[line.end - 1] == '\\';
        if (!is_continued && !plan->ends_in_long_comment)
            insertion_line = number;
        plan->insertion_line = insertion_line;
    }
}

/* The directive for a report outside the range goes at the start of the range. */
uint32_t diag_insertion_line(const diag_verifier *v, const diag_actual *actual) {
    uint32_t number = actual ? diag_stored_line_in(&v->range, actual) : 0;
    return diag_plan_for_line(&v->range, number > v->range.last_line ? 0 : number)->insertion_line;
}

/* If the directive has a near miss on another line, its target moves by the same distance. */
int64_t diag_updated_target(const diag_directive *d) {
    return d->target + (d->near_miss ? (int64_t)d->near_miss->where.line - d->where.line : 0);
}

/* Decides which directives are removed, which get a new place because of a near miss, and whether a
 * no-diagnostics must be added. Returns false if there is nothing to update. */
static bool decide_removals(diag_verifier *v) {
    size_t remaining = 0; /* how many directives will expect a report after the update */
    DIAG_ITEMS (const diag_actual, actual, v->actuals)
        remaining += diag_is_unexpected(actual);
    bool differs = remaining > 0;
    DIAG_ITEMS (diag_directive, d, v->directives) {
        d->is_removed = diag_is_unmet(d) && d->matched == 0 && !d->near_miss && !d->spans_lines;
        d->needs_new_place = diag_updated_target(d) != d->target;
        remaining += d->severity != 0 && !d->is_removed;
        differs |= diag_needs_error(v, d);
        v->is_update_unsafe |= d->fault != NULL;
    }

    /* An existing no-diagnostics stays only if no other directive contradicts it. */
    v->needs_no_diagnostics = v->options.strict && remaining == 0;
    DIAG_ITEMS (diag_directive, d, v->directives) {
        d->is_removed |= d->severity == 0 && (v->expects_some || remaining > 0);
        v->needs_no_diagnostics &= d->severity != 0 || d->is_removed;
    }
    return differs || v->needs_no_diagnostics;
}

/* Returns true if a directive may refer to a line of the range's source by its absolute number, in
 * which case no line may be deleted. The other sections of the source are not parsed, so any '@'
 * that is followed by a digit or by the file's name counts. Searching a large file once for each
 * small section would take quadratic time, so there it returns true without searching. */
static bool may_use_absolute_lines(const diag_verifier *v) {
    const diag_input *input = &v->range;
    DIAG_ITEMS (const diag_directive, d, v->directives)
        if (d->form == DIAG_PLACE_NAMED && d->where.kind == DIAG_ON_LINE &&
            d->where.path == input->path)
            return true;
    diag_slice text = input->source->real_text;
    if (text.size > LARGEST_SEARCHED_FILE && input->end - input->start < text.size / 16)
        return true;
    diag_slice own_name =
        diag_slice_from(input->source->name, diag_folder_of(input->source->name).size);
    for (size_t at; (at = diag_slice_find(text, diag_string("@"))) != DIAG_NONE;) {
        text = diag_slice_from(text, at + 1);
        diag_slice near = {text.bytes, diag_min(text.size, input->source->name.size)};
        if ((text.size > 0 && diag_is_digit(text.bytes[0])) ||
            diag_slice_find(near, own_name) != DIAG_NONE)
            return true;
    }
    return false;
}

/* Sets will_have_directive for each line, and sets is_deleted for the lines of the range that the
 * removals leave empty. A line that continues the previous line is never deleted, because the next
 * line would become the continuation. */
static void plan_line_contents(diag_verifier *v) {
    bool may_delete = !may_use_absolute_lines(v);
    DIAG_ITEMS (const diag_actual, actual, v->actuals)
        if (diag_is_unexpected(actual))
            diag_plan_for_line(&v->range, diag_insertion_line(v, actual))->will_have_directive =
                true;
    diag_plan_for_line(&v->range, diag_insertion_line(v, NULL))->will_have_directive |=
        v->needs_no_diagnostics;
    DIAG_ITEMS (const diag_directive, d, v->directives) {
        diag_line_plan *plan = diag_plan_for_line(d->input, d->line.number);
        plan->will_have_directive |= !d->is_removed;
        if (!plan->will_have_directive && may_delete && d->input == &v->range &&
            (plan == v->range.lines || plan[-1].insertion_line == d->line.number - 1)) {
            diag_loc removal = diag_removal_span(v, d);
            plan->is_deleted = removal.start == d->line.start && removal.end == d->line.end;
        }
    }
}

/* @above and @below skip lines that have directives. So they would refer to another line after the
 * update, if a line between the directive and its target gains its first directive or loses its
 * last. This sets needs_new_place for each such directive, and returns true if it found any new
 * one. */
static bool replace_broken_above_and_below(diag_verifier *v) {
    /* Each `sum` becomes the number of such changed lines before that line. */
    DIAG_EACH (const diag_input, input, v->inputs) {
        input->lines->sum = 0;
        for (diag_line_plan *plan = input->lines; plan < diag_plan_for_line(input, INT64_MAX);
             plan++)
            plan[1].sum =
                plan->sum + (!plan->is_deleted && plan->has_directive != plan->will_have_directive);
    }
    bool found_any = false;
    DIAG_ITEMS (diag_directive, d, v->directives) {
        int64_t first = d->target < d->line.number ? d->target : d->line.number;
        int64_t last = d->target + d->line.number - first;
        bool skips_lines = d->form == DIAG_PLACE_ABOVE || d->form == DIAG_PLACE_BELOW;
        if (skips_lines && d->severity != 0 && !d->needs_new_place && !d->is_removed &&
            diag_plan_for_line(d->input, last + 1)->sum !=
                diag_plan_for_line(d->input, first)->sum) {
            found_any = d->needs_new_place = true;
            v->is_update_unsafe |= d->spans_lines;
        }
    }
    return found_any;
}

/* Protects the lines from `a` to `b`, in either order, from deletion. It adds 1 to the `sum` of the
 * first and subtracts 1 after the last, so a running total is positive on exactly those lines. */
static void protect_lines(const diag_input *input, int64_t a, int64_t b) {
    diag_plan_for_line(input, a < b ? a : b)->sum++;
    diag_plan_for_line(input, (a < b ? b : a) + 1)->sum--;
}

/* Clears is_deleted for each line between a directive with a numeric place and its target, and for
 * each line that has a report. New directives are included. Such a line is left blank instead. */
static void keep_counted_lines(const diag_verifier *v) {
    const diag_input *input = &v->range;
    diag_line_plan *end = diag_plan_for_line(input, INT64_MAX);
    for (diag_line_plan *plan = input->lines; plan < end; plan++)
        plan->sum = 0;
    DIAG_ITEMS (const diag_directive, d, v->directives)
        if (d->input == input && !d->is_removed &&
            (d->form == DIAG_PLACE_NUMBER || d->needs_new_place))
            protect_lines(input, d->line.number, diag_updated_target(d));
    DIAG_ITEMS (const diag_actual, actual, v->actuals) {
        uint32_t number = diag_stored_line_in(input, actual);
        if (number > 0)
            protect_lines(input, number,
                          diag_is_unexpected(actual) ? diag_insertion_line(v, actual) : number);
    }
    int64_t protections = 0;
    for (diag_line_plan *plan = input->lines; plan < end; plan++) {
        protections += plan->sum;
        plan->is_deleted &= protections == 0;
    }
}

void diag_plan_update(diag_verifier *v) {
    if (!decide_removals(v))
        return;
    diag_choose_comment_syntax(v);
    find_insertion_lines(&v->range);
    plan_line_contents(v);
    /* A line that is kept blank can break an @below. The "@+N" that replaces the @below can in turn
     * force more lines to be kept, so repeat until nothing changes. */
    do
        keep_counted_lines(v);
    while (replace_broken_above_and_below(v));
}
