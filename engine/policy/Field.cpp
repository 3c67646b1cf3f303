#include "engine/policy/Field.h"

#include "engine/base/Spelling.h"

#include <algorithm>
#include <map>

namespace cordon {
namespace {

constexpr std::size_t maxListItems = 10'000;

using Keys = std::vector<std::string>;

/// The keys of each table.
const std::map<std::string, Keys>& schema()
{
    static const std::map<std::string, Keys> tables{
        {"",
         {"version", "profile", "presets", "network", "requests", "actions", "action", "mcp",
          "commands", "files", "secret", "ssh", "scan", "webhook", "guest", "image", "limits"}},
        {"network",
         {"allow", "ask", "deny", "internal", "extra_ca", "routes", "pass_through", "proxy",
          "proxy_password", "no_proxy"}},
        {"requests", {"allow", "ask", "deny"}},
        {"actions", {"deny", "github", "gitlab", "kubernetes"}},
        {"action", {"name", "host", "methods", "path", "says"}},
        {"mcp", {"allow", "ask", "deny", "server"}},
        {"mcp.server", {"name", "command", "secrets"}},
        {"commands", {"allow", "ask", "deny"}},
        {"files", {"locked", "hidden", "private", "watched", "read_only"}},
        {"secret", {"name", "hosts", "command", "lifetime"}},
        {"ssh", {"hosts"}},
        {"scan", {"keys", "tokens", "personal", "pattern"}},
        {"scan.pattern", {"name", "regex", "action"}},
        {"webhook", {"url", "url_secret", "key_secret", "listen", "callback_url"}},
        {"guest", {"sudo"}},
        {"image", {"base", "packages", "setup", "inputs"}},
        {"limits",
         {"memory", "cpus", "processes", "disk", "ttl", "approval_timeout", "write_bytes",
          "undo_size", "undo_age", "sent_bytes", "bandwidth", "tokens_per_day"}}};
    return tables;
}

std::string dotted(const std::string& table, const std::string& key)
{
    return table.empty() ? key : table + '.' + key;
}

std::string whereIs(const std::string& key)
{
    if (isKeyOf("", key))
        return "above the first table";
    if (isKeyOf("network", key))
        return "under [network]";
    const auto home = std::ranges::find_if(schema(), [&key](const auto& entry) {
                          return isKeyOf(entry.first, key);
                      })->first;
    const bool repeats =
        home == "secret" || home == "action" || home.find('.') != std::string::npos;
    return repeats ? "under [[" + home + "]]" : "under [" + home + ']';
}

std::string adviceFor(const std::string& table, const std::string& typed)
{
    const Keys& keys = schema().at(table);
    for (const std::string& key : keys) {
        if (key + 's' == typed || typed + 's' == key)
            return "did you mean " + dotted(table, key) + '?';
    }
    Keys known = keys;
    for (const auto& entry : schema())
        std::ranges::copy(entry.second, std::back_inserter(known));
    const auto meant = nearestWord(typed, known);
    if (!meant)
        return "the keys here are " + join(keys, ", ");
    if (isKeyOf(table, *meant))
        return "did you mean " + dotted(table, *meant) + '?';
    return "did you mean " + *meant + ", " + whereIs(*meant) + '?';
}

} // namespace

bool isKeyOf(const std::string& table, const std::string& key)
{
    return std::ranges::count(schema().at(table), key) > 0;
}

std::string Field::line() const
{
    return *file + ':' + std::to_string(node->source().begin.line);
}

std::string Field::place() const
{
    return line() + ": " + printable(key.substr(0, 200));
}

void Field::fail(const std::string& problem) const
{
    throw Error{ErrorCode::Policy, place() + ": " + problem};
}

Setting<bool> Field::flag() const
{
    return {as<bool>("true or false, without quotes"), place()};
}

Setting<std::uint64_t> Field::size() const
{
    if (const auto bytes = node->value_exact<std::int64_t>())
        return {attempt([&] { return parseByteSize(std::to_string(*bytes)); }), place()};
    return {read(parseByteSize, R"("2GiB")"), place()};
}

Duration Field::time() const
{
    const Duration time = read(parseDuration, R"("60s")");
    if (time <= Duration::zero())
        fail("must be more than zero");
    return time;
}

std::vector<HostPattern> Field::hosts() const
{
    std::vector<HostPattern> patterns;
    readEach(HostPattern::parse, hostExample,
             [&](const Field&, HostPattern pattern) { patterns.push_back(std::move(pattern)); });
    return patterns;
}

std::vector<std::string> Field::command() const
{
    const std::string expected =
        R"(a list of words, such as ["gh", "auth", "token"]; no shell runs it)";
    std::vector<std::string> words;
    for (const Field& word : items(expected)) {
        words.push_back(word.as<std::string>(expected));
        if (words.back().find('\0') != std::string::npos)
            word.fail("a command cannot hold a NUL character");
    }
    if (words.empty() || words.front().empty()
        || (!words.front().starts_with('/') && words.front().find(' ') != std::string::npos))
        fail("expected " + expected);
    // The workspace is the guest's to write, so nothing there may be run on the host by accident.
    if (!words.front().starts_with('/') && words.front().find('/') != std::string::npos)
        fail("name a program on PATH, or give its whole path, starting with /");
    return words;
}

std::vector<Field> Field::items(const std::string& expected) const
{
    if (!node->is_array())
        fail("expected " + expected);
    if (node->as_array()->size() > maxListItems)
        fail("has more than " + std::to_string(maxListItems) + " entries");
    std::vector<Field> fields;
    for (const toml::node& item : *node->as_array())
        fields.push_back({&item, file, key, name});
    return fields;
}

std::vector<Field> Field::tables() const
{
    return items("tables in double brackets: [[" + key + "]]");
}

std::vector<Field> Field::entries() const
{
    if (!node->is_table())
        fail("expected a table: [" + key + ']');
    std::vector<Field> fields;
    for (const auto& [word, value] : *node->as_table()) {
        const std::string member{word.str()};
        fields.push_back({&value, file, dotted(key, member), member});
    }
    std::ranges::stable_sort(fields, {},
                             [](const Field& field) { return field.node->source().begin.line; });
    return fields;
}

std::vector<Field> Field::members() const
{
    auto fields = entries();
    for (const Field& field : fields) {
        if (field.key == "actions.allow" || field.key == "actions.ask")
            field.fail(
                "a sensitive action always needs a fresh approval, unless actions.deny refuses it");
        if (field.key == "secret.value")
            field.fail("a policy holds no value; store it with `cordon secret set NAME`");
        if (!isKeyOf(key, field.name))
            field.fail("unknown key; " + adviceFor(key, field.name));
    }
    return fields;
}

} // namespace cordon
