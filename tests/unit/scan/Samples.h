#pragma once

// Made-up keys and tokens, and the wrappings in which they travel.

#include "engine/crypto/Base64.h"
#include "engine/http/Coding.h"
#include "tests/support/Noise.h"

namespace cordon::test {

inline std::string
letters(std::size_t count, unsigned seed = 1,
        std::string_view from = "abcdfghijklmnopqrstuvwyzABCDFGHJKLMNPQ012345678")
{
    std::string text = noise(count, seed);
    for (char& letter : text)
        letter = from[static_cast<unsigned char>(letter) % from.size()];
    return text;
}

inline std::string githubToken(unsigned seed = 1)
{
    return "ghp_" + letters(36, seed);
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to)
{
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

/// Keys of different seeds share their first line, as OpenSSH's do.
inline std::string keyLines(unsigned seed = 1)
{
    const std::string code = toBase64(noise(48, 0) + noise(293, seed));
    std::string lines;
    for (std::size_t at = 0; at < code.size(); at += 64)
        lines += code.substr(at, 64) + '\n';
    return lines;
}

inline std::string privateKey(const std::string& label = "RSA PRIVATE KEY",
                              const std::string& lines = keyLines())
{
    return "-----BEGIN " + label + "-----\n" + lines + "-----END " + label + "-----\n";
}

inline std::string gzipped(std::string_view content)
{
    return Deflater{Coding::Gzip}.take(content, true);
}

inline std::string inflated(std::string_view bytes)
{
    std::string content;
    Inflater{}.take(bytes, [&](std::string_view piece) { content += piece; });
    return content;
}

/// `first` is the frame's first byte. A client's frame has a `key`.
inline std::string frame(unsigned char first, std::string payload,
                         const std::string& key = "\x11\x7f\xa3\x05")
{
    const std::size_t size = payload.size();
    const std::size_t lengthBytes = size < 126 ? 0 : size < 65536 ? 2 : 8;
    const std::size_t code = lengthBytes == 0 ? size : lengthBytes == 2 ? 126 : 127;
    std::string head{static_cast<char>(first),
                     static_cast<char>(code | (key.empty() ? 0U : 0x80U))};
    for (std::size_t left = lengthBytes; left-- > 0;)
        head += static_cast<char>(size >> 8 * left);
    for (std::size_t at = 0; at < size && !key.empty(); ++at)
        payload[at] = static_cast<char>(payload[at] ^ key[at % 4]);
    return head + key + payload;
}

} // namespace cordon::test
