#include "engine/journal/MirrorLog.h"

#include "engine/base/Error.h"

namespace cordon {
namespace {

// The file borrows the journal's records: a Done one counts the undos, and each Begin is a base.
constexpr std::string_view header = "cordon mirror 1\n";

} // namespace

MirrorLog readMirrorLog(const Fd& file)
{
    if (readAt(file, 0, header.size()) != header)
        throw Error{ErrorCode::Storage, "the pending changes are damaged, or from a newer Cordon"};
    MirrorLog log;
    log.bytes = readRecords(file, header.size(), [&](JournalRecord& record) {
        if (record.type == JournalRecord::Type::Done)
            log.undos = record.step;
        else
            log.bases.try_emplace(std::move(record.change.path), std::move(record.state));
    });
    return log;
}

std::string encode(const MirrorLog& log)
{
    std::string bytes = std::string{header} + encode({JournalRecord::Type::Done, log.undos});
    for (const auto& [path, base] : log.bases)
        bytes += encodeBase(path, base);
    return bytes;
}

std::string encodeBase(const std::string& path, const FileState& base)
{
    return encode({.change = {.path = path}, .state = base});
}

} // namespace cordon
