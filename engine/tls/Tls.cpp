#include "engine/tls/Tls.h"

#include "engine/base/Bytes.h"
#include "engine/tls/TlsPipe.h"

#include <openssl/x509v3.h>

namespace cordon {

using namespace openssl;

namespace {

Context makeContext(const SSL_METHOD* method)
{
    Context context{SSL_CTX_new(method)};
    require(context && SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION) == 1,
            "set up TLS");
    SSL_CTX_set_options(context.get(), SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET);
    // The fastest first, as browsers have it.
    SSL_CTX_set_options(context.get(), SSL_OP_CIPHER_SERVER_PREFERENCE);
    require(SSL_CTX_set_ciphersuites(
                context.get(),
                "TLS_AES_128_GCM_SHA256:TLS_AES_256_GCM_SHA384:TLS_CHACHA20_POLY1305_SHA256")
                == 1,
            "set up TLS");
    SSL_CTX_set_session_cache_mode(context.get(), SSL_SESS_CACHE_OFF);
    SSL_CTX_set_num_tickets(context.get(), 0);
    return context;
}

Session makeSession(SSL_CTX& context)
{
    Session session{SSL_new(&context)};
    require(session != nullptr, "set up TLS");
    return session;
}

int selectProtocol(SSL* session, const unsigned char** selected, unsigned char* selectedSize,
                   const unsigned char* offer, unsigned offerSize, void* /*argument*/)
{
    const std::string& wanted = TlsPipe::of(*session).wantedProtocol();
    // OpenSSL has checked the list's lengths.
    for (unsigned place = 0; place < offerSize; place += offer[place] + 1U) {
        if (std::string_view{reinterpret_cast<const char*>(offer + place + 1), offer[place]}
            == wanted) {
            *selected = offer + place + 1;
            *selectedSize = offer[place];
            return SSL_TLSEXT_ERR_OK;
        }
    }
    return SSL_TLSEXT_ERR_NOACK;
}

} // namespace

TlsServer::TlsServer(Loop& loop, const AuthorityFiles& authority)
    : m_loop{loop}, m_authority{authority}, m_context{makeContext(TLS_server_method())}
{
    SSL_CTX_set_alpn_select_cb(m_context.get(), selectProtocol, nullptr);
}

std::unique_ptr<Pipe> TlsServer::accept(std::unique_ptr<Pipe> client, std::string opening,
                                        const std::string& host, std::string protocol,
                                        HandshakeDone done)
{
    Session session = makeSession(*m_context);
    m_authority.certify(*session, host);
    SSL_set_accept_state(session.get());
    return std::make_unique<TlsPipe>(m_loop, std::move(session), std::move(client),
                                     std::move(opening), std::move(protocol), std::move(done));
}

TlsClient::TlsClient(Loop& loop, const Path& trustedFolder, const std::string& extraPem)
    : m_loop{loop}, m_context{makeContext(TLS_client_method())}
{
    SSL_CTX_set_verify(m_context.get(), SSL_VERIFY_PEER, nullptr);
    require(trustedFolder.empty()
                || SSL_CTX_load_verify_dir(m_context.get(), trustedFolder.c_str()) == 1,
            "use the trusted authorities");
    X509_STORE* trusted = SSL_CTX_get_cert_store(m_context.get());
    // A company may hand out its intermediate authority without the root.
    X509_STORE_set_flags(trusted, X509_V_FLAG_PARTIAL_CHAIN);
    const Bio extra = readerOf(extraPem);
    while (const Certificate certificate = nextCertificate(extra))
        require(X509_STORE_add_cert(trusted, certificate.get()) == 1, "trust an authority");
}

void TlsClient::identify(const std::string& chainPem, const std::string& keyPem)
{
    const Bio chain = readerOf(chainPem);
    const Certificate own = nextCertificate(chain);
    const Key key{PEM_read_bio_PrivateKey(readerOf(keyPem).get(), nullptr, neverPrompt, nullptr)};
    if (!own || !key
        || SSL_CTX_use_cert_and_key(m_context.get(), own.get(), key.get(), nullptr, 1) != 1) {
        ERR_clear_error();
        throw Error{ErrorCode::InvalidInput,
                    "expected a certificate and its key, as PEM with no passphrase"};
    }
    while (const Certificate issuer = nextCertificate(chain))
        require(SSL_CTX_add1_chain_cert(m_context.get(), issuer.get()) == 1, "use a certificate");
}

std::unique_ptr<Pipe> TlsClient::connect(std::unique_ptr<Pipe> server, const std::string& host,
                                         const std::vector<std::string>& protocols,
                                         HandshakeDone done)
{
    Session session = makeSession(*m_context);
    X509_VERIFY_PARAM* checks = SSL_get0_param(session.get());
    X509_VERIFY_PARAM_set_hostflags(checks, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    if (X509_VERIFY_PARAM_set1_ip_asc(checks, host.c_str()) != 1) {
        // OpenSSL would take an empty name to mean that any will do.
        require(!host.empty() && X509_VERIFY_PARAM_set1_host(checks, host.data(), host.size()) == 1
                    && SSL_set_tlsext_host_name(session.get(), host.c_str()) == 1,
                "name the server");
    }
    std::string offer;
    for (const std::string& protocol : protocols)
        offer += static_cast<char>(protocol.size()) + protocol;
    require(
        SSL_set_alpn_protos(session.get(), unsignedOf(offer), static_cast<unsigned>(offer.size()))
            == 0,
        "offer application protocols");
    SSL_set_connect_state(session.get());
    return std::make_unique<TlsPipe>(m_loop, std::move(session), std::move(server), "", "",
                                     std::move(done));
}

} // namespace cordon
