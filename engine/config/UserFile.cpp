#include "engine/config/UserFile.h"

#include "engine/base/Error.h"
#include "engine/base/Text.h"
#include "engine/config/TomlEdit.h"
#include "engine/crypto/Sha256.h"
#include "engine/policy/PolicyFile.h"

#include <fcntl.h>
#include <unistd.h>

namespace cordon {
namespace {

constexpr std::size_t maxEdits = 32;

/// A draft beside it, to be renamed, would be the guest's to change. The file itself is locked.
void overwrite(const Path& path, const std::string& text)
{
    const Fd file = openFile(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK, 0644);
    const std::string action = "write " + path.string();
    const auto size = static_cast<off_t>(text.size());
    if (size > 0 && fallocate(file.get(), FALLOC_FL_KEEP_SIZE, 0, size) < 0 && errno != EOPNOTSUPP)
        throwSystemError(action);
    writeAll(file.get(), text);
    checked(ftruncate(file.get(), size), action);
    checked(fsync(file.get()), action);
}

} // namespace

UserFile::UserFile(Path path, Place place)
    : m_path{std::move(path)}, m_place{place},
      m_text{PolicyFile::readText(m_path, place == Place::Own ? PolicyFile::Links::Follow
                                                              : PolicyFile::Links::Refuse)
                 .value_or("")}
{
}

Json UserFile::describe() const
{
    Path existing = m_path;
    while (access(existing.c_str(), F_OK) != 0 && existing.has_relative_path())
        existing = existing.parent_path();
    return {{"file", validUtf8(m_path.native())},
            {"exists", existing == m_path},
            {"writable", access(existing.c_str(), W_OK) == 0},
            {"text", m_text},
            {"digest", toHex(sha256(m_text))}};
}

std::string UserFile::edited(const Json& params,
                             const std::function<void(const std::string&)>& check) const
{
    const std::string name = printable(m_path.native());
    if (params.contains("digest") && params["digest"] != toHex(sha256(m_text)))
        throw Error{ErrorCode::Conflict,
                    name + " has changed since it was read, so nothing was saved"};
    const Json edits = params.value("edits", Json{});
    const bool whole = params.contains("text") && params["text"].is_string();
    if (whole == edits.is_array() || edits.size() > maxEdits)
        throw Error{ErrorCode::InvalidInput, "give either text, or a list of at most 32 edits"};
    std::string text = whole ? params["text"].get<std::string>() : m_text;
    for (const Json& edit : edits)
        text = applyEdit(std::move(text), TomlEdit::from(edit), name);
    if (text.size() > maxPolicyBytes)
        throw Error{ErrorCode::InvalidInput,
                    name + " would be larger than " + formatByteSize(maxPolicyBytes)};
    try {
        check(text);
    } catch (const Error& error) {
        const std::string words = error.what();
        if (whole || !words.starts_with(name))
            throw;
        if (!m_text.empty())
            check(m_text);
        // The fault is the edit's, on a line that is in no file.
        throw Error{error.code(), words.substr(words.find(": ", name.size()) + 2)};
    }
    return text;
}

void UserFile::save(std::string text)
{
    namespace fs = std::filesystem;
    if (m_place == Place::Workspace) {
        overwrite(m_path, text);
    } else if (fs::exists(m_path)) {
        replaceFile(fs::canonical(m_path), text,
                    static_cast<mode_t>(fs::status(m_path).permissions()));
    } else {
        fs::create_directories(m_path.parent_path());
        replaceFile(m_path, text, 0644);
    }
    m_text = std::move(text);
}

Event UserFile::changeEvent(const Json& params) const
{
    Json edits = params.value("edits", Json{});
    // An item is a rule. A setting may be a header or an address with a token in it.
    for (Json& edit : edits) {
        const Json value = edit.value("value", Json{});
        if (edit["op"] == "set" && !value.is_number() && !value.is_boolean()
            && edit["table"] != "retention")
            edit.erase("value");
    }
    return {.source = Source::User,
            .action = "policy.change",
            .resourceType = "file",
            .resourceName = validUtf8(m_path.native()),
            .inputParams = dumpJson(
                {{"change", "edit"}, {"digest", toHex(sha256(m_text))}, {"edits", edits}})};
}

} // namespace cordon
