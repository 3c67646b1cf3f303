#include "engine/config/TomlEdit.h"

#include "engine/config/TomlText.h"
#include "engine/policy/Field.h"
#include "engine/policy/TomlJson.h"

#include <sstream>

namespace cordon {
namespace {

using Operation = TomlEdit::Operation;
using Drafts = TomlText::Drafts;

/// A table or a list with nothing in it means the same as none.
Json withoutEmpties(const Json& value)
{
    if (!value.is_structured())
        return value;
    Json kept = value.is_object() ? Json::object() : Json::array();
    for (const auto& member : value.items()) {
        Json inner = withoutEmpties(member.value());
        if (value.is_array())
            kept.push_back(std::move(inner));
        else if (!inner.empty())
            kept[member.key()] = std::move(inner);
    }
    return kept;
}

bool means(const std::string& draft, const Json& wanted)
try {
    return withoutEmpties(jsonOf(parseDocument(draft, {}))) == wanted;
} catch (const Error&) {
    return false;
}

/// One edit of one text: the drafts, and what the file should say afterwards.
class Editing {
public:
    Editing(const std::string& text, const TomlEdit& edit, const std::string& file)
        : m_text{text}, m_edit{edit}, m_file{file}, m_source{text, file},
          m_wanted(jsonOf(m_source.root()))
    {
        for (const std::string& part : split(edit.table, '.')) {
            m_node = m_node != nullptr ? tableIn(*m_node).get(part) : nullptr;
            m_place = &(*m_place)[part];
        }
    }

    std::string result()
    {
        if (!m_edit.name.empty()) {
            const auto index = findEntry();
            if (!index)
                return takesAway() ? m_text : applyEdit(withEntry(), m_edit, m_file);
            if (m_edit.key.empty()) {
                m_place->erase(*index);
                return choose(m_source.withoutItem(*m_node->as_array(), *index));
            }
            m_node = m_node->as_array()->get(*index);
            m_place = &(*m_place)[*index];
        }
        const toml::table* table = m_node != nullptr ? &tableIn(*m_node) : nullptr;
        const toml::node* old = table != nullptr ? table->get(m_edit.key) : nullptr;
        if (old != nullptr)
            return changed(*table, *old);
        if (takesAway())
            return m_text;
        Json& value = (*m_place)[m_edit.key];
        value = m_edit.operation == Operation::Set ? m_edit.value : Json::array({m_edit.value});
        return choose(
            m_source.withKey(table, m_edit.table, tomlKeyOf(m_edit.key) + " = " + tomlOf(value)));
    }

private:
    [[nodiscard]] bool takesAway() const
    {
        return m_edit.operation == Operation::Unset || m_edit.operation == Operation::Remove;
    }

    [[noreturn]] void refuseKind(const std::string& key, const char* kind) const
    {
        throw Error{ErrorCode::Policy, m_file + ": " + printable(key) + " is not " + kind};
    }

    [[nodiscard]] const toml::table& tableIn(const toml::node& node) const
    {
        if (!node.is_table())
            refuseKind(m_edit.table, "a table");
        return *node.as_table();
    }

    [[nodiscard]] std::optional<std::size_t> findEntry() const
    {
        if (m_node != nullptr && !m_node->is_array())
            refuseKind(m_edit.table, "a list of tables");
        for (std::size_t index = 0; index < m_place->size(); ++index) {
            const Json& entry = (*m_place)[index];
            if (entry.contains("name") && entry["name"] == m_edit.name)
                return index;
        }
        return std::nullopt;
    }

    std::string withEntry()
    {
        m_place->push_back({{"name", m_edit.name}});
        Drafts drafts =
            m_source.withSection("[[" + m_edit.table + "]]", "name = " + tomlOf(m_edit.name));
        if (m_node != nullptr)
            append(drafts, m_source.withItem(*m_node->as_array(), tomlOf(m_place->back())));
        return choose(drafts);
    }

    std::string changed(const toml::table& table, const toml::node& old)
    {
        Json& value = (*m_place)[m_edit.key];
        if (m_edit.operation == Operation::Unset) {
            m_place->erase(m_edit.key);
            return choose(m_source.withoutKey(table, m_edit.key));
        }
        if (m_edit.operation == Operation::Set) {
            const bool same = std::exchange(value, m_edit.value) == m_edit.value;
            return same ? m_text : choose(m_source.withValue(old, tomlOf(value)));
        }
        if (!old.is_array())
            refuseKind(m_edit.key, "a list");
        const auto indexOf = [&value](const Json& item) {
            return static_cast<std::size_t>(std::ranges::find(value, item) - value.begin());
        };
        if (const std::size_t place = indexOf(m_edit.replaced);
            m_edit.operation == Operation::Replace && place < value.size()) {
            value[place] = m_edit.value;
            return choose(m_source.withValue((*old.as_array())[place], tomlOf(m_edit.value)));
        }
        const std::size_t index = indexOf(m_edit.value);
        if ((index < value.size()) != takesAway())
            return m_text;
        if (takesAway()) {
            value.erase(index);
            return choose(m_source.withoutItem(*old.as_array(), index));
        }
        value.push_back(m_edit.value);
        return choose(m_source.withItem(*old.as_array(), tomlOf(m_edit.value)));
    }

    [[nodiscard]] std::string choose(const Drafts& drafts) const
    {
        const Json wanted = withoutEmpties(m_wanted);
        const auto found =
            std::ranges::find_if(drafts, [&](const auto& draft) { return means(draft, wanted); });
        if (found != drafts.end())
            return *found;
        throw Error{ErrorCode::Unsupported,
                    "this change would disturb the layout or the comments of " + m_file
                        + "; make it in the file's text"};
    }

    const std::string& m_text;
    const TomlEdit& m_edit;
    const std::string& m_file;
    TomlText m_source;
    Json m_wanted;
    /// What the edit's table is now, or null; and its place in m_wanted.
    const toml::node* m_node = &m_source.root();
    Json* m_place = &m_wanted;
};

} // namespace

TomlEdit TomlEdit::from(const Json& given)
{
    const auto word = [&given](const char* name) {
        if (!given.is_object() || !given.value(name, Json("")).is_string())
            throw Error{ErrorCode::InvalidInput,
                        "an edit is an object whose " + std::string{name} + " is text"};
        return given.value(name, "");
    };
    const std::vector<std::string> names{"set", "unset", "add", "remove", "replace"};
    const auto found = std::ranges::find(names, word("op"));
    if (found == names.end())
        throw Error{ErrorCode::InvalidInput, "an edit's op is one of " + join(names, ", ")};
    TomlEdit edit{static_cast<Operation>(found - names.begin()),
                  word("table"),
                  word("name"),
                  word("key"),
                  given.value("value", Json{}),
                  given.value("replaces", Json{})};
    const std::vector<std::string> parts = split(edit.table, '.');
    if (parts.size() > 4 || join(parts, ".") != edit.table || (parts.empty() && !edit.name.empty())
        || std::ranges::any_of(parts, [](const auto& part) { return tomlKeyOf(part) != part; }))
        throw Error{ErrorCode::InvalidInput,
                    "an edit's table is a name such as network or redact.pattern"};
    const bool unsets = edit.operation == Operation::Unset;
    if ((edit.key.empty() && (!unsets || edit.name.empty())) || (!unsets && edit.value.is_null()))
        throw Error{ErrorCode::InvalidInput, "an edit needs a key, and a value unless it unsets"};
    return edit;
}

std::string applyEdit(std::string text, const TomlEdit& edit, const std::string& file)
{
    if (text.find_first_not_of(" \t\r\n") == std::string::npos)
        text = "version = 1\n";
    return Editing{text, edit, file}.result();
}

Json jsonOf(const toml::node& node)
{
    std::ostringstream text;
    node.visit([&text](const auto& value) { text << toml::json_formatter{value}; });
    return parseJson(text.str());
}

} // namespace cordon
