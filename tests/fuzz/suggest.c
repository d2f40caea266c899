/* The suggester: its answer depends on the names alone, and its short cuts change no answer. */
#include "fuzz.h"

enum { MAX_NAMES = 24, LONG_ARRAY = 33 };

static const char *const letters[] = {"a",
                                      "e",
                                      "s",
                                      "d",
                                      "t",
                                      "A",
                                      "T",
                                      "_",
                                      "-",
                                      "1",
                                      "\xC3\xA9",
                                      "\xC3\x89",
                                      "\xE5\x90\x8D",
                                      "\xFF",
                                      "\u0430",
                                      "\u0301",
                                      "\u200B"};

typedef struct word {
    uint8_t letters[200];
    size_t size;
} word;

static buffer spell(const word *w) {
    buffer text = {0};
    append_string(&text, "");
    for (size_t i = 0; i < w->size; i++)
        append_string(&text, letters[w->letters[i]]);
    return text;
}

static word edited(word w, input *in) {
    for (size_t edits = pick(in, 5); edits > 0; edits--) {
        size_t at = pick(in, w.size + 1);
        size_t removed = at < w.size ? pick(in, 2) : 0;
        size_t added = pick(in, 2);
        memmove(w.letters + at + added, w.letters + at + removed, w.size - at - removed);
        w.size += added - removed;
        if (added)
            w.letters[at] = (uint8_t)pick(in, COUNT_OF(letters));
    }
    return w;
}

static const char *closest_of(const buffer *typed, const char *const *names, size_t count) {
    size_t index = diag_closest(typed->text, typed->size, names, count);
    REQUIRE(index == DIAG_NONE || index < count);
    return index == DIAG_NONE ? NULL : names[index];
}

static bool is_same_answer(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* The help, and the confidence of the fix, for the names as an array or else one at a time. */
static buffer advice_of(const buffer *typed, const char *const *names, size_t count,
                        bool is_streamed) {
    diag_engine *engine = diag_engine_new(NULL);
    diag_source *source = diag_source_add(engine, "t", typed->text, typed->size);
    diag_report *report = diag_error(engine, diag_span(source, 0, typed->size), "m");
    diag_suggester suggester;
    diag_suggester_begin(&suggester, typed->text, typed->size);
    for (size_t i = 0; is_streamed && i < count; i++)
        diag_suggester_offer(&suggester, names[i], names[i] ? strlen(names[i]) : 0);
    if (is_streamed)
        diag_suggester_report(&suggester, report, NULL);
    else
        diag_allowed(report, NULL, typed->text, typed->size, names, count);
    buffer advice = {0};
    append_string(&advice, diag_report_message(diag_report_next(report, report)));
    append(&advice, &"-slS"[diag_fix_confidence(diag_report_next_fix(report, NULL))], 1);
    diag_discard(report);
    diag_engine_free(engine);
    return advice;
}

static void require_same_advice(buffer a, buffer b) {
    REQUIRE(strcmp(a.text, b.text) == 0);
    free_buffer(&a);
    free_buffer(&b);
}

/* `names` is padded with NULLs to a long array, in which no word is completed. */
static void check_orders(const buffer *typed, const char *const *names, size_t count) {
    const char *best = closest_of(typed, names, LONG_ARRAY);
    REQUIRE(!best || strcmp(best, typed->text) != 0);
    const char *winner = NULL; /* of a knock-out from the other end */
    const char *reversed[LONG_ARRAY] = {0};
    diag_suggester suggester;
    diag_suggester_begin(&suggester, typed->text, typed->size);
    for (size_t i = count; i-- > 0;) {
        const char *pair[LONG_ARRAY] = {names[i], winner};
        winner = closest_of(typed, pair, LONG_ARRAY);
        diag_suggester_offer(&suggester, names[i], strlen(names[i]));
        reversed[count - 1 - i] = names[i];
    }
    REQUIRE(is_same_answer(best, winner));
    REQUIRE(is_same_answer(best, diag_suggester_best(&suggester, NULL)));
    REQUIRE(is_same_answer(closest_of(typed, names, count), closest_of(typed, reversed, count)));
    require_same_advice(advice_of(typed, names, count, false),
                        advice_of(typed, reversed, count, false));
    require_same_advice(advice_of(typed, names, LONG_ARRAY, false),
                        advice_of(typed, reversed, count, true));
}

/* A name of three or more plain letters is found from any one letter left out. */
static void check_omission(input *in) {
    char name[40];
    char typed[40];
    size_t size = 3 + pick(in, 30);
    size_t at = pick(in, size);
    for (size_t i = 0; i < size; i++)
        name[i] = (char)('a' + pick(in, 26));
    name[size] = '\0';
    memcpy(typed, name, at);
    memcpy(typed + at, name + at + 1, size - at);
    REQUIRE(diag_closest(typed, size - 1, (const char *[]){name}, 1) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    input in = {data, size};
    check_omission(&in);
    word base = {.size = pick(&in, 8) == 0 ? pick(&in, 140) : pick(&in, 14)};
    for (size_t i = 0; i < base.size; i++)
        base.letters[i] = (uint8_t)pick(&in, COUNT_OF(letters));
    buffer typed = spell(&base);
    buffer texts[MAX_NAMES];
    const char *names[LONG_ARRAY] = {0};
    size_t count = pick(&in, MAX_NAMES + 1);
    for (size_t i = 0; i < count; i++) {
        word name = edited(base, &in);
        texts[i] = spell(&name);
        names[i] = texts[i].text;
    }
    check_orders(&typed, names, count);
    REQUIRE(diag_closest((const char *)data, size, names, count) + 1 <= count);
    for (size_t i = 0; i < count; i++)
        free_buffer(&texts[i]);
    free_buffer(&typed);
    return 0;
}
