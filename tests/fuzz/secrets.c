/* No hidden byte reaches any output. Each scenario runs twice, with two different secrets of the
 * same shape. The outputs must be equal, so nothing in them can depend on the secret: no quoted
 * byte, no escape, and no guess. The fixed file must still have the real text. */
#include "fuzz.h"

enum { MAX_PIECES = 40 };

/* The two secrets are made of these. In each pair, both have the same size and width. */
static const char *const secret_pieces[][2] = {
    {"Q", "Z"},       {"QQQQ", "ZZZZ"},    {"\xD0\x96", "\xD0\xA4"},         {"\x01", "\x02"},
    {"\xFE", "\xFD"}, {"*", "Z"},          {"\xE8\xAA\x9E", "\xE8\xA8\x80"}, {"\n", "\n"},
    {"\t", "\t"},     {"Q\r\nQ", "Z\r\nZ"}};

static const char *const public_pieces[] = {
    "key", " = ", "\n", "\r\n", "\t", " ", "\xC3\xA9", "*", "(", " // expected-error {{e}}\n"};

/* "qqqq" is close to one secret only, and there are too many names to list. */
static const char *const names[] = {"key", "aa", "bb", "cc", "dd", "ee",   "ff", "gg",
                                    "hh",  "ii", "jj", "kk", "ll", "qqqq", "mm"};

typedef struct scenario {
    input in;
    diag_engine *engine;
    diag_source *source;
    buffer text;   /* the source's real text */
    buffer *shown; /* all output */
} scenario;

/* Fills the source with public and secret pieces, and hides the secret ones. */
static void make_source(scenario *s, size_t variant) {
    size_t starts[MAX_PIECES];
    size_t ends[MAX_PIECES];
    size_t count = 0;
    append_string(&s->text, pick(&s->in, 8) == 0 ? "\xEF\xBB\xBF" : "");
    for (size_t left = pick(&s->in, MAX_PIECES); left > 0; left--) {
        bool is_secret = pick(&s->in, 3) == 0;
        const char *piece = is_secret
                                ? secret_pieces[pick(&s->in, COUNT_OF(secret_pieces))][variant]
                                : public_pieces[pick(&s->in, COUNT_OF(public_pieces))];
        starts[count] = s->text.size;
        for (size_t copies = pick(&s->in, 16) == 0 ? 150 : 1; copies > 0; copies--)
            append_string(&s->text, piece);
        ends[count] = s->text.size;
        count += is_secret;
    }
    s->source = diag_source_borrow(s->engine, "/a.ini", s->text.text, s->text.size);
    for (size_t i = 0; i < count; i++)
        REQUIRE(diag_source_hide(s->source, starts[i], ends[i]));
}

static diag_loc pick_loc(scenario *s) {
    if (pick(&s->in, 8) == 0)
        return diag_loc_line(s->source, (uint32_t)pick(&s->in, 8));
    size_t start = pick(&s->in, s->text.size + 1);
    size_t size = pick(&s->in, pick(&s->in, 8) == 0 ? 600 : 6);
    return diag_loc_repair(diag_span(s->source, start, start + size));
}

/* Begins an error as a parser would, which passes on the real text at `loc`. */
static diag_report *begin_report(scenario *s, diag_loc loc) {
    const char *typed = s->text.text + loc.start;
    size_t size = loc.end - loc.start;
    size_t how = pick(&s->in, 4);
    if (how == 0) {
        diag_wanted wanted = {0};
        diag_want(&wanted, 0, "'qqqq'");
        return diag_wanted_error(s->engine, &wanted, loc, typed, size);
    }
    diag_report *report = diag_error(s->engine, loc, "e");
    size_t count = pick(&s->in, 3) * 6 + 3;
    const char *const *offered = names + COUNT_OF(names) - count;
    if (how == 1)
        diag_allowed(report, "names", typed, size, offered, count);
    if (how == 2) {
        diag_suggester suggester;
        diag_suggester_begin(&suggester, typed, size);
        for (size_t i = 0; i < count; i++)
            diag_suggester_offer(&suggester, offered[i], strlen(offered[i]));
        diag_suggester_report(&suggester, report, "names");
    }
    return report;
}

static void emit_report(scenario *s) {
    diag_report *report = begin_report(s, pick_loc(s));
    for (size_t left = pick(&s->in, 3); left > 0; left--)
        diag_label(report, pick_loc(s), "label");
    diag_loc use = pick_loc(s);
    if (pick(&s->in, 3) == 0)
        diag_note(report, diag_loc_expanded(s->engine, pick_loc(s), use, "M", 1), "note");
    diag_fix *fix = diag_fix_add(report, DIAG_FIX_SKETCH, "fix");
    for (size_t left = pick(&s->in, 3); left > 0; left--) {
        diag_loc loc = pick_loc(s);
        if (pick(&s->in, 2))
            loc.end = loc.start;
        diag_fix_replace(fix, loc, "q\nq", pick(&s->in, 4));
    }
    if (pick(&s->in, 3) == 0) {
        report = diag_detach(report);
        char text[4096];
        diag_render(report, NULL, text, sizeof text);
        append_string(s->shown, text);
        report = diag_attach(s->engine, report);
    }
    diag_emit(report);
}

static void show_in_every_style(scenario *s, diag_capture *capture) {
    for (int i = 0; i < 6; i++) {
        diag_style style = {.format = (diag_format)(i % 3), .layout = (diag_layout)(i / 3)};
        style.context_lines = (uint32_t)pick(&s->in, 3);
        style.width = (uint32_t)pick(&s->in, 3) * 40;
        append_string(s->shown, diag_capture_text(capture, &style));
    }
    for (size_t i = 0; i < diag_capture_count(capture); i++)
        diag_lsp_code_actions(diag_capture_at(capture, i), DIAG_UNIT_UTF16,
                              buffer_writer(s->shown));
}

/* No fix is safe, so applying the safe ones copies the file. */
static void check_real_text_is_kept(scenario *s, const diag_capture *capture) {
    buffer fixed = {0};
    append_string(&fixed, "");
    REQUIRE(diag_apply_fixes(capture, s->source, DIAG_FIX_SAFE, buffer_writer(&fixed)) == 0);
    REQUIRE(strcmp(fixed.text, s->text.text) == 0);
    REQUIRE(diag_source_text(s->source) == s->text.text);
    free_buffer(&fixed);
}

static void run_scenario(input in, size_t variant, buffer *shown) {
    scenario s = {.in = in, .engine = diag_engine_new(NULL), .shown = shown};
    append_string(shown, "");
    diag_output_add_text(s.engine, buffer_writer(shown), NULL);
    diag_output_add_json(s.engine, buffer_writer(shown));
    diag_output_add_sarif(s.engine, buffer_writer(shown));
    diag_output_add_lsp(s.engine, buffer_writer(shown), DIAG_UNIT_UTF16);
    diag_output_add_github(s.engine, buffer_writer(shown));
    make_source(&s, variant);
    diag_capture *capture = diag_capture_begin(s.engine);
    for (size_t left = 1 + pick(&s.in, 3); left > 0; left--)
        emit_report(&s);
    show_in_every_style(&s, capture);
    check_real_text_is_kept(&s, capture);

    diag_expectation never_met = {.underlined = "qqqq"};
    REQUIRE(!diag_capture_expect_report(capture, &never_met));
    append_string(shown, diag_capture_check(capture, &never_met, 1));
    if (pick(&s.in, 3) == 0)
        diag_verify(capture, diag_span(s.source, 0, s.text.size), NULL);
    diag_engine_free(s.engine);
    free_buffer(&s.text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    buffer shown[2] = {{0}, {0}};
    for (size_t variant = 0; variant < 2; variant++)
        run_scenario((input){data, size}, variant, &shown[variant]);
    REQUIRE(strstr(shown[0].text, "QQ") == NULL);
    REQUIRE(strcmp(shown[0].text, shown[1].text) == 0);
    free_buffer(&shown[0]);
    free_buffer(&shown[1]);
    return 0;
}
