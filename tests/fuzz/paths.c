/* Any name under any root, in the formats that must say which file it means. */
#include "fuzz.h"

static buffer read_name(input *in) {
    static const char *const parts[] = {"/",         "/",   "/",        "a",  "b",   "..",  ".",
                                        "file:",     "\\",  "c:",       "C:", "%2E", "%2f", "%",
                                        " ",         "?",   "#",        "\n", "##[", "<>",  "\xFF",
                                        "LocalHost", "%3A", "\xC3\xA9", "x:", "UNC", "ssh:"};
    buffer name = {0};
    append_string(&name, "");
    for (size_t count = pick(in, 12); count > 0; count--)
        append_string(&name, parts[pick(in, COUNT_OF(parts))]);
    return name;
}

/* The file: URI that was published must lead back to the file. */
static void check_round_trip(diag_engine *engine, const char *name, char *published) {
    buffer by_name = {0};
    buffer by_uri = {0};
    char *uri = published + strlen("{\"uri\":\"");
    uri[strcspn(uri, "\"")] = '\0';
    if (strncmp(uri, "file:", 5) == 0 && !strchr(uri, '\\')) {
        REQUIRE(diag_lsp_diagnostics(engine, name, buffer_writer(&by_name)));
        REQUIRE(diag_lsp_diagnostics(engine, uri, buffer_writer(&by_uri)));
        REQUIRE(strstr(by_name.text, "wrong") != NULL);
        REQUIRE(strcmp(by_name.text, by_uri.text) == 0);
    }
    free_buffer(&by_name);
    free_buffer(&by_uri);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    input in = {data, size};
    buffer root = read_name(&in);
    buffer name = read_name(&in);
    buffer others = {0};
    buffer published = {0};
    buffer diff = {0};
    diag_engine *engine = diag_engine_new(&(diag_engine_options){
        .source_root = root.text, .tool_url = name.text, .lsp_notes_in_message = pick(&in, 2)});
    diag_output_add_lsp(engine, buffer_writer(&published), DIAG_UNIT_UTF16);
    diag_output_add_sarif(engine, buffer_writer(&others));
    diag_output_add_github(engine, buffer_writer(&others));
    diag_source *source = diag_source_add(engine, name.text, "x\n", 2);
    if (pick(&in, 2))
        diag_source_set_version(source, (int32_t)pick(&in, 3) - 1);
    diag_capture *capture = diag_capture_begin(engine);
    diag_loc loc = diag_span(source, 0, 1);
    diag_report *report = diag_error(engine, loc, "wrong");
    diag_fix_replace(diag_fix_add(diag_note(report, loc, "here"), DIAG_FIX_SAFE, "fix"), loc, "y",
                     1);
    diag_emit(report);
    REQUIRE(diag_diff_fixes(capture, source, DIAG_FIX_SAFE, buffer_writer(&diff)) == 1);
    diag_engine_finish(engine);
    REQUIRE(is_safe_text(others.text, others.size) && !strstr(others.text, "##["));
    REQUIRE(is_safe_text(published.text, published.size) && !strstr(published.text, "##["));
    REQUIRE(name.text[0] == '<' || !strstr(diff.text, "/../")); /* git refuses such a path */
    check_round_trip(engine, name.text, published.text);
    diag_engine_free(engine);
    buffer *all[] = {&root, &name, &others, &published, &diff};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        free_buffer(all[i]);
    return 0;
}
