#include "engine/guest/HeldCommands.h"

#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/guest/Readings.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include <thread>

namespace cordon::guest {
namespace {

constexpr std::size_t maxArguments = 32 << 10;
/// More than xargs and find put on one line.
constexpr std::size_t maxCommandBytes = 160 << 10;
constexpr Duration patrolInterval{200};

/// The very descriptor where it can be had, because a socket cannot be opened again.
Fd errorStreamOf(std::uint32_t pid)
{
    const Fd process{static_cast<int>(syscall(SYS_pidfd_open, pid, 0))};
    if (Fd stream{static_cast<int>(syscall(SYS_pidfd_getfd, process.get(), STDERR_FILENO, 0))})
        return stream;
    return Fd{open(("/proc/" + std::to_string(pid) + "/fd/2").c_str(),
                   O_WRONLY | O_APPEND | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)};
}

/// On a thread of its own, because the stream may be a file that the host serves.
void refuse(const WaitingCall& call, std::string words)
{
    std::thread{[call, words = std::move(words)] {
        if (const Fd stream = errorStreamOf(call.pid); stream && !words.empty() && call.waits()) {
            pollfd room{stream.get(), POLLOUT, 0};
            if (poll(&room, 1, 1000) > 0)
                std::ignore = write(stream.get(), words.data(), words.size());
        }
        // After EACCES the C library would go on along PATH.
        call.answer(EPERM);
    }}.detach();
}

} // namespace

void WaitingCall::answer(std::optional<int> outcome) const
{
    seccomp_notif_resp reply{.id = id,
                             .error = -outcome.value_or(0),
                             .flags =
                                 outcome ? 0U : std::uint32_t{SECCOMP_USER_NOTIF_FLAG_CONTINUE}};
    TEMP_FAILURE_RETRY(ioctl(listener->get(), SECCOMP_IOCTL_NOTIF_SEND, &reply));
}

bool WaitingCall::waits() const
{
    return TEMP_FAILURE_RETRY(ioctl(listener->get(), SECCOMP_IOCTL_NOTIF_ID_VALID, &id)) == 0;
}

HeldCommands::HeldCommands(Loop& loop, Channel& reports, std::vector<std::string> programs)
    : m_reports{reports}, m_programs{std::move(programs)}, m_patrol{loop}
{
}

Json HeldCommands::question(const Caller& caller, int first) const
{
    const Caller::Words words =
        caller.words(caller.argument(first + 1), maxArguments, maxCommandBytes);
    bool named = false;
    Json readings = Json::array();
    for (const Reading& reading :
         readingsOf(caller.path(first - 1, first), caller.route(first - 1, first), words.list)) {
        named = named || std::ranges::any_of(m_programs, [&](const std::string& pattern) {
                    return fnmatch(pattern.c_str(), reading.program.c_str(), 0) == 0;
                });
        readings.push_back({{"program", reading.program},
                            {"written", reading.written},
                            {"before", reading.before},
                            {"from", reading.from}});
    }
    if (!named)
        return {};
    std::error_code gone;
    return {{"words", words.list},
            {"cut", words.cut},
            {"readings", std::move(readings)},
            {"folder", validUtf8(read_symlink(caller.proc() / "cwd", gone).native())},
            {"process", caller.description()}};
}

void HeldCommands::hold(const WaitingCall& call, Json question)
{
    question["id"] = ++m_count;
    std::string packet = encodePacket(Report::Command, dumpJson(question));
    if (packet.size() > maxCommandReportBytes) {
        question.update({{"words", Json::array()}, {"cut", true}});
        packet = encodePacket(Report::Command, dumpJson(question));
    }
    m_reports.write(packet);
    m_held[m_count] = call;
    if (!m_patrol.active())
        m_patrol.start(patrolInterval, [this] { forgetKilled(); });
}

void HeldCommands::receive(std::string_view bytes)
{
    m_answers.feed(bytes);
    while (auto packet = m_answers.nextPacket()) {
        const auto held = m_held.extract(takeNumber(packet->payload));
        if (held && static_cast<CommandAnswer>(packet->type) == CommandAnswer::Start)
            held.mapped().answer(std::nullopt);
        else if (held)
            refuse(held.mapped(), std::string{packet->payload});
    }
}

void HeldCommands::forgetKilled()
{
    std::erase_if(m_held, [this](const auto& entry) {
        const bool killed = !entry.second.waits();
        if (killed)
            m_reports.write(encodePacket(Report::CommandGone, encodeNumber(entry.first)));
        return killed;
    });
    if (!m_held.empty())
        m_patrol.start(patrolInterval, [this] { forgetKilled(); });
}

} // namespace cordon::guest
