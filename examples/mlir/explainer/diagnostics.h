// Turns MLIR's locations and diagnostics into libdiag's.
#ifndef LIBDIAG_MLIR_DIAGNOSTICS_H
#define LIBDIAG_MLIR_DIAGNOSTICS_H

#include <diag/diag.h>

#include <llvm/Config/llvm-config.h>
#include <llvm/Support/FileSystem.h>
#include <mlir/IR/BuiltinAttributes.h>
#include <mlir/IR/Diagnostics.h>

namespace libdiag::mlir_detail {
using namespace mlir;

// Returns the engine's newest source called `name`, and adds one if there is none. With `withText`,
// the source must have text: the file is read if necessary, and the result is null if that fails.
inline const diag_source *findSource(diag_engine *engine, const std::string &name, bool withText) {
    const diag_source *found = nullptr;
    for (const diag_source *s = nullptr; (s = diag_source_next(engine, s)) != nullptr;)
        if (name == diag_source_name(s) && withText == (diag_source_text(s) != nullptr))
            found = s;
    if (found || !withText)
        return found ? found : diag_source_named(engine, name.c_str());
    return llvm::sys::fs::is_regular_file(name) ? diag_source_load(engine, name.c_str()) : nullptr;
}

// MLIR keeps only where an operation starts, so the span runs from there to the end of the line.
inline diag_loc locateInFile(diag_engine *engine, StringRef file, unsigned line, unsigned column) {
    const diag_source *source = findSource(engine, file.str(), true);
    diag_loc start = diag_loc_at(source, line, column, DIAG_UNIT_BYTE);
    if (!source || diag_loc_start(start, DIAG_UNIT_BYTE).line != line)
        return diag_loc_at(findSource(engine, file.str(), false), line, column, DIAG_UNIT_BYTE);
    return diag_loc_cover(start, diag_loc_at(source, line, UINT32_MAX, DIAG_UNIT_BYTE));
}

// Converts a location. Locations share their parts, so a small one can unfold into a huge tree.
// `budget` is how many more parts may be visited.
inline diag_loc locate(diag_engine *engine, Location location, int &budget) {
    if (--budget < 0)
        return diag_nowhere();
#if LLVM_VERSION_MAJOR >= 20
    if (auto place = dyn_cast<FileLineColRange>(location))
        return locateInFile(engine, place.getFilename(), place.getStartLine(),
                            place.getStartColumn());
#else
    if (auto place = dyn_cast<FileLineColLoc>(location))
        return locateInFile(engine, place.getFilename(), place.getLine(), place.getColumn());
#endif
    // A name, as in loc("relu"), has no position to show, so it becomes the note "in 'relu'".
    auto withNameOf = [&](diag_loc loc, Location part) {
        auto named = part->findInstanceOf<NameLoc>();
        return named ? diag_loc_via(engine, loc, diag_nowhere(), "in '%s'", named.getName().data())
                     : loc;
    };
    if (auto named = dyn_cast<NameLoc>(location))
        return withNameOf(locate(engine, named.getChildLoc(), budget), named);
    if (auto call = dyn_cast<CallSiteLoc>(location)) {
        diag_loc callee = locate(engine, call.getCallee(), budget);
        diag_loc caller = locate(engine, call.getCaller(), budget);
        if (!diag_loc_source(callee))
            return callee.origin ? withNameOf(caller, call.getCallee()) : caller;
        return caller.origin ? diag_loc_via(engine, callee, caller, "called from") : callee;
    }
    if (auto fused = dyn_cast<FusedLoc>(location)) {
        SmallVector<diag_loc> parts;
        for (Location part : fused.getLocations())
            parts.push_back(locate(engine, part, budget));
        diag_loc all = diag_loc_fuse(engine, parts.data(), parts.size());
        for (auto [loc, part] : llvm::zip(parts, fused.getLocations()))
            if (loc.origin && !diag_loc_source(loc))
                all = withNameOf(all, part);
        return all;
    }
    auto opaque = dyn_cast<OpaqueLoc>(location);
    return opaque ? locate(engine, opaque.getFallbackLocation(), budget) : diag_nowhere();
}

inline diag_loc locate(diag_engine *engine, Location location) {
    int budget = 500;
    return locate(engine, location, budget);
}

// Reports one of MLIR's diagnostics to the engine. `explain` may add notes before MLIR's own.
inline void forward(diag_engine *engine, Diagnostic &from,
                    function_ref<void(diag_report *)> explain = nullptr) {
    static const diag_severity severities[] = {DIAG_NOTE, DIAG_WARNING, DIAG_ERROR, DIAG_REMARK};
    diag_severity severity = severities[static_cast<int>(from.getSeverity())];
    std::string text = from.str();
    diag_report *report = diag_begin_n(
        engine, severity, nullptr, locate(engine, from.getLocation()), text.data(), text.size());
    if (explain)
        explain(report);
    if (StringRef(text).ends_with("that remained live after conversion"))
        diag_help(report, "only one side of this value was converted: convert the other too, or "
                          "give the type converter a materialization");
    for (Diagnostic &note : from.getNotes())
        diag_note(report, locate(engine, note.getLocation()), "%s", note.str().c_str());
    diag_emit(report);
}

// Returns a type or an attribute as MLIR prints it.
template <typename Printable> std::string printed(const Printable &value) {
    std::string text;
    llvm::raw_string_ostream(text) << value;
    return text;
}

// The same in single quotes, which is how MLIR's messages show types and operation names.
template <typename Printable> std::string inQuotes(const Printable &value) {
    return "'" + printed(value) + "'";
}

} // namespace libdiag::mlir_detail

#endif
