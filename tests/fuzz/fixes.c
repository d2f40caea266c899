/* Fix application against a model that compares every pair of edits and walks every byte. The diff
 * is applied by a reader that allows no fuzz, and must give the same text. Where fixes meet
 * without overlapping, what is right depends on what they mean: composing.c checks that. */
#include "fuzz.h"

enum { SOURCES = 2, MAX_REPORTS = 10, MAX_EDITS = 4 };

typedef struct model_edit {
    size_t source, start, end;
    const char *text;
} model_edit;

typedef struct model_fix {
    model_edit edits[MAX_EDITS];
    size_t count; /* 0: dropped */
} model_fix;

typedef struct model {
    buffer texts[SOURCES];
    diag_source *sources[SOURCES];
    diag_confidence at_least;
    model_fix applied[MAX_REPORTS];
    size_t applied_count, skipped_count;
    bool do_fixes_meet; /* the model then has no answer */
} model;

static const char bom[] = "\xEF\xBB\xBF";
static const char *const pieces[] = {"",     "",   "a",   "b",        "\n",           "a\n",
                                     "\r\n", "\r", "\nb", "\xC3\xA9", "-\n+\n \n\\\n"};

/* ---- The model ---- */

/* Moves an offset of 0 past a BOM. False if no edit may start or end there. */
static bool settle_offset(const buffer *text, size_t *offset) {
    if (*offset == 0) {
        *offset = strncmp(text->text, bom, 3) == 0 ? 3 : 0;
        return true;
    }
    return *offset <= text->size && ((unsigned char)text->text[*offset] & 0xC0) != 0x80 &&
           strncmp(text->text + *offset - 1, "\r\n", 2) != 0;
}

static bool overlap(const model_edit *a, const model_edit *b) {
    return a->source == b->source && a->start < b->end && b->start < a->end;
}

static bool is_before(const model_edit *a, const model_edit *b) {
    if (a->source != b->source)
        return a->source < b->source;
    return a->start != b->start ? a->start < b->start : a->end < b->end;
}

/* False if it drops the fix. */
static bool add_edit(model_fix *fix, model_edit edit) {
    size_t kept = 0;
    model_edit merged = edit;
    for (size_t i = 0; i < fix->count; i++) {
        model_edit old = fix->edits[i];
        if (!overlap(&old, &edit)) {
            fix->edits[kept++] = old;
            continue;
        }
        if (*old.text != '\0' || *edit.text != '\0')
            return false;
        merged.start = old.start < merged.start ? old.start : merged.start;
        merged.end = old.end > merged.end ? old.end : merged.end;
    }
    fix->count = kept + 1;
    for (; kept > 0 && is_before(&merged, &fix->edits[kept - 1]); kept--)
        fix->edits[kept] = fix->edits[kept - 1];
    fix->edits[kept] = merged;
    return true;
}

static bool are_equal(const model_fix *a, const model_fix *b) {
    bool is_equal = a->count == b->count;
    for (size_t i = 0; is_equal && i < a->count; i++)
        is_equal = !is_before(&a->edits[i], &b->edits[i]) &&
                   !is_before(&b->edits[i], &a->edits[i]) &&
                   strcmp(a->edits[i].text, b->edits[i].text) == 0;
    return is_equal;
}

static bool conflict(const model_fix *a, const model_fix *b) {
    for (size_t i = 0; i < a->count; i++)
        for (size_t k = 0; k < b->count; k++)
            if (overlap(&a->edits[i], &b->edits[k]))
                return true;
    return false;
}

/* Whether an insertion of `a` touches an edit of `b`, or edits of `b` stand between two of a's. */
static bool meets(const model_fix *a, const model_fix *b) {
    bool do_meet = false;
    for (const model_edit *x = a->edits; x < a->edits + a->count; x++) {
        for (const model_edit *y = b->edits; y < b->edits + b->count; y++) {
            if (x->source != y->source || x->start != x->end)
                continue;
            do_meet |= x->start == y->start || x->start == y->end;
            do_meet |= b->count > 1 && is_before(y, x) && is_before(a->edits, y);
        }
    }
    return do_meet;
}

static void choose(model *m, const model_fix *fix) {
    bool has_conflict = false;
    bool do_meet = false;
    for (size_t i = 0; i < m->applied_count; i++) {
        if (are_equal(&m->applied[i], fix))
            return;
        has_conflict |= conflict(&m->applied[i], fix);
        do_meet |= meets(&m->applied[i], fix) || meets(fix, &m->applied[i]);
    }
    m->do_fixes_meet |= do_meet && !has_conflict;
    if (has_conflict)
        m->skipped_count++;
    else
        m->applied[m->applied_count++] = *fix;
}

/* Writes the text of each edit that starts at `at` and is, or is not, an insertion. Returns the
 * bytes they remove. */
static size_t write_edits_at(const model *m, size_t source, size_t at, bool insertions,
                             buffer *to) {
    size_t removed = 0;
    for (const model_fix *fix = m->applied; fix < m->applied + m->applied_count; fix++) {
        for (const model_edit *edit = fix->edits; edit < fix->edits + fix->count; edit++) {
            if (edit->source == source && edit->start == at && (edit->end == at) == insertions) {
                append_string(to, edit->text);
                removed += edit->end - at;
            }
        }
    }
    return removed;
}

static void write_model(const model *m, size_t source, buffer *to) {
    const buffer *text = &m->texts[source];
    for (size_t at = 0; at <= text->size;) {
        write_edits_at(m, source, at, true, to);
        size_t removed = write_edits_at(m, source, at, false, to);
        append(to, text->text + at, removed == 0 && at < text->size);
        at += removed > 0 ? removed : 1;
    }
}

static size_t count_fixes_in(const model *m, size_t source) {
    size_t count = 0;
    for (const model_fix *fix = m->applied; fix < m->applied + m->applied_count; fix++)
        count += fix->edits[0].source == source || fix->edits[fix->count - 1].source == source;
    return count;
}

/* ---- Reading a diff ---- */

typedef struct patcher {
    const char *diff, *old;
    buffer *to;
    size_t old_lines, new_lines; /* so far */
} patcher;

static size_t line_size(const char *text) {
    size_t size = strcspn(text, "\n");
    return size + (text[size] == '\n');
}

static bool take(patcher *p, const char *text) {
    bool is_there = strncmp(p->diff, text, strlen(text)) == 0;
    p->diff += is_there ? strlen(text) : 0;
    return is_there;
}

static size_t take_number(patcher *p, const char *lead) {
    char *end = NULL;
    REQUIRE(take(p, lead));
    size_t number = strtoul(p->diff, &end, 10);
    p->diff = end;
    return number;
}

static void apply_line(patcher *p, char sign, const char *line, size_t size) {
    REQUIRE(size > 0);
    REQUIRE(strchr(" -+", sign));
    if (sign != '+') {
        REQUIRE(line_size(p->old) == size);
        REQUIRE(memcmp(p->old, line, size) == 0);
        p->old += size;
        p->old_lines++;
    }
    if (sign != '-') {
        REQUIRE(p->to->size == 0 || p->to->text[p->to->size - 1] == '\n');
        append(p->to, line, size);
        p->new_lines++;
    }
}

static void apply_hunk(patcher *p) {
    size_t old_first = take_number(p, "@@ -");
    size_t old_count = take_number(p, ",");
    size_t new_first = take_number(p, " +");
    size_t new_count = take_number(p, ",");
    REQUIRE(take(p, " @@\n"));
    size_t old_before = old_first - (old_count > 0);
    size_t new_before = new_first - (new_count > 0);
    while (p->old_lines < old_before)
        apply_line(p, ' ', p->old, line_size(p->old));
    REQUIRE(p->old_lines == old_before);
    REQUIRE(p->new_lines == new_before);
    while (*p->diff != '\0' && *p->diff != '@') {
        const char *row = p->diff;
        p->diff += line_size(row);
        size_t size = line_size(row + 1) - take(p, "\\ No newline at end of file\n");
        apply_line(p, *row, row + 1, size);
    }
    REQUIRE(p->old_lines == old_before + old_count);
    REQUIRE(p->new_lines == new_before + new_count);
}

static void apply_diff(const char *diff, const char *old, buffer *to) {
    patcher p = {diff, old, to, 0, 0};
    append_string(to, "");
    REQUIRE(*diff == '\0' || take(&p, "--- a/0\n+++ b/0\n") || take(&p, "--- a/1\n+++ b/1\n"));
    while (*p.diff != '\0')
        apply_hunk(&p);
    while (*p.old != '\0')
        apply_line(&p, ' ', p.old, line_size(p.old));
}

/* ---- The scenario ---- */

static const char *pick_piece(input *in) {
    return pieces[pick(in, COUNT_OF(pieces))];
}

static void add_source(model *m, diag_engine *engine, size_t index, input *in) {
    buffer *text = &m->texts[index];
    append_string(text, pick(in, 4) == 1 ? bom : "");
    for (size_t count = pick(in, index == 0 ? 48 : 6); count > 0; count--)
        append_string(text, pick_piece(in));
    m->sources[index] = diag_source_add(engine, index == 0 ? "0" : "1", text->text, text->size);
}

static bool is_same_but_for_endings(const char *a, const char *b) {
    for (; *a != '\0' || *b != '\0'; a++, b++) {
        a += strncmp(a, "\r\n", 2) == 0;
        b += strncmp(b, "\r\n", 2) == 0;
        if (*a != *b && !(strspn(a, "\r\n") > 0 && strspn(b, "\r\n") > 0))
            return false;
    }
    return true;
}

/* Every output reads the edits as diag_fix_edit gives them, with the source's line endings. */
static void read_back(const diag_report *report, const diag_fix *fix, model_fix *expected) {
    const diag_fix *kept = NULL;
    while ((kept = diag_report_next_fix(report, kept)) != NULL && kept != fix)
        continue;
    REQUIRE((kept != NULL) == (expected->count > 0));
    for (size_t i = 0; i < expected->count; i++) {
        REQUIRE(is_same_but_for_endings(diag_fix_edit(fix, i)->text, expected->edits[i].text));
        expected->edits[i].text = diag_fix_edit(fix, i)->text;
    }
}

static model_fix add_edits(const model *m, diag_fix *fix, input *in) {
    model_fix expected = {0};
    bool is_kept = true;
    for (size_t count = pick(in, MAX_EDITS + 1); count > 0; count--) {
        model_edit edit = {.source = pick(in, 4) == 1};
        const buffer *text = &m->texts[edit.source];
        edit.start = pick(in, text->size + 2);
        edit.end = edit.start + pick(in, pick(in, 4) == 1 ? 30 : 3);
        edit.text = pick_piece(in);
        diag_fix_replace(fix, diag_span(m->sources[edit.source], edit.start, edit.end), edit.text,
                         strlen(edit.text));
        is_kept = is_kept && settle_offset(text, &edit.start) && settle_offset(text, &edit.end) &&
                  add_edit(&expected, edit);
    }
    return is_kept ? expected : (model_fix){0};
}

static void add_report(model *m, diag_engine *engine, input *in) {
    diag_report *report =
        diag_error(engine, diag_span(m->sources[0], 0, 0), "%zu", m->applied_count);
    model_fix chosen = {0};
    for (size_t count = 1 + pick(in, 3); count > 0; count--) {
        diag_confidence confidence = (diag_confidence)(DIAG_FIX_SAFE - pick(in, 3));
        diag_fix *added = diag_fix_add(report, confidence, "fix");
        model_fix fix = add_edits(m, added, in);
        read_back(report, added, &fix);
        if (chosen.count == 0 && confidence >= m->at_least)
            chosen = fix;
    }
    if (chosen.count > 0)
        choose(m, &chosen);
    diag_emit(report);
}

static void check_source(const model *m, const diag_capture *capture, size_t index) {
    buffer expected = {0};
    buffer fixed = {0};
    buffer diff = {0};
    buffer patched = {0};
    size_t count = diag_apply_fixes(capture, m->sources[index], m->at_least, buffer_writer(&fixed));
    write_model(m, index, &expected);
    REQUIRE(m->do_fixes_meet || count == count_fixes_in(m, index));
    REQUIRE(m->do_fixes_meet || strcmp(fixed.text, expected.text) == 0);
    REQUIRE(diag_diff_fixes(capture, m->sources[index], m->at_least, buffer_writer(&diff)) ==
            count);
    apply_diff(diff.text, m->texts[index].text, &patched);
    REQUIRE(strcmp(patched.text, fixed.text) == 0);
    REQUIRE(count > 0 || diff.size == 0);
    free_buffer(&expected);
    free_buffer(&fixed);
    free_buffer(&diff);
    free_buffer(&patched);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    input in = {data, size};
    diag_engine *engine = diag_engine_new(NULL);
    model m = {.at_least = (diag_confidence)(DIAG_FIX_SKETCH + pick(&in, 3))};
    for (size_t i = 0; i < SOURCES; i++)
        add_source(&m, engine, i, &in);
    diag_capture *capture = diag_capture_begin(engine);
    for (size_t count = pick(&in, MAX_REPORTS + 1); count > 0; count--)
        add_report(&m, engine, &in);
    REQUIRE(m.do_fixes_meet ||
            diag_skipped_fixes(capture, m.at_least, NULL, NULL) == m.skipped_count);
    for (size_t i = 0; i < SOURCES; i++)
        check_source(&m, capture, i);
    const char *drawing =
        diag_capture_text(capture, &(diag_style){.width = (uint32_t)pick(&in, 60)});
    REQUIRE(is_safe_text(drawing, strlen(drawing)));
    diag_capture_drop(capture);
    diag_engine_free(engine);
    for (size_t i = 0; i < SOURCES; i++)
        free_buffer(&m.texts[i]);
    return 0;
}
