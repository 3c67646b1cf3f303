#include "engine/settings/Settings.h"

#include "engine/base/Spelling.h"
#include "engine/policy/Field.h"

#include <algorithm>

namespace cordon {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t maxFileBytes = 1 << 20;

std::string textOf(const Path& file)
{
    if (!fs::exists(fs::symlink_status(file)))
        return {};
    if (!fs::is_regular_file(file))
        throw Error{ErrorCode::Policy, file.string() + " is not a plain file"};
    return readFile(file, maxFileBytes);
}

} // namespace

void Settings::refresh()
{
    std::string text = textOf(m_file);
    if (text == m_applied)
        return;
    for (const Apply& apply : changesFor(text))
        apply();
    m_applied = std::move(text);
}

std::vector<Settings::Apply> Settings::changesFor(const std::string& text) const
{
    const std::string name = m_file.string();
    const toml::table root = parseDocument(text, name);
    std::ignore = hasKnownVersion(root, name);
    std::vector<std::string> known{"version"};
    for (const auto& entry : m_readers)
        known.push_back(entry.first);
    const auto members = membersOf({&root, &name, "", ""}, known);

    std::vector<Apply> changes;
    changes.reserve(m_readers.size());
    for (const auto& [key, read] : m_readers)
        changes.push_back(read(members.contains(key) ? &members.at(key) : nullptr));
    return changes;
}

std::map<std::string, Field> membersOf(const Field& table, const std::vector<std::string>& known)
{
    std::map<std::string, Field> members;
    for (const Field& field : table.entries()) {
        if (std::ranges::count(known, field.name) == 0) {
            field.fail(unknownKeyWords(field.name, known));
        }
        members.emplace(field.name, field);
    }
    return members;
}

} // namespace cordon
