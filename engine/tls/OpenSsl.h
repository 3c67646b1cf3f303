#pragma once

// Owned OpenSSL handles, for this folder's sources.

#include "engine/base/Error.h"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <memory>

namespace cordon::openssl {

template <auto release>
struct Releaser {
    void operator()(auto* handle) const { release(handle); }
};

using Bio = std::unique_ptr<BIO, Releaser<BIO_free>>;
using Certificate = std::unique_ptr<X509, Releaser<X509_free>>;
using Context = std::unique_ptr<SSL_CTX, Releaser<SSL_CTX_free>>;
using Key = std::unique_ptr<EVP_PKEY, Releaser<EVP_PKEY_free>>;
using Session = std::unique_ptr<SSL, Releaser<SSL_free>>;

/// OpenSSL keeps a list of errors for each thread. This empties it.
inline std::string takeFailure()
{
    const char* reason = ERR_reason_error_string(ERR_peek_last_error());
    ERR_clear_error();
    return reason != nullptr ? reason : "no reason given";
}

inline void require(bool succeeded, const char* action)
{
    if (!succeeded)
        throw Error{ErrorCode::System, std::string{"cannot "} + action + ": " + takeFailure()};
}

/// `bytes` must outlive the result.
inline Bio readerOf(const std::string& bytes)
{
    return Bio{BIO_new_mem_buf(bytes.data(), static_cast<int>(bytes.size()))};
}

inline int neverPrompt(char* /*password*/, int /*size*/, int /*writing*/, void* /*argument*/)
{
    return -1;
}

/// Empty when there is none left.
inline Certificate nextCertificate(const Bio& pem)
{
    Certificate certificate{PEM_read_bio_X509(pem.get(), nullptr, neverPrompt, nullptr)};
    ERR_clear_error();
    return certificate;
}

} // namespace cordon::openssl
