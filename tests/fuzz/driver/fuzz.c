#include "../fuzz.h"

void fail_invariant(const char *condition, const char *file, int line) {
    (void)fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, condition);
    abort();
}

static size_t next_byte(input *in) {
    if (in->size == 0)
        return 0;
    in->size--;
    return *in->data++;
}

size_t pick(input *in, size_t bound) {
    size_t value = next_byte(in);
    return (bound > 256 ? value | next_byte(in) << 8 : value) % bound;
}

void append(buffer *to, const char *bytes, size_t size) {
    if (to->size + size >= to->capacity) {
        to->capacity = 2 * (to->size + size) + 1;
        char *text = realloc(to->text, to->capacity);
        REQUIRE(text != NULL);
        to->text = text;
    }
    if (size > 0)
        memcpy(to->text + to->size, bytes, size);
    to->size += size;
    to->text[to->size] = '\0';
}

void append_string(buffer *to, const char *text) {
    append(to, text, strlen(text));
}

static bool write_to_buffer(void *to, const char *bytes, size_t size) {
    append(to, bytes, size);
    return true;
}

diag_writer buffer_writer(buffer *to) {
    append(to, "", 0);
    return (diag_writer){.write = write_to_buffer, .context = to};
}

void free_buffer(buffer *b) {
    free(b->text);
    *b = (buffer){0};
}

static void *resize_measured(void *context, void *block, size_t old_size, size_t new_size) {
    memory_use *use = context;
    use->held += new_size - old_size;
    use->most_held = use->held > use->most_held ? use->held : use->most_held;
    if (new_size > 0)
        return realloc(block, new_size);
    free(block);
    return NULL;
}

diag_allocator measured_allocator(memory_use *use) {
    return (diag_allocator){resize_measured, use};
}

static bool is_safe_code(uint32_t code) {
    return code == '\n' || (code >= ' ' && code < 0x7F) ||
           (code > 0x9F && code <= 0x10FFFF && !(code >= 0xD800 && code <= 0xDFFF) &&
            code != 0x61C && code != 0x200E && code != 0x200F &&
            !(code >= 0x202A && code <= 0x202E) && !(code >= 0x2066 && code <= 0x2069));
}

bool is_safe_text(const char *text, size_t size) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    for (size_t i = 0; i < size;) {
        uint32_t code = bytes[i++];
        size_t more = (size_t)(code >= 0xC0) + (code >= 0xE0) + (code >= 0xF0);
        if (code >= 0xF8 || (code >= 0x80 && more == 0) || more > size - i)
            return false;
        code &= more > 0 ? 0x3FU >> more : 0x7FU;
        for (size_t k = 0; k < more; k++) {
            if ((bytes[i] & 0xC0) != 0x80)
                return false;
            code = code << 6 | (bytes[i++] & 0x3FU);
        }
        if (code < least[more] || !is_safe_code(code))
            return false;
    }
    return true;
}
