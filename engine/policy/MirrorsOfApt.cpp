#include "engine/base/Text.h"
#include "engine/policy/Mirrors.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>
#include <sstream>

namespace cordon {
namespace {

using Words = std::vector<std::string>;

const std::string guestSuite = "trixie";

struct Source {
    Words uris, suites, components;
    std::string signedBy;

    /// Empty unless this is one of Debian's own archives, which serve every release.
    [[nodiscard]] std::string guestSuiteFor(const std::string& suite) const
    {
        static const RE2 form{"(?:bookworm|trixie)(|-updates|-security)"};
        std::string part;
        const bool serves =
            RE2::FullMatch(suite, form, &part) && std::ranges::count(components, "main") > 0
            && (signedBy.empty() || signedBy.find("debian-archive") != std::string::npos);
        return serves ? guestSuite + part : "";
    }
};

void readOneLineSources(const std::string& text, std::vector<Source>& sources)
{
    static const RE2 form{R"(\s*deb\s+(?:\[([^\]]*)\]\s*)?(\S+)\s+(\S+)([^#]*).*)"};
    static const RE2 key{R"(signed-by=(\S+))"};
    for (const std::string& line : split(text, '\n')) {
        Source source{{""}, {""}};
        std::string options;
        std::string components;
        if (!RE2::FullMatch(line, form, &options, source.uris.data(), source.suites.data(),
                            &components))
            continue;
        RE2::PartialMatch(options, key, &source.signedBy);
        source.components = wordsIn(components);
        sources.push_back(std::move(source));
    }
}

void readDeb822Sources(const std::string& text, std::vector<Source>& sources)
{
    std::map<std::string, std::string> fields;
    std::string name;
    std::istringstream lines{text + "\n\n"};
    for (std::string line; std::getline(lines, line);) {
        if (trimmed(line).empty()) {
            if (std::ranges::count(wordsIn(fields["types"]), "deb") > 0
                && asciiLower(trimmed(fields["enabled"])) != "no")
                sources.push_back({wordsIn(fields["uris"]), wordsIn(fields["suites"]),
                                   wordsIn(fields["components"]), trimmed(fields["signed-by"])});
            fields.clear();
        } else if (line.starts_with(' ') || line.starts_with('\t')) {
            fields[name] += line;
        } else if (!line.starts_with('#')) {
            name = asciiLower(line.substr(0, line.find(':')));
            fields[name] = line.substr(line.find(':') + 1);
        }
    }
}

std::vector<Source> readSources(const HostSettings& host)
{
    std::vector<Source> sources;
    readOneLineSources(host.read(host.root / "etc/apt/sources.list"), sources);
    for (const Path& file : host.filesIn(host.root / "etc/apt/sources.list.d")) {
        if (file.extension() == ".list")
            readOneLineSources(host.read(file), sources);
        else if (file.extension() == ".sources")
            readDeb822Sources(host.read(file), sources);
    }
    return sources;
}

/// Debian's cloud images give apt a file that lists the mirrors, each perhaps with tags.
Words urlsOf(const HostSettings& host, const std::string& uri)
{
    constexpr std::string_view listScheme = "mirror+file:";
    if (!uri.starts_with(listScheme))
        return {uri};
    Words urls;
    for (const std::string& line :
         split(host.read(host.root / join(split(uri.substr(listScheme.size()), '/'), "/")), '\n')) {
        if (const Words words = wordsIn(line); !words.empty())
            urls.push_back(words.front());
    }
    return urls;
}

/// Returns the first that the guest can use.
std::string addArchive(const HostSettings& host, const std::string& uri, Layer& preset)
{
    std::string first;
    for (const std::string& url : urlsOf(host, uri)) {
        const std::string mirror = addMirror(preset, url);
        first = first.empty() ? mirror : first;
    }
    return first;
}

} // namespace

void followApt(const HostSettings& host, Layer& preset, bool all)
{
    std::set<std::string> lines;
    bool hasRelease = false;
    for (const Source& source : readSources(host)) {
        for (const std::string& uri : source.uris) {
            for (const std::string& hostSuite : source.suites) {
                const std::string suite = source.guestSuiteFor(hostSuite);
                const bool serves = !suite.empty();
                const std::string mirror = all || serves ? addArchive(host, uri, preset) : "";
                if (mirror.empty() || !serves)
                    continue;
                lines.insert("deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] "
                             + mirror + ' ' + suite + " main\n");
                hasRelease = hasRelease || suite == guestSuite;
            }
        }
    }
    // Otherwise the guest keeps the sources that its image was built from.
    if (hasRelease)
        preset.traffic.mirrorFiles["/etc/apt/sources.list"] =
            join({lines.begin(), lines.end()}, "");
    if (all && preset.rules.empty())
        preset.warnings.emplace_back("apt's sources name no HTTP mirror");
}

} // namespace cordon
