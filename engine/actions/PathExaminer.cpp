#include "engine/actions/Examiners.h"

#include "engine/actions/GraphQl.h"
#include "engine/actions/JsonScanner.h"
#include "engine/base/Error.h"
#include "engine/base/JsonMembers.h"
#include "engine/base/Text.h"
#include "engine/inspect/OtherMethods.h"

#include <algorithm>

namespace cordon {
namespace {

/// "shop 1.2.0", or as much of it as is known.
std::string packageNamed(const std::string& name, const std::string& version)
{
    return name.empty() ? "of unknown name" : trimmed(name + ' ' + version);
}

class PathExaminer final : public Examiner {
public:
    struct Questions {
        bool npm = false;
        bool pypi = false;
        bool cargo = false;
        /// A form's `_method` could make it an action that it is not otherwise.
        bool method = false;
    };

    PathExaminer(const Traffic& traffic, std::vector<RequestLine> lines, Words facts,
                 Questions questions, bool isForm, bool isSensitive)
        : m_traffic{traffic}, m_lines{std::move(lines)}, m_facts{std::move(facts)},
          m_open{questions}, m_isForm{isForm}, m_isSensitive{isSensitive}
    {
    }

    Need read(std::string_view bytes) override
    {
        m_start += bytes.substr(0, maxShownBodyBytes - m_start.size());
        m_bytes += bytes.size();
        if (m_open.npm)
            m_json.feed(bytes);
        if (m_open.pypi)
            searchForUpload(bytes);
        if (m_isSensitive || m_open.method)
            return m_start.size() == maxShownBodyBytes ? Need::Nothing : Need::Hold;
        return m_open.pypi || (m_open.npm && !m_json.isNotJson()) ? Need::Peek : Need::Nothing;
    }

    Finding conclude(Body body) override
    {
        if (m_isForm) {
            for (const std::string& method : fieldsNamed("_method", m_start))
                addMethod(m_lines, method);
        }
        if (m_open.method && (body != Body::Whole || m_bytes > m_start.size())) {
            for (const char* method : {"PUT", "PATCH", "DELETE"})
                addMethod(m_lines, method);
        }
        if (m_open.cargo)
            m_facts["package"] = crate();
        if (m_facts.contains("pypi"))
            m_facts["package"] = packageNamed(onlyField("name"), onlyField("version"));
        if (m_versions.size() == 1)
            m_facts["version"] = '@' + m_versions.front();
        return findingFor(m_traffic, m_lines, m_facts);
    }

private:
    void learn(const char* fact)
    {
        m_facts[fact];
        m_isSensitive = true;
    }

    /// A publication has the package's files under "_attachments".
    void onValue(const JsonScanner::Value& value)
    {
        if (value.path.size() == 2 && value.path.front() == "versions" && m_versions.size() < 2)
            m_versions.push_back(value.path.back());
        if (value.path.size() != 1)
            return;
        m_hasFiles = m_hasFiles || value.path.front() == "_attachments";
        m_hasVersions = m_hasVersions || value.path.front() == "versions";
        if (m_hasFiles && m_hasVersions)
            learn("npm");
    }

    /// The form of an upload has a field ":action" that says "file_upload".
    void searchForUpload(std::string_view bytes)
    {
        m_window += bytes;
        m_namesAction = m_namesAction || m_window.find(":action") != std::string::npos;
        if (m_namesAction && m_window.find("\r\n\r\nfile_upload\r\n") != std::string::npos)
            learn("pypi");
        m_window.erase(0, m_window.size() - std::min(m_window.size(), maxFieldBytes));
    }

    [[nodiscard]] std::string onlyField(std::string_view name) const
    {
        const auto values = fieldsNamed(name, m_start);
        return values.size() == 1 ? values.front() : "";
    }

    /// The body is the length of some JSON, that JSON, and the archive.
    [[nodiscard]] std::string crate() const
    {
        std::string length = m_start.substr(0, 4);
        std::ranges::reverse(length);
        const Json about =
            unambiguousJson(m_start.substr(length.size(), bigEndian(length))).value_or(Json{});
        return packageNamed(textAt(about, "name"), textAt(about, "vers"));
    }

    const Traffic& m_traffic;
    std::vector<RequestLine> m_lines;
    Words m_facts;
    Questions m_open;
    bool m_isForm;
    bool m_isSensitive;
    std::string m_start;
    std::uint64_t m_bytes = 0;

    JsonScanner m_json{[this](const JsonScanner::Value& value) { onValue(value); }};
    std::vector<std::string> m_versions;
    bool m_hasFiles = false;
    bool m_hasVersions = false;
    std::string m_window;
    bool m_namesAction = false;
};

bool ownActionNeedsAnotherMethod(const Traffic& traffic, const RequestLine& line)
{
    return std::ranges::any_of(traffic.ownActions, [&line](const OwnAction& own) {
        RequestPattern anyMethod = own.pattern;
        anyMethod.methods.clear();
        return anyMethod.covers(line, RequestPattern::Reading::Wide);
    });
}

} // namespace

std::string valuesOf(const Message& message, std::string_view lowerName)
{
    std::vector<std::string> values;
    for (const Header& header : message.headers) {
        if (header.is(lowerName))
            values.push_back(asciiLower(header.value));
    }
    return join(values, ",");
}

std::vector<RequestLine> linesOf(const Request& request, const RequestLine& line)
{
    std::vector<RequestLine> lines = withOtherMethods(request, line);
    if (request.webSocket)
        addMethod(lines, "WEBSOCKET");
    const auto destination = request.find("destination");
    if (destination && (line.method == "MOVE" || line.method == "COPY")) {
        const std::size_t host = destination->starts_with('/') ? 0 : destination->find("//") + 2;
        const std::size_t path = std::min(destination->find('/', host), destination->size());
        lines.push_back(RequestLine::read(line.endpoint, "PUT", destination->substr(path)));
    }
    return lines;
}

std::unique_ptr<Examiner> examineByPath(const Traffic& traffic, const Request& request,
                                        std::vector<RequestLine> lines, const Recognition& found)
{
    const RequestLine& line = lines.front();
    const auto isOpen = [&](const char* fact) {
        return request.hasBody && std::ranges::count(found.unknown, fact) != 0;
    };
    const std::string type = request.hasBody ? valuesOf(request, "content-type") : "";
    const bool isMultipart = type.find("multipart/") != std::string::npos;
    const bool isForm =
        request.hasBody && line.method == "POST"
        && (type.empty() || isMultipart || type.find("urlencoded") != std::string::npos);
    Words facts;
    if (request.find("x-nuget-apikey") || request.find("x-nuget-client-version"))
        facts["nuget"];
    if (isOpen("pypi") && !fieldsNamed(":action", line.query).empty())
        facts["pypi"];
    const PathExaminer::Questions questions{
        .npm = isOpen("npm"),
        .pypi = isOpen("pypi") && isMultipart,
        .cargo = found.body == "cargo",
        .method = isForm && ownActionNeedsAnotherMethod(traffic, line)};
    const bool isPlain = found.kind == Recognition::Kind::Ordinary && lines.size() == 1
                         && facts.empty() && traffic.ownActions.empty();
    const Finding finding = isPlain ? Finding{} : findingFor(traffic, lines, facts);
    const bool isSensitive = !finding.actions.empty();
    if (!isSensitive && !finding.onlyReads && !questions.npm && !questions.pypi
        && !questions.method)
        return nullptr;
    return std::make_unique<PathExaminer>(traffic, std::move(lines), std::move(facts), questions,
                                          isForm, isSensitive);
}

} // namespace cordon
