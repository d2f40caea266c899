/* Random reports and expectations. diag_capture_check and diag_capture_find agree with a simple
 * model, print nothing, and explain a failure in safe text that has no hidden byte. */
#include "fuzz.h"

enum { MAX_REPORTS = 5 };

/* Only the secret contains a 'Z', and no expectation that is shown does. */
static const char text[] = "ab = ZaZ\n\033b\n";
enum { SECRET_START = 5, SECRET_END = 8 };

static const char *const words[] = {"a", "ab", "b", "", "\033[2J\xFF", "a\nb"};
static const diag_severity severities[] = {DIAG_ERROR, DIAG_WARNING};

/* What was reported. `label` and `note` may be NULL. */
typedef struct model_report {
    diag_severity severity;
    const char *message, *label, *note;
    char underlined[sizeof text];
} model_report;

/* Returns one of `words`, or NULL about half of the time. */
static const char *pick_optional_word(input *in) {
    return pick(in, 2) ? words[pick(in, COUNT_OF(words))] : NULL;
}

static bool contains(const char *whole, const char *part) {
    return !part || (whole && strstr(whole, part));
}

static bool meets(const model_report *report, const diag_expectation *expected) {
    return report->severity == expected->severity && contains(report->message, expected->text) &&
           contains(report->label, expected->label) && contains(report->note, expected->note) &&
           (!expected->underlined || strcmp(report->underlined, expected->underlined) == 0);
}

static model_report emit_random_report(input *in, diag_engine *engine, const diag_source *source) {
    model_report model = {.severity = severities[pick(in, 2)]};
    model.message = words[pick(in, COUNT_OF(words))];
    model.label = pick_optional_word(in);
    model.note = pick_optional_word(in);
    size_t start = pick(in, sizeof text - 1);
    size_t size = pick(in, sizeof text - start);
    memcpy(model.underlined, text + start, size);
    diag_report *report =
        diag_begin_n(engine, model.severity, NULL, diag_span(source, start, start + size),
                     model.message, strlen(model.message));
    if (model.label)
        diag_label(report, diag_span(source, 0, 2), "%s", model.label);
    if (model.note)
        diag_note(report, diag_nowhere(), "%s", model.note);
    diag_emit(report);
    return model;
}

/* Most expectations are copied from a report, or else no check would pass. */
static diag_expectation pick_expectation(input *in, const model_report *report) {
    diag_expectation expected = {.severity = severities[pick(in, 2)]};
    if (report && pick(in, 4) > 0)
        return (diag_expectation){.severity = report->severity,
                                  .text = report->message,
                                  .label = report->label,
                                  .note = report->note,
                                  .underlined =
                                      strchr(report->underlined, 'Z') ? NULL : report->underlined};
    expected.text = pick_optional_word(in);
    expected.label = pick_optional_word(in);
    expected.note = pick_optional_word(in);
    expected.underlined = pick_optional_word(in);
    return expected;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    input in = {data, size};
    buffer printed = {0};
    diag_engine *engine = diag_engine_new(NULL);
    diag_output_add_text(engine, buffer_writer(&printed), NULL);
    diag_source *source = diag_source_add(engine, "t", text, sizeof text - 1);
    REQUIRE(diag_source_hide(source, SECRET_START, SECRET_END));
    diag_capture *capture = diag_capture_begin(engine);

    model_report reports[MAX_REPORTS];
    size_t report_count = pick(&in, MAX_REPORTS + 1);
    for (size_t i = 0; i < report_count; i++)
        reports[i] = emit_random_report(&in, engine, source);

    diag_expectation expected[MAX_REPORTS] = {0};
    size_t count = pick(&in, 2) ? report_count : pick(&in, MAX_REPORTS + 1);
    bool should_pass = count == report_count;
    for (size_t i = 0; i < count; i++) {
        expected[i] = pick_expectation(&in, i < report_count ? &reports[i] : NULL);
        should_pass = should_pass && meets(&reports[i], &expected[i]);
        size_t first = 0;
        while (first < report_count && !meets(&reports[first], &expected[i]))
            first++;
        REQUIRE(diag_capture_find(capture, &expected[i]) == diag_capture_at(capture, first));
    }
    const char *explanation = diag_capture_check(capture, expected, count);
    REQUIRE((*explanation == '\0') == should_pass);
    REQUIRE(is_safe_text(explanation, strlen(explanation)) && !strchr(explanation, 'Z'));
    REQUIRE(printed.size == 0);

    for (size_t i = 0; i < count; i++)
        diag_capture_expect_report(capture, &expected[i]);
    diag_capture_drop(capture);
    diag_engine_free(engine);
    REQUIRE(printed.size == 0 || !strchr(printed.text, 'Z'));
    free_buffer(&printed);
    return 0;
}
