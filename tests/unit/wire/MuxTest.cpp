#include "engine/wire/Mux.h"
#include "engine/base/Files.h"
#include "engine/base/Sockets.h"
#include "tests/support/Noise.h"

#include <QTest>

#include <sys/socket.h>

#include <list>
#include <random>

using namespace cordon;
using namespace cordon::test;
using namespace std::chrono_literals;

namespace {

/// A Mux that keeps whatever its peer opens and sends.
struct End {
    struct Opened {
        Channel channel;
        std::string received;
        bool ended = false;
        bool closed = false;
    };

    End(Loop& loop, Mux::Side side)
        : mux{loop,
              side,
              {[this](ChannelKind, std::string_view, Channel channel) { keep(std::move(channel)); },
               [this] { lost = true; }, [this](const std::string& what) { breach = what; }}}
    {
    }

    void keep(Channel channel)
    {
        Opened& kept = opened.emplace_back(Opened{std::move(channel), {}});
        kept.channel.setReading(reading);
        kept.channel.start({.onData = [&kept](std::string_view bytes) { kept.received += bytes; },
                            .onEnd = [&kept] { kept.ended = true; },
                            .onClosed = [&kept] { kept.closed = true; }});
    }

    Mux mux;
    std::list<Opened> opened;
    bool reading = true;
    bool lost = false;
    std::string breach;
};

struct Link {
    Link() { connect(); }

    void connect()
    {
        auto [one, other] = makeSocketPair();
        wire = one.get();
        host.mux.attach(std::move(one));
        guest.mux.attach(std::move(other));
    }
    bool until(const std::function<bool()>& condition) { return loop.runUntil(condition, 30s); }

    Loop loop;
    End host{loop, Mux::Side::Host};
    End guest{loop, Mux::Side::Guest};
    int wire = -1;
};

/// Two ends on a Line, between which bytes are dropped, changed and added.
struct BadLine {
    BadLine()
    {
        auto [hostEnd, toHostSocket] = makeSocketPair();
        auto [guestEnd, toGuestSocket] = makeSocketPair();
        toGuest.emplace(loop, std::move(toGuestSocket))
            .start({.onData = [this](std::string_view bytes) { pass(bytes, *toHost); }});
        guest.mux.attachLine(std::move(guestEnd));
        plugInHost(std::move(hostEnd), std::move(toHostSocket));
    }

    /// The guest notices nothing of this.
    void plugInHost(Fd hostEnd, Fd ours)
    {
        toHost.emplace(loop, std::move(ours)).start({.onData = [this](std::string_view bytes) {
            pass(bytes, *toGuest);
        }});
        host.mux.attachLine(std::move(hostEnd));
    }

    void pass(std::string_view bytes, Stream& to)
    {
        std::string passed{bytes};
        if (faultsLeft > 0 && random() % 4 == 0) {
            --faultsLeft;
            const std::size_t at = random() % passed.size();
            passed.replace(at, random() % 3000, noise(random() % 3, static_cast<unsigned>(at)));
        }
        to.write(passed);
    }

    Loop loop;
    End host{loop, Mux::Side::Host};
    End guest{loop, Mux::Side::Guest};
    std::optional<Stream> toHost;
    std::optional<Stream> toGuest;
    std::mt19937 random{11};
    int faultsLeft = 0;
};

enum Frame : std::uint8_t { Hello = 1, Confirm, Open, Data, Finish, Close, Credit };

std::string hello()
{
    return encodePacket(Hello, encodeNumber(1) + encodeNumber(0));
}

std::string frame(std::uint8_t type, std::uint32_t sequence, std::uint32_t channel,
                  const std::string& payload)
{
    return encodePacket(type,
                        encodeNumber(sequence) + encodeNumber(0) + encodeNumber(channel) + payload);
}

} // namespace

class MuxTest : public QObject {
    Q_OBJECT
private slots:
    void deliversEverythingBeforeTheClose()
    {
        Link link;
        const std::string data = noise(3 << 20, 1);
        {
            Channel channel = link.guest.mux.open(ChannelKind::Tcp);
            channel.write(data);
            channel.finish();
        }
        QVERIFY(link.until(
            [&] { return !link.host.opened.empty() && link.host.opened.front().closed; }));
        QVERIFY(link.host.opened.front().ended);
        QVERIFY(link.host.opened.front().received == data);
    }

    void aLineThatLosesBytesOrChangesHandsDeliversEverythingOnce()
    {
        BadLine line;
        line.faultsLeft = 25;
        const std::string data = noise(3 << 20, 2) + std::string(100'000, '\xf6') + "\xf7";
        Channel up = line.guest.mux.open(ChannelKind::Tcp);
        Channel down = line.host.mux.open(ChannelKind::Process);
        up.write(data);
        down.write(data);
        const auto haveArrived = [&line](std::size_t bytes) {
            return line.loop.runUntil(
                [&] {
                    return std::ranges::all_of(std::array{&line.host, &line.guest}, [&](End* end) {
                        return !end->opened.empty() && end->opened.front().received.size() >= bytes;
                    });
                },
                60s);
        };
        QVERIFY(haveArrived(1 << 20));
        auto [hostEnd, ours] = makeSocketPair();
        line.plugInHost(std::move(hostEnd), std::move(ours));
        QVERIFY(haveArrived(data.size()));
        QVERIFY(line.faultsLeft < 15);
        for (const End* end : {&line.host, &line.guest}) {
            QCOMPARE(end->breach, "");
            QVERIFY(end->opened.size() == 1 && end->opened.front().received == data);
        }
    }

    void anUnreadChannelStopsItsSenderAndNoOther()
    {
        Link link;
        link.host.reading = false;
        Channel stalled = link.guest.mux.open(ChannelKind::Tcp);
        stalled.write(std::string(1 << 20, 'x'));
        Channel other = link.guest.mux.open(ChannelKind::Tcp);
        other.write("key");
        QVERIFY(link.until([&] { return link.host.opened.size() == 2; }));

        link.host.opened.back().channel.setReading(true);
        QVERIFY(link.until([&] { return link.host.opened.back().received == "key"; }));
        QCOMPARE(stalled.queued(), (1 << 20) - Mux::channelWindowBytes);

        link.host.opened.front().channel.setReading(true);
        QVERIFY(link.until([&] { return link.host.opened.front().received.size() == 1 << 20; }));
    }

    void aKeystrokeOvertakesADownload()
    {
        Link link;
        Channel download = link.host.mux.open(ChannelKind::Tcp);
        Channel keys = link.host.mux.open(ChannelKind::Process);
        download.write(std::string(32 << 20, 'x'));
        keys.write("k");
        QVERIFY(link.until([&] {
            return link.guest.opened.size() == 2 && !link.guest.opened.back().received.empty();
        }));
        QVERIFY(link.guest.opened.front().received.size() <= Mux::linkWindowBytes);
    }

    void resumesWhereTheTransportBroke()
    {
        Link link;
        const std::string data = noise(4 << 20, 2);
        Channel channel = link.guest.mux.open(ChannelKind::Tcp);
        channel.write(data);
        const auto received = [&] {
            return link.host.opened.empty() ? 0 : link.host.opened.front().received.size();
        };
        for (std::size_t cut = 100'000; cut < 3'000'000; cut += 700'000) {
            QVERIFY(link.until([&] { return received() >= cut; }));
            link.connect();
        }
        QVERIFY(link.until([&] { return received() >= data.size(); }));
        QVERIFY(link.host.opened.front().received == data);
        QCOMPARE(link.host.breach + link.guest.breach, "");
    }

    void reportsALostTransport()
    {
        Link link;
        shutdown(link.wire, SHUT_RDWR);
        QVERIFY(link.until([&] { return link.host.lost && link.guest.lost; }));
    }

    void closesChannelsPastTheLimit()
    {
        Link link;
        std::list<Channel> channels;
        bool refused = false;
        for (std::size_t count = 0; count <= Mux::maxChannels; ++count)
            channels.push_back(link.guest.mux.open(ChannelKind::Tcp));
        channels.back().start({.onClosed = [&] { refused = true; }});
        QVERIFY(link.until([&] { return refused; }));
        QCOMPARE(link.host.opened.size(), Mux::maxChannels);
    }

    void refusesABrokenPeer_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("words");
        const auto row = [](const char* name, const std::string& bytes, const char* words) {
            QTest::newRow(name) << QByteArray::fromStdString(bytes) << words;
        };
        const std::string opened = hello() + frame(Open, 1, 2, "\4");
        std::string flood = opened;
        for (std::uint32_t sequence = 2; sequence < 12; ++sequence)
            flood += frame(Data, sequence, 2, std::string(32000, 'x'));
        row("no greeting", frame(Open, 1, 2, "\4"), "greeting");
        row("another version", encodePacket(Hello, encodeNumber(9) + encodeNumber(0)), "version");
        row("a huge frame", hello() + encodeNumber(0xffffffff), "claims");
        row("an empty frame", hello() + encodeNumber(0), "claims");
        row("a gap", hello() + frame(Open, 2, 2, "\4"), "sequence");
        row("an unknown type", hello() + frame(77, 1, 2, ""), "unknown");
        row("the host's channel number", hello() + frame(Open, 1, 1, "\4"), "opened wrongly");
        row("a false confirmation", hello() + encodePacket(Confirm, encodeNumber(5)), "never sent");
        row("false credit", opened + frame(Credit, 2, 2, encodeNumber(1)), "credit");
        row("data after the end", opened + frame(Finish, 2, 2, "") + frame(Data, 3, 2, "x"), "end");
        row("data past the window", flood, "window");
    }

    void refusesABrokenPeer()
    {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, words);
        Loop loop;
        End host{loop, Mux::Side::Host};
        host.reading = false;
        auto [ours, theirs] = makeSocketPair();
        host.mux.attach(std::move(ours));
        Stream peer{loop, std::move(theirs)};
        peer.write(bytes.toStdString());

        QVERIFY(loop.runUntil([&] { return !host.breach.empty(); }, 30s));
        QVERIFY2(QString::fromStdString(host.breach).contains(words), host.breach.c_str());
    }
};

QTEST_GUILESS_MAIN(MuxTest)
#include "MuxTest.moc"
