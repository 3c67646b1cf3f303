#include "engine/masks/EnvChoices.h"

#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/Stored.h"
#include "engine/base/Text.h"
#include "engine/crypto/Sha256.h"
#include "engine/policy/Project.h"

#include <dirent.h>

#include <algorithm>
#include <deque>
#include <map>
#include <ranges>

namespace cordon {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EnvChoice, file, name, hosts)

namespace {

constexpr int choicesVersion = 1;
constexpr std::size_t maxEntriesSearched = 100'000;

bool isWholeValue(const Assignment& assignment)
{
    return !assignment.name.empty() && !assignment.isComment && assignment.secrets.size() == 1
           && assignment.secrets[0].begin == assignment.value.begin
           && assignment.secrets[0].end == assignment.value.end;
}

void addSecretsOf(const Tree& tree, const std::string& path, const Masks& masks,
                  std::vector<EnvSecret>& found)
{
    const std::string content = secretFileContent(tree, path);
    std::map<std::string, bool> names;
    for (const Assignment& each : assignmentsIn(content)) {
        if (!each.secrets.empty() && (!each.isComment || !names.contains(each.name)))
            names[each.name] = isWholeValue(each);
    }
    if (names.empty() || masks.isInGit(tree, path, content))
        return;
    for (const auto& [name, isWhole] : names)
        found.push_back({path, name, isWhole});
}

} // namespace

EnvChoices::EnvChoices(const Paths& paths, const Path& workspace)
{
    const Project project = projectOf(workspace);
    const bool isTop = workspace == project.root || exists(workspace / ".git");
    const std::string part = isTop ? "" : '-' + toHex(sha256(workspace.native()).substr(0, 6));
    m_file = paths.data / "env" / (project.key + part + ".json");
    if (exists(m_file))
        readStored(m_file, choicesVersion,
                   [this](const Json& stored) { stored.at("choices").get_to(m_all); });
}

const EnvChoice* EnvChoices::find(const std::string& file, const std::string& name) const
{
    const auto found = std::ranges::find_if(
        m_all, [&](const EnvChoice& each) { return each.file == file && each.name == name; });
    return found == m_all.end() ? nullptr : &*found;
}

Revealed EnvChoices::revealed() const
{
    Revealed revealed;
    for (const EnvChoice& choice : m_all) {
        if (choice.hosts.empty())
            revealed.emplace(choice.file, choice.name);
    }
    return revealed;
}

void EnvChoices::set(const EnvChoice& choice)
{
    // A sandbox has one secret of a name.
    std::erase_if(m_all, [&](const EnvChoice& each) {
        return each.name == choice.name
               && (each.file == choice.file || (!each.hosts.empty() && !choice.hosts.empty()));
    });
    m_all.push_back(choice);
    store();
}

void EnvChoices::unset(const std::string& file, const std::string& name)
{
    std::erase_if(m_all, [&](const EnvChoice& each) {
        return each.file == file && (name.empty() || each.name == name);
    });
    store();
}

void EnvChoices::store() const
{
    makePrivateFolder(m_file.parent_path());
    writeStoredJson(m_file, choicesVersion, {{"choices", m_all}});
}

std::vector<EnvSecret> secretsInWorkspace(const Path& workspace)
{
    const Tree tree{workspace};
    // A sandbox in a part of a repository has no git.
    const Masks masks{{exists(workspace / ".git") ? projectOf(workspace).root : workspace}, {}};
    std::vector<EnvSecret> found;
    std::size_t seen = 0;
    for (std::deque<std::string> folders{""}; !folders.empty() && seen < maxEntriesSearched;
         folders.pop_front()) {
        const auto visit = [&](const Tree::Entry& entry) {
            const std::string path = childPath(folders.front(), entry.name);
            ++seen;
            if (entry.type == DT_DIR && entry.name != ".git" && isSecretFile(path + "/.env"))
                folders.push_back(path);
            else if (entry.type == DT_REG && isSecretFile(path) && validUtf8(path) == path)
                addSecretsOf(tree, path, masks, found);
        };
        try {
            tree.list(folders.front(), visit);
        } catch (const Errno&) { // NOLINT(bugprone-empty-catch): a guest cannot read it either.
        }
    }
    std::ranges::stable_sort(found, {}, &EnvSecret::file);
    return found;
}

std::string valueInFile(const Path& file, const std::string& name)
{
    std::string content;
    try {
        content = secretFileContent(Tree{"/"}, file.relative_path().native());
    } catch (const Errno&) { // NOLINT(bugprone-empty-catch): then it has no such value.
    }
    const auto all = assignmentsIn(content);
    for (const Assignment& each : all | std::views::reverse) {
        if (each.name == name && isWholeValue(each))
            return std::string{each.value.in(content)};
    }
    throw Error{ErrorCode::NotFound,
                printable(file.native()) + " no longer has the secret " + name};
}

} // namespace cordon
