/* Runs one fragment of the manual, which check_docs.py puts in fragment.inc. */
#include <diag/diag.h>
#include <errno.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

diag_engine *engine;
diag_source *source;

/* Makes `source`. */
static void file(const char *name, const char *text) {
    source = diag_source_add(engine, name, text, strlen(text));
}

/* The span of the first `text` in `source`. */
static diag_loc at(const char *text) {
    const char *start = diag_source_text(source);
    size_t offset = (size_t)(strstr(start, text) - start);
    return diag_span(source, offset, offset + strlen(text));
}

/* Writes reports in this style from now on. */
static void use(diag_style style) {
    diag_output_add_text(engine, diag_file_writer(stdout), &style);
}

int main(void) {
    (void)file, (void)at, (void)use;
    engine = diag_engine_new(NULL);
    {
#include "fragment.inc"
    } diag_engine_free(engine);
    return 0;
}
