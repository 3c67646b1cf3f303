#include "engine/actions/GraphQl.h"

#include "engine/actions/GraphQlTokens.h"
#include "engine/base/Json.h"
#include "engine/base/Percent.h"
#include "engine/base/Text.h"
#include "engine/policy/RequestLine.h"

#include <algorithm>
#include <map>
#include <set>

namespace cordon {
namespace {

constexpr std::size_t maxMutations = 100;
constexpr std::size_t maxDefinitions = 1000;

using graphql::require;
using graphql::Tokens;

/// An operation or a fragment, with only its outermost fields.
struct Definition {
    std::string kind, name;
    std::set<std::string> fields, spreads;
};

void readSelections(Tokens& tokens, Definition& definition)
{
    require(tokens.takeIf("{"));
    for (std::size_t depth = 1; depth > 0;) {
        if (tokens.takeIf("}")) {
            --depth;
        } else if (!tokens.takeIf("...")) {
            const std::string aliasOrName = tokens.takeName();
            definition.fields.insert(tokens.takeIf(":") ? tokens.takeName() : aliasOrName);
            tokens.skipGroup("(");
            tokens.skipDirectives();
            tokens.skipGroup("{");
        } else if (tokens.atName() && tokens.peek() != "on") {
            definition.spreads.insert(tokens.takeName());
            tokens.skipDirectives();
        } else {
            if (tokens.takeIf("on"))
                tokens.takeName();
            tokens.skipDirectives();
            require(tokens.takeIf("{"));
            ++depth;
        }
    }
}

Definition readDefinition(Tokens& tokens)
{
    Definition definition{tokens.peek() == "{" ? "query" : tokens.takeName()};
    require(definition.kind == "query" || definition.kind == "mutation"
            || definition.kind == "fragment");
    if (tokens.atName())
        definition.name = tokens.takeName();
    tokens.skipGroup("(");
    if (definition.kind == "fragment" && tokens.takeIf("on"))
        tokens.takeName();
    tokens.skipDirectives();
    readSelections(tokens, definition);
    return definition;
}

std::vector<std::string> mutationsAmong(const std::vector<Definition>& all,
                                        const std::string& operation)
{
    std::multimap<std::string, const Definition*> fragments;
    std::vector<const Definition*> open;
    const bool chosen = !operation.empty() && std::ranges::any_of(all, [&](const Definition& each) {
        return each.kind != "fragment" && each.name == operation;
    });
    for (const Definition& each : all) {
        if (each.kind == "fragment")
            fragments.emplace(each.name, &each);
        else if (each.kind == "mutation" && (!chosen || each.name == operation))
            open.push_back(&each);
    }
    const bool mutates = !open.empty();
    std::set<std::string> fields;
    while (!open.empty()) {
        const Definition& next = *open.back();
        open.pop_back();
        fields.insert(next.fields.begin(), next.fields.end());
        for (const std::string& name : next.spreads) {
            while (const auto fragment = fragments.extract(name))
                open.push_back(fragment.mapped());
        }
    }
    require(fields.size() <= maxMutations && mutates == !fields.empty());
    return {fields.begin(), fields.end()};
}

Mutations mutationsInRequest(const Json& request)
{
    const auto has = [&](const char* key) { return request.contains(key) ? 1U : 0U; };
    // Any other key may name a stored document, or carry more of them.
    if (!request.is_object()
        || request.size() != has("query") + has("variables") + has("operationName"))
        return {};
    const Json operation = request.value("operationName", Json{});
    if (has("query") == 0 || !request["query"].is_string()
        || !(operation.is_null() || operation.is_string()))
        return {};
    return mutationsInDocument(request["query"].get_ref<const std::string&>(),
                               operation.is_null() ? "" : operation.get<std::string>());
}

} // namespace

std::optional<Json> unambiguousJson(std::string_view text)
try {
    std::vector<std::set<std::string>> keys;
    return Json::parse(text, [&keys](int depth, Json::parse_event_t event, const Json& parsed) {
        require(depth <= maxJsonDepth);
        if (event == Json::parse_event_t::object_start)
            keys.emplace_back();
        else if (event == Json::parse_event_t::object_end)
            keys.pop_back();
        else if (event == Json::parse_event_t::key)
            require(keys.back().insert(asciiLower(parsed.get_ref<const std::string&>())).second);
        return true;
    });
} catch (const std::exception&) {
    return {};
}

Mutations mutationsInDocument(std::string_view document, const std::string& operation)
try {
    Tokens tokens{document};
    std::vector<Definition> definitions;
    while (!tokens.peek().empty()) {
        require(definitions.size() < maxDefinitions);
        definitions.push_back(readDefinition(tokens));
    }
    require(!definitions.empty());
    return mutationsAmong(definitions, operation);
} catch (const Error&) {
    return {};
}

Mutations mutationsInJson(std::string_view body)
{
    auto parsed = unambiguousJson(body);
    if (!parsed)
        return {};
    std::set<std::string> all;
    for (const Json& request :
         parsed->is_array() ? std::move(*parsed) : Json::array({std::move(*parsed)})) {
        const Mutations some = mutationsInRequest(request);
        if (!some)
            return {};
        all.insert(some->begin(), some->end());
        if (all.size() > maxMutations)
            return {};
    }
    return std::vector(all.begin(), all.end());
}

Mutations mutationsInQuery(std::string_view query)
{
    Json request = Json::object();
    for (std::string pair : split(query, '&')) {
        std::ranges::replace(pair, '+', ' ');
        const std::size_t mark = pair.find('=');
        if (mark == std::string::npos || pair.find(';') != std::string::npos
            || !request
                    .emplace(percentDecoded(pair.substr(0, mark)),
                             percentDecoded(pair.substr(mark + 1)))
                    .second)
            return {};
    }
    return request.empty() ? std::vector<std::string>{} : mutationsInRequest(request);
}

} // namespace cordon
