#pragma once

#include "engine/base/Files.h"
#include "engine/base/Time.h"

#include <thread>

namespace cordon::cli {

/// What the demo plays on: a scratch repository, and a web server on loopback that stands in for
/// the internet. Both go with it.
class DemoStage {
public:
    DemoStage();
    DemoStage(const DemoStage&) = delete;
    DemoStage& operator=(const DemoStage&) = delete;
    ~DemoStage();

    [[nodiscard]] Path workspace() const { return m_folder / "shop"; }
    /// Holds the script demo-agent.
    [[nodiscard]] Path agentFolder() const { return m_folder / "agent"; }
    /// Writes the demo's policy, and returns its file.
    [[nodiscard]] Path policy(std::chrono::seconds approvalTimeout) const;

private:
    Fd m_listener;
    std::uint16_t m_port = 0;
    Path m_folder;
    std::thread m_server;
};

} // namespace cordon::cli
