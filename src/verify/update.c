/* Plans the update of a test file. No line may move from under a directive: new ones go at the ends
 * of lines, and a line is deleted only where no place counts across it. */
#include "verify/verifier.h"

enum { LARGEST_SEARCHED_FILE = 256 * 1024 };

uint32_t diag_line_in(const diag_source *source, const diag_actual *actual) {
    if (diag_source_of(actual->loc) == source)
        return diag_line_at(source, diag_loc_repair(actual->loc).start).number;
    bool is_namesake =
        source->mappings.count == 0 && diag_slice_equals(actual->where.file, source->name);
    return is_namesake && actual->where.line <= source->line_count ? actual->where.line : 0;
}

/* A comment after a backslash would stop it from continuing its line, and a directive in a comment
 * of several lines would belong to the first of them. */
static void find_homes(const diag_input *input) {
    uint32_t home = 0;
    for (uint32_t number = input->last_line; number >= input->first_line; number--) {
        diag_line_plan *plan = diag_plan_of(input, number);
        diag_line line = diag_line_numbered(input->source, number);
        bool is_continued = number < input->last_line && line.end > line.start &&
                            input->source->text.bytes[line.end - 1] == '\\';
        home = plan->home = is_continued || plan->ends_in_long_comment ? home : number;
    }
}

/* A report from outside the range is expected at the start of it. */
uint32_t diag_home_of(const diag_verifier *v, const diag_actual *actual) {
    uint32_t number = actual ? diag_line_in(v->range.source, actual) : 0;
    return diag_plan_of(&v->range, number > v->range.last_line ? 0 : number)->home;
}

int64_t diag_new_target(const diag_directive *d) {
    return d->target + (d->near_miss ? (int64_t)d->near_miss->where.line - d->where.line : 0);
}

/* False if the update has nothing to do. */
static bool decide_removals(diag_verifier *v) {
    size_t remaining = 0;
    DIAG_ITEMS (const diag_actual, actual, v->actuals)
        remaining += diag_is_unexpected(actual);
    bool differs = remaining > 0;
    DIAG_ITEMS (diag_directive, d, v->directives) {
        d->is_removed = diag_is_unmet(d) && d->matched == 0 && !d->near_miss && !d->spans_lines;
        d->needs_number = diag_new_target(d) != d->target;
        remaining += d->severity != 0 && !d->is_removed;
        differs |= diag_is_wrong(v, d);
        v->is_update_unsafe |= d->fault != NULL;
    }
    v->needs_no_diagnostics = v->options.strict && remaining == 0;
    DIAG_ITEMS (diag_directive, d, v->directives) {
        d->is_removed |= d->severity == 0 && (v->expects_some || remaining > 0);
        v->needs_no_diagnostics &= d->severity != 0 || d->is_removed;
    }
    return differs || v->needs_no_diagnostics;
}

/* Whether anything may name a line of the range by its number. Other sections are not parsed, so
 * "@12" or "@file:12" anywhere in the source counts. To search a large file once for each of its
 * sections would be quadratic, so there the answer is yes. */
static bool has_line_numbers(const diag_verifier *v) {
    const diag_input *input = &v->range;
    DIAG_ITEMS (const diag_directive, d, v->directives)
        if (d->form == DIAG_PLACE_NAMED && d->where.kind == DIAG_ON_LINE &&
            diag_slice_equals(d->where.file, input->source->name))
            return true;
    diag_slice text = input->source->text;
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

/* A line that continues the one before it must stay, or the next would take its place. */
static void mark_lines(diag_verifier *v) {
    bool may_delete = !has_line_numbers(v);
    DIAG_ITEMS (const diag_actual, actual, v->actuals)
        if (diag_is_unexpected(actual))
            diag_plan_of(&v->range, diag_home_of(v, actual))->will_have_directive = true;
    diag_plan_of(&v->range, diag_home_of(v, NULL))->will_have_directive |= v->needs_no_diagnostics;
    DIAG_ITEMS (const diag_directive, d, v->directives) {
        diag_line_plan *plan = diag_plan_of(d->input, d->line.number);
        plan->will_have_directive |= !d->is_removed;
        if (!plan->will_have_directive && may_delete && d->input == &v->range &&
            (plan == v->range.lines || plan[-1].home == d->line.number - 1)) {
            diag_loc removal = diag_removal_of(v, d);
            plan->is_deleted = removal.start == d->line.start && removal.end == d->line.end;
        }
    }
}

/* Gives a number to each @above and @below that would find another line. True if there was one. */
static bool number_moved_places(diag_verifier *v) {
    DIAG_EACH (const diag_input, input, v->inputs) {
        input->lines->sum = 0;
        for (diag_line_plan *plan = input->lines; plan < diag_plan_of(input, INT64_MAX); plan++)
            plan[1].sum =
                plan->sum + (!plan->is_deleted && plan->has_directive != plan->will_have_directive);
    }
    bool has_numbered = false;
    DIAG_ITEMS (diag_directive, d, v->directives) {
        int64_t first = d->target < d->line.number ? d->target : d->line.number;
        int64_t last = d->target + d->line.number - first;
        bool skips_lines = d->form == DIAG_PLACE_ABOVE || d->form == DIAG_PLACE_BELOW;
        if (skips_lines && d->severity != 0 && !d->needs_number && !d->is_removed &&
            diag_plan_of(d->input, last + 1)->sum != diag_plan_of(d->input, first)->sum) {
            has_numbered = d->needs_number = true;
            v->is_update_unsafe |= d->spans_lines;
        }
    }
    return has_numbered;
}

static void count_across(const diag_input *input, int64_t a, int64_t b) {
    diag_plan_of(input, a < b ? a : b)->sum++;
    diag_plan_of(input, (a < b ? b : a) + 1)->sum--;
}

/* Keeps, as blank lines, those that a numbered place counts across. */
static void spare_counted_lines(const diag_verifier *v) {
    const diag_input *input = &v->range;
    diag_line_plan *end = diag_plan_of(input, INT64_MAX);
    for (diag_line_plan *plan = input->lines; plan < end; plan++)
        plan->sum = 0;
    DIAG_ITEMS (const diag_directive, d, v->directives)
        if (d->input == input && !d->is_removed &&
            (d->form == DIAG_PLACE_NUMBER || d->needs_number))
            count_across(input, d->line.number, diag_new_target(d));
    DIAG_ITEMS (const diag_actual, actual, v->actuals) {
        uint32_t number = diag_line_in(input->source, actual);
        if (number > 0)
            count_across(input, number,
                         diag_is_unexpected(actual) ? diag_home_of(v, actual) : number);
    }
    int64_t crossings = 0;
    for (diag_line_plan *plan = input->lines; plan < end; plan++) {
        crossings += plan->sum;
        plan->is_deleted &= crossings == 0;
    }
}

void diag_plan_update(diag_verifier *v) {
    if (!decide_removals(v))
        return;
    diag_choose_comments(v);
    find_homes(&v->range);
    mark_lines(v);
    /* Keeping a line may make a directive need a number, and a number may force a line to stay. */
    do
        spare_counted_lines(v);
    while (number_moved_places(v));
}
