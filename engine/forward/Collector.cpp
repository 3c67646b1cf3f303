#include "engine/forward/Collector.h"

#include "engine/courier/Connector.h"
#include "engine/http/Message.h"
#include "engine/policy/Field.h"
#include "engine/policy/PolicyFile.h"
#include "engine/policy/TrafficSyntax.h"
#include "engine/settings/Settings.h"

#include <algorithm>

namespace cordon::forward {
namespace {

using Kind = Collector::Kind;
using Format = Collector::Format;

constexpr std::size_t maxEntries = 16;
/// rsyslog cuts a message at 8,096 bytes unless it is told otherwise.
constexpr std::size_t usualSyslogBytes = 8000;
constexpr std::size_t leastSyslogBytes = 2048;

[[noreturn]] void reject(const std::string& problem)
{
    throw Error{ErrorCode::InvalidInput, problem};
}

template <typename Value>
Value choice(const Field& field, const std::map<std::string, Value>& choices)
{
    std::vector<std::string> words;
    words.reserve(choices.size());
    for (const auto& entry : choices)
        words.push_back('"' + entry.first + '"');
    const auto found = choices.find(field.read(asciiLower, words.front()));
    if (found == choices.end())
        field.fail("expected one of " + join(words, ", "));
    return found->second;
}

/// The members of one entry.
class Entry {
public:
    explicit Entry(const Field& table) : m_table{table}
    {
        m_members = membersOf(table, {"name", "type", "url", "start", "ca_file", "certificate_file",
                                      "key_file", "format", "max_size", "resend", "token_secret",
                                      "index", "signals", "headers", "secret_headers"});
    }

    [[nodiscard]] std::optional<Field> take(const std::string& key)
    {
        auto member = m_members.extract(key);
        return member ? std::optional{member.mapped()} : std::nullopt;
    }

    [[nodiscard]] Field require(const std::string& key)
    {
        const auto member = take(key);
        if (!member)
            m_table.fail("this entry needs a " + key);
        return *member;
    }

    void requireAllTaken() const
    {
        if (!m_members.empty())
            m_members.begin()->second.fail("does not apply to a collector of this type");
    }

private:
    const Field& m_table;
    std::map<std::string, Field> m_members;
};

void readSyslogUrl(const std::string& url, Collector& collector)
{
    const std::string scheme = asciiLower(url.substr(0, 6));
    std::string place = url.substr(scheme.size());
    if (place.ends_with('/'))
        place.pop_back();
    if ((scheme != "tcp://" && scheme != "tls://") || place.find_first_of("/?@") != place.npos)
        reject(R"(expected "tls://example.com:6514" or "tcp://example.com:514")");
    collector.secure = scheme == "tls://";
    if (place.ends_with(']') || place.find(':') == place.npos)
        place += collector.secure ? ":6514" : ":514";
    collector.server = parseEndpoint(place);
}

/// Vendors give out the URL with and without the protocol's path.
void readWebUrl(const std::string& typed, Collector& collector)
{
    std::string url = normalWebUrl(typed);
    if (url.find_first_of("?#") != std::string::npos)
        reject("a collector's URL takes no query");
    for (const std::string_view ending :
         {"/", "/services/collector/event/1.0", "/services/collector/event", "/services/collector",
          "/v1/logs", "/v1/traces"}) {
        if (url.ends_with(ending))
            url.resize(url.size() - ending.size());
    }
    collector.baseUrl = url;
    collector.secure = url.starts_with("https:");
    collector.server = parseTarget(url);
}

void readTls(Entry& entry, const Field& url, Collector& collector)
{
    for (const auto& [key, file] : {std::pair{"ca_file", &collector.caFile},
                                    std::pair{"certificate_file", &collector.certificateFile},
                                    std::pair{"key_file", &collector.keyFile}}) {
        const auto field = entry.take(key);
        if (!field)
            continue;
        if (!collector.secure)
            field->fail("needs a URL that starts with tls:// or https://");
        *file = Path{*field->file}.parent_path() / field->read(trimmed, R"("collector.pem")");
        if (!std::filesystem::is_regular_file(*file))
            field->fail("there is no file " + printable(file->string()));
    }
    if (collector.certificateFile.empty() != collector.keyFile.empty())
        url.fail("a client certificate needs both certificate_file and key_file");
    std::ignore = url.attempt([&collector] { return collector.itinerary(); });
}

void readSyslog(Entry& entry, Collector& collector)
{
    if (const auto format = entry.take("format")) {
        collector.format = choice<Format>(
            *format, {{"json", Format::Json}, {"ocsf", Format::Ocsf}, {"cef", Format::Cef}});
    }
    const auto size = entry.take("max_size");
    collector.maxBytes = size ? size->size().value : usualSyslogBytes;
    if (collector.maxBytes < leastSyslogBytes)
        size->fail("must be at least 2KiB");
    const auto resend = entry.take("resend");
    collector.resend = resend ? resend->time() : std::chrono::seconds{10};
}

void readSplunk(Entry& entry, Collector& collector)
{
    collector.secretHeaders["authorization"] =
        entry.require("token_secret").read(checkedSecretName, R"("SPLUNK_TOKEN")");
    if (const auto format = entry.take("format"))
        collector.format =
            choice<Format>(*format, {{"json", Format::Json}, {"ocsf", Format::Ocsf}});
    if (const auto index = entry.take("index"))
        collector.index = index->read(checkedWord, R"("security")");
    const auto resend = entry.take("resend");
    collector.resend = resend ? resend->time() : std::chrono::minutes{5};
}

std::map<std::string, std::string> readHeaders(const std::optional<Field>& table,
                                               std::string (*convert)(const std::string&))
{
    std::map<std::string, std::string> headers;
    for (const Field& field : table ? table->entries() : std::vector<Field>{}) {
        const Header header{asciiLower(field.name), field.read(convert, R"("VALUE")")};
        if (isReserved(header) || header.name.starts_with("content-") || header.is("user-agent"))
            field.fail("Cordon sets this header itself");
        field.attempt([&header] { requireSound(Headers{header}); });
        headers[header.name] = header.value;
    }
    return headers;
}

std::vector<Collector> readOtlp(Entry& entry, Collector logs)
{
    logs.headers = readHeaders(entry.take("headers"), checkedPhrase);
    logs.secretHeaders = readHeaders(entry.take("secret_headers"), checkedSecretName);
    Collector traces = logs;
    traces.name += ":traces";
    traces.kind = Kind::OtlpTraces;
    const auto signals = entry.take("signals");
    if (!signals)
        return {logs, traces};
    std::vector<Collector> chosen;
    for (const Field& signal : signals->items(R"(a list, such as ["logs", "traces"])"))
        chosen.push_back(choice<Collector>(signal, {{"logs", logs}, {"traces", traces}}));
    if (chosen.empty())
        signals->fail("names no signal");
    return chosen;
}

std::vector<Collector> readEntry(const Field& table)
{
    Entry entry{table};
    Collector collector;
    collector.name = entry.require("name").read(checkedWord, R"("siem")");
    collector.kind = choice<Kind>(
        entry.require("type"),
        {{"syslog", Kind::Syslog}, {"splunk", Kind::Splunk}, {"otlp", Kind::OtlpLogs}});
    if (const auto start = entry.take("start"))
        collector.fromBeginning = choice<bool>(*start, {{"now", false}, {"beginning", true}});
    const Field url = entry.require("url");
    const auto readUrl = collector.kind == Kind::Syslog ? readSyslogUrl : readWebUrl;
    url.read([&](const std::string& text) { readUrl(text, collector); }, R"("tls://example.com")");
    readTls(entry, url, collector);

    if (collector.kind == Kind::Syslog)
        readSyslog(entry, collector);
    else if (collector.kind == Kind::Splunk)
        readSplunk(entry, collector);
    auto made = collector.kind == Kind::OtlpLogs ? readOtlp(entry, collector)
                                                 : std::vector<Collector>{collector};
    entry.requireAllTaken();
    return made;
}

} // namespace

Itinerary Collector::itinerary() const
{
    Itinerary way{.trustsSystem = caFile.empty()};
    if (!caFile.empty())
        way.caPem = readCertificateFile(caFile);
    if (!certificateFile.empty()) {
        way.certificatePem = readCertificateFile(certificateFile);
        way.keyPem = readFile(keyFile, 1 << 20);
    }
    return way;
}

bool Collector::isLocal() const
{
    return isLoopbackHost(server.host);
}

std::string Collector::warning() const
{
    if (secure || isLocal())
        return {};
    return std::string{secretHeaders.empty() ? "events go" : "events and a secret go"} + " to "
           + server.text() + " in plain text; use "
           + (kind == Kind::Syslog ? "tls://" : "https://");
}

std::vector<Collector> readCollectors(const Field& tables)
{
    const auto entries = tables.tables();
    if (entries.size() > maxEntries)
        tables.fail("has more than " + std::to_string(maxEntries) + " entries");
    std::vector<Collector> all;
    for (const Field& table : entries) {
        for (Collector& collector : readEntry(table)) {
            if (std::ranges::count(all, collector.name, &Collector::name) > 0)
                table.fail("there are two collectors named " + collector.name);
            all.push_back(std::move(collector));
        }
    }
    return all;
}

} // namespace cordon::forward
