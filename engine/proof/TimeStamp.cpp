#include "engine/proof/TimeStamp.h"

#include "engine/base/Bytes.h"
#include "engine/base/Text.h"
#include "engine/crypto/Sha256.h"
#include "engine/proof/PlainFile.h"
#include "engine/proof/Problem.h"
#include "engine/tls/OpenSsl.h"

#include <openssl/ts.h>

namespace cordon {

using namespace openssl;

namespace {

template <typename Handle, auto release>
using Owned = std::unique_ptr<Handle, Releaser<release>>;
using Request = Owned<TS_REQ, TS_REQ_free>;
using Token = Owned<PKCS7, PKCS7_free>;
using Statement = Owned<TS_TST_INFO, TS_TST_INFO_free>;
using Check = Owned<TS_VERIFY_CTX, TS_VERIFY_CTX_free>;

Request requestFor(const Checkpoint& checkpoint)
{
    std::string digest = sha256(checkpoint.message());
    const Owned<X509_ALGOR, X509_ALGOR_free> algorithm{X509_ALGOR_new()};
    const Owned<TS_MSG_IMPRINT, TS_MSG_IMPRINT_free> imprint{TS_MSG_IMPRINT_new()};
    Request request{TS_REQ_new()};
    require(algorithm && imprint && request
                && X509_ALGOR_set0(algorithm.get(), OBJ_nid2obj(NID_sha256), V_ASN1_NULL, nullptr)
                && TS_MSG_IMPRINT_set_algo(imprint.get(), algorithm.get())
                && TS_MSG_IMPRINT_set_msg(imprint.get(), writableOf(digest),
                                          static_cast<int>(digest.size()))
                && TS_REQ_set_version(request.get(), 1)
                && TS_REQ_set_msg_imprint(request.get(), imprint.get())
                && TS_REQ_set_cert_req(request.get(), 1),
            "make a time-stamp request");
    return request;
}

/// Of the version, the imprint and any nonce.
Check checkAgainst(const Request& request)
{
    Check check{request ? TS_REQ_to_TS_VERIFY_CTX(request.get(), nullptr) : nullptr};
    require(check != nullptr, "check a time stamp");
    return check;
}

Token parseToken(const std::string& der)
{
    return Token{d2i_PKCS7_bio(readerOf(der).get(), nullptr)};
}

/// In whole seconds.
std::time_t secondsOf(const Token& token)
{
    const Statement statement{token ? PKCS7_to_TS_TST_INFO(token.get()) : nullptr};
    std::tm fields{};
    if (!statement || ASN1_TIME_to_tm(TS_TST_INFO_get_time(statement.get()), &fields) != 1) {
        ERR_clear_error();
        throw Problem{"a time stamp is not an RFC 3161 token"};
    }
    return timegm(&fields);
}

/// OpenSSL's last reason, with its detail, such as a service's own words.
std::string takeExplainedFailure()
{
    const char* data = nullptr;
    int flags = 0;
    ERR_peek_last_error_data(&data, &flags);
    const std::string detail = (flags & ERR_TXT_STRING) != 0 ? data : "";
    return takeFailure() + (detail.empty() ? "" : " (" + printable(detail.substr(0, 300)) + ')');
}

} // namespace

std::string stampRequestFor(const Checkpoint& checkpoint)
{
    const Request request = requestFor(checkpoint);
    const Owned<ASN1_INTEGER, ASN1_INTEGER_free> nonce{ASN1_INTEGER_new()};
    const Bio der = makeWriter();
    require(nonce && ASN1_INTEGER_set_uint64(nonce.get(), std::stoull(randomHex(8), nullptr, 16))
                && TS_REQ_set_nonce(request.get(), nonce.get())
                && i2d_TS_REQ_bio(der.get(), request.get()),
            "make a time-stamp request");
    return std::string{writtenTo(der)};
}

std::string tokenOfReply(const std::string& reply, const std::string& request,
                         const std::string& authoritiesPem)
{
    const Check check = checkAgainst(Request{d2i_TS_REQ_bio(readerOf(request).get(), nullptr)});
    const Owned<TS_RESP, TS_RESP_free> response{d2i_TS_RESP_bio(readerOf(reply).get(), nullptr)};
    ERR_clear_error();
    if (!response)
        throw Error{ErrorCode::Protocol, "its answer is not an RFC 3161 reply"};
    if (TS_RESP_verify_response(check.get(), response.get()) != 1)
        throw Error{ErrorCode::Protocol, "it did not grant the request: " + takeExplainedFailure()};
    const Bio der = makeWriter();
    require(i2d_PKCS7_bio(der.get(), TS_RESP_get_token(response.get())) == 1, "encode a token");
    std::string token{writtenTo(der)};
    if (const std::string distrust = distrustOf(token, authoritiesPem); !distrust.empty())
        throw Error{ErrorCode::Protocol, "its token is not trusted: " + distrust};
    return token;
}

TimePoint timeOfToken(const std::string& token, const Checkpoint& checkpoint)
{
    const Token parsed = parseToken(token);
    const std::chrono::seconds time{secondsOf(parsed)};
    if (TS_RESP_verify_token(checkAgainst(requestFor(checkpoint)).get(), parsed.get()) != 1)
        throw Problem{"a time stamp is not about its checkpoint: " + takeFailure()};
    return TimePoint{time};
}

std::string distrustOf(const std::string& token, const std::string& authoritiesPem)
{
    const Token parsed = parseToken(token);
    const Owned<X509_STORE, X509_STORE_free> store{X509_STORE_new()};
    require(store != nullptr, "check a time stamp");
    const Bio pem = readerOf(authoritiesPem);
    while (const Certificate certificate = nextCertificate(pem))
        X509_STORE_add_cert(store.get(), certificate.get());
    // Logs are kept for longer than certificates last.
    X509_VERIFY_PARAM_set_time(X509_STORE_get0_param(store.get()), secondsOf(parsed));
    X509_STORE_set_flags(store.get(), X509_V_FLAG_PARTIAL_CHAIN);
    const bool trusted = TS_RESP_verify_signature(parsed.get(), nullptr, store.get(), nullptr) == 1;
    return trusted ? "" : takeExplainedFailure();
}

std::string readAuthorities(const Path& file)
{
    const PlainFile source{file};
    std::string pem = source.text();
    if (!nextCertificate(readerOf(pem)))
        throw Error{ErrorCode::InvalidInput, source.name() + " is not a file of PEM certificates"};
    return pem;
}

} // namespace cordon
