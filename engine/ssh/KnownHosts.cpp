#include "engine/ssh/KnownHosts.h"

#include "engine/base/Bytes.h"
#include "engine/base/Error.h"
#include "engine/base/Text.h"
#include "engine/base/Utf8.h"
#include "engine/crypto/Base64.h"
#include "engine/policy/RequestLine.h"
#include "engine/ssh/SshWire.h"

#include <openssl/evp.h>

#include <algorithm>
#include <array>

namespace cordon {
namespace {

constexpr std::string_view authorityMarker = "@cert-authority";
constexpr std::string_view revokedMarker = "@revoked";

std::string nameOf(const Endpoint& host)
{
    return host.port == 22 ? host.host : '[' + host.host + "]:" + std::to_string(host.port);
}

/// Only * and ? are special.
bool matches(std::string_view pattern, const std::string& name)
{
    return matchesWildcards(asciiLower(pattern), name);
}

/// "|1|salt|digest".
bool matchesHashed(const std::string& hashed, const std::string& name)
{
    const auto parts = split(hashed, '|');
    const auto salt = parts.size() == 3 && parts[0] == "1" ? fromBase64(parts[1]) : std::nullopt;
    std::array<unsigned char, 20> digest{};
    return salt
           && EVP_Q_mac(nullptr, "HMAC", nullptr, "SHA1", nullptr, salt->data(), salt->size(),
                        unsignedOf(name), name.size(), digest.data(), digest.size(), nullptr)
                  != nullptr
           && fromBase64(parts[2]) == std::string{digest.begin(), digest.end()};
}

bool covers(const std::string& hosts, const std::string& name)
{
    if (hosts.starts_with('|'))
        return matchesHashed(hosts, name);
    bool covered = false;
    for (const std::string& pattern : split(hosts, ',')) {
        if (pattern.starts_with('!') && matches(pattern.substr(1), name))
            return false;
        covered = covered || matches(pattern, name);
    }
    return covered;
}

bool certifies(const HostKey::Certificate& certificate, const std::string& host, TimePoint now)
{
    const auto seconds =
        static_cast<std::uint64_t>(now.time_since_epoch() / std::chrono::seconds{1});
    return certificate.validAfter <= seconds && seconds < certificate.validBefore
           && std::ranges::any_of(
               certificate.principals,
               [&](const std::string& each) { return matches(each, host); });
}

} // namespace

KnownHosts::KnownHosts(std::string_view text)
{
    for (std::string& line : split(text, '\n')) {
        std::ranges::replace_if(
            line, [](char letter) { return letter == '\t' || letter == '\r'; }, ' ');
        line = std::string{withoutByteOrderMark(line)};
        std::vector<std::string> words = split(line, ' ');
        if (!words.empty() && words[0] != authorityMarker && words[0] != revokedMarker)
            words.insert(words.begin(), "");
        if (words.size() < 4 || words[1].starts_with('#'))
            continue;
        if (auto key = fromBase64(words[3]); key && key->starts_with(sshString(words[2])))
            m_entries.push_back({words[0], words[1], words[2], std::move(*key)});
    }
}

KnownHosts KnownHosts::ofUser(const Path& home)
{
    std::string text;
    for (const Path& file : {home / ".ssh/known_hosts", home / ".ssh/known_hosts2",
                             Path{"/etc/ssh/ssh_known_hosts"}, Path{"/etc/ssh/ssh_known_hosts2"}}) {
        if (access(file.c_str(), F_OK) == 0)
            text += readFile(file) + '\n';
    }
    return KnownHosts{text};
}

bool KnownHosts::vouchesFor(const Endpoint& host, const HostKey& key, TimePoint now) const
{
    const auto entries = entriesFor(host);
    const auto has = [&entries](std::string_view marker, const std::string& wanted) {
        return std::ranges::any_of(entries, [&](const Entry* entry) {
            return entry->marker == marker && entry->key == wanted;
        });
    };
    const auto& certificate = key.certificate;
    if (has(revokedMarker, key.key) || (certificate && has(revokedMarker, certificate->authority)))
        return false;
    return has("", key.key)
           || (certificate && has(authorityMarker, certificate->authority)
               && certifies(*certificate, host.host, now));
}

std::vector<Endpoint> KnownHosts::named() const
{
    std::vector<Endpoint> hosts;
    for (const Entry& entry : m_entries) {
        for (const std::string& name : split(entry.hosts, ',')) {
            const std::size_t end = name.rfind("]:");
            try {
                hosts.push_back(
                    name.starts_with('[') && end != std::string::npos
                        ? makeEndpoint(name.substr(1, end - 1),
                                       parseEndpoint("host" + name.substr(end + 1)).port)
                        : makeEndpoint(name, 22));
            } catch (const Error&) {
                continue;
            }
        }
    }
    return hosts;
}

std::string KnownHosts::linesFor(const Endpoint& host) const
{
    std::string lines;
    for (const Entry* entry : entriesFor(host)) {
        lines += (entry->marker.empty() ? "" : entry->marker + ' ') + nameOf(host) + ' '
                 + entry->type + ' ' + toBase64(entry->key) + '\n';
    }
    return lines;
}

std::vector<const KnownHosts::Entry*> KnownHosts::entriesFor(const Endpoint& host) const
{
    std::vector<const Entry*> found;
    const auto add = [&](const std::string& name) {
        for (const Entry& entry : m_entries) {
            if (covers(entry.hosts, name))
                found.push_back(&entry);
        }
    };
    add(nameOf(host));
    // OpenSSH, too, tries the name alone when it knows no key for the port.
    if (host.port != 22 && std::ranges::all_of(found, [](const Entry* each) {
            return each->marker == revokedMarker;
        }))
        add(host.host);
    return found;
}

} // namespace cordon
