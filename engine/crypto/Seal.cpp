#include "engine/crypto/Seal.h"

#include "engine/base/Error.h"
#include "engine/base/Text.h"
#include "engine/crypto/Pem.h"

namespace cordon {
namespace {

constexpr std::size_t nonceBytes = 12;
constexpr std::size_t tagBytes = 16;

const unsigned char* raw(std::string_view bytes)
{
    return reinterpret_cast<const unsigned char*>(bytes.data());
}

/// Encrypts if `tag` is empty, and then sets it.
std::optional<std::string> transform(std::string_view key, std::string_view nonce,
                                     std::string_view context, std::string_view input,
                                     std::string& tag)
{
    const bool encrypts = tag.empty();
    tag.resize(tagBytes);
    const std::unique_ptr<EVP_CIPHER_CTX, openssl::Releaser<EVP_CIPHER_CTX_free>> owner{
        EVP_CIPHER_CTX_new()};
    EVP_CIPHER_CTX* cipher = owner.get();
    std::string output(input.size(), '\0');
    auto* out = reinterpret_cast<unsigned char*>(output.data());
    int size = 0;
    const bool done =
        cipher != nullptr && key.size() == sealKeyBytes
        && EVP_CipherInit(cipher, EVP_aes_256_gcm(), raw(key), raw(nonce), encrypts ? 1 : 0) == 1
        && EVP_CipherUpdate(cipher, nullptr, &size, raw(context), static_cast<int>(context.size()))
               == 1
        && EVP_CipherUpdate(cipher, out, &size, raw(input), static_cast<int>(input.size())) == 1
        && (encrypts
            || EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_AEAD_SET_TAG, tagBytes, tag.data()) == 1)
        && EVP_CipherFinal_ex(cipher, out, &size) == 1
        && (!encrypts
            || EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_AEAD_GET_TAG, tagBytes, tag.data()) == 1);
    return done ? std::optional{output} : std::nullopt;
}

} // namespace

std::string seal(std::string_view key, std::string_view context, std::string_view plain)
{
    const std::string nonce = randomBytes(nonceBytes);
    std::string tag;
    const auto ciphertext = transform(key, nonce, context, plain, tag);
    if (!ciphertext)
        throw Error{ErrorCode::System, "cannot encrypt"};
    return nonce + *ciphertext + tag;
}

std::optional<std::string> unseal(std::string_view key, std::string_view context,
                                  std::string_view sealed)
{
    if (sealed.size() < nonceBytes + tagBytes)
        return std::nullopt;
    std::string tag{sealed.substr(sealed.size() - tagBytes)};
    return transform(key, sealed.substr(0, nonceBytes), context,
                     sealed.substr(nonceBytes, sealed.size() - nonceBytes - tagBytes), tag);
}

} // namespace cordon
