#include "support.h"

diag_engine *engine;
sink *output;
memory_log memory;

static sink *sinks;
static uint64_t random_state;

static void *checked(void *block) {
    if (!block)
        abort();
    return block;
}

static void reserve(sink *to, size_t more) {
    if (to->size + more >= to->capacity) {
        to->capacity = 2 * (to->size + more) + 1;
        to->text = checked(realloc(to->text, to->capacity));
    }
}

sink *new_sink(void) {
    sink *made = checked(calloc(1, sizeof *made));
    made->next = sinks;
    sinks = made;
    reserve(made, 0);
    clear_sink(made);
    return made;
}

void clear_sink(sink *to) {
    to->size = to->writes = to->flushes = 0;
    to->text[0] = '\0';
}

static bool write_to_sink(void *context, const char *bytes, size_t size) {
    sink *to = context;
    if (++to->writes >= to->fail_from && to->writes <= to->fail_until)
        return false;
    reserve(to, size);
    memcpy(to->text + to->size, bytes, size);
    to->size += size;
    to->text[to->size] = '\0';
    return true;
}

static bool flush_sink(void *context) {
    ((sink *)context)->flushes++;
    return true;
}

diag_writer writer_to(sink *to) {
    return (diag_writer){write_to_sink, flush_sink, to};
}

/* Each block has its size before it. */
static void *resize_logged(void *context, void *block, size_t old_size, size_t new_size) {
    enum { HEADER = 16 };
    (void)context;
    char *whole = block ? (char *)block - HEADER : NULL;
    if (whole ? memcmp(whole, &old_size, sizeof old_size) != 0 : old_size != 0)
        abort();
    if (new_size > 0 && ++memory.calls >= memory.fail_from && memory.calls <= memory.fail_until)
        return NULL;
    memory.live += new_size - old_size;
    memory.peak = memory.live > memory.peak ? memory.live : memory.peak;
    if (new_size == 0) {
        free(whole);
        return NULL;
    }
    whole = checked(realloc(whole, HEADER + new_size));
    memcpy(whole, &new_size, sizeof new_size);
    return whole + HEADER;
}

diag_allocator logged_allocator(void) {
    return (diag_allocator){resize_logged, NULL};
}

void remake_bare_engine(diag_engine_options options) {
    diag_engine_free(engine);
    clear_sink(output);
    options.allocator = logged_allocator();
    engine = diag_engine_new(&options);
}

void remake_engine(diag_engine_options options, const diag_style *style) {
    remake_bare_engine(options);
    diag_output_add_text(engine, writer_to(output), style);
}

static bool has_skipped;

void skip_case(void) {
    has_skipped = true;
    skip();
}

int exit_status(int failures) {
    if (failures != 0)
        return 1;
    return has_skipped ? 77 : 0;
}

int set_up(void **state) {
    (void)state;
    memory = (memory_log){0};
    random_state = 1;
    output = new_sink();
    remake_engine((diag_engine_options){0}, NULL);
    return 0;
}

int tear_down(void **state) {
    (void)state;
    diag_engine_free(engine);
    engine = NULL;
    while (sinks) {
        sink *next = sinks->next;
        free(sinks->text);
        free(sinks);
        sinks = next;
    }
    assert_int_equal(memory.live, 0);
    return 0;
}

diag_source *source_of(const char *text) {
    return diag_source_add(engine, "t", text, strlen(text));
}

diag_loc at(const diag_source *source, const char *word) {
    const char *text = diag_source_text(source);
    if (!text)
        return diag_nowhere(); /* an allocation was made to fail */
    const char *found = strstr(text, word);
    assert_non_null(found);
    return diag_span(source, (size_t)(found - text), (size_t)(found - text) + strlen(word));
}

const char *drawn(diag_report *report, const diag_style *style) {
    sink *to = new_sink();
    size_t size = diag_render(report, style, NULL, 0);
    reserve(to, size);
    assert_int_equal(diag_render(report, style, to->text, size + 1), size);
    diag_discard(report);
    return to->text;
}

const char *repeated(const char *head, const char *middle, size_t count, const char *tail) {
    sink *to = new_sink();
    write_to_sink(to, head, strlen(head));
    while (count-- > 0)
        write_to_sink(to, middle, strlen(middle));
    write_to_sink(to, tail, strlen(tail));
    return to->text;
}

size_t occurrences(const char *text, const char *part) {
    size_t count = 0;
    for (size_t size = strlen(part); *text != '\0'; text++)
        count += *text == *part && strncmp(text, part, size) == 0;
    return count;
}

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line) {
    if ((strstr(text, part) != NULL) != wanted)
        fail_msg("%s:%d: '%s' %s in:\n%.4000s", file, line, part, wanted ? "is not" : "is", text);
}

size_t random_below(size_t bound) {
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(random_state >> 33) % bound;
}
