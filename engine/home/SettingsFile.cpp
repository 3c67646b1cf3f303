#include "engine/home/SettingsFile.h"

#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/Utf8.h"
#include "engine/home/Toml.h"

#include <fnmatch.h>

#include <algorithm>
#include <set>

namespace cordon {
namespace {

using Key = SettingsFile::Key;

/// Whether a rule names this key or, with `below`, one inside it.
bool names(const std::vector<Key>& rules, const Key& key, bool below = false)
{
    const auto matches = [](const std::string& name, const std::string& pattern) {
        return name.find('\0') == std::string::npos
               && fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
    };
    return std::ranges::any_of(rules, [&](const Key& rule) {
        return (below ? rule.size() > key.size() : rule.size() == key.size())
               && std::equal(key.begin(), key.end(), rule.begin(), matches);
    });
}

/// Null if there is none.
const Json* member(const Json* object, const std::string& name)
{
    return object != nullptr && object->contains(name) ? &object->at(name) : nullptr;
}

bool isBlank(const Json* value)
{
    return value == nullptr || *value == false || (value->is_structured() && value->empty());
}

bool isObjectIfAny(const Json* value)
{
    return value == nullptr || value->is_object();
}

struct Merge {
    const SettingsFile& file;
    Keeping which;
    Key key;

    void intoObject(Json& kept, const Json* before, const Json* after)
    {
        std::set<std::string> all;
        for (const Json* side : {before, after}) {
            if (side != nullptr) {
                for (const auto& item : side->items())
                    all.insert(item.key());
            }
        }
        for (const std::string& name : all) {
            key.push_back(name);
            intoMember(kept, name, member(before, name), member(after, name));
            key.pop_back();
        }
    }

    void intoMember(Json& kept, const std::string& name, const Json* before, const Json* after)
    {
        if (before != nullptr && after != nullptr && *before == *after)
            return;
        const Json* present = member(&kept, name);
        if ((names(file.freeKeys, key, true) || names(file.guardedKeys, key, true)
             || names(file.loginKeys, key, true))
            && isObjectIfAny(before) && isObjectIfAny(after) && isObjectIfAny(present)) {
            Json& inner = kept.emplace(name, Json::object()).first.value();
            intoObject(inner, before, after);
            if (inner.empty())
                kept.erase(name);
        } else if (keepingOf(present, before, after) == which) {
            if (after != nullptr)
                kept[name] = *after;
            else
                kept.erase(name);
        }
    }

    [[nodiscard]] Keeping keepingOf(const Json* present, const Json* before,
                                    const Json* after) const
    {
        if (names(file.loginKeys, key))
            return Keeping::WithLogin;
        if (!names(file.guardedKeys, key))
            return names(file.freeKeys, key) ? Keeping::Free : file.others;
        if (!isBlank(before) || !isBlank(after))
            return Keeping::Guarded;
        // The agent fills in a default, which must not undo what another sandbox had approved.
        return isBlank(present) ? Keeping::Free : Keeping::Never;
    }
};

} // namespace

Json SettingsFile::parse(std::string_view text) const
{
    if (text.size() > maxBytes)
        throw Error{ErrorCode::InvalidInput, path + " is larger than 2 MiB"};
    text = withoutByteOrderMark(text);
    // Copilot begins its file with lines of comment.
    while (path.ends_with(".json") && text.starts_with("//"))
        text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
    Json values = path.ends_with(".toml") ? parseToml(text) : parseJson(text);
    if (!values.is_object())
        throw Error{ErrorCode::InvalidInput, path + " holds no object"};
    return values;
}

std::string SettingsFile::print(const Json& values) const
{
    std::string text = path.ends_with(".toml") ? printToml(values) : values.dump(2) + '\n';
    if (parse(text) != values)
        throw Error{ErrorCode::InvalidInput, path + " holds a value that cannot be written back"};
    return text;
}

Json SettingsFile::merged(Json kept, const Json& before, const Json& after, Keeping which) const
{
    Merge{*this, which}.intoObject(kept, &before, &after);
    return kept;
}

std::string SettingsFile::guardedPart(const Json& values) const
{
    const Json part = merged(Json::object(), Json::object(), values, Keeping::Guarded);
    return part.empty() ? "" : print(part);
}

} // namespace cordon
