/* <diag/diag.hpp>, as far as it needs neither exceptions nor RTTI. */
#include <diag/diag.hpp>
#include <iomanip>
#include <optional>
#include <vector>

#include "support.h"

namespace {

struct Type {
    const char *name;
};

int types_printed;

std::ostream &operator<<(std::ostream &out, const Type &type) {
    types_printed++;
    return out << type.name;
}

bool check_types(diag_loc use, diag_loc declaration, Type inferred, Type declared) {
    if (std::string_view(inferred.name) == declared.name)
        return true;
    auto report = libdiag::error(engine, use) << "inferred type " << inferred;
    report.note(declaration) << "declared as " << declared;
    diag_label(report, use, "this is %s", inferred.name);
    return report;
}

bool check_rank(diag_loc loc, int rank) {
    if (rank > 4)
        return libdiag::error(engine, loc) << "rank " << rank << " exceeds " << 4;
    return true;
}

bool lower(diag_tracker *tracker, Type type) {
    return libdiag::decline(tracker, [&](auto &out) { out << "not a memref type: " << type; });
}

constexpr diag_rule unused = [] {
    diag_rule rule = {};
    rule.id = "unused";
    rule.severity = DIAG_WARNING;
    return rule;
}();

} // namespace

TEST(an_error_is_returned_as_false) {
    diag_source *source = source_of("f32 x\ny = x");
    assert_false(check_rank(diag_nowhere(), 5));
    assert_false(check_types(at(source, "y"), at(source, "f32"), {"i8"}, {"f32"}));
    assert_string_equal(output->text, "error: rank 5 exceeds 4\n"
                                      "t:2:1: error: inferred type i8\n"
                                      "  2 | y = x\n"
                                      "    | ^ this is i8\n"
                                      "t:1:1: note: declared as f32\n"
                                      "  1 | f32 x\n"
                                      "    | ^^^\n");
}

TEST(it_converts_to_what_diag_emit_returns) {
    const diag_rule plain = {};
    diag_loc nowhere = diag_nowhere();
    assert_true(bool(libdiag::warning(engine, nowhere)));
    assert_true(bool(libdiag::remark(engine, nowhere) << 1));
    assert_false(bool(libdiag::report(engine, &plain, nowhere)));
    assert_false(bool(libdiag::report(engine, nullptr, nowhere)));
    assert_false(bool(libdiag::error(nullptr, nowhere) << "no engine"));
    assert_false(bool(libdiag::error(engine, nowhere).note() << "a note answers for its report"));
    diag_configure(engine, "error");
    assert_true(bool(libdiag::report(engine, &unused, nowhere) << "promoted"));
    assert_contains(output->text, "error: promoted");
    assert_true(!libdiag::error(engine, nowhere));
    assert_true(libdiag::error(engine, nowhere) ? false : libdiag::remark(engine, nowhere) && true);
    static_assert(!std::is_convertible_v<libdiag::Report, int>);
    static_assert(!std::is_convertible_v<libdiag::Report, std::optional<int>>);
}

TEST(it_is_emitted_once_by_its_last_owner) {
    auto begin = [] { return libdiag::warning(engine, diag_nowhere(), "100%") << " a"; };
    {
        auto &&first = begin() << " b";
        std::vector<libdiag::Report> all;
        all.push_back(std::move(first));
        all.push_back(begin());
        all[0] << " c";
        assert_string_equal(output->text, "");
    }
    assert_int_equal(occurrences(output->text, "warning: 100% a b c\n"), 1);
    assert_int_equal(occurrences(output->text, "warning: 100% a\n"), 1);
    assert_int_equal(diag_count(engine, DIAG_WARNING), 2);
}

TEST(the_c_calls_may_consume_it) {
    {
        auto dropped = libdiag::error(engine, diag_nowhere()) << "dropped";
        auto early = libdiag::error(engine, diag_nowhere()) << "early";
        auto outer = libdiag::error(engine, diag_nowhere()) << "outer";
        diag_discard(dropped);
        assert_false(diag_emit(early));
        early << " and inert";
        diag_cause(outer, libdiag::error(engine, diag_nowhere()) << "inner");
        assert_string_equal(output->text, "error: early\n");
    }
    assert_string_equal(output->text, "error: early\n"
                                      "error: outer\n"
                                      "    = caused by: inner\n");
}

TEST(finish_may_emit_it_first) {
    auto report = libdiag::error(engine, diag_nowhere()) << "in scope";
    assert_false(diag_engine_finish(engine));
    report << " and too late";
    assert_false(diag_emit(report));
    assert_string_equal(output->text, "error: in scope\n");
}

TEST(values_of_each_kind) {
    const char *none = nullptr;
    char buffer[16] = "buffer";
    const std::vector<Type> types = {{"i8"}, {"f32"}};
    libdiag::remark(engine, diag_nowhere())
        << std::string("string ") << std::string_view("view!", 4) << ' ' << buffer << ' ' << none
        << ' ' << true << ' ' << -3 << ' ' << 0.5 << " (" << types << ") " << std::hex
        << std::setw(4) << std::setfill('0') << 255 << ' ' << 16;
    assert_string_equal(output->text,
                        "remark: string view buffer (null) true -3 0.5 (i8, f32) 00ff 10\n");
}

TEST(nothing_is_formatted_for_a_report_that_is_off) {
    types_printed = 0;
    diag_configure(engine, "no-unused");
    {
        auto report = libdiag::report(engine, &unused, diag_nowhere()) << Type{"a"};
        report.note() << Type{"b"};
    }
    assert_int_equal(types_printed, 0);
    assert_string_equal(output->text, "");
}

TEST(repeats_are_judged_on_the_whole_message) {
    diag_engine_options options = {};
    options.deduplicate = true;
    remake_engine(options, nullptr);
    for (const char *name : {"a", "b", "a"})
        libdiag::error(engine, diag_nowhere()) << "unknown " << name;
    for (int use : {1, 2})
        diag_once(libdiag::error(engine, diag_nowhere()) << "use " << use, "c", 1);
    assert_string_equal(output->text, "error: unknown a\n"
                                      "error: unknown b\n"
                                      "error: use 1\n");
}

TEST(an_error_is_written_with_no_memory) {
    memory.fail_from = memory.calls + 1;
    memory.fail_until = SIZE_MAX;
    assert_false(check_rank(diag_nowhere(), 5));
    libdiag::error(engine, diag_nowhere(), "bad rank") << ' ' << 5;
    assert_string_equal(output->text, "error: out of memory: this error's text is lost\n"
                                      "error: bad rank\n");
}

TEST(an_engine_is_finished_and_freed) {
    diag_engine_options options = {};
    options.allocator = logged_allocator();
    options.summarize = true;
    size_t live = memory.live;
    {
        libdiag::Engine first(options);
        libdiag::Engine second = std::move(first);
        diag_output_add_text(second, writer_to(output), nullptr);
        libdiag::error(second, diag_nowhere()) << "a";
        libdiag::Engine by_hand(options);
        diag_engine_free(by_hand);
    }
    assert_int_equal(memory.live, live);
    assert_string_equal(output->text, "error: a\n1 error\n");
}

TEST(a_capture_is_committed_unless_it_was_consumed) {
    diag_source *source = source_of("x // expected-error {{rank 6}}");
    {
        libdiag::Capture capture(engine);
        check_rank(diag_nowhere(), 5);
        assert_true(diag_capture_expect(capture, DIAG_ERROR, "rank 5"));
        diag_capture_drop(capture);
    }
    {
        libdiag::Capture verified(engine);
        check_rank(at(source, "x"), 6);
        assert_true(diag_verify(verified, diag_span(source, 0, diag_source_size(source)), nullptr));
        libdiag::Capture causes(engine);
        check_rank(diag_nowhere(), 7);
        diag_capture_as_causes(causes, libdiag::error(engine, diag_nowhere()) << "outer");
        libdiag::Capture committed(engine);
        diag_capture_commit(committed);
        libdiag::Capture left(engine);
        check_rank(diag_nowhere(), 8);
        assert_lacks(output->text, "rank 8");
    }
    assert_string_equal(output->text, "error: outer\n"
                                      "    = caused by: rank 7 exceeds 4\n"
                                      "error: rank 8 exceeds 4\n");
}

TEST(a_decline_is_tallied_by_its_site) {
    diag_tracker *tracker = diag_tracker_new(engine, nullptr);
    for (const char *name : {"i8", "f32"}) {
        diag_match_begin(tracker, "Lower", tracker, diag_nowhere());
        assert_false(diag_match_end(tracker, lower(tracker, {name})));
    }
    assert_string_equal(diag_match_reason(tracker, "Lower", tracker), "not a memref type: f32");
    const diag_reason_stats *reason = diag_match_reason_at(diag_match_pattern(tracker, "Lower"), 0);
    assert_int_equal(reason->count, 2);
    assert_string_equal(reason->text, "not a memref type: i8");
    assert_contains(reason->site, "streams.cpp:");
}

TEST(one_callable_at_two_sites_gives_two_reasons) {
    diag_tracker *tracker = diag_tracker_new(engine, nullptr);
    const char *why = "first";
    auto write = [&](libdiag::Reason &out) { out << why; };
    diag_match_begin(tracker, "P", tracker, diag_nowhere());
    diag_match_end(tracker, libdiag::decline(tracker, write));
    why = "second";
    diag_match_begin(tracker, "P", tracker, diag_nowhere());
    diag_match_end(tracker, libdiag::decline(tracker, at(source_of("x"), "x"), write));
    const diag_pattern_stats *pattern = diag_match_pattern(tracker, "P");
    assert_int_equal(diag_match_reason_at(pattern, 0)->count, 1);
    assert_string_equal(diag_match_reason_at(pattern, 1)->text, "second");
}

TEST(nothing_is_formatted_for_a_reason_that_is_not_wanted) {
    diag_tracker_options options = {};
    options.count_only = true;
    diag_tracker *tracker = diag_tracker_new(engine, &options);
    types_printed = 0;
    assert_false(lower(nullptr, {"i8"}));
    diag_match_begin(tracker, "Lower", tracker, diag_nowhere());
    assert_false(diag_match_end(tracker, lower(tracker, {"i8"})));
    assert_int_equal(types_printed, 0);
    assert_int_equal(diag_match_pattern(tracker, "Lower")->unexplained, 0);
    assert_int_equal(diag_match_reason_at(diag_match_pattern(tracker, "Lower"), 0)->count, 1);
}

TEST(an_owner_may_be_moved_into_the_call_that_consumes_it) {
    diag_source *source = source_of("x");
    struct Derived : libdiag::Capture {
        using Capture::Capture;
    } dropped(engine);
    check_rank(diag_nowhere(), 5);
    diag_capture_drop(std::move(dropped));
    diag_capture_commit(libdiag::Capture(engine));
    diag_capture_as_causes(libdiag::Capture(engine), nullptr);
    assert_true(diag_verify(libdiag::Capture(engine), at(source, "x"), nullptr));
    diag_engine_free(libdiag::Engine());
    assert_string_equal(output->text, "");
}

TEST(endl_and_flush_work_on_every_stream) {
    libdiag::Capture capture(engine);
    {
        auto report = libdiag::error(engine, diag_nowhere()) << "a" << std::endl << "b";
        report << std::flush << std::endl << "c";
        libdiag::Note note = report.note() << "d" << std::endl;
        note << std::endl << "e";
    }
    const diag_report *root = diag_capture_at(capture, 0);
    assert_string_equal(diag_report_message(root), "a\nb\nc");
    assert_string_equal(diag_report_message(diag_report_next(root, root)), "d\n\ne");
    libdiag::Reason reason;
    reason << "f" << std::endl << std::flush;
    assert_true(reason.text() == "f\n");
}

TEST(detaching_empties_the_report) {
    diag_report *detached = diag_detach(libdiag::error(engine, diag_nowhere()) << "rank " << 5);
    {
        auto report = libdiag::error(engine, diag_nowhere()) << "named";
        diag_discard(diag_detach(report));
        assert_false(diag_is_live(report));
    }
    assert_string_equal(output->text, "");
    diag_emit(diag_attach(engine, detached));
    assert_string_equal(output->text, "error: rank 5\n");
}

TEST(attaching_empties_a_report_of_another_engine) {
    libdiag::Recorder other;
    {
        auto report = libdiag::error(other, diag_nowhere()) << "moved";
        diag_append_printf(report, " %d time", 1);
        diag_emit(diag_attach(engine, report));
        assert_false(diag_is_live(report));
    }
    assert_string_equal(other.check({}).c_str(), "");
    assert_string_equal(output->text, "error: moved 1 time\n");
}

RUN_TESTS(CASE(attaching_empties_a_report_of_another_engine),
          CASE(endl_and_flush_work_on_every_stream), CASE(detaching_empties_the_report),
          CASE(an_error_is_returned_as_false), CASE(it_converts_to_what_diag_emit_returns),
          CASE(it_is_emitted_once_by_its_last_owner), CASE(the_c_calls_may_consume_it),
          CASE(finish_may_emit_it_first), CASE(values_of_each_kind),

          CASE(nothing_is_formatted_for_a_report_that_is_off),
          CASE(repeats_are_judged_on_the_whole_message), CASE(an_error_is_written_with_no_memory),
          CASE(an_engine_is_finished_and_freed),
          CASE(a_capture_is_committed_unless_it_was_consumed),
          CASE(a_decline_is_tallied_by_its_site), CASE(one_callable_at_two_sites_gives_two_reasons),
          CASE(nothing_is_formatted_for_a_reason_that_is_not_wanted),
          CASE(an_owner_may_be_moved_into_the_call_that_consumes_it))
