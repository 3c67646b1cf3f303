#include "engine/agents/AgentProfile.h"

#include "engine/base/Spelling.h"
#include "engine/home/HomeRules.h"
#include "engine/policy/Field.h"
#include "engine/policy/Presets.h"
#include "engine/policy/TrafficSyntax.h"

#include <re2/re2.h>

namespace cordon {
namespace {

using Registry = AgentPackage::Registry;
using Words = std::vector<std::string>;

constexpr std::int64_t oldestNode = 20;
constexpr std::int64_t newestNode = 99;
/// Each part of a path, which is never "." or "..".
const std::string pathPart = R"(\.?[\w@+-][\w@.+-]*)";
const std::string relativePath = pathPart + "(/" + pathPart + ")*";
const Words topKeys{"version", "title", "presets", "hosts",       "command", "arguments",
                    "install", "key",   "home",    "environment", "files",   "sign_in"};

std::vector<Field> membersOf(const Field& table, const Words& keys)
{
    auto fields = table.entries();
    for (const Field& field : fields) {
        if (std::ranges::count(keys, field.name) > 0)
            continue;
        if (std::ranges::count(topKeys, field.name) > 0)
            field.fail("this key belongs above the first table");
        field.fail(unknownKeyWords(field.name, keys));
    }
    return fields;
}

/// [name] or [[name]].
std::vector<Field> oneOrMore(const Field& field)
{
    return field.node->is_table() ? std::vector{field} : field.tables();
}

std::string matching(const Field& field, const std::string& form, const std::string& expected)
{
    std::string text = trimmed(field.as<std::string>(expected + ", in quotes"));
    if (text.size() > 300 || !RE2::FullMatch(text, form))
        field.fail("expected " + expected);
    return text;
}

std::string rawText(const Field& field)
{
    auto text = field.as<std::string>("text in quotes");
    if (text.find('\0') != std::string::npos)
        field.fail("cannot hold a NUL character");
    return text;
}

Words wordsOf(const Field& field)
{
    Words words;
    for (const Field& word : field.items(R"(a list of words, such as ["--model", "large"])"))
        words.push_back(rawText(word));
    return words;
}

AgentPackage readInstall(const Field& table)
{
    AgentPackage package;
    for (const Field& field :
         membersOf(table, {"npm", "pypi", "release", "program", "node", "python"})) {
        if (field.name == "release") {
            package.release = matching(field, R"(\d[\w.+-]*)", R"(one version, such as "1.2.3")");
        } else if (field.name == "program") {
            package.program =
                matching(field, relativePath, R"(a relative path, such as "bot/bin/bot.js")");
        } else if (field.name == "python") {
            package.python =
                matching(field, R"(3\.\d\d)", R"(a version in quotes, such as "3.12")");
        } else if (field.name == "node") {
            const auto major = field.as<std::int64_t>("a whole number without quotes, such as 22");
            if (major < oldestNode || major > newestNode)
                field.fail("expected 20 or later; without this key, the guest's Node 20 is used");
            package.node = static_cast<unsigned>(major);
        } else if (!package.name.empty()) {
            field.fail("name a package of either npm or PyPI, not both");
        } else {
            // Never an option, a path or a URL, which npm and pip would also take.
            const bool npm = field.name == "npm";
            package.registry = npm ? Registry::Npm : Registry::Pypi;
            package.name = matching(field, npm ? R"((@\w[\w.-]*/)?\w[\w.-]*)" : R"(\w[\w.-]*)",
                                    "a package's name alone; its version goes in install.release");
        }
    }
    if (package.name.empty() || package.program.empty())
        table.fail("needs npm or pypi, and program");
    if (package.registry == Registry::Pypi
        && (package.node != 0 || package.program.find('/') != std::string::npos))
        table.fail("with pypi, program is the name of the package's command, and there is no node");
    if (package.registry == Registry::Npm && !package.python.empty())
        table.fail("python goes with pypi");
    return package;
}

AgentKey readKey(const Field& table)
{
    AgentKey key;
    for (const Field& field : membersOf(table, {"variable", "hosts"})) {
        if (field.name == "variable")
            key.variable = field.read(checkedSecretName, R"("BOT_API_KEY")");
        else
            key.hosts = field.hosts();
    }
    if (key.variable.empty() || key.hosts.empty())
        table.fail("needs a variable, and at least one of hosts");
    if (std::ranges::count(key.hosts, "*", &HostPattern::host) > 0)
        table.fail(R"(hosts = ["*"] would hand )" + key.variable
                   + " to any server; name its hosts");
    return key;
}

std::string homePath(const Field& item)
{
    const std::string part = R"(\.?[\w@+*?-][\w@.+*?-]*)";
    std::string path = matching(item, "(~/)?" + part + "(/" + part + ")*/?",
                                R"(a path below the home with no spaces, such as ".bot/sessions")");
    return join(split(path.substr(path.starts_with("~/") ? 2 : 0), '/'), "/");
}

/// As lines of a file of resources/homes.
std::string readSettingsFile(const Field& table)
{
    std::string path;
    std::string keys;
    for (const Field& field : membersOf(table, {"path", "free_keys"})) {
        if (field.name == "path") {
            path = homePath(field);
            continue;
        }
        for (const Field& key : field.items(R"(a list, such as ["theme"])"))
            keys += ' ' + matching(key, R"([\w$*?.-]+)", R"(a key, such as "ui.theme")");
    }
    if (!RE2::FullMatch(path, R"([^*?]+\.(json|toml))"))
        table.fail("needs a path that names one .json or .toml file");
    return "settings " + path + "\nfree-key" + keys + '\n';
}

void readHome(const Field& table, AgentProfile& profile)
{
    for (const Field& field :
         membersOf(table, {"like", "state", "login", "guarded", "own", "settings"})) {
        if (field.name == "like") {
            profile.homeLike = field.read(asciiLower, R"("claude")");
            if (!HomeRules::existFor(profile.homeLike))
                field.fail(R"(expected the name of a built-in agent, such as "claude")");
        } else if (field.name == "settings") {
            for (const Field& file : oneOrMore(field))
                profile.homeRules += readSettingsFile(file);
        } else {
            const auto items = field.items(R"(a list, such as [".bot/sessions"])");
            for (const Field& item : items)
                profile.homeRules += field.name + ' ' + homePath(item) + '\n';
            if (field.name == "login" && !items.empty())
                profile.homeRules +=
                    "token " + homePath(items[0]).substr(0, homePath(items[0]).find('*')) + '\n';
        }
    }
    if (const auto clash = HomeRules{profile.homeLike, profile.homeRules}.clash(); !clash.empty())
        table.fail(clash);
}

void readVariable(const Field& entry, AgentProfile& profile)
{
    if (std::ranges::count(topKeys, entry.name) > 0)
        entry.fail("this key belongs above the first table");
    if (!RE2::FullMatch(entry.name, R"([A-Za-z_]\w*)"))
        entry.fail("a variable's name is letters, digits and _");
    if (!entry.node->is_table()) {
        profile.environment[entry.name] = rawText(entry);
        return;
    }
    for (const Field& other : membersOf(entry, {"same_as"}))
        profile.aliases[entry.name] = other.read(checkedSecretName, R"("OPENAI_API_KEY")");
}

void readMember(const Field& field, AgentProfile& profile)
{
    if (field.name == "title") {
        profile.title = field.read(checkedPhrase, R"("My agent")");
    } else if (field.name == "presets") {
        field.readEach(checkedPreset, R"("openai")", [&](const Field&, std::string preset) {
            profile.presets.push_back(std::move(preset));
        });
    } else if (field.name == "hosts") {
        profile.hosts = field.hosts();
    } else if (field.name == "install") {
        profile.package = readInstall(field);
    } else if (field.name == "key") {
        std::ranges::transform(oneOrMore(field), std::back_inserter(profile.keys), readKey);
    } else if (field.name == "home") {
        readHome(field, profile);
    } else if (field.name == "sign_in") {
        AgentProfile::SignIn& signIn = profile.signIn.emplace();
        for (const Field& member : membersOf(field, {"arguments", "hosts"})) {
            if (member.name == "hosts")
                signIn.hosts = member.hosts();
            else
                signIn.arguments = wordsOf(member);
        }
    } else if (field.name == "environment") {
        for (const Field& entry : field.entries())
            readVariable(entry, profile);
    } else if (field.name == "files") {
        for (const Field& entry : field.entries()) {
            if (!RE2::FullMatch(entry.name, "/etc/" + relativePath))
                entry.fail(R"(expected a path below /etc, in quotes: "/etc/bot/config.json")");
            profile.files[entry.name] = rawText(entry);
        }
    }
}

Words readCommand(const toml::table& root, const std::string& file, const AgentProfile& profile)
{
    const auto field = [&](const char* key) { return Field{root.get(key), &file, key, key}; };
    if (root.contains("command") == profile.package.has_value()) {
        throw Error{ErrorCode::Policy, file
                                           + ": give either an [install] table, or a `command` "
                                             "that the guest has already"};
    }
    Words words = profile.package ? Words{profile.name} : wordsOf(field("command"));
    if (words.empty() || words.front().empty())
        field("command").fail(R"(expected a program and its arguments: ["python3", "bot.py"])");
    if (root.contains("arguments"))
        append(words, wordsOf(field("arguments")));
    return words;
}

} // namespace

AgentProfile parseAgentProfile(std::string_view text, const std::string& name,
                               const std::string& shownAs)
{
    const toml::table root = parseDocument(text, shownAs);
    if (!hasKnownVersion(root, shownAs))
        throw Error{ErrorCode::Policy, shownAs + " names no version; start it with `version = 1`"};
    AgentProfile profile{.name = name, .title = name, .homeLike = name};
    for (const Field& field : membersOf({&root, &shownAs}, topKeys))
        readMember(field, profile);
    profile.command = readCommand(root, shownAs, profile);
    return profile;
}

} // namespace cordon
