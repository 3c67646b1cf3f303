// The limits of `cordon serve` and `cordon mcp` that need no sandbox.

#include "engine/base/Process.h"
#include "engine/programs/McpServer.h"
#include "engine/serve/LocalServer.h"
#include "engine/serve/Multipart.h"
#include "tests/unit/http/Ends.h"
#include "tests/unit/limits/Edge.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>

#include <latch>
#include <thread>

using namespace cordon;
using namespace cordon::test;

namespace {

/// A server whose calls stay open for as long as it lives.
struct StuckServer : Wire {
    ~StuckServer() { released.count_down(); }

    /// Sends a request's head, on a new connection.
    const RawEnd& begin(std::size_t length)
    {
        Fd client{checked(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "make a socket")};
        const int on = 1;
        setsockopt(client.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
        const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
        checked(connect(client.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address),
                "connect");
        const RawEnd& end = clients.emplace_back(socketPipe(loop, std::move(client)));
        end.pipe->write("POST / HTTP/1.1\r\nHost: cordon.test\r\nContent-Length: "
                        + std::to_string(length) + "\r\n\r\n");
        until([this] { return admitted == clients.size(); });
        settle();
        return end;
    }

    /// `size` is a power of two. The pieces double, so that the server's buffer ends up no larger
    /// than that, and under the cap on data.
    void upload(std::size_t size)
    {
        Pipe& pipe = *begin(size).pipe;
        const std::string filler(1 << 20, 'x');
        for (std::size_t sent = 0; sent < size;) {
            const std::size_t piece = std::clamp<std::size_t>(sent, 64, filler.size());
            pipe.write(std::string_view{filler}.substr(0, piece));
            sent += piece;
            until([&] { return pipe.queued() == 0; });
            settle();
        }
    }

    /// The answer to one more request.
    QString refusal()
    {
        const RawEnd& end = begin(1);
        end.pipe->write("x");
        until([&] { return end.received.find('}') != std::string::npos; });
        return QString::fromStdString(end.received);
    }

    [[nodiscard]] std::ptrdiff_t unanswered() const
    {
        return std::ranges::count(clients, std::string{}, &RawEnd::received);
    }

    std::latch released{1};
    std::size_t admitted = 0;
    int served = 0;
    std::uint16_t port = 0;
    Worker worker{loop, 4};
    LocalServer server{loop,
                       worker,
                       port,
                       {[this](const Request&) { return ++admitted > 0; },
                        [this](WebCall&) {
                            loop.post([this] { ++served; });
                            released.wait();
                        }}};
    std::list<RawEnd> clients;
};

std::string toolCalls(std::size_t count, std::size_t bytesOfEach = 200)
{
    const Json params{{"name", "run_command"}, {"arguments", {{"command", "true"}}}};
    const std::string line =
        padded(dumpJson({{"id", 1}, {"method", "tools/call"}, {"params", params}}), bytesOfEach,
               ' ')
        + '\n';
    std::string lines;
    for (std::size_t number = 0; number < count; ++number)
        lines += line;
    return lines;
}

/// Whether a ping is answered ahead of the calls before it, which are held up until an answer comes
/// or the patience ends.
bool aPingOvertakes(const std::string& calls, int patienceMs)
{
    std::latch released{1};
    const auto noEngine = [&released]() -> cordon::Client {
        released.wait();
        throw Error{ErrorCode::Unavailable, "there is no engine"};
    };
    OwnSandboxes sandboxes{ProgramsUser{noEngine}, Json::object(), 1};
    auto input = makePipe();
    auto output = makePipe();
    const std::jthread server{[&] {
        const Fd answers = std::move(output.second);
        serveMcp(input.first.get(), answers.get(), sandboxes);
    }};
    writeAll(input.second.get(), calls);
    writeAll(input.second.get(), dumpJson({{"id", "ping"}, {"method", "ping"}}) + '\n');
    input.second = Fd{};
    pollfd answer{output.first.get(), POLLIN, 0};
    poll(&answer, 1, patienceMs);
    released.count_down();
    const std::string lines = readAll(output.first.get(), "the answers");
    return parseJson(lines.substr(0, lines.find('\n'))).at("id") == "ping";
}

} // namespace

class ProgramLimitsTest final : public QObject {
    Q_OBJECT
private slots:
    void furtherMcpCallsWait()
    {
        QVERIFY(aPingOvertakes(toolCalls(256), 30'000));
        QVERIFY(!aPingOvertakes(toolCalls(257), 200));
        const std::string large = toolCalls(4, 16 << 20);
        QVERIFY(aPingOvertakes(large, 30'000));
        QVERIFY(!aPingOvertakes(large + toolCalls(1), 500));
    }

    void openCallsAreBounded()
    {
        StuckServer many;
        for (int count = 0; count < 256; ++count)
            many.begin(0);
        const QString tooMany = many.refusal();
        QVERIFY2(tooMany.contains(" 429 ") && tooMany.contains("256 calls"), qPrintable(tooMany));
        QCOMPARE(many.unanswered(), 256);

        StuckServer large;
        for (int count = 0; count < 4; ++count)
            large.upload(128 << 20);
        QVERIFY(large.until([&] { return large.served == 4; }));
        const QString tooMuch = large.refusal();
        QVERIFY2(tooMuch.contains(" 429 ") && tooMuch.contains("512 MiB"), qPrintable(tooMuch));
    }

    void uploadsAndUnreadInputAreBounded()
    {
        const auto parts = [](std::size_t count) {
            const std::string part =
                "\r\nContent-Disposition: form-data; name=\"%\"\r\n\r\nx\r\n--b";
            std::ignore =
                formParts("multipart/form-data; boundary=b", "--b" + numbered(count, part) + "--");
        };
        VERIFY_LIMIT(parts, 10'000, "up to 10,000");
        const auto input = [](std::size_t size) {
            CommandControls controls;
            controls.write(std::string(size - 1, 'x'));
            controls.write("x");
        };
        VERIFY_LIMIT(input, 16 << 20, "16 MiB of input");
    }
};

QTEST_GUILESS_MAIN(ProgramLimitsTest)
#include "ProgramLimitsTest.moc"
