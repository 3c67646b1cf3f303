#include "engine/placeholders/GraphQlScope.h"

#include "engine/actions/GraphQl.h"
#include "engine/actions/GraphQlTokens.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/placeholders/RepositoryScope.h"

namespace cordon {
namespace {

using graphql::require;
using graphql::Tokens;
using Names = std::set<std::string, std::less<>>;
/// As they are written; only the first token of each.
using Arguments = std::map<std::string, std::string>;

constexpr int maxDepth = 32;

const Names listFields{"edges", "node", "nodes", "pageInfo"};
const Names pagingArguments{"after", "before", "first", "last"};
/// From within a repository, these lead to more of the same one.
const Names inwardFields{"baseRef",
                         "branchProtectionRule",
                         "checkSuite",
                         "comments",
                         "commit",
                         "commits",
                         "contexts",
                         "defaultBranchRef",
                         "discussion",
                         "discussions",
                         "entries",
                         "files",
                         "history",
                         "issue",
                         "issueOrPullRequest",
                         "issues",
                         "labels",
                         "latestReviews",
                         "mergeRequest",
                         "mergeRequests",
                         "milestone",
                         "milestones",
                         "notes",
                         "object",
                         "pipelines",
                         "pullRequest",
                         "pullRequests",
                         "reactionGroups",
                         "ref",
                         "refs",
                         "release",
                         "releases",
                         "reviewRequests",
                         "reviewThreads",
                         "reviews",
                         "statusCheckRollup",
                         "target",
                         "tree",
                         "workflowRun",
                         "authors"};
/// From a neighbour, these lead to one more, which the request cannot choose.
const Names neighbourFields{"author", "column",  "defaultBranchRef", "organization",
                            "owner",  "project", "repository",       "user"};

enum class Place { Root, Inside, Neighbour, Schema };

class Reader {
public:
    explicit Reader(Json variables) : m_variables(std::move(variables)) {}

    std::set<std::string> read(std::string_view document)
    {
        std::vector<Tokens> operations;
        for (Tokens tokens{document}; !tokens.peek().empty(); tokens.skipGroup("{")) {
            const std::string kind = tokens.peek() == "{" ? "query" : tokens.takeName();
            const std::string name = tokens.atName() ? tokens.takeName() : "";
            tokens.skipGroup("(");
            if (kind == "fragment" && tokens.takeIf("on"))
                tokens.takeName();
            tokens.skipDirectives();
            require(tokens.peek() == "{");
            if (kind == "query")
                operations.push_back(tokens);
            else
                require(kind == "fragment" && m_fragments.emplace(name, tokens).second);
        }
        for (Tokens& operation : operations)
            readSelections(operation, Place::Root, 0);
        return m_repositories;
    }

private:
    void readSelections(Tokens& tokens, Place place, int depth)
    {
        require(depth < maxDepth && tokens.takeIf("{"));
        while (!tokens.takeIf("}")) {
            if (tokens.takeIf("..."))
                readSpread(tokens, place, depth + 1);
            else
                readField(tokens, place, depth + 1);
        }
    }

    void readSpread(Tokens& tokens, Place place, int depth)
    {
        const bool isNamed = tokens.atName() && tokens.peek() != "on";
        const std::string name = isNamed || tokens.takeIf("on") ? tokens.takeName() : "";
        tokens.skipDirectives();
        if (!isNamed) {
            readSelections(tokens, place, depth);
        } else if (m_spread.emplace(name, place).second) {
            require(m_fragments.contains(name));
            Tokens fragment = m_fragments.at(name);
            readSelections(fragment, place, depth);
        }
    }

    void readField(Tokens& tokens, Place place, int depth)
    {
        std::string name = tokens.takeName();
        if (tokens.takeIf(":"))
            name = tokens.takeName();
        const Arguments arguments = readArguments(tokens);
        tokens.skipDirectives();
        if (tokens.peek() == "{")
            readSelections(tokens, placeBehind(name, arguments, place), depth);
        else
            require(place != Place::Root || name == "__typename");
    }

    static Arguments readArguments(Tokens& tokens)
    {
        Arguments arguments;
        for (bool open = tokens.takeIf("("); open && !tokens.takeIf(")");) {
            const std::string name = tokens.takeName();
            require(tokens.takeIf(":"));
            std::string value{tokens.written()};
            if (value == "{" || value == "[")
                tokens.skipGroup(value);
            else if (tokens.takeIf("$") || tokens.takeIf("-"))
                value += tokens.takeName();
            else
                tokens.take();
            require(arguments.emplace(name, value).second);
        }
        return arguments;
    }

    Place placeBehind(const std::string& field, const Arguments& arguments, Place place)
    {
        if (place == Place::Root)
            return enter(field, arguments);
        if (place == Place::Inside)
            return listFields.contains(field) || inwardFields.contains(field) ? place
                                                                              : Place::Neighbour;
        const bool onlyPages = std::ranges::all_of(
            arguments, [](const auto& each) { return pagingArguments.contains(each.first); });
        require(place == Place::Schema || field == "fieldValueByName"
                || (onlyPages && (listFields.contains(field) || neighbourFields.contains(field))));
        return place;
    }

    Place enter(const std::string& field, const Arguments& arguments)
    {
        if (field == "__type" || field == "__schema")
            return Place::Schema;
        if (field == "viewer" || field == "currentUser" || field == "rateLimit")
            return Place::Neighbour;
        require(field == "repository" || field == "project");
        const std::string name =
            repositoryName(field == "project" ? split(textOf(arguments, "fullPath"), '/')
                                              : std::vector{textOf(arguments, "owner"),
                                                            textOf(arguments, "name")});
        require(!name.empty());
        m_repositories.insert(name);
        return Place::Inside;
    }

    /// What has an escape or more quotes is then no repository's name.
    [[nodiscard]] std::string textOf(const Arguments& arguments, const std::string& name) const
    {
        require(arguments.contains(name));
        const std::string& written = arguments.at(name);
        if (written.starts_with('"'))
            return written.substr(1, written.size() - 2);
        const std::string variable = written.substr(1);
        require(written.starts_with('$') && m_variables.contains(variable)
                && m_variables[variable].is_string());
        return m_variables[variable];
    }

    const Json m_variables;
    std::map<std::string, Tokens> m_fragments;
    /// Each is read once for each place, so that the time stays linear.
    std::set<std::pair<std::string, Place>> m_spread;
    std::set<std::string> m_repositories;
};

} // namespace

std::optional<std::set<std::string>> repositoriesReadBy(std::string_view body)
try {
    const Mutations mutations = mutationsInJson(body);
    const Json request = parseJson(body);
    require(mutations && mutations->empty() && request.is_object());
    return Reader{request.value("variables", Json{})}.read(request.at("query").get<std::string>());
} catch (const Error&) {
    return std::nullopt;
}

} // namespace cordon
