#include "engine/crypto/Base64.h"

#include "engine/base/Bytes.h"

#include <openssl/evp.h>

namespace cordon {

std::string toBase64(std::string_view bytes)
{
    std::string text((bytes.size() + 2) / 3 * 4, '\0');
    EVP_EncodeBlock(writableOf(text), unsignedOf(bytes), static_cast<int>(bytes.size()));
    return text;
}

std::optional<std::string> fromBase64(std::string_view text)
{
    std::string digits{text.substr(0, text.find_last_not_of('=') + 1)};
    const std::size_t size = digits.size() * 3 / 4;
    // OpenSSL would skip some of these at either end, and read a = in the middle as zero.
    if (digits.size() % 4 == 1 || digits.find_first_of("= \t\r\n-") != std::string::npos)
        return std::nullopt;
    digits.resize((digits.size() + 3) / 4 * 4, '=');
    std::string bytes(digits.size(), '\0');
    if (EVP_DecodeBlock(writableOf(bytes), unsignedOf(digits), static_cast<int>(digits.size())) < 0)
        return std::nullopt;
    bytes.resize(size);
    return bytes;
}

} // namespace cordon
