/* Tests a parser's messages with cmocka. Each test captures the parser's reports, so a passing run
 * prints no diagnostic. A failing check shows its explanation as cmocka's own failure message. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <diag/diag.h>
#include <string.h>

/* ---- The code under test: a parser for a list of digits, such as "1,2,3" ---- */

static void parse_digits(diag_engine *engine, const diag_source *source) {
    const char *text = diag_source_text(source);
    size_t size = diag_source_size(source);
    diag_loc first_use[10] = {0};
    for (size_t at = 0; at < size; at++) {
        diag_loc loc = diag_span(source, at, at + 1);
        if (text[at] == ',')
            continue;
        if (text[at] < '0' || text[at] > '9') {
            diag_report *report = diag_error(engine, loc, "expected a digit");
            diag_help(report, "write a list such as '1,2,3'");
            diag_emit(report);
            continue;
        }
        diag_loc *first = &first_use[text[at] - '0'];
        if (diag_loc_source(*first)) {
            diag_report *report = diag_warning(engine, loc, "%c is listed twice", text[at]);
            diag_label(report, *first, "first listed here");
            diag_emit(report);
        } else {
            *first = loc;
        }
    }
}

/* ---- The fixture: each test gets a new engine ---- */

static int set_up(void **state) {
    *state = diag_engine_new(NULL);
    return *state ? 0 : -1;
}

/* The reset discards the captured reports, which diag_engine_free would otherwise print. cmocka
 * calls this after a failed assertion too, so nothing leaks. */
static int tear_down(void **state) {
    diag_engine_reset(*state);
    diag_engine_free(*state);
    return 0;
}

/* Parses `text`, and returns a capture of the reports. The engine owns the capture. */
static diag_capture *parse(void **state, const char *text) {
    diag_engine *engine = *state;
    diag_capture *capture = diag_capture_begin(engine);
    parse_digits(engine, diag_source_add(engine, "input", text, strlen(text)));
    return capture;
}

/* ---- The tests ---- */

static void a_valid_list_has_no_reports(void **state) {
    assert_string_equal(diag_capture_check(parse(state, "1,2,3"), NULL, 0), "");
}

static void a_letter_is_an_error(void **state) {
    diag_capture *capture = parse(state, "1,x");
    assert_string_equal(DIAG_CAPTURE_CHECK(capture, {.text = "expected a digit", .column = 3}), "");
}

/* The check also fails if there is an extra report, or if the order is different. */
static void each_mistake_is_reported_in_order(void **state) {
    diag_capture *capture = parse(state, "1,x,1");
    const char *differences =
        DIAG_CAPTURE_CHECK(capture, {.severity = DIAG_ERROR, .underlined = "x", .note = "such as"},
                           {.text = "listed twice", .column = 5, .label = "first listed"});
    assert_string_equal(differences, "");
}

/* diag_capture_find looks for one report, and ignores the others. */
static void a_repeat_is_not_an_error(void **state) {
    diag_capture *capture = parse(state, "7,7");
    assert_non_null(diag_capture_find(capture, &(diag_expectation){.text = "7 is listed twice"}));
    assert_null(diag_capture_find(capture, &(diag_expectation){.severity = DIAG_ERROR}));
}

/* diag_capture_text gives exactly what a user would see. */
static void the_warning_points_at_both_digits(void **state) {
    assert_string_equal(diag_capture_text(parse(state, "7,8,7"), NULL),
                        "input:1:5: warning: 7 is listed twice\n"
                        "  1 | 7,8,7\n"
                        "    | -   ^\n"
                        "    | |\n"
                        "    | first listed here\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_valid_list_has_no_reports, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_letter_is_an_error, set_up, tear_down),
        cmocka_unit_test_setup_teardown(each_mistake_is_reported_in_order, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_repeat_is_not_an_error, set_up, tear_down),
        cmocka_unit_test_setup_teardown(the_warning_points_at_both_digits, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
