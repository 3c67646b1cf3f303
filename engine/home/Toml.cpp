#include "engine/home/Toml.h"

#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/policy/Syntax.h"

#include <toml++/toml.h>

#include <sstream>

namespace cordon {
namespace {

Json fromToml(const toml::node& node)
{
    if (const auto* table = node.as_table()) {
        Json object = Json::object();
        for (const auto& [name, value] : *table)
            object[std::string{name.str()}] = fromToml(value);
        return object;
    }
    if (const auto* array = node.as_array()) {
        Json list = Json::array();
        for (const toml::node& value : *array)
            list.push_back(fromToml(value));
        return list;
    }
    if (node.is_string())
        return node.as_string()->get();
    if (node.is_boolean())
        return node.as_boolean()->get();
    if (node.is_integer())
        return node.as_integer()->get();
    if (node.is_floating_point() && std::isfinite(node.as_floating_point()->get()))
        return node.as_floating_point()->get();
    throw Error{ErrorCode::InvalidInput, "it holds a date, a time or a number that is not finite"};
}

void append(toml::array& list, const Json& value)
{
    if (value.is_object()) {
        toml::table table;
        for (const auto& item : value.items()) {
            toml::array one;
            append(one, item.value());
            table.insert(item.key(), std::move(one.front()));
        }
        list.push_back(std::move(table));
    } else if (value.is_array()) {
        toml::array inner;
        for (const Json& element : value)
            append(inner, element);
        list.push_back(std::move(inner));
    } else if (value.is_string()) {
        list.push_back(value.get<std::string>());
    } else if (value.is_boolean()) {
        list.push_back(value.get<bool>());
    } else if (value.is_number_integer()) {
        list.push_back(value.get<std::int64_t>());
    } else {
        list.push_back(value.get<double>());
    }
}

} // namespace

Json parseToml(std::string_view text)
try {
    if (lineOfDeepNesting(text))
        throw Error{ErrorCode::InvalidInput, "its keys or brackets nest too deep"};
    return fromToml(toml::parse(text));
} catch (const toml::parse_error& error) {
    throw Error{ErrorCode::InvalidInput,
                "it is not valid TOML: " + std::string{error.description()}};
}

std::string printToml(const Json& values)
{
    toml::array one;
    append(one, values);
    std::ostringstream text;
    text << toml::toml_formatter{one.front(), toml::format_flags::allow_unicode_strings} << '\n';
    return text.str();
}

} // namespace cordon
