#include "engine/crypto/Ed25519.h"

#include "engine/base/Bytes.h"
#include "engine/base/Error.h"
#include "engine/base/Text.h"
#include "engine/crypto/Pem.h"
#include "engine/crypto/Sha256.h"

#include <openssl/err.h>
#include <openssl/evp.h>

namespace cordon {

using namespace openssl;

namespace {

constexpr std::size_t publicKeyBytes = 32;
constexpr std::size_t signatureBytes = 64;
constexpr std::size_t maxKeyFileBytes = 16 << 10;

using Context = std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)>;

void require(bool succeeded, const char* action)
{
    if (succeeded)
        return;
    ERR_clear_error();
    throw Error{ErrorCode::System, std::string{"cannot "} + action};
}

} // namespace

SigningKey::SigningKey(evp_pkey_st* key) : m_key{key, EVP_PKEY_free} {}

SigningKey SigningKey::generate()
{
    SigningKey key{EVP_PKEY_Q_keygen(nullptr, nullptr, "ED25519")};
    require(key.m_key != nullptr, "make a signing key");
    return key;
}

SigningKey SigningKey::load(const Path& file)
{
    const std::string pem = readFile(file, maxKeyFileBytes);
    SigningKey key{PEM_read_bio_PrivateKey(readerOf(pem).get(), nullptr, neverPrompt, nullptr)};
    ERR_clear_error();
    if (!key.m_key || EVP_PKEY_get_id(key.m_key.get()) != EVP_PKEY_ED25519)
        throw Error{ErrorCode::Storage, file.string() + " does not hold an Ed25519 private key"};
    return key;
}

void SigningKey::save(const Path& file) const
{
    const Bio sink = makeWriter();
    require(PEM_write_bio_PrivateKey(sink.get(), m_key.get(), nullptr, nullptr, 0, nullptr, nullptr)
                == 1,
            "encode a signing key");
    replaceFile(file, writtenTo(sink), 0600);
}

std::string SigningKey::publicKey() const
{
    std::string key(publicKeyBytes, '\0');
    std::size_t length = key.size();
    require(EVP_PKEY_get_raw_public_key(m_key.get(), writableOf(key), &length) == 1,
            "read a public key");
    return key;
}

std::string SigningKey::sign(std::string_view message) const
{
    const Context context{EVP_MD_CTX_new(), EVP_MD_CTX_free};
    require(context
                && EVP_DigestSignInit(context.get(), nullptr, nullptr, nullptr, m_key.get()) == 1,
            "start a signature");
    std::string signature(signatureBytes, '\0');
    std::size_t length = signature.size();
    require(EVP_DigestSign(context.get(), writableOf(signature), &length, unsignedOf(message),
                           message.size())
                == 1,
            "sign");
    return signature;
}

bool isSignedBy(std::string_view publicKey, std::string_view message, std::string_view signature)
{
    const Key key{EVP_PKEY_new_raw_public_key(EVP_PKEY_ED25519, nullptr, unsignedOf(publicKey),
                                              publicKey.size())};
    const Context context{EVP_MD_CTX_new(), EVP_MD_CTX_free};
    const bool valid =
        key && context
        && EVP_DigestVerifyInit(context.get(), nullptr, nullptr, nullptr, key.get()) == 1
        && EVP_DigestVerify(context.get(), unsignedOf(signature), signature.size(),
                            unsignedOf(message), message.size())
               == 1;
    ERR_clear_error();
    return valid;
}

std::string fingerprintOf(std::string_view publicKey)
{
    return "sha256:" + toHex(sha256(publicKey));
}

} // namespace cordon
