#pragma once

// Owned OpenSSL handles, for this folder's sources.

#include "engine/base/Error.h"
#include "engine/crypto/Pem.h"

#include <openssl/err.h>
#include <openssl/ssl.h>

namespace cordon::openssl {

using Context = std::unique_ptr<SSL_CTX, Releaser<SSL_CTX_free>>;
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

/// Empty when there is none left.
inline Certificate nextCertificate(const Bio& pem)
{
    Certificate certificate{PEM_read_bio_X509(pem.get(), nullptr, neverPrompt, nullptr)};
    ERR_clear_error();
    return certificate;
}

} // namespace cordon::openssl
