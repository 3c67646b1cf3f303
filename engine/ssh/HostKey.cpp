#include "engine/ssh/HostKey.h"

#include "engine/base/Bytes.h"
#include "engine/base/Error.h"
#include "engine/crypto/Base64.h"
#include "engine/crypto/Ed25519.h"
#include "engine/crypto/Pem.h"
#include "engine/crypto/Sha256.h"
#include "engine/ssh/SshWire.h"

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/param_build.h>

#include <algorithm>
#include <array>

namespace cordon {
namespace {

using Number = std::unique_ptr<BIGNUM, openssl::Releaser<BN_free>>;
using Builder = std::unique_ptr<OSSL_PARAM_BLD, openssl::Releaser<OSSL_PARAM_BLD_free>>;

constexpr std::string_view certificateSuffix = "-cert-v01@openssh.com";
constexpr std::uint32_t forHosts = 2;
/// 16,384 bits and a sign, as in OpenSSH.
constexpr std::size_t maxNumberBytes = 2049;

struct Algorithm {
    std::string_view name;
    std::string_view keyType;
    const char* digest = nullptr;
    const char* curve = nullptr;
};

constexpr std::array algorithms{
    Algorithm{"ssh-ed25519", "ssh-ed25519"},
    Algorithm{"rsa-sha2-256", "ssh-rsa", "SHA256"},
    Algorithm{"rsa-sha2-512", "ssh-rsa", "SHA512"},
    Algorithm{"ecdsa-sha2-nistp256", "ecdsa-sha2-nistp256", "SHA256", "P-256"},
    Algorithm{"ecdsa-sha2-nistp384", "ecdsa-sha2-nistp384", "SHA384", "P-384"},
    Algorithm{"ecdsa-sha2-nistp521", "ecdsa-sha2-nistp521", "SHA512", "P-521"},
};

Number takeNumber(SshReader& reader)
{
    const std::string_view bytes = reader.string();
    if (bytes.size() > maxNumberBytes)
        throw Error{ErrorCode::Protocol, "a number in an SSH key is too large"};
    return Number{BN_bin2bn(unsignedOf(bytes), static_cast<int>(bytes.size()), nullptr)};
}

/// Null if the values make no key.
openssl::Key buildKey(const char* type, const Builder& values)
{
    const std::unique_ptr<OSSL_PARAM, openssl::Releaser<OSSL_PARAM_free>> params{
        OSSL_PARAM_BLD_to_param(values.get())};
    const std::unique_ptr<EVP_PKEY_CTX, openssl::Releaser<EVP_PKEY_CTX_free>> context{
        EVP_PKEY_CTX_new_from_name(nullptr, type, nullptr)};
    EVP_PKEY* key = nullptr;
    if (params && context && EVP_PKEY_fromdata_init(context.get()) == 1)
        EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_PUBLIC_KEY, params.get());
    return openssl::Key{key};
}

openssl::Key rsaKey(SshReader& fields)
{
    const Number exponent = takeNumber(fields);
    const Number modulus = takeNumber(fields);
    const Builder values{OSSL_PARAM_BLD_new()};
    OSSL_PARAM_BLD_push_BN(values.get(), OSSL_PKEY_PARAM_RSA_E, exponent.get());
    OSSL_PARAM_BLD_push_BN(values.get(), OSSL_PKEY_PARAM_RSA_N, modulus.get());
    return buildKey("RSA", values);
}

openssl::Key ecdsaKey(SshReader& fields, const char* curve)
{
    fields.string();
    const std::string_view point = fields.string();
    const Builder values{OSSL_PARAM_BLD_new()};
    OSSL_PARAM_BLD_push_utf8_string(values.get(), OSSL_PKEY_PARAM_GROUP_NAME, curve, 0);
    OSSL_PARAM_BLD_push_octet_string(values.get(), OSSL_PKEY_PARAM_PUB_KEY, point.data(),
                                     point.size());
    return buildKey("EC", values);
}

std::string ecdsaInDer(std::string_view signature)
{
    SshReader numbers{signature};
    Number first = takeNumber(numbers);
    Number second = takeNumber(numbers);
    numbers.requireEnd();
    const std::unique_ptr<ECDSA_SIG, openssl::Releaser<ECDSA_SIG_free>> pair{ECDSA_SIG_new()};
    ECDSA_SIG_set0(pair.get(), first.release(), second.release());
    std::string der(static_cast<std::size_t>(std::max(0, i2d_ECDSA_SIG(pair.get(), nullptr))),
                    '\0');
    auto* end = writableOf(der);
    i2d_ECDSA_SIG(pair.get(), &end);
    return der;
}

bool verify(const openssl::Key& key, const char* digest, std::string_view message,
            std::string_view signature)
{
    const std::unique_ptr<EVP_MD_CTX, openssl::Releaser<EVP_MD_CTX_free>> context{EVP_MD_CTX_new()};
    const bool holds = key && context
                       && EVP_DigestVerifyInit_ex(context.get(), nullptr, digest, nullptr, nullptr,
                                                  key.get(), nullptr)
                              == 1
                       && EVP_DigestVerify(context.get(), unsignedOf(signature), signature.size(),
                                           unsignedOf(message), message.size())
                              == 1;
    ERR_clear_error();
    return holds;
}

/// `fields` stands after the key in `blob`.
std::optional<HostKey::Certificate> certificateIn(std::string_view blob, SshReader& fields)
{
    HostKey::Certificate certificate;
    fields.longNumber(); // The serial number.
    const std::uint32_t purpose = fields.number();
    fields.string(); // Its name.
    for (SshReader names{fields.string()}; !names.rest().empty();)
        certificate.principals.emplace_back(names.string());
    certificate.validAfter = fields.longNumber();
    certificate.validBefore = fields.longNumber();
    const bool hasCriticalOptions = !fields.string().empty();
    fields.string(); // Extensions.
    fields.string(); // Reserved.
    certificate.authority = fields.string();
    const std::string_view signedPart = blob.substr(0, blob.size() - fields.rest().size());
    if (!isSshSignature(certificate.authority, signedPart, fields.string()) || purpose != forHosts
        || hasCriticalOptions)
        return std::nullopt;
    return certificate;
}

} // namespace

HostKey HostKey::parse(std::string_view blob)
{
    SshReader fields{blob};
    std::string_view type = fields.string();
    const bool certified = type.ends_with(certificateSuffix);
    if (certified) {
        type.remove_suffix(certificateSuffix.size());
        fields.string(); // A nonce.
    }
    const auto* algorithm = std::ranges::find(algorithms, type, &Algorithm::keyType);
    if (algorithm == algorithms.end())
        throw Error{ErrorCode::Protocol, "the host's key is not Ed25519, ECDSA or RSA"};
    HostKey parsed{sshString(type) + sshString(fields.string())};
    if (algorithm->digest != nullptr)
        parsed.key += sshString(fields.string());
    if (certified)
        parsed.certificate = certificateIn(blob, fields);
    fields.requireEnd();
    return parsed;
}

bool isSshSignature(std::string_view key, std::string_view message, std::string_view signature)
try {
    SshReader keyFields{key};
    SshReader signatureFields{signature};
    const auto* algorithm =
        std::ranges::find(algorithms, signatureFields.string(), &Algorithm::name);
    const std::string_view value = signatureFields.string();
    signatureFields.requireEnd();
    if (algorithm == algorithms.end() || algorithm->keyType != keyFields.string())
        return false;
    if (algorithm->digest == nullptr)
        return isSignedBy(keyFields.string(), message, value);
    if (algorithm->curve == nullptr)
        return verify(rsaKey(keyFields), algorithm->digest, message, value);
    return verify(ecdsaKey(keyFields, algorithm->curve), algorithm->digest, message,
                  ecdsaInDer(value));
} catch (const Error&) {
    return false;
}

std::string sshFingerprint(std::string_view key)
{
    const std::string digest = toBase64(sha256(key));
    return "SHA256:" + digest.substr(0, digest.find('='));
}

} // namespace cordon
