/* "Did you mean", and lists of what is allowed. */
#include "support.h"

/* The name that is suggested, or "". It must be the same for each rotation and reversal of the
 * names. */
static const char *suggestion(const char *typed, const char *const *names, size_t count) {
    const char *chosen = NULL;
    for (size_t turn = 0; turn < 2 * count; turn++) {
        const char *order[8];
        for (size_t i = 0; i < count; i++)
            order[i] = names[(turn < count ? turn + i : turn - i) % count];
        size_t index = diag_closest(typed, strlen(typed), order, count);
        const char *name = index == DIAG_NONE ? "" : order[index];
        assert_string_equal(name, chosen ? chosen : name);
        chosen = name;
    }
    return chosen;
}

/* The last two arguments of `suggestion`. */
#define AMONG(...) (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__}))

TEST(slips) {
    assert_string_equal(suggestion("lenght", AMONG("width", "length", "lent")), "length");
    assert_string_equal(
        suggestion("connection_timeour", AMONG("connection_timeout", "connection_tracing")),
        "connection_timeout");
    assert_string_equal(suggestion("seperete", AMONG("separate", "desperate")), "separate");
    assert_string_equal(suggestion("im", AMONG("if", "in")), "in");
    assert_string_equal(suggestion("mast", AMONG("mist", "mask", "last")), "mist");
}

TEST(case_separators_and_word_order) {
    assert_string_equal(suggestion("maxLen", AMONG("max_len", "maxlens", "min_len")), "max_len");
    assert_string_equal(suggestion("MAX-LEN", AMONG("maxLen", "MAX-PEN")), "maxLen");
    assert_string_equal(suggestion("MAX-LEN", AMONG("max_len", "MAX_LEN")), "MAX_LEN");
    assert_string_equal(suggestion("maxBufferSize", AMONG("buffer_max_size", "max_buffer")),
                        "buffer_max_size");
    assert_string_equal(suggestion("http_header_parse", AMONG("parseHTTPHeader")),
                        "parseHTTPHeader");
    assert_string_equal(suggestion("x", AMONG("X", "y")), "X");
}

TEST(silence) {
    assert_string_equal(suggestion("q", AMONG("i", "n", "x", "qq")), "");
    assert_string_equal(suggestion("%a", AMONG("%b")), "");
    assert_string_equal(suggestion("total", AMONG("total", "count")), "");
    assert_string_equal(suggestion("banana", AMONG("orange", "bandwidth")), "");
    assert_string_equal(suggestion("R_X86_32_PC16", AMONG("R_X86_64_PC36")), "");
    assert_string_equal(suggestion("_", AMONG("-", "")), "");
    assert_int_equal(diag_closest(NULL, 3, (const char *[]){NULL, "abc"}, 2), DIAG_NONE);
    assert_int_equal(diag_closest("abc", 3, NULL, 2), DIAG_NONE);
}

TEST(code_points_are_counted) {
    assert_string_equal(suggestion("\xE5\x90\x8D\xE5\xBE\x8C\xE8\xA1\xA8",
                                   AMONG("\xE5\x90\x8D\xE5\x89\x8D\xE8\xA1\xA8")),
                        "\xE5\x90\x8D\xE5\x89\x8D\xE8\xA1\xA8");
    assert_string_equal(suggestion("\xE5\x90\x8D", AMONG("\xE5\x90\x8C")), "");
    assert_string_equal(suggestion("\xD0\x98\xD0\x9C\xD0\xAF", AMONG("\xD0\xB8\xD0\xBC\xD1\x8F")),
                        "\xD0\xB8\xD0\xBC\xD1\x8F");
}

TEST(names_past_the_limit_are_not_compared) {
    const char *longest = repeated("", "ab", 64, "");
    assert_string_equal(suggestion(repeated("", "ab", 63, "ba"), AMONG(longest)), longest);
    assert_string_equal(suggestion(repeated("", "ab", 64, "a"), AMONG(longest)), "");
    assert_string_equal(
        suggestion(longest, AMONG(repeated("", "ab", 64, "a"), repeated("", "ab", 500000, ""))),
        "");
}

static const char *allowed(const char *typed, const char *const *names, size_t count) {
    diag_report *r = diag_error(engine, diag_nowhere(), "m");
    diag_allowed(r, "names", typed, typed ? strlen(typed) : 0, names, count);
    return drawn(r, &(diag_style){.format = DIAG_FORMAT_SHORT}) + strlen("error: m\n");
}

TEST(the_list_keeps_the_callers_order) {
    const char *names[] = {"zeta", NULL, "alpha", repeated("", "n", 600, "")};
    assert_string_equal(allowed("alpah", names, 3), "help: did you mean 'alpha'?\n"
                                                    "note: allowed names: zeta, alpha\n");
    assert_string_equal(allowed(NULL, names, 4),
                        repeated("note: allowed names: zeta, alpha, ", "n", 128, "...\n"));
    assert_string_equal(allowed("x", NULL, 0), "note: no names are allowed here\n");
}

TEST(a_long_list_shows_the_nearest) {
    static char words[1000][16];
    const char *names[1000];
    for (size_t i = 0; i < 1000; i++) {
        (void)snprintf(words[i], sizeof words[i], i % 100 == 50 ? "colour%d" : "unrelated_%d",
                       (int)i);
        names[i] = words[i];
    }
    assert_string_equal(
        allowed("color950", names, 1000),
        "help: did you mean 'colour950'?\n"
        "note: allowed names: unrelated_0, unrelated_1, colour50, colour150, colour250, colour350, "
        "colour450, colour550, colour650, colour750, colour850, colour950, and 988 more\n");
}

TEST(a_fix_is_offered_where_the_span_is_the_word) {
    static const struct {
        int arity;
        const char *name;
    } ops[] = {{2, "add"}, {1, "negate"}};
    diag_source *s = source_of("x = negaet(y)");
    assert_int_equal(diag_closest_in("negaet(y)", 6, &ops[0].name, 2, sizeof ops[0]), 1);
    for (int is_word = 0; is_word < 2; is_word++) {
        diag_report *r = diag_error(engine, at(s, is_word ? "negaet" : "negaet(y)"), "m");
        diag_allowed_in(r, NULL, "negaet", 6, &ops[0].name, 2, sizeof ops[0]);
        const diag_edit *edit = diag_fix_edit(diag_report_next_fix(r, NULL), 0);
        assert_string_equal(edit ? edit->text : "", is_word ? "negate" : "");
        assert_lacks(drawn(r, NULL), "allowed");
    }
}

TEST(streaming_takes_slices_and_no_memory) {
    const char *scope = "widthlengthslength";
    size_t calls = memory.calls;
    size_t size;
    diag_suggester suggester;
    diag_suggester_begin(&suggester, "lenght!", 6);
    assert_false(diag_suggester_offer(&suggester, scope, 5));
    assert_false(diag_suggester_offer(&suggester, NULL, 1));
    assert_null(diag_suggester_best(&suggester, NULL));
    assert_true(diag_suggester_offer(&suggester, scope + 5, 7));
    assert_true(diag_suggester_offer(&suggester, scope + 12, 6));
    assert_ptr_equal(diag_suggester_best(&suggester, &size), scope + 12);
    assert_int_equal(size, 6);
    assert_int_equal(memory.calls, calls);
    diag_report *r = diag_error(engine, diag_nowhere(), "m");
    diag_suggester_report(&suggester, r, "fields");
    assert_string_equal(drawn(r, NULL), "error: m\n"
                                        "    = help: did you mean 'length'?\n"
                                        "    = note: allowed fields: width, lengths, length\n");
}

/* The help and notes for a word that is the whole source, and how sure its fix is. */
static const char *advice(const char *typed, const char *const *names, size_t count) {
    static const char *const fixes[] = {"", "(sketch)", "(likely)"};
    diag_report *r = diag_error(engine, at(source_of(typed), typed), "m");
    diag_allowed(r, NULL, typed, strlen(typed), names, count);
    sink *to = new_sink();
    for (const diag_report *node = r; (node = diag_report_next(r, node)) != NULL;) {
        writer_to(to).write(to, diag_report_message(node), diag_report_message_size(node));
        writer_to(to).write(to, " ", 1);
    }
    const char *fix = fixes[diag_fix_confidence(diag_report_next_fix(r, NULL))];
    diag_discard(r);
    return repeated(to->text, fix, 1, "");
}

/* Like AMONG, but too many to be a short array. */
#define IN_SCOPE(...) (const char *[33]){__VA_ARGS__}, 33

TEST(close_rivals_are_all_shown) {
    assert_string_equal(advice("lenght", AMONG("lengths", "length")),
                        "did you mean 'length'? (likely)");
    assert_string_equal(advice("fine", AMONG("line", "find")),
                        "did you mean 'find' or 'line'? (sketch)");
    assert_string_equal(advice("cat", AMONG("hat", "cut", "cart", "cap")),
                        "did you mean 'cart', 'cut' or 'cap'? (sketch)");
    assert_string_equal(advice("cuont", AMONG("count", "count", "count")),
                        "did you mean 'count'? (likely)");
}

TEST(each_rival_is_a_fix_and_the_help_says_so_once) {
    diag_report *r = diag_error(engine, at(source_of("fine"), "fine"), "m");
    diag_allowed(r, NULL, "fine", 4, AMONG("line", "find"));
    const diag_fix *second = diag_report_next_fix(r, diag_report_next_fix(r, NULL));
    assert_string_equal(diag_fix_title(second), "did you mean 'line'?");
    assert_string_equal(drawn(r, NULL), "t:1:1: error: m\n"
                                        "  1 | fine\n"
                                        "    | ^^^^\n"
                                        "    = help: did you mean 'find' or 'line'?\n");
}

TEST(related_names_are_shown_if_nothing_is_closer) {
    assert_string_equal(advice("n", IN_SCOPE("n2", "m", "n1", "max_n")),
                        "did you mean 'n1' or 'n2'? (sketch)");
    assert_string_equal(advice("args", IN_SCOPE("extra_args", "more_extra_args", "ARGS_MAX")),
                        "did you mean 'extra_args'? (sketch)");
    assert_string_equal(advice("solution", AMONG("sol", "so")), "did you mean 'sol'? (sketch)");
    assert_string_equal(advice("args", IN_SCOPE("extra_args", "argv")),
                        "did you mean 'argv'? (likely)");
    assert_string_equal(advice("new_data", AMONG("data")), "did you mean 'data'? (sketch)");
    assert_string_equal(advice("new_data", IN_SCOPE("data")), "");
    assert_string_equal(advice("name", IN_SCOPE("rename")), "");
    assert_string_equal(advice("%1", IN_SCOPE("%2")), "");
    assert_string_equal(suggestion("args", AMONG("extra_args")), "");
}

TEST(an_opposite_is_never_a_likely_fix) {
    static const char *const pairs[][2] = {{"min_size", "max_size"},
                                           {"uninstall", "install"},
                                           {"enable_cache", "disable_cache"},
                                           {"include", "exclude"},
                                           {"encode", "decode"},
                                           {"is_valid", "is_invalid"},
                                           {"getValue", "setValue"},
                                           {"INT_MIN", "INT_MAX"},
                                           {"--no-colour", "--colour"},
                                           {"int_to_str", "str_to_int"},
                                           {"increment", "decrement"},
                                           {"read_sync", "read_async"},
                                           {"ifdef", "ifndef"},
                                           {"O_RDONLY", "O_WRONLY"},
                                           {"to_le_bytes", "to_be_bytes"},
                                           {"find", "rfind"},
                                           {"unistall", "install"},
                                           {"lstrip", "rstrip"},
                                           {"shift_lhs", "shift_rhs"},
                                           {"signed", "unsigned"},
                                           {"import", "export"},
                                           {"sendBuffer", "recvBuffer"}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        assert_lacks(advice(pairs[i][0], AMONG(pairs[i][1])), "likely");
        assert_lacks(advice(pairs[i][1], AMONG(pairs[i][0])), "likely");
    }
    assert_string_equal(advice("min_size", AMONG("max_size")), "did you mean 'max_size'? (sketch)");
    assert_string_equal(advice("dfault", AMONG("default")), "did you mean 'default'? (likely)");
    assert_string_equal(advice("mx_size", AMONG("max_size")), "did you mean 'max_size'? (likely)");
    assert_string_equal(advice("IntToStr", AMONG("int_to_str")),
                        "did you mean 'int_to_str'? (likely)");
}

TEST(a_sibling_is_never_a_likely_fix) {
    assert_string_equal(advice("uint31", AMONG("uint32")), "did you mean 'uint32'? (sketch)");
    assert_string_equal(advice("Widget", IN_SCOPE("widget")), "did you mean 'widget'? (sketch)");
    assert_string_equal(advice("Widget", AMONG("widget")), "did you mean 'widget'? (likely)");
    assert_string_equal(advice("null", IN_SCOPE("NULL")), "did you mean 'NULL'? (likely)");
}

TEST(a_short_array_completes_a_word) {
    assert_string_equal(suggestion("warn", AMONG("yarn", "warning")), "warning");
    assert_string_equal(suggestion("--out", AMONG("--cut", "--output", "--output")), "--output");
    assert_string_equal(suggestion("CONF", AMONG("configuration", "verbose")), "configuration");
    assert_string_equal(suggestion("Con", AMONG("Config", "console")), "Config");
    assert_string_equal(suggestion("Warn", AMONG("warn", "Warning")), "warn");
    assert_string_equal(suggestion("con", AMONG("configuration", "console")), "");
    assert_string_equal(suggestion("co", AMONG("configuration")), "");
    assert_string_equal(advice("conf", AMONG("configure")), "did you mean 'configure'? (likely)");
    assert_string_equal(advice("warn", AMONG("yarn", "warning")),
                        "did you mean 'warning'? (sketch)");
    assert_string_equal(advice("conf", IN_SCOPE("configure")), "");
    diag_suggester suggester;
    diag_suggester_begin(&suggester, "conf", 4);
    assert_false(diag_suggester_offer(&suggester, "configure", 9));
}

/* What the note says after "but", for a word that looks like `name`. */
static const char *difference(const char *typed, const char *name) {
    const char *but = strstr(advice(typed, AMONG(name)), ", but ");
    return but ? but + strlen(", but ") : "";
}

TEST(a_name_that_looks_the_same_says_how_it_differs) {
    assert_string_equal(advice("\xD1\x81ount", AMONG("count", "mount")),
                        "did you mean 'count'? it looks like 'count', but has '\xD1\x81' (U+0441) "
                        "in place of 'c' (likely)");
    assert_string_equal(difference("c", "\xD1\x81"),
                        "has 'c' in place of '\xD1\x81' (U+0441) (likely)");
    assert_string_equal(difference("c\xD6\x85unt", "count"),
                        "has '\xD6\x85' (U+0585) in place of 'o' (likely)");
    assert_string_equal(difference("\xEF\xBD\x89\xEF\xBD\x86", "if"),
                        "has '\xEF\xBD\x89' (U+FF49) in place of 'i' (likely)");
    assert_string_equal(difference("\xE2\x80\x93"
                                   "all",
                                   "--all"),
                        "has '\xE2\x80\x93' (U+2013) in place of '--' (likely)");
    assert_string_equal(difference("cafe\xCC\x81", "caf\xC3\xA9"),
                        "has 'e\xCC\x81' (U+0065 U+0301) in place of '\xC3\xA9' (U+00E9) (likely)");
    assert_string_equal(difference("x\xE2\x80\x8B", "x"), "has an invisible U+200B (likely)");
    assert_string_equal(difference("port\r", "port"), "has an invisible U+000D (likely)");
    assert_string_equal(difference("port", "\xEF\xBB\xBFport"),
                        "lacks an invisible U+FEFF (likely)");
    assert_string_equal(difference("port ", "port"), "has white space at one end (likely)");
    assert_string_equal(difference("fi1e", "file"),
                        "has the digit '1' in place of a small 'l' (likely)");
}

TEST(a_difference_that_can_be_seen_gets_no_note) {
    assert_string_equal(difference("cuont", "count"), "");
    assert_string_equal(difference("cafe", "caf\xC3\xA9"), "");
    assert_string_equal(difference("дама", "дача"), "");
    assert_string_equal(difference("名後表", "名前表"), "");
    assert_string_equal(suggestion("имя", AMONG("abc")), "");
}

#define DECOMPOSED_HANGEUL \
    "\xE1\x84\x92\xE1\x85\xA1\xE1\x86\xAB\xE1\x84\x80\xE1\x85\xB3\xE1\x86\xAF"

TEST(a_decomposed_letter_matches_only_its_own_composed_form) {
    assert_string_equal(suggestion(DECOMPOSED_HANGEUL, AMONG("사과")), "");
    assert_string_equal(suggestion(DECOMPOSED_HANGEUL, AMONG("사과", "한글", "하글")), "한글");
    assert_string_equal(suggestion("하\xE1\x86\xAB", AMONG("한", "할")), "한");
    assert_string_equal(suggestion("e\xCC\x81", AMONG("ü", "è", "á")), "");
    assert_string_equal(suggestion("é", AMONG("e\xCC\x80", "e\xCC\x81")), "e\xCC\x81");
    assert_string_equal(suggestion("か\xE3\x82\x99", AMONG("が", "ぎ", "ぱ")), "が");
    assert_string_equal(
        suggestion("\xE0\xA6\x95\xE0\xA7\x87\xE0\xA6\xBE", AMONG("\xE0\xA6\x95\xE0\xA7\x8B")),
        "\xE0\xA6\x95\xE0\xA7\x8B");
    assert_string_equal(suggestion("\xE2\x84\xAB", AMONG("\xC3\x85", "\xC3\x84")), "\xC3\x85");
    assert_string_equal(difference("cafe\xCC\x81", "caf\xE1\xBB\x87"), "");
}

TEST(the_order_of_accents_matters_only_if_they_stack) {
    assert_string_equal(suggestion("\xC3\xAA\xCC\xA3", AMONG("\xE1\xBB\x87")), "\xE1\xBB\x87");
    assert_string_equal(suggestion("e\xCC\x82\xCC\xA3", AMONG("e\xCC\xA3\xCC\x82")),
                        "e\xCC\xA3\xCC\x82");
    assert_string_equal(suggestion("u\xCC\x88\xCC\x84", AMONG("\xC7\x96")), "\xC7\x96");
    assert_string_equal(suggestion("u\xCC\x84\xCC\x88", AMONG("\xC7\x96")), "");
}

TEST(every_invisible_character_is_named) {
    assert_string_equal(difference("x\xE3\x85\xA4", "x"), "has an invisible U+3164 (likely)");
    assert_string_equal(difference("x\xCD\x8F", "x"), "has an invisible U+034F (likely)");
    assert_string_equal(difference("x", "\xC2\xA0x"), "lacks an invisible U+00A0 (likely)");
    assert_string_equal(difference("a\xC2\xA0"
                                   "b",
                                   "a b"),
                        "has '\xC2\xA0' (U+00A0) in place of ' ' (likely)");
    assert_string_equal(difference("a\xE2\x80\x89"
                                   "b",
                                   "a b"),
                        "has '\xE2\x80\x89' (U+2009) in place of ' ' (likely)");
    assert_string_equal(difference("a\xE2\x80\x8B b", "a b"), "has an invisible U+200B (likely)");
    assert_string_equal(difference("a\xC2\xAD b", "a b"), "has an invisible U+00AD (likely)");
}

TEST(among_many_names_a_coincidence_is_not_suggested) {
    assert_string_equal(advice("struct", IN_SCOPE("str")), "");
    assert_string_equal(advice("warnings", IN_SCOPE("Warning")), "");
    assert_string_equal(advice("LOG", IN_SCOPE("long")), "");
    assert_string_equal(advice("warnings", AMONG("Warning")), "did you mean 'Warning'? (likely)");
    assert_string_equal(advice("Warnign", IN_SCOPE("Warning")), "did you mean 'Warning'? (likely)");
}

TEST(among_many_names_only_a_close_guess_is_a_likely_fix) {
    assert_string_equal(advice("cnnectin", IN_SCOPE("connection")),
                        "did you mean 'connection'? (likely)");
    assert_string_equal(advice("cnnectian", IN_SCOPE("connection")),
                        "did you mean 'connection'? (sketch)");
    assert_string_equal(advice("cnnectian", AMONG("connection")),
                        "did you mean 'connection'? (likely)");
}

TEST(a_short_array_has_at_most_32_names) {
    const char *names[33] = {"configure"};
    assert_int_equal(diag_closest("conf", 4, names, 32), 0);
    assert_int_equal(diag_closest("conf", 4, names, 33), DIAG_NONE);
}

/* A wrong letter and a dropped one cost 17. */
TEST(a_longer_name_may_have_more_edits) {
    assert_string_equal(suggestion("hxlo", AMONG("hello")), "");
    assert_string_equal(suggestion("wxdow", AMONG("window")), "window");
}

TEST(a_zero_for_a_capital_o_is_pointed_out) {
    assert_string_equal(difference("PR0TO", "PROTO"),
                        "has the digit '0' in place of a capital 'O' (likely)");
}

/* The signs U+00D7 and U+00F7 are 32 apart, as the two cases of the letters around them are. */
TEST(the_multiplication_sign_is_not_a_capital_division_sign) {
    assert_string_equal(suggestion("\xC3\x96", AMONG("\xC3\xB6")), "\xC3\xB6");
    assert_string_equal(suggestion("\xC3\x97", AMONG("\xC3\xB7")), "");
    assert_string_equal(suggestion("\xC3\x98", AMONG("\xC3\xB8")), "\xC3\xB8");
}

RUN_TESTS(CASE(a_short_array_has_at_most_32_names), CASE(a_longer_name_may_have_more_edits),
          CASE(a_zero_for_a_capital_o_is_pointed_out),
          CASE(among_many_names_a_coincidence_is_not_suggested),
          CASE(among_many_names_only_a_close_guess_is_a_likely_fix),
          CASE(a_decomposed_letter_matches_only_its_own_composed_form),
          CASE(the_order_of_accents_matters_only_if_they_stack),
          CASE(every_invisible_character_is_named), CASE(close_rivals_are_all_shown),
          CASE(each_rival_is_a_fix_and_the_help_says_so_once),
          CASE(related_names_are_shown_if_nothing_is_closer),
          CASE(an_opposite_is_never_a_likely_fix), CASE(a_sibling_is_never_a_likely_fix),
          CASE(a_short_array_completes_a_word),
          CASE(a_name_that_looks_the_same_says_how_it_differs),
          CASE(a_difference_that_can_be_seen_gets_no_note), CASE(slips),
          CASE(case_separators_and_word_order), CASE(silence), CASE(code_points_are_counted),
          CASE(names_past_the_limit_are_not_compared), CASE(the_list_keeps_the_callers_order),
          CASE(a_long_list_shows_the_nearest), CASE(a_fix_is_offered_where_the_span_is_the_word),
          CASE(streaming_takes_slices_and_no_memory),
          CASE(the_multiplication_sign_is_not_a_capital_division_sign))
