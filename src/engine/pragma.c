/* diag_configure_pragma, which parses the text after "#pragma" in the C family:
 *
 *   GCC diagnostic push
 *   GCC diagnostic pop
 *   GCC diagnostic ignored "-Wshadow"      (or warning, error or fatal)
 *
 * "clang" may replace "GCC". src/policy/pragmas.c records where each pragma holds. */
#include "engine/engine.h"

static const diag_rule bad_pragma = {
    .id = "unknown-pragmas",
    .severity = DIAG_WARNING,
    .summary = "A diagnostic pragma is malformed, or pops what was not pushed.",
};

/* If `*text` starts with the whole word `word`, after any blanks, removes it and returns true. */
static bool take_word(diag_slice *text, const char *word) {
    diag_slice rest = diag_trim(*text);
    if (!diag_take_prefix(&rest, word) ||
        (rest.size > 0 && (diag_is_letter(*rest.bytes) || *rest.bytes == '_')))
        return false;
    *text = rest;
    return true;
}

/* Returns the location of the first word of `rest`, the part of the pragma that is not yet parsed.
 * That is possible only if the source text at `loc` ends in `rest`. Otherwise, as for a _Pragma in
 * a macro, it returns all of `loc`. */
static diag_loc next_word_in(diag_loc loc, diag_slice rest) {
    if (diag_expansion_of(loc) || !diag_ends_with(diag_loc_text(loc), rest) ||
        diag_trim(rest).size == 0)
        return loc;
    diag_slice word = diag_trim(rest);
    loc = diag_loc_repair(loc);
    loc.start = loc.end - (uint32_t)(rest.bytes + rest.size - word.bytes);
    loc.end = loc.start + (uint32_t)diag_min(diag_slice_find(word, diag_string(" ")), word.size);
    return loc;
}

static void warn_at(diag_engine *engine, diag_loc loc, const char *message) {
    diag_emit(diag_report_begin(engine, &bad_pragma, loc, "%s", message));
}

/* Parses `text` as "-WNAME" in double quotes, and applies `option` with that name. Returns false if
 * the text is malformed. */
static bool take_quoted_flag(diag_engine *engine, diag_slice text, diag_option option) {
    text = diag_trim(text);
    if (!diag_take_prefix(&text, "\"-W"))
        return false;
    text.size = diag_slice_find(text, diag_string("\""));
    if (text.size == 0 || text.size == DIAG_NONE)
        return false;
    option.text = option.name = text;
    diag_take_option(engine, &option); /* this gives its own warning for an unknown name */
    return true;
}

/* Applies a pragma, or warns if it is malformed. `text` is what follows the word "diagnostic". */
static void obey_pragma(diag_engine *engine, diag_loc loc, diag_slice text) {
    diag_loc verb = next_word_in(loc, text);
    bool is_error = take_word(&text, "error") || take_word(&text, "fatal");
    bool is_on = is_error || take_word(&text, "warning");
    if (is_on || take_word(&text, "ignored")) {
        diag_option option = {.loc = next_word_in(loc, text),
                              .is_flag = true,
                              .is_on = is_on,
                              .is_about_errors = is_error};
        if (!take_quoted_flag(engine, text, option))
            warn_at(engine, option.loc, "expected a flag in quotes, such as \"-Wall\"");
    } else if (take_word(&text, "push")) {
        diag_configure_push(engine, verb);
    } else if (!take_word(&text, "pop")) {
        warn_at(engine, verb,
                "expected 'push', 'pop', 'ignored', 'warning' or 'error' after 'diagnostic'");
    } else if (!diag_configure_pop(engine, verb)) {
        warn_at(engine, verb, "this 'pop' has no 'push'");
    }
}

bool diag_configure_pragma(diag_engine *engine, diag_loc loc, const char *text, size_t size) {
    diag_slice rest = diag_slice_of(text, size);
    if (!engine || !diag_source_of(loc) ||
        !(take_word(&rest, "GCC") || take_word(&rest, "clang")) || !take_word(&rest, "diagnostic"))
        return false;
    obey_pragma(engine, loc, rest);
    return true;
}
