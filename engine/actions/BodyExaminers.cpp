#include "engine/actions/Examiners.h"

#include "engine/actions/GraphQl.h"
#include "engine/base/Error.h"
#include "engine/base/Numbers.h"
#include "engine/base/Text.h"

#include <algorithm>

namespace cordon {
namespace {

constexpr std::size_t maxJsonBytes = 512 << 10;
constexpr std::size_t maxLfsFiles = 1000;

/// For a small body that says everything. Past the limit, what the path says stands.
class WholeBodyExaminer : public Examiner {
public:
    WholeBodyExaminer(const Traffic& traffic, RequestLine line, Finding byPath)
        : m_traffic{traffic}, m_line{std::move(line)}, m_finding{std::move(byPath)}
    {
    }

    Need read(std::string_view bytes) final
    {
        m_body += bytes;
        return m_body.size() > maxJsonBytes ? Need::Nothing : Need::Hold;
    }

    Finding conclude(Body body) final
    {
        if (body == Body::Whole)
            examine();
        return std::move(m_finding);
    }

protected:
    virtual void examine() = 0;

    void dropGuess()
    {
        const std::string guess = recognise(m_traffic, m_line).summary;
        std::erase_if(m_finding.actions,
                      [&](const Action& each) { return each.question.summary == guess; });
    }

    const Traffic& m_traffic;
    RequestLine m_line;
    Finding m_finding;
    std::string m_body;
};

class GraphQlExaminer final : public WholeBodyExaminer {
public:
    GraphQlExaminer(const Traffic& traffic, const RequestLine& line, Finding byPath,
                    std::string type)
        : WholeBodyExaminer{traffic, line, std::move(byPath)}, m_type{std::move(type)}
    {
    }

private:
    [[nodiscard]] Mutations mutations() const
    {
        if (m_line.onlyReads())
            return m_body.empty() ? mutationsInQuery(m_line.query) : std::nullopt;
        // Servers let the query stand in for the body's members.
        if (m_line.method != "POST" || !m_line.query.empty())
            return {};
        std::string type = m_type;
        std::erase(type, ' ');
        if (type == "application/json" || type == "application/json;charset=utf-8")
            return mutationsInJson(m_body);
        // `curl -d` calls JSON a form. With no second field, it means nothing as one.
        const bool mayBeForm = type.empty() || type == "application/x-www-form-urlencoded";
        return mayBeForm && m_body.find_first_of("&;") == std::string::npos
                   ? mutationsInJson(m_body)
                   : std::nullopt;
    }

    void examine() override
    {
        const Mutations fields = mutations();
        if (!fields)
            return;
        dropGuess();
        for (const std::string& field : *fields) {
            Action action =
                actionFor(recognise(m_traffic, {m_line.endpoint, "MUTATION", {field}}), m_line);
            action.params["mutation"] = field.substr(0, 200);
            m_finding.add(std::move(action));
        }
        m_finding.onlyReads = fields->empty();
    }

    std::string m_type;
};

class LfsExaminer final : public WholeBodyExaminer {
public:
    using WholeBodyExaminer::WholeBodyExaminer;

private:
    void examine() override
    {
        const Json batch = unambiguousJson(m_body).value_or(Json{});
        if (!batch.contains("operation") || !batch.contains("objects") || !m_line.query.empty())
            return;
        if (batch["operation"] == "download") {
            dropGuess();
            m_finding.onlyReads = true;
            return;
        }
        const Json& objects = batch["objects"];
        const auto hasId = [](const Json& object) {
            return object.contains("oid") && object["oid"].is_string();
        };
        if (objects.size() > maxLfsFiles || !std::all_of(objects.begin(), objects.end(), hasId))
            return;
        dropGuess();
        m_finding.add(actionFor(
            recognise(m_traffic, m_line, {{"files", counted(objects.size(), "file")}}), m_line));
        for (const Json& object : objects)
            m_finding.series.opens.push_back("lfs/" + object["oid"].get<std::string>());
    }
};

class PushExaminer final : public Examiner {
public:
    PushExaminer(const PushEvidence& evidence, Endpoint host, std::string repository,
                 std::optional<std::vector<std::string>> serverTips, Finding byPath, bool hasQuery)
        : m_evidence{evidence}, m_host{std::move(host)}, m_repository{std::move(repository)},
          m_serverTips{std::move(serverTips)}, m_finding{std::move(byPath)}, m_hasQuery{hasQuery}
    {
    }

    Need read(std::string_view bytes) override
    try {
        m_bytes += bytes.size();
        if (m_reader.hasCommands() && push().updates.empty())
            return m_bytes > probeBytes ? Need::Nothing : Need::Hold;
        return m_reader.feed(bytes) && !push().updates.empty() ? Need::Nothing : Need::Hold;
    } catch (const Error& error) {
        m_problem = error.what();
        return Need::Nothing;
    }

    Finding conclude(Body body) override
    {
        const bool isRead = m_reader.hasCommands() && body != Body::Unreadable;
        // Before a large push, git tries its credentials with an empty one.
        const bool isProbe = isRead && body == Body::Whole && m_bytes == probeBytes && !m_hasQuery;
        if (!isProbe && (!isRead || push().updates.empty())) {
            m_finding.refusal =
                "Cordon refused a push that it could not read: "
                + (m_problem.empty() ? "its list of refs is missing or cut short" : m_problem)
                + '.';
            return std::move(m_finding);
        }
        std::erase_if(m_finding.actions,
                      [](const Action& each) { return each.question.action == "git.push"; });
        m_finding.onlyReads = isProbe;
        if (isProbe)
            return std::move(m_finding);
        m_finding.actions.insert(m_finding.actions.begin(), reviewPush(push(), m_host, m_repository,
                                                                       m_serverTips, m_evidence));
        for (const RefUpdate& update : push().updates)
            m_finding.identity += update.oldId + update.newId + update.ref + '\n';
        m_finding.identity += dumpJson(push().options);
        m_report.emplace(push());
        return std::move(m_finding);
    }

    [[nodiscard]] bool hasOwnRefusal() const override { return m_report.has_value(); }

    Reply refusal(const std::string& why) override
    {
        return Reply{200, "application/x-git-receive-pack-result", pushRefusal(push(), why)};
    }

    void readResponse(std::string_view bytes) override
    {
        if (m_report)
            m_report->feed(bytes);
    }

    [[nodiscard]] std::string failure() const override
    {
        return m_report ? m_report->failure() : "";
    }

private:
    static constexpr std::size_t probeBytes = 4;

    [[nodiscard]] const Push& push() const { return m_reader.push(); }

    const PushEvidence& m_evidence;
    Endpoint m_host;
    std::string m_repository;
    std::optional<std::vector<std::string>> m_serverTips;
    Finding m_finding;
    bool m_hasQuery;
    PushReader m_reader;
    std::optional<ReportReader> m_report;
    std::uint64_t m_bytes = 0;
    std::string m_problem;
};

} // namespace

std::unique_ptr<Examiner> examineGraphQl(const Traffic& traffic, const Request& request,
                                         const RequestLine& line, Finding byPath)
{
    return std::make_unique<GraphQlExaminer>(traffic, line, std::move(byPath),
                                             valuesOf(request, "content-type"));
}

std::unique_ptr<Examiner> examineLfs(const Traffic& traffic, const RequestLine& line,
                                     Finding byPath)
{
    return std::make_unique<LfsExaminer>(traffic, line, std::move(byPath));
}

std::unique_ptr<Examiner> examinePush(const PushEvidence& evidence, const RequestLine& line,
                                      std::string repository,
                                      std::optional<std::vector<std::string>> serverTips,
                                      Finding byPath)
{
    return std::make_unique<PushExaminer>(evidence, line.endpoint, std::move(repository),
                                          std::move(serverTips), std::move(byPath),
                                          !line.query.empty());
}

} // namespace cordon
