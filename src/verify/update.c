/* Plans the update of a test file. No line may move from under a directive: new ones
 * go at the ends of lines, and a line is deleted only where no place counts across it. */
#include "verify/verifier.h"

enum { LARGEST_SEARCHED_FILE = 256 * 1024 };

typedef struct diag_line_plan {
    bool had_directive, keeps_directive;
    bool gains_directive;
    bool is_deleted;
    int64_t sum; /* scratch: a running count over the lines before */
} diag_line_plan;

static size_t input_size(const diag_input *input) {
    return (size_t)(input->last_line - input->first_line) + 1;
}

/* Clamped to the input. There is one more plan than lines. */
static diag_line_plan *plan_of(const diag_input *input, int64_t number) {
    int64_t index = number - input->first_line;
    return &input->lines[index < 0 ? 0 : diag_min((size_t)index, input_size(input))];
}

static diag_array directives_of(const diag_verifier *v, const diag_input *input) {
    size_t count = input->end_directive - input->first_directive;
    return (diag_array){count > 0 ? (diag_directive *)v->directives.items + input->first_directive
                                  : NULL,
                        count, count};
}

uint32_t diag_line_in(const diag_source *source, const diag_actual *actual) {
    if (diag_source_of(actual->loc) == source)
        return diag_line_at(source, diag_loc_repair(actual->loc).start).number;
    bool is_namesake =
        source->mappings.count == 0 && diag_slice_equals(actual->where.file, source->name);
    return is_namesake && actual->where.line <= source->line_count ? actual->where.line : 0;
}

/* On its own line, else on the first of the range; but not
 * after a backslash, which would no longer continue its line. */
diag_line diag_home_of(const diag_verifier *v, const diag_actual *actual) {
    const diag_input *input = diag_main_input(v);
    uint32_t number = actual ? diag_line_in(input->source, actual) : 0;
    bool is_inside = number >= input->first_line && number <= input->last_line;
    diag_line line = diag_line_numbered(input->source, is_inside ? number : input->first_line);
    while (line.number < input->last_line && line.end > line.start &&
           input->source->text.bytes[line.end - 1] == '\\')
        line = diag_line_after(input->source, line);
    return line;
}

int64_t diag_new_target(const diag_directive *d) {
    return d->target + (d->near_miss ? (int64_t)d->near_miss->where.line - d->where.line : 0);
}

static bool skips_lines(const diag_directive *d) {
    return (d->form == DIAG_PLACE_ABOVE || d->form == DIAG_PLACE_BELOW) && !d->needs_number;
}

static void decide_removals(diag_verifier *v) {
    size_t remaining = 0;
    bool keeps_no_diagnostics = false;
    DIAG_ITEMS (const diag_actual, actual, v->actuals)
        remaining += diag_is_unexpected(actual);
    DIAG_ITEMS (diag_directive, d, v->directives) {
        d->is_removed = diag_is_unmet(d) && d->matched == 0 && !d->near_miss;
        d->needs_number = diag_new_target(d) != d->target;
        remaining += d->severity != 0 && !d->is_removed;
    }
    DIAG_ITEMS (diag_directive, d, v->directives) {
        d->is_removed |= d->severity == 0 && (v->expects_some || remaining > 0);
        keeps_no_diagnostics |= d->severity == 0 && !d->is_removed;
    }
    v->needs_no_diagnostics = v->options.strict && remaining == 0 && !keeps_no_diagnostics;
}

/* Whether anything may name a line of the range by its number. Other sections are not parsed, so
 * "@12" or "@file:12" anywhere in the source counts. To search a large file once for each of its
 * sections would be quadratic, so there the answer is yes. */
static bool has_line_numbers(const diag_verifier *v) {
    const diag_input *input = diag_main_input(v);
    DIAG_ITEMS (const diag_directive, d, v->directives)
        if (d->form == DIAG_PLACE_NAMED && diag_slice_equals(d->where.file, input->source->name))
            return true;
    DIAG_ITEMS (const diag_actual, actual, v->actuals) {
        uint32_t number = diag_line_in(input->source, actual);
        if (number > 0 && (number < input->first_line || number > input->last_line))
            return true;
    }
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

static void mark_lines(const diag_verifier *v, const diag_input *input, bool may_delete) {
    DIAG_ITEMS (const diag_directive, d, directives_of(v, input)) {
        diag_line_plan *plan = plan_of(input, d->line.number);
        plan->had_directive = true;
        plan->keeps_directive |= !d->is_removed;
        if (d->is_removed && may_delete && !plan->gains_directive) {
            diag_loc removal = diag_removal_of(v, d);
            plan->is_deleted = removal.start == d->line.start && removal.end == d->line.end;
        }
    }
}

/* Gives a number to each @above and @below that would find another line. True if there was one. */
static bool number_moved_places(const diag_verifier *v, const diag_input *input) {
    int64_t changes = 0;
    for (diag_line_plan *plan = input->lines; plan <= input->lines + input_size(input); plan++) {
        plan->sum = changes;
        changes += !plan->is_deleted &&
                   plan->had_directive != (plan->keeps_directive || plan->gains_directive);
    }
    bool has_numbered = false;
    DIAG_ITEMS (diag_directive, d, directives_of(v, input)) {
        int64_t first = d->target < d->line.number ? d->target : d->line.number;
        int64_t last = d->target + d->line.number - first;
        if (skips_lines(d) && !d->is_removed &&
            plan_of(input, last + 1)->sum != plan_of(input, first)->sum)
            has_numbered = d->needs_number = true;
    }
    return has_numbered;
}

static void count_across(const diag_input *input, int64_t a, int64_t b) {
    plan_of(input, a < b ? a : b)->sum++;
    plan_of(input, (a < b ? b : a) + 1)->sum--;
}

/* Keeps, as blank lines, those that a numbered place counts across. */
static void spare_counted_lines(const diag_verifier *v, const diag_input *input) {
    for (size_t i = 0; i <= input_size(input); i++)
        input->lines[i].sum = 0;
    DIAG_ITEMS (const diag_directive, d, directives_of(v, input))
        if (!d->is_removed && !skips_lines(d))
            count_across(input, d->line.number, diag_new_target(d));
    DIAG_ITEMS (const diag_actual, actual, v->actuals) {
        uint32_t number = diag_line_in(input->source, actual);
        if (number > 0)
            count_across(input, number,
                         diag_is_unexpected(actual) ? diag_home_of(v, actual).number : number);
    }
    int64_t crossings = 0;
    for (size_t i = 0; i < input_size(input); i++) {
        crossings += input->lines[i].sum;
        input->lines[i].is_deleted &= crossings == 0;
    }
}

static bool has_removals(const diag_verifier *v) {
    DIAG_ITEMS (const diag_directive, d, v->directives)
        if (d->is_removed)
            return true;
    return false;
}

static void plan_range(diag_verifier *v) {
    const diag_input *input = diag_main_input(v);
    DIAG_ITEMS (const diag_actual, actual, v->actuals)
        if (diag_is_unexpected(actual))
            plan_of(input, diag_home_of(v, actual).number)->gains_directive = true;
    plan_of(input, diag_home_of(v, NULL).number)->gains_directive |= v->needs_no_diagnostics;
    bool may_delete = has_removals(v) && !has_line_numbers(v);
    mark_lines(v, input, may_delete);
    /* Keeping a line may make a directive need a number, and a number may force a line to stay. */
    do {
        if (may_delete)
            spare_counted_lines(v, input);
    } while (number_moved_places(v, input));
}

bool diag_plan_update(diag_verifier *v) {
    diag_choose_comments(v);
    decide_removals(v);
    DIAG_ITEMS (diag_input, input, v->inputs) {
        input->lines = diag_arena_array(v->arena, input_size(input) + 1, sizeof(diag_line_plan));
        if (!input->lines)
            return false;
        if (input == diag_main_input(v)) {
            plan_range(v);
        } else {
            mark_lines(v, input, false);
            number_moved_places(v, input);
        }
    }
    return true;
}

bool diag_deletes_line(const diag_verifier *v, const diag_directive *d) {
    const diag_input *input = diag_main_input(v);
    return d->source == input->source && plan_of(input, d->line.number)->is_deleted;
}
