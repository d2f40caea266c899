/* Times from a format string to the finished text of a report. */
#include "bench.h"

enum { PLACES = 8192, MEGABYTE = 1000000 };

static char *text;
static size_t text_size;
static size_t places[PLACES];
static diag_engine *engine;
static diag_source *source;

static const char *type_name(size_t i) {
    static const char *const types[] = {"i32", "tensor<4xf32>", "float"};
    return types[i % 3];
}

/* Each place has five bytes of its line after it. */
static void use_text(size_t size, char separator, const char *letter) {
    free(text);
    text = make_text(text_size = size, separator, letter);
    for (size_t i = 0; i < PLACES; i++) {
        do
            places[i] = random_below(size - 400);
        while (memchr(text + places[i], '\n', 5));
    }
}

static void open_text(diag_format format) {
    diag_engine_free(engine);
    engine = quiet_engine((diag_engine_options){0}, format);
    source = diag_source_borrow(engine, "in.c", text, text_size);
}

static diag_report *begin(size_t i) {
    size_t start = places[i % PLACES];
    return diag_error(engine, diag_span(source, start, start + 5),
                      "cannot convert '%s' in argument %d", type_name(i), (int)(i % 100));
}

static void one_span(size_t count) {
    for (size_t i = 0; i < count; i++)
        diag_emit(begin(i));
}

static void labels_and_notes(size_t count) {
    for (size_t i = 0; i < count; i++) {
        size_t start = places[i % PLACES];
        diag_report *r = begin(i);
        diag_label(r, diag_report_loc(r), "this has the wrong type");
        diag_label(r, diag_span(source, start + 60, start + 63), "declared here");
        diag_label(r, diag_span(source, start + 150, start + 250), "in this call");
        diag_note(r, diag_nowhere(), "nothing is converted implicitly");
        diag_help(r, "write a cast");
        diag_emit(r);
    }
}

static void first_report(size_t count) {
    open_text(DIAG_FORMAT_RICH);
    one_span(count);
}

#ifdef WITH_LLVM
static void llvm_one_span(size_t count) {
    for (size_t i = 0; i < count; i++)
        llvm_report(places[i % PLACES], places[i % PLACES] + 5, type_name(i), (int)(i % 100));
}

static void llvm_first_report(size_t count) {
    llvm_open(text, text_size);
    llvm_one_span(count);
}
#endif

/* LLVM does `llvm_count` of the same, or nothing for 0. */
static void print_row(const char *title, void (*work)(size_t), size_t count, size_t llvm_count) {
    double scale = work == first_report ? 1e6 : 1;
    const char *unit = work == first_report ? "ms" : "ns";
    printf("%-35s %8.1f %s", title, best_time(work, count) / scale, unit);
#ifdef WITH_LLVM
    llvm_open(text, text_size);
    if (llvm_count > 0)
        printf("   LLVM %10.1f %s",
               best_time(work == first_report ? llvm_first_report : llvm_one_span, llvm_count) /
                   scale,
               unit);
#else
    (void)llvm_count;
#endif
    printf("\n");
}

void time_reports(void) {
    use_text(5 * (size_t)MEGABYTE, '\n', "e");
    open_text(DIAG_FORMAT_CLASSIC);
    print_row("one span, classic", one_span, 50000, 50000);
    open_text(DIAG_FORMAT_RICH);
    print_row("one span, rich", one_span, 50000, 0);
    print_row("three labels and two notes, rich", labels_and_notes, 10000, 0);
    use_text(100 * (size_t)MEGABYTE, '\n', "e");
    print_row("first report in 100 MB", first_report, 1, 1);
    for (size_t size = 1; size <= 10; size *= 10) {
        use_text(size * MEGABYTE, ' ', "e");
        open_text(DIAG_FORMAT_RICH);
        print_row(size == 1 ? "one span, line of 1 MB" : "one span, line of 10 MB", one_span, 1000,
                  size == 1 ? 10 : 0);
        use_text(size * MEGABYTE, ' ', "\xE6\x9D\xB1\xC3\xA9");
        open_text(DIAG_FORMAT_RICH);
        print_row("  the same, not ASCII", one_span, 1000, 0);
    }
    diag_engine_free(engine);
    free(text);
}
