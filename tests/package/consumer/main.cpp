// examples/first.c, as a C++ host writes it.
#include <diag/diag.h>
#include <diag/terminal.h>

int main() {
    diag_engine *engine = diag_engine_new(nullptr);
    diag_style style = diag_terminal_style(stderr, DIAG_COLOR_NEVER);
    diag_output_add_text(engine, diag_file_writer(stderr), &style);

    const char *const colours[] = {"red", "green", "blue"};
    diag_source *source = diag_source_add(engine, "app.conf", "colour = gren\n", 14);
    diag_report *report = diag_error(engine, diag_span(source, 9, 13), "unknown colour 'gren'");
    diag_allowed(report, "colours", "gren", 4, colours, 3);
    diag_emit(report);
    diag_engine_free(engine);
    return strcmp(diag_version(), DIAG_VERSION) == 0 ? 0 : 1;
}
