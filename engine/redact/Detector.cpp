#include "engine/redact/Detector.h"

#include "engine/base/Text.h"
#include "engine/placeholders/Masker.h"
#include "engine/scan/Scanner.h"
#include "engine/scan/Unescaped.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <list>
#include <ranges>
#include <set>
#include <span>

namespace cordon {
namespace {

using Found = std::vector<Sensitive>;

constexpr std::size_t none = std::string_view::npos;
constexpr std::string_view markerStart = "[redacted:";
constexpr std::string_view credentialLabel = "credential";
constexpr std::string_view cutTokenLabel = "cut-token";
constexpr std::string_view ellipsis = "…";

/// Credentials that have no shape, and are known by what comes before them. Each has one group.
std::vector<std::string> credentialRegexes()
{
    const std::string name = R"((?:(?i:passw(?:or)?d|passphrase|secret|token|_pwd|[_-]pass|_auth)"
                             R"(|(?:api|access|secret|private)[_-]?key)|_KEY))";
    const std::string quoted = R"("[^"\s][^"\n]*|'[^'\s][^'\n]*)";
    const std::string value = '(' + quoted + R"(|[^\s"'=]\S*))";
    const std::string argument = '(' + quoted + R"(|[^\s"'<>|&;-]\S*))";
    return {R"(://[^/\s:"\[]*:([^/\s"]+|[^/\s"\d][^\s"@]*)@)",
            R"((?i:authorization)["']?:[ \t]*["']?(?:[A-Za-z]{3,9} +)?)" + value,
            R"((?i:\bcookie):[ \t]*([^\s"'=]+=[^\n"']*))",
            R"((?i:-(?:api-?key|token|secret)):[ \t]*)" + value,
            name + '=' + value,
            name + R"(["']:[ \t]*()" + quoted + ')',
            R"(\s--?(?:\w+-)*)" + name + R"(\s+)" + argument,
            R"(\s(?:-[fiksvLS]*u\s?|--(?:proxy-)?user[\s=])["']?[^\s:/]*[^\s:/\d]:(\S+))",
            R"(\b(?:mysql\w*|mariadb|sshpass|login)\s(?:[^\s;&|]+\s)*?-p\s?)" + argument};
}

RE2::Options byteOptions()
{
    RE2::Options options{RE2::Latin1};
    options.set_max_mem(32 << 20);
    return options;
}

Traffic trafficFor(const RedactRules& rules)
{
    Traffic traffic;
    traffic.scan.keys = traffic.scan.tokens = ScanAction::Record;
    traffic.scan.personal = rules.personal ? ScanAction::Record : ScanAction::Off;
    return traffic;
}

std::string anyOf(const std::vector<std::string>& regexes)
{
    return "(?:" + join(regexes, ")|(?:") + ')';
}

std::vector<std::string> regexesOf(const Shapes& shapes, bool tokensOnly)
{
    std::vector<std::string> regexes;
    for (const Shape& shape : shapes.all()) {
        if (!tokensOnly || shape.kind == Shape::Class::Tokens)
            regexes.push_back(shape.pattern.regex());
    }
    return regexes;
}

bool hasEscapes(std::string_view text)
{
    return text.find('\\') != none || text.find('%') != none;
}

bool matches(const RE2& regex, std::string_view text)
{
    return regex.Match({text.data(), text.size()}, 0, text.size(), RE2::UNANCHORED, nullptr, 0);
}

/// Without its quotes. What a shell would work out is no credential, and a reviewer must see it.
std::string_view literalOf(std::string_view value)
{
    static const RE2 variable{R"(^\$(?:\{|[A-Z_][A-Z\d_]*\b))", RE2::Latin1};
    if (value.starts_with('\''))
        return value.substr(1);
    if (value.starts_with('"'))
        value.remove_prefix(1);
    else
        value = value.substr(0, value.find_last_not_of("\"';&|)\\") + 1);
    return value.substr(0,
                        matches(variable, value) ? 0 : std::min(value.find("$("), value.find('`')));
}

struct Rule {
    Rule(const std::string& pattern, const RE2::Options& options, std::string name, int part)
        : regex{pattern, options}, label{std::move(name)}, group{part}
    {
    }

    void find(std::string_view text, Found& found) const
    {
        std::array<re2::StringPiece, 2> match;
        for (std::size_t from = 0; from < text.size()
                                   && regex.Match({text.data(), text.size()}, from, text.size(),
                                                  RE2::UNANCHORED, match.data(), group + 1);) {
            const std::string_view whole{match[0].data(), match[0].size()};
            const std::string_view part =
                group == 0 ? whole : literalOf({match[1].data(), match[1].size()});
            const auto begin = static_cast<std::size_t>(part.data() - text.data());
            if (!part.empty())
                found.push_back({begin, begin + part.size(), label, group != 0});
            from = std::max(from + 1,
                            static_cast<std::size_t>(whole.data() - text.data()) + whole.size());
        }
    }

    RE2 regex;
    std::string label;
    int group;
};

/// Of a mail address only the mailbox goes, since `deploy@host.example.com` looks the same.
std::size_t hiddenBytesOf(const ScanFinding& finding)
{
    static const RE2 version{R"(@v?\d+\.\d)", RE2::Latin1};
    if (finding.shape.check != checkNamed("mailbox"))
        return finding.raw.size();
    if (matches(version, finding.text))
        return 0;
    return std::min({finding.raw.find('@'), finding.raw.find("%40"), finding.raw.size()});
}

std::string asOneLine(std::string_view lines)
{
    std::string line{lines};
    std::ranges::replace(line, '\n', ' ');
    return line;
}

} // namespace

std::string markerFor(std::string_view label)
{
    return std::string{markerStart}.append(label) + ']';
}

class Detector::State {
public:
    explicit State(const RedactRules& rules)
        : m_shapes{trafficFor(rules)},
          m_anyToken{anyOf(regexesOf(m_shapes, true)), Pattern::Alphabet::Bytes},
          m_ownRules{std::ssize(rules.patterns)}
    {
        std::vector<std::string> sifted = regexesOf(m_shapes, false);
        std::vector<std::string> own;
        for (const RedactRules::Pattern& pattern : rules.patterns) {
            own.push_back("(?m)" + pattern.regex);
            m_rules.emplace_back(own.back(), RE2::DefaultOptions, pattern.name, 0);
        }
        for (const std::string& regex : credentialRegexes()) {
            sifted.push_back(regex);
            m_rules.emplace_back(regex, byteOptions(), std::string{credentialLabel}, 1);
        }
        for (const RedactRules::Secret& secret : rules.secrets)
            addSecret(secret, sifted);
        m_sieve.emplace(anyOf(sifted), byteOptions());
        if (!own.empty())
            m_ownSieve.emplace(anyOf(own), RE2::Quiet);
        for (const Shape& shape : m_shapes.all())
            m_labels.insert(shape.name);
        for (const Rule& rule : m_rules)
            m_labels.insert(rule.label);
    }

    /// A sieve that is too large to compile suspects everything.
    [[nodiscard]] bool sift(std::string_view text) const
    {
        return !m_sieve->ok() || matches(*m_sieve, text)
               || (m_ownSieve
                   && (!m_ownSieve->ok() || matches(*m_ownSieve, text)
                       || matches(*m_ownSieve, asOneLine(text))));
    }

    void findMarkers(std::string_view text, Found& found) const
    {
        for (std::size_t at = 0; (at = text.find(markerStart, at)) != none; ++at) {
            const std::string_view rest = text.substr(at + markerStart.size(), 256);
            const auto label = m_labels.find(rest.substr(0, rest.find(']')));
            if (label != m_labels.end() && label->size() < rest.size())
                found.push_back({at, at + markerFor(*label).size(), *label});
        }
    }

    void findSecrets(std::string_view text, Found& found) const
    {
        for (const auto& [form, name] : m_forms) {
            for (std::size_t at = 0; (at = text.find(form, at)) != none; at += form.size())
                found.push_back({at, at + form.size(), name});
        }
    }

    void findShapes(std::string_view text, Found& found) const
    {
        const auto add = [&found](const ScanFinding& finding) {
            if (const std::size_t length = hiddenBytesOf(finding); length != 0)
                found.push_back({finding.at, finding.at + length, finding.shape.name});
        };
        Scanner{m_shapes, Scanner::Pace::Patient, add}.take(text, true);
    }

    void findByRules(std::string_view text, Found& found) const
    {
        const Unescaped view{text, true};
        for (const Rule& rule : m_rules) {
            rule.find(text, found);
            const std::size_t plain = found.size();
            if (view.text().size() != text.size())
                rule.find(view.text(), found);
            for (Sensitive& each : std::span{found}.subspan(plain)) {
                each.begin = view.rawAt(each.begin);
                each.end = view.rawAt(each.end);
            }
        }
    }

    /// A user's pattern for a name must find it as two arguments. Only where the lines alone gave
    /// nothing, or a pattern that ends in `.*` would take every later line.
    void findAcrossLines(std::string_view text, Found& found) const
    {
        if (m_ownRules == 0 || text.find('\n') == none)
            return;
        const std::string line = asOneLine(text);
        for (const Rule& rule : m_rules | std::views::take(m_ownRules)) {
            Found inLines;
            Found across;
            rule.find(text, inLines);
            rule.find(line, across);
            std::ranges::copy_if(across, std::back_inserter(found), [&](const Sensitive& each) {
                return !std::ranges::binary_search(inLines, each.begin, {}, &Sensitive::begin);
            });
        }
    }

    /// What is left of a secret, a token or a URL's password if the text was cut where it ends.
    void findCut(std::string_view text, Found& found) const
    {
        constexpr std::size_t leastTokenBytes = 12;
        constexpr std::size_t leastValueBytes = 8;
        static const RE2 password{R"(://[^/\s:"\[]*:([^/\s"@\d][^/\s"@]*)$)", RE2::Latin1};
        for (const auto& [value, name] : m_values) {
            const std::string_view start = std::string_view{value}.substr(0, leastValueBytes);
            std::size_t at = text.size() - std::min(text.size(), value.size());
            while ((at = text.find(start, at)) != none && !value.starts_with(text.substr(at)))
                ++at;
            if (at != none)
                found.push_back({at, text.size(), name});
        }
        if (const std::size_t at = m_anyToken.openFrom(text, 0);
            text.size() - at >= leastTokenBytes)
            found.push_back({at, text.size(), cutTokenLabel});
        if (re2::StringPiece part; RE2::PartialMatch({text.data(), text.size()}, password, &part))
            found.push_back({text.size() - part.size(), text.size(), credentialLabel});
    }

private:
    void addSecret(const RedactRules::Secret& secret, std::vector<std::string>& sifted)
    {
        constexpr std::size_t siftedBytes = 16;
        if (secret.value.reveal().size() < leastSecretBytes)
            return;
        m_labels.insert(secret.name);
        m_values.push_back({secret.value.reveal(), secret.name});
        for (Mask& mask : masksFor(secret.value.reveal(), secret.name)) {
            const std::string& form = m_forms.emplace_back(std::move(mask)).hidden;
            // Its end, since many secrets start alike.
            sifted.push_back(
                RE2::QuoteMeta(form.substr(form.size() - std::min(form.size(), siftedBytes))));
        }
    }

    Shapes m_shapes;
    Pattern m_anyToken;
    /// The first so many rules are the user's.
    std::ptrdiff_t m_ownRules;
    std::list<Rule> m_rules;
    /// The secrets as they are, and in all their spellings.
    MaskList m_values, m_forms;
    std::set<std::string, std::less<>> m_labels{std::string{cutTokenLabel}};
    std::optional<RE2> m_sieve, m_ownSieve;
};

Detector::Detector(const RedactRules& rules) : m_state{std::make_unique<State>(rules)} {}

Detector::~Detector() = default;

bool Detector::suspects(std::string_view lines) const
{
    if (m_state->sift(lines) || lines.find(ellipsis) != none)
        return true;
    if (!hasEscapes(lines))
        return false;
    const Unescaped once{lines, true};
    return m_state->sift(once.text())
           || (hasEscapes(once.text()) && m_state->sift(Unescaped{once.text(), true}.text()));
}

bool Detector::suspectsEnd(std::string_view text) const
{
    Found found;
    m_state->findCut(text, found);
    if (hasEscapes(text))
        m_state->findCut(Unescaped{text, true}.text(), found);
    return !found.empty();
}

std::vector<Sensitive> Detector::find(std::string_view text) const
{
    Found found;
    // Of those that start together, the first names them all.
    m_state->findMarkers(text, found);
    m_state->findSecrets(text, found);
    m_state->findShapes(text, found);
    m_state->findByRules(text, found);
    m_state->findAcrossLines(text, found);
    if (const std::size_t cut = text.rfind(ellipsis); cut != none)
        m_state->findCut(text.substr(0, cut), found);
    if (text.size() >= leastCutBytes)
        m_state->findCut(text, found);
    std::ranges::stable_sort(found, {}, &Sensitive::begin);
    return found;
}

} // namespace cordon
