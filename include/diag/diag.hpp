/* libdiag for C++17: reports that are built with <<, and classes that own the C handles.
 *
 *     return libdiag::error(engine, loc) << "inferred type " << type;
 *
 * This header is optional and entirely inline, and needs neither exceptions nor RTTI. Each class
 * converts to its C handle, so you can pass it to the C functions. No object may be used or
 * destroyed after its engine has been reset or freed. Engine, Capture and Report can be moved, but
 * not copied. The namespace is `libdiag`, because LLVM and clang already use `diag`.
 *
 * The destructors of Engine, Capture and Report write reports. If a handler or writer throws during
 * one of these destructors, the exception reaches the caller, unless another exception is already
 * unwinding the stack. In that case the new exception is dropped.
 *
 * A standard container or smart pointer terminates the program if a destructor throws. So if your
 * callbacks can throw, and you keep an Engine, Capture or Report in a container or smart pointer,
 * call diag_engine_free, diag_capture_commit or diag_emit on the object before it is destroyed. */
#ifndef DIAG_DIAG_HPP
#define DIAG_DIAG_HPP

#include <diag/diag.h>

#include <cerrno>
#include <cstdio>
#include <exception>
#include <initializer_list>
#include <iterator>
#include <ostream>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

/* Declarations are enough here. The header of any type that prints to these streams defines them.
 */
namespace llvm {
class raw_ostream;
class raw_string_ostream;
} // namespace llvm

namespace libdiag {

/* Nothing in this namespace is part of the API. */
namespace detail {

/* Runs `call`. An exception from it is passed on, unless another exception is already unwinding the
 * stack, in which case passing it on would terminate the program. */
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

/* has<Expression, T> is true if Expression<T> compiles. */
template <template <class> class Expression, class T, class = void>
inline constexpr bool has = false;
template <template <class> class Expression, class T>
inline constexpr bool has<Expression, T, std::void_t<Expression<T>>> = true;

/* These are the ways in which a type may be printable, for use with `has`. A free operator<< is
 * tested apart from the stream's member operators, because those accept anything that converts:
 * they would print an MLIR op as an address. */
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

/* The state that manipulators such as std::hex and std::setw set. It is kept between values, since
 * each value is printed to a new stream. */
struct Format {
    std::ios::fmtflags flags = std::ios::dec | std::ios::boolalpha;
    std::streamsize width = 0, precision = 6;
    char fill = ' ';
};

/* The type of std::endl and std::flush. They are templates, so no `T` can be deduced from them. */
using Manipulator = std::ostream &(*)(std::ostream &);

/* An unbuffered stream buffer that passes everything written to it to append(text, size). */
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

/* Returns what `value` prints to an llvm::raw_ostream. A free operator<< is called by name, because
 * g++ may find it ambiguous with the stream's member operators. */
template <class T, class Stream = llvm::raw_string_ostream> std::string llvm_text(const T &value) {
    std::string text;
    Stream stream(text);
    if constexpr (has<llvm_operator, T>)
        operator<<(static_cast<llvm::raw_ostream &>(stream), value);
    else
        stream << value;
    return stream.str();
}

/* Prints `value` in the first of these ways that its type supports. The order matters, which is why
 * some branches have the same body. */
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

/* Prints `value` through append(text, size), using and updating the manipulators in `state`.
 * Numbers are written in the C locale, whatever the global locale is. errno is preserved. */
template <class T, class Append> void format(Format &state, const T &value, Append append) {
    int error = errno;
    Appender<Append> buffer(append);
    std::ostream out(&buffer);
    out.imbue(std::locale::classic());
    out.exceptions(std::ios::badbit); /* so an exception from the allocator is not swallowed */
    out.flags(state.flags);
    out.width(state.width);
    out.precision(state.precision);
    out.fill(state.fill);
    detail::print(out, value);
    state = {out.flags(), out.width(), out.precision(), out.fill()};
    errno = error;
}

/* The position of a call to decline, with its text as "file:line". Only the last 240 bytes of a
 * long path are kept. */
struct Site {
    Site(const char *path, unsigned number) : file(path), line(number) {
        size_t size = std::string_view(path).size();
        (void)std::snprintf(text, sizeof text, "%s:%u", path + (size > 240 ? size - 240 : 0), line);
    }

    const char *file;
    unsigned line;
    char text[256];
};

/* Enables an overload only if T is an Owner, or a reference to one. */
template <class T, class Owner>
using if_owner = std::enable_if_t<std::is_base_of_v<Owner, std::decay_t<T>>, int>;

} // namespace detail

/* Owns an engine. If allocation fails it holds NULL, which every function accepts.
 *
 * The destructor is noexcept(false), because it writes the remaining reports and a callback may
 * throw. The destructor of a class with an Engine member therefore becomes noexcept(false) too. If
 * that class has a base class with an ordinary virtual destructor, you must declare its destructor
 * noexcept, and an exception there then terminates the program. To catch the exception instead,
 * call diag_engine_free on the member first. */
class Engine {
  public:
    explicit Engine(const diag_engine_options &options = {}) : engine_(diag_engine_new(&options)) {}
    Engine(Engine &&other) noexcept : engine_(other.release()) {}

    /* Finishes and frees the engine. If a handler throws, `retry` calls diag_engine_free again
     * while the stack unwinds, so the remaining reports are still written. */
    ~Engine() noexcept(false) {
        struct Retry {
            Engine &owner;
            ~Retry() {
                for (int tries = 1; owner.engine_; tries++) {
                    if (tries == 1000) /* give up on a callback that always throws */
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
    /* Gives up ownership. The caller must free the engine. */
    diag_engine *release() {
        return std::exchange(engine_, nullptr);
    }

  private:
    /* Frees the engine. If a callback throws, engine_ stays set, so that the caller can try
     * again. */
    void try_to_free() {
        detail::call_in_destructor([this] {
            ::diag_engine_free(engine_);
            engine_ = nullptr;
        });
    }

    diag_engine *engine_;
};

/* Captures the reports that are emitted during its lifetime. The destructor emits them with
 * diag_capture_commit, unless a call such as diag_capture_drop has consumed the capture. */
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
    /* Gives up ownership. The caller must consume the capture. */
    diag_capture *release() {
        return std::exchange(capture_, nullptr);
    }

  private:
    diag_capture *capture_;
};

/* An engine for unit tests, which captures every report and prints nothing. Its destructor is
 * noexcept, so it can be a member of a googletest or Catch2 fixture. It cannot be copied.
 *
 *     EXPECT_EQ(recorder.check({unknown_name}), "");
 *
 * If options.on_fatal is not set, a Recorder does print a fatal report, because the program then
 * aborts. It does not print the explanation of a failed diag_capture_expect, so prefer `check`. Do
 * not reset or free the engine, or consume the capture. If allocation fails, `check` says so. */
class Recorder {
  public:
    explicit Recorder(const diag_engine_options &options = {})
        : engine_(diag_engine_new(&options)), capture_(diag_capture_begin(engine_)) {
        /* An engine with no output would write to stderr whatever bypasses the capture. */
        diag_output_add_handler(engine_, options.on_fatal ? ignore : print_if_fatal, nullptr);
    }
    Recorder(const Recorder &) = delete;
    Recorder &operator=(const Recorder &) = delete;

    /* Discards the reports, including any that were never emitted, and frees the engine. */
    ~Recorder() {
        diag_engine_reset(engine_);
        ::diag_engine_free(engine_);
    }

    operator diag_engine *() const {
        return engine_;
    }
    /* Returns the capture, for calls such as diag_capture_find. The recorder still owns it. */
    diag_capture *capture() const {
        return capture_;
    }
    /* Returns all the captured reports as text, as diag_capture_text does. */
    std::string text(const diag_style &style = {}) const {
        return diag_capture_text(capture_, &style);
    }
    /* Returns "" if the captured reports are exactly these, in this order. Otherwise it returns a
     * text that explains the differences. See diag_capture_check. */
    std::string check(std::initializer_list<diag_expectation> expected) const {
        return diag_capture_check(capture_, expected.begin(), expected.size());
    }

  private:
    static void ignore(void * /*context*/, const diag_report * /*report*/) {}
    static void print_if_fatal(void * /*context*/, const diag_report *report) {
        if (diag_report_severity(report) == DIAG_FATAL) {
            char text[4096];
            diag_render(report, nullptr, text, sizeof text);
            (void)std::fputs(text, stderr);
        }
    }

    diag_engine *engine_;
    diag_capture *capture_;
};

/* Refers to a note of a report. It owns nothing, and is valid until the report is emitted. */
class Note {
  public:
    /* Appends `value` to the message. The value can be anything that prints to std::ostream or
     * llvm::raw_ostream, or a range of such values, which are separated by commas. A pointer to an
     * object that prints to llvm::raw_ostream, such as an Operation *, prints that object. Numbers
     * use the C locale, and a manipulator such as std::hex lasts to the end of the message.
     *
     * Nothing is formatted if the report is inert, as a suppressed warning is, but the operand is
     * still evaluated. If the operand is expensive to compute, call diag_is_live first. */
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
    /* Accepts std::endl, which appends a line break, and std::flush, which does nothing. */
    Note &operator<<(detail::Manipulator value) & {
        return operator<< <detail::Manipulator>(value);
    }
    Note operator<<(detail::Manipulator value) && {
        return *this << value;
    }

    /* Adds a note with an empty message, and returns it so that << can fill it in. */
    Note note(diag_loc loc = diag_nowhere()) const {
        return {diag_note_n(report_, loc, "", 0), is_error_};
    }

    operator diag_report *() const {
        return report_;
    }
    /* Converts to what diag_emit returns: false if the report was begun as an error. The template
     * allows conversion to bool only. Otherwise, returning an error from main would give the exit
     * status 0, and returning one as a std::optional would give an optional that has a value. */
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

/* Owns a report, and emits it in the destructor, unless a call such as diag_discard has consumed
 * it.
 *
 * If an exception unwinds the Report's scope, the report is emitted with the text that it has by
 * then. If diag_engine_finish or diag_emit_fatal has emitted the report already, it takes no more
 * text and is not emitted again. */
class Report : public Note {
  public:
    /* Begins a report, as diag_begin_n does. If allocation fails, an error is written at once, with
     * only `text` as its message. If `text` is empty, that message is
     * "out of memory: this error's text is lost". */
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
    Report &operator<<(detail::Manipulator value) & {
        return operator<< <detail::Manipulator>(value);
    }
    Report operator<<(detail::Manipulator value) && {
        return std::move(*this << value);
    }

    /* Gives up ownership, after which this object ignores anything that you add to it. The caller
     * must consume the report. */
    diag_report *release() {
        return std::exchange(report_, nullptr);
    }

  private:
    /* Returns true if diag_begin_n treats `severity` as an error, as it does any invalid value. */
    static bool is_error(diag_severity severity) {
        return severity < DIAG_NOTE || severity >= DIAG_ERROR;
    }
};

/* Begins an error whose message starts with `text`. */
inline Report error(diag_engine *engine, diag_loc loc, std::string_view text = {}) {
    return {engine, DIAG_ERROR, nullptr, loc, text};
}

/* Begins a warning whose message starts with `text`. */
inline Report warning(diag_engine *engine, diag_loc loc, std::string_view text = {}) {
    return {engine, DIAG_WARNING, nullptr, loc, text};
}

/* Begins a remark whose message starts with `text`. */
inline Report remark(diag_engine *engine, diag_loc loc, std::string_view text = {}) {
    return {engine, DIAG_REMARK, nullptr, loc, text};
}

/* Begins a report with the rule's severity. A NULL rule gives an error. */
inline Report report(diag_engine *engine, const diag_rule *rule, diag_loc loc,
                     std::string_view text = {}) {
    return {engine, diag_severity{}, rule, loc, text};
}

/* ---- The C calls that consume a handle ------------------------------------------------------ */

/* Each overload does what the C function of the same name does, and leaves the owner empty, so that
 * its destructor does not consume the handle again. Call them without "::", which would select the
 * C function. */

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
template <class R, detail::if_owner<R, Report> = 0> diag_report *diag_detach(R &&owner) {
    return ::diag_detach(owner.release());
}
template <class R, detail::if_owner<R, Report> = 0>
diag_report *diag_attach(diag_engine *engine, R &&owner) {
    return ::diag_attach(engine, owner.release());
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

/* The stream that the callback of `decline` writes its reason to. It accepts the same values as a
 * Report. */
class Reason {
  public:
    template <class T> Reason &operator<<(const T &value) {
        detail::format(format_, value,
                       [this](const char *text, size_t size) { text_.append(text, size); });
        return *this;
    }
    Reason &operator<<(detail::Manipulator value) {
        return operator<< <detail::Manipulator>(value);
    }
    /* Returns what has been written so far. The view is valid until the next <<. */
    std::string_view text() const {
        return text_;
    }

  private:
    std::string text_;
    detail::Format format_;
};

/* Records why the current pattern does not apply, as DIAG_DECLINE_AT does, and returns false. It
 * calls write(out) only if the tracker wants the text. Do not pass `file` and `line`: they default
 * to the position of the call.
 *
 *     return libdiag::decline(tracker, [&](auto &out) { out << "not a memref type: " << op; }); */
template <class Write>
bool decline(diag_tracker *tracker, diag_loc loc, Write &&write,
             const char *file = __builtin_FILE(), unsigned line = __builtin_LINE()) {
    if (!tracker)
        return false;
    /* The tracker keeps the site's text, so that must be static. Each lambda has its own type, and
     * so its own copy of this variable. If one callable is used at a second site, the declines
     * there get no site, and are tallied by their text. */
    static const detail::Site first(file, line);
    const char *site = first.file == file && first.line == line ? first.text : nullptr;
    if (!diag_match_wants_text(tracker))
        return diag_match_tally(tracker, site, "(not formatted)");
    Reason out;
    write(out);
    return diag_match_decline_n(tracker, site, loc, out.text().data(), out.text().size());
}

/* Declines with no location, as DIAG_DECLINE does. */
template <class Write>
bool decline(diag_tracker *tracker, Write &&write, const char *file = __builtin_FILE(),
             unsigned line = __builtin_LINE()) {
    return libdiag::decline(tracker, diag_nowhere(), write, file, line);
}

} // namespace libdiag

#endif
