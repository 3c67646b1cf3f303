#include "engine/placeholders/Masker.h"

#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/crypto/Base64.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <set>

namespace cordon {
namespace {

/// A shorter run of base64 would turn up by chance.
constexpr std::size_t minBase64Letters = 8;

std::string respelled(std::string_view text, const std::map<char, std::string_view>& spellings)
{
    std::string result;
    for (const char letter : text) {
        const auto found = spellings.find(letter);
        result += found != spellings.end() ? found->second : std::string_view{&letter, 1};
    }
    return result;
}

std::string percentEncoded(std::string_view text, std::string_view unreserved, bool inCapitals)
{
    std::string result;
    for (const char letter : text) {
        if (std::isalnum(static_cast<unsigned char>(letter)) != 0
            || unreserved.find(letter) != std::string_view::npos) {
            result += letter;
            continue;
        }
        result += '%';
        for (const char digit : toHex({&letter, 1}))
            result += inCapitals ? static_cast<char>(std::toupper(digit)) : digit;
    }
    return result;
}

void addJsonForms(std::set<std::string>& forms, const std::string& value)
{
    for (const bool asciiOnly : {false, true}) {
        const std::string quoted =
            Json(value).dump(-1, ' ', asciiOnly, Json::error_handler_t::replace);
        const std::string plain = quoted.substr(1, quoted.size() - 2);
        // As most, PHP, Go, Gson and .NET write it.
        forms.insert({plain, respelled(plain, {{'/', "\\/"}}),
                      respelled(plain, {{'<', "\\u003c"}, {'>', "\\u003e"}, {'&', "\\u0026"}}),
                      respelled(plain, {{'=', "\\u003d"}}), respelled(plain, {{'+', "\\u002B"}})});
    }
}

/// For each of the three places at which the value can start within a longer text, the letters
/// that depend on the value alone.
void addBase64Forms(std::set<std::string>& forms, const std::string& value)
{
    for (std::size_t before = 0; before < 3; ++before) {
        const std::size_t first = (before * 4 + 2) / 3;
        const std::size_t end = (before + value.size()) * 4 / 3;
        if (end < first + minBase64Letters)
            continue;
        const std::string own =
            toBase64(std::string(before, ' ') + value).substr(first, end - first);
        forms.insert({own, respelled(own, {{'+', "-"}, {'/', "_"}}), respelled(own, {{'/', "\\/"}}),
                      percentEncoded(own, "", true)});
    }
}

std::size_t find(std::string_view text, const std::string& part, std::size_t from)
{
    const void* found = memmem(text.data() + from, text.size() - from, part.data(), part.size());
    return found != nullptr
               ? static_cast<std::size_t>(static_cast<const char*>(found) - text.data())
               : std::string_view::npos;
}

} // namespace

MaskList masksFor(const std::string& value, const std::string& placeholder)
{
    std::set<std::string> forms{
        value,
        percentEncoded(value, "-._~", true),
        percentEncoded(value, "-._~", false),
        percentEncoded(value, "-._~/", true),
        percentEncoded(value, "-._~!*'()", true),
        respelled(value, {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}})};
    addJsonForms(forms, value);
    addBase64Forms(forms, value);
    MaskList masks;
    masks.reserve(forms.size());
    for (const std::string& form : forms)
        masks.push_back({form, placeholder});
    return masks;
}

std::size_t Masker::undecidedFrom(std::string_view text, std::size_t from) const
{
    std::size_t first = text.size();
    for (const Mask& mask : *m_masks) {
        const std::size_t reach = std::min(mask.hidden.size() - 1, text.size() - from);
        std::size_t at = text.find(mask.hidden[0], text.size() - reach);
        while (at < first && !mask.hidden.starts_with(text.substr(at)))
            at = text.find(mask.hidden[0], at + 1);
        first = std::min(first, at);
    }
    return first;
}

std::string_view Masker::take(std::string_view bytes, bool isLast)
{
    if (!m_kept.empty())
        bytes = m_input.assign(m_kept).append(bytes);
    if (bytes.empty())
        return {};
    const MaskList& masks = *m_masks;
    // Each is searched anew only once it has been passed, so the time stays linear.
    std::vector<std::size_t> next;
    next.reserve(masks.size());
    for (const Mask& mask : masks)
        next.push_back(find(bytes, mask.hidden, 0));

    m_output.clear();
    std::size_t done = 0;
    std::size_t end = isLast ? bytes.size() : undecidedFrom(bytes, 0);
    while (!masks.empty()) {
        // The first, and of those the longest.
        std::size_t best = 0;
        for (std::size_t each = 0; each < masks.size(); ++each) {
            if (next[each] < done)
                next[each] = find(bytes, masks[each].hidden, done);
            if (std::pair{next[each], masks[best].hidden.size()}
                < std::pair{next[best], masks[each].hidden.size()})
                best = each;
        }
        if (next[best] >= end)
            break;
        m_output.append(bytes.substr(done, next[best] - done)).append(masks[best].shown);
        done = next[best] + masks[best].hidden.size();
        ++*m_count;
        if (done > end)
            end = undecidedFrom(bytes, done);
    }
    m_kept = bytes.substr(end);
    return done == 0 ? bytes.substr(0, end) : m_output.append(bytes.substr(done, end - done));
}

std::string Masker::masked(std::string_view whole) const
{
    Masker other{m_masks};
    other.m_count = m_count;
    return std::string{other.take(whole, true)};
}

} // namespace cordon
