#include "engine/wire/Line.h"

#include "engine/base/Text.h"
#include "engine/wire/Packet.h"

#include <zlib.h>

#include <algorithm>
#include <cstring>

namespace cordon {
namespace {

// A record is a kind, the epoch, a number, the payload and a CRC-32, between two edges. In it,
// either of these bytes travels as the escape and a 0 or a 1. Neither occurs in UTF-8.
constexpr char edge = '\xf6';
constexpr char escape = '\xf7';
constexpr std::size_t overheadBytes = 13;
constexpr std::size_t maxRecordBytes = 32 * 1024 + overheadBytes;
/// Only a peer that provokes new streams and never reads them gets near this.
constexpr std::size_t maxQueuedBytes = 8 << 20;
constexpr Duration tickTime{250};
constexpr int ticksPerIdleBeat = 8;

std::uint32_t checksumOf(std::string_view bytes)
{
    return static_cast<std::uint32_t>(
        crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

std::size_t plainRun(std::string_view bytes)
{
    return static_cast<std::size_t>(
        std::ranges::find_if(bytes, [](char each) { return (each | 1) == escape; })
        - bytes.begin());
}

} // namespace

Line::Line(Loop& loop, Fd descriptor, bool isHost, Handlers handlers)
    : m_stream{loop, std::move(descriptor)}, m_timer{loop}, m_handlers{std::move(handlers)},
      m_isHost{isHost}
{
    m_stream.start(
        {.onData = [this](std::string_view bytes) { receive(bytes); }, .onEnd = m_handlers.onEnd});
    giveUpStream();
    m_timer.start(tickTime, [this] { tick(); });
}

void Line::write(std::string_view bytes)
{
    m_ticksSinceData = 0;
    if (m_open)
        send(m_isHost ? Kind::FromHost : Kind::FromGuest, bytes);
}

void Line::close()
{
    m_timer.cancel();
    std::ignore = m_stream.release();
}

void Line::receive(std::string_view bytes)
{
    while (!bytes.empty() && m_stream.descriptor() >= 0) {
        if (bytes[0] == edge) {
            m_escaping = false;
            take(std::exchange(m_record, {}));
        } else if (std::exchange(m_escaping, false)) {
            m_record += static_cast<char>(edge | (bytes[0] & 1));
        } else if (bytes[0] == escape) {
            m_escaping = true;
        } else {
            const std::size_t run = plainRun(bytes);
            m_record += bytes.substr(0, run);
            bytes.remove_prefix(run - 1);
        }
        bytes.remove_prefix(1);
        if (m_record.size() > maxRecordBytes)
            m_record.clear();
        if (m_stream.queued() > maxQueuedBytes && m_stream.descriptor() >= 0) {
            close();
            m_handlers.onEnd();
        }
    }
}

void Line::take(std::string_view record)
{
    if (record.size() < overheadBytes)
        return;
    std::string_view sum = record.substr(record.size() - sizeof(std::uint32_t));
    record.remove_suffix(sum.size());
    // Noise or damage. If it was a record, the next one's number tells.
    if (takeNumber(sum) != checksumOf(record))
        return;
    const auto kind = static_cast<Kind>(record[0]);
    record.remove_prefix(1);
    const std::uint32_t epoch = takeNumber(record);
    const std::uint32_t number = takeNumber(record);

    if (!m_isHost && kind == Kind::Greeting) {
        // The host repeats its greeting until it hears of it.
        if (epoch == m_epoch)
            send(m_open ? Kind::Welcome : Kind::GreetAgain);
        else
            begin(epoch);
    } else if (m_isHost && kind == Kind::Welcome && epoch == m_epoch && !m_open) {
        begin(epoch);
    } else if (m_isHost && kind == Kind::GreetAgain
               && (epoch == m_epoch || (epoch == 0 && m_open))) {
        giveUpStream();
    } else if (m_isHost && kind == Kind::GreetAgain && epoch == 0) {
        send(Kind::Greeting);
    } else if (kind == (m_isHost ? Kind::FromGuest : Kind::FromHost) && epoch == m_epoch
               && m_open) {
        if (number != ++m_received)
            giveUpStream();
        else if (!record.empty())
            m_handlers.onData(record);
    }
}

void Line::begin(std::uint32_t epoch)
{
    m_epoch = epoch;
    m_open = true;
    m_sent = m_received = 0;
    if (!m_isHost)
        send(Kind::Welcome);
    m_handlers.onFresh();
}

void Line::giveUpStream()
{
    m_open = false;
    if (m_isHost) {
        const std::string random = randomBytes(sizeof m_epoch);
        std::memcpy(&m_epoch, random.data(), sizeof m_epoch);
        m_epoch |= 1;
    }
    send(m_isHost ? Kind::Greeting : Kind::GreetAgain);
}

/// An empty record shows the peer whether it has missed the last before it.
void Line::tick()
{
    m_timer.start(tickTime, [this] { tick(); });
    if (m_stream.queued() > 0)
        return;
    if (!m_open)
        send(m_isHost ? Kind::Greeting : Kind::GreetAgain);
    else if (m_ticksSinceData++ % ticksPerIdleBeat == 0)
        send(m_isHost ? Kind::FromHost : Kind::FromGuest);
}

void Line::send(Kind kind, std::string_view payload)
{
    const bool numbered = kind == Kind::FromHost || kind == Kind::FromGuest;
    std::string record =
        static_cast<char>(kind) + encodeNumber(m_epoch) + encodeNumber(numbered ? ++m_sent : 0);
    record += payload;
    record += encodeNumber(checksumOf(record));

    std::string escaped{edge};
    escaped.reserve(record.size() + record.size() / 32);
    for (std::string_view rest = record; !rest.empty();) {
        const std::size_t run = plainRun(rest);
        escaped += rest.substr(0, run);
        if (run < rest.size())
            escaped += {escape, static_cast<char>(rest[run] & 1)};
        rest.remove_prefix(std::min(run + 1, rest.size()));
    }
    escaped += edge;
    m_stream.write(escaped);
}

} // namespace cordon
