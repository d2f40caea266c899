// Turns a libdiag report into lines of text, and lines of text into a report on stderr.
#include "library.h"

#include <diag/terminal.h>

namespace libdiag::mlir_detail {

std::string toOneLine(StringRef message) {
    constexpr size_t longest = 500;
    std::string line;
    for (char byte : message) {
        bool continuesCharacter = (byte & 0xC0) == 0x80;
        if (line.size() >= longest && !continuesCharacter)
            return line + "...";
        if (static_cast<unsigned char>(byte) > ' ' && byte != '\x7F')
            line += byte;
        else if (!line.empty() && line.back() != ' ')
            line += ' ';
    }
    return line;
}

std::string notesOf(const diag_report *report) {
    std::string text;
    for (const diag_report *node = report; (node = diag_report_next(report, node)) != nullptr;) {
        if (diag_report_role(node) != DIAG_ROLE_NOTE && diag_report_role(node) != DIAG_ROLE_HELP)
            continue;
        for (const diag_report *up = node; (up = diag_report_parent(up)) != report;)
            text += "  ";
        text.append(toOneLine({diag_report_message(node), diag_report_message_size(node)}));
        text += '\n';
    }
    return text;
}

void printReport(diag_severity severity, Location location, const std::string &message,
                 StringRef notes) {
    diag_engine *engine = diag_engine_new(nullptr);
    diag_style style = diag_terminal_style(stderr, DIAG_COLOR_AUTO);
    style.layout = DIAG_LAYOUT_LATEST;
    diag_output_add_text(engine, diag_file_writer(stderr), &style);
    diag_report *report = diag_begin_n(engine, severity, nullptr, locate(engine, location),
                                       message.data(), message.size());
    for (StringRef line : llvm::split(notes, '\n'))
        if (!line.empty())
            diag_note_n(report, diag_loc{}, line.data(), line.size());
    diag_emit(report);
    diag_engine_free(engine);
}

} // namespace libdiag::mlir_detail
