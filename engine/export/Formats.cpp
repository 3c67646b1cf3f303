#include "engine/export/Formats.h"

#include "engine/base/Error.h"
#include "engine/base/Text.h"
#include "engine/base/Utf8.h"
#include "engine/export/Intact.h"
#include "engine/export/Jsonl.h"
#include "engine/export/Lines.h"
#include "engine/report/Report.h"

#include <algorithm>
#include <array>

namespace cordon {
namespace {

template <std::string (*LineOf)(const Logged&)>
std::int64_t writeLines(const AuditRequest&, Snapshot& log, const EventFilter& filter,
                        ExportFile& file)
{
    return forEachIntact(log, filter,
                         [&file](const Logged& event) { file.write(LineOf(event) + '\n'); });
}

std::int64_t writeCsv(const AuditRequest&, Snapshot& log, const EventFilter& filter,
                      ExportFile& file)
{
    // Without the byte-order mark, Excel reads UTF-8 as the local code page.
    file.write(std::string{byteOrderMark} + csvHeader() + "\r\n");
    return forEachIntact(log, filter,
                         [&file](const Logged& event) { file.write(csvLine(event) + "\r\n"); });
}

template <std::string (*Render)(const document::Document&)>
std::int64_t writeReport(const AuditRequest& request, Snapshot& log, const EventFilter& filter,
                         ExportFile& file)
{
    const Report report = makeReport(request, log, filter);
    file.write(Render(report.document));
    return report.events;
}

std::int64_t writeProofs(const AuditRequest& request, Snapshot& log, const EventFilter& filter,
                         ExportFile& file)
{
    return writeJsonl(log, filter, file, request.now);
}

constexpr std::array formats{
    ExportFormat{"jsonl", writeProofs},
    ExportFormat{"csv", writeCsv},
    ExportFormat{"ocsf", writeLines<ocsfLine>},
    ExportFormat{"cef", writeLines<cefLine>},
    ExportFormat{"html", writeReport<document::renderHtml>, true},
    ExportFormat{"pdf", writeReport<printToPdf>, true},
};

const ExportFormat* formatNamed(std::string_view name)
{
    const auto* found = std::ranges::find(formats, asciiLower(name), &ExportFormat::name);
    return found == formats.end() ? nullptr : found;
}

/// In "events.ocsf.jsonl" the first says more than the last.
std::string formatOfFile(const Path& output)
{
    std::string last = asciiLower(output.extension().string());
    if (last.starts_with(".json") && asciiLower(output.stem().extension().string()) == ".ocsf")
        return "ocsf";
    last = last == ".htm" ? "html" : last.erase(0, 1);
    return formatNamed(last) != nullptr ? last : "jsonl";
}

} // namespace

const ExportFormat& chooseFormat(std::string_view name, const Path& output)
{
    if (const ExportFormat* format = formatNamed(name.empty() ? formatOfFile(output) : name))
        return *format;
    std::vector<std::string> names;
    names.reserve(formats.size());
    for (const ExportFormat& format : formats)
        names.emplace_back(format.name);
    throw Error{ErrorCode::InvalidInput,
                "no export format is named " + printable(name) + "; use " + join(names, ", ")};
}

} // namespace cordon
