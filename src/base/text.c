/* Appending to a diag_text, and the writer for a FILE. A text always keeps one byte of its buffer
 * free, so that diag_text_string can add a NUL. */
#include "base/text.h"

#include "base/message.h"

/* Moves the text to a larger buffer with room for `more` bytes. The first buffer may be the
 * caller's array, which is copied and not freed. Returns false if there is no heap or allocation
 * fails. */
static bool grow_text(diag_text *text, size_t more) {
    if (!text->heap)
        return false;
    size_t needed = more > PTRDIFF_MAX ? SIZE_MAX : text->size + more + 1;
    size_t capacity = diag_max(diag_max(needed, text->capacity * 2), 64);
    char *bytes = text->is_on_heap ? diag_resize(text->heap, text->bytes, text->capacity, capacity)
                                   : diag_resize(text->heap, NULL, 0, capacity);
    if (!bytes)
        return false;
    if (!text->is_on_heap && text->size > 0)
        memcpy(bytes, text->bytes, text->size);
    text->bytes = bytes;
    text->capacity = capacity;
    text->is_on_heap = true;
    return true;
}

bool diag_text_reserve(diag_text *text, size_t more) {
    return more < text->capacity - text->size || grow_text(text, more);
}

static void write_to_drain(diag_text *text, const char *bytes, size_t size) {
    if (size == 0)
        return;
    if (!text->drain.write || !text->drain.write(text->drain.context, bytes, size))
        text->failed = true;
}

static void empty_into_drain(diag_text *text) {
    write_to_drain(text, text->bytes, text->size);
    text->size = 0;
}

void diag_text_append(diag_text *out, const char *bytes, size_t size) {
    if (!out || !bytes || size == 0)
        return;
    if (!diag_text_reserve(out, size)) {
        if (out->drain.write) {
            empty_into_drain(out);
            write_to_drain(out, bytes, size);
            return;
        }
        out->failed = true;
        if (out->capacity == 0)
            return;
        size = out->capacity - out->size - 1;
    }
    memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
}

/* Tries to make room for `size` bytes by growing the text, or else by emptying it into its drain,
 * which may still leave too little. Returns false if neither is possible. */
static bool make_room(diag_text *out, size_t size) {
    if (grow_text(out, size))
        return true;
    if (out->drain.write)
        empty_into_drain(out);
    return out->drain.write != NULL;
}

/* Formats a message at the end of the text. If the message does not fit, this makes room and
 * formats it again. What still does not fit is cut off. */
static void put_message(diag_text *out, diag_message message) {
    size_t size = diag_message_print(message, out->bytes + out->size, out->capacity - out->size);
    if (size >= out->capacity - out->size && make_room(out, size))
        diag_message_print(message, out->bytes + out->size, out->capacity - out->size);
    size_t kept = diag_min(size, out->capacity - out->size - 1);
    out->failed |= kept < size;
    out->size += kept;
}

void diag_text_printf_v(diag_text *out, const char *format, va_list args) {
    if (!out)
        return;
    if (diag_text_reserve(out, 0))
        DIAG_WITH_MESSAGE(format, args, put_message(out, message));
    else
        out->failed = true;
}

void diag_text_printf(diag_text *out, const char *format, ...) {
    DIAG_WITH_ARGS(format, diag_text_printf_v(out, format, args));
}

void diag_put_string(diag_text *out, const char *string) {
    diag_put(out, diag_string(string));
}

void diag_put_many(diag_text *out, char c, size_t count) {
    if (count < out->capacity - out->size) {
        memset(out->bytes + out->size, c, count);
        out->size += count;
        return;
    }
    while (count-- > 0)
        diag_text_append(out, &c, 1);
}

/* Writes `number` in decimal, backwards, so that its last digit is just before `end`. Taking two
 * digits at a time from a table halves the number of divisions. */
static inline void write_digits(char *end, uint64_t number) {
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    for (; number >= 100; number /= 100, end -= 2)
        memcpy(end - 2, pairs + number % 100 * 2, 2);
    if (number >= 10)
        memcpy(end - 2, pairs + number * 2, 2);
    else
        end[-1] = (char)('0' + number);
}

void diag_put_number(diag_text *out, uint64_t number) {
    size_t size = diag_digits(number);
    if (out->size + size < out->capacity) {
        out->size += size;
        write_digits(out->bytes + out->size, number);
    } else {
        char digits[20];
        write_digits(digits + size, number);
        diag_text_append(out, digits, size);
    }
}

void diag_put_hex(diag_text *out, const char *lead, uint32_t number, unsigned digits) {
    diag_put_string(out, lead);
    while (digits-- > 0)
        diag_put_char(out, "0123456789ABCDEF"[number >> 4 * digits & 15]);
}

void diag_put_percent_encoded(diag_text *out, diag_slice text, const char *kept) {
    for (size_t i = 0; i < text.size; i++) {
        char c = text.bytes[i];
        if (diag_is_letter(c) || diag_is_digit(c) || diag_is_one_of(c, kept))
            diag_put_char(out, c);
        else
            diag_put_hex(out, "%", (unsigned char)c, 2);
    }
}

void diag_put_url(diag_text *out, diag_slice url) {
    diag_put_percent_encoded(out, url, "-._~:/?#[]@!$&'()*+,;=%");
}

const char *diag_text_string(diag_text *text) {
    if (text->capacity == 0)
        return "";
    text->bytes[text->size] = '\0';
    return text->bytes;
}

bool diag_text_flush(diag_text *text) {
    empty_into_drain(text);
    bool is_flushed = !text->drain.flush || text->drain.flush(text->drain.context);
    bool is_whole = is_flushed && !text->failed;
    text->failed = false;
    return is_whole;
}

void diag_text_free(diag_text *text) {
    if (text->is_on_heap)
        diag_release(text->heap, text->bytes, text->capacity);
    *text = (diag_text){.heap = text->heap};
}

static bool write_to_file(void *file, const char *bytes, size_t size) {
    return file && fwrite(bytes, 1, size, file) == size;
}

static bool flush_file(void *file) {
    return file && fflush(file) == 0;
}

diag_writer diag_file_writer(FILE *file) {
    return (diag_writer){write_to_file, flush_file, file};
}
