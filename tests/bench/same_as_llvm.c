/* The classic format equals llvm::SourceMgr's, on spans all over a real header. */
#include "llvm_peer.h"
#include "support.h"

static bool is_on_plain_line(const char *text, size_t offset) {
    while (offset > 0 && text[offset - 1] != '\n')
        offset--;
    size_t size = 0;
    while (text[offset + size] >= ' ' && text[offset + size] <= '~')
        size++;
    return size <= 140 && (text[offset + size] == '\n' || text[offset + size] == '\0');
}

TEST(every_offset_of_a_header) {
    remake_engine((diag_engine_options){0}, &(diag_style){.format = DIAG_FORMAT_CLASSIC});
    FILE *file = fopen(REAL_HEADER, "rb");
    diag_source *source = diag_source_read(engine, "in.c", file);
    assert_true(source && fclose(file) == 0);
    const char *text = diag_source_text(source);
    size_t size = diag_source_size(source);
    size_t compared = 0;
    llvm_open(text, size);
    for (size_t start = 0; start <= size; start++) {
        size_t end = start + random_below(random_below(4) == 0 ? 200 : 12);
        if (end > size || !is_on_plain_line(text, start))
            continue;
        clear_sink(output);
        diag_fail(engine, diag_span(source, start, end), "cannot convert 'i32' in argument 1");
        assert_string_equal(output->text, llvm_report(start, end, "i32", 1));
        compared++;
    }
    print_message("%lu spans compared\n", (unsigned long)compared);
    assert_true(compared > size / 2);
}

RUN_TESTS(CASE(every_offset_of_a_header))
