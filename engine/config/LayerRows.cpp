#include "engine/config/LayerRows.h"

#include "engine/base/Resources.h"
#include "engine/config/TomlEdit.h"
#include "engine/config/UserFile.h"
#include "engine/policy/Field.h"

namespace cordon {
namespace {

/// `rule` is its text in events, or empty if none names it.
Json ruleRow(const std::string& table, const std::string& key, const Json& value,
             const std::string& rule, const LastUses& uses)
{
    Json row{{"table", table}, {"key", key}, {"value", value}, {"form", "item"}};
    if (!rule.empty()) {
        const auto used = uses.find(table, rule);
        row["last_used"] = used ? Json(formatTime(*used)) : Json{};
    }
    return row;
}

/// By list, such as "network.allow", the text by which events name each of its items.
std::map<std::string, std::vector<std::string>> textsOfRules(const Layer& layer)
{
    std::map<std::string, std::vector<std::string>> texts{{"files.locked", layer.locked},
                                                          {"files.hidden", layer.hidden}};
    const auto add = [&texts](const std::string& table, const auto& rule,
                              const std::string& pattern) {
        const std::string verdict{nameOf(rule.verdict)};
        texts[table + '.' + verdict].push_back(verdict + ' ' + pattern + " (" + rule.origin + ')');
    };
    for (const NetworkRule& rule : layer.rules)
        add("network", rule, rule.pattern.text());
    for (const RequestRule& rule : layer.traffic.requests)
        add("requests", rule, rule.pattern.text());
    for (const NamedRule& rule : layer.traffic.tools)
        add("mcp", rule, rule.pattern);
    for (const NamedRule& rule : layer.traffic.commands)
        add("commands", rule, '"' + rule.pattern + '"');
    for (const NamedRule& rule : layer.traffic.deniedActions)
        texts["actions.deny"].push_back(rule.pattern + " (" + rule.origin + ')');
    return texts;
}

struct FileRows {
    const LastUses& uses;
    std::map<std::string, std::vector<std::string>> texts;
    Json rows = Json::array();

    void add(const Field& field, Json row)
    {
        row["line"] = field.node->source().begin.line;
        rows.push_back(std::move(row));
    }

    void addList(const std::string& table, const Field& list)
    {
        const std::vector<std::string>& known = texts[list.key];
        std::size_t index = 0;
        for (const Field& item : list.items("a list")) {
            Json value = jsonOf(*item.node);
            if (value.is_object()) {
                const Json name = value["name"];
                value.erase("name");
                add(item,
                    {{"table", list.key}, {"name", name}, {"value", value}, {"form", "table"}});
            } else {
                add(item, ruleRow(table, list.name, value, index < known.size() ? known[index] : "",
                                  uses));
            }
            ++index;
        }
    }

    void addTable(const Field& table)
    {
        for (const Field& field : table.entries()) {
            if (field.node->is_table())
                addTable(field);
            else if (field.node->is_array())
                addList(table.key, field);
            else if (field.key != "version")
                add(field, {{"table", table.key},
                            {"key", field.name},
                            {"value", jsonOf(*field.node)},
                            {"form", "value"}});
        }
    }
};

} // namespace

Json rowsOfFile(const UserFile& file, const LastUses& uses)
{
    const std::string name = printable(file.path().native());
    FileRows found{uses, textsOfRules(parseLayer(file.text(), name))};
    const toml::table root = parseDocument(file.text(), name);
    found.addTable({&root, &name});
    return std::move(found.rows);
}

Json builtInRows(const Policy& policy, const LastUses& uses)
{
    Json rows = Json::array();
    for (const NetworkRule& rule : policy.network.rules) {
        if (rule.origin.starts_with('/'))
            continue;
        rows.push_back(ruleRow("network", std::string{nameOf(rule.verdict)}, rule.pattern.text(),
                               rule.text(), uses));
        rows.back()["origin"] = rule.origin;
    }
    for (const std::string& line : split(resource("protected-paths.txt"), '\n')) {
        const std::vector<std::string> words = split(line, ' ');
        const bool ofGit = line.starts_with("git-");
        const std::string kind = words.at(0).substr(ofGit ? 4 : 0);
        if (kind == "locked" || kind == "checked" || kind == "guarded")
            rows.push_back(ruleRow("files", kind, (ofGit ? ".git/" : "") + words.at(1), {}, uses));
    }
    return rows;
}

Json rowsOfApprovals(const std::vector<StoredRule>& rules, const LastUses& uses)
{
    Json rows = Json::array();
    for (const StoredRule& rule : rules) {
        rows.push_back(ruleRow("network", "allow", rule.endpoint.text(), rule.rule().text(), uses));
        rows.back().update({{"id", rule.id},
                            {"scope", rule.scope},
                            {"owner", rule.ownerName},
                            {"created_at", formatTime(rule.createdAt)},
                            {"created_by", rule.createdBy}});
    }
    return rows;
}

} // namespace cordon
