#include "engine/undo/GitState.h"

#include "engine/base/Error.h"
#include "engine/base/Libgit2.h"
#include "engine/base/MemoryFile.h"
#include "engine/base/Text.h"
#include "engine/crypto/Sha256.h"
#include "engine/files/ProtectedPaths.h"
#include "engine/journal/JournalFormat.h"

#include <fcntl.h>
#include <git2.h>

#include <algorithm>
#include <memory>
#include <set>

namespace cordon {
namespace {

namespace fs = std::filesystem;

constexpr const char* startIndexName = "git-index";
constexpr const char* startTipsName = "git-tips";
constexpr const char* notedIndexName = "git-index-digest";
constexpr std::size_t maxFindings = 200;
constexpr std::uint64_t maxComparedBytes = 16 << 20;

template <typename Type>
using Owned = std::unique_ptr<Type, void (*)(Type*)>;
/// Reference to object id.
using Tips = std::map<std::string, std::string>;

template <typename Type>
Owned<Type> acquire(void (*release)(Type*), const auto& make)
{
    startLibgit2();
    Type* made = nullptr;
    if (make(&made) < 0) {
        const git_error* error = git_error_last();
        throw Error{ErrorCode::System, error != nullptr ? error->message : "git failed"};
    }
    return {made, release};
}

/// libgit2 would wait for ever on a pipe.
void refusePipe(const Path& file)
{
    std::error_code absent;
    if (fs::is_other(file, absent))
        throw Error{ErrorCode::InvalidInput, file.string() + " is not a file"};
}

Owned<git_repository> openRepository(const Path& workspace)
{
    refusePipe(workspace / ".git/HEAD");
    return acquire(git_repository_free, [&](git_repository** made) {
        return git_repository_open_ext(made, workspace.c_str(), GIT_REPOSITORY_OPEN_NO_SEARCH,
                                       nullptr);
    });
}

Path indexFileOf(git_repository* repository)
{
    return Path{git_repository_path(repository)} / "index";
}

/// A missing one is empty.
Owned<git_index> openIndex(const Path& file)
{
    refusePipe(file);
    return acquire(git_index_free,
                   [&](git_index** made) { return git_index_open(made, file.c_str()); });
}

std::string indexDigest(const Path& file)
{
    const auto index = openIndex(file);
    std::string listing;
    for (std::size_t at = 0; const auto* entry = git_index_get_byindex(index.get(), at); ++at) {
        listing.append(std::begin(entry->id.id), std::end(entry->id.id));
        listing += std::to_string(entry->mode) + ' ' + entry->path + '\0';
    }
    return toHex(sha256(listing));
}

Tips tipsOf(git_repository* repository)
{
    const Path common = git_repository_commondir(repository);
    refusePipe(common / "packed-refs");
    for (const auto& entry : fs::recursive_directory_iterator{common / "refs"})
        refusePipe(entry.path());
    Tips tips;
    const auto add = [&](const char* name) {
        git_oid id{};
        if (git_reference_name_to_id(&id, repository, name) == 0)
            tips[name] = git_oid_tostr_s(&id);
    };
    const auto names = acquire(git_reference_iterator_free, [&](git_reference_iterator** made) {
        return git_reference_iterator_new(made, repository);
    });
    for (const char* name = nullptr; git_reference_next_name(&name, names.get()) == 0;)
        add(name);
    add("HEAD");
    return tips;
}

/// Null if the id is empty, or leads to no tree.
Owned<git_object> treeOf(git_repository* repository, const std::string& id)
{
    git_object* tree = nullptr;
    if (!id.empty())
        git_revparse_single(&tree, repository, (id + "^{tree}").c_str());
    return {tree, git_object_free};
}

class Inspection {
public:
    Inspection(const Path& workspace, const std::vector<std::string>& locked,
               const TreeOfPath& workingTree, std::vector<Smuggled>& found)
        : m_tree{workspace}, m_workingTree{workingTree}, m_repository{openRepository(workspace)},
          m_protected{locked, {}}, m_found{found}
    {
    }

    void inspectIndex(const Path& startIndex)
    {
        const auto before = openIndex(startIndex);
        const auto after = openIndex(indexFileOf(m_repository.get()));
        for (std::size_t at = 0; const auto* entry = git_index_get_byindex(after.get(), at); ++at) {
            const auto* old =
                git_index_get_bypath(before.get(), entry->path, git_index_entry_stage(entry));
            if (old == nullptr || git_oid_equal(&old->id, &entry->id) == 0)
                inspect(entry->path, entry->id, "the index");
        }
        for (std::size_t at = 0; const auto* old = git_index_get_byindex(before.get(), at); ++at) {
            if (git_index_find(nullptr, after.get(), old->path) < 0)
                inspect(old->path, {}, "the index");
        }
    }

    void inspectReferences(Tips start)
    {
        std::set<std::string> known;
        for (const auto& [name, id] : start)
            known.insert(id);
        std::set<std::string> seen;
        const Tips tips = tipsOf(m_repository.get());
        // HEAD comes last, so that a branch is named where there is one.
        for (auto tip = tips.rbegin(); tip != tips.rend(); ++tip) {
            const auto& [name, id] = *tip;
            const bool isNew = !start.contains(name);
            if ((isNew ? known.contains(id) : start[name] == id) || !seen.insert(id).second)
                continue;
            inspectTrees(start[isNew ? "HEAD" : name], id, name);
        }
    }

private:
    void inspectTrees(const std::string& oldId, const std::string& newId, const std::string& where)
    {
        const auto before = treeOf(m_repository.get(), oldId);
        const auto after = treeOf(m_repository.get(), newId);
        if (!after)
            return;
        const auto diff = acquire(git_diff_free, [&](git_diff** made) {
            return git_diff_tree_to_tree(made, m_repository.get(),
                                         reinterpret_cast<git_tree*>(before.get()),
                                         reinterpret_cast<git_tree*>(after.get()), nullptr);
        });
        for (std::size_t at = 0; const auto* delta = git_diff_get_delta(diff.get(), at); ++at)
            inspect(delta->new_file.path, delta->new_file.id, where);
    }

    void inspect(const std::string& path, const git_oid& id, const std::string& where)
    {
        if (m_found.size() < maxFindings && m_protected.match(path) && !workingTreeHas(path, id))
            m_found.push_back({path, where});
    }

    /// A zero id stands for no file.
    [[nodiscard]] bool workingTreeHas(const std::string& path, const git_oid& id) const
    try {
        const Tree& tree = m_workingTree ? m_workingTree(path) : m_tree;
        const FileState state = stateAt(tree, path, false);
        if (!state.exists() || state.size > maxComparedBytes)
            return !state.exists() && git_oid_is_zero(&id) != 0;
        const std::string content = state.isFile()
                                        ? readAt(openRegular(tree, path, O_RDONLY), 0, state.size)
                                        : state.target;
        git_oid actual{};
        return git_odb_hash(&actual, content.data(), content.size(), GIT_OBJECT_BLOB) == 0
               && git_oid_equal(&actual, &id) != 0;
    } catch (const Errno&) {
        return false;
    }

    Tree m_tree;
    const TreeOfPath& m_workingTree;
    Owned<git_repository> m_repository;
    ProtectedPaths m_protected;
    std::vector<Smuggled>& m_found;
};

bool hasRepository(const Path& workspace)
{
    std::error_code absent;
    return fs::exists(workspace / ".git", absent);
}

/// The digest, then the index's own path.
std::string notedIndex(const Path& record)
{
    return fs::exists(record / notedIndexName) ? readFile(record / notedIndexName) : "";
}

} // namespace

void noteGitStart(const Path& record, const Path& workspace)
{
    if (!hasRepository(workspace))
        return;
    try {
        const auto repository = openRepository(workspace);
        std::string lines;
        for (const auto& [name, id] : tipsOf(repository.get()))
            lines += id + ' ' + name + '\n';
        writeFile(record / startTipsName, lines);
        fs::copy_file(indexFileOf(repository.get()), record / startIndexName);
    } catch (const std::exception&) {
        // Whatever is not noted counts as new later, which errs towards naming a path.
        return;
    }
}

GitFindings findSmuggled(const Path& record, const Path& workspace,
                         const std::vector<std::string>& locked, const TreeOfPath& workingTree)
{
    GitFindings findings;
    if (!hasRepository(workspace))
        return findings;
    try {
        Tips start;
        if (fs::exists(record / startTipsName)) {
            for (const std::string& line : split(readFile(record / startTipsName, 256 << 20), '\n'))
                start[line.substr(line.find(' ') + 1)] = line.substr(0, line.find(' '));
        }
        Inspection inspection{workspace, locked, workingTree, findings.smuggled};
        inspection.inspectReferences(std::move(start));
        inspection.inspectIndex(record / startIndexName);
    } catch (const std::exception& error) {
        findings.problem = error.what();
    }
    return findings;
}

void noteIndex(const Path& record, const Path& workspace)
{
    try {
        if (hasRepository(workspace)) {
            const Path file = indexFileOf(openRepository(workspace).get());
            writeFile(record / notedIndexName, indexDigest(file) + ' ' + file.native());
        }
    } catch (const Error&) {
        forgetIndex(record);
    }
}

void forgetIndex(const Path& record)
{
    fs::remove(record / notedIndexName);
}

bool isNotedIndex(const Path& record, const Path& file)
{
    return file.filename() == "index" && notedIndex(record).ends_with(' ' + file.native());
}

bool isUneditedIndex(const Path& record, const Path& file)
try {
    return isNotedIndex(record, file) && notedIndex(record).starts_with(indexDigest(file));
} catch (const Error&) {
    return false;
}

bool listTheSame(std::string_view index, std::string_view other)
try {
    const auto digestOf = [](std::string_view bytes) {
        const Fd file = memoryFile(bytes);
        return indexDigest(procPath(file));
    };
    return digestOf(index) == digestOf(other);
} catch (const Error&) {
    return false;
}

Path indexFileOf(const Path& workspace)
try {
    return hasRepository(workspace) ? indexFileOf(openRepository(workspace).get()) : Path{};
} catch (const Error&) {
    return {};
}

std::vector<std::string> trackedPaths(const Path& workspace, std::size_t most)
try {
    std::vector<std::string> paths;
    if (!hasRepository(workspace))
        return paths;
    const auto index = openIndex(indexFileOf(openRepository(workspace).get()));
    for (std::size_t at = 0; at < std::min(most, git_index_entrycount(index.get())); ++at)
        paths.emplace_back(git_index_get_byindex(index.get(), at)->path);
    return paths;
} catch (const Error&) {
    return {};
}

Path commonGitFolder(const Path& workspace)
try {
    if (!hasRepository(workspace))
        return {};
    return Path{git_repository_commondir(openRepository(workspace).get())}.parent_path();
} catch (const Error&) {
    return workspace / ".git";
}

} // namespace cordon
