/* The public calls that add a source to an engine, or that make a location in the engine's memory.
 * The work itself is done in src/source, which knows nothing of engines. */
#include "engine/engine.h"

#include <errno.h>

diag_source *diag_own_source(diag_engine *engine, diag_source *source) {
    if (source) {
        source->root = engine->options.source_root;
        diag_number_source(&engine->numbering, source);
        diag_list_append(&engine->run.sources, &source->link);
        engine->needs_closing = true;
    }
    return source;
}

static diag_source *add_source(diag_engine *engine, const char *name, diag_slice text,
                               diag_keeping keeping) {
    if (!engine)
        return diag_no_source(DIAG_NO_MEMORY);
    return diag_own_source(engine, diag_source_make(&engine->heap, name, text, keeping));
}

diag_source *diag_source_add(diag_engine *engine, const char *name, const char *text, size_t size) {
    return add_source(engine, name, diag_slice_of(text, size), DIAG_COPY_TEXT);
}

diag_source *diag_source_borrow(diag_engine *engine, const char *name, const char *text,
                                size_t size) {
    return add_source(engine, name, diag_slice_of(text, size), DIAG_BORROW_TEXT);
}

diag_source *diag_source_named(diag_engine *engine, const char *name) {
    return add_source(engine, name, diag_string(""), DIAG_NO_TEXT);
}

diag_source *diag_source_read(diag_engine *engine, const char *name, FILE *file) {
    if (!file)
        return NULL; /* errno still says why the caller's fopen failed */
    if (!engine)
        return diag_no_source(DIAG_NO_MEMORY);
    return diag_own_source(engine, diag_source_from_file(&engine->heap, name, file));
}

diag_source *diag_source_load(diag_engine *engine, const char *path) {
    FILE *file = fopen(diag_string(path).bytes, "rb");
    diag_source *source = diag_source_read(engine, path, file);
    int error = errno; /* fclose may change it */
    if (file)
        (void)fclose(file);
    errno = error;
    return source;
}

const diag_source *diag_source_next(const diag_engine *engine, const diag_source *source) {
    if (!engine)
        return NULL;
    return (const diag_source *)(source ? source->link.next : engine->run.sources.first);
}

diag_loc diag_loc_expanded(diag_engine *engine, diag_loc spelling, diag_loc use, const char *macro,
                           size_t size) {
    if (!diag_source_of(use))
        return spelling;
    const diag_slice *name = engine ? diag_intern(&engine->run_arena, &engine->run.macros,
                                                  diag_slice_of(macro, size), sizeof *name)
                                    : NULL;
    return name ? diag_chain_expand(&engine->run_arena, spelling, use, name) : use;
}

diag_loc diag_loc_substituted(diag_engine *engine, diag_loc argument, diag_loc parameter) {
    if (!engine || !diag_source_of(argument) || !diag_source_of(parameter))
        return argument;
    return diag_chain_substitute(&engine->run_arena, argument, parameter);
}

diag_loc diag_loc_via_v(diag_engine *engine, diag_loc loc, diag_loc from, const char *format,
                        va_list args) {
    if (engine)
        DIAG_WITH_MESSAGE(format, args,
                          loc = diag_chain_via(&engine->run_arena, loc, from, message));
    return loc;
}

diag_loc diag_loc_via(diag_engine *engine, diag_loc loc, diag_loc from, const char *format, ...) {
    DIAG_WITH_ARGS(format, loc = diag_loc_via_v(engine, loc, from, format, args));
    return loc;
}

diag_loc diag_loc_via_n(diag_engine *engine, diag_loc loc, diag_loc from, const char *text,
                        size_t size) {
    return engine ? diag_chain_via(&engine->run_arena, loc, from, diag_verbatim(text, size)) : loc;
}

diag_loc diag_loc_fuse(diag_engine *engine, const diag_loc *locs, size_t count) {
    return engine && locs ? diag_chain_fuse(&engine->run_arena, locs, count) : diag_nowhere();
}
