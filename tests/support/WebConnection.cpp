#include "tests/support/WebConnection.h"

#include "engine/tls/Authority.h"
#include "engine/tls/OpenSsl.h"

#include <boost/beast/http/buffer_body.hpp>
#include <boost/beast/http/parser.hpp>

#include <sys/socket.h>

#include <mutex>
#include <thread>

namespace cordon::test {
namespace {

namespace http = boost::beast::http;

constexpr char tlsHandshakeRecord = 0x16;
constexpr int bufferBytes = 256 << 10;

/// One for the whole process, so that one extra_ca serves every server of a test.
struct TestAuthority {
    AuthorityFiles files = makeAuthority("Cordon's tests");
    Authority issuer{files};
    std::mutex mutex;
    openssl::Context context{SSL_CTX_new(TLS_server_method())};

    static TestAuthority& instance()
    {
        static TestAuthority one;
        return one;
    }
};

int chooseCertificate(SSL* session, void* served)
{
    const QStringList& names = *static_cast<const QStringList*>(served);
    const QString wanted = SSL_get_servername(session, TLSEXT_NAMETYPE_host_name);
    TestAuthority& authority = TestAuthority::instance();
    const std::scoped_lock lock{authority.mutex};
    const QString name = names.contains(wanted) ? wanted : names.value(0, "localhost");
    authority.issuer.certify(*session, name.toStdString());
    return 1;
}

QByteArray bytesOf(boost::beast::string_view text)
{
    return {text.data(), static_cast<qsizetype>(text.size())};
}

WebRequest describe(const http::request<http::buffer_body>& message, WebRequest request)
{
    request.method = bytesOf(message.method_string());
    request.target = bytesOf(message.target());
    for (const auto& field : message)
        request.headers.emplace_back(bytesOf(field.name_string()), bytesOf(field.value()));
    return request;
}

} // namespace

WebConnection::WebConnection(int socket, QStringList names, const std::atomic<bool>& stopping,
                             Tap tap)
    : m_socket{socket}, m_names{std::move(names)}, m_stopping{stopping}, m_tap{std::move(tap)}
{
    char first = 0;
    if (::recv(m_socket, &first, 1, MSG_PEEK) == 1 && first == tlsHandshakeRecord)
        shakeHands();
}

QByteArray WebConnection::authority()
{
    return QByteArray::fromStdString(TestAuthority::instance().files.certificate);
}

void WebConnection::shakeHands()
{
    m_session.reset(SSL_new(TestAuthority::instance().context.get()), SSL_free);
    SSL_set_cert_cb(m_session.get(), chooseCertificate, const_cast<QStringList*>(&m_names));
    m_open = SSL_set_fd(m_session.get(), m_socket) == 1 && SSL_accept(m_session.get()) == 1;
}

bool WebConnection::receive()
{
    QByteArray buffer{bufferBytes, Qt::Uninitialized};
    const qsizetype count = m_session ? SSL_read(m_session.get(), buffer.data(), bufferBytes)
                                      : ::recv(m_socket, buffer.data(), bufferBytes, 0);
    if (count <= 0)
        return false;
    m_input.append(buffer.data(), count);
    m_tap({buffer.data(), count});
    return true;
}

bool WebConnection::transmit(QByteArrayView bytes)
{
    while (m_open && !bytes.isEmpty()) {
        const auto size = static_cast<int>(std::min<qsizetype>(bytes.size(), bufferBytes));
        const qsizetype count =
            m_session ? SSL_write(m_session.get(), bytes.data(), size)
                      : ::send(m_socket, bytes.data(), static_cast<std::size_t>(size), 0);
        m_open = count > 0;
        bytes = bytes.sliced(m_open ? count : 0);
    }
    return m_open;
}

std::optional<WebRequest> WebConnection::nextRequest()
{
    http::request_parser<http::buffer_body> parser;
    parser.header_limit(1 << 20);
    parser.body_limit(std::numeric_limits<std::uint64_t>::max());
    WebRequest request;
    request.secure = m_session != nullptr;
    QByteArray piece{bufferBytes, Qt::Uninitialized};
    for (bool starved = m_input.isEmpty(); !parser.is_done();) {
        if (!m_open || (starved && !receive()))
            return std::nullopt;
        auto& body = parser.get().body();
        body.data = piece.data();
        body.size = bufferBytes;
        const bool hadHead = parser.is_header_done();
        boost::beast::error_code failure;
        const std::size_t used = parser.put(
            boost::asio::const_buffer{m_input.data(), static_cast<std::size_t>(m_input.size())},
            failure);
        if (failure && failure != http::error::need_more && failure != http::error::need_buffer) {
            transmit("HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
            return std::nullopt;
        }
        m_input.remove(0, static_cast<qsizetype>(used));
        starved = m_input.isEmpty() || failure == http::error::need_more;

        const qsizetype got = bufferBytes - static_cast<qsizetype>(body.size);
        request.bodyBytes += got;
        request.body.append(piece.data(), std::min(got, maxRecordedBytes - request.body.size()));
        if (!hadHead && parser.is_header_done()
            && boost::beast::iequals(parser.get()[http::field::expect], "100-continue"))
            transmit("HTTP/1.1 100 Continue\r\n\r\n");
    }
    m_turn = {.keepAlive = parser.keep_alive(),
              .bodiless = parser.get().method() == http::verb::head};
    return describe(parser.get(), std::move(request));
}

void WebConnection::begin(int status, const WebHeaders& headers)
{
    m_turn.begun = true;
    m_turn.bodiless |= status == 204 || status == 304;
    m_turn.chunked = !m_turn.bodiless;
    QByteArray head = "HTTP/1.1 " + QByteArray::number(status) + ' '
                      + bytesOf(http::obsolete_reason(static_cast<http::status>(status))) + "\r\n";
    for (const auto& [name, value] : headers) {
        head += name + ": " + value + "\r\n";
        m_turn.chunked &= name.toLower() != "content-length";
        m_turn.keepAlive &= name.toLower() != "connection" || value.toLower() != "close";
    }
    transmit(head + (m_turn.chunked ? "Transfer-Encoding: chunked\r\n\r\n" : "\r\n"));
}

bool WebConnection::write(const QByteArray& bytes)
{
    if (m_turn.bodiless || bytes.isEmpty())
        return m_open;
    if (!m_turn.chunked)
        return transmit(bytes);
    return transmit(QByteArray::number(bytes.size(), 16) + "\r\n" + bytes + "\r\n");
}

bool WebConnection::waitUntil(const std::function<bool()>& condition)
{
    while (!m_stopping && !condition())
        std::this_thread::sleep_for(std::chrono::milliseconds{2});
    return !m_stopping;
}

void WebConnection::endReply()
{
    if (!m_turn.begun)
        send(404);
    if (m_turn.chunked)
        transmit("0\r\n\r\n");
    if (m_open && m_session && !m_turn.keepAlive)
        SSL_shutdown(m_session.get());
    m_open &= m_turn.keepAlive;
}

} // namespace cordon::test
