#include "engine/actions/Catalogue.h"

#include "engine/base/Resources.h"
#include "engine/base/Text.h"
#include "engine/inspect/Overseer.h"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace cordon {
namespace {

using Parts = std::vector<std::string>;

struct Entry {
    Parts methods;
    PathShape shape;
    std::string action;
    std::string says;
    std::string body, onlyIf, unless;
    Series series;

    [[nodiscard]] bool isExemption() const { return action.find('.') == std::string::npos; }
    [[nodiscard]] bool takes(const RequestLine& line) const
    {
        const bool isHttp = line.method != "MUTATION" && line.method != "WEBSOCKET";
        return std::ranges::any_of(methods, [&](const std::string& method) {
            return method == line.method || (method == "WRITE" && isHttp && !line.onlyReads())
                   || (method == "*" && line.method != "MUTATION");
        });
    }
};

/// The entries for some hosts. The first that matches counts.
struct Section {
    std::vector<HostPattern> hosts;
    std::string api;
    std::vector<Parts> prefixes;
    std::string suffix;
    /// Two words: "/FIRST/123" stands for "/SECOND/OWNER/NAME".
    Parts numbered;
    std::vector<Entry> entries;
    /// Places in `entries`, by a part that their paths must have, or else by "".
    std::unordered_map<std::string, std::vector<std::size_t>> index;

    [[nodiscard]] bool covers(const Traffic& traffic, const Endpoint& endpoint) const
    {
        return std::ranges::any_of(hosts, [&](const auto& host) { return host.covers(endpoint); })
               || std::ranges::any_of(traffic.apis, [&](const ApiHost& each) {
                      return each.kind == api && each.host.covers(endpoint);
                  });
    }
};

Section parseSection(std::string_view text)
{
    Section section;
    for (const std::string& word : split(text.substr(1, text.size() - 2), ' ')) {
        const std::string value = word.substr(word.find('=') + 1);
        if (word.starts_with("api="))
            section.api = value;
        else if (word.starts_with("under="))
            section.prefixes.push_back(split(value, '/'));
        else if (word.starts_with("numbered="))
            section.numbered = split(value, ':');
        else if (word.starts_with("suffix="))
            section.suffix = value;
        else
            section.hosts.push_back(HostPattern::parse(word));
    }
    return section;
}

/// False if the word is none, and so starts the sentence.
bool readOption(const std::string& word, Entry& entry)
{
    const std::string key = word.substr(0, word.find('=') + 1);
    const std::string value = word.substr(key.size());
    const std::map<std::string, std::string*> single{{"body=", &entry.body},
                                                     {"if=", &entry.onlyIf},
                                                     {"unless=", &entry.unless},
                                                     {"needs=", &entry.series.needs},
                                                     {"announces=", &entry.series.announces}};
    if (key == "opens=")
        entry.series.opens.push_back(value);
    else if (!key.empty())
        *single.at(key) = value;
    else if (word == "last")
        entry.series.last = true;
    else
        return false;
    return true;
}

void addEntry(Section& section, const std::string& line)
{
    const Parts words = split(line, ' ');
    Entry entry{split(words.at(0), ','), PathShape{words.at(1)}, words.at(2)};
    auto word = words.begin() + 3;
    while (word != words.end() && readOption(*word, entry))
        ++word;
    entry.says = join({word, words.end()}, " ");
    const Parts keys = entry.shape.keys();
    for (const std::string& key : keys.empty() ? Parts{""} : keys)
        section.index[key].push_back(section.entries.size());
    section.entries.push_back(std::move(entry));
}

const std::vector<Section>& catalogue()
{
    static const std::vector<Section> sections = [] {
        std::vector<Section> all;
        // An API comes before the shapes that a path within it could imitate.
        for (const std::string name : {"github", "gitlab", "kubernetes", "git", "packages"}) {
            for (const std::string& line : split(resource("actions/" + name + ".txt"), '\n')) {
                if (line.starts_with('['))
                    all.push_back(parseSection(line));
                else if (!line.starts_with('#'))
                    addEntry(all.back(), line);
            }
        }
        return all;
    }();
    return sections;
}

/// One way in which a server may read a path.
struct Reading {
    Parts parts, lower;

    explicit Reading(Parts all) : parts{std::move(all)}
    {
        std::ranges::transform(parts, std::back_inserter(lower), asciiLower);
    }

    /// As the section's entries spell it. Empty if that is the same.
    [[nodiscard]] std::optional<Reading> within(const Section& section) const
    {
        const auto prefix = std::ranges::find_if(section.prefixes, [this](const Parts& each) {
            return each.size() <= lower.size()
                   && std::equal(each.begin(), each.end(), lower.begin(), matchesWildcards);
        });
        const std::size_t start = prefix == section.prefixes.end() ? 0 : prefix->size();
        const bool numbered = !section.numbered.empty() && start < lower.size()
                              && lower[start] == section.numbered.front();
        // The name of a file keeps its ending.
        const bool suffixed = !section.suffix.empty() && start < lower.size()
                              && lower.back().ends_with(section.suffix)
                              && (lower.size() < 2 || lower[lower.size() - 2] != "files");
        if (start == 0 && !numbered && !suffixed)
            return {};
        Parts inner{parts.begin() + static_cast<std::ptrdiff_t>(start), parts.end()};
        if (suffixed)
            inner.back().resize(inner.back().size() - section.suffix.size());
        if (numbered)
            inner.insert(inner.begin(), section.numbered.back());
        return Reading{std::move(inner)};
    }
};

/// Puts in each "{name}", and emphasises each "[…]".
std::string filled(std::string_view text, const Words& names)
{
    std::string done;
    std::size_t boldFrom = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '{') {
            const std::size_t end = text.find('}', at);
            const auto name = names.find(text.substr(at + 1, end - at - 1));
            done += name == names.end() ? "" : name->second;
            at = end;
        } else if (text[at] == '[') {
            boldFrom = done.size();
        } else if (text[at] == ']') {
            done = done.substr(0, boldFrom) + emphasised(done.substr(boldFrom));
        } else {
            done += text[at];
        }
    }
    return done;
}

bool holds(const std::string& fact, const RequestLine& line, const Words& facts)
{
    const Parts& parts = line.parts;
    if (fact == "query")
        return !line.query.empty();
    if (fact == "maven")
        return parts.size() > 3 && parts.back().starts_with(parts[parts.size() - 3] + '-');
    return facts.contains(fact);
}

void describe(const Entry& entry, const RequestLine& line, Words names, Recognition& found)
{
    static const Words verbs{{"POST", "create"}, {"PUT", "replace"}, {"DELETE", "delete"}};
    const auto verb = verbs.find(line.method);
    names.insert({{"host", line.endpoint.host},
                  {"method", line.method},
                  {"verb", verb == verbs.end() ? "change" : verb->second},
                  {"path", line.path},
                  {"files", "files"},
                  {"field", line.parts.empty() ? "" : line.parts.back()}});
    if (entry.series.announces.empty())
        found.kind = Recognition::Kind::Sensitive;
    if (std::string& repository = names["repo"]; repository.ends_with(".git"))
        repository.resize(repository.size() - 4);
    found.repository = names["repo"];
    found.action = entry.action;
    found.summary = filled(entry.says, names);
    found.body = entry.body;
    found.series = {filled(entry.series.needs, names),
                    {},
                    filled(entry.series.announces, names),
                    entry.series.last};
    for (const std::string& key : entry.series.opens)
        found.series.opens.push_back(filled(key, names));
}

/// The section's first entry that matches, or null.
const Entry* search(const Section& section, const Reading& path, const RequestLine& line,
                    const Words& facts, Recognition& found)
{
    std::set<std::size_t> candidates;
    const auto consider = [&](const std::string& key) {
        const auto places = section.index.find(key);
        if (places == section.index.end())
            return;
        for (const std::size_t place : places->second) {
            if (section.entries[place].takes(line))
                candidates.insert(place);
        }
    };
    consider("");
    std::ranges::for_each(path.lower, consider);

    for (const std::size_t place : candidates) {
        const Entry& entry = section.entries[place];
        Words names;
        if (holds(entry.unless, line, facts) || !entry.shape.matches(path.parts, path.lower, names))
            continue;
        if (!entry.onlyIf.empty() && !holds(entry.onlyIf, line, facts)) {
            found.unknown.push_back(entry.onlyIf);
            continue;
        }
        names.insert(facts.begin(), facts.end());
        if (!entry.isExemption())
            describe(entry, line, std::move(names), found);
        return &entry;
    }
    return nullptr;
}

Recognition recogniseAs(const Reading& path, const Traffic& traffic, const RequestLine& line,
                        const Words& facts)
{
    Recognition found;
    for (const Section& section : catalogue()) {
        if (!section.covers(traffic, line.endpoint))
            continue;
        const std::optional<Reading> inner = path.within(section);
        const Entry* entry = search(section, inner ? *inner : path, line, facts, found);
        if (entry == nullptr || entry->action == "other")
            continue;
        if (entry->action == "read")
            found.kind = Recognition::Kind::Read;
        break;
    }
    return found;
}

} // namespace

Recognition recognise(const Traffic& traffic, const RequestLine& line, const Words& facts)
{
    Recognition found = recogniseAs(Reading{line.parts}, traffic, line, facts);
    const auto isOdd = [](const std::string& part) {
        return part.find_first_of("/;") != std::string::npos;
    };
    if (found.kind == Recognition::Kind::Sensitive || std::ranges::none_of(line.parts, isOdd))
        return found;
    Recognition wide = recogniseAs(Reading{widened(line.parts)}, traffic, line, facts);
    return wide.kind == Recognition::Kind::Sensitive ? wide : found;
}

bool hasOwnCatalogue(const Traffic& traffic, const Endpoint& endpoint)
{
    return std::ranges::any_of(catalogue(), [&](const Section& section) {
        const bool forAll = !section.hosts.empty() && section.hosts.front().host == "*";
        return !forAll && section.covers(traffic, endpoint);
    });
}

std::vector<std::string> builtInActions()
{
    std::set<std::string> names{"mcp.call"};
    for (const Section& section : catalogue()) {
        for (const Entry& entry : section.entries) {
            if (!entry.isExemption())
                names.insert(entry.action);
        }
    }
    return {names.begin(), names.end()};
}

} // namespace cordon
