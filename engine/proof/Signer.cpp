#include "engine/proof/Signer.h"

#include "engine/base/Bytes.h"
#include "engine/base/Text.h"
#include "engine/crypto/Ed25519.h"
#include "engine/tls/OpenSsl.h"

namespace cordon {

using namespace openssl;

namespace {

constexpr std::size_t keyBytes = 32;
constexpr std::string_view fingerprintPrefix = "sha256:";

bool isHexKey(std::string_view text)
{
    return text.size() == 2 * keyBytes
           && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

} // namespace

std::string fingerprintIn(const std::string& text)
{
    std::string lower = asciiLower(trimmed(text));
    if (lower.starts_with(fingerprintPrefix) && isHexKey(lower.substr(fingerprintPrefix.size())))
        return lower;
    if (isHexKey(lower))
        return fingerprintOf(fromHex(lower));
    const Key key{PEM_read_bio_PUBKEY(readerOf(text).get(), nullptr, neverPrompt, nullptr)};
    ERR_clear_error();
    std::string raw(keyBytes, '\0');
    std::size_t length = raw.size();
    if (!key || EVP_PKEY_get_id(key.get()) != EVP_PKEY_ED25519) {
        throw Error{ErrorCode::InvalidInput,
                    "the expected key is neither a fingerprint (sha256: and 64 hex digits) nor an "
                    "Ed25519 public key in hex or PEM"};
    }
    EVP_PKEY_get_raw_public_key(key.get(), writableOf(raw), &length);
    return fingerprintOf(raw);
}

std::string publicKeyPem(const std::string& publicKey)
{
    const auto* bytes = unsignedOf(publicKey);
    const Key key{EVP_PKEY_new_raw_public_key(EVP_PKEY_ED25519, nullptr, bytes, publicKey.size())};
    const Bio pem = makeWriter();
    require(key && PEM_write_bio_PUBKEY(pem.get(), key.get()) == 1, "encode a public key");
    return std::string{writtenTo(pem)};
}

Path auditFolder(const Paths& paths)
{
    return paths.data / "audit";
}

Path auditKeyFile(const Paths& paths)
{
    return auditFolder(paths) / "signing-key.pem";
}

std::string ownPublicKey(const Paths& paths)
{
    try {
        return SigningKey::load(auditKeyFile(paths)).publicKey();
    } catch (const Error&) {
        return {};
    }
}

} // namespace cordon
