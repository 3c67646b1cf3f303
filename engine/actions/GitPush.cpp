#include "engine/actions/GitPush.h"

#include "engine/base/Error.h"
#include "engine/base/Text.h"

#include <algorithm>
#include <charconv>
#include <utility>

namespace cordon {
namespace {

constexpr std::size_t lengthBytes = 4;
constexpr std::size_t maxCommandBytes = 2 << 20;
constexpr std::size_t maxRefBytes = 1024;
constexpr std::size_t maxCapabilities = 64;
constexpr std::size_t maxOptions = 256;
constexpr std::size_t maxTips = 5000;
constexpr std::size_t maxFailureBytes = 1000;
constexpr std::string_view flush = "0000";

void requireOfPush(bool holds, const char* otherwise)
{
    if (!holds)
        throw Error{ErrorCode::Protocol, otherwise};
}

bool isObjectId(std::string_view text)
{
    return (text.size() == 40 || text.size() == 64)
           && text.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
}

std::string_view chomped(std::string_view line)
{
    return line.ends_with('\n') ? line.substr(0, line.size() - 1) : line;
}

std::string pktLine(std::string_view content)
{
    const std::size_t length = content.size() + lengthBytes;
    return toHex(std::string{static_cast<char>(length >> 8), static_cast<char>(length)})
           + std::string{content};
}

bool hasBands(const Push& push)
{
    return push.asksFor("side-band-64k") || push.asksFor("side-band");
}

bool wantsReport(const Push& push)
{
    return push.asksFor("report-status") || push.asksFor("report-status-v2");
}

std::string inBand(char band, std::string_view bytes)
{
    constexpr std::size_t maxSmallBandBytes = 995;
    std::string packets;
    for (std::size_t at = 0; at < bytes.size(); at += maxSmallBandBytes)
        packets += pktLine(band + std::string{bytes.substr(at, maxSmallBandBytes)});
    return packets;
}

} // namespace

bool Push::asksFor(std::string_view capability) const
{
    return std::ranges::count(capabilities, capability) != 0;
}

void PktLines::feed(std::string_view bytes)
{
    m_bytes.erase(0, std::exchange(m_at, 0));
    m_bytes += bytes;
}

std::optional<std::string_view> PktLines::next()
{
    const std::string_view rest = std::string_view{m_bytes}.substr(m_at);
    if (rest.size() < lengthBytes)
        return {};
    std::size_t length = 0;
    const char* const end = rest.begin() + lengthBytes;
    requireOfPush(std::from_chars(rest.begin(), end, length, 16).ptr == end
                      && (length == 0 || length >= lengthBytes),
                  "it is not in git's packets");
    if (rest.size() < length)
        return {};
    m_at += std::max(length, lengthBytes);
    return length == 0 ? std::string_view{} : rest.substr(lengthBytes, length - lengthBytes);
}

std::string PktLines::takeRest()
{
    return std::exchange(m_bytes, {}).substr(std::exchange(m_at, 0));
}

bool PushReader::feed(std::string_view bytes)
{
    if (m_part == Part::Pack)
        return !m_pack || m_pack->feed(bytes, m_push.packStart);
    m_lines.feed(bytes);
    while (const auto line = m_lines.next()) {
        m_commandBytes += lengthBytes + line->size();
        requireOfPush(m_commandBytes <= maxCommandBytes,
                      "it names too many refs; push fewer at once");
        if (line->data() == nullptr)
            readFlush();
        else
            readLine(*line);
        if (m_part == Part::Pack)
            return feed(m_lines.takeRest());
    }
    return false;
}

void PushReader::readFlush()
{
    requireOfPush(m_part == Part::Commands || m_part == Part::Options,
                  "its certificate has no end");
    const auto& updates = m_push.updates;
    const bool optionsFollow =
        m_part == Part::Commands && !updates.empty() && m_push.asksFor("push-options");
    m_part = optionsFollow ? Part::Options : Part::Pack;
    if (m_part == Part::Pack && !std::ranges::all_of(updates, &RefUpdate::deletes))
        m_pack.emplace(updates.front().newId.size() / 2);
}

void PushReader::readLine(std::string_view line)
{
    if (m_part == Part::Options) {
        requireOfPush(m_push.options.size() < maxOptions, "it has too many options");
        m_push.options.emplace_back(chomped(line));
        return;
    }
    if (m_part != Part::Commands) {
        readCertificateLine(line);
        return;
    }
    line = chomped(line);
    // Git takes capabilities from any line.
    if (const std::size_t end = line.find('\0'); end != std::string_view::npos) {
        for (std::string& capability : split(line.substr(end + 1), ' '))
            m_push.capabilities.push_back(std::move(capability));
        requireOfPush(m_push.capabilities.size() <= maxCapabilities,
                      "it has too many capabilities");
        line = line.substr(0, end);
    }
    if (line.starts_with("shallow ")) {
        m_push.isShallow = true;
    } else if (line == "push-cert") {
        requireOfPush(!std::exchange(m_push.isSigned, true), "it has two certificates");
        m_part = Part::CertificateHead;
    } else {
        addUpdate(line);
    }
}

void PushReader::readCertificateLine(std::string_view line)
{
    // The server joins the packets and takes the commands from between the first blank line and
    // the last signature, so each packet must be one line.
    requireOfPush(line.ends_with('\n') && line.find_first_of({"\n\0", 2}) == line.size() - 1,
                  "its certificate is not one line to a packet");
    line = chomped(line);
    if (line == "push-cert-end") {
        m_part = Part::Commands;
    } else if (m_part == Part::CertificateHead) {
        m_part = line.empty() ? Part::CertificateBody : m_part;
    } else if (line.starts_with("-----BEGIN ")) {
        requireOfPush(std::exchange(m_part, Part::Signature) != Part::Signature,
                      "it has two signatures");
    } else if (m_part == Part::CertificateBody) {
        addUpdate(line);
    }
}

void PushReader::addUpdate(std::string_view line)
{
    const std::size_t digits = std::min(line.find(' '), line.size());
    requireOfPush(isObjectId(line.substr(0, digits)) && line.size() > 2 * digits + 2
                      && isObjectId(line.substr(digits + 1, digits)) && line[2 * digits + 1] == ' '
                      && (m_push.updates.empty() || m_push.updates.front().oldId.size() == digits),
                  "a line of it is no update of a ref");
    const std::string_view ref = line.substr(2 * digits + 2);
    requireOfPush(
        ref.size() <= maxRefBytes
            && std::ranges::none_of(ref, [](unsigned char letter) { return letter <= ' '; }),
        "the name of a ref is too long, or has a space or a control character");
    m_push.updates.push_back({asciiLower(line.substr(0, digits)),
                              asciiLower(line.substr(digits + 1, digits)), std::string{ref}});
}

bool AdvertisementReader::feed(std::string_view bytes)
try {
    if (m_whole || m_broken)
        return true;
    m_lines.feed(bytes);
    for (auto line = m_lines.next(); line; line = m_lines.next()) {
        // Over HTTP a flush also follows the service's name.
        m_whole = line->data() == nullptr && m_listing;
        if (m_whole)
            break;
        const std::string_view id = line->substr(0, line->find(' '));
        m_listing = m_listing || isObjectId(id);
        if (isObjectId(id) && id.find_first_not_of('0') != std::string_view::npos
            && m_tips.size() < maxTips)
            m_tips.push_back(asciiLower(id));
    }
    return m_whole;
} catch (const Error&) {
    return m_broken = true;
}

std::optional<std::vector<std::string>> AdvertisementReader::tips() const
{
    return m_whole ? std::optional{m_tips} : std::nullopt;
}

ReportReader::ReportReader(const Push& push)
    : m_banded{hasBands(push)}, m_awaited{wantsReport(push)}
{
}

void ReportReader::feed(std::string_view bytes)
try {
    if (!m_awaited)
        return;
    if (!m_banded) {
        readReport(bytes);
        return;
    }
    m_bands.feed(bytes);
    while (const auto packet = m_bands.next()) {
        if (packet->starts_with('\1'))
            readReport(packet->substr(1));
    }
} catch (const Error&) {
    m_awaited = false;
    m_failure = "the server's report could not be read";
}

void ReportReader::readReport(std::string_view bytes)
{
    m_report.feed(bytes);
    while (const auto packet = m_report.next()) {
        m_awaited = m_awaited && packet->data() != nullptr;
        const std::string_view line = chomped(*packet).substr(0, maxFailureBytes);
        const bool rejects = line.starts_with("ng ");
        if ((rejects || (line.starts_with("unpack ") && line != "unpack ok"))
            && m_failure.size() < maxFailureBytes) {
            m_failure += m_failure.empty() ? "the server rejected " : "; ";
            m_failure += printable(rejects ? line.substr(3) : line);
        }
    }
}

std::string ReportReader::failure() const
{
    return m_awaited && m_failure.empty() ? "the server's report did not come" : m_failure;
}

std::string pushRefusal(const Push& push, std::string_view why)
{
    const std::string words = printable(why.substr(0, 4 * maxFailureBytes));
    if (!wantsReport(push))
        return hasBands(push) ? inBand('\3', words + '\n') : pktLine("ERR " + words + '\n');
    std::string report = pktLine("unpack ok\n");
    bool said = hasBands(push);
    for (const RefUpdate& update : push.updates) {
        report += pktLine("ng " + update.ref + ' '
                          + (std::exchange(said, true) ? "refused by Cordon" : words) + '\n');
    }
    report += flush;
    return hasBands(push) ? inBand('\2', words + '\n') + inBand('\1', report) + std::string{flush}
                          : report;
}

} // namespace cordon
