#pragma once

#include "engine/base/JsonFwd.h"
#include "engine/guest/Caller.h"
#include "engine/wire/Mux.h"

namespace cordon::guest {

/// A call that waits in the kernel for its answer, which any thread may give.
struct WaitingCall {
    std::shared_ptr<const Fd> listener;
    std::uint64_t id = 0;
    std::uint32_t pid = 0;

    /// With no `outcome` the call goes on. Otherwise that is its error number, or 0.
    void answer(std::optional<int> outcome) const;
    /// False once its process was killed.
    [[nodiscard]] bool waits() const;
};

/// Keeps each exec that a command rule may cover waiting, until the host has decided. It belongs to
/// the loop's thread, but for question() and watches().
class HeldCommands {
public:
    /// `programs` are the fnmatch() patterns of the base names that rules restrict.
    HeldCommands(Loop& loop, Channel& reports, std::vector<std::string> programs);

    [[nodiscard]] bool watches() const { return !m_programs.empty(); }
    /// What the host needs to decide, or null if no rule names the program. `first` is the index of
    /// the call's path. May wait for a file.
    [[nodiscard]] Json question(const Caller& caller, int first) const;

    void hold(const WaitingCall& call, Json question);
    /// Of the host's side of the channel.
    void receive(std::string_view bytes);

private:
    void forgetKilled();

    Channel& m_reports;
    const std::vector<std::string> m_programs;
    MessageReader m_answers{maxReportBytes};
    std::map<std::uint32_t, WaitingCall> m_held;
    std::uint32_t m_count = 0;
    Timer m_patrol;
};

} // namespace cordon::guest
