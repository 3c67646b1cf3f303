#include "engine/journal/UndoJournal.h"

#include "engine/base/Error.h"

#include <fcntl.h>

#include <cstring>

namespace cordon {
namespace {

using Kind = HostChange::Kind;
using Type = JournalRecord::Type;

constexpr std::size_t maxLossReports = 8;
constexpr std::size_t maxRememberedFiles = 1 << 17;

/// Where the entry at `path` is once the change is made.
std::optional<std::string> pathAfter(const HostChange& change, const std::string& path)
{
    const bool moves = change.kind == Kind::Rename || change.kind == Kind::Exchange;
    if (moves && isAtOrBelow(path, change.from))
        return change.path + path.substr(change.from.size());
    if (change.kind == Kind::Exchange && isAtOrBelow(path, change.path))
        return change.from + path.substr(change.path.size());
    if ((moves || change.kind == Kind::Remove) && path == change.path)
        return std::nullopt;
    return path;
}

} // namespace

UndoJournal::UndoJournal(const Path& root, const Path& folder, std::uint64_t maxBytes,
                         OnLoss onLoss)
    : m_tree{root}, m_maxBytes{maxBytes}, m_onLoss{std::move(onLoss)}
{
    try {
        const Tree own{folder};
        m_content = openRegular(own, journalContentName, O_RDWR | O_CREAT);
        m_log = openRegular(own, journalLogName, O_RDWR | O_CREAT);
        m_contentBytes = static_cast<std::uint64_t>(statusOf(m_content).st_size);
        checkJournalHeader(m_log);
        if (statusOf(m_log).st_size == 0)
            writeAt(m_log, 0, std::string{journalHeader} + '\n');
        resume();
    } catch (const Errno& failure) {
        throw Error{ErrorCode::Storage, "cannot keep undo data in " + folder.string() + ": "
                                            + std::strerror(failure.number)};
    }
}

void UndoJournal::resume()
{
    std::map<std::uint64_t, JournalRecord> unended;
    m_logBytes = readRecords(m_log, journalHeader.size() + 1, [&](JournalRecord& record) {
        m_lastStep = std::max(m_lastStep, record.step);
        if (record.type == Type::Begin) {
            unended[record.step] = std::move(record);
            return;
        }
        const auto ended = unended.extract(record.step);
        if (!ended || record.type == Type::Failed)
            return;
        for (auto& [step, open] : unended)
            open.change.path = pathAfter(ended.mapped().change, open.change.path).value_or("");
    });
    orErrno(ftruncate(m_log.get(), static_cast<off_t>(m_logBytes)));
    for (const auto& [step, begun] : unended)
        settle(begun);
}

void UndoJournal::settle(const JournalRecord& begun)
{
    const HostChange& change = begun.change;
    const FileState now = stateAt(m_tree, change.path, true);
    bool happened = true;
    if (change.kind == Kind::Create)
        happened = now.exists() || begun.step != m_lastStep;
    else if (change.kind == Kind::Remove)
        happened = !now.exists();
    else if (change.kind == Kind::Rename || change.kind == Kind::Exchange)
        happened = now.exists() && now.inode == begun.source.inode;
    append({.type = happened ? Type::Done : Type::Failed, .step = begun.step, .state = now},
           change.path);
}

std::uint64_t UndoJournal::begin(const HostChange& change)
{
    findCreatedFile();
    JournalRecord record{.step = ++m_lastStep, .change = change};
    OpenStep open{change.kind, change.path};
    try {
        if (change.kind == Kind::Write) {
            open.file = openEntry(m_tree, change.path);
            record.state = stateOf(open.file, true);
            if (open.file && statusOf(open.file).st_nlink > 1)
                lose(change.path, "it has other names, hard links, which undo does not restore");
        } else {
            record.state = stateAt(m_tree, change.path, false);
        }
        if (!change.from.empty())
            record.source = stateAt(m_tree, change.from, false);
        if (change.kind == Kind::Write || change.kind == Kind::Remove
            || change.kind == Kind::Rename)
            keep(change.path, record.state);
        append(record, change.path);
    } catch (const Errno& failure) {
        lose(change.path, std::strerror(failure.number));
    }
    m_open.emplace(m_lastStep, std::move(open));
    return m_lastStep;
}

void UndoJournal::end(std::uint64_t step, bool happened)
{
    findCreatedFile();
    const auto ended = m_open.extract(step);
    if (!ended)
        return;
    const OpenStep& open = ended.mapped();
    JournalRecord record{.type = happened ? Type::Done : Type::Failed, .step = step};
    try {
        record.state = open.kind == Kind::Attributes ? stateAt(m_tree, open.path, false)
                                                     : stateOf(open.file, true);
    } catch (const Errno& failure) {
        lose(open.path, std::strerror(failure.number));
    }
    if (happened && open.file && m_written.size() < maxRememberedFiles)
        m_written.insert(record.state.inode);
    append(record, open.path);
}

/// A new file can be opened only once it is made, and must be before anything moves it.
void UndoJournal::findCreatedFile()
{
    const auto last = m_open.find(m_lastStep);
    if (last == m_open.end() || last->second.kind != Kind::Create || last->second.file)
        return;
    try {
        last->second.file = openEntry(m_tree, last->second.path);
    } catch (const Errno& failure) {
        lose(last->second.path, std::strerror(failure.number));
    }
}

/// A copy, never a hard link: the guest could still write to that through an open descriptor.
void UndoJournal::keep(const std::string& path, FileState& state)
{
    if (!state.isFile())
        return;
    // The guest's own drafts must not crowd out the user's files.
    const bool isDraft = m_written.contains(state.inode);
    if (state.size > 0 && m_contentBytes + state.size > (isDraft ? m_maxBytes / 2 : m_maxBytes)) {
        lose(path, isDraft ? "a version that the sandbox wrote does not fit the undo size limit"
                           : "it does not fit the undo size limit");
        return;
    }
    try {
        copyBytes(openRegular(m_tree, path, O_RDONLY), 0, m_content, m_contentBytes, state.size);
        state.copy = FileState::Copy::InJournal;
        state.offset = m_contentBytes;
        m_contentBytes += state.size;
    } catch (const Errno& failure) {
        lose(path, std::strerror(failure.number));
        if (ftruncate(m_content.get(), static_cast<off_t>(m_contentBytes)) < 0)
            m_contentBytes += state.size;
    }
}

void UndoJournal::append(const JournalRecord& record, const std::string& path)
{
    const std::string bytes = encode(record);
    try {
        if (m_logBytes + bytes.size() > maxJournalLogBytes)
            throw Errno{EFBIG};
        writeAt(m_log, m_logBytes, bytes);
        m_logBytes += bytes.size();
    } catch (const Errno& failure) {
        lose(path, std::string{"the change cannot be noted: "} + std::strerror(failure.number));
        markIncomplete();
    }
}

/// Needs no new space, and so works on a full disk.
void UndoJournal::markIncomplete()
try {
    orErrno(ftruncate(m_log.get(), static_cast<off_t>(m_logBytes)));
    writeAt(m_log, journalHeader.size(), "!");
} catch (const Errno& failure) {
    lose(journalLogName, std::strerror(failure.number));
}

void UndoJournal::lose(const std::string& path, const std::string& why)
{
    if (m_lost.size() == maxLossReports || !m_lost.insert(path).second)
        return;
    m_onLoss(path,
             m_lost.size() < maxLossReports ? why : why + "; further losses are not announced");
}

} // namespace cordon
