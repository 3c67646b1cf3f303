#pragma once

// One client of a WebServer. Every call blocks.

#include "tests/support/WebServer.h"

#include <atomic>
#include <optional>

struct ssl_st;

namespace cordon::test {

constexpr qsizetype maxRecordedBytes = 64 << 20;

class WebConnection final : public WebReply {
public:
    using Tap = std::function<void(QByteArrayView)>;

    /// Shakes hands if the client begins with TLS. `tap` sees each byte that is read after that.
    WebConnection(int socket, QStringList names, const std::atomic<bool>& stopping, Tap tap);

    /// The test authority's certificate, as PEM.
    [[nodiscard]] static QByteArray authority();

    /// Empty once the connection is of no further use.
    [[nodiscard]] std::optional<WebRequest> nextRequest();
    void endReply();

    void begin(int status, const WebHeaders& headers) override;
    bool write(const QByteArray& bytes) override;
    bool waitUntil(const std::function<bool()>& condition) override;
    void abort() override { m_open = false; }

private:
    void shakeHands();
    [[nodiscard]] bool receive();
    bool transmit(QByteArrayView bytes);

    const int m_socket;
    const QStringList m_names;
    const std::atomic<bool>& m_stopping;
    const Tap m_tap;
    std::shared_ptr<ssl_st> m_session;
    QByteArray m_input;
    bool m_open = true;

    struct Turn {
        bool keepAlive = true;
        bool bodiless = false;
        bool begun = false;
        bool chunked = false;
    } m_turn;
};

} // namespace cordon::test
