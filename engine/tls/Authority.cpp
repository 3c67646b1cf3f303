#include "engine/tls/Authority.h"

#include "engine/base/Bytes.h"
#include "engine/base/Text.h"
#include "engine/base/Time.h"
#include "engine/tls/OpenSsl.h"

#include <openssl/x509v3.h>

#include <map>

namespace cordon {

using namespace openssl;

namespace {

constexpr int authorityDays = 3650;
constexpr int hostDays = 30;
constexpr std::chrono::days reissueAfter{7};
constexpr std::size_t maxRememberedHosts = 1024;

Key makeKey()
{
    Key key{EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256")};
    require(key != nullptr, "make a key");
    return key;
}

Certificate draft(const std::string& name, const Key& key, int days)
{
    Certificate certificate{X509_new()};
    X509* raw = certificate.get();
    const std::string serial = '\1' + randomBytes(15);
    // A day back, because a guest's clock is behind after a pause.
    require(raw != nullptr && X509_set_version(raw, X509_VERSION_3) == 1
                && ASN1_STRING_set(X509_get_serialNumber(raw), serial.data(),
                                   static_cast<int>(serial.size()))
                       == 1
                && X509_time_adj_ex(X509_getm_notBefore(raw), -1, 0, nullptr) != nullptr
                && X509_time_adj_ex(X509_getm_notAfter(raw), days, 0, nullptr) != nullptr
                && X509_NAME_add_entry_by_NID(X509_get_subject_name(raw), NID_commonName,
                                              MBSTRING_UTF8, unsignedOf(name), -1, -1, 0)
                       == 1
                && X509_set_pubkey(raw, key.get()) == 1,
            "draft a certificate");
    return certificate;
}

/// Python refuses a certificate without the key identifiers.
void sign(X509& certificate, X509& issuer, const Key& key,
          std::initializer_list<std::pair<int, const char*>> extensions)
{
    X509V3_CTX context{};
    X509V3_set_ctx(&context, &issuer, &certificate, nullptr, nullptr, 0);
    const auto add = [&](int kind, const char* value) {
        const std::unique_ptr<X509_EXTENSION, Releaser<X509_EXTENSION_free>> extension{
            X509V3_EXT_conf_nid(nullptr, &context, kind, value)};
        require(extension && X509_add_ext(&certificate, extension.get(), -1) == 1,
                "extend a certificate");
    };
    add(NID_subject_key_identifier, "hash");
    add(NID_authority_key_identifier, "keyid:always");
    for (const auto& [kind, value] : extensions)
        add(kind, value);
    require(X509_set_issuer_name(&certificate, X509_get_subject_name(&issuer)) == 1
                && X509_sign(&certificate, key.get(), EVP_sha256()) > 0,
            "sign a certificate");
}

/// Built as a value: in OpenSSL's text form, a comma would begin a second name.
void addHost(X509& certificate, const std::string& host)
{
    const std::unique_ptr<GENERAL_NAMES, Releaser<GENERAL_NAMES_free>> names{GENERAL_NAMES_new()};
    const std::unique_ptr<ASN1_OCTET_STRING, Releaser<ASN1_OCTET_STRING_free>> address{
        a2i_IPADDRESS(host.c_str())};
    GENERAL_NAME* name =
        a2i_GENERAL_NAME(nullptr, nullptr, nullptr, address ? GEN_IPADD : GEN_DNS, host.c_str(), 0);
    require(name != nullptr && sk_GENERAL_NAME_push(names.get(), name) == 1
                && X509_add1_ext_i2d(&certificate, NID_subject_alt_name, names.get(), 0, 0) == 1,
            "name a host in a certificate");
}

std::string written(const auto& write)
{
    const Bio sink = makeWriter();
    require(write(sink.get()) == 1, "encode a certificate authority");
    return std::string{writtenTo(sink)};
}

} // namespace

AuthorityFiles makeAuthority(const std::string& name)
{
    const Key key = makeKey();
    const Certificate certificate = draft(name, key, authorityDays);
    sign(*certificate, *certificate, key,
         {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"},
          {NID_key_usage, "critical,keyCertSign,cRLSign"}});
    return {written([&](BIO* sink) { return PEM_write_bio_X509(sink, certificate.get()); }),
            written([&](BIO* sink) {
                return PEM_write_bio_PrivateKey(sink, key.get(), nullptr, nullptr, 0, nullptr,
                                                nullptr);
            })};
}

struct Authority::State {
    Certificate certificate;
    Key key;
    /// One for all hosts.
    Key hostKey;
    std::map<std::string, Certificate> issued;
    TimePoint issuedSince;
};

Authority::Authority(const AuthorityFiles& files) : m_state{std::make_unique<State>()}
{
    m_state->certificate = nextCertificate(readerOf(files.certificate));
    m_state->key.reset(
        PEM_read_bio_PrivateKey(readerOf(files.key).get(), nullptr, neverPrompt, nullptr));
    const bool whole =
        m_state->certificate && m_state->key
        && X509_check_private_key(m_state->certificate.get(), m_state->key.get()) == 1;
    ERR_clear_error();
    if (!whole)
        throw Error{ErrorCode::Storage, "the certificate authority is damaged"};
    m_state->hostKey = makeKey();
}

Authority::~Authority() = default;

void Authority::certify(ssl_st& session, const std::string& host)
{
    State& state = *m_state;
    if (state.issued.size() >= maxRememberedHosts
        || systemNow() - state.issuedSince > reissueAfter) {
        state.issued.clear();
        state.issuedSince = systemNow();
    }
    if (!state.issued.contains(host)) {
        // A common name holds 64 bytes, and a host 253. Clients go by the alternative name.
        Certificate certificate = draft("Inspected by Cordon", state.hostKey, hostDays);
        addHost(*certificate, host);
        sign(*certificate, *state.certificate, state.key,
             {{NID_basic_constraints, "critical,CA:FALSE"},
              {NID_key_usage, "critical,digitalSignature"},
              {NID_ext_key_usage, "serverAuth"}});
        state.issued[host] = std::move(certificate);
    }
    require(
        SSL_use_cert_and_key(&session, state.issued[host].get(), state.hostKey.get(), nullptr, 1)
            == 1,
        "use a certificate");
}

} // namespace cordon
