#include "engine/scan/HeadScan.h"

#include "engine/base/Text.h"
#include "engine/crypto/Base64.h"
#include "engine/placeholders/Credentials.h"
#include "engine/scan/Unescaped.h"

#include <algorithm>

namespace cordon {
namespace {

/// A mask must not give a request another path or other parameters than it was judged by.
constexpr std::string_view targetMarks = "/?&=";
constexpr std::size_t maxShownNameBytes = 64;

/// `onFinding` gets each finding in `scanned`, and a way to mask that place of `text`.
void scanText(
    std::string_view scanned, std::string& text, std::string_view keptToo, const Shapes& shapes,
    const std::function<void(const ScanFinding&, const std::function<bool()>&)>& onFinding)
{
    Scanner{shapes, Scanner::Pace::Patient,
            [&](const ScanFinding& finding) {
                onFinding(finding, [&] {
                    text.replace(finding.at, finding.raw.size(), masked(finding.raw, keptToo));
                    return true;
                });
            }}
        .take(scanned, true);
}

bool isCredential(const Header& header)
{
    const std::string name = asciiLower(header.name);
    return std::ranges::any_of(std::array{"auth", "cookie", "key", "token"},
                               [&name](auto word) { return name.find(word) != std::string::npos; });
}

/// So that no pattern can spoil a placeholder before it is swapped.
std::string without(const std::vector<std::string>& placeholders, std::string text)
{
    for (const std::string& placeholder : placeholders) {
        for (std::size_t at = 0;
             !placeholder.empty() && (at = text.find(placeholder, at)) != std::string::npos;)
            text.replace(at, placeholder.size(), placeholder.size(), '\0');
    }
    return text;
}

} // namespace

bool isSuspect(const Request& request, const Shapes& shapes)
{
    // One pass is not enough for a user's pattern, which may be anchored at a value's ends.
    if (!shapes.all().empty() && shapes.all().back().kind == Shape::Class::Own)
        return true;
    std::string text = request.target;
    for (const Header& header : request.headers) {
        text.append(1, '\n').append(header.name).append(1, '\n');
        text += header.is("authorization") ? HeaderText{header}.text() : header.value;
    }
    return !shapes.suspectsIn(Unescaped{text, true}.text()).empty();
}

void hideMatches(std::string& text, const Shapes& shapes)
{
    scanText(text, text, targetMarks, shapes, [](const ScanFinding&, const auto& mask) { mask(); });
}

void scanTarget(std::string& target, const Shapes& shapes, Review& review)
{
    const std::size_t query = target.find('?');
    scanText(target, target, targetMarks, shapes,
             [&](const ScanFinding& finding, const auto& mask) {
                 review.consider(finding,
                                 finding.at < query ? Place{"the path"}
                                                    : Place{"the query", Place::Use::Login},
                                 mask);
             });
}

void scanHeaders(Headers& headers, const Shapes& shapes,
                 const std::vector<std::string>& placeholders, Review& review)
{
    for (Header& header : headers) {
        std::string shownName = header.name;
        scanText(header.name, header.name, {}, shapes,
                 [&](const ScanFinding& finding, const auto& mask) {
                     shownName = "…";
                     review.consider(finding, {"a header's name"}, mask);
                 });
        const HeaderText value{header};
        std::string text = value.text();
        scanText(without(placeholders, text), text, {}, shapes,
                 [&](const ScanFinding& finding, const auto& mask) {
                     review.consider(finding,
                                     {"the header " + shownName.substr(0, maxShownNameBytes),
                                      isCredential(header) ? Place::Use::Login : Place::Use::Other},
                                     mask);
                 });
        if (text != value.text())
            header.value = value.isBasic() ? "Basic " + toBase64(text) : text;
    }
}

} // namespace cordon
