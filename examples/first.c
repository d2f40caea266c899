#include <diag/diag.h>

int main(void) {
    diag_engine *engine = diag_engine_new(NULL);
    diag_source *source = diag_source_add(engine, "app.conf", "colour = gren\n", 14);
    diag_report *report = diag_error(engine, diag_span(source, 9, 13), "unknown colour 'gren'");
    diag_allowed(report, "colours", "gren", 4, (const char *[]){"red", "green", "blue"}, 3);
    diag_emit(report);

    bool is_clean = diag_engine_finish(engine);
    diag_engine_free(engine);
    return is_clean ? 0 : 1;
}
