/* libdiag for C++17: reports that take <<, and owners that clean up when they go out of scope.
 *
 *     return libdiag::error(engine, loc) << "inferred type " << type;
 *
 * This header is optional and all inline, and needs neither exceptions nor RTTI. Each class
 * converts to its C handle, so the C calls take it. An exception from a handler or writer leaves a
 * destructor here and reaches the caller, unless another is already unwinding: then it is dropped.
 * No object may outlive its engine, or a reset of it. */
#ifndef DIAG_DIAG_HPP
#define DIAG_DIAG_HPP

#include <diag/diag.h>

#include <cerrno>
#include <cstdio>
#include <exception>
#include <iterator>
#include <ostream>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

/* Only a value that prints to these needs them, and its own header then defines them. */
namespace llvm {
class raw_ostream;
class raw_string_ostream;
} // namespace llvm

namespace libdiag {

/* Nothing in here is a part of the API. */
namespace detail {

template <class Call> void call_in_destructor(Call call) {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    try {
        call();
    } catch (...) {
        if (std::uncaught_exceptions() == 0)
            throw;
    }
#else
    call();
#endif
}

/* Whether Expression<T> compiles. */
template <template <class> class Expression, class T, class = void>
inline constexpr bool has = false;
template <template <class> class Expression, class T>
inline constexpr bool has<Expression, T, std::void_t<Expression<T>>> = true;

/* A type's own operator<< comes before a stream's members, which take whatever converts: they would
 * print an MLIR op as an address. */
template <class T>
using std_operator =
    decltype(operator<<(std::declval<std::ostream &>(), std::declval<const T &>()));
template <class T>
using llvm_operator =
    decltype(operator<<(std::declval<llvm::raw_ostream &>(), std::declval<const T &>()));
template <class T>
using llvm_member =
    std::enable_if_t<std::is_class_v<T>,
                     decltype(std::declval<llvm::raw_ostream &>() << std::declval<const T &>())>;
template <class T>
using characters =
    decltype(std::string_view(std::declval<const T &>().data(), std::declval<const T &>().size()));
template <class T> using elements = decltype(std::begin(std::declval<const T &>()));

/* What std::hex, std::setw and the like leave for the values that follow. */
struct Format {
    std::ios::fmtflags flags = std::ios::dec | std::ios::boolalpha;
    std::streamsize width = 0, precision = 6;
    char fill = ' ';
};

/* A stream buffer that hands its bytes to append(text, size), and keeps none. */
template <class Append> class Appender : public std::streambuf {
  public:
    explicit Appender(Append append) : append_(append) {}

  private:
    std::streamsize xsputn(const char *text, std::streamsize size) override {
        append_(text, static_cast<size_t>(size));
        return size;
    }
    int_type overflow(int_type code) override {
        char c = traits_type::to_char_type(code);
        append_(&c, traits_type::eq_int_type(code, traits_type::eof()) ? 0 : 1);
        return traits_type::not_eof(code);
    }

    Append append_;
};

/* It calls a type's own operator by name, since g++ may refuse to weigh the stream's members. */
template <class T, class Stream = llvm::raw_string_ostream> std::string llvm_text(const T &value) {
    std::string text;
    Stream stream(text);
    if constexpr (has<llvm_operator, T>)
        operator<<(static_cast<llvm::raw_ostream &>(stream), value);
    else
        stream << value;
    return stream.str();
}

/* The first way that a type has is taken, so some branches repeat. */
/* NOLINTBEGIN(bugprone-branch-clone) */
template <class T> void print(std::ostream &out, const T &value) {
    using Pointee = std::remove_pointer_t<T>;
    if constexpr (std::is_pointer_v<T> && std::is_convertible_v<T, const char *>) {
        out << (value ? value : "(null)");
    } else if constexpr (std::is_arithmetic_v<T> || has<std_operator, T>) {
        out << value;
    } else if constexpr (std::is_pointer_v<T> && std::is_class_v<Pointee>) {
        if constexpr (has<llvm_operator, Pointee>) /* as MLIR prints an Operation * */
            out << (value ? detail::llvm_text(*value) : "(null)");
        else
            out << value;
    } else if constexpr (has<characters, T>) {
        out << std::string_view(value.data(), value.size());
    } else if constexpr (has<llvm_operator, T>) {
        out << detail::llvm_text(value);
    } else if constexpr (has<elements, T>) {
        const char *separator = "";
        for (const auto &element : value)
            detail::print(out << std::exchange(separator, ", "), element);
    } else if constexpr (has<llvm_member, T>) {
        out << detail::llvm_text(value);
    } else {
        out << value;
    }
}
/* NOLINTEND(bugprone-branch-clone) */

/* Numbers are written as printf writes them, whatever the global locale. */
template <class T, class Append> void format(Format &state, const T &value, Append append) {
    int error = errno;
    Appender<Append> buffer(append);
    std::ostream out(&buffer);
    out.imbue(std::locale::classic());
    out.exceptions(std::ios::badbit); /* or it would swallow what the host's allocator throws */
    out.flags(state.flags);
    out.width(state.width);
    out.precision(state.precision);
    out.fill(state.fill);
    detail::print(out, value);
    state = {out.flags(), out.width(), out.precision(), out.fill()};
    errno = error;
}

/* "file:line". A long path loses its start. */
struct Site {
    Site(const char *path, unsigned number) : file(path), line(number) {
        size_t size = std::string_view(path).size();
        (void)std::snprintf(text, sizeof text, "%s:%u", path + (size > 240 ? size - 240 : 0), line);
    }

    const char *file;
    unsigned line;
    char text[256];
};

template <class T, class Owner>
using if_owner = std::enable_if_t<std::is_base_of_v<Owner, std::decay_t<T>>, int>;

} // namespace detail

/* Owns an engine. With no memory it holds NULL, which takes every call. */
class Engine {
  public:
    explicit Engine(const diag_engine_options &options = {}) : engine_(diag_engine_new(&options)) {}
    Engine(Engine &&other) noexcept : engine_(other.release()) {}

    /* Finishes and frees it. If a handler throws, the other reports are still written. */
    ~Engine() noexcept(false) {
        struct Retry {
            Engine &owner;
            ~Retry() {
                for (int tries = 1; owner.engine_; tries++) {
                    if (tries == 1000) /* a callback that always throws must not hang the host */
                        diag_engine_reset(owner.engine_);
                    owner.try_to_free();
                }
            }
        } retry{*this};
        try_to_free();
    }

    operator diag_engine *() const {
        return engine_;
    }
    /* The caller now frees it. */
    diag_engine *release() {
        return std::exchange(engine_, nullptr);
    }

  private:
    void try_to_free() {
        detail::call_in_destructor([this] {
            ::diag_engine_free(engine_);
            engine_ = nullptr;
        });
    }

    diag_engine *engine_;
};

/* Holds what is emitted while it lives. Unless a C call has consumed it, it is then committed. */
class Capture {
  public:
    explicit Capture(diag_engine *engine) : capture_(diag_capture_begin(engine)) {}
    Capture(Capture &&other) noexcept : capture_(other.release()) {}
    ~Capture() noexcept(false) {
        detail::call_in_destructor([this] { ::diag_capture_commit(capture_); });
    }

    operator diag_capture *() const {
        return capture_;
    }
    /* The caller now consumes it. */
    diag_capture *release() {
        return std::exchange(capture_, nullptr);
    }

  private:
    diag_capture *capture_;
};

/* A note of a report. It owns nothing, and is valid until the report is emitted. */
class Note {
  public:
    /* Adds to the message: anything that prints to std::ostream or llvm::raw_ostream, or a range of
     * such things, with commas. Nothing is formatted if the report is inert. */
    template <class T> Note &operator<<(const T &value) & {
        if (diag_is_live(report_))
            detail::format(format_, value, [this](const char *text, size_t size) {
                diag_append(report_, text, size);
            });
        return *this;
    }
    template <class T> Note operator<<(const T &value) && {
        return *this << value;
    }

    Note note(diag_loc loc = diag_nowhere()) const {
        return {diag_note_n(report_, loc, "", 0), is_error_};
    }

    operator diag_report *() const {
        return report_;
    }
    /* What diag_emit returns for the report: false if it was begun as an error. It converts to no
     * other number, since an error would then be the status 0, or an optional that has a value. */
    template <class Bool, std::enable_if_t<std::is_same_v<Bool, bool>, int> = 0>
    operator Bool() const {
        return !is_error_;
    }

  private:
    friend class Report;
    Note(diag_report *report, bool is_error) : report_(report), is_error_(is_error) {}

    diag_report *report_;
    bool is_error_;
    detail::Format format_;
};

/* A report that is emitted when it goes out of scope, unless a C call has consumed it. */
class Report : public Note {
  public:
    /* As diag_begin_n. With no memory an error is written at once, and has only `text`. */
    Report(diag_engine *engine, diag_severity severity, const diag_rule *rule, diag_loc loc,
           std::string_view text = {})
        : Note(diag_begin_n(engine, severity, rule, loc, text.data(), text.size()),
               is_error(severity == 0 && rule ? rule->severity : severity)) {}
    Report(Report &&other) noexcept : Note(other) {
        other.release();
    }
    ~Report() noexcept(false) {
        detail::call_in_destructor([this] { ::diag_emit(report_); });
    }

    template <class T> Report &operator<<(const T &value) & {
        Note::operator<<(value);
        return *this;
    }
    template <class T> Report operator<<(const T &value) && {
        return std::move(*this << value);
    }

    /* The caller now consumes it, and this object is inert. */
    diag_report *release() {
        return std::exchange(report_, nullptr);
    }

  private:
    static bool is_error(diag_severity severity) {
        return severity < DIAG_NOTE || severity >= DIAG_ERROR;
    }
};

inline Report error(diag_engine *engine, diag_loc loc, std::string_view text = {}) {
    return {engine, DIAG_ERROR, nullptr, loc, text};
}

inline Report warning(diag_engine *engine, diag_loc loc, std::string_view text = {}) {
    return {engine, DIAG_WARNING, nullptr, loc, text};
}

inline Report remark(diag_engine *engine, diag_loc loc, std::string_view text = {}) {
    return {engine, DIAG_REMARK, nullptr, loc, text};
}

/* With the rule's severity. A NULL rule gives an error. */
inline Report report(diag_engine *engine, const diag_rule *rule, diag_loc loc,
                     std::string_view text = {}) {
    return {engine, diag_severity{}, rule, loc, text};
}

/* ---- The C calls that consume a handle ------------------------------------------------------ */

/* An unqualified call finds these. They release the handle first, so that it is consumed once. */

template <class R, detail::if_owner<R, Report> = 0> bool diag_emit(R &&owner) {
    ::diag_emit(owner.release());
    return owner;
}
template <class R, detail::if_owner<R, Report> = 0> void diag_discard(R &&owner) {
    ::diag_discard(owner.release());
}
template <class R, detail::if_owner<R, Report> = 0> [[noreturn]] void diag_emit_fatal(R &&owner) {
    ::diag_emit_fatal(owner.release());
}
template <class R, detail::if_owner<R, Report> = 0>
void diag_cause(diag_report *parent, R &&cause) {
    ::diag_cause(parent, cause.release());
}
template <class C, detail::if_owner<C, Capture> = 0> void diag_capture_commit(C &&owner) {
    ::diag_capture_commit(owner.release());
}
template <class C, detail::if_owner<C, Capture> = 0> void diag_capture_drop(C &&owner) {
    ::diag_capture_drop(owner.release());
}
template <class C, detail::if_owner<C, Capture> = 0>
void diag_capture_as_causes(C &&owner, diag_report *parent) {
    ::diag_capture_as_causes(owner.release(), parent);
}
template <class C, detail::if_owner<C, Capture> = 0>
bool diag_verify(C &&owner, diag_loc range, const diag_verify_options *options) {
    return ::diag_verify(owner.release(), range, options);
}
template <class E, detail::if_owner<E, Engine> = 0> void diag_engine_free(E &&owner) {
    ::diag_engine_free(owner.release());
}

/* ---- In a pattern --------------------------------------------------------------------------- */

/* The `out` that a decline writes its reason to. It takes what a report takes. */
class Reason {
  public:
    template <class T> Reason &operator<<(const T &value) {
        detail::format(format_, value,
                       [this](const char *text, size_t size) { text_.append(text, size); });
        return *this;
    }
    std::string_view text() const {
        return text_;
    }

  private:
    std::string text_;
    detail::Format format_;
};

/* As DIAG_DECLINE_AT, and always false. It calls write(out) only if the text is wanted. Leave out
 * the last two arguments: they are the site.
 *
 *     return libdiag::decline(tracker, [&](auto &out) { out << "not a memref type: " << op; }); */
template <class Write>
bool decline(diag_tracker *tracker, diag_loc loc, Write &&write,
             const char *file = __builtin_FILE(), unsigned line = __builtin_LINE()) {
    if (!tracker)
        return false;
    /* The tracker needs a site that lasts. Each lambda has a type of its own, and so gets its own
     * here; a callable that is used at a second site is tallied by its text there. */
    static const detail::Site first(file, line);
    const char *site = first.file == file && first.line == line ? first.text : nullptr;
    if (!diag_match_wants_text(tracker))
        return diag_match_tally(tracker, site, "(not formatted)");
    Reason out;
    write(out);
    return diag_match_decline_n(tracker, site, loc, out.text().data(), out.text().size());
}

template <class Write>
bool decline(diag_tracker *tracker, Write &&write, const char *file = __builtin_FILE(),
             unsigned line = __builtin_LINE()) {
    return libdiag::decline(tracker, diag_nowhere(), write, file, line);
}

} // namespace libdiag

#endif
