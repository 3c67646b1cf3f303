#include "engine/crypto/Seal.h"

#include "engine/base/Bytes.h"
#include "engine/base/Error.h"
#include "engine/base/Text.h"

#include <openssl/evp.h>

namespace cordon {
namespace {

constexpr std::size_t tagBytes = 16;

} // namespace

Sealer::Sealer(std::string_view key) : m_cipher{EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free}
{
    if (!m_cipher || key.size() != sealKeyBytes
        || EVP_CipherInit(m_cipher.get(), EVP_aes_256_gcm(), unsignedOf(key), nullptr, 1) != 1)
        throw Error{ErrorCode::Storage, "a key is damaged"};
}

/// Encrypts if `tag` is empty, and then sets it.
std::optional<std::string> Sealer::transform(std::string_view nonce, std::string_view context,
                                             std::string_view input, std::string& tag)
{
    const bool encrypts = tag.empty();
    tag.resize(tagBytes);
    EVP_CIPHER_CTX* cipher = m_cipher.get();
    std::string output;
    output.reserve(input.size() + tagBytes);
    output.resize(input.size());
    auto* out = writableOf(output);
    int size = 0;
    const bool done =
        nonce.size() == sealNonceBytes
        && EVP_CipherInit_ex(cipher, nullptr, nullptr, nullptr, unsignedOf(nonce), encrypts ? 1 : 0)
               == 1
        && EVP_CipherUpdate(cipher, nullptr, &size, unsignedOf(context),
                            static_cast<int>(context.size()))
               == 1
        && EVP_CipherUpdate(cipher, out, &size, unsignedOf(input), static_cast<int>(input.size()))
               == 1
        && (encrypts
            || EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_AEAD_SET_TAG, tagBytes, tag.data()) == 1)
        && EVP_CipherFinal_ex(cipher, out, &size) == 1
        && (!encrypts
            || EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_AEAD_GET_TAG, tagBytes, tag.data()) == 1);
    return done ? std::optional{std::move(output)} : std::nullopt;
}

std::string Sealer::seal(std::string_view nonce, std::string_view context, std::string_view plain)
{
    std::string tag;
    auto ciphertext = transform(nonce, context, plain, tag);
    if (!ciphertext)
        throw Error{ErrorCode::System, "cannot encrypt"};
    return std::move(*ciphertext) + tag;
}

std::optional<std::string> Sealer::unseal(std::string_view nonce, std::string_view context,
                                          std::string_view sealed)
{
    if (sealed.size() < tagBytes)
        return std::nullopt;
    std::string tag{sealed.substr(sealed.size() - tagBytes)};
    return transform(nonce, context, sealed.substr(0, sealed.size() - tagBytes), tag);
}

std::string seal(std::string_view key, std::string_view context, std::string_view plain)
{
    const std::string nonce = randomBytes(sealNonceBytes);
    return nonce + Sealer{key}.seal(nonce, context, plain);
}

std::optional<std::string> unseal(std::string_view key, std::string_view context,
                                  std::string_view sealed)
{
    if (sealed.size() < sealNonceBytes)
        return std::nullopt;
    return Sealer{key}.unseal(sealed.substr(0, sealNonceBytes), context,
                              sealed.substr(sealNonceBytes));
}

} // namespace cordon
