/* Fixes that mean something, offered together: each that applies must still mean the same.
 *
 * The file has the words a to l, three on a line, and is read as two sources. A fix puts brackets
 * round some words, puts "#" and "$" lines round some lines, qualifies a word ("0.a") and imports
 * the module ("!0"), renames a word, deletes one, or adds a comment ("%") to a line. The result is
 * then read as that language, with no knowledge of how fixes are chosen. */
#include "fuzz.h"

enum { WORDS = 12, LINE_WORDS = 3, MAX_FIXES = 8, MODULES = 2 };

typedef enum fix_kind { WRAP, WRAP_LINES, QUALIFY, RENAME, DELETE, COMMENT, KINDS } fix_kind;

static const char openers[] = "([<#";
static const char closers[] = ")]>$";

typedef struct meaning {
    fix_kind kind;
    size_t first, last; /* words */
    size_t variant;     /* which brackets, or which module */
    const diag_fix *fix;
    bool is_skipped, is_found;
} meaning;

typedef struct scenario {
    const char *ending;
    diag_source *sources[2];
    meaning fixes[MAX_FIXES];
    size_t count;
} scenario;

/* ---- Offering the fixes ---- */

static size_t offset_of(const scenario *s, size_t word) {
    return 2 * word + word / LINE_WORDS * (strlen(s->ending) - 1);
}

/* Most are near the start, so that they meet. */
static meaning pick_meaning(input *in) {
    meaning m = {.kind = (fix_kind)pick(in, KINDS), .first = pick(in, 1 + pick(in, WORDS))};
    m.last = m.kind <= WRAP_LINES ? m.first + pick(in, WORDS - m.first) : m.first;
    m.variant = m.kind == WRAP ? pick(in, 3) : m.kind == QUALIFY ? pick(in, MODULES) : 3;
    if (m.kind == WRAP_LINES || m.kind == COMMENT) {
        m.first -= m.first % LINE_WORDS;
        m.last += LINE_WORDS - 1 - m.last % LINE_WORDS;
    }
    return m;
}

/* New lines are always written with LF. */
static void add_edits(const scenario *s, diag_fix *fix, const diag_source *source, meaning m) {
    diag_loc words = diag_span(source, offset_of(s, m.first), offset_of(s, m.last) + 1);
    size_t next_line = offset_of(s, m.last + 1);
    char module = (char)('0' + m.variant);
    if (m.kind == WRAP) {
        diag_fix_insert(fix, words, &openers[m.variant], 1);
        diag_fix_insert(fix, diag_loc_after(words), &closers[m.variant], 1);
    } else if (m.kind == WRAP_LINES) {
        diag_fix_insert(fix, words, "#\n", 2);
        diag_fix_insert(fix, diag_span(source, next_line, next_line), "$\n", 2);
    } else if (m.kind == QUALIFY) {
        diag_fix_insert(fix, diag_span(source, 0, 0), (char[]){'!', module, '\n'}, 3);
        diag_fix_insert(fix, words, (char[]){module, '.'}, 2);
    } else if (m.kind == COMMENT) {
        diag_fix_insert(fix, diag_loc_after(words), " %", 2);
    } else {
        diag_fix_replace(fix, words, (char[]){(char)('A' + m.first)}, m.kind == RENAME);
    }
}

static void offer_fix(scenario *s, diag_engine *engine, input *in) {
    meaning m = pick_meaning(in);
    for (const meaning *old = s->fixes; old < s->fixes + s->count; old++)
        if (old->kind == m.kind && old->first == m.first && old->last == m.last &&
            old->variant == m.variant)
            return;
    diag_report *report = diag_error(engine, diag_nowhere(), "%zu", s->count);
    diag_fix *fix = diag_fix_add(report, DIAG_FIX_SAFE, "fix");
    add_edits(s, fix, s->sources[pick(in, 2)], m);
    diag_emit(report);
    m.fix = fix;
    s->fixes[s->count++] = m;
}

static void note_skipped(void *context, const diag_report *report, const diag_fix *fix) {
    scenario *s = context;
    (void)report;
    for (meaning *m = s->fixes; m < s->fixes + s->count; m++)
        m->is_skipped |= m->fix == fix;
}

/* ---- Reading the result ---- */

/* As a set of bits. Those that a fix has deleted are left out. */
static unsigned words_of(const scenario *s, const meaning *of) {
    unsigned words = (2U << of->last) - (1U << of->first);
    for (const meaning *m = s->fixes; m < s->fixes + s->count; m++)
        if (m->kind == DELETE && !m->is_skipped)
            words &= ~(1U << m->first);
    return words;
}

/* What the text says must be what one of the applied fixes meant. */
static void account_for(scenario *s, fix_kind kind, size_t variant, unsigned words) {
    meaning *m = s->fixes;
    while (m < s->fixes + s->count && (m->is_skipped || m->is_found || m->kind != kind ||
                                       m->variant != variant || words_of(s, m) != words))
        m++;
    REQUIRE(m < s->fixes + s->count);
    m->is_found = true;
}

typedef struct reader {
    scenario *s;
    unsigned seen; /* the words so far */
    unsigned line; /* the words before this line */
    size_t depth;  /* of the two stacks */
    size_t variants[MAX_FIXES];
    unsigned before[MAX_FIXES];
    size_t imports[MODULES], uses[MODULES];
} reader;

static unsigned word_at(const char *c) {
    return (*c | 0x20) >= 'a' && (*c | 0x20) < 'a' + WORDS ? 1U << ((*c | 0x20) - 'a') : 0;
}

static void read_bracket(reader *r, char c) {
    if (strchr(openers, c)) {
        r->variants[r->depth] = (size_t)(strchr(openers, c) - openers);
        r->before[r->depth++] = r->seen;
        return;
    }
    REQUIRE(r->depth-- > 0);
    REQUIRE(c == closers[r->variants[r->depth]]);
    account_for(r->s, c == '$' ? WRAP_LINES : WRAP, r->variants[r->depth],
                r->seen & ~r->before[r->depth]);
}

static void read_line(reader *r, const char *line) {
    r->line = r->seen;
    if (line[0] == '!') {
        REQUIRE(strlen(line) == 2);
        REQUIRE(r->depth == 0);
        r->imports[line[1] - '0']++;
        return;
    }
    for (const char *c = line; *c != '\0'; c++) {
        REQUIRE(!strchr("!\r\n", *c));
        REQUIRE(!strchr("#$", *c) || strlen(line) == 1);
        REQUIRE(!word_at(c) || word_at(c) > r->seen);
        r->seen |= word_at(c);
        if (strchr(openers, *c) || strchr(closers, *c)) {
            read_bracket(r, *c);
        } else if (*c == '.') {
            REQUIRE(word_at(c + 1));
            r->uses[c[-1] - '0']++;
            account_for(r->s, QUALIFY, (size_t)(c[-1] - '0'), word_at(c + 1));
        } else if (*c == '%') {
            REQUIRE(c[1] == '\0');
            account_for(r->s, COMMENT, 3, r->seen & ~r->line);
        } else if (*c >= 'A' && *c <= 'Z') {
            account_for(r->s, RENAME, 3, word_at(c));
        }
    }
}

static void check_meaning(scenario *s, char *text) {
    reader r = {.s = s};
    for (char *end; (end = strstr(text, s->ending)) != NULL; text = end + strlen(s->ending)) {
        *end = '\0';
        read_line(&r, text);
    }
    REQUIRE(*text == '\0');
    REQUIRE(r.depth == 0);
    REQUIRE(r.seen == words_of(s, &(meaning){.last = WORDS - 1}));
    for (size_t i = 0; i < MODULES; i++)
        REQUIRE(r.imports[i] == (r.uses[i] > 0));
    for (const meaning *m = s->fixes; m < s->fixes + s->count; m++)
        REQUIRE(m->is_skipped || m->is_found || m->kind == DELETE);
}

/* Whether they have an end at one word, or each has just one end inside the other. Lines that are
 * wrapped reach to the next word, and an import stands at the first. */
static bool may_clash(const meaning *a, const meaning *b) {
    size_t a_last = a->last + (a->kind == WRAP_LINES);
    size_t b_last = b->last + (b->kind == WRAP_LINES);
    bool holds_first = a->first <= b->first && b->first <= a_last;
    bool holds_last = a->first <= b_last && b_last <= a_last;
    return holds_first != holds_last || a->first == b->first || a_last == b->first ||
           a->first == b_last || a_last == b_last ||
           (a->kind == QUALIFY && b->kind == WRAP_LINES && b->first == 0);
}

static void check_skips_have_a_cause(const scenario *s) {
    for (const meaning *m = s->fixes; m < s->fixes + s->count; m++) {
        bool has_cause = false;
        for (const meaning *old = s->fixes; old < m; old++)
            has_cause |= !old->is_skipped && (may_clash(old, m) || may_clash(m, old));
        REQUIRE(!m->is_skipped || has_cause);
    }
}

static void check_file(scenario *s, const diag_capture *capture) {
    buffer fixed[2] = {{0}, {0}};
    buffer diffs[2] = {{0}, {0}};
    size_t applied = s->count - diag_skipped_fixes(capture, DIAG_FIX_SAFE, note_skipped, s);
    for (size_t i = 0; i < 2; i++) {
        REQUIRE(diag_apply_fixes(capture, s->sources[i], DIAG_FIX_SAFE, buffer_writer(&fixed[i])) ==
                applied);
        diag_diff_fixes(capture, s->sources[i], DIAG_FIX_SAFE, buffer_writer(&diffs[i]));
    }
    REQUIRE(strcmp(fixed[0].text, fixed[1].text) == 0);
    REQUIRE((diffs[0].size > 0) + (diffs[1].size > 0) == (applied > 0));
    check_meaning(s, fixed[0].text);
    check_skips_have_a_cause(s);
    for (size_t i = 0; i < 2; i++) {
        free_buffer(&fixed[i]);
        free_buffer(&diffs[i]);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const endings[] = {"\n", "\r\n", "\r"};
    input in = {data, size};
    scenario s = {.ending = endings[pick(&in, COUNT_OF(endings))]};
    buffer text = {0};
    for (size_t word = 0; word < WORDS; word++) {
        append(&text, (char[]){(char)('a' + word)}, 1);
        append_string(&text, (word + 1) % LINE_WORDS == 0 ? s.ending : " ");
    }
    diag_engine *engine = diag_engine_new(NULL);
    s.sources[0] = diag_source_add(engine, "f", text.text, text.size);
    s.sources[1] = diag_source_add(engine, "./f", text.text, text.size);
    diag_capture *capture = diag_capture_begin(engine);
    for (size_t count = pick(&in, MAX_FIXES + 1); count > 0; count--)
        offer_fix(&s, engine, &in);
    check_file(&s, capture);
    diag_capture_drop(capture);
    diag_engine_free(engine);
    free_buffer(&text);
    return 0;
}
